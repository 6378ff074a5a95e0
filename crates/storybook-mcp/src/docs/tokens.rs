use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::render;
use validator::Validate;

use crate::{Call, Reply, Tool, ToolResult, ToolSpec};

const NONE_FOUND: &str = "Found no design tokens. Looked for CSS custom properties on `:root` or a theme's selector, \
in a project's or built Storybook's stylesheets, and for W3C token files. Tokens in JavaScript or Sass variables are not read.";

pub(super) struct GetDesignTokens;

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    /// Kind, words of a name, or a value ("#1a73e8", "12px") for the nearest.
    #[serde(default)]
    #[validate(length(max = 300))]
    query: String,
    #[validate(range(min = 1))]
    page: Option<usize>,
    storybook_id: Option<String>,
}

impl Tool for GetDesignTokens {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get-design-tokens",
            "Get design tokens",
            "Color, spacing and type tokens with values per theme. Use them in place of raw values.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        let (mut answers, mut problems) = (Vec::new(), Vec::new());
        for source in sources.iter().map(|loaded| loaded.source) {
            let tokens = match call.context().tokens(call.request(), source).await {
                Ok(tokens) => tokens,
                Err(error) if sources.len() == 1 => return Err(error.into()),
                Err(error) => {
                    call.note(format!("Left out: Source `{}`: {error}", source.id));
                    continue;
                }
            };
            if tokens.tokens.is_empty() {
                problems.extend_from_slice(&tokens.diagnostics);
            } else if call.is_composed() {
                answers.push(format!("# {}\n\n{}", source.id, tokens.answer(&input.query)));
            } else {
                answers.push(tokens.answer(&input.query));
            }
        }
        let has_failed = answers.is_empty() && !problems.is_empty();
        if answers.is_empty() {
            answers.push(NONE_FOUND.to_owned());
        }
        if !problems.is_empty() {
            answers.insert(0, render::problems(&problems));
        }
        Ok(Reply::paged(&answers.join("\n\n"), input.page)?.failed(has_failed))
    }
}
