//! The hub's tools, each declared by where it is answered and how the answer is worded.

use std::sync::Arc;

use design_hub::{Answer, CallError, Hub, ShortHash};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use storybook_catalog::text::shorten;
use storybook_mcp::{Call, Reply, Tool, ToolError, ToolResult, ToolSpec, Toolset};
use validator::Validate;

use super::{format, inputs};

/// The most that the extension means to send, as compact JSON.
const MAX_PAYLOAD_BYTES: usize = 64 * 1024;
/// Room for our own lines, so that a payload within the limit is never cut.
const TEXT_BUDGET: usize = MAX_PAYLOAD_BYTES + 4096;

pub(super) fn add_tools(toolset: Toolset, hub: &Arc<Hub>) -> Toolset {
    toolset
        .tool(Definition {
            name: "get_code",
            title: "Get design code",
            description: "A Figma node as markup with Tailwind-style classes, with the variables \
                and assets that it uses.",
            target: Target::Extension,
            format: format::code,
            hub: hub.clone(),
        })
        .tool(Definition {
            name: "get_structure",
            title: "Get design structure",
            description: "The layer tree under a Figma node: ids, types, names and boxes. Use it \
                to split a large design, or when the layout is unclear.",
            target: Target::Extension,
            format: format::structure,
            hub: hub.clone(),
        })
        .tool(Definition {
            name: "get_screenshot",
            title: "Get design screenshot",
            description: "Renders a Figma node as a PNG, and says where to get it.",
            target: Target::Extension,
            format: format::screenshot,
            hub: hub.clone(),
        })
        .tool(Definition {
            name: "get_token_defs",
            title: "Get Figma variables",
            description: "The values of Figma variables, by name.",
            target: Target::Extension,
            format: format::token_defs,
            hub: hub.clone(),
        })
        .tool(Definition {
            name: "get_assets",
            title: "Get design assets",
            description: "Current download URLs of assets from earlier results.",
            target: Target::Store(|input: &inputs::Assets| &input.hashes),
            format: format::assets,
            hub: hub.clone(),
        })
}

struct Definition<I> {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    target: Target<I>,
    /// Words the payload, or gives `None` if it has another shape than the tool's.
    format: fn(&I, &mut Value) -> Option<String>,
    hub: Arc<Hub>,
}

enum Target<I> {
    Extension,
    /// The hub's own store, asked for these assets.
    Store(fn(&I) -> &[ShortHash]),
}

impl<I> Tool for Definition<I>
where
    I: Serialize + DeserializeOwned + JsonSchema + Validate + Send + Sync + 'static,
{
    type Input = I;

    fn spec(&self) -> ToolSpec {
        let spec = ToolSpec::new(self.name, self.title, self.description).budget(TEXT_BUDGET);
        match self.target {
            Target::Extension => spec.open_world(),
            Target::Store(_) => spec,
        }
    }

    async fn run(&self, input: I, call: &Call) -> ToolResult {
        let answer = match self.target {
            Target::Extension => self.hub.call(self.name, json!(input)).await,
            Target::Store(hashes) => look_up(&self.hub, hashes(&input)).await,
        };
        let Answer { mut payload, missing_assets } =
            answer.map_err(|it| failure(self.name, &it))?;
        let size = serde_json::to_vec(&payload)?.len();
        if size > MAX_PAYLOAD_BYTES {
            let message = format!(
                "The result is {size} bytes, and the limit is {MAX_PAYLOAD_BYTES}. Ask for less: \
                 get_structure lists the nodes within this one."
            );
            return Err(failure(self.name, &CallError { code: None, message }));
        }
        if !missing_assets.is_empty() {
            call.note(format!(
                "Not in the asset store, so their URLs will fail: {}. A Figma tab uploads an asset \
                 once; switching MCP off and on in TemPad Dev makes it upload again.",
                missing_assets.iter().join(", ")
            ));
        }
        Ok(match (self.format)(&input, &mut payload) {
            Some(text) => Reply::text(text).with_structured(payload),
            None => format::anything(&payload),
        })
    }
}

async fn look_up(hub: &Hub, hashes: &[ShortHash]) -> Result<Answer, CallError> {
    let mut missing = hashes.iter().copied().unique().collect_vec();
    let assets = hub.find_assets(missing.clone()).await?;
    missing.retain(|hash| assets.iter().all(|asset| asset.hash != *hash));
    Ok(Answer {
        payload: json!({ "assets": assets, "missing": missing }),
        missing_assets: Vec::new(),
    })
}

/// In the form that clients of `@tempad-dev/mcp` know.
pub(super) fn failure(tool: &str, error: &CallError) -> ToolError {
    let message = shorten(&error.message, 2000);
    ToolError::new(match error.code {
        Some(code) => format!("Tool \"{tool}\" failed [{code}]: {message}\n\n{}", code.advice()),
        None => format!("Tool \"{tool}\" failed: {message}"),
    })
}
