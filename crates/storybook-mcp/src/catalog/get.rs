use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use storybook_catalog::text::shorten;
use validator::Validate;

use super::{
    CatalogOptions, a11y,
    links::Links,
    view::{self, JSON_BUDGET, View, add_note},
};
use crate::{Call, Tool, ToolResult, ToolSpec};

const DESCRIPTION_BYTES: usize = 3000;
/// What a reply that is too long leaves for saying so.
const NOTE_BYTES: usize = 400;

pub(super) struct GetComponent(pub(super) Arc<CatalogOptions>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// Name or slug, in any case.
    #[validate(length(max = 1000))]
    name: String,
    /// By default, all but "source".
    include: Option<Vec<Section>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Section {
    Props,
    Variants,
    Examples,
    A11y,
    Source,
}

impl Tool for GetComponent {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get_component",
            "Get a component",
            "A component's import, props, variants, examples and accessibility notes.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let view = View::find(&input.name, &sources, call)?;
        let has = |section| {
            input
                .include
                .as_ref()
                .map_or(section != Section::Source, |list| list.contains(&section))
        };
        let links = Links::new(view, call);
        let mut reply = view.head();
        reply["description"] =
            json!(shorten(reply["description"].as_str().unwrap_or_default(), DESCRIPTION_BYTES));
        reply["storybook"] = json!({"url": links.component()});
        if has(Section::Props) {
            let api = &view.component.api;
            reply["props"] = view.props();
            if !api.alternatives.is_empty() {
                reply["alternatives"] = json!(api.alternatives);
            }
            if !api.types.is_empty() {
                reply["types"] = json!(api.types);
            }
        }
        if has(Section::Variants) {
            reply["variants"] = view.variants();
        }
        if has(Section::Examples) {
            reply["examples"] =
                view.examples().map(|story| view.example(story, "propsJson")).collect();
        }
        if has(Section::A11y) {
            reply["a11y"] = a11y::section(view, &self.0, call);
        }
        if has(Section::Source) {
            reply["source"] = json!({"path": view.component.source_path});
        }
        if has(Section::Props) {
            add_note(&mut reply, &view.props_caveat());
        }
        add_note(&mut reply, links.caveat());
        view::reply(&within_budget(reply, call))
    }
}

/// Drops items from the ends of lists, the least needed list first, until the reply fits.
fn within_budget(mut reply: Value, call: &Call) -> Value {
    let mut excess = reply.to_string().len().saturating_sub(JSON_BUDGET - NOTE_BYTES);
    let mut dropped = Vec::new();
    for key in ["examples", "types", "alternatives", "variants", "props", "subcomponents"] {
        let Some(items) = reply.get_mut(key).and_then(Value::as_array_mut) else { continue };
        let count = items.len();
        while excess > 0
            && let Some(item) = items.pop()
        {
            excess = excess.saturating_sub(item.to_string().len());
        }
        dropped.extend(
            (items.len() < count).then(|| format!("{} of {count} {key}", count - items.len())),
        );
    }
    if !dropped.is_empty() {
        let tool = call.tool_name("get-documentation");
        add_note(
            &mut reply,
            &format!(
                "Left out for length: {}. get_example and {tool} have them.",
                dropped.join(", ")
            ),
        );
    }
    reply
}
