//! What a tool and its HTTP route have in common.

use std::{
    convert::Infallible,
    marker::PhantomData,
    time::{Duration, Instant},
};

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use story_report::{Error, Page, Reply as Answer};
use storybook_mcp::{Call, REPLY_BUDGET, Reply, Tool, ToolResult, ToolSpec};
use validator::Validate;

use super::Desk;

/// Leaves room for the notes that the server adds to any reply.
const BUDGET: usize = REPLY_BUDGET - 1100;

const STORY_TESTS: &str = "run-story-tests";

/// A request, as its arguments.
pub(super) trait Operation:
    DeserializeOwned + JsonSchema + Validate + Send + 'static
{
    fn spec() -> ToolSpec;

    /// Answers within `budget` bytes, if there is one.
    fn answer(
        self,
        desk: &Desk,
        budget: Option<usize>,
    ) -> impl Future<Output = Result<Answer, Error>> + Send;
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct Paging {
    offset: Option<usize>,
    limit: Option<usize>,
}

impl Paging {
    pub(super) fn within(self, budget: Option<usize>) -> Page {
        Page { offset: self.offset.unwrap_or(0), limit: self.limit, budget }
    }
}

pub(super) fn unpaged(budget: Option<usize>) -> Page {
    Page { budget, ..Page::default() }
}

pub(super) struct OperationTool<T>(Desk, PhantomData<fn(T)>);

impl Desk {
    pub(super) fn tool<T: Operation>(&self) -> OperationTool<T> {
        OperationTool(self.clone(), PhantomData)
    }
}

impl<T: Operation> Tool for OperationTool<T> {
    type Input = T;

    fn spec(&self) -> ToolSpec {
        T::spec()
    }

    async fn run(&self, input: T, call: &Call) -> ToolResult {
        let answer = tokio::select! {
            answer = input.answer(&self.0, Some(BUDGET)) => answer,
            never = keep_alive(call) => match never {},
        };
        match answer {
            Ok(Answer { json, note, .. }) => {
                // The verdict names the tool to call next.
                let advice = |tool| format!("Call {tool}");
                let json = match call.tool_name(STORY_TESTS) {
                    STORY_TESTS => json,
                    listed => json.replace(&advice(STORY_TESTS), &advice(listed)),
                };
                Ok(note.into_iter().fold(Reply::json(json), Reply::with_text))
            }
            // Clients of executable-stories-mcp read a miss as a result.
            Err(Error::UnknownScenario(error)) => {
                Ok(Reply::json(json!({ "error": error }).to_string()))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Clients give up on a call that stays silent, and tests can take minutes.
async fn keep_alive(call: &Call) -> Infallible {
    let started = Instant::now();
    loop {
        tokio::time::sleep(Duration::from_secs(5)).await;
        call.progress(started.elapsed().as_secs() as usize, None, "Running").await;
    }
}
