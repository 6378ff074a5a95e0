use std::sync::Arc;

use design_hub::Hub;
use design_match::{Codebase, Design, MarkupError, Pins, report};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use storybook_catalog::render;
use storybook_mcp::{Call, Loaded, Reply, Tool, ToolError, ToolResult, ToolSpec};
use validator::Validate;

use super::{inputs::Node, selection::Selection, table::failure};

const NAME: &str = "match-design";

pub(super) struct MatchDesign(pub(super) Arc<Hub>);

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    #[serde(flatten)]
    #[validate(nested)]
    node: Node,
    /// Code from get_code, to match in place of a node.
    markup: Option<String>,
    /// The tokens that came with that code, for their values.
    #[serde(default)]
    tokens: Map<String, Value>,
    #[validate(range(min = 1))]
    page: Option<usize>,
    storybook_id: Option<String>,
}

impl Tool for MatchDesign {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        let description = "For each instance in a Figma node, the team's real component with its \
            import and checked props; for each variable, the real token. Each has a confidence, \
            and what has no match is listed.";
        ToolSpec::new(NAME, "Match a design", description).open_world()
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        let pins = pins(&sources)?;
        let has_node = input.node.node_id.as_ref().is_some_and(|id| !id.is_empty());
        let selection = match input.markup.filter(|markup| !markup.trim().is_empty()) {
            Some(_) if has_node => return Err(ToolError::new("Pass nodeId or markup, not both.")),
            Some(markup) => Selection::given(markup, input.tokens),
            None => {
                Selection::fetch(&self.0, &input.node).await.map_err(|it| failure(NAME, &it))?
            }
        };
        selection.caveats().for_each(|caveat| call.note(caveat));

        let mut tokens = Vec::new();
        for Loaded { source, catalog } in &sources {
            match call.context().tokens(call.request(), source).await {
                Ok(read) => tokens.push(read),
                Err(error) => {
                    call.note(format!("The tokens of `{}` are left out: {error}", source.id))
                }
            }
            // What could not be read may be the very component, or the pins.
            if !catalog.diagnostics.is_empty() {
                call.note(render::problems(&catalog.diagnostics).trim_start_matches("> "));
            }
        }
        let catalogs = sources.iter().map(|loaded| loaded.catalog.clone()).collect_vec();
        let matching = tokio::task::spawn_blocking(move || {
            let code = Codebase {
                catalogs: &catalogs.iter().map(Arc::as_ref).collect_vec(),
                tokens: &tokens.iter().map(Arc::as_ref).collect_vec(),
                pins: &pins,
            };
            Ok::<_, MarkupError>(report(
                &Design::parse(&selection.markup)?,
                &selection.tokens,
                &code,
            ))
        });
        Reply::paged(&matching.await??, input.page)
    }
}

/// The pins of the first source that has any. Guessing past broken ones would undo them silently.
fn pins(sources: &[Loaded]) -> Result<Pins, ToolError> {
    let mut written = sources.iter().map(|loaded| &loaded.catalog.library.design);
    let Some(written) = written.find(|design| !design.is_null()) else {
        return Ok(Pins::default());
    };
    Pins::read(written)
        .map_err(|error| ToolError::new(format!("Fix `design` in the overrides file: {error}.")))
}
