use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use storybook_catalog::Entry;
use validator::Validate;

use super::view::{self, View};
use crate::{Call, Tool, ToolResult, ToolSpec};

const DEFAULT_LIMIT: usize = 5;
/// Docs pages take places among the hits, and are dropped here.
const HITS: usize = 60;

pub(super) struct SearchComponents;

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// A name or a need, such as "notification with dismiss".
    #[validate(length(max = 1000))]
    query: String,
    /// 5 by default.
    #[validate(range(min = 1, max = 20))]
    limit: Option<usize>,
}

impl Tool for SearchComponents {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "search_components",
            "Search components",
            "Find components by name or purpose, best first.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let hits = sources.iter().flat_map(|loaded| {
            loaded.catalog.search(&input.query, HITS).into_iter().filter_map(move |hit| {
                match hit.entry {
                    Entry::Component(component) => Some((hit.score, View::of(loaded, component))),
                    Entry::Doc(_) => None,
                }
            })
        });
        let best =
            hits.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(input.limit.unwrap_or(DEFAULT_LIMIT));
        let results = best.map(|(_, view)| view.row()).collect_vec();
        let mut reply = json!({"query": input.query, "found": results.len(), "results": results});
        if results.is_empty() {
            reply["hint"] = json!("Nothing matches. Try other words, or list_components.");
        }
        view::reply(&reply)
    }
}
