//! `get-changed-stories`

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::{Catalog, EntryKind, render::problems, text::counted};
use storybook_mcp::{Call, Reply, Tool, ToolError, ToolResult, ToolSpec};
use storybook_source::Project;
use validator::Validate;

use super::{
    LiveProject,
    edits::reached_by_additions,
    git,
    listing::{Listing, some_of},
};

/// The distance of a story file that only the preview file or the configuration affects.
const THROUGH_PREVIEW: u32 = u32::MAX;
/// How the names of files start that may affect any story from the folders above it.
const SETTINGS: [&str; 5] =
    ["package.json", "tsconfig", "vite.config", "tailwind.config", "postcss.config"];
/// Written by tools, this one among them, and of no concern to a story.
const TOOLS_OWN: [&str; 4] = ["node_modules", ".storybook-mcp", ".executable-stories", ".mcp.json"];

pub(super) struct ChangedStories(pub(super) Arc<LiveProject>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// A git ref: include the commits since it.
    #[validate(length(min = 1, max = 250))]
    since: Option<String>,
    page: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    New,
    /// The story file changed, or it is the nearest to a file that did.
    Modified,
    Related,
}

/// What the changed files mean for the stories. Paths are as the index spells them.
#[derive(Default)]
struct Impact {
    /// Each story file with its status and its distance from the nearest change.
    story_files: BTreeMap<String, (Status, u32)>,
    /// Changed files that every story depends on.
    global: Vec<String>,
    /// Changed settings, whose effect the import graph does not show.
    settings: Vec<String>,
    /// Changed files that are named like story files, though none of these globs matches them.
    unmatched: Vec<String>,
    globs: Vec<String>,
    unreached: Vec<String>,
}

impl Impact {
    /// `barrels` has the earlier text of the changed files that re-export something.
    fn of(
        project: &Project,
        catalog: &Catalog,
        changed: BTreeMap<PathBuf, bool>,
        barrels: &HashMap<PathBuf, String>,
    ) -> Self {
        let (graph, location) = (project.graph(), project.location());
        let mut impact = Self { globs: project.story_globs(), ..Self::default() };
        // Of a submodule, git names only the folder.
        let files = changed.into_iter().flat_map(|(path, is_new)| match path.is_dir() {
            true => graph
                .files()
                .filter(|it| it.starts_with(&path))
                .map(|it| (it.to_path_buf(), is_new))
                .collect(),
            false => vec![(path, is_new)],
        });
        for (file, is_new) in files {
            let dependents = (barrels.get(&file))
                .and_then(|before| reached_by_additions(project, catalog, &file, before))
                .unwrap_or_else(|| graph.dependents(&file));
            let shown = project.display_path(&file);
            let nearest = dependents.story_files.first().map(|(_, distance)| *distance);
            for (story_file, distance) in &dependents.story_files {
                let status = match *distance {
                    0 if is_new => Status::New,
                    _ if Some(*distance) == nearest => Status::Modified,
                    _ => Status::Related,
                };
                let known = impact
                    .story_files
                    .entry(project.display_path(story_file))
                    .or_insert((status, *distance));
                *known = (status, *distance).min(*known);
            }
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_named =
                |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
            let is_above = file.parent().is_some_and(|folder| location.root.starts_with(folder));
            if dependents.through_preview
                || (file.starts_with(&location.config_dir) && is_named(&["main.", "preview"]))
            {
                impact.global.push(shown);
            } else if is_above && is_named(&SETTINGS) {
                impact.settings.push(shown);
            } else if nearest.is_some()
                || file.iter().any(|part| TOOLS_OWN.iter().any(|it| part == *it))
            {
                continue;
            } else if name.split('.').skip(1).any(|part| part == "stories" || part == "story")
                && file.is_file()
            {
                impact.unmatched.push(shown);
            } else {
                impact.unreached.push(shown);
            }
        }
        for story_file in graph.story_files().filter(|_| !impact.global.is_empty()) {
            impact
                .story_files
                .entry(project.display_path(story_file))
                .or_insert((Status::Related, THROUGH_PREVIEW));
        }
        impact
    }
}

impl LiveProject {
    async fn impact(&self, since: Option<&str>) -> Result<(Impact, Arc<Catalog>), ToolError> {
        // The graph is built while git looks at the files.
        let (changed, _) =
            tokio::join!(git::changed_files(&self.location().root, since), self.graph());
        let changed = changed?;
        let edited = changed.iter().filter(|(_, is_new)| !**is_new).map(|(file, _)| file.clone());
        let barrels = match git::base(&self.location().root, since).await {
            Some(commit) => self.barrels_at(&commit, edited.collect()).await?,
            None => HashMap::new(),
        };
        let impact = self.with(move |project, catalog| {
            (Impact::of(project, catalog, changed, &barrels), catalog.clone())
        });
        Ok(impact.await?)
    }

    /// The stories that uncommitted changes affect, and those since a git ref if one is given.
    pub async fn changed_story_ids(
        &self,
        since: Option<&str>,
    ) -> Result<HashSet<String>, ToolError> {
        let (impact, catalog) = self.impact(since).await?;
        let affected = catalog.index.iter().filter(|it| {
            it.kind == EntryKind::Story && impact.story_files.contains_key(&it.import_path)
        });
        Ok(affected.map(|story| story.id.clone()).collect())
    }
}

impl Tool for ChangedStories {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get-changed-stories",
            "Get changed stories",
            "The stories that uncommitted edits affect, by git and the import graph.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let (impact, catalog) = self.0.impact(input.since.as_deref()).await?;
        let mut listing = Listing::new(&catalog);
        let (mut sections, mut counts) = (Vec::new(), Vec::new());
        if !impact.global.is_empty() {
            sections.push(format!(
                "Every story is affected through Storybook's preview or configuration, by {}.",
                some_of(&impact.global)
            ));
        }
        for (status, heading) in
            [(Status::New, "New"), (Status::Modified, "Modified"), (Status::Related, "Related")]
        {
            let files = impact
                .story_files
                .iter()
                .filter(|(_, (own, _))| *own == status)
                .sorted_by_key(|(_, rank)| **rank)
                .collect_vec();
            counts.push(files.iter().map(|(file, _)| listing.stories(file).len()).sum::<usize>());
            // Listing every story would say no more than the line above.
            let listed = files.iter().filter(|(_, (_, distance))| *distance != THROUGH_PREVIEW);
            let lines = listing.lines(listed.map(|(file, _)| *file)).0.join("\n");
            sections.extend((!lines.is_empty()).then(|| format!("{heading} stories:\n{lines}")));
        }
        let summary = match counts[..] {
            [new, modified, related] if !impact.story_files.is_empty() => {
                let total = counted(new + modified + related, "changed story", "changed stories");
                format!("Detected {total} ({new} new, {modified} modified, {related} related).")
            }
            _ if input.since.is_some() => "No stories changed.".to_owned(),
            _ => "No stories changed in the working tree. Pass `since` to include commits."
                .to_owned(),
        };
        sections.insert(0, summary);
        sections.extend(listing.advice(call.tool_name("get-documentation")));
        let unmatched = format!(
            "Storybook ignores these, since they match none of its globs ({})",
            some_of(&impact.globs)
        );
        for (files, label) in [
            (&impact.unmatched, unmatched.as_str()),
            (&impact.settings, "Changed settings that may affect any story"),
            (&impact.unreached, "Changed files that no story imports"),
        ] {
            sections.extend((!files.is_empty()).then(|| format!("{label}: {}.", some_of(files))));
        }
        sections.push(problems(&catalog.diagnostics));
        Reply::paged(sections.join("\n\n").trim_end(), input.page)
    }
}
