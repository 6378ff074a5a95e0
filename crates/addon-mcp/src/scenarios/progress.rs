//! Operations that compare the results with earlier ones.

use schemars::JsonSchema;
use serde::Deserialize;
use story_report::{Question, Reply, Result, Session};
use storybook_mcp::ToolSpec;
use validator::Validate;

use super::{
    Desk,
    operation::{Operation, Paging, unpaged},
};

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct GetDiff {
    /// Default: the start of the session.
    baseline_report_path: Option<String>,
    current_report_path: Option<String>,
    session: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Operation for GetDiff {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_behavior_diff",
            "Behavior diff",
            "Which scenarios regressed, were fixed, added or removed since a baseline.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let session = Session { report: self.current_report_path, name: self.session };
        let (baseline, page) = (self.baseline_report_path, self.paging.within(budget));
        desk.query(session.report.clone(), move |scenarios, _| {
            scenarios.diff(baseline.as_deref(), &session, page)
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct GetTrajectory {
    /// Start a new session from the current results.
    #[serde(default)]
    reset: bool,
    /// A name of your own, when agents share the project.
    session: Option<String>,
    report_path: Option<String>,
}

impl Operation for GetTrajectory {
    fn spec() -> ToolSpec {
        let description =
            "How the counts have moved since the session began and since the last run.";
        ToolSpec::new("get_trajectory", "Trajectory", description).writes()
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let (session, reset) =
            (Session { report: self.report_path, name: self.session }, self.reset);
        desk.query(session.report.clone(), move |scenarios, _| {
            scenarios.trajectory(&session, reset, unpaged(budget))
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct GetLoopStatus {
    /// Judge only the stories and tests that reach these files, folders or globs.
    #[serde(default)]
    #[validate(length(max = 10_000))]
    paths: Vec<String>,
    /// Accept that failing ones were deleted or skipped.
    #[serde(default)]
    reset: bool,
    baseline_report_path: Option<String>,
    session: Option<String>,
    report_path: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Operation for GetLoopStatus {
    fn spec() -> ToolSpec {
        let description = "Am I done? Only if tests ran on the current code, none fails, and no \
                           failure was skipped or deleted. Otherwise gives the reasons.";
        ToolSpec::new("get_loop_status", "Loop status", description).writes()
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let mut question = Question {
            session: Session { report: self.report_path.clone(), name: self.session },
            baseline: self.baseline_report_path,
            paths: self.paths,
            reset: self.reset,
            ..Question::default()
        };
        desk.prepare(self.report_path.as_deref()).await?;
        if self.report_path.is_none() {
            let (unchanged, narrow) = tokio::join!(
                desk.stories.unchanged(),
                desk.stories.narrow_edits(question.session.clone())
            );
            question.unchanged_stories = unchanged.unwrap_or_default();
            question.narrow_edits = narrow.unwrap_or_default();
        }
        desk.query(self.report_path, move |scenarios, _| {
            scenarios.loop_status(&question, self.paging.within(budget))
        })
        .await
    }
}
