//! What an import leads to in the files on disk.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use storybook_catalog::Component;

use crate::{
    api::Target,
    eval::{Evaluator, Space, Symbol, with_evaluator},
    syntax::EXPORT_ASSIGNMENT,
    workspace::{FileId, Module, Origin, Workspace},
};

pub(super) enum Declared {
    /// Its name is the one that it is declared with, if it has one.
    Component(Box<Component>),
    /// The part of the path at this index surely does not exist; these do.
    Missing(usize, Vec<String>),
    Unknown,
}

/// Follows an export of `file` and then its members.
pub(super) fn find(workspace: &Workspace, file: FileId, path: &[String]) -> Declared {
    with_evaluator(workspace, |evaluator| {
        follow(evaluator, evaluator.module(file), path).unwrap_or(Declared::Unknown)
    })
    .0
}

fn follow<'a>(evaluator: &Evaluator<'a>, entry: &'a Module, path: &[String]) -> Option<Declared> {
    let mut module = Some(entry);
    let mut target: Option<Target<'a>> = None;
    for (at, name) in path.iter().enumerate() {
        let name = evaluator.text(name);
        let next = match (module, target) {
            (Some(module), _) => match evaluator.export(module, name, Space::Value) {
                Some(symbol) => Target::of(symbol),
                // Interop gives a package's whole module as its default.
                None if name == "default" && module.origin == Origin::Installed => return None,
                None => {
                    let names = exports(evaluator, module)
                        .filter(|names| !names.iter().any(|own| own == name));
                    return names.map(|names| Declared::Missing(at, names));
                }
            },
            (None, Some(owner)) => {
                evaluator.begin(entry);
                let members = owner.members(evaluator).collect_vec();
                let Some((_, member)) = members.iter().find(|(own, _)| *own == name) else {
                    let whole = evaluator.flatten(evaluator.type_of_symbol(owner.symbol));
                    let is_closed = whole.gaps.is_empty()
                        && whole.indexes.is_empty()
                        && !whole.calls.is_empty();
                    let names = members.iter().map(|(own, _)| (*own).to_owned()).collect();
                    return (is_closed && name.starts_with(char::is_uppercase))
                        .then_some(Declared::Missing(at, names));
                };
                *member
            }
            (None, None) => return None,
        };
        module = match next.symbol {
            Symbol::Namespace { from, specifier } => Some(evaluator.link(from, specifier)?),
            _ => None,
        };
        target = Some(next);
    }
    let target = target.filter(|_| module.is_none())?;
    let name =
        target.symbol.declared().map(|declared| declared.name().to_owned()).unwrap_or_default();
    Some(Declared::Component(Box::new(Component {
        name,
        ..target.describe(evaluator, entry, &[])
    })))
}

/// The names that a module exports, if every file that adds to them can be read.
pub(super) fn exports<'a>(evaluator: &Evaluator<'a>, module: &'a Module) -> Option<Vec<String>> {
    let (mut pending, mut seen) = (vec![module], FxHashSet::default());
    while let Some(module) = pending.pop() {
        let block = &module.block;
        let is_module = !block.exports.is_empty() || !block.stars.is_empty();
        if module.error.is_some() || !is_module || block.exports.contains_key(EXPORT_ASSIGNMENT) {
            return None;
        }
        for specifier in &block.stars {
            pending.extend(
                Some(evaluator.link(module, specifier)?).filter(|next| seen.insert(next.id)),
            );
        }
    }
    Some(evaluator.export_names(module).into_iter().map(str::to_owned).collect())
}
