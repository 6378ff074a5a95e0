//! Joins what the files give into one [`Contents`].

use std::{cmp::Reverse, sync::Arc};

use indexmap::{IndexMap, map::Entry};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use storybook_catalog::{
    Component, Contents, Diagnostic, Doc, EntryKind, IndexEntry, Prop, Story,
    ids::story_id,
    read::join_elements,
    text::{fold, title_leaf},
};

use super::{Config, Content, Documented, PageFile, Reading, StoryFile, combine_tags};
use crate::{api::add_text, snippet::Markup, workspace::FileId};

pub(crate) fn assemble(
    readings: &[Reading],
    config: &Config,
    elements: Vec<Component>,
) -> Contents {
    let mut contents = Contents { framework: config.framework.clone(), ..Contents::default() };
    let files: IndexMap<FileId, &StoryFile> =
        readings.iter().filter_map(|it| Some((it.source.file, it.stories()?))).collect();
    let (mut components, places) = merge_components(&files, config);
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
    let own_entries: FxHashSet<_> = components.iter().map(|it| it.name.clone()).collect();
    for (id, file) in &files {
        if let (Some(documented), Some(&at)) = (&file.documented, places.get(id)) {
            drop_documented_companions(&mut components[at], documented, &own_entries);
            fall_back_on_controls(&mut components[at], &documented.arg_types);
        }
    }
    Contents { components, index: index.into_values().collect(), ..contents }
}

fn drop_documented_companions(
    component: &mut Arc<Component>,
    file: &Documented,
    own_entries: &FxHashSet<String>,
) {
    let is_repeated = |name: &String| file.companions.contains(name) && own_entries.contains(name);
    if file.companions.iter().any(is_repeated) {
        Arc::make_mut(component).subcomponents.retain(|part| !is_repeated(&part.name));
    }
}

fn fall_back_on_controls(component: &mut Arc<Component>, controls: &[Prop]) {
    let api = &component.api;
    if api.props.is_empty() && api.inherited.is_empty() && !api.exhaustive && !controls.is_empty() {
        let api = &mut Arc::make_mut(component).api;
        (api.props, api.from_controls) = (controls.to_vec(), true);
        let reason = "these are the story's controls, since no declaration of its props was found";
        api.incomplete.push(reason.to_owned());
    }
}

/// One component for the story files that share a title or a component, and each file's place.
fn merge_components(
    files: &IndexMap<FileId, &StoryFile>,
    config: &Config,
) -> (Vec<Arc<Component>>, FxHashMap<FileId, usize>) {
    let documented =
        files.iter().filter_map(|(id, file)| Some((*id, *file, file.documented.as_ref()?)));
    let declaring = documented.clone().filter(|(.., it)| it.identity.is_some());
    let owners: FxHashMap<_, _> =
        declaring.map(|(_, file, it)| (file.title.as_str(), (file, it))).collect();
    // A file that is about no component, such as `Table/Density`, belongs to the one above it.
    // Elements are told only later, by their manifest.
    let owner_of = |file: &StoryFile, Documented { component, identity, .. }: &Documented| {
        let is_about_none = config.markup().is_none_or(|it| it == Markup::Vue)
            && identity.is_none()
            && component.source_path.is_empty()
            && component.import.is_empty();
        owners.get(file.title.rsplit_once('/')?.0).filter(|_| is_about_none).copied()
    };
    let mut groups: Vec<Vec<(bool, &Arc<Component>)>> = Vec::new();
    let (mut by_id, mut by_identity, mut places) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    for (id, file, own) in documented {
        let owner = owner_of(file, own);
        let (StoryFile { id: title, .. }, Documented { identity, .. }) =
            owner.unwrap_or((file, own));
        let known = by_id.get(title).or_else(|| by_identity.get(identity.as_ref()?)).copied();
        let at = known.unwrap_or_else(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[at].push((owner.is_some(), &own.component));
        by_id.entry(title).or_insert(at);
        by_identity.extend(identity.iter().map(|identity| (identity, at)));
        places.insert(id, at);
    }
    let merged = groups.into_iter().map(|mut group| {
        group.sort_by_key(|(is_guest, component)| (*is_guest, rank(component)));
        let mut main = group[0].1.clone();
        for (_, other) in &group[1..] {
            absorb(Arc::make_mut(&mut main), other);
        }
        main
    });
    (merged.collect(), places)
}

/// Least for a component's main file: the one titled after it, beside it, and least nested.
fn rank(component: &Component) -> impl Ord + use<> {
    let Component { name, title, story_path, source_path, api, .. } = component;
    let is_name = |part: &str| fold(part) == fold(name);
    let is_beside =
        source_path.rsplit_once('/').is_some_and(|(folder, _)| story_path.starts_with(folder));
    let signs =
        [!api.is_empty(), is_name(title_leaf(title)), title.split('/').any(is_name), is_beside];
    (Reverse(signs), title.matches('/').count(), story_path.len())
}

/// Adds what another of its story files says.
fn absorb(main: &mut Component, other: &Component) {
    let own_import = if other.import == main.import { "" } else { &other.import };
    main.stories.extend(other.stories.iter().map(|story| {
        let lines = own_import.lines().chain(story.imports.lines());
        Story { imports: lines.filter(|line| *line != main.import).join("\n"), ..story.clone() }
    }));
    // Under one title, another file may show a part such as `Table.Column`.
    let is_part = other.name != main.name && !other.api.is_empty();
    if !is_part {
        add_text(&mut main.description, &other.description);
    }
    let (id, stories, subcomponents) = Default::default();
    let as_part = is_part.then(|| Component { id, stories, subcomponents, ..other.clone() });
    for part in as_part.iter().chain(&other.subcomponents) {
        if main.subcomponents.iter().all(|own| own.name != part.name) {
            main.subcomponents.push(part.clone());
        }
    }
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
