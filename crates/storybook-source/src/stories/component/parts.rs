//! The components that are documented under another.

use std::path::Path;

use itertools::Itertools;
use storybook_catalog::{Component, DocTag, text::fold};

use super::{Named, Reader};
use crate::{api::Target, eval::Space, imports, snippet::Subject, workspace::is_installed};

/// The parts of a component beyond this many are only named.
pub(crate) const MAX_PARTS: usize = 32;

impl<'a> Reader<'_, 'a> {
    /// Gives the names of those that are only [companions](Self::companions).
    pub(super) fn add_parts(
        &self,
        component: &mut Component,
        whole: Option<&Named<'a>>,
        subject: &Subject<'a>,
    ) -> Vec<String> {
        let parts = whole.map(|whole| self.parts(whole)).unwrap_or_default();
        let (described, rest) = parts.split_at(parts.len().min(MAX_PARTS));
        if !rest.is_empty() {
            let text = rest.iter().map(|part| part.path.join(".")).join(", ");
            component.tags.push(DocTag { name: "More parts, not described".to_owned(), text });
        }
        let is_new = |named: &Named| {
            parts.iter().chain(whole).all(|it| it.path.first() != named.path.first())
        };
        let companions = self.companions(whole).into_iter().filter(is_new);
        let companions = companions.take(MAX_PARTS - described.len()).collect_vec();
        let all = described.iter().chain(&companions);
        component.subcomponents = all.map(|it| self.describe(it, subject, &[])).collect();
        companions.iter().map(|it| it.path.join(".")).collect()
    }

    /// The exported components that the stories import from the component's own folder, such as
    /// `PrimaryButton` from `Button/`. Without a component, that folder is the story file's.
    fn companions(&self, whole: Option<&Named<'a>>) -> Vec<Named<'a>> {
        let (evaluator, module) = (self.evaluator, self.csf.module);
        let folder_of = |whole: &Named<'a>| {
            let folder = imports::home(evaluator, whole.target.symbol)?.path.parent()?;
            let name = fold(folder.file_name()?.to_str()?);
            (name == fold(whole.path.first()?)).then_some(folder)
        };
        let Some(folder): Option<&Path> = whole.map_or(module.path.parent(), folder_of) else {
            return Vec::new();
        };
        let companions = module.block.imports().filter_map(|(name, import)| {
            let is_exported_name =
                import.name.as_ref().is_some_and(|it| it == name || it == "default");
            if import.type_only || !is_exported_name || !name.starts_with(char::is_uppercase) {
                return None;
            }
            let file = evaluator.link_id(module, &import.specifier)?;
            if is_installed(evaluator.workspace.path(file)) {
                return None;
            }
            let symbol = evaluator.follow(module, import, Space::Value);
            let named = Named { path: vec![name], target: Target::of(symbol) };
            let is_companion = imports::home(evaluator, symbol)?.path.parent() == Some(folder)
                && self.import(&named)?.is_public
                && named.target.is_component(evaluator, module);
            is_companion.then_some(named)
        });
        companions.collect()
    }

    /// `subcomponents`, the members of a compound, and components imported beside it that bear its name.
    fn parts(&self, whole: &Named<'a>) -> Vec<Named<'a>> {
        let (evaluator, module) = (self.evaluator, self.csf.module);
        let top = evaluator.top(module);
        let listed = self
            .csf
            .meta
            .get("subcomponents")
            .map(|it| evaluator.entries(it).known)
            .unwrap_or_default();
        let mut parts = listed
            .into_values()
            .map(|value| self.named(value))
            .filter(|it| !it.path.is_empty())
            .collect_vec();

        let owner = match whole.path[..] {
            [owner, "Root"] => Some((vec![owner], evaluator.lookup(top, owner, Space::Value))),
            [] => None,
            _ => Some((whole.path.clone(), whole.target.symbol)),
        };
        if let Some((path, owner)) = owner {
            let members = Target::of(owner).members(evaluator);
            parts.extend(
                members.map(|(name, target)| Named { path: [&path[..], &[name]].concat(), target }),
            );
        }
        if let ([name], Some(home)) =
            (&whole.path[..], imports::home(evaluator, whole.target.symbol))
        {
            let bears_name = |other: &str| {
                other.strip_prefix(name).is_some_and(|rest| rest.starts_with(char::is_uppercase))
            };
            for decl in module.block.decls.iter().filter(|decl| bears_name(&decl.name)) {
                let symbol = evaluator.lookup(top, &decl.name, Space::Value);
                if home.id != module.id
                    && imports::home(evaluator, symbol).is_some_and(|it| it.id == home.id)
                {
                    parts.push(Named { path: vec![&decl.name], target: Target::of(symbol) });
                }
            }
        }
        let distinct = parts
            .into_iter()
            .filter(|part| part.path != whole.path)
            .unique_by(|part| part.path.clone());
        distinct.filter(|part| part.target.is_component(evaluator, module)).collect()
    }
}
