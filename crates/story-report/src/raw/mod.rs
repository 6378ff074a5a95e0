//! The raw run that executable-stories adapters write.

mod convert;
mod scenario;

pub(crate) use convert::convert;
use serde::Deserialize;
use serde_json::Value;

use crate::model::{Extra, Millis, Status, or_default};

/// The key in a case's `meta` that dates a result merged in from a focused run.
pub(crate) const LAST_RUN_KEY: &str = "lastRunAtMs";

/// What a raw run admits to having left out.
pub(crate) struct Completeness {
    filtered: bool,
    incomplete_files: Vec<String>,
}

impl Completeness {
    pub(crate) fn may_omit(&self, source_file: &str) -> bool {
        self.filtered || self.incomplete_files.iter().any(|file| file == source_file)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RawRun {
    project_root: Option<String>,
    #[serde(deserialize_with = "or_default")]
    test_cases: Vec<Case>,
    started_at_ms: Option<Millis>,
    finished_at_ms: Option<Millis>,
    package_version: Option<Value>,
    git_sha: Option<String>,
    ci: Option<Value>,
    #[serde(deserialize_with = "or_default")]
    features: Vec<Declaration>,
    run_scope: Option<String>,
    #[serde(deserialize_with = "or_default")]
    incomplete_source_files: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Declaration {
    title: String,
    source_file: Option<String>,
    kind: Option<String>,
    narrative: Option<Value>,
    glossary: Option<Value>,
    #[serde(deserialize_with = "or_default")]
    tags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Case {
    status: String,
    external_id: Option<String>,
    title: Option<String>,
    #[serde(deserialize_with = "or_default")]
    title_path: Vec<String>,
    story: Option<RawStory>,
    source_file: Option<String>,
    source_line: Option<u32>,
    duration_ms: Option<Millis>,
    error: Option<Failure>,
    #[serde(deserialize_with = "or_default")]
    step_events: Vec<StepEvent>,
    #[serde(deserialize_with = "or_default")]
    attachments: Vec<Attachment>,
    retry: Option<u32>,
    retries: Option<u32>,
    meta: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawStory {
    scenario: String,
    #[serde(deserialize_with = "or_default")]
    steps: Vec<RawStep>,
    #[serde(deserialize_with = "or_default")]
    tags: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    tickets: Vec<Value>,
    #[serde(deserialize_with = "or_default")]
    covers: Vec<String>,
    suite_path: Option<Vec<String>>,
    #[serde(deserialize_with = "or_default")]
    docs: Vec<Value>,
    otel_spans: Option<Value>,
    started_at_ms: Option<Millis>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawStep {
    keyword: String,
    text: String,
    id: Option<String>,
    mode: Option<Value>,
    #[serde(deserialize_with = "or_default")]
    docs: Vec<Value>,
    started_at_ms: Option<Value>,
    assertions: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Failure {
    message: Option<String>,
    stack: Option<String>,
    expected: Option<Value>,
    actual: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StepEvent {
    index: Option<usize>,
    step_id: Option<String>,
    status: Option<String>,
    duration_ms: Option<Millis>,
    error_message: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment {
    name: String,
    media_type: String,
    path: Option<String>,
    body: Option<String>,
    encoding: Option<String>,
}

fn status(raw: &str) -> Status {
    match &*raw.to_ascii_lowercase() {
        "pass" | "passed" => Status::Passed,
        // Hand-made runs use the report's spelling, and a failure must never read as a skip.
        "fail" | "failed" | "timeout" | "interrupted" => Status::Failed,
        "pending" | "todo" => Status::Pending,
        _ => Status::Skipped,
    }
}

/// The fields that have a value.
fn present<const N: usize>(fields: [(&str, Option<Value>); N]) -> Extra {
    fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}
