//! The `scenarios` toolset and its HTTP API, both over one set of operations.

mod api;
mod deployments;
mod operation;
mod progress;
mod queries;
mod runs;
mod stories;

use std::path::{Path, PathBuf};

use axum::Router;
use story_report::Scenarios;
use storybook_mcp::{AccessLayer, Source, Toolset};

use crate::Addon;

pub(crate) use stories::Desk;

/// The test results of the project that `source` belongs to: its own folder, or the working
/// directory when it is only a published Storybook.
pub fn project_scenarios(source: &Source) -> Result<Scenarios, story_report::Error> {
    let open = |root: &Path| {
        let repository = root.ancestors().find(|directory| directory.join(".git").exists());
        Scenarios::new(root, repository.unwrap_or(root))
    };
    if let Some(directory) = &source.directory {
        let is_published = source.entry.is_some() || directory.join("iframe.html").exists();
        let scenarios = open(directory)?;
        if !is_published || scenarios.has_results() {
            return Ok(scenarios);
        }
    }
    open(&std::env::current_dir().unwrap_or_else(|_| PathBuf::from(".")))
}

impl Desk {
    pub(crate) fn toolset(&self) -> Toolset {
        Toolset::new("scenarios")
            .on_by_default(self.scenarios.has_results())
            .instructions(
                "After editing, call run_changed with the changed paths, then get_loop_status. \
                 The work is finished only when it says done; its reasons name the next step.",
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
            .tool(self.tool::<runs::RunChanged>())
    }

    pub(crate) fn routes(&self) -> Router {
        Router::new().nest("/api", api::router(self.clone()))
    }
}

impl Addon {
    /// The scenarios API alone, for a port of its own. `None` when that toolset is ruled out.
    pub fn scenarios_api(&self) -> Option<Router> {
        let api = api::router(self.scenarios.clone()?).fallback(api::not_found);
        Some(api.layer(AccessLayer::new(self.access.clone())))
    }
}
