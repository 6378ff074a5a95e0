//! Operations that only read a report.

use schemars::JsonSchema;
use serde::Deserialize;
use story_report::{Filter, Page, Reply, Result, Scenarios, Status};
use storybook_mcp::ToolSpec;
use validator::Validate;

use super::{
    Desk,
    operation::{Operation, Paging, unpaged},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    report_path: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Report {
    async fn query(
        self,
        desk: &Desk,
        budget: Option<usize>,
        query: impl FnOnce(&Scenarios, Option<&str>, Page) -> Result<Reply> + Send + 'static,
    ) -> Result<Reply> {
        let page = self.paging.within(budget);
        desk.query(self.report_path, move |scenarios, report| query(scenarios, report, page)).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct ListScenarios {
    #[serde(default)]
    #[schemars(schema_with = "statuses")]
    statuses: Vec<Status>,
    #[serde(default)]
    tags: Vec<String>,
    /// Substrings or globs.
    #[serde(default)]
    source_files: Vec<String>,
    #[serde(flatten)]
    report: Report,
}

fn statuses(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let all = [Status::Passed, Status::Failed, Status::Skipped, Status::Pending];
    schemars::json_schema!({ "type": "array", "items": { "type": "string", "enum": all } })
}

impl Operation for ListScenarios {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "list_scenarios",
            "List scenarios",
            "Tested behaviours (tests and stories) with status, steps and covered files. In every \
             scenario tool, reportPath picks another StoryReport or raw run.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let filter =
            Filter { statuses: self.statuses, tags: self.tags, source_files: self.source_files };
        self.report
            .query(desk, budget, move |scenarios, report, page| {
                scenarios.list(report, &filter, page)
            })
            .await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct GetScenario {
    #[validate(length(min = 1))]
    id_or_title: String,
    report_path: Option<String>,
}

impl Operation for GetScenario {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_scenario",
            "Get scenario",
            "One scenario with its docs and error, by id or exact title.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        desk.query(self.report_path, move |scenarios, report| {
            scenarios.scenario(report, &self.id_or_title, unpaged(budget))
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct GetFailing {
    #[serde(flatten)]
    report: Report,
}

impl Operation for GetFailing {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_failing_scenarios",
            "Failing scenarios",
            "The scenarios that failed, with their errors.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.report.query(desk, budget, Scenarios::failing).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct GetForPaths {
    /// Files, folders or globs.
    #[validate(length(min = 1))]
    paths: Vec<String>,
    #[serde(flatten)]
    report: Report,
}

impl Operation for GetForPaths {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_scenarios_for_paths",
            "Scenarios for paths",
            "The scenarios that cover the given code.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let Self { paths, report } = self;
        report
            .query(desk, budget, move |scenarios, report, page| {
                scenarios.covering(report, &paths, page)
            })
            .await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct GetFeatures {
    #[serde(flatten)]
    report: Report,
}

impl Operation for GetFeatures {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_feature_summary",
            "Feature summary",
            "Counts by status for each test file.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.report.query(desk, budget, Scenarios::features).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct GetIndex {
    #[serde(flatten)]
    report: Report,
}

impl Operation for GetIndex {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_scenario_index",
            "Scenario index",
            "Every scenario, with the run's id and totals.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.report.query(desk, budget, Scenarios::scenario_index).await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct GetManifest {
    #[serde(flatten)]
    report: Report,
}

impl Operation for GetManifest {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_behavior_manifest",
            "Behavior manifest",
            "Test files and tags in use, and the scenarios that lack docs, tags or covers.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        self.report.query(desk, budget, Scenarios::manifest).await
    }
}
