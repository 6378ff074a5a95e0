//! Import lines that a consumer can write.

use itertools::Itertools;

use crate::{
    eval::{Evaluator, Space, Symbol},
    syntax::{
        Import,
        literal::{key, quoted},
    },
    workspace::{
        Module, Origin, is_installed,
        package::{Package, split_specifier},
    },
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
        .filter(|id| !is_installed(evaluator.workspace.path(*id)));
    let Some(linked) = linked.map(|id| evaluator.module(id)) else { return written };
    if let Some(package) =
        evaluator.workspace.package_of(&linked.path).filter(|it| it.is_importable())
    {
        let (name, subpath) = split_specifier(&import.specifier);
        let is_declared = subpath == "." || package.json.get("exports").is_some();
        let is_entry = || evaluator.entry(linked, &subpath).is_some_and(|it| it.id == linked.id);
        if name == package.name && is_declared && is_entry() {
            return written;
        }
        if let Some((subpath, name)) = public_export(evaluator, &package, from, import, local) {
            let specifier = format!("{}{}", package.name, &subpath[1..]);
            return Line { specifier, name: name.map(str::to_owned), is_public: true, ..written };
        }
    }
    let specifier = match written.is_public {
        true => written.specifier.clone(),
        false => without_extension(&evaluator.workspace.display(&linked.path)).to_owned(),
    };
    Line { specifier, is_public: false, ..written }
}

/// The subpath of `package` that exports what an import gives, and its name there. The whole of
/// an entry point has no name.
fn public_export<'a>(
    evaluator: &Evaluator<'a>,
    package: &Package,
    from: &'a Module,
    import: &'a Import,
    local: &'a str,
) -> Option<(String, Option<&'a str>)> {
    let linked = evaluator.link(from, &import.specifier)?;
    let (home, symbol, space) = [Space::Value, Space::Type].into_iter().find_map(|space| {
        let symbol = evaluator.follow(from, import, space);
        Some((home(evaluator, symbol)?, symbol, space))
    })?;
    let file = if home.origin == Origin::Project { home } else { linked };
    let subpaths = package.subpaths_for(&file.path).into_iter().take(MAX_ENTRIES);
    let entries =
        subpaths.filter_map(|subpath| Some((evaluator.entry(linked, &subpath)?, subpath)));
    let is_it = |entry, name| {
        evaluator.export(entry, name, space).is_some_and(|it| same(evaluator, it, symbol))
    };
    let names = [
        import.name.as_deref(),
        Some(local),
        symbol.declared().map(|it| it.name()),
        Some("default"),
    ];
    let by_name = entries.clone().find_map(|(entry, subpath)| match symbol {
        Symbol::Namespace { .. } if entry.id == home.id => Some((subpath, None)),
        _ => Some((subpath, Some(names.into_iter().flatten().find(|name| is_it(entry, name))?))),
    });
    // Exported under another name, which then nearly always contains its own.
    by_name.or_else(|| {
        entries.take(2).find_map(|(entry, subpath)| {
            let names = evaluator.export_names(entry).into_iter();
            let mut alike = names.filter(|name| name.contains(local) || local.contains(name));
            Some((subpath, Some(alike.find(|name| is_it(entry, name))?)))
        })
    })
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

/// A file's path as a specifier.
pub(crate) fn without_extension(path: &str) -> &str {
    let extensions = [".d.ts", ".tsx", ".ts", ".jsx", ".js"];
    let bare = extensions.iter().find_map(|extension| path.strip_suffix(extension));
    bare.map_or(path, |bare| bare.strip_suffix("/index").unwrap_or(bare))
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
                Some(name) => named.push(format!("{kind}{} as {local}", key(name))),
            }
        }
        clauses.extend((!named.is_empty()).then(|| format!("{{ {} }}", named.join(", "))));
        let source = quoted(specifier);
        statements
            .extend(clauses.into_iter().map(|clause| format!("import {clause} from {source};")));
    }
    statements.join("\n")
}
