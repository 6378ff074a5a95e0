//! A project's stories, each with the files that it reaches.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use story_report::{Scenarios, Story, Unreadable};
use storybook_catalog::{Catalog, EntryKind, IndexEntry};
use storybook_source::Project;

/// Tags that Storybook puts on every story.
const IMPLIED_TAGS: [&str; 3] = ["dev", "test", "manifest"];

/// As much as an index alone can tell.
pub(super) fn from_index(scenarios: &Scenarios, index: &[IndexEntry]) -> Vec<Story> {
    index.iter().map(|entry| story(scenarios, scenarios.root(), entry)).collect()
}

/// The stories in source, and those that only the `served` Storybook knows.
pub(super) fn from_source(
    scenarios: &Scenarios,
    project: &Project,
    catalog: &Catalog,
    served: &[IndexEntry],
) -> Vec<Story> {
    let (root, graph) = (&project.location().root, project.graph());
    let entries = catalog.index.iter().chain(served).filter(|entry| entry.kind == EntryKind::Story);
    let by_file =
        entries.unique_by(|entry| &entry.id).into_group_map_by(|entry| &entry.import_path);

    let (mut stories, mut indexed) = (Vec::new(), HashSet::<PathBuf>::new());
    for (path, entries) in by_file {
        let file = project.locate(path).unwrap_or_else(|| root.join(path));
        let mut own = entries.iter().map(|entry| story(scenarios, root, entry)).collect_vec();
        let reached = graph.dependencies(&file).into_iter().map(|file| scenarios.relative(&file));
        let covers = reached.chain(own[0].covers.iter().cloned()).sorted().dedup().collect();
        for story in &mut own {
            story.source_line = project.story_position(&story.id).map(|(_, line)| line);
            story.covers.clone_from(&covers);
        }
        stories.append(&mut own);
        indexed.insert(file);
    }

    // The stories of a broken file are unknown, and must not pass for none.
    let is_unindexed = |file: &PathBuf| {
        !indexed.contains(file)
            && file.extension().is_none_or(|extension| extension != "mdx")
            && graph.story_files().any(|story_file| **story_file == *file)
    };
    let problems = catalog.diagnostics.iter().unique_by(|problem| &problem.file);
    stories.extend(problems.filter_map(|problem| {
        let path = scenarios.relative(&project.locate(&problem.file).filter(is_unindexed)?);
        Some(Story {
            id: path.clone(),
            name: "A story file that cannot be read".into(),
            title: path.clone(),
            source_file: path.clone(),
            covers: [path].into(),
            problem: Some(Unreadable {
                message: problem.to_string(),
                is_broken: problem.position.is_some(),
            }),
            ..Story::default()
        })
    }));
    stories
}

/// The entry's paths are relative to `root`.
fn story(scenarios: &Scenarios, root: &Path, entry: &IndexEntry) -> Story {
    let path = |path: &String| scenarios.relative(&root.join(path));
    let component = Some(&entry.component_path).filter(|path| root.join(path).is_file());
    let tags = entry.tags.iter().filter(|tag| !IMPLIED_TAGS.contains(&tag.as_str()));
    Story {
        id: entry.id.clone(),
        name: entry.name.clone(),
        title: entry.title.clone(),
        source_file: path(&entry.import_path),
        tags: tags.cloned().collect(),
        covers: [&entry.import_path].into_iter().chain(component).map(path).collect(),
        excluded: !entry.has_tag("test"),
        ..Story::default()
    }
}
