//! Addresses of stories and resources, and the page that frames a story.

use askama::Template;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use storybook_catalog::{EntryKind, Story};
use url::Url;

use super::{CatalogOptions, view::View};
use crate::{Call, ToolError};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
const STORYBOOKS_DEFAULT: &str = "http://localhost:6006/";
pub(super) const DEFAULT_HEIGHT: u16 = 420;

pub(super) struct Links<'a> {
    view: View<'a>,
    root: Option<Url>,
}

#[derive(Template)]
#[template(path = "preview.html")]
struct PreviewPage<'a> {
    title: &'a str,
    storybook_url: &'a str,
    preview_url: &'a str,
    height: u16,
}

fn encoded(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, ESCAPED)
}

impl CatalogOptions {
    pub(super) fn component_uri(&self, slug: &str) -> String {
        format!("{}://component/{}", self.scheme, encoded(slug))
    }

    pub(super) fn preview_uri(&self, slug: &str, story: &Story) -> String {
        format!("{}/preview/{}", self.component_uri(slug), encoded(&story.id))
    }

    /// The main source's running Storybook. Strangers neither start one nor see its results.
    pub(super) fn live_for(
        &self,
        view: View<'_>,
        call: &Call,
    ) -> Option<&dyn super::LiveStorybook> {
        self.live.as_deref().filter(|_| call.is_main(view.source) && !call.is_public())
    }
}

impl<'a> Links<'a> {
    /// Links to wherever the Storybook is known to be.
    pub(super) fn new(view: View<'a>, call: &Call) -> Self {
        let has_page =
            || view.source.directory.as_ref().is_none_or(|it| it.join("iframe.html").is_file());
        let beside_us = || call.own_origin().filter(|_| call.is_main(view.source) && has_page());
        Self { view, root: view.source.url.clone().or_else(beside_us) }
    }

    /// Links that load, even if the Storybook must be started for that.
    pub(super) async fn live(
        view: View<'a>,
        options: &CatalogOptions,
        call: &Call,
    ) -> Result<Self, ToolError> {
        let links = Self::new(view, call);
        match options.live_for(view, call).filter(|_| links.root.is_none()) {
            Some(live) => Ok(Self { root: live.url().await?, ..links }),
            None => Ok(links),
        }
    }

    /// What to say when the address is a guess. Empty when it is not.
    pub(super) fn caveat(&self) -> &'static str {
        if self.root.is_some() {
            ""
        } else {
            "Links assume Storybook's default address; --storybook-url sets the real one."
        }
    }

    fn root(&self) -> &str {
        self.root.as_ref().map_or(STORYBOOKS_DEFAULT, Url::as_str)
    }

    pub(super) fn preview(&self, story: &Story) -> String {
        format!("{}iframe.html?id={}&viewMode=story", self.root(), encoded(&story.id))
    }

    pub(super) fn story(&self, story: &Story) -> String {
        format!("{}?path=/story/{}", self.root(), encoded(&story.id))
    }

    /// The component's docs page, or its first story when the index shows no such page.
    pub(super) fn component(&self) -> String {
        let View { catalog, owner, .. } = self.view;
        let page = catalog
            .index
            .iter()
            .find(|entry| entry.kind == EntryKind::Docs && entry.component_id() == owner.id);
        match (page, owner.stories.first()) {
            (Some(page), _) => format!("{}?path=/docs/{}", self.root(), encoded(&page.id)),
            (None, Some(story)) => self.story(story),
            (None, None) => self.root().to_owned(),
        }
    }

    pub(super) fn page(&self, story: &Story, height: u16) -> Result<String, ToolError> {
        let title = &format!("{}: {}", self.view.owner.name, story.name);
        Ok(PreviewPage {
            title,
            storybook_url: &self.story(story),
            preview_url: &self.preview(story),
            height,
        }
        .render()?)
    }
}
