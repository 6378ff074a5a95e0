//! The project's results, with its stories among them.

use futures::future::BoxFuture;
use story_report::{Reply, Result, Scenarios, Story, StoryRun, StoryRunner};

use super::project_scenarios;
use crate::AddonContext;

/// What every operation works on.
#[derive(Clone)]
pub(crate) struct Desk {
    pub(super) scenarios: Scenarios,
}

impl Desk {
    /// `None` when the toolset is ruled out, which also leaves its API unserved.
    pub(crate) fn open(context: &AddonContext) -> Result<Option<Self>> {
        if context.is_public || context.ruled_out.iter().any(|name| name == "scenarios") {
            return Ok(None);
        }
        Ok(Some(Self { scenarios: project_scenarios(&context.storybook.all_sources()[0])? }))
    }

    pub(super) async fn query(
        &self,
        query: impl FnOnce(&Scenarios) -> Result<Reply> + Send + 'static,
    ) -> Result<Reply> {
        self.follow_stories().await?;
        self.scenarios.blocking(query).await
    }

    pub(super) async fn follow_stories(&self) -> Result<()> {
        Ok(())
    }
}

impl StoryRunner for Desk {
    fn run<'a>(&'a self, _: &'a [String]) -> BoxFuture<'a, Result<(Vec<Story>, StoryRun), String>> {
        Box::pin(async { Err("This server has no Storybook to run stories in.".to_owned()) })
    }
}
