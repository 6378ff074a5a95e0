//! "Am I done?", and if not, why not.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::Session;
use super::trajectory::Trajectory;
use crate::document::Document;
use crate::index::Index;
use crate::model::{Millis, Status};
use crate::query::{items, regressions};
use crate::reply::List;
use crate::scenarios::{DEFAULT_RAW_RUNS, DEFAULT_REPORT};
use crate::{Page, Reply, Result, Scenarios};

const UNRECORDED_FAILURES: &str = "unrecorded-failures.json";
const EXAMPLES: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reason {
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scenario_ids: Vec<String>,
}

impl Reason {
    /// A reason that holds if any scenario gives cause for it.
    fn about<'a>(
        code: &'static str,
        ids: impl IntoIterator<Item = &'a str>,
        what: &str,
    ) -> Option<Self> {
        let mut ids = ids.into_iter();
        let scenario_ids = ids.by_ref().take(EXAMPLES).map(str::to_owned).collect_vec();
        let count = scenario_ids.len() + ids.count();
        let noun = if count == 1 { "scenario" } else { "scenarios" };
        (count > 0).then(|| Self { code, message: format!("{count} {noun} {what}"), scenario_ids })
    }
}

impl Scenarios {
    /// The verdict, with the failing scenarios, those that regressed since `baseline`, and the
    /// trajectory, which this advances.
    pub fn loop_status(
        &self,
        session: &Session,
        baseline: Option<&str>,
        page: Page,
    ) -> Result<Reply> {
        let baseline = baseline.map(|path| self.index(Some(path))).transpose()?;
        let (index, trajectory) = self.observe(session, false)?;
        let reasons = self.reasons(&index, baseline.as_deref(), &trajectory)?;
        let regressed = baseline.map(|baseline| regressions(&baseline, &index));

        let mut fields = json!({
            "done": reasons.is_empty(),
            "reasons": reasons,
            "failingCount": index.failing.len(),
            "regressedCount": regressed.as_ref().map_or(0, Vec::len),
            "trajectory": trajectory.summary(&index),
        });
        let mut lists = vec![items("failing", &index, &index.failing, page)];
        match &regressed {
            Some(entries) => lists.push(List::new("regressed", entries, |entry| entry)),
            None => fields["regressed"] = Value::Null,
        }
        Ok(Reply::object(self.with_warnings(fields), &lists, page))
    }

    fn reasons(
        &self,
        index: &Index,
        baseline: Option<&Index>,
        trajectory: &Trajectory,
    ) -> Result<Vec<Reason>> {
        let id = |row: &usize| index.row(*row).scenario.id.as_str();
        let status = |id: &str| index.get(id).map(|row| row.scenario.status);
        let counts = index.summary.counts;
        let nothing_ran = (counts.passed + counts.failed == 0).then(|| Reason {
            code: "empty",
            message: match counts.total {
                0 => "The report is empty: nothing ran. Run the tests.".into(),
                _ => "Nothing ran: every scenario is skipped or pending. Run the tests.".into(),
            },
            scenario_ids: Vec::new(),
        });

        let failed_in_baseline = baseline.into_iter().flat_map(|baseline| {
            baseline.failing.iter().map(|row| baseline.row(*row).scenario.id.as_str())
        });
        let silenced =
            (trajectory.unresolved.iter().map(|known| known.id.as_str()).chain(failed_in_baseline))
                .filter(|id| {
                    index
                        .get(id)
                        .is_none_or(|row| !row.scenario.status.ran() && !row.awaits_first_run())
                })
                .unique();
        let (deleted, skipped): (Vec<_>, Vec<_>) = silenced.partition(|id| status(id).is_none());
        let way_out = "If that is intended, call get_trajectory with reset: true and drop or renew the baseline.";

        let may_omit = |file: &str| {
            index.documents.iter().any(|d| d.raw.as_ref().is_some_and(|raw| raw.may_omit(file)))
        };
        let left_out = (trajectory.baseline_scenarios.iter().flatten())
            .filter(|known| {
                known.status == Status::Passed
                    && may_omit(&known.source_file)
                    && status(&known.id).is_none()
            })
            .map(|known| known.id.as_str());
        let never_ran =
            index.rows().filter(|row| row.awaits_first_run()).map(|row| row.scenario.id.as_str());

        let failures = self.caches.sessions.unrecorded_failures.update(
            &self.project,
            &self.project.state_file(UNRECORDED_FAILURES)?,
            |_| Ok(None),
        )?;
        let unrecorded = failures.iter().filter(|(id, failed_at)| {
            index.get(id).is_some_and(|row| {
                row.scenario.status != Status::Failed && row.ran_at() < **failed_at
            })
        });

        let unformatted = self.failures_in_newer_raw_runs(index);

        let stale = self.stale_scenarios(index)?;
        let more = stale
            .files
            .len()
            .checked_sub(EXAMPLES + 1)
            .map(|rest| format!("and {} more", rest + 1));
        let changed = stale.files.iter().take(EXAMPLES).chain(&more).join(", ");

        let reasons = [
            nothing_ran,
            Reason::about("failing", index.failing.iter().map(id), "failed."),
            Reason::about(
                "failing-skipped",
                skipped,
                &format!("failed, then got skipped instead of fixed. {way_out}"),
            ),
            Reason::about(
                "failing-deleted",
                deleted,
                &format!("failed, then got deleted or renamed. {way_out}"),
            ),
            Reason::about(
                "failing-unrecorded",
                unrecorded.map(|(id, _)| id.as_str()),
                "failed in a focused run that did not refresh the report. Fix and run again.",
            ),
            Reason::about(
                "report-outdated",
                unformatted.iter().map(String::as_str),
                "failed in a raw run that is newer than the report. Format it again, or delete the report.",
            ),
            Reason::about(
                "stale",
                stale.rows.iter().map(id),
                &format!(
                    "ran before covered code changed ({changed}). Call run_changed with those paths."
                ),
            ),
            Reason::about(
                "partial-run",
                left_out,
                "went missing from a filtered or incomplete run. Run the whole suite.",
            ),
            Reason::about("not-run", never_ran, "from stories never ran. Call run-story-tests."),
        ];
        Ok(reasons.into_iter().flatten().collect())
    }

    /// A suite that ran again rewrote its raw run, but not the StoryReport formatted from that.
    fn failures_in_newer_raw_runs(&self, index: &Index) -> Vec<String> {
        let is_formatted = |document: &&Arc<Document>| document.path.ends_with(DEFAULT_REPORT);
        let Some(formatted) = index.documents.iter().find(is_formatted) else { return Vec::new() };
        let raw_runs = DEFAULT_RAW_RUNS.iter().filter_map(|path| self.index(Some(path)).ok());
        let news = |raw: Arc<Index>| {
            let failures = raw.failing.iter().map(|row| raw.row(*row));
            let unseen = failures.filter(|failure| match index.get(&failure.scenario.id) {
                Some(row) => {
                    row.scenario.status != Status::Failed && row.ran_at() < failure.ran_at()
                }
                None => formatted.report.finished_at_ms < failure.ran_at(),
            });
            unseen.map(|failure| failure.scenario.id.clone()).collect_vec()
        };
        raw_runs.flat_map(news).collect()
    }

    /// Remembers, or with `None` forgets, when each scenario failed without the report showing it.
    pub(crate) fn note_unrecorded_failures(
        &self,
        failures: &[(String, Option<Millis>)],
    ) -> Result<()> {
        let path = self.project.state_file(UNRECORDED_FAILURES)?;
        self.caches.sessions.unrecorded_failures.update(&self.project, &path, |known| {
            let mut next = known.clone();
            for (id, failed_at) in failures {
                match failed_at {
                    Some(time) => next.insert(id.clone(), *time),
                    None => next.remove(id),
                };
            }
            Ok((next != *known).then_some(next))
        })?;
        Ok(())
    }
}
