//! Import lines that a consumer can write.

use itertools::Itertools;

use crate::{
    eval::{Evaluator, Space, Symbol},
    syntax::Import,
    workspace::{Module, Origin, package::split_specifier},
};

/// A package with more entry points than this is searched by its likeliest ones.
const MAX_ENTRIES: usize = 24;

/// One imported name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub specifier: String,
    /// `None` for the whole namespace.
    pub name: Option<String>,
    pub local: String,
    pub type_only: bool,
    /// It comes from a package, and not from a file that only this project can reach.
    pub is_public: bool,
}

/// Rewrites an import in `from` as someone outside its package would write it.
pub(crate) fn for_consumer<'a>(
    evaluator: &Evaluator<'a>,
    from: &'a Module,
    import: &'a Import,
    local: &'a str,
) -> Line {
    let written = Line {
        specifier: import.specifier.to_string(),
        name: import.name.as_ref().map(ToString::to_string),
        local: local.to_owned(),
        type_only: import.type_only,
        is_public: !import.specifier.starts_with('.'),
    };
    // Packages are left as they are, unread.
    let linked = evaluator
        .link_id(from, &import.specifier)
        .filter(|id| !crate::workspace::is_installed(evaluator.workspace.path(*id)));
    let Some(linked) = linked.map(|id| evaluator.module(id)) else { return written };
    let is_named = |package: &str| package == split_specifier(&import.specifier).0;
    let found = [Space::Value, Space::Type].into_iter().find_map(|space| {
        let symbol = evaluator.follow(from, import, space);
        Some((home(evaluator, symbol)?, symbol, space))
    });
    let package = evaluator.workspace.package_of(&linked.path);
    if let Some(package) = package.filter(|package| package.is_importable()) {
        let subpath = split_specifier(&import.specifier).1;
        let is_entry =
            || evaluator.entry(linked, &subpath).is_some_and(|entry| entry.id == linked.id);
        let is_declared = subpath == "." || package.json.get("exports").is_some();
        if is_named(&package.name) && is_declared && is_entry() {
            return written;
        }
        let exported = found.and_then(|(home, symbol, space)| {
            let file = if home.origin == Origin::Project { home } else { linked };
            let names = [
                import.name.as_deref(),
                Some(local),
                symbol.declared().map(|it| it.name()),
                Some("default"),
            ];
            let subpaths = package.subpaths_for(&file.path).into_iter().take(MAX_ENTRIES);
            let entries =
                subpaths.filter_map(|subpath| Some((evaluator.entry(linked, &subpath)?, subpath)));
            let is_it = |entry, name| {
                evaluator.export(entry, name, space).is_some_and(|it| same(evaluator, it, symbol))
            };
            let by_name = entries.clone().find_map(|(entry, subpath)| match symbol {
                Symbol::Namespace { .. } if entry.id == home.id => Some((subpath, None)),
                _ => Some((
                    subpath,
                    Some(names.into_iter().flatten().find(|name| is_it(entry, name))?),
                )),
            });
            // Exported under another name, which then nearly always contains its own.
            by_name.or_else(|| {
                entries.take(2).find_map(|(entry, subpath)| {
                    let renamed = evaluator
                        .export_names(entry)
                        .into_iter()
                        .filter(|name| name.contains(local) || local.contains(name));
                    Some((subpath, Some(renamed.into_iter().find(|name| is_it(entry, name))?)))
                })
            })
        });
        if let Some((subpath, name)) = exported {
            let specifier = format!("{}{}", package.name, &subpath[1..]);
            return Line { specifier, name: name.map(str::to_owned), is_public: true, ..written };
        }
    }
    let specifier =
        if written.is_public { written.specifier.clone() } else { from_root(evaluator, linked) };
    Line { specifier, is_public: false, ..written }
}

/// The file that declares a symbol.
pub(crate) fn home<'a>(evaluator: &Evaluator<'a>, symbol: Symbol<'a>) -> Option<&'a Module> {
    match symbol {
        Symbol::Declared(declared) => Some(declared.scope.module),
        Symbol::Namespace { from, specifier } => evaluator.link(from, specifier),
        _ => None,
    }
}

fn same<'a>(evaluator: &Evaluator<'a>, a: Symbol<'a>, b: Symbol<'a>) -> bool {
    match (a, b) {
        (Symbol::Declared(a), Symbol::Declared(b)) => a.is(&b),
        (Symbol::Namespace { .. }, Symbol::Namespace { .. }) => {
            home(evaluator, a).map(|it| it.id) == home(evaluator, b).map(|it| it.id)
        }
        _ => false,
    }
}

/// The specifier of a file as seen from the project's root.
fn from_root(evaluator: &Evaluator, module: &Module) -> String {
    let path = evaluator.workspace.display(&module.path);
    let bare = [".d.ts", ".tsx", ".ts", ".jsx", ".js"]
        .iter()
        .find_map(|extension| path.strip_suffix(extension));
    bare.map_or(path.as_str(), |bare| bare.strip_suffix("/index").unwrap_or(bare)).to_owned()
}

/// Import statements, one per source where the syntax allows.
pub(crate) fn render<'l>(lines: impl IntoIterator<Item = &'l Line>) -> String {
    let lines = lines.into_iter().unique().collect_vec();
    let mut statements = Vec::new();
    for specifier in lines.iter().map(|line| &line.specifier).unique() {
        let mut named = Vec::new();
        let mut clauses = Vec::new();
        for Line { name, local, type_only, .. } in
            lines.iter().filter(|line| line.specifier == *specifier)
        {
            let kind = if *type_only { "type " } else { "" };
            match name.as_deref() {
                None => clauses.push(format!("{kind}* as {local}")),
                Some("default") => clauses.push(format!("{kind}{local}")),
                Some(name) if name == local => named.push(format!("{kind}{name}")),
                Some(name) => {
                    named.push(format!("{kind}{} as {local}", crate::api::print::key(name)))
                }
            }
        }
        clauses.extend((!named.is_empty()).then(|| format!("{{ {} }}", named.join(", "))));
        let source = serde_json::Value::from(specifier.as_str());
        statements
            .extend(clauses.into_iter().map(|clause| format!("import {clause} from {source};")));
    }
    statements.join("\n")
}
