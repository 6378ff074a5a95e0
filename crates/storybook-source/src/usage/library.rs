//! What the catalogs say of how their components are imported.

use std::{path::Path, sync::OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use storybook_catalog::{
    Catalog, Component,
    check::is_typo,
    other_names,
    text::{fold, nearest, path_segments, words},
};

use super::scan::imports_in;
use crate::snippet::Markup;
use crate::workspace::{
    package::{package_named, split_specifier},
    read_text,
};

/// A documented component, and the import that gives it.
pub(super) struct Entry<'a> {
    pub component: &'a Component,
    /// The story file of it or its parent.
    story_path: &'a str,
    /// Empty when the catalog does not say.
    pub specifier: String,
    /// The export, then its members: `["Card", "Header"]`, `["default"]`.
    pub export: Vec<String>,
}

pub(super) struct Library<'a> {
    catalogs: Vec<&'a Catalog>,
    pub entries: Vec<Entry<'a>>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The first part of each specifier: a package's name, or an alias such as `@`.
    roots: FxHashSet<String>,
    mentioned: OnceLock<FxHashSet<&'a str>>,
}

/// `@acme/ui` for `@acme/ui/button`, and `@` for `@/button`.
pub(super) fn root_of(specifier: &str) -> &str {
    if specifier.starts_with("@/") { "@" } else { split_specifier(specifier).0 }
}

/// Whether a specifier is a path or an alias, and so no package.
pub(super) fn is_local(specifier: &str) -> bool {
    !specifier.is_empty() && package_named(specifier).is_none()
}

impl Entry<'_> {
    /// What stands between `import` and `from`.
    pub(super) fn import_clause(&self) -> String {
        let local = self.component.name.split('.').next().unwrap_or_default();
        match self.export.first().map(String::as_str) {
            _ if self.export.len() < self.component.name.split('.').count() => {
                format!("* as {local}")
            }
            Some("default") => local.to_owned(),
            name => format!("{{ {} }}", name.unwrap_or(local)),
        }
    }

    /// Whether a path without its extension is this component's file, or a folder that it is in.
    /// Of a `whole` path the end must fit; any other may be found anywhere in the file's.
    pub(super) fn is_at(&self, path: &[&str], whole: bool) -> bool {
        let files = [&*self.component.source_path, self.story_path].map(|file| {
            let mut segments = path_segments(file);
            segments.retain(|segment| *segment != "..");
            // Docgen engines write the absolute path that the file had where it was built.
            if file.starts_with('/') || file.contains(":\\") {
                let start = segments.iter().rposition(|segment| *segment == "src");
                segments.drain(..start.unwrap_or(segments.len().saturating_sub(3)));
            }
            segments
                .last_mut()
                .into_iter()
                .for_each(|name| *name = name.split('.').next().unwrap_or(name));
            segments
        });
        files.iter().any(|file| match whole {
            true => (1..=file.len()).any(|end| path.ends_with(&file[..end])),
            false => !path.is_empty() && file.windows(path.len()).any(|window| window == path),
        })
    }
}

impl<'a> Library<'a> {
    pub(super) fn new(catalogs: &[&'a Catalog]) -> Self {
        let mut entries = Vec::new();
        for owner in catalogs.iter().flat_map(|catalog| &catalog.components) {
            let mut pending = vec![&**owner];
            while let Some(component) = pending.pop() {
                pending.extend(&component.subcomponents);
                let mut export = component.name.split('.').map(str::to_owned).collect_vec();
                let import = [component, owner]
                    .iter()
                    .find_map(|it| imports_in(&it.import).remove(&export[0]));
                if let Some(import) = &import {
                    export.splice(..1, import.name.clone());
                }
                let specifier = import.map(|import| import.specifier).unwrap_or_default();
                entries.push(Entry { component, story_path: &owner.story_path, specifier, export });
            }
        }
        let names = entries.iter().enumerate().flat_map(|(at, entry)| {
            [&*entry.component.name, &entry.component.api.selector]
                .into_iter()
                .filter(|name| !name.is_empty())
                .map(move |name| (name, at))
        });
        let specifiers = entries
            .iter()
            .map(|entry| &*entry.specifier)
            .chain(catalogs.iter().map(|it| &*it.library.name));
        Self {
            catalogs: catalogs.to_vec(),
            by_name: names.into_group_map().into_iter().collect(),
            roots: specifiers
                .filter(|it| !it.is_empty() && !it.starts_with('.'))
                .map(|it| root_of(it).to_owned())
                .collect(),
            entries,
            mentioned: OnceLock::new(),
        }
    }

    pub(super) fn is_vue(&self) -> bool {
        self.catalogs.iter().any(|it| Markup::of(&it.framework) == Some(Markup::Vue))
    }

    /// Whether a specifier is in one of the library's packages.
    pub(super) fn has_package(&self, specifier: &str) -> bool {
        !is_local(specifier) && self.roots.contains(root_of(specifier))
    }

    /// The package that was meant by one that is a slip for it.
    pub(super) fn package_near(&self, specifier: &str) -> Option<&str> {
        self.roots.iter().map(String::as_str).find(|root| is_typo(root_of(specifier), root))
    }

    pub(super) fn named(
        &self,
        name: &str,
    ) -> impl Iterator<Item = &Entry<'a>> + Clone + use<'_, 'a> {
        self.by_name.get(name).into_iter().flatten().map(|at| &self.entries[*at])
    }

    /// All that a specifier exports, where a catalog lists that.
    pub(super) fn exports(&self, specifier: &str) -> Option<&'a [String]> {
        self.catalogs
            .iter()
            .find_map(|catalog| catalog.library.exports.get(specifier))
            .map(Vec::as_slice)
    }

    /// Whether a catalog lists every path of the specifier's package, and not this one.
    pub(super) fn lacks_path(&self, specifier: &str) -> bool {
        let root = root_of(specifier);
        let is_listed = self
            .catalogs
            .iter()
            .flat_map(|it| it.library.exports.keys())
            .any(|it| root_of(it) == root);
        is_listed
            && self.exports(specifier).is_none()
            && self.exports(&format!("{root}/*")).is_none()
    }

    /// Whether any import, example or page has this name or dotted path in it.
    pub(super) fn mentions(&self, name: &str) -> bool {
        let find = || {
            let components = self.catalogs.iter().flat_map(|catalog| &catalog.components);
            let texts = components.flat_map(|it| {
                let stories = it.stories.iter().flat_map(|story| [&story.snippet, &story.imports]);
                stories
                    .chain(it.docs.iter().map(|doc| &doc.content))
                    .chain([&it.import, &it.description])
            });
            let pages =
                self.catalogs.iter().flat_map(|catalog| &catalog.docs).map(|doc| &doc.content);
            texts.chain(pages).flat_map(|text| names_in(text)).collect()
        };
        self.mentioned.get_or_init(find).contains(name)
    }

    /// Whether a name can only be a slip for a documented one. `Tab` beside `Tabs`, and `HStack`
    /// beside `Stack`, are as likely to be real.
    pub(super) fn has_slip_for(&self, name: &str) -> bool {
        let extends = |long: &str, short: &str| {
            long.strip_suffix('s') == Some(short) || long.ends_with(short)
        };
        let is_family = |real: &str| {
            extends(name, real) || extends(real, name) || name.get(1..) == real.get(1..)
        };
        self.names().any(|real| is_typo(name, real) && !is_family(real))
    }

    /// Whether a name starts as a documented one does, as the parts of a component do.
    pub(super) fn has_relative(&self, name: &str) -> bool {
        let shared = |real: &str| words(name).zip(words(real)).take_while(|(a, b)| a == b).count();
        let is_prefix = words(name).next().is_some_and(|word| self.prefixes().contains(&word));
        self.names().any(|real| shared(real) > usize::from(is_prefix))
    }

    /// Whether a file is in a package that is surely not the library's, such as an app's.
    pub(super) fn is_elsewhere(&self, file: &Path) -> bool {
        let manifest =
            file.ancestors().find_map(|folder| read_text(&folder.join("package.json")).ok());
        let name = manifest.and_then(|text| {
            Some(serde_json::from_str::<Value>(&text).ok()?["name"].as_str()?.to_owned())
        });
        self.roots.iter().any(|root| !is_local(root))
            && name.is_some_and(|name| !self.roots.contains(&name))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'_, 'a> {
        self.entries.iter().map(|entry| &*entry.component.name)
    }

    /// The first words that only mark names as the library's: `Ds` in `DsButton`.
    fn prefixes(&self) -> Vec<&'a str> {
        let counts = self.names().unique().filter_map(|name| words(name).next()).counts();
        let is_prefix = |&(word, count): &(&str, usize)| {
            count > 2
                && (word.len() <= 3 || count * 2 > self.entries.len())
                && !self.by_name.contains_key(word)
        };
        counts.into_iter().filter(is_prefix).map(|(word, _)| word).collect()
    }

    /// ` Did you mean `X`?`, by spelling among `real` and then by meaning, or nothing.
    pub(super) fn advice<'n>(&self, name: &str, real: impl Iterator<Item = &'n str>) -> String {
        let prefixes = self.prefixes();
        let stem = |name: &str| {
            let prefix = words(name).next().filter(|word| prefixes.contains(word));
            fold(prefix.and_then(|prefix| name.strip_prefix(prefix)).unwrap_or(name))
        };
        let (wanted, real) = (stem(name), real.map(|real| (real, stem(real))).collect_vec());
        // A slip may be in the prefix itself.
        let slip = real.iter().find(|(real, _)| is_typo(name, real));
        let by_spelling = || nearest(&wanted, &real, |(_, stem)| stem.clone(), 1).pop();
        let by_meaning = || {
            other_names(&wanted).map(fold).find_map(|other| real.iter().find(|it| it.1 == other))
        };
        let near = slip.or_else(by_spelling).or_else(by_meaning);
        near.map(|(near, _)| format!(" Did you mean `{near}`?")).unwrap_or_default()
    }
}

/// Capitalised names that stand as code: in a tag, a list of imports or backticks.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let starts =
        text.match_indices(['<', '{', ',', '`']).map(|(at, _)| text[at + 1..].trim_start());
    starts
        .filter(|rest| rest.starts_with(char::is_uppercase))
        .filter_map(move |rest| rest.split(|c| !is_part(c)).next())
}
