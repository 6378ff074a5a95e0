//! What the project declares outside its modules: global types, and additions to packages' interfaces.

use itertools::Itertools;

use super::*;
use crate::{
    syntax::{DeclKind, GLOBAL_BLOCK, sfc},
    workspace::{Module, Origin},
};

impl<'a> Evaluator<'a> {
    fn ambient_files(&self) -> impl Iterator<Item = &'a Module> {
        self.workspace.ambient.iter().map(|id| self.module(*id))
    }

    /// A global type that is declared in this file, in one that it names in a
    /// `/// <reference path>`, or in one of the project's declaration files.
    pub(super) fn ambient(
        &self,
        module: &'a Module,
        name: &'a str,
        space: Space,
    ) -> Option<Symbol<'a>> {
        // An interface of such a name adds to one of the DOM's, which is not read.
        let is_extension = name.starts_with("HTML")
            || ["Window", "Document", "Element", "Navigator"].contains(&name);
        if module.origin != Origin::Project || space == Space::Value || is_extension {
            return None;
        }
        let header = module.text.lines().take_while(|line| line.starts_with("///"));
        let referenced = header.filter_map(|line| {
            self.link(module, sfc::tags(line, "reference").next()?.text("path")?)
        });
        [module].into_iter().chain(referenced).chain(self.ambient_files()).find_map(|file| {
            let scope = self.top(file);
            let in_block =
                self.nested(Declared { decls: file.block.named(GLOBAL_BLOCK), scope }, name, space);
            in_block.or_else(|| self.local(scope, name, space).filter(|_| file.block.is_script()))
        })
    }

    /// The interfaces of this name in `declare module "..."` blocks, each with the file and specifier.
    fn augmentations(&self, name: &'a str) -> Vec<(&'a Module, &'a str, Symbol<'a>)> {
        let mut found = Vec::new();
        for file in self.ambient_files() {
            let scope = self.top(file);
            for decl in
                file.block.decls.iter().filter(|decl| matches!(decl.kind, DeclKind::Namespace(_)))
            {
                let block = Declared { decls: std::slice::from_ref(decl), scope };
                let (specifier, block) =
                    match decl.name.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
                        Some(specifier) => (specifier, Some(block)),
                        None if decl.name == "React" => ("react", Some(block)),
                        None => (
                            "react",
                            self.nested(block, "React", Space::Container)
                                .and_then(Symbol::declared),
                        ),
                    };
                found.extend(
                    block
                        .and_then(|block| self.nested(block, name, Space::Type))
                        .map(|added| (file, specifier, added)),
                );
            }
        }
        found
    }

    /// An interface with the members that the project adds to it.
    pub(super) fn augmented(
        &self,
        declared: Declared<'a>,
        own: Type<'a>,
        args: &'a [Lazy<'a>],
    ) -> Type<'a> {
        if !declared.scope.is_top_level() || declared.scope.module.origin == Origin::Prelude {
            return own;
        }
        self.augmentations(declared.name()).into_iter().fold(
            own,
            |whole, (from, specifier, added)| {
                let target = self.member(
                    Symbol::Namespace { from, specifier },
                    declared.name(),
                    Space::Type,
                );
                let is_meant = target.declared().is_some_and(|target| target.is(&declared));
                if is_meant { self.intersect(whole, self.instantiate(added, args)) } else { whole }
            },
        )
    }

    /// A group of DOM attributes with those that the project adds to React's.
    pub(super) fn with_added_attributes(&self, dom: Dom<'a>) -> Type<'a> {
        let group = self.object(Object { doms: self.slice([dom]), ..Object::default() });
        let is_partial =
            matches!(dom.interface, "AriaAttributes" | "DOMAttributes") || dom.element == "svg";
        let names =
            if is_partial { vec![dom.interface] } else { vec!["HTMLAttributes", dom.interface] };
        let additions = names
            .into_iter()
            .unique()
            .flat_map(|name| self.augmentations(name))
            .filter(|(_, specifier, _)| *specifier == "react");
        // Only its own members: what such an interface extends is React's again.
        additions.filter_map(|(.., added)| added.declared()).fold(
            group,
            |whole, Declared { decls, scope }| {
                decls.iter().fold(whole, |whole, decl| match &decl.kind {
                    DeclKind::Interface(added) => {
                        self.intersect(whole, self.object(self.shape(&added.shape, scope)))
                    }
                    _ => whole,
                })
            },
        )
    }
}
