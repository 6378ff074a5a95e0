//! The Storybook's stories as scenarios: kept listed, run on the stage, and recorded.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use futures::{FutureExt, future::BoxFuture};
use itertools::Itertools;
use parking_lot::Mutex;
use story_report::{
    PlayStep, Reach, Scenarios, Session, Status, Story, StoryResult, StoryRun, StoryRunner,
};
use storybook_browser::{StepStatus, TestOptions, TestRun, Verdict};
use storybook_catalog::{Catalog, EntryKind, IndexEntry};
use storybook_mcp::ToolError;
use storybook_source::ImportGraph;

use super::listing;
use crate::{LiveProject, Stage};

/// Passing runs that follow each other closely are recorded together, not between one another.
const RECORDING_DELAY: Duration = Duration::from_millis(500);

pub(super) struct Stories {
    scenarios: Scenarios,
    stage: Arc<Stage>,
    project: Option<Arc<LiveProject>>,
    /// The state of the source that the report's list of stories was last made from.
    listed: Mutex<Option<(Arc<Catalog>, Arc<ImportGraph>)>>,
    /// Runs that are not in the report yet, each with the stories served then: Storybook may be
    /// gone by the time they are written.
    unwritten: Mutex<Vec<(StoryRun, Vec<IndexEntry>)>>,
    writing: tokio::sync::Mutex<()>,
}

impl Stories {
    /// From now on, the stage's test runs are recorded.
    pub(super) fn start(
        scenarios: Scenarios,
        stage: &Arc<Stage>,
        project: Option<Arc<LiveProject>>,
    ) -> Arc<Self> {
        let stories = Arc::new(Self {
            scenarios,
            stage: stage.clone(),
            project,
            listed: Mutex::default(),
            unwritten: Mutex::default(),
            writing: Default::default(),
        });
        let subscriber = Arc::downgrade(&stories);
        stage.subscribe(move |run, served| {
            let stories = subscriber.upgrade();
            async move {
                if let Some(stories) = stories {
                    stories.record(story_run(run), served.to_vec()).await;
                }
            }
            .boxed()
        });
        stories
    }

    /// Brings the report up to date with stories that were added, removed or changed in source.
    pub(super) async fn follow_source(&self) -> Result<(), ToolError> {
        let Some(project) = self.project.as_ref().filter(|_| self.scenarios.follows_stories())
        else {
            return Ok(());
        };
        let (catalog, graph) =
            project.with(|project, catalog| (catalog.clone(), project.graph())).await?;
        let is_same = |(listed, linked): &(_, _)| {
            Arc::ptr_eq(listed, &catalog) && Arc::ptr_eq(linked, &graph)
        };
        if self.listed.lock().as_ref().is_some_and(is_same) && self.scenarios.has_results() {
            return Ok(());
        }
        let stories = self.list(Vec::new()).await?;
        self.scenarios.blocking(move |scenarios| scenarios.record_stories(&stories, None)).await?;
        *self.listed.lock() = Some((catalog, graph));
        Ok(())
    }

    /// The stories that no uncommitted change reaches, where Git and the import graph can tell.
    pub(super) async fn unchanged(&self) -> Option<HashSet<String>> {
        let project = self.project.as_ref().filter(|_| self.scenarios.follows_stories())?;
        // Read first, so that a story that is added meanwhile is not taken for unchanged.
        let catalog = project.catalog().await.ok()?;
        let changed = project.changed_story_ids(None).await.ok()?;
        let stories = catalog.index.iter().filter(|entry| entry.kind == EntryKind::Story);
        Some(stories.map(|story| story.id.clone()).filter(|id| !changed.contains(id)).collect())
    }

    /// The files written during the session that reach no story or only some, where Git can tell.
    pub(super) async fn narrow_edits(&self, session: Session) -> Option<HashMap<PathBuf, Reach>> {
        let project = self.project.as_ref()?;
        let written = self.scenarios.blocking(move |scenarios| scenarios.written_during(&session));
        let (files, began) = written.await.ok().filter(|(files, _)| !files.is_empty())?;
        project.narrow_edits(files, began).await
    }

    /// Waits until every run that has been answered is in the report.
    pub(super) async fn recorded(self: &Arc<Self>) {
        if self.unwritten.lock().is_empty() && self.writing.try_lock().is_ok() {
            return;
        }
        // In a task of its own, so that a caller who leaves loses no run.
        let stories = self.clone();
        let written = tokio::spawn(async move { stories.write().await }).await;
        if let Err(error) = written.unwrap_or_else(|error| Err(error.into())) {
            tracing::warn!("The story results were not recorded: {error}");
        }
    }

    /// A failure is on disk before its caller hears of it. A pass need not delay the reply: until it
    /// is written, the report only says less than it could.
    async fn record(self: Arc<Self>, run: StoryRun, served: Vec<IndexEntry>) {
        let has_failure = run.results.iter().any(|result| result.status != Status::Passed);
        self.unwritten.lock().push((run, served));
        if has_failure {
            return self.recorded().await;
        }
        tokio::spawn(async move {
            tokio::time::sleep(RECORDING_DELAY).await;
            self.recorded().await;
        });
    }

    async fn write(&self) -> Result<(), ToolError> {
        let _turn = self.writing.lock().await;
        let (runs, mut served): (Vec<_>, Vec<_>) =
            std::mem::take(&mut *self.unwritten.lock()).into_iter().unzip();
        let Some(served) = served.pop() else { return Ok(()) };
        let stories = self.list(served).await?;
        let record = move |scenarios: &Scenarios| {
            runs.iter().try_for_each(|run| scenarios.record_stories(&stories, Some(run)))
        };
        Ok(self.scenarios.blocking(record).await?)
    }

    /// The stories in source, and those that only the `served` Storybook knows.
    async fn list(&self, served: Vec<IndexEntry>) -> Result<Vec<Story>, ToolError> {
        let scenarios = self.scenarios.clone();
        let Some(live) = &self.project else {
            return Ok(listing::from_index(&scenarios, &served));
        };
        Ok(live
            .with(move |project, catalog| {
                listing::from_source(&scenarios, project, catalog, &served)
            })
            .await?)
    }
}

impl StoryRunner for Stories {
    fn run<'a>(
        &'a self,
        ids: &'a [String],
    ) -> BoxFuture<'a, Result<(Vec<Story>, StoryRun), String>> {
        let run = async {
            let showing = self.stage.open().await?;
            let (served, wanted) = (showing.visit.stories(), ids.iter().collect::<HashSet<_>>());
            let entries =
                served.iter().filter(|entry| wanted.contains(&entry.id)).cloned().collect_vec();
            if let Some(problem) = showing.visit.index_problem().filter(|_| entries.is_empty()) {
                return Err(ToolError::new(problem));
            }
            let run = showing.visit.test(&entries, &TestOptions::default(), |_| {}).await?;
            Ok((self.list(served.to_vec()).await?, story_run(&run)))
        };
        run.map(|result| result.map_err(|error| error.to_string())).boxed()
    }
}

fn story_run(run: &TestRun) -> StoryRun {
    let result = |result: &storybook_browser::StoryResult| {
        let steps = result.steps.iter().map(|step| PlayStep {
            text: step.name.clone(),
            status: if step.status == StepStatus::Passed { Status::Passed } else { Status::Failed },
            duration: Duration::try_from_secs_f64(step.duration_ms / 1e3).unwrap_or_default(),
        });
        let places = result.failure.iter().flat_map(|failure| &failure.places).join("\n");
        StoryResult {
            id: result.story.id.clone(),
            status: match result.verdict {
                Verdict::Passed => Status::Passed,
                Verdict::Failed => Status::Failed,
                Verdict::Skipped => Status::Skipped,
            },
            duration: result.duration,
            error: result.reason(),
            stack: Some(places).filter(|places| !places.is_empty()),
            is_inaccessible: result.verdict == Verdict::Failed && result.failure.is_none(),
            steps: steps.collect(),
            has_accessibility_warnings: (result.a11y.as_ref())
                .is_some_and(|report| !report.enforced && !report.violations.is_empty()),
            has_console_errors: !result.console_errors.is_empty(),
        }
    };
    StoryRun {
        started: run.built_at.map_or(run.started_at, |built| built.min(run.started_at)).into(),
        is_static_build: run.built_at.is_some(),
        checked_accessibility: run.a11y,
        results: run.stories.iter().map(result).collect(),
    }
}
