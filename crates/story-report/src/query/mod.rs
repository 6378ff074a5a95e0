//! The read-only queries.

mod diff;
mod item;
mod manifest;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub(crate) use diff::{Known, regressions};
pub(crate) use item::{Item, items};
use itertools::Itertools;
pub(crate) use manifest::Manifest;
use serde_json::{Value, json};

use crate::covers::{check_globs, glob_matches, is_glob, normalize};
use crate::index::Index;
use crate::model::{Feature, Status};
use crate::reply::{List, to_value};
use crate::{Error, Page, Reply, Result, Scenarios};

/// Inline text attachments up to this size are worth a reader's tokens.
const READABLE_ATTACHMENT_BYTES: usize = 2000;

/// Narrows a list of scenarios: any value within a field, and all fields. Empty fields match all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Statuses.
    pub statuses: Vec<Status>,
    /// Exact tags.
    pub tags: Vec<String>,
    /// Parts of, or globs for, the test file's path.
    pub source_files: Vec<String>,
}

impl Filter {
    fn rows(&self, index: &Index) -> Vec<usize> {
        let files = self.source_files.iter().map(|file| (file, normalize(file))).collect_vec();
        let (mut rows, mut next) = (Vec::new(), 0);
        for feature in index.features() {
            let path = &feature.source_file;
            let file_matches = files.is_empty()
                || files.iter().any(|(written, pattern)| {
                    path.contains(written.trim_start_matches("./"))
                        || is_glob(pattern) && glob_matches(pattern, path)
                });
            if file_matches {
                let matching = feature.scenarios.iter().positions(|scenario| {
                    (self.statuses.is_empty() || self.statuses.contains(&scenario.status))
                        && (self.tags.is_empty()
                            || self.tags.iter().any(|tag| scenario.tags.contains(tag)))
                });
                rows.extend(matching.map(|position| next + position));
            }
            next += feature.scenarios.len();
        }
        rows
    }
}

impl Scenarios {
    /// The scenarios that pass `filter`.
    pub fn list(&self, report: Option<&str>, filter: &Filter, page: Page) -> Result<Reply> {
        check_globs(&filter.source_files).map_err(Error::Request)?;
        let index = self.index(report)?;
        Ok(Reply::array(items("scenarios", &index, &filter.rows(&index), page), page))
    }

    /// The failed scenarios.
    pub fn failing(&self, report: Option<&str>, page: Page) -> Result<Reply> {
        let index = self.index(report)?;
        Ok(Reply::array(items("scenarios", &index, &index.failing, page), page))
    }

    /// The scenarios whose `covers` match any of `paths`.
    pub fn covering(&self, report: Option<&str>, paths: &[String], page: Page) -> Result<Reply> {
        check_globs(paths).map_err(Error::Request)?;
        let index = self.index(report)?;
        Ok(Reply::array(
            items("scenarios", &index, &index.covering(&self.project, paths), page),
            page,
        ))
    }

    /// One scenario in full, with its feature.
    pub fn scenario(&self, report: Option<&str>, id_or_title: &str, page: Page) -> Result<Reply> {
        let index = self.index(report)?;
        let row = index.row(index.find(id_or_title).map_err(Error::UnknownScenario)?);
        let Feature { id, title, source_file, summary, extra, .. } = row.feature;
        let mut feature =
            json!({ "id": id, "title": title, "sourceFile": source_file, "summary": summary });
        extra.iter().for_each(|(key, value)| feature[key] = value.clone());
        let mut scenario = row.scenario.clone();
        if page.budget.is_some() {
            scenario.attachments.iter_mut().for_each(make_readable);
        }
        Ok(Reply::object(json!({ "feature": feature, "scenario": scenario }), &[], page))
    }

    /// Each feature with its counts.
    pub fn features(&self, report: Option<&str>, page: Page) -> Result<Reply> {
        let index = self.index(report)?;
        let features = index.features().collect_vec();
        let list = List::new("features", &features, |feature| {
            let mut entry = json!({ "id": feature.id, "title": feature.title, "sourceFile": feature.source_file });
            if let (Some(entry), Value::Object(summary)) =
                (entry.as_object_mut(), to_value(&feature.summary))
            {
                entry.extend(summary);
            }
            entry
        });
        Ok(Reply::array(list, page))
    }

    /// The scenario index, version 1.
    pub fn scenario_index(&self, report: Option<&str>, page: Page) -> Result<Reply> {
        let index = self.index(report)?;
        let rows = (0..index.len()).collect_vec();
        Ok(Reply::object(artifact_header(&index), &[items("scenarios", &index, &rows, page)], page))
    }
}

fn artifact_header(index: &Index) -> Value {
    let report = &index.latest().report;
    json!({
        "schemaVersion": "1.0",
        "runId": report.run_id,
        "generatedAtMs": report.finished_at_ms,
        "summary": index.summary,
    })
}

/// A model cannot read base64: short text is decoded, and anything else gives way to its size.
fn make_readable(attachment: &mut Value) {
    if attachment["contentEncoding"] != "BASE64" {
        return;
    }
    let bytes =
        BASE64_STANDARD.decode(attachment["body"].as_str().unwrap_or_default()).unwrap_or_default();
    let size = bytes.len();
    match String::from_utf8(bytes).ok().filter(|_| (1..=READABLE_ATTACHMENT_BYTES).contains(&size))
    {
        Some(text) => {
            attachment["body"] = text.into();
            attachment["contentEncoding"] = "IDENTITY".into();
        }
        None => {
            attachment["body"] = "".into();
            attachment["omitted"] = format!("{size} bytes; the report file has them").into();
        }
    }
}
