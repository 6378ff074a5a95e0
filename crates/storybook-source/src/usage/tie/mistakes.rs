//! Imports and tags that name nothing, and what was meant by them.

use itertools::Itertools;

use super::{Key, Place, Tie, Ties, UNDOCUMENTED};
use crate::usage::{
    Checker,
    library::{Entry, root_of},
};

/// Libraries export many of these without a story.
const HELPERS: [&str; 6] = ["Provider", "Context", "Icon", "Portal", "Root", "Slot"];
const PARTS_SHOWN: usize = 20;

impl Ties<'_, '_> {
    pub(super) fn no_component(&self, Key { name, .. }: &Key) -> Tie {
        let advice = self.checker.library.advice(name, self.checker.library.names());
        Tie::NoComponent(name.clone(), format!("The library has no `{name}`.{advice}"))
    }

    /// The member at this place in the export's path is not among the `real` ones.
    pub(super) fn no_part(&self, key: &Key, at: usize, real: &[String]) -> Tie {
        let (library, part) = (&self.checker.library, &key.export[at]);
        let owner = key.name.rsplitn(key.export.len() - at + 1, '.').last().unwrap_or_default();
        let joined = format!("{owner}{part}");
        let advice = match library.advice(part, real.iter().map(String::as_str)) {
            advice if !advice.is_empty() => advice,
            _ if library.named(&joined).next().is_some() => format!(" Did you mean `{joined}`?"),
            none if real.is_empty() => none,
            _ => format!(" It has: {}.", real.iter().take(PARTS_SHOWN).join(", ")),
        };
        Tie::NoComponent(key.name.clone(), format!("`{owner}` has no part `{part}`.{advice}"))
    }

    /// An error for an import that leads to no file, where that is sure to be a mistake.
    pub(super) fn wrong_path(&self, key: &Key) -> Option<Tie> {
        let Checker { library, project, .. } = self.checker;
        let specifier = &key.specifier;
        if let Some(real) = library.exports(specifier) {
            return key
                .export
                .first()
                .filter(|name| !real.contains(name))
                .map(|_| self.no_export(key, real));
        }
        let named = library.named(key.name.split('.').next()?).next();
        let mut siblings = library
            .entries
            .iter()
            .map(|entry| &entry.specifier)
            .filter(|own| root_of(own) == root_of(specifier));
        let is_wrong = match key.place {
            Place::Path(_) => project.is_some() && named.is_some(),
            _ if specifier.starts_with('.') => false,
            _ => {
                library.lacks_path(specifier)
                    || (named.is_some()
                        && !library.has_package(specifier)
                        && library.package_near(specifier).is_some())
                    || siblings.next().is_some_and(|sibling| {
                        sibling != specifier && self.resolve(None, sibling).is_some()
                    })
            }
        };
        let meant = named.filter(|entry| !entry.specifier.is_empty());
        let meant = meant.map(|entry| (entry.import_clause(), entry.specifier.clone()));
        is_wrong.then(|| Tie::NoModule(key.name.clone(), meant))
    }

    pub(super) fn no_export(&self, key: &Key, real: &[String]) -> Tie {
        let library = &self.checker.library;
        let name = key.name.split('.').next().unwrap_or_default();
        let what = match key.export.first().map_or(name, String::as_str) {
            "default" => "default export".to_owned(),
            export => format!("export `{export}`"),
        };
        let is_elsewhere = |entry: &&Entry<'_>| {
            !entry.specifier.is_empty()
                && (entry.specifier != key.specifier || entry.export[..] != key.export[..1])
        };
        let advice = match library.named(name).find(is_elsewhere) {
            Some(entry) => {
                format!(" Write `import {} from \"{}\"`.", entry.import_clause(), entry.specifier)
            }
            None => library.advice(
                &key.export[0],
                real.iter().map(String::as_str).filter(|it| it.starts_with(char::is_uppercase)),
            ),
        };
        Tie::NoExport(key.name.clone(), format!("\"{}\" has no {what}.{advice}", key.specifier))
    }

    /// A name from the library's package that no catalog documents and no file can confirm.
    pub(super) fn unlisted(&self, key: &Key) -> Tie {
        let library = &self.checker.library;
        if key.export.len() > 1 || library.exports(&key.specifier).is_some() {
            return match self.by_name(&Key {
                export: key.name.split('.').map(str::to_owned).collect(),
                ..key.clone()
            }) {
                tie @ Tie::NoComponent(..) if key.export.len() > 1 => tie,
                _ => Tie::Skipped("a part or export that is not documented"),
            };
        }
        let name = &key.name;
        if key.export == ["default"] || library.mentions(name) {
            return UNDOCUMENTED;
        }
        let advice = library.advice(name, library.names());
        if library.has_slip_for(name) {
            return Tie::NoExport(name.clone(), format!("The library has no `{name}`.{advice}"));
        }
        let is_documented_path = library.entries.iter().any(|it| it.specifier == key.specifier);
        let is_part = library.has_relative(name) || HELPERS.iter().any(|it| name.contains(it));
        if is_part || !is_documented_path {
            return UNDOCUMENTED;
        }
        let doubt = "so it may not exist; with the library installed, its exports would tell";
        Tie::Unheard(
            name.clone(),
            format!("The Storybook never mentions `{name}`, {doubt}.{advice}"),
        )
    }
}
