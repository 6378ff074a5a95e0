use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::{
    Hit, Lookup,
    text::{counted, one_line, shorten},
};
use validator::Validate;

use super::find;
use crate::{Call, Reply, Tool, ToolResult, ToolSpec};

const DEFAULT_LIMIT: usize = 6;

pub(super) struct SearchDocumentation;

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    /// A name, prop or need, such as "pick a date".
    #[validate(length(min = 1, max = 1000))]
    query: String,
    #[validate(range(min = 1, max = 30))]
    limit: Option<usize>,
    storybook_id: Option<String>,
}

impl Tool for SearchDocumentation {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "search-documentation",
            "Search documentation",
            "Find components, props, stories and docs pages, best first, with their ids.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        let limit = input.limit.unwrap_or(DEFAULT_LIMIT);
        let problems: usize = sources.iter().map(|loaded| loaded.catalog.diagnostics.len()).sum();
        let list = call.tool_name("list-all-documentation");
        if problems > 0 {
            call.note(format!(
                "Incomplete: {} in reading the source; {list} names them.",
                counted(problems, "problem", "problems")
            ));
        }
        let hits = sources.iter().flat_map(|loaded| {
            loaded.catalog.search(&input.query, limit).into_iter().map(move |hit| (loaded, hit))
        });
        let best = hits.sorted_by(|(_, a), (_, b)| b.score.total_cmp(&a.score)).take(limit);
        let lines = best.map(|(loaded, hit)| {
            format!("{}{}", find::line(loaded, hit.entry, call), within(&hit))
        });
        let is_unlisted = !input.query.contains(' ')
            && sources.iter().all(|loaded| loaded.catalog.lookup(&input.query) == Lookup::Missing);
        let uses = is_unlisted.then(|| find::uses(&input.query, &sources, call)).flatten();
        let lines = uses.into_iter().chain(lines).join("\n");
        if lines.is_empty() {
            return Ok(Reply::text(format!(
                "Nothing matches {:?}. Try other words, or {list}.",
                shorten(&input.query, 100)
            )));
        }
        Ok(Reply::text(lines))
    }
}

/// The props and stories of a hit that the query names.
fn within(hit: &Hit<'_>) -> String {
    let members = hit.members.iter().map(|name| format!("`{name}`"));
    let parts =
        members.chain(hit.stories.iter().map(|story| format!("story {}", story.id))).join(", ");
    if parts.is_empty() { parts } else { format!("\n  has {}", one_line(&parts)) }
}
