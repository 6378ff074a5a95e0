use std::borrow::Cow;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::{Entry, render};
use validator::Validate;

use super::find;
use crate::{Call, DocumentationRequested, Reply, Tool, ToolError, ToolResult, ToolSpec};

pub(super) struct GetDocumentation;

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    /// Id, name, title or story id.
    #[validate(length(max = 1000))]
    id: Option<String>,
    /// Several at once, each in brief.
    #[serde(default)]
    #[validate(length(max = 50))]
    ids: Vec<String>,
    #[validate(range(min = 1))]
    page: Option<usize>,
    storybook_id: Option<String>,
}

impl Tool for GetDocumentation {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get-documentation",
            "Get documentation",
            "A component's import, props and examples, or a docs page.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let names =
            input.id.iter().chain(&input.ids).filter(|name| !name.trim().is_empty()).collect_vec();
        if names.is_empty() {
            return Err(ToolError::new("Invalid arguments: give `id`, or `ids` for several."));
        }
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        let (mut found, misses): (Vec<_>, Vec<_>) = names
            .iter()
            .map(|&name| {
                let answer = find::entry(name, &sources, call);
                call.context().callbacks().get.emit(|| DocumentationRequested {
                    request: call.request().clone(),
                    id: name.clone(),
                    found: answer
                        .as_ref()
                        .ok()
                        .map(|(loaded, entry)| (loaded.source.id.clone(), entry.id().to_owned())),
                });
                answer
            })
            .partition_result();
        if let ([(loaded, entry)], 1) = (&found[..], names.len()) {
            return Reply::paged(loaded.catalog.page(*entry), input.page);
        }

        found = found
            .into_iter()
            .unique_by(|(loaded, entry)| (&loaded.source.id, entry.id()))
            .collect();
        let mut briefs = render::Briefs::default();
        let pages = found.iter().map(|&(loaded, entry)| match entry {
            Entry::Component(component) => Cow::from(briefs.next(&loaded.catalog, component)),
            Entry::Doc(_) => loaded.catalog.page(entry).into(),
        });
        // Misses come first, so that they are on the first page.
        let text = misses.iter().map(|miss| miss.to_string().into()).chain(pages).join("\n\n");
        Ok(Reply::paged(&text, input.page)?.failed(found.is_empty()))
    }
}
