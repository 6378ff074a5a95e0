//! `get-stories-by-component`

use std::{collections::BTreeMap, path::Path, sync::Arc};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use storybook_catalog::{
    Catalog, Entry, Lookup,
    render::problems,
    text::{nearest, one_line, path_segments, shorten},
};
use storybook_mcp::{Call, REPLY_BUDGET, Reply, Tool, ToolResult, ToolSpec};
use storybook_source::{ImportGraph, Project};
use validator::Validate;

use super::{
    LiveProject,
    listing::{Listing, stories},
};

const DEFAULT_DISTANCE: u32 = 3;
/// `structuredContent` repeats at most this many of the stories that the text gives.
const MAX_MATCHES: usize = 30;

pub(super) struct StoriesByComponent(pub(super) Arc<LiveProject>);

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    #[validate(length(min = 1, max = 50))]
    component_paths: Vec<String>,
    /// Imports to follow. Default 3.
    #[validate(range(min = 1))]
    max_distance: Option<u32>,
    page: Option<usize>,
}

/// What depends on one path.
enum Found {
    Reach {
        story_files: BTreeMap<String, u32>,
        through_preview: bool,
    },
    /// There is no such file; these are the nearest.
    Missing(Vec<String>),
}

impl Tool for StoriesByComponent {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get-stories-by-component",
            "Get stories for files",
            "The stories that import these source or style files, nearest first.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let max_distance = input.max_distance.unwrap_or(DEFAULT_DISTANCE);
        let paths = input.component_paths.into_iter().unique();
        let search = |project: &Project, catalog: &Arc<Catalog>| {
            (
                paths
                    .map(|path| (find(project, catalog, &path), one_line(&shorten(&path, 300))))
                    .collect_vec(),
                catalog.clone(),
            )
        };
        let (found, catalog) = self.0.with(search).await?;
        let mut answer =
            Answer { listing: Listing::new(&catalog), max_distance, matches_left: MAX_MATCHES };
        let (mut sections, results): (Vec<_>, Vec<_>) =
            found.into_iter().map(|(found, path)| answer.describe(&path, found)).unzip();
        sections.extend(answer.listing.advice(call.tool_name("get-documentation")));
        sections.push(problems(&catalog.diagnostics));
        // Some clients give the model both, so the two share the budget.
        let structured = json!({"results": results, "maxDistance": max_distance});
        let room = REPLY_BUDGET - structured.to_string().len().min(REPLY_BUDGET / 2);
        let reply = Reply::paged_within(sections.join("\n\n").trim_end(), input.page, room)?;
        Ok(reply.with_structured(structured))
    }
}

struct Answer<'a> {
    listing: Listing<'a>,
    max_distance: u32,
    matches_left: usize,
}

impl Answer<'_> {
    fn describe(&mut self, path: &str, found: Found) -> (String, Value) {
        let (story_files, through_preview) = match found {
            Found::Reach { story_files, through_preview } => (story_files, through_preview),
            Found::Missing(near) => {
                let hint = if near.is_empty() {
                    String::new()
                } else {
                    format!(" Closest: {}", near.join(", "))
                };
                return (
                    format!("{path}: no such file in the project.{hint}"),
                    json!({"componentPath": path, "matches": [], "pathNotFound": true}),
                );
            }
        };
        let by_distance = story_files.iter().sorted_by_key(|(_, distance)| **distance);
        let (near, far): (Vec<_>, Vec<_>) =
            by_distance.partition(|(_, distance)| **distance <= self.max_distance);
        let [total, clipped] = [&near, &far].map(|files| {
            files.iter().map(|(file, _)| self.listing.stories(file).len()).sum::<usize>()
        });
        let mut lines = vec![match (through_preview, story_files.is_empty()) {
            (true, _) => format!(
                "{path}: every story, through the preview file; {} without it.",
                stories(total)
            ),
            (false, true) => format!("{path}: no story imports it at run time."),
            (false, false) => format!("{path}: {}.", stories(total)),
        }];
        let mut matches = Vec::new();
        for (distance, files) in &near.into_iter().chunk_by(|(_, distance)| **distance) {
            lines.push(format!("distance {distance}:"));
            let (listed, given) = self.listing.lines(files.map(|(file, _)| file));
            lines.extend(listed);
            matches.extend(given.iter().map(|story| {
                json!({"storyId": story.id, "title": story.title, "name": story.name, "importPath": story.import_path, "distance": distance})
            }));
        }
        matches.truncate(self.matches_left);
        self.matches_left -= matches.len();
        let unlisted = total - matches.len();
        let mut result = json!({"componentPath": path, "matches": matches});
        if unlisted > 0 {
            result["moreInText"] = unlisted.into();
        }
        if through_preview {
            result["affectsEveryStory"] = true.into();
        }
        if let Some((_, farthest)) = far.last() {
            lines.push(format!(
                "{} more beyond distance {}; maxDistance {farthest} lists them.",
                clipped, self.max_distance
            ));
            result["clipped"] = json!({"count": clipped, "distances": far.iter().map(|(_, distance)| distance).dedup().collect_vec()});
        }
        (lines.join("\n"), result)
    }
}

fn find(project: &Project, catalog: &Catalog, given: &str) -> Found {
    let graph = project.graph();
    let Some(files) = files_named(project, catalog, &graph, given) else {
        let name =
            |file: &&Arc<Path>| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let near =
            nearest(path_segments(given).last().unwrap_or(&given), graph.files().sorted(), name, 3);
        return Found::Missing(near.into_iter().map(|file| project.display_path(file)).collect());
    };
    let (mut story_files, mut through_preview) = (BTreeMap::new(), false);
    for dependents in files.iter().map(|file| graph.dependents(file)) {
        through_preview |= dependents.through_preview;
        for (file, distance) in dependents.story_files {
            let known = story_files.entry(project.display_path(&file)).or_insert(distance);
            *known = distance.min(*known);
        }
    }
    Found::Reach { story_files, through_preview }
}

/// A file or a folder's files; else the one file whose path ends like a path from another machine
/// or folder; else the file of the component with that name.
fn files_named(
    project: &Project,
    catalog: &Catalog,
    graph: &ImportGraph,
    given: &str,
) -> Option<Vec<Arc<Path>>> {
    let on_disk = |path: &str| {
        let path = project.locate(&path.replace('\\', "/"))?;
        Some(if path.is_dir() {
            graph.files().filter(|file| file.starts_with(&path)).cloned().collect()
        } else {
            vec![path.into()]
        })
    };
    let by_tail = || {
        let wanted = path_segments(given);
        let shares_tail = |file: &&Arc<Path>| {
            let shown = project.display_path(file);
            let own = path_segments(&shown)
                .into_iter()
                .skip_while(|segment| *segment == "..")
                .collect_vec();
            !wanted.is_empty() && (wanted.ends_with(&own) || own.ends_with(&wanted))
        };
        graph.files().filter(shares_tail).exactly_one().ok().map(|file| vec![file.clone()])
    };
    let by_name = || match catalog.lookup(given) {
        Lookup::Found(Entry::Component(component)) if !component.source_path.is_empty() => {
            on_disk(&component.source_path)
        }
        _ => None,
    };
    on_disk(given).or_else(by_tail).or_else(by_name)
}
