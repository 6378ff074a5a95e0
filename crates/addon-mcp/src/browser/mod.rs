//! The tools that need a real browser: the `test` toolset, and the seeing half of `dev`.

mod findings;
mod inspect;
mod preview;
mod preview_app;
mod report;
mod review;
mod review_page;
mod run_tests;
mod scene;
mod screenshot;
mod selection;
mod stage;

use std::sync::Arc;

use storybook_mcp::Toolset;

pub use self::{
    findings::describe_failure,
    report::{Detail, TestReport},
    selection::{Shard, TestSelection},
    stage::Stage,
};

const DEV_INSTRUCTIONS: &str = "Look at what you built with screenshot-stories.";
const TEST_INSTRUCTIONS: &str = "After an edit, call run-story-tests and fix what fails.";

pub(crate) fn toolsets(stage: &Arc<Stage>) -> [Toolset; 2] {
    let dev = Toolset::new("dev")
        .on_by_default(stage.has_storybook())
        .instructions(DEV_INSTRUCTIONS)
        .tool(preview::PreviewStories(stage.clone()))
        .tool(screenshot::ScreenshotStories(stage.clone()))
        .tool(inspect::InspectStory(stage.clone()))
        .tool(review::DisplayReview::new(stage.clone()))
        .resources(preview_app::PreviewApp);
    let test = Toolset::new("test")
        .on_by_default(stage.has_storybook())
        .instructions(TEST_INSTRUCTIONS)
        .tool(run_tests::RunStoryTests(stage.clone()));
    [dev, test]
}
