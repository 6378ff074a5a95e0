//! Attributes that a project's declaration files add to React's.

use rustc_hash::FxHashSet;

use crate::{
    Project,
    syntax::{Block, DeclKind, Syntax},
    workspace::{is_declaration_file, walk},
};

impl Project {
    /// Found on first use, which is the first unknown prop.
    pub(super) fn added_attributes(&self) -> &FxHashSet<String> {
        self.added_attributes.get_or_init(|| {
            let mut names = FxHashSet::default();
            for file in walk(self.workspace.top()).filter(|file| is_declaration_file(file)) {
                let text = self.workspace.disk.read(&file).unwrap_or_default();
                if text.contains("Attributes") {
                    collect(&Syntax::parse(&file, text).block, &mut names);
                }
            }
            names
        })
    }
}

/// The fields of `interface HTMLAttributes` and its like, in any `declare module` or namespace.
fn collect(block: &Block, names: &mut FxHashSet<String>) {
    for decl in &block.decls {
        match &decl.kind {
            DeclKind::Namespace(inner) => collect(inner, names),
            DeclKind::Interface(interface) if decl.name.ends_with("Attributes") => {
                names.extend(interface.shape.fields.iter().map(|field| field.name.to_string()));
            }
            _ => {}
        }
    }
}
