use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, State},
    routing::get,
};
use http::StatusCode;
use indexmap::IndexMap;
use itertools::Itertools;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use storybook_browser::LoopbackServer;
use storybook_catalog::{Catalog, EntryKind, IndexEntry, text::counted};
use storybook_mcp::{Call, Reply, Tool, ToolError, ToolResult, ToolSpec};
use tokio::sync::OnceCell;
use validator::Validate;

use super::{
    Stage,
    review_page::{self, Collection, Review},
};
use crate::dev::selector::Selector;

const REVIEWS_KEPT: usize = 50;
const MAX_STORIES: usize = 200;

pub(super) struct DisplayReview {
    shelf: Arc<Shelf>,
    /// A server of its own, because over stdio there is no other.
    server: OnceCell<LoopbackServer>,
}

/// The latest reviews by number, so that a link given earlier goes on showing what it showed.
struct Shelf {
    stage: Arc<Stage>,
    reviews: Mutex<IndexMap<usize, Arc<Review>>>,
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    #[validate(length(min = 1, max = 300))]
    title: String,
    #[serde(default)]
    description: String,
    collections: Vec<CollectionInput>,
    #[serde(default)]
    changed_files: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CollectionInput {
    title: String,
    #[serde(default)]
    rationale: String,
    story_ids: Vec<String>,
}

impl DisplayReview {
    pub(super) fn new(stage: Arc<Stage>) -> Self {
        Self {
            shelf: Arc::new(Shelf { stage, reviews: Mutex::default() }),
            server: OnceCell::new(),
        }
    }
}

impl Tool for DisplayReview {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "display-review",
            "Display a review",
            "Makes a page for the person: the chosen stories, live and grouped, with their test results.",
        )
        .writes()
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let count: usize =
            input.collections.iter().map(|collection| collection.story_ids.len()).sum();
        if count > MAX_STORIES {
            return Err(ToolError::new(format!(
                "A review shows at most {MAX_STORIES} stories, not {count}."
            )));
        }
        let browser = self.shelf.stage.browser()?;
        let catalog = call.main_source().await?.catalog;
        let mut misses = Vec::new();
        let mut collections = Vec::new();
        for CollectionInput { title, rationale, story_ids } in input.collections {
            let found = story_ids.into_iter().unique().map(|id| story(&catalog, id));
            let (stories, missed): (Vec<_>, Vec<_>) = found.partition_result();
            misses.extend(missed);
            collections.push(Collection { title, rationale, stories });
        }
        if !misses.is_empty() {
            return Err(ToolError::new(format!("No review was made.\n{}", misses.join("\n"))));
        }

        let review = Review {
            title: input.title,
            description: input.description,
            changed_files: input.changed_files,
            collections,
        };
        // A link is no use if there is no Storybook behind the page.
        browser.storybook().url().await?;
        let results = browser.latest_results();
        let count = review.stories().count();
        match review.stories().filter(|story| !results.contains_key(&story.id)).count() {
            untested @ 1.. if call.has_tool("run-story-tests") => call.note(format!(
                "{untested} of them have no test result; the page shows it once {} has run them.",
                call.tool_name("run-story-tests")
            )),
            _ => {}
        }
        let summary = format!(
            "{}, {}",
            counted(review.collections.len(), "collection", "collections"),
            counted(count, "story", "stories")
        );
        let pages =
            Router::new().route("/review/{number}", get(page)).with_state(self.shelf.clone());
        let server = self.server.get_or_try_init(|| LoopbackServer::start(pages)).await?;
        let url = format!("{}review/{}", server.url(), self.shelf.add(review));
        let text = format!(
            "Review applied: {summary}. Give the person this link, which works while this server runs:\n{url}"
        );
        Ok(Reply::text(text).with_structured(json!({"reviewUrl": url})))
    }
}

fn story(catalog: &Catalog, id: String) -> Result<IndexEntry, String> {
    match Selector::id(id).resolve(catalog)? {
        page if page.kind == EntryKind::Docs => {
            Err(format!("{} is a docs page, not a story.", page.id))
        }
        story => Ok(story.clone()),
    }
}

impl Shelf {
    fn add(&self, review: Review) -> usize {
        let mut reviews = self.reviews.lock();
        let number = reviews.last().map_or(1, |(last, _)| last + 1);
        reviews.insert(number, Arc::new(review));
        if reviews.len() > REVIEWS_KEPT {
            reviews.shift_remove_index(0);
        }
        number
    }
}

async fn page(
    State(shelf): State<Arc<Shelf>>,
    Path(number): Path<usize>,
) -> axum::response::Result<axum::response::Response> {
    let review = shelf.reviews.lock().get(&number).cloned();
    let review =
        review.ok_or((StatusCode::NOT_FOUND, "There is no such review. Ask for a new one."))?;
    let page = review_page::render(&review, &shelf.stage).await;
    Ok(page.map_err(|error| (StatusCode::SERVICE_UNAVAILABLE, error.to_string()))?)
}
