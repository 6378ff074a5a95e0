//! Edits that reach fewer stories than import the edited file.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    time::SystemTime,
};

use story_report::Reach;
use storybook_catalog::{Catalog, EntryKind};
use storybook_mcp::ToolError;
use storybook_source::{Dependents, Project};

use super::{LiveProject, git};

/// Each costs a call of git. Further barrels reach all their importers.
const MAX_BARRELS: usize = 16;

/// The story files that an edit reaches, if it only added re-exports to the text `before`.
pub(super) fn reached_by_additions(
    project: &Project,
    catalog: &Catalog,
    file: &Path,
    before: &str,
) -> Option<Dependents> {
    let mut users = project.users_of_added_exports(file, before)?;
    let tested =
        catalog.index.iter().filter(|it| it.kind == EntryKind::Story && it.has_tag("test"));
    let tested: HashSet<_> = tested.map(|story| &story.import_path).collect();
    let is_tested = |file: &Path| tested.contains(&project.display_path(file));
    // Only a run shows that the barrel still loads, so one story file stands in for the others.
    if !users.through_preview && !users.story_files.iter().any(|(file, _)| is_tested(file)) {
        let importers = project.graph().dependents(file).story_files;
        users.story_files.push(importers.into_iter().find(|(file, _)| is_tested(file))?);
    }
    Some(users)
}

impl LiveProject {
    /// What those of `files` that re-export something held at a commit.
    pub(super) async fn barrels_at(
        &self,
        commit: &str,
        mut files: Vec<PathBuf>,
    ) -> Result<HashMap<PathBuf, String>, ToolError> {
        let barrels = self.with(move |project, _| {
            files.retain(|file| project.has_reexports(file));
            files
        });
        let mut texts = HashMap::new();
        for file in barrels.await?.into_iter().take(MAX_BARRELS) {
            let text = git::text_at(&self.location().root, commit, &file).await;
            texts.extend(text.map(|text| (file, text)));
        }
        Ok(texts)
    }

    /// Those of `files`, all written since `time`, that reach no story or only some, going by the
    /// commit that was checked out then.
    pub(crate) async fn narrow_edits(
        &self,
        files: Vec<PathBuf>,
        time: SystemTime,
    ) -> Option<HashMap<PathBuf, Reach>> {
        let comparison = git::compare_with_past(&self.location().root, &files, time).await?;
        let barrels = self.barrels_at(&comparison.commit, comparison.different).await.ok()?;
        let narrowed = self.with(move |project, catalog| {
            let reach = |(file, before): (PathBuf, String)| {
                let users = reached_by_additions(project, catalog, &file, &before)
                    .filter(|users| !users.through_preview)?;
                let files: HashSet<_> =
                    users.story_files.iter().map(|(file, _)| project.display_path(file)).collect();
                let others = catalog.index.iter().filter(|it| !files.contains(&it.import_path));
                let spared = others.map(|story| story.id.clone()).collect();
                Some((file, Reach::Some { before, spared }))
            };
            barrels.into_iter().filter_map(reach).collect::<Vec<_>>()
        });
        let undone = comparison.same.into_iter().map(|file| (file, Reach::Nothing));
        Some(undone.chain(narrowed.await.ok()?).collect())
    }
}
