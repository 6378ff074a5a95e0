use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use validator::Validate;

use super::{
    CatalogOptions,
    example::StoryChoice,
    links::{DEFAULT_HEIGHT, Links},
    view::{self, View, add_note},
};
use crate::{Call, Tool, ToolResult, ToolSpec};

pub(super) struct PreviewComponent(pub(super) Arc<CatalogOptions>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    #[serde(flatten)]
    #[validate(nested)]
    story: StoryChoice,
    /// In pixels; 420 by default.
    #[validate(range(min = 100, max = 900))]
    height: Option<u16>,
}

impl Tool for PreviewComponent {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "preview_component",
            "Preview a component",
            "An HTML page that frames one of a component's stories, with links to it.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let view = View::find(&input.story.name, &sources, call)?;
        let story = view.choose(input.story.variant.as_deref(), view.owner.stories.iter())?;
        let links = Links::live(view, &self.0, call).await?;
        let mut reply = json!({
            "component": view.owner.name,
            "story": view.key(story),
            "storyId": story.id,
            "previewUrl": links.preview(story),
            "storybookUrl": links.story(story),
            "resourceUri": self.0.preview_uri(&view.slug(), story),
            "availableStories": view.keys(view.owner.stories.iter()),
            "html": links.page(story, input.height.unwrap_or(DEFAULT_HEIGHT))?,
        });
        add_note(&mut reply, links.caveat());
        view::reply(&reply)
    }
}
