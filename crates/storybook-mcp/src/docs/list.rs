use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::text::one_line;
use validator::Validate;

use crate::{Call, DocumentationListed, Loaded, Reply, Tool, ToolResult, ToolSpec};

pub(super) struct ListAllDocumentation;

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    #[serde(default)]
    with_story_ids: bool,
    #[validate(range(min = 1))]
    page: Option<usize>,
    storybook_id: Option<String>,
}

impl Tool for ListAllDocumentation {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "list-all-documentation",
            "List all documentation",
            "Every component and docs page with its id. Searching is cheaper.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        call.context().callbacks().list.emit(|| DocumentationListed {
            request: call.request().clone(),
            catalogs: sources
                .iter()
                .map(|loaded| (loaded.source.id.clone(), loaded.catalog.clone()))
                .collect(),
        });
        if !call.is_composed() {
            return Reply::paged(sources[0].catalog.listing(input.with_story_ids), input.page);
        }
        let section = |loaded: &Loaded<'_>| {
            let listing = format!("\n{}", loaded.catalog.listing(input.with_story_ids))
                .replace("\n# ", "\n## ");
            format!("# {}\nid: {}\n{listing}", one_line(&loaded.source.title), loaded.source.id)
        };
        Reply::paged(&sources.iter().map(section).join("\n\n"), input.page)
    }
}
