//! Readers for everything a Storybook or a component library publishes. They do no I/O: the caller
//! fetches the files that [`wanted_files`] names until it names none, then calls [`read_storybook`].

mod compodoc;
mod component_list;
mod custom_elements;
mod docgen;
mod elements;
mod json;
mod manifest;
mod overrides;
mod prop_types;
mod refs;
mod story_index;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

pub use component_list::is_component_list;
pub use elements::{join_elements, read_elements};
pub(crate) use json::JsonFile;
pub use overrides::{apply_axe_results, apply_overrides};
use refs::MAX_REFERENCED_FILES;

use crate::{
    Component, Contents, Diagnostic,
    write::{EXTRAS_VERSION, ManifestExtras},
};

/// Where a built Storybook keeps its components.
pub const COMPONENTS_MANIFEST: &str = "manifests/components.json";
/// Where it keeps its unattached pages.
pub const DOCS_MANIFEST: &str = "manifests/docs.json";
/// Where it keeps its index.
pub const STORY_INDEX: &str = "index.json";
/// The files that are asked for first.
pub const STORYBOOK_FILES: [&str; 4] =
    [COMPONENTS_MANIFEST, DOCS_MANIFEST, STORY_INDEX, "project.json"];
/// The files that are asked for when there is no components manifest.
pub const OTHER_FILES: [&str; 4] =
    ["custom-elements.json", "documentation.json", "components.json", "stories.json"];

/// The files of one source, by path from its root.
#[derive(Debug, Default)]
pub struct Files {
    entry: Option<String>,
    fetched: IndexMap<String, Fetched>,
}

#[derive(Debug)]
enum Fetched {
    Found(Vec<u8>),
    Absent,
    Failed(String),
}

impl Files {
    /// A source that is this one file, in whichever format, and the index beside it.
    pub fn starting_at(entry: impl Into<String>) -> Self {
        Self { entry: Some(entry.into()), ..Self::default() }
    }

    /// Adds a file.
    pub fn insert(&mut self, path: impl Into<String>, bytes: Vec<u8>) {
        self.fetched.insert(path.into(), Fetched::Found(bytes));
    }

    /// Notes that a wanted file does not exist.
    pub fn insert_absent(&mut self, path: impl Into<String>) {
        self.fetched.insert(path.into(), Fetched::Absent);
    }

    /// Notes that a wanted file could not be had, and why.
    pub fn insert_failed(&mut self, path: impl Into<String>, why: impl Into<String>) {
        self.fetched.insert(path.into(), Fetched::Failed(why.into()));
    }

    /// The files that stand by themselves, the main one first, as far as they are known yet.
    pub fn roots(&self) -> Vec<&str> {
        match (&self.entry, self.fetched.get(COMPONENTS_MANIFEST)) {
            (Some(entry), _) if entry == STORY_INDEX => vec![entry],
            (Some(entry), _) => vec![entry, STORY_INDEX],
            (None, Some(Fetched::Absent)) => [STORYBOOK_FILES, OTHER_FILES].concat(),
            (None, _) => STORYBOOK_FILES.to_vec(),
        }
    }

    /// The size of all files together.
    pub fn bytes(&self) -> usize {
        let size = |file: &Fetched| if let Fetched::Found(bytes) = file { bytes.len() } else { 0 };
        self.fetched.values().map(size).sum()
    }

    fn open(&self, path: &str) -> Option<Result<JsonFile<'_>, Diagnostic>> {
        match self.fetched.get_key_value(path)? {
            (path, Fetched::Found(bytes)) => Some(JsonFile::new(path, bytes)),
            (path, Fetched::Failed(why)) => Some(Err(Diagnostic::new(path, why))),
            (_, Fetched::Absent) => None,
        }
    }
}

/// The files that [`read_storybook`] still needs.
pub fn wanted_files(files: &Files) -> Vec<String> {
    let roots = files.roots();
    let manifests = roots.iter().filter_map(|path| files.open(path)?.ok());
    let referenced: BTreeSet<String> = manifests.flat_map(refs::referenced_files).collect();
    let referenced = referenced.into_iter().take(MAX_REFERENCED_FILES);
    let all = roots.iter().map(|&path| path.to_owned()).chain(referenced);
    all.filter(|path| !files.fetched.contains_key(path)).collect()
}

/// Why a source gave no contents at all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ReadError {
    /// None of the files exists.
    NoFiles,
    /// The main file is broken.
    Unreadable(Diagnostic),
}

/// Reads what can be read. A broken entry or side file becomes a diagnostic.
pub fn read_storybook(files: &Files) -> Result<Contents, ReadError> {
    let mut reading =
        Reading { files, contents: Contents::default(), elements: Vec::new(), kinds: Vec::new() };
    for (position, path) in files.roots().into_iter().enumerate() {
        let Some(file) = files.open(path) else { continue };
        match file.and_then(|file| reading.add(file)) {
            Ok(Written::Whole) => break,
            // The first publication is under way, and its components manifest is still to come.
            Ok(Written::Part)
                if files.entry.is_none() && !reading.kinds.contains(&Kind::Components) =>
            {
                return Err(ReadError::NoFiles);
            }
            Ok(_) => {}
            Err(problem) if position == 0 => return Err(ReadError::Unreadable(problem)),
            Err(problem) => reading.contents.diagnostics.push(problem),
        }
    }
    let Reading { mut contents, elements, kinds, .. } = reading;
    if kinds.iter().all(|kind| *kind == Kind::Project) {
        return Err(contents
            .diagnostics
            .into_iter()
            .next()
            .map_or(ReadError::NoFiles, ReadError::Unreadable));
    }
    if !kinds.contains(&Kind::Components) {
        story_index::add_components(&mut contents);
    }
    if !kinds.contains(&Kind::Docs) && !kinds.contains(&Kind::Components) {
        story_index::add_docs(&mut contents);
    }
    story_index::cross_fill(&mut contents, kinds.contains(&Kind::Index));
    join_elements(&mut contents.components, elements);
    Ok(contents)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Components,
    Docs,
    Index,
    Elements,
    Project,
}

/// Whether `write_storybook` wrote a file, and as what.
enum Written {
    Whole,
    Part,
    Elsewhere,
}

/// The top level of every format we read. A file's fields tell its format, not its name.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Document<'a> {
    v: Option<Value>,
    #[serde(borrow)]
    components: Option<&'a RawValue>,
    docs: Option<&'a RawValue>,
    #[serde(alias = "stories")]
    entries: Option<&'a RawValue>,
    modules: Option<&'a RawValue>,
    directives: Option<&'a RawValue>,
    framework: Option<Value>,
    #[serde(rename = "storybookMcp")]
    extras: Option<ManifestExtras<'a>>,
}

impl<'a> Document<'a> {
    fn has_elements(&self) -> bool {
        self.directives.is_some() || self.modules.is_some()
    }

    fn component_list(&self) -> Option<&'a RawValue> {
        self.components.filter(|it| it.get().starts_with('[') && !self.has_elements())
    }
}

struct Reading<'a> {
    files: &'a Files,
    contents: Contents,
    elements: Vec<Component>,
    kinds: Vec<Kind>,
}

impl<'a> Reading<'a> {
    fn add(&mut self, file: JsonFile<'a>) -> Result<Written, Diagnostic> {
        let document: Document<'a> = file.parse()?;
        let contents = &mut self.contents;
        let kind = if document.has_elements() {
            self.elements.extend(elements::read(file, &document, &mut contents.diagnostics)?);
            Kind::Elements
        } else if let Some(list) = document.component_list() {
            component_list::read(file, list, contents)?;
            Kind::Components
        } else if let Some(components) = document.components {
            check_version(file, &document)?;
            manifest::read_components(self.files, file, components, contents)?;
            Kind::Components
        } else if let Some(docs) = document.docs {
            check_version(file, &document)?;
            manifest::read_docs(self.files, file, docs, contents)?;
            Kind::Docs
        } else if let Some(entries) = document.entries {
            if !self.kinds.contains(&Kind::Index) {
                story_index::read(file, entries, contents)?;
            }
            Kind::Index
        } else if file.path == "project.json" {
            let name = document.framework.as_ref().and_then(|framework| framework["name"].as_str());
            name.into_iter().for_each(|name| contents.framework = name.to_owned());
            Kind::Project
        } else {
            return Err(Diagnostic::new(
                file.path,
                "has no `components`, `docs`, `entries` or `modules`. Use a Storybook manifest or index.json, a Custom Elements Manifest or a Compodoc file.",
            ));
        };
        self.kinds.push(kind);
        let Some(extras) = document.extras else { return Ok(Written::Elsewhere) };
        let Some((docs, entries)) = extras.docs.zip(extras.entries) else {
            return Ok(Written::Part);
        };
        contents.framework = extras.framework;
        contents.library = extras.library;
        contents.diagnostics.extend(extras.diagnostics);
        manifest::read_docs(self.files, file, docs, contents)?;
        story_index::read(file, entries, contents)?;
        self.kinds.extend([Kind::Docs, Kind::Index]);
        Ok(Written::Whole)
    }
}

fn check_version(file: JsonFile<'_>, document: &Document<'_>) -> Result<(), Diagnostic> {
    let unknown = match (&document.v, &document.extras) {
        (Some(v), _) if !matches!(v.as_f64(), Some(0.0 | 1.0)) => {
            format!("`v` is {v}, and only 0 and 1 are known")
        }
        (_, Some(extras)) if extras.v > EXTRAS_VERSION => {
            format!("`storybookMcp.v` is {}", extras.v)
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::new(
        file.path,
        format!("{unknown}. Update storybook-mcp to read this manifest."),
    ))
}
