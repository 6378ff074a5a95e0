//! What one file loads.

use std::{path::Path, sync::LazyLock};

use path_clean::PathClean;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Node, Use};
use crate::{
    syntax::{ExportTarget, Import, literal::unquoted},
    workspace::{FileId, Module, Workspace, glob, is_installed},
};

pub(super) fn edges(workspace: &Workspace, (file, usage): Node) -> FxHashSet<Node> {
    let module = workspace.module(file);
    let mut edges = Edges { workspace, found: FxHashSet::default() };
    module.bare_imports.iter().for_each(|specifier| edges.add(module, specifier, Use::Declared));
    if usage == Use::Passed {
        return edges.found;
    }
    module.block.imports().for_each(|(_, import)| edges.import(module, import));
    module.dynamic_imports.iter().for_each(|specifier| edges.computed(module, specifier));
    if !module.has_extension(&["json"]) {
        edges.calls(module);
    }
    if module.has_extension(&["css", "scss", "sass", "less", "pcss", "styl", "vue", "svelte"]) {
        edges.stylesheet(module);
    }
    if usage == Use::Whole {
        module.block.stars.iter().for_each(|specifier| edges.add(module, specifier, Use::Whole));
        for export in module.block.exports.values() {
            if let ExportTarget::From(import) = &export.target {
                edges.import(module, import);
            }
        }
    }
    edges.found
}

struct Edges<'w> {
    workspace: &'w Workspace,
    found: FxHashSet<Node>,
}

impl<'w> Edges<'w> {
    fn link(&self, from: &Module, specifier: &str) -> Option<FileId> {
        self.workspace
            .link(from, specifier)
            .filter(|file| !is_installed(self.workspace.path(*file)))
    }

    fn add(&mut self, from: &Module, specifier: &str, usage: Use) {
        let missing = || {
            let path =
                from.path.parent().filter(|_| specifier.starts_with('.'))?.join(specifier).clean();
            self.workspace
                .contains(&path)
                .then(|| self.workspace.id(&path))
                .filter(|_| !path.exists())
        };
        if let Some(file) = self.link(from, specifier).or_else(missing) {
            self.reach(file, usage);
        }
    }

    fn reach(&mut self, file: FileId, usage: Use) {
        self.found.insert((file, usage));
        // Hand-written declarations stand before the script that runs.
        let script = self.workspace.path(file).to_str().and_then(|path| path.strip_suffix(".d.ts"));
        let scripts = script
            .into_iter()
            .flat_map(|stem| ["js", "jsx"].map(|extension| format!("{stem}.{extension}")));
        self.found.extend(
            scripts
                .filter(|it| Path::new(it).is_file())
                .map(|it| (self.workspace.id(it.as_ref()), Use::Whole)),
        );
    }

    fn import(&mut self, mut from: &'w Module, mut import: &'w Import) {
        let mut seen = FxHashSet::default();
        'imports: while !import.type_only {
            let Some(name) = &import.name else {
                return self.add(from, &import.specifier, Use::Whole);
            };
            let Some(mut file) = self.link(from, &import.specifier) else {
                return self.add(from, &import.specifier, Use::Whole);
            };
            while seen.insert((file, name)) && !is_installed(self.workspace.path(file)) {
                let module = self.workspace.module(file);
                let export = module.block.exports.get(name);
                if export.is_some_and(|export| export.type_only) {
                    return;
                }
                let onward = export.and_then(|export| match &export.target {
                    ExportTarget::From(onward) => Some(onward),
                    ExportTarget::Local(local) => {
                        module.block.import(local).filter(|_| module.block.named(local).len() == 1)
                    }
                });
                let starred =
                    export.is_none().then(|| self.workspace.stars(module).get(name)).flatten();
                match (onward, starred) {
                    (Some(onward), _) => {
                        self.reach(file, Use::Passed);
                        (from, import) = (module, onward);
                        continue 'imports;
                    }
                    (None, Some(next)) => {
                        self.reach(std::mem::replace(&mut file, *next), Use::Passed)
                    }
                    // A name that cannot be found may be in any file behind this one, such as a broken one.
                    (None, None) => {
                        return self.reach(
                            file,
                            if export.is_some() { Use::Declared } else { Use::Whole },
                        );
                    }
                }
            }
            return;
        }
    }

    /// What is loaded by `require`, `import.meta.glob` and `new URL`, wherever they stand.
    fn calls(&mut self, module: &Module) {
        static CALL: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(require|require\.context|new URL|import\.meta\.glob)(?:<[^()]*>)?\(\s*(\[[^\]]*\]|"[^"\n]*"|'[^'\n]*'|`[^`\n]*`)"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        static STRING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""[^"]*"|'[^']*'|`[^`]*`"#).expect("the pattern is valid")
        });
        for call in CALL.captures_iter(&module.text) {
            for request in STRING.find_iter(&call[2]).filter_map(|it| unquoted(it.as_str())) {
                match &call[1] {
                    "require.context" => self.matching(module, &format!("{request}/**")),
                    "import.meta.glob" => self.matching(module, request),
                    "new URL" if !request.starts_with('.') => {}
                    _ => self.computed(module, request),
                }
            }
        }
    }

    /// A request in which `${...}` may stand for any name.
    fn computed(&mut self, from: &Module, request: &str) {
        static HOLE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$\{[^}]*\}").expect("the pattern is valid"));
        match request.ends_with('}') {
            _ if !HOLE.is_match(request) => self.add(from, request, Use::Whole),
            // The extension, or `/index`, may be left out.
            true => {
                let name = HOLE.replace_all(request, "*");
                self.matching(from, &name);
                self.matching(from, &format!("{name}/index.*"));
            }
            false => self.matching(from, &HOLE.replace_all(request, "*")),
        }
    }

    /// The files that a glob matches from the importer's folder or, after a slash, from the root.
    fn matching(&mut self, from: &Module, pattern: &str) {
        let workspace = self.workspace;
        let folder = match pattern.as_bytes().first() {
            Some(b'/') => &workspace.root,
            Some(b'.') => from.path.parent().unwrap_or(&workspace.root),
            _ => return,
        };
        let files = glob::expand(&workspace.disk, folder, pattern.trim_start_matches('/'));
        let files = files.iter().filter(|file| workspace.may_read(file) && !is_installed(file));
        self.found.extend(files.map(|file| (workspace.id(file), Use::Whole)));
    }

    fn stylesheet(&mut self, module: &Module) {
        static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?:@(?:import|use|forward|reference|config) +(?:\([a-z, ]+\) *)?(?:url\()?|composes:[^;]* from +|@value [^;]* from +|url\(|<style[^>]* src=)["']?([^"'()\n;]+)"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        for request in REQUEST.captures_iter(&module.text) {
            let request = request[1].trim().trim_start_matches('~');
            if request.contains(':') {
                continue;
            }
            let (folder, name) = request.rsplit_once('/').unwrap_or((".", request));
            let own = module
                .path
                .extension()
                .and_then(|it| it.to_str())
                .filter(|it| !["vue", "svelte"].contains(it))
                .unwrap_or("scss");
            // Sass leaves out the extension, the underscore of a partial, and `index`.
            let names = [
                format!("{name}.{own}"),
                format!("_{name}.{own}"),
                format!("_{name}"),
                format!("{name}/_index.{own}"),
                format!("{name}/index.{own}"),
                format!("{name}.css"),
                name.to_owned(),
            ];
            let prefixes: &[&str] = if folder.starts_with('.') { &[""] } else { &["./", ""] };
            let mut candidates = prefixes.iter().flat_map(|prefix| {
                names.iter().map(move |name| format!("{prefix}{folder}/{name}"))
            });
            self.found.extend(
                candidates
                    .find_map(|specifier| self.link(module, &specifier))
                    .map(|file| (file, Use::Whole)),
            );
        }
    }
}
