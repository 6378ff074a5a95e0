use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::{
    Component, Entry, Story, render,
    text::{fold, nearest, one_line, shorten},
};
use validator::Validate;

use super::find;
use crate::{Call, Reply, Tool, ToolError, ToolResult, ToolSpec};

const STORIES_SHOWN: usize = 40;

pub(super) struct GetDocumentationForStory;

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    #[validate(length(max = 1000))]
    story_id: Option<String>,
    #[validate(length(max = 1000))]
    component_id: Option<String>,
    #[validate(length(max = 1000))]
    story_name: Option<String>,
    #[validate(range(min = 1))]
    page: Option<usize>,
    storybook_id: Option<String>,
}

impl Tool for GetDocumentationForStory {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get-documentation-for-story",
            "Get a story's code",
            "One story's code, by storyId or by componentId and storyName.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let (owner, wanted) = match (
            input.story_id.as_deref().map(str::trim).filter(|id| !id.is_empty()),
            &input.component_id,
            &input.story_name,
        ) {
            (Some(id), ..) => id.split_once("--").map_or((id, id), |(owner, _)| (owner, id)),
            (None, Some(component), Some(name)) => (&**component, &**name),
            _ => {
                return Err(ToolError::new(
                    "Invalid arguments: give `storyId`, or both `componentId` and `storyName`.",
                ));
            }
        };
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        // A story's id finds its component even where a story file sets ids of its own.
        let by_story_id = sources.iter().any(|loaded| loaded.catalog.story(wanted).is_some());
        let (loaded, entry) =
            find::entry(if by_story_id { wanted } else { owner }, &sources, call)?;
        let Entry::Component(component) = entry else {
            return Err(ToolError::new(format!(
                "{} is a docs page and has no stories. Read it with {}.",
                entry.id(),
                call.tool_name("get-documentation")
            )));
        };
        match story_named(component, wanted) {
            Some(story) => Reply::paged(&render::story(component, story), input.page),
            None if loaded
                .catalog
                .index_entry(wanted)
                .is_some_and(|entry| entry.kind == storybook_catalog::EntryKind::Story) =>
            {
                Err(ToolError::new(format!(
                    "Story {wanted} exists but is left out of the documentation, as the tag `!manifest` does."
                )))
            }
            None => Err(miss(component, wanted)),
        }
    }
}

/// By id or display name; failing that in any case, or as its export spells it.
fn story_named<'a>(component: &'a Component, wanted: &str) -> Option<&'a Story> {
    let stories = || component.stories.iter();
    let loosely = fold(wanted.rsplit("--").next().unwrap_or(wanted));
    let is_loosely = |story: &&Story| {
        [&*story.name, story.id.rsplit("--").next().unwrap_or_default()]
            .iter()
            .any(|name| fold(name) == loosely)
    };
    stories()
        .find(|story| story.id == wanted || story.name == wanted)
        .or_else(|| stories().filter(is_loosely).exactly_one().ok())
}

fn miss(component: &Component, wanted: &str) -> ToolError {
    let near = nearest(
        wanted.rsplit("--").next().unwrap_or(wanted),
        &component.stories,
        |story| &story.name,
        STORIES_SHOWN,
    );
    let stories =
        near.into_iter().chain(&component.stories).unique_by(|story| &story.id).take(STORIES_SHOWN);
    let listed =
        stories.map(|story| one_line(&format!("{} ({})", story.name, story.id))).join(", ");
    let available = match component.stories.len() {
        0 => "It has no stories.".to_owned(),
        count if count > STORIES_SHOWN => format!(
            "Available stories: {listed}, and {} more in its documentation.",
            count - STORIES_SHOWN
        ),
        _ => format!("Available stories: {listed}."),
    };
    ToolError::new(format!(
        "Story not found in {}: {:?}. {available}",
        component.id,
        shorten(wanted, 100)
    ))
}
