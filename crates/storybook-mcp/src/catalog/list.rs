use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use storybook_catalog::{
    render,
    text::{fold, shorten},
};
use validator::Validate;

use super::view::{self, JSON_BUDGET, View};
use crate::{Call, Tool, ToolResult, ToolSpec};

const HINT_BYTES: usize = 2500;

pub(super) struct ListComponents;

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// Only this category, such as "form".
    #[validate(length(max = 200))]
    category: Option<String>,
    /// The `nextOffset` of an earlier reply.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    library: String,
    total_components: usize,
    shown: usize,
    components: Vec<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    hint: String,
}

impl Tool for ListComponents {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "list_components",
            "List components",
            "The library's components, with category and description.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let wanted = fold(input.category.as_deref().unwrap_or_default());
        let is_in = |view: &View<'_>| {
            let is_in_title =
                || view.owner.title.rsplit('/').skip(1).any(|group| fold(group) == wanted);
            wanted.is_empty()
                || fold(&view.category()) == wanted
                || (view.owner.curation.category.is_empty() && is_in_title())
        };
        let matching = view::all(&sources).filter(is_in).collect_vec();
        let (mut components, mut bytes) = (Vec::new(), 0);
        for view in matching.iter().skip(input.offset) {
            let mut row = view.row();
            row.example_count = Some(view.examples().count());
            let row = to_raw_value(&row)?;
            bytes += row.get().len() + 1;
            if bytes > JSON_BUDGET - HINT_BYTES && !components.is_empty() {
                break;
            }
            components.push(row);
        }
        let end = input.offset.saturating_add(components.len());
        let next_offset = (end < matching.len()).then_some(end);
        let categories = || view::all(&sources).map(|view| view.category()).unique().join(", ");
        let hint = match next_offset {
            Some(_) => format!(
                "{} more: pass `offset`, or one of the categories {}",
                matching.len() - end,
                categories()
            ),
            None if matching.is_empty() && !wanted.is_empty() => {
                format!("No such category. There are: {}", categories())
            }
            None => String::new(),
        };
        let problems = sources
            .iter()
            .map(|loaded| render::problems(&loaded.catalog.diagnostics).replace("> ", ""));
        let hint = problems.chain([hint]).filter(|part| !part.is_empty()).join("\n");
        view::reply(&Listing {
            library: sources.iter().map(view::library_label).join(", "),
            total_components: view::all(&sources).count(),
            shown: components.len(),
            components,
            next_offset,
            hint: shorten(&hint, HINT_BYTES - 300).into_owned(),
        })
    }
}
