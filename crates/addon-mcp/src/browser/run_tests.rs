use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use storybook_browser::TestOptions;
use storybook_mcp::{Call, REPLY_BUDGET, Reply, Tool, ToolResult, ToolSpec};
use tokio::sync::mpsc;
use validator::Validate;

use super::{Detail, Stage, TestSelection};
use crate::dev::selector::{Selector, without_overrides};

const CHANGED: &str = "get-changed-stories";

pub(super) struct RunStoryTests(pub(super) Arc<Stage>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    #[serde(default)]
    #[schemars(schema_with = "without_overrides")]
    #[validate(length(max = 10_000))]
    stories: Option<Vec<Selector>>,
    /// Parts of story file paths.
    #[serde(default)]
    #[validate(custom(function = "none_blank"))]
    files: Vec<String>,
    /// Stories that uncommitted changes reach, or those since a git ref.
    changed: Option<Changed>,
    /// Default true.
    a11y: Option<bool>,
    reporter: Option<Detail>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false or a git ref")]
enum Changed {
    InWorkingTree(bool),
    Since(String),
}

fn none_blank(files: &[String]) -> Result<(), validator::ValidationError> {
    let is_fine = files.iter().all(|file| !file.trim().is_empty());
    is_fine.then_some(()).ok_or_else(|| validator::ValidationError::new("an item is empty"))
}

impl Tool for RunStoryTests {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "run-story-tests",
            "Run story tests",
            "Tests stories in a browser: render, play function, axe. With no selection, all of them.",
        )
        .writes()
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        if input
            .stories
            .iter()
            .flatten()
            .any(|story| story.props.is_some() || story.globals.is_some())
        {
            call.note("Ignored: props and globals. Stories are tested as they are written.");
        }
        let changed = match input.changed {
            None | Some(Changed::InWorkingTree(false)) => None,
            Some(Changed::InWorkingTree(true)) => Some(None),
            Some(Changed::Since(git_ref)) => Some(Some(git_ref)),
        };
        let selection =
            TestSelection { stories: input.stories, files: input.files, changed, shard: None };
        let options = TestOptions { a11y: input.a11y.unwrap_or(true), ..TestOptions::default() };

        let (sender, mut finished) = mpsc::unbounded_channel();
        let testing = self.0.test(&selection, &options, move |result, total| {
            // The receiver outlives the run.
            let _ = sender.send((result.story.id.clone(), total));
        });
        let telling = async {
            let mut done = 0;
            call.progress(done, None, "Opening Storybook").await;
            while let Some((id, total)) = finished.recv().await {
                done += 1;
                call.progress(done, Some(total), &id).await;
            }
        };
        let report = tokio::join!(testing, telling).0?;
        if selection.changed.is_some() && report.run.stories.is_empty() && call.has_tool(CHANGED) {
            call.note(format!(
                "{} names any changed file that no story reaches.",
                call.tool_name(CHANGED)
            ));
        }
        Ok(Reply::text(report.to_text(input.reporter.unwrap_or_default(), REPLY_BUDGET))
            .failed(report.has_failed()))
    }
}
