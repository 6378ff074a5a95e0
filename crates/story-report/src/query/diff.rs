//! Two sets of results, joined by scenario id.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::index::{Index, Row};
use crate::model::Status;
use crate::reply::List;
use crate::{Error, Page, Reply, Result, Scenarios, Session};

/// The least that a rendered entry takes, its names aside.
const ENTRY_OVERHEAD_BYTES: usize = 100;

/// As much of a scenario as a comparison needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Known<Text = String> {
    pub id: Text,
    pub title: Text,
    pub source_file: Text,
    pub status: Status,
}

impl<'a, Text: From<&'a str>> From<Row<'a>> for Known<Text> {
    fn from(Row { feature, scenario, .. }: Row<'a>) -> Self {
        let [id, title, source_file] =
            [&scenario.id, &scenario.title, &feature.source_file].map(|t| t.as_str().into());
        Self { id, title, source_file, status: scenario.status }
    }
}

impl Known {
    pub(crate) fn borrowed(&self) -> Known<&str> {
        Known {
            id: &self.id,
            title: &self.title,
            source_file: &self.source_file,
            status: self.status,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Regressed,
    Fixed,
    Removed,
    Added,
    Changed,
    Unchanged,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry<'a> {
    id: &'a str,
    title: &'a str,
    source_file: &'a str,
    kind: Change,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    current_status: Option<Status>,
}

impl<'a> Entry<'a> {
    fn new(
        named: &Known<&'a str>,
        baseline_status: Option<Status>,
        current_status: Option<Status>,
    ) -> Self {
        let kind = match (baseline_status, current_status) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            (Some(Status::Passed), Some(Status::Failed)) => Change::Regressed,
            (Some(Status::Failed), Some(Status::Passed)) => Change::Fixed,
            (before, after) if before == after => Change::Unchanged,
            _ => Change::Changed,
        };
        Self {
            id: named.id,
            title: named.title,
            source_file: named.source_file,
            kind,
            baseline_status,
            current_status,
        }
    }
}

/// The baseline's scenarios in their order, then the new ones.
fn compare<'a>(
    baseline: impl Iterator<Item = Known<&'a str>>,
    current: &'a Index,
) -> Vec<Entry<'a>> {
    let mut is_new = vec![true; current.len()];
    let mut entries = Vec::with_capacity(current.len());
    let mut expected = 0;
    for before in baseline {
        // Reports mostly keep their order. Following it saves a lookup and pairs up repeated ids.
        let in_order = expected < current.len() && current.row(expected).scenario.id == before.id;
        entries.push(match if in_order { Some(expected) } else { current.position(before.id) } {
            Some(row) => {
                (is_new[row], expected) = (false, row + 1);
                let after = Known::from(current.row(row));
                Entry::new(&after, Some(before.status), Some(after.status))
            }
            None => Entry::new(&before, Some(before.status), None),
        });
    }
    let added =
        current.rows().zip(is_new).filter(|(_, is_new)| *is_new).map(|(row, _)| Known::from(row));
    entries.extend(added.map(|after| Entry::new(&after, None, Some(after.status))));
    entries
}

/// Those of the `failing` rows that passed in the baseline.
pub(crate) fn regressions<'a>(
    baseline: &Index,
    current: &'a Index,
    failing: &[usize],
) -> Vec<Entry<'a>> {
    let failing = failing.iter().map(|row| Known::<&str>::from(current.row(*row)));
    failing
        .filter_map(|after| Some((baseline.position(after.id)?, after)))
        .sorted_by_key(|(before, _)| *before)
        .map(|(before, after)| {
            Entry::new(&after, Some(baseline.row(before).scenario.status), Some(after.status))
        })
        .filter(|entry| entry.kind == Change::Regressed)
        .collect()
}

impl Scenarios {
    /// Compares `session.report` with the `baseline` report, or else with the session's start.
    pub fn diff(&self, baseline: Option<&str>, session: &Session, page: Page) -> Result<Reply> {
        if let Some(baseline) = baseline {
            let (baseline, current) =
                (self.index(Some(baseline))?, self.index(session.report.as_deref())?);
            return Ok(reply(&compare(baseline.rows().map(Known::from), &current), page));
        }
        let (current, trajectory) = self.observe(session, false)?;
        let baseline = trajectory.baseline_scenarios.as_ref().ok_or_else(|| {
            Error::Request(
                "This session has no recorded start. Run the tests, call get_trajectory with \
                 reset: true, or pass baselineReportPath."
                    .into(),
            )
        })?;
        Ok(reply(&compare(baseline.iter().map(Known::borrowed), &current), page))
    }
}

fn reply(entries: &[Entry<'_>], page: Page) -> Reply {
    let mut by_kind: [Vec<&Entry<'_>>; Change::Unchanged as usize + 1] = Default::default();
    let mut bytes = 0;
    for entry in entries {
        by_kind[entry.kind as usize].push(entry);
        bytes +=
            entry.id.len() + entry.title.len() + entry.source_file.len() + ENTRY_OVERHEAD_BYTES;
    }
    let count = |kind: Change| by_kind[kind as usize].len();
    let summary = json!({
        "added": count(Change::Added),
        "removed": count(Change::Removed),
        "regressed": count(Change::Regressed),
        "fixed": count(Change::Fixed),
        "changed": count(Change::Changed),
        "unchanged": count(Change::Unchanged),
    });
    // When there is more than a page, what changed must not be buried under what did not.
    let ordered = if bytes > page.room() { by_kind.concat() } else { entries.iter().collect() };
    let scenarios = List::new("scenarios", &ordered, |entry| entry);
    Reply::object(json!({ "schemaVersion": "1.0", "summary": summary }), &[scenarios], page)
}
