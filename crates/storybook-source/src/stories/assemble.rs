//! Joins what the files give into one [`Contents`].

use std::sync::Arc;

use indexmap::{IndexMap, map::Entry};
use rustc_hash::FxHashMap;
use storybook_catalog::{
    Component, Contents, Diagnostic, Doc, EntryKind, IndexEntry, Story,
    ids::story_id,
    read::join_elements,
    text::{fold, title_leaf},
};

use super::{Config, Content, PageFile, Reading, StoryFile, combine_tags};
use crate::{api::add_text, workspace::FileId};

pub(crate) fn assemble(
    readings: &[Reading],
    config: &Config,
    elements: Vec<Component>,
) -> Contents {
    let mut contents = Contents { framework: config.framework.clone(), ..Contents::default() };
    let files: IndexMap<FileId, &StoryFile> =
        readings.iter().filter_map(|it| Some((it.source.file, it.stories()?))).collect();
    let (mut components, places) = merge_components(&files);
    let mut index = IndexMap::new();
    for reading in readings {
        match &reading.content {
            Err(problem) => contents.diagnostics.push(problem.clone()),
            Ok(Content::Stories(file)) => {
                file.entries.iter().for_each(|entry| {
                    add_entry(&mut index, entry.clone(), &mut contents.diagnostics)
                });
            }
            Ok(Content::Page(file)) if file.page.is_template => {}
            Ok(Content::Page(file)) => {
                let owner = file.of.map(|of| files.get(&of).copied());
                if matches!(owner, Some(None)) {
                    let message = "the file that `<Meta of>` names is not a readable story file among `stories`";
                    contents.diagnostics.push(Diagnostic::new(&file.doc.path, message));
                    continue;
                }
                let entry = page_entry(reading, file, owner.flatten(), &files, config);
                if entry.has_tag("manifest") {
                    let doc = Doc {
                        id: entry.id.clone(),
                        name: entry.name.clone(),
                        title: entry.title.clone(),
                        ..file.doc.clone()
                    };
                    match file.of.and_then(|of| places.get(&of)) {
                        Some(&at) => Arc::make_mut(&mut components[at]).docs.push(doc),
                        None => contents.docs.push(doc.into()),
                    }
                }
                add_entry(&mut index, entry, &mut contents.diagnostics);
            }
        }
    }
    join_elements(&mut components, elements);
    for (file, &at) in files.iter().filter_map(|(id, file)| Some((file, places.get(id)?))) {
        if components[at].api.props.is_empty()
            && components[at].api.inherited.is_empty()
            && !components[at].api.exhaustive
            && !file.arg_types.is_empty()
        {
            let api = &mut Arc::make_mut(&mut components[at]).api;
            api.props.clone_from(&file.arg_types);
            api.from_controls = true;
            api.incomplete.push(
                "these are the story's controls, since no declaration of its props was found"
                    .to_owned(),
            );
        }
    }
    Contents { components, index: index.into_values().collect(), ..contents }
}

/// One component for the story files that share a title or a component, and each file's place.
fn merge_components(
    files: &IndexMap<FileId, &StoryFile>,
) -> (Vec<Arc<Component>>, FxHashMap<FileId, usize>) {
    let mut groups: Vec<Vec<&Arc<Component>>> = Vec::new();
    let (mut by_id, mut by_identity, mut places) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    for (id, file) in files {
        let Some(component) = &file.component else { continue };
        let known =
            by_id.get(&file.id).or_else(|| by_identity.get(file.identity.as_ref()?)).copied();
        let at = known.unwrap_or_else(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[at].push(component);
        by_id.entry(&file.id).or_insert(at);
        by_identity.extend(file.identity.iter().map(|identity| (identity, at)));
        places.insert(*id, at);
    }
    let merged = groups.into_iter().map(|mut group| {
        // The main file is the one titled after the component, and least nested.
        group.sort_by_key(|it| {
            (
                it.api.is_empty(),
                fold(title_leaf(&it.title)) != fold(&it.name),
                it.title.matches('/').count(),
                it.story_path.len(),
            )
        });
        let mut main = group[0].clone();
        for other in &group[1..] {
            let main = Arc::make_mut(&mut main);
            let own_import = if other.import == main.import { "" } else { &other.import };
            main.stories.extend(other.stories.iter().map(|story| {
                let lines = own_import
                    .lines()
                    .chain(story.imports.lines())
                    .filter(|line| *line != main.import);
                Story { imports: lines.collect::<Vec<_>>().join("\n"), ..story.clone() }
            }));
            // Under one title, another file may show a part such as `Table.Column`.
            if other.name == main.name || other.api.is_empty() {
                add_text(&mut main.description, &other.description);
            } else if main.subcomponents.iter().all(|part| part.name != other.name) {
                let (id, stories, subcomponents) = Default::default();
                main.subcomponents.push(Component {
                    id,
                    stories,
                    subcomponents,
                    ..Component::clone(other)
                });
            }
            let parts = other
                .subcomponents
                .iter()
                .filter(|part| main.subcomponents.iter().all(|own| own.name != part.name));
            main.subcomponents.extend(parts.cloned().collect::<Vec<_>>());
        }
        main
    });
    (merged.collect(), places)
}

fn page_entry(
    reading: &Reading,
    file: &PageFile,
    owner: Option<&StoryFile>,
    files: &IndexMap<FileId, &StoryFile>,
    config: &Config,
) -> IndexEntry {
    let PageFile { page, doc, .. } = file;
    let path_of = |file: &StoryFile| file.entries.first().map(|entry| entry.import_path.clone());
    let stem = |path: &str| {
        path.rsplit('/')
            .next()
            .and_then(|name| name.split('.').next())
            .unwrap_or_default()
            .to_owned()
    };
    let own_stem = Some(stem(&doc.path))
        .filter(|own| owner.and_then(path_of).is_some_and(|path| stem(&path) != *own));
    let name = page.name.clone().or(own_stem).unwrap_or_else(|| config.docs_name.clone());
    let title = owner
        .map_or_else(|| reading.source.title(page.title.as_deref()), |owner| owner.title.clone());
    let has_own_id =
        owner.is_some_and(|owner| owner.id != storybook_catalog::ids::sanitize(&owner.title));
    let prefix =
        owner.filter(|_| has_own_id).map(|owner| &owner.id).or(page.id.as_ref()).unwrap_or(&title);
    let kind = [if owner.is_some() { "attached-mdx" } else { "unattached-mdx" }.to_owned()];
    let others = file
        .imports
        .iter()
        .filter(|id| Some(**id) != file.of)
        .filter_map(|id| files.get(id).copied());
    IndexEntry {
        kind: EntryKind::Docs,
        id: story_id(prefix, &name),
        tags: combine_tags(
            owner.map_or(&config.tags, |owner| &owner.tags).iter().chain(&page.tags).chain(&kind),
        ),
        stories_imports: owner.into_iter().chain(others).filter_map(path_of).collect(),
        import_path: doc.path.clone(),
        name,
        title,
        ..IndexEntry::default()
    }
}

/// A written page replaces an automatic one; any other clash is one that Storybook refuses.
fn add_entry(
    index: &mut IndexMap<String, IndexEntry>,
    entry: IndexEntry,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let is_automatic =
        |entry: &IndexEntry| entry.kind == EntryKind::Docs && !entry.import_path.ends_with(".mdx");
    match index.entry(entry.id.clone()) {
        Entry::Vacant(place) => drop(place.insert(entry)),
        Entry::Occupied(_) if is_automatic(&entry) => {}
        Entry::Occupied(mut place) if is_automatic(place.get()) => drop(place.insert(entry)),
        Entry::Occupied(place) => {
            let message = format!(
                "the id `{}` is also used in {}; rename one of them",
                entry.id,
                place.get().import_path
            );
            diagnostics.push(Diagnostic::new(entry.import_path, message));
        }
    }
}
