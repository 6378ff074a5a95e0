//! A scenario as lists show it.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::Value;

use crate::index::{Index, Row};
use crate::model::{Millis, Status, Step};
use crate::reply::List;
use crate::{Page, ids};

const LISTED_STORY_FILES: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Item<'a> {
    id: &'a str,
    title: &'a str,
    hash: String,
    status: Status,
    feature: &'a str,
    source_file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_line: Option<u32>,
    tags: &'a [String],
    tickets: &'a [Value],
    covers: Vec<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    covers_omitted: Option<usize>,
    duration_ms: Millis,
    steps: Vec<ItemStep<'a>>,
    doc_kinds: Vec<&'a str>,
    assertion_state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ItemError<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ItemStep<'a> {
    id: &'a str,
    index: usize,
    keyword: &'a str,
    text: &'a str,
    status: Status,
    duration_ms: Millis,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_message: Option<&'a str>,
    doc_kinds: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assertions: Option<u32>,
}

#[derive(Serialize)]
struct ItemError<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<&'a str>,
}

pub(crate) fn items<'a>(
    key: &'static str,
    index: &'a Index,
    rows: &'a [usize],
    page: Page,
) -> List<'a> {
    List::new(key, rows, move |row| Item::new(index.row(*row), page))
}

impl<'a> Item<'a> {
    pub(crate) fn new(row: Row<'a>, page: Page) -> Self {
        let Row { feature, scenario, .. } = row;
        let mut covers: Vec<&String> = scenario.covers().iter().collect();
        // A story can reach hundreds of files. Those beside it say the most about it.
        if page.budget.is_some() && row.is_story() && covers.len() > LISTED_STORY_FILES {
            let shared = |file: &str| {
                file.bytes().zip(feature.source_file.bytes()).take_while(|(a, b)| a == b).count()
            };
            covers.sort_by_key(|file| Reverse(shared(file)));
            covers.truncate(LISTED_STORY_FILES);
        }
        let stack = scenario.error_stack.as_deref();
        Self {
            id: &scenario.id,
            title: &scenario.title,
            hash: ids::content_hash(scenario),
            status: scenario.status,
            feature: &feature.title,
            source_file: &feature.source_file,
            source_line: scenario.source_line,
            tags: &scenario.tags,
            tickets: scenario.tickets.as_deref().unwrap_or_default(),
            covers_omitted: Some(scenario.covers().len() - covers.len()).filter(|count| *count > 0),
            covers,
            duration_ms: scenario.duration_ms,
            steps: scenario.steps.iter().map(ItemStep::from).collect(),
            doc_kinds: doc_kinds(&scenario.doc_entries).collect(),
            assertion_state: assertion_state(&scenario.steps),
            error: scenario.error_message.as_deref().map(|message| ItemError { message, stack }),
        }
    }
}

impl<'a> From<&'a Step> for ItemStep<'a> {
    fn from(step: &'a Step) -> Self {
        Self {
            id: &step.id,
            index: step.index,
            keyword: &step.keyword,
            text: &step.text,
            status: step.status,
            duration_ms: step.duration_ms,
            error_message: step.error_message.as_deref(),
            doc_kinds: doc_kinds(&step.doc_entries).collect(),
            assertions: step.assertions,
        }
    }
}

pub(super) fn doc_kinds(entries: &[Value]) -> impl Iterator<Item = &str> {
    entries.iter().filter_map(|entry| entry["kind"].as_str())
}

/// Whether the `Then` steps, and those that continue them, were seen to assert anything.
fn assertion_state(steps: &[Step]) -> &'static str {
    let mut in_outcome = false;
    let outcomes = steps.iter().filter(|step| {
        in_outcome =
            step.keyword == "Then" || in_outcome && matches!(&*step.keyword, "And" | "But");
        in_outcome
    });
    match outcomes.filter_map(|step| step.assertions).max() {
        None => "unobserved",
        Some(0) => "unasserted",
        Some(_) => "asserted",
    }
}
