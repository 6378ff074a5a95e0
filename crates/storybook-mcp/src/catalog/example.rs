use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use validator::Validate;

use super::{
    CatalogOptions,
    links::Links,
    view::{self, JSON_BUDGET, View, add_note},
};
use crate::{Call, Tool, ToolError, ToolResult, ToolSpec};

pub(super) struct GetExample(pub(super) Arc<CatalogOptions>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct StoryChoice {
    /// Name or slug, in any case.
    #[validate(length(max = 1000))]
    pub(super) name: String,
    /// A story's name, or a prop value that it sets.
    #[validate(length(max = 300))]
    pub(super) variant: Option<String>,
}

impl Tool for GetExample {
    type Input = StoryChoice;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get_example",
            "Get an example",
            "The code of one of a component's stories, with its preview link.",
        )
    }

    async fn run(&self, input: StoryChoice, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let view = View::find(&input.name, &sources, call)?;
        let variant = input.variant.as_deref();
        let story = view.choose(variant, view.examples()).map_err(|miss| {
            match view.choose(variant, view.owner.stories.iter()) {
                Ok(story) => ToolError::new(format!(
                    "The story {} has no code here; preview_component shows it. {}",
                    story.id, story.error
                )),
                Err(_) => miss,
            }
        })?;
        let links = Links::new(view, call);
        let mut reply = json!({
            "component": view.owner.name,
            "example": view.example(story, "props"),
            "previewUrl": links.preview(story),
            "previewResourceUri": self.0.preview_uri(&view.slug(), story),
            "allExamples": view.keys(view.examples()),
        });
        add_note(&mut reply, links.caveat());
        if reply.to_string().len() > JSON_BUDGET {
            let tool = call.tool_name("get-documentation-for-story");
            return Err(ToolError::new(format!(
                "The code of {} is too long for one reply. {tool} gives it in pages.",
                story.id
            )));
        }
        view::reply(&reply)
    }
}
