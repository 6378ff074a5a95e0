//! Puts a focused run's results into the report, in place of the same scenarios' old ones.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use crate::covers::normalize;
use crate::document::Document;
use crate::model::{Feature, Millis, Report, Scenario, Status};
use crate::project::Project;
use crate::raw::LAST_RUN_KEY;
use crate::reply::to_value;
use crate::store::{self, WriteLock};
use crate::{Error, Result, Scenarios};

pub(super) const DISABLED: &str = "refreshReport is false.";
pub(super) const NO_RAW_RUN: &str = "This run wrote no raw run. Set up the runner's executable-stories reporter, \
                                     or pass rawRunPath if it writes elsewhere.";

/// The raw run that a focused run wrote.
pub(super) struct FreshRun {
    document: Document,
    json: Value,
    started: Millis,
}

/// New results by the id they have in the report.
type Results<'a> = IndexMap<&'a str, &'a Scenario>;

pub(super) fn namesakes<'a>(
    feature: &'a Feature,
    title: &'a str,
) -> impl Iterator<Item = &'a Scenario> {
    feature.scenarios.iter().filter(move |scenario| scenario.title == title)
}

impl FreshRun {
    pub(super) fn read(project: &Project, path: &Path, started: Millis) -> Result<Self> {
        let document = Document::read(project, path, path)?;
        Ok(Self { document, json: store::parse(path, &store::read_text(path)?)?, started })
    }

    pub(super) fn has_failures(&self) -> bool {
        self.document.report.summary.counts.failed > 0
    }

    /// Pairs by file and title rather than by id: a repeated title's id depends on what else ran.
    pub(super) fn pair<'a>(&'a self, known: &'a Document, requested: &[&str]) -> Results<'a> {
        let mut results = Results::new();
        for fresh in &self.document.report.features {
            let (name, location) =
                (normalize(&fresh.source_file), self.document.base.join(&fresh.source_file));
            let same_file = |old: &&Feature| {
                normalize(&old.source_file) == name || known.base.join(&old.source_file) == location
            };
            let features = known.report.features.iter().filter(same_file).collect_vec();
            for title in fresh.scenarios.iter().map(|scenario| &scenario.title).unique() {
                let mut old =
                    features.iter().flat_map(|feature| namesakes(feature, title)).collect_vec();
                let mut new = namesakes(fresh, title).collect_vec();
                if old.len() != new.len() {
                    old.retain(|scenario| requested.contains(&&*scenario.id));
                    new.retain(|scenario| scenario.status != Status::Skipped);
                }
                if old.len() == new.len() {
                    results.extend(old.into_iter().map(|scenario| &*scenario.id).zip(new));
                }
            }
        }
        // Some runners list what the filter left out as skipped or pending, which is no news.
        results.retain(|id, result| result.status.ran() || requested.contains(id));
        results
    }
}

impl Scenarios {
    /// Returns the ids of the scenarios it replaced.
    pub(super) fn merge(
        &self,
        path: &Path,
        fresh: &FreshRun,
        requested: &[&str],
    ) -> Result<Vec<String>> {
        let lock = WriteLock::acquire(&self.project, path)?;
        let known = self.document(path)?;
        let results = fresh.pair(&known, requested);
        if results.is_empty() {
            return Err(Error::Request(
                "No scenario of the raw run matches one in the report.".into(),
            ));
        }
        if known.raw.is_some() {
            let run = store::parse(path, &store::read_text(path)?)?;
            lock.write_json(&patch_raw_run(run, &known.report, &results, fresh))?;
        } else {
            lock.write_json(&patch_report(known.report.clone(), &results, fresh.started))?;
        }
        Ok(results.keys().map(|id| (*id).to_owned()).collect())
    }
}

fn patch_report(mut report: Report, results: &Results<'_>, started: Millis) -> Report {
    for old in report.features.iter_mut().flat_map(|feature| &mut feature.scenarios) {
        let Some(&result) = results.get(&*old.id) else { continue };
        let mut new = Scenario {
            started_at_ms: Some(started),
            last_run_at_ms: old.last_run_at_ms.map(|_| started),
            ..result.clone()
        };
        new.identify(old.id.clone());
        // What other tools added stays; what described the old run goes.
        for (key, value) in &old.extra {
            if !["otelSpans", "otelLogs", "lastRunGitSha"].contains(&key.as_str()) {
                new.extra.entry(key).or_insert_with(|| value.clone());
            }
        }
        *old = new;
    }
    report.recount();
    report
}

fn patch_raw_run(
    mut run: Value,
    report: &Report,
    results: &Results<'_>,
    fresh: &FreshRun,
) -> Value {
    let position = |scenario: &Scenario| Some(scenario.origin.as_ref()?.position);
    for old in report.scenarios() {
        let new = results.get(&*old.id).and_then(|new| fresh.json["testCases"].get(position(new)?));
        let slot = position(old).and_then(|at| run.get_mut("testCases")?.get_mut(at));
        if let (Some(Value::Object(new)), Some(slot)) = (new, slot) {
            let mut case = Value::Object(new.clone());
            // These decide the scenario's id, and some reporters count lines from the filtered run.
            for key in ["sourceFile", "sourceLine"] {
                if let Some(value) = slot.get(key) {
                    case[key] = value.clone();
                }
            }
            if !case["meta"].is_object() {
                case["meta"] = Value::Null;
            }
            case["meta"][LAST_RUN_KEY] = to_value(fresh.started);
            *slot = case;
        }
    }
    // The file's own time stood in for missing ones, and is about to change.
    if let Value::Object(run) = &mut run {
        run.insert("startedAtMs".into(), to_value(report.started_at_ms));
        run.insert("finishedAtMs".into(), to_value(report.finished_at_ms));
    }
    run
}
