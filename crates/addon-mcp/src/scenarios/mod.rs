//! The `scenarios` toolset and its HTTP API, both over one set of operations.

mod api;
mod deployments;
mod listing;
mod operation;
mod progress;
mod queries;
mod runs;
mod stories;

use std::{path::Path, sync::Arc};

use axum::Router;
use story_report::{Reply, Result, Scenarios};
use storybook_mcp::{AccessLayer, Source, Toolset};

use self::stories::Stories;
use crate::{Addon, AddonContext, Stage};

/// What every operation works on.
#[derive(Clone)]
pub(crate) struct Desk {
    scenarios: Scenarios,
    stories: Arc<Stories>,
}

/// The results in the source's own folder or, for a published Storybook, the working directory.
fn results_of(source: &Source) -> Result<Scenarios> {
    let open =
        |root: &Path| Scenarios::new(root, storybook_source::repository_of(root).unwrap_or(root));
    if let Some(directory) = &source.directory {
        let is_published = source.entry.is_some() || directory.join("iframe.html").exists();
        let scenarios = open(directory)?;
        if !is_published || scenarios.has_results() {
            return Ok(scenarios);
        }
    }
    open(&std::env::current_dir().unwrap_or_default())
}

impl Desk {
    /// `None` when the toolset is ruled out, which also leaves its API unserved.
    pub(crate) fn open(context: &AddonContext, stage: &Arc<Stage>) -> Result<Option<Self>> {
        if context.is_public || context.ruled_out.iter().any(|name| name == "scenarios") {
            return Ok(None);
        }
        let scenarios = results_of(&context.storybook.all_sources()[0])?;
        let stories = Stories::start(scenarios.clone(), stage, context.project.clone());
        Ok(Some(Self { scenarios, stories }))
    }

    /// Only the default report has the stories in it.
    async fn prepare(&self, report: Option<&str>) -> Result<()> {
        self.stories.recorded().await;
        if report.is_some() {
            return Ok(());
        }
        self.stories
            .follow_source()
            .await
            .map_err(|error| story_report::Error::Request(error.to_string()))
    }

    async fn query(
        &self,
        report: Option<String>,
        query: impl FnOnce(&Scenarios, Option<&str>) -> Result<Reply> + Send + 'static,
    ) -> Result<Reply> {
        self.prepare(report.as_deref()).await?;
        self.scenarios.blocking(move |scenarios| query(scenarios, report.as_deref())).await
    }

    /// Whoever can run story tests can ask for the verdict. The rest is for projects with a suite.
    pub(crate) fn toolsets(&self) -> [Toolset; 2] {
        let verdict = Toolset::new("test")
            .on_by_default(false)
            .instructions("You are finished when get_loop_status says done.")
            .tool(self.tool::<progress::GetLoopStatus>());
        let scenarios = Toolset::new("scenarios")
            .on_by_default(self.scenarios.has_suite_results())
            .instructions(
                "After editing, call run_changed with the changed paths, then get_loop_status.",
            )
            .tool(self.tool::<queries::ListScenarios>())
            .tool(self.tool::<queries::GetScenario>())
            .tool(self.tool::<queries::GetFailing>())
            .tool(self.tool::<queries::GetForPaths>())
            .tool(self.tool::<queries::GetFeatures>())
            .tool(self.tool::<queries::GetIndex>())
            .tool(self.tool::<queries::GetManifest>())
            .tool(self.tool::<progress::GetDiff>())
            .tool(self.tool::<progress::GetTrajectory>())
            .tool(self.tool::<progress::GetLoopStatus>())
            .tool(self.tool::<deployments::GetStatus>())
            .tool(self.tool::<deployments::GetDrift>())
            .tool(self.tool::<runs::RunScenario>())
            .tool(self.tool::<runs::RunScenarios>())
            .tool(self.tool::<runs::RunChanged>());
        [verdict, scenarios]
    }

    pub(crate) fn routes(&self) -> Router {
        Router::new().nest("/api", api::router(self.clone()))
    }
}

impl Addon {
    /// Waits for what answered calls left to do, such as recording their results. Await it before exiting.
    pub async fn finish(&self) {
        if let Some(desk) = &self.scenarios {
            desk.stories.recorded().await;
        }
    }

    /// The project's test results. `None` when the `scenarios` toolset is ruled out.
    pub fn scenarios(&self) -> Option<&Scenarios> {
        self.scenarios.as_ref().map(|desk| &desk.scenarios)
    }

    /// The scenarios API alone, for a port of its own. `None` when that toolset is ruled out.
    pub fn scenarios_api(&self) -> Option<Router> {
        let api = api::router(self.scenarios.clone()?).fallback(api::not_found);
        Some(api.layer(AccessLayer::new(self.access.clone())))
    }
}
