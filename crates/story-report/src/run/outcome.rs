//! What a run says about each scenario, within a reply's budget.

use std::fmt::Display;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::index::Row;
use crate::model::Status;
use crate::query::Item;
use crate::reply::{Shortener, excerpt, to_value};
use crate::{Page, Reply};

/// Bounds on each output stream of each outcome.
const MOST_OUTPUT_BYTES: usize = 64 << 10;
const LEAST_OUTPUT_BYTES: usize = 600;

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Outcome {
    pub scenario: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework: Option<&'static str>,
    pub ok: bool,
    /// The scenario's result in this run, where the run gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// Why it is not `ok`, when that is not simply a failed test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub exit_code: Option<i32>,
    pub command: String,
    pub args: Vec<String>,
    pub stdout: String,
    pub stderr: String,
    pub refresh: Refresh,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Refresh {
    report_refreshed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated_scenario_ids: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl<E: Display> From<Result<Vec<String>, E>> for Refresh {
    fn from(merged: Result<Vec<String>, E>) -> Self {
        let reason = merged.as_ref().err().map(E::to_string);
        Self { report_refreshed: merged.is_ok(), updated_scenario_ids: merged.ok(), reason }
    }
}

impl Outcome {
    pub(super) fn about(Row { feature, scenario, .. }: Row<'_>) -> Self {
        let scenario = json!({ "id": scenario.id, "title": scenario.title, "sourceFile": feature.source_file });
        Self { scenario, refresh: Err("Nothing ran.").into(), ..Self::default() }
    }

    pub(super) fn not_run(row: Row<'_>, error: impl Display) -> Self {
        Self { error: Some(error.to_string()), ..Self::about(row) }
    }

    pub(super) fn not_found(error: String) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    fn render(mut self, output_bytes: usize) -> Value {
        if self.scenario.is_null() {
            return json!({ "scenario": null, "error": self.error });
        }
        let bytes = if self.ok { LEAST_OUTPUT_BYTES } else { output_bytes };
        for output in [&mut self.stdout, &mut self.stderr] {
            *output = excerpt(output, bytes.clamp(LEAST_OUTPUT_BYTES, MOST_OUTPUT_BYTES));
        }
        to_value(self)
    }
}

pub(super) fn single(
    outcomes: Vec<Outcome>,
    decorate: impl Fn(Value) -> Value,
    page: Page,
) -> Reply {
    let outcome = outcomes.into_iter().next().unwrap_or_default();
    Reply::object(decorate(outcome.render(page.room() / 3)), &[], page)
}

/// A second page would mean a second run, so what does not fit is counted instead: passes first.
pub(super) fn batch(
    mut fields: Value,
    matched: Option<&mut dyn Iterator<Item = Item<'_>>>,
    outcomes: Vec<Outcome>,
    page: Page,
) -> Reply {
    let (total, failed) = (outcomes.len(), outcomes.iter().filter(|outcome| !outcome.ok).count());
    let mut shortener = Shortener::default();
    let mut room = page.room();
    let mut take = |value: Value, most: usize, room: &mut usize| {
        let json = shortener.fit(&value, most);
        *room = room.checked_sub(json.len() + 1)?;
        serde_json::from_str::<Value>(&json).ok()
    };
    fields = take(fields, room / 8, &mut room).unwrap_or_default();

    let output_bytes = room / 4 / failed.max(1);
    let by_urgency = outcomes.into_iter().enumerate().sorted_by_key(|(_, outcome)| outcome.ok);
    let shown = by_urgency
        .map_while(|(at, outcome)| {
            Some((at, take(outcome.render(output_bytes), page.room() / 3 * 2, &mut room)?))
        })
        .sorted_by_key(|(at, _)| *at)
        .map(|(_, outcome)| outcome)
        .collect_vec();
    let mut left_out = vec![("outcomes", total - shown.len())];
    if let Some(matched) = matched {
        let items = matched
            .map_while(|item| take(to_value(item), page.room() / 4, &mut room))
            .collect_vec();
        left_out.push(("matched", total - items.len()));
        fields["matched"] = items.into();
    }
    fields["outcomes"] = shown.into();

    let left_out = left_out
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(list, n)| format!("{n} {list}"))
        .join(" and ");
    let counted = (!left_out.is_empty()).then(|| {
        format!(
            "Of {total} scenarios, {} are ok and {failed} are not. Left out to fit, passes first: \
             {left_out}. get_failing_scenarios and get_scenarios_for_paths page through them.",
            total - failed
        )
    });
    let note = counted.into_iter().chain(shortener.note()).reduce(|a, b| format!("{a} {b}"));
    Reply { json: fields.to_string(), note, total, next_offset: None }
}
