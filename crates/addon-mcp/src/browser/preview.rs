use std::{collections::HashMap, sync::Arc};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use storybook_browser::StoryBrowser;
use storybook_catalog::{EntryKind, IndexEntry, text::shorten, url_args};
use storybook_mcp::{Call, Loaded, Reply, Source, Tool, ToolError, ToolResult, ToolSpec};
use url::Url;
use validator::Validate;

use super::{Stage, preview_app};
use crate::dev::selector::Selector;

const ID_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

pub(super) struct PreviewStories(pub(super) Arc<Stage>);

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    /// Each by storyId, or by absoluteStoryPath and exportName.
    #[validate(length(min = 1, max = 50))]
    stories: Vec<Selector>,
    storybook_id: Option<String>,
}

impl Tool for PreviewStories {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "preview-stories",
            "Get story links",
            "Links for a person to open stories, with any props and globals set.",
        )
        .meta("ui", json!({"resourceUri": preview_app::URI}))
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(input.storybook_id.as_deref()).await?;
        let mut reply = Reply::default();
        let (mut stories, mut roots) = (Vec::new(), HashMap::new());
        for selector in &input.stories {
            let (text, story) =
                self.preview(selector, &sources, &mut roots, call).await.unwrap_or_else(|error| {
                    let error = error.to_string();
                    (error.clone(), json!({"input": selector, "error": error}))
                });
            reply = reply.with_text(text);
            stories.push(story);
        }
        Ok(reply.with_structured(json!({"stories": stories})))
    }
}

impl PreviewStories {
    /// `roots` keeps each source's address, or why it has none, so that a Storybook that fails to start is tried once.
    async fn preview<'a>(
        &self,
        selector: &Selector,
        sources: &[Loaded<'a>],
        roots: &mut HashMap<&'a str, Result<Url, ToolError>>,
        call: &Call,
    ) -> Result<(String, Value), ToolError> {
        let (found, misses): (Vec<_>, Vec<_>) = sources
            .iter()
            .map(|loaded| Ok((loaded.source, selector.resolve(&loaded.catalog)?)))
            .partition_result();
        let &(source, entry) = found
            .first()
            .ok_or_else(|| ToolError::new(misses.into_iter().next().unwrap_or(String::new())))?;
        if !roots.contains_key(&*source.id) {
            roots.insert(&source.id, self.storybook_root(source, call).await);
        }
        let (url, left_out) = link(&roots[&*source.id].clone()?, entry, selector);
        let mut story = json!({"title": entry.title, "name": entry.name, "previewUrl": url});
        if !left_out.is_empty() {
            story["leftOut"] = json!(left_out);
        }
        Ok((std::iter::once(url).chain(left_out).join("\n"), story))
    }

    async fn storybook_root(&self, source: &Source, call: &Call) -> Result<Url, ToolError> {
        if let Some(url) = &source.url {
            return Ok(url.clone());
        }
        let is_main = source.id == call.context().all_sources()[0].id;
        let own = call.own_origin().filter(|_| is_main);
        // Over HTTP a built Storybook is served beside the endpoint.
        if let Some(storybook) =
            self.0.browser().ok().filter(|_| is_main).map(StoryBrowser::storybook)
            && (own.is_none() || storybook.project().is_some())
        {
            return Ok(storybook.url().await?);
        }
        let has_no_page = source
            .directory
            .as_ref()
            .is_some_and(|directory| !directory.join("index.html").is_file());
        if own.is_some() && has_no_page {
            call.note("The source has manifests but no Storybook to open, so these links will not load. Start the server with --storybook-url.");
        }
        own.ok_or_else(|| {
            let id = &source.id;
            let remedy = match is_main {
                true => "Say where it runs with --storybook-url, or give the project or a built Storybook as --source.".to_owned(),
                false => format!("Give its published address, as in --source {id}=https://example.com/."),
            };
            ToolError::new(format!("The source `{id}` has manifests but no Storybook to open. {remedy}"))
        })
    }
}

/// The link, and a line for each value that it cannot carry.
fn link(root: &Url, entry: &IndexEntry, selector: &Selector) -> (String, Vec<String>) {
    let route = if entry.kind == EntryKind::Docs { "docs" } else { "story" };
    let mut url = format!("{root}?path=/{route}/{}", utf8_percent_encode(&entry.id, ID_ESCAPES));
    let mut left_out = Vec::new();
    for (parameter, what, values) in
        [("args", "prop", &selector.props), ("globals", "global", &selector.globals)]
    {
        let encoded = values.as_ref().map(url_args::encode).unwrap_or_default();
        if !encoded.query.is_empty() {
            url = format!("{url}&{parameter}={}", encoded.query);
        }
        left_out.extend(encoded.left_out.iter().map(|(name, why)| {
            format!(
                "Not in the link: {what} {:?}. {why}; set it in a story, or see it with a screenshot.",
                shorten(name, 80)
            )
        }));
    }
    (url, left_out)
}
