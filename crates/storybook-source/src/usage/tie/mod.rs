//! Which component an element is: by the files that its import leads to, or else by the catalogs.

mod mistakes;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use itertools::Itertools;
use parking_lot::Mutex;
use path_clean::PathClean;
use rustc_hash::FxHashMap;
use storybook_catalog::{Component, text::path_segments};

use super::{
    Checker,
    declared::{self, Declared},
    library::{Entry, is_local, root_of},
    scan::{Binding, Element, Import},
};
use crate::{
    stories::MAX_PARTS,
    workspace::{FileId, is_installed},
};

const FOREIGN: Tie = Tie::Skipped("not among the library's components");
const UNDOCUMENTED: Tie = Tie::Skipped("not in the catalog, so it may not exist");
const UNFOLLOWED: Tie = Tie::Skipped("imported by a relative path that cannot be followed");
const AMBIGUOUS: Tie = Tie::Skipped("several components have the name");

#[derive(Clone)]
pub(super) enum Tie {
    Component(Arc<Component>),
    Skipped(&'static str),
    /// The specifier is wrong: the component's name, and the clause and specifier that import it.
    NoModule(String, Option<(String, String)>),
    /// The imported name is wrong: the component's name, and the message.
    NoExport(String, String),
    /// No catalog knows of the import, and nothing proves it right or wrong.
    Unheard(String, String),
    /// The tag is wrong.
    NoComponent(String, String),
}

/// Where an import leads.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    File(FileId),
    /// A relative import that leads to no file, as an absolute path.
    Path(String),
    /// Only its specifier is known.
    Unresolved,
}

/// One way of naming a component.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// Empty for a tag that is not imported, or when the place says it all.
    specifier: String,
    place: Place,
    /// The export, then its members.
    export: Vec<String>,
    /// What messages call it.
    name: String,
}

/// The ties of one check, each worked out once.
pub(super) struct Ties<'c, 'a> {
    pub checker: &'c Checker<'a>,
    known: Mutex<FxHashMap<Key, Arc<OnceLock<Tie>>>>,
}

/// The places of one file's imports.
pub(super) type Places = FxHashMap<String, Option<FileId>>;

impl<'c, 'a> Ties<'c, 'a> {
    pub(super) fn new(checker: &'c Checker<'a>) -> Self {
        Self { checker, known: Mutex::default() }
    }

    pub(super) fn tie(&self, file: Option<&Path>, places: &mut Places, element: &Element) -> Tie {
        let written = element.tag.join(".");
        let key = match &element.binding {
            Binding::Local => return Tie::Skipped("declared in the same file"),
            Binding::Free => Key {
                specifier: String::new(),
                place: Place::Unresolved,
                export: element.tag.clone(),
                name: written,
            },
            Binding::Imported(Import { specifier, name, .. }) => {
                let export = name.iter().chain(&element.tag[1..]).cloned().collect_vec();
                let is_real_name = match name.as_deref() {
                    Some(name) => name != "default",
                    None => export
                        .first()
                        .is_some_and(|first| self.checker.library.named(first).next().is_some()),
                };
                let found = *places
                    .entry(specifier.clone())
                    .or_insert_with(|| self.resolve(file, specifier));
                let beside = file.and_then(Path::parent).filter(|_| specifier.starts_with('.'));
                let place = match (found, beside) {
                    (Some(found), _) => Place::File(found),
                    (None, Some(folder)) => {
                        Place::Path(folder.join(specifier).clean().to_string_lossy().into_owned())
                    }
                    (None, None) => Place::Unresolved,
                };
                Key {
                    specifier: specifier.clone(),
                    place,
                    name: if is_real_name { export.join(".") } else { written },
                    export,
                }
            }
        };
        let slot = self.known.lock().entry(key.clone()).or_default().clone();
        slot.get_or_init(|| {
            if key.specifier.is_empty() { self.by_name(&key) } else { self.by_import(&key) }
        })
        .clone()
    }

    /// Code that is in no file, or outside the project, imports as a file in its root would.
    fn resolve(&self, file: Option<&Path>, specifier: &str) -> Option<FileId> {
        let workspace = self.checker.workspace()?;
        let from_root = || {
            let folders = [workspace.root.join("src"), workspace.root.clone()];
            folders
                .iter()
                .filter(|it| it.is_dir())
                .find_map(|folder| workspace.resolve(&folder.join("code.tsx"), specifier))
        };
        let found = match file {
            Some(file) if specifier.starts_with('.') || workspace.contains(file) => {
                workspace.resolve(file, specifier)
            }
            _ => from_root(),
        };
        found.filter(|found| {
            is_installed(workspace.path(*found)) || workspace.contains(workspace.path(*found))
        })
    }

    fn by_name(&self, key: &Key) -> Tie {
        let library = &self.checker.library;
        if let Some(tie) = choose(library.named(&key.name)) {
            return tie;
        }
        let owner = library.named(&key.export[0]).next().filter(|_| key.export.len() > 1);
        // The documented import gives the parts that have no entry, and proves which do not exist.
        if let Some(owner) = owner
            && let Some(file) = self.resolve(None, &owner.specifier)
        {
            let export = owner.export.iter().chain(&key.export[1..]).cloned().collect();
            return self.by_import(&Key {
                specifier: owner.specifier.clone(),
                place: Place::File(file),
                export,
                name: key.name.clone(),
            });
        }
        let has_all_parts = owner.is_some_and(|Entry { component, .. }| {
            component.api.exhaustive && component.subcomponents.len() < MAX_PARTS
        });
        if !library.mentions(&key.name) && (has_all_parts || library.has_slip_for(&key.name)) {
            return self.no_component(key);
        }
        if key.name.ends_with("Fragment") { FOREIGN } else { UNDOCUMENTED }
    }

    fn by_import(&self, key: &Key) -> Tie {
        let Checker { library, project, .. } = self.checker;
        let documented = self.documented(key);
        let is_library = documented.is_some() || library.has_package(&key.specifier);
        let (Place::File(file), Some(workspace)) = (&key.place, self.checker.workspace()) else {
            return self.wrong_path(key).or(documented).unwrap_or_else(|| match key.place {
                _ if is_library => self.unlisted(key),
                // Code in no file has no folder for the path to start at. In a project, a name
                // of the library's is most likely that component.
                Place::Unresolved if key.specifier.starts_with('.') => {
                    project.and_then(|_| choose(library.named(&key.name))).unwrap_or(UNFOLLOWED)
                }
                _ => FOREIGN,
            });
        };
        let is_own = project.is_some() && !is_installed(workspace.path(*file));
        if !is_own && !is_library {
            return FOREIGN;
        }
        match (declared::find(workspace, *file, &key.export), documented) {
            // Declarations that can be read whole know more than a docgen engine.
            (Declared::Component(mut found), documented) => {
                if let Some(Tie::Component(known)) = documented.filter(|_| !is_own) {
                    if !found.api.exhaustive && !known.api.is_empty() {
                        return Tie::Component(known);
                    }
                    found.deprecated = found.deprecated.or(known.deprecated.clone());
                }
                self.by_declaration(key, *found, is_own)
            }
            (Declared::Missing(0, real), _) => self.no_export(key, &real),
            (Declared::Missing(at, real), _) => self.no_part(key, at, &real),
            (Declared::Unknown, documented) => {
                documented.unwrap_or(Tie::Skipped("its declaration cannot be read"))
            }
        }
    }

    /// The catalog's entry for one of the project's own declarations, or else the declaration.
    fn by_declaration(&self, key: &Key, found: Component, is_own: bool) -> Tie {
        let mut entries = self.checker.library.named(&found.name).map(|entry| entry.component);
        let same = entries.find(|it| it.source_path == found.source_path);
        Tie::Component(Arc::new(match same.filter(|_| is_own && key.export.len() == 1) {
            Some(same) => without_pages(same),
            None => Component { name: key.name.clone(), ..found },
        }))
    }

    /// The catalog's component for an import, if the import is the library's.
    fn documented(&self, key: &Key) -> Option<Tie> {
        let library = &self.checker.library;
        let whole = match (&key.place, self.checker.workspace()) {
            (Place::File(file), Some(workspace)) => {
                Some(workspace.path(*file).with_extension("").to_string_lossy().into_owned())
            }
            (Place::Path(path), _) => Some(path.clone()),
            _ => None,
        };
        let mut path = path_segments(whole.as_deref().unwrap_or(&key.specifier));
        path.retain(|segment| !["..", "@", "~", "index"].contains(segment));
        let is_there = |entry: &&Entry<'_>| match is_local(&key.specifier) {
            true => entry.specifier == key.specifier || entry.is_at(&path, whole.is_some()),
            false => {
                root_of(&entry.specifier) == root_of(&key.specifier)
                    || (is_local(&entry.specifier) || entry.specifier.is_empty())
                        && library.has_package(&key.specifier)
            }
        };
        let exact = library
            .entries
            .iter()
            .filter(|entry| entry.export == key.export && entry.specifier == key.specifier);
        // A default export goes by whatever name its importer gives it, so only its file tells.
        let is_default = key.export.first().is_some_and(|first| first == "default");
        let by_name = library.named(&key.name).filter(|entry| {
            !is_default
                || entry.export == key.export
                || path.last().is_some_and(|last| key.name.starts_with(last))
        });
        // An app's own `./components/Button` is not the library's.
        let is_foreign = || {
            is_local(&key.specifier)
                && whole.as_ref().is_some_and(|path| library.is_elsewhere(path.as_ref()))
        };
        choose(exact)
            .or_else(|| choose(by_name.filter(is_there)))
            .filter(|_| self.checker.project.is_some() || !is_foreign())
    }
}

/// The one component that these entries show. An entry without props yields to one with them.
fn choose<'e, 'a: 'e>(entries: impl Iterator<Item = &'e Entry<'a>>) -> Option<Tie> {
    let components =
        entries.map(|entry| entry.component).min_set_by_key(|component| component.api.is_empty());
    let first = components.first()?;
    let names = |component: &'a Component| component.api.props.iter().map(|prop| &prop.name);
    let is_one = components.iter().all(|other| {
        (!other.source_path.is_empty() && other.source_path == first.source_path)
            || names(other).eq(names(first))
    });
    Some(if is_one { Tie::Component(Arc::new(without_pages(first))) } else { AMBIGUOUS })
}

/// What the rules read of a component.
fn without_pages(component: &Component) -> Component {
    Component {
        name: component.name.clone(),
        deprecated: component.deprecated.clone(),
        api: component.api.clone(),
        stories: if component.api.exhaustive { Vec::new() } else { component.stories.clone() },
        ..Component::default()
    }
}
