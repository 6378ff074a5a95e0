//! The page of a review. It is made anew for each request, so it has the latest test results.

use std::{collections::HashMap, sync::Arc, time::SystemTime};

use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use http::header;
use itertools::Itertools;
use storybook_browser::{StoryResult, Verdict};
use storybook_catalog::IndexEntry;
use storybook_mcp::ToolError;
use url::Url;

use super::Stage;

pub(super) struct Review {
    pub(super) title: String,
    pub(super) description: String,
    pub(super) changed_files: Vec<String>,
    pub(super) collections: Vec<Collection>,
}

pub(super) struct Collection {
    pub(super) title: String,
    pub(super) rationale: String,
    pub(super) stories: Vec<IndexEntry>,
}

impl Review {
    pub(super) fn stories(&self) -> impl Iterator<Item = &IndexEntry> {
        self.collections
            .iter()
            .flat_map(|collection| &collection.stories)
            .unique_by(|story| &story.id)
    }
}

/// A story's standing: a CSS class and its words.
type Standing = (&'static str, &'static str);

const FAILED: Standing = ("failed", "failed");
const WARNED: Standing = ("warned", "passed with warnings");
const PASSED: Standing = ("passed", "passed");
const UNTESTED: Standing = ("untested", "not tested");

#[derive(Template)]
#[template(path = "review.html")]
struct Page<'a> {
    review: &'a Review,
    storybook: Url,
    results: HashMap<String, Arc<StoryResult>>,
    saved_at: SystemTime,
}

impl Page<'_> {
    fn result(&self, story: &IndexEntry) -> Option<&StoryResult> {
        self.results.get(&story.id).map(|result| &**result)
    }

    fn standing(&self, story: &IndexEntry) -> Standing {
        match self.result(story) {
            None => UNTESTED,
            Some(result) if result.verdict == Verdict::Failed => FAILED,
            Some(result)
                if result.a11y.as_ref().is_some_and(|report| !report.violations.is_empty()) =>
            {
                WARNED
            }
            Some(_) => PASSED,
        }
    }

    fn totals(&self) -> Vec<(Standing, usize)> {
        let counts = self.review.stories().map(|story| self.standing(story)).counts();
        [FAILED, WARNED, PASSED, UNTESTED]
            .into_iter()
            .filter_map(|it| Some((it, *counts.get(&it)?)))
            .collect()
    }

    fn is_outdated(&self, result: &StoryResult) -> bool {
        SystemTime::from(result.finished_at) < self.saved_at
    }
}

pub(super) async fn render(review: &Review, stage: &Stage) -> Result<Response, ToolError> {
    let browser = stage.browser()?;
    let storybook = browser.storybook().url().await?;
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; frame-src {}",
        storybook.origin().ascii_serialization()
    );
    let page = Page {
        review,
        storybook,
        results: browser.latest_results(),
        saved_at: browser.last_save().await,
    };
    let headers =
        [(header::CONTENT_SECURITY_POLICY, policy), (header::CACHE_CONTROL, "no-store".to_owned())];
    Ok((headers, Html(page.render()?)).into_response())
}
