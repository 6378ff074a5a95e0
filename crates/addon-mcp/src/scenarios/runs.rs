//! Operations that run tests.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use story_report::{Framework, Reply, Result, RunOptions, Selection, Session};
use storybook_mcp::ToolSpec;
use validator::Validate;

use super::{
    Desk,
    operation::{Operation, unpaged},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct How {
    /// Usually inferred.
    #[schemars(extend("enum" = Framework::ALL.map(Framework::name)))]
    framework: Option<String>,
    cwd: Option<String>,
    raw_run_path: Option<String>,
    /// Default true.
    refresh_report: Option<bool>,
    timeout_ms: Option<u32>,
    report_path: Option<String>,
}

impl How {
    async fn run(self, selection: Selection, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let defaults = RunOptions::default();
        let options = RunOptions {
            session: Session { report: self.report_path, name: None },
            framework: self.framework.as_deref().map(str::parse).transpose()?,
            cwd: self.cwd,
            raw_run: self.raw_run_path,
            refresh_report: self.refresh_report.unwrap_or(defaults.refresh_report),
            timeout: self
                .timeout_ms
                .map_or(defaults.timeout, |ms| Duration::from_millis(ms.into())),
        };
        desk.prepare(options.session.report.as_deref()).await?;
        desk.scenarios.run(selection, options, &*desk.stories, unpaged(budget)).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunScenario {
    #[validate(length(min = 1))]
    id_or_title: String,
    #[serde(flatten)]
    how: How,
}

impl Operation for RunScenario {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "run_scenario",
            "Run scenario",
            "Run one scenario's test and update the report.",
        )
        .writes()
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.how.run(Selection::One(self.id_or_title), desk, budget).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunScenarios {
    #[validate(length(min = 1))]
    ids_or_titles: Vec<String>,
    #[serde(flatten)]
    how: How,
}

impl Operation for RunScenarios {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "run_scenarios",
            "Run scenarios",
            "Run several scenarios' tests and update the report.",
        )
        .writes()
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.how.run(Selection::Many(self.ids_or_titles), desk, budget).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct RunChanged {
    /// Files, folders or globs.
    #[validate(length(min = 1))]
    paths: Vec<String>,
    #[serde(flatten)]
    how: How,
}

impl Operation for RunChanged {
    fn spec() -> ToolSpec {
        let description =
            "Run the scenarios that cover the code you changed, and update the report.";
        ToolSpec::new("run_changed", "Run changed", description).writes()
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.how.run(Selection::Covering(self.paths), desk, budget).await
    }
}
