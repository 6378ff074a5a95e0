//! Storybook's `index.json` (and the older `stories.json`), and what it adds to the manifests.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::JsonFile;
use crate::{Component, Contents, Diagnostic, Doc, EntryKind, IndexEntry, Story, text::title_leaf};

pub(super) fn read<'a>(
    file: JsonFile<'a>,
    entries: &'a RawValue,
    contents: &mut Contents,
) -> Result<(), Diagnostic> {
    let entries: Vec<(String, IndexEntry)> = file.members(entries, &mut contents.diagnostics)?;
    let keyed = |(key, entry): (String, IndexEntry)| {
        if entry.id.is_empty() { IndexEntry { id: key, ..entry } } else { entry }
    };
    contents.index.extend(entries.into_iter().map(keyed));
    Ok(())
}

/// Indexes older than the `manifest` tag have it nowhere, and document everything.
fn documented(index: &[IndexEntry], kind: EntryKind) -> impl Iterator<Item = &IndexEntry> {
    let is_tagged = index.iter().any(|entry| entry.has_tag("manifest"));
    index
        .iter()
        .filter(move |entry| entry.kind == kind && (!is_tagged || entry.has_tag("manifest")))
}

/// Without a components manifest, the index still tells which components and stories exist.
pub(super) fn add_components(contents: &mut Contents) {
    let mut components: IndexMap<&str, Component> = IndexMap::new();
    for entry in documented(&contents.index, EntryKind::Story) {
        let component = components.entry(entry.component_id()).or_insert_with(|| Component {
            id: entry.component_id().to_owned(),
            name: title_leaf(&entry.title).to_owned(),
            story_path: entry.import_path.clone(),
            source_path: entry.component_path.clone(),
            error: "This Storybook publishes no components manifest. Serve the project's source folder instead to get props and snippets.".to_owned(),
            ..Component::default()
        });
        component.stories.push(Story {
            id: entry.id.clone(),
            name: entry.name.clone(),
            ..Story::default()
        });
    }
    contents.components.extend(components.into_values().map(Arc::new));
}

/// Without a docs manifest, it still tells which pages exist.
pub(super) fn add_docs(contents: &mut Contents) {
    let pages = documented(&contents.index, EntryKind::Docs)
        .filter(|entry| entry.import_path.ends_with(".mdx"));
    contents.docs.extend(pages.map(|entry| {
        Arc::new(Doc {
            id: entry.id.clone(),
            name: entry.name.clone(),
            title: entry.title.clone(),
            path: entry.import_path.clone(),
            error: "This Storybook publishes no docs manifest, so the text is only in Storybook itself.".to_owned(),
            ..Doc::default()
        })
    }));
}

/// Gives components their titles from the index, or makes an index where none was published.
pub(super) fn cross_fill(contents: &mut Contents, has_index: bool) {
    if !has_index {
        contents.index = index_of(contents);
        return;
    }
    let titles: FxHashMap<&str, &str> =
        contents.index.iter().rev().map(|entry| (entry.component_id(), &*entry.title)).collect();
    for component in contents.components.iter_mut().filter(|component| component.title.is_empty()) {
        if let Some(title) = titles.get(&*component.id) {
            Arc::make_mut(component).title = (*title).to_owned();
        }
    }
}

fn index_of(contents: &Contents) -> Vec<IndexEntry> {
    let stories = contents.components.iter().flat_map(|component| {
        component.stories.iter().map(|story| IndexEntry {
            id: story.id.clone(),
            name: story.name.clone(),
            title: if component.title.is_empty() { &component.name } else { &component.title }
                .clone(),
            import_path: component.story_path.clone(),
            ..IndexEntry::default()
        })
    });
    let attached = contents.components.iter().flat_map(|component| &component.docs);
    let pages = attached.chain(contents.docs.iter().map(|doc| &**doc)).map(|doc| IndexEntry {
        kind: EntryKind::Docs,
        id: doc.id.clone(),
        name: doc.name.clone(),
        title: doc.title.clone(),
        import_path: doc.path.clone(),
        ..IndexEntry::default()
    });
    stories.chain(pages).collect()
}
