//! "Am I done?", and if not, why not.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::Session;
use super::trajectory::Trajectory;
use crate::document::Document;
use crate::index::{Index, Row};
use crate::model::{Counts, Millis, Status};
use crate::query::{items, regressions};
use crate::reply::List;
use crate::scenarios::{DEFAULT_RAW_RUNS, DEFAULT_REPORT};
use crate::{Error, Page, Reply, Result, Scenarios};

const UNRECORDED_FAILURES: &str = "unrecorded-failures.json";
const EXAMPLES: usize = 10;
const NARROWER: &str = "To judge only what your edits reach, pass their paths.";

/// What the verdict is about.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// Whose progress.
    pub session: Session,
    /// A report whose failures must be fixed too, and that regressions are counted from.
    pub baseline: Option<String>,
    /// Only the scenarios that cover these files, directories or globs. Empty for all.
    pub paths: Vec<String>,
    /// Begins a new session first, which forgets failures that were deleted or skipped.
    pub reset: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reason {
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scenario_ids: Vec<String>,
}

impl Reason {
    fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), scenario_ids: Vec::new() }
    }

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
    /// The verdict, with the failing scenarios, those that regressed since the baseline, and the
    /// trajectory, which this advances.
    pub fn loop_status(&self, question: &Question, page: Page) -> Result<Reply> {
        let baseline =
            question.baseline.as_deref().map(|path| self.index(Some(path))).transpose()?;
        let (index, trajectory) = match self.observe(&question.session, question.reset) {
            Err(Error::NoReport) => (Arc::new(Index::new(Vec::new())), Arc::default()),
            observed => observed?,
        };
        let review = Review {
            scenarios: self,
            index: &index,
            trajectory: &trajectory,
            paths: &question.paths,
            scope: (!question.paths.is_empty())
                .then(|| index.covering(&self.project, &question.paths)),
        };
        let failing = index.failing.iter().copied().filter(|row| review.has(*row)).collect_vec();
        let reasons = review.reasons(&failing, baseline.as_deref())?;
        let regressed = baseline.map(|baseline| regressions(&baseline, &index, &failing));

        let mut fields = json!({
            "done": reasons.is_empty(),
            "reasons": reasons,
            "failingCount": failing.len(),
            "regressedCount": regressed.as_ref().map_or(0, Vec::len),
            "trajectory": trajectory.summary(&index),
        });
        if review.scope.is_some() {
            fields["notJudged"] = json!(index.summary.counts - review.counts());
        }
        let mut lists = vec![items("failing", &index, &failing, page)];
        match &regressed {
            Some(entries) => lists.push(List::new("regressed", entries, |entry| entry)),
            None => fields["regressed"] = Value::Null,
        }
        Ok(Reply::object(self.with_warnings(fields), &lists, page))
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

/// The search for reasons. Story reasons name only tools of the `test` toolset, which may be all
/// that the caller has.
struct Review<'a> {
    scenarios: &'a Scenarios,
    index: &'a Index,
    trajectory: &'a Trajectory,
    paths: &'a [String],
    /// The rows that cover `paths`, in order, if there are paths.
    scope: Option<Vec<usize>>,
}

impl<'a> Review<'a> {
    fn reasons(&self, failing: &[usize], baseline: Option<&Index>) -> Result<Vec<Reason>> {
        let what = format!("failed.{}", self.hint(failing.len()));
        let [skipped, deleted] = self.silenced(baseline);
        let reasons = [
            self.nothing_ran(),
            self.uncovered(),
            Reason::about("failing", failing.iter().map(|row| self.id(*row)), &what),
            skipped,
            deleted,
            self.unrecorded()?,
            self.unformatted(),
            self.stale()?,
            self.left_out(),
            self.never_ran(),
        ];
        Ok(reasons.into_iter().flatten().collect())
    }

    fn has(&self, row: usize) -> bool {
        self.scope.as_ref().is_none_or(|rows| rows.binary_search(&row).is_ok())
    }

    /// A scenario that is gone may have covered anything.
    fn may_have(&self, id: &str) -> bool {
        self.index.position(id).is_none_or(|row| self.has(row))
    }

    fn id(&self, row: usize) -> &'a str {
        &self.index.row(row).scenario.id
    }

    fn counts(&self) -> Counts {
        self.scope.as_ref().map_or(self.index.summary.counts, |rows| {
            rows.iter().map(|row| self.index.row(*row).scenario.status).collect()
        })
    }

    /// A large project has slow and failing scenarios that no edit of this session reaches.
    fn hint(&self, count: usize) -> String {
        let is_much = self.scope.is_none() && count > EXAMPLES;
        if is_much { format!(" {NARROWER}") } else { String::new() }
    }

    fn nothing_ran(&self) -> Option<Reason> {
        let Counts { passed, failed, .. } = self.counts();
        let has_suite = self.index.documents.iter().any(|document| !document.is_stories());
        let next = if has_suite { "Run the tests." } else { "Call run-story-tests." };
        (passed + failed == 0).then(|| Reason::new("empty", format!("Nothing ran. {next}")))
    }

    fn uncovered(&self) -> Option<Reason> {
        let is_uncovered = |path: &&String| {
            self.index.covering(&self.scenarios.project, std::slice::from_ref(path)).is_empty()
        };
        let paths = self.paths.iter().filter(is_uncovered).collect_vec();
        let message = format!(
            "No story or test reaches {}. Write one, or leave the path out.",
            examples(paths.iter().copied())
        );
        (!paths.is_empty()).then(|| Reason::new("not-covered", message))
    }

    /// Failures that were skipped, and those that were deleted.
    fn silenced(&self, baseline: Option<&Index>) -> [Option<Reason>; 2] {
        let in_session = self.trajectory.unresolved.iter().map(|known| known.id.as_str());
        let in_baseline = baseline.into_iter().flat_map(|baseline| {
            baseline.failing.iter().map(|row| baseline.row(*row).scenario.id.as_str())
        });
        let is_silent = |row: Row<'_>| !row.scenario.status.ran() && !row.awaits_first_run();
        let (deleted, skipped): (Vec<_>, Vec<_>) = (in_session.chain(in_baseline).unique())
            .filter(|id| self.may_have(id) && self.index.get(id).is_none_or(is_silent))
            .partition(|id| self.index.get(id).is_none());
        let way_out = match baseline {
            Some(_) => "If that is intended, renew the baseline and pass reset: true.",
            None => "If that is intended, pass reset: true.",
        };
        let reason =
            |code, ids, how| Reason::about(code, ids, &format!("failed, then {how}. {way_out}"));
        [
            reason("failing-skipped", skipped, "got skipped instead of fixed"),
            reason("failing-deleted", deleted, "got deleted or renamed"),
        ]
    }

    fn unrecorded(&self) -> Result<Option<Reason>> {
        let Scenarios { project, caches } = self.scenarios;
        let path = project.state_file(UNRECORDED_FAILURES)?;
        let failures = caches.sessions.unrecorded_failures.update(project, &path, |_| Ok(None))?;
        let unseen = failures.iter().filter(|(id, failed_at)| {
            self.may_have(id) && self.index.get(id).is_some_and(|row| misses(row, **failed_at))
        });
        Ok(Reason::about(
            "failing-unrecorded",
            unseen.map(|(id, _)| id.as_str()),
            "failed in a focused run that did not refresh the report. Fix and run again.",
        ))
    }

    /// A suite that ran again rewrote its raw run, but not the StoryReport formatted from that.
    fn unformatted(&self) -> Option<Reason> {
        let is_formatted = |document: &&Arc<Document>| document.path.ends_with(DEFAULT_REPORT);
        let formatted = self.index.documents.iter().find(is_formatted)?;
        let raw_runs = (DEFAULT_RAW_RUNS.iter())
            .filter_map(|path| self.scenarios.index(Some(path)).ok())
            .collect_vec();
        let failures = raw_runs.iter().flat_map(|raw| raw.failing.iter().map(|row| raw.row(*row)));
        let unseen = failures.filter(|failure| match self.index.get(&failure.scenario.id) {
            Some(row) => misses(row, failure.ran_at()),
            None => formatted.report.finished_at_ms < failure.ran_at(),
        });
        Reason::about(
            "report-outdated",
            unseen.map(|failure| failure.scenario.id.as_str()).filter(|id| self.may_have(id)),
            "failed in a raw run that is newer than the report. Format it again, or delete the report.",
        )
    }

    fn stale(&self) -> Result<Option<Reason>> {
        let stale = self.scenarios.stale_scenarios(self.index)?;
        let files = stale.iter().filter(|(_, rows)| rows.iter().any(|row| self.has(*row)));
        let changed = examples(files.map(|(file, _)| file));
        let rows = stale.values().flatten().copied().filter(|row| self.has(*row));
        let rows = rows.sorted_unstable().dedup().collect_vec();
        let next = match rows.iter().all(|row| self.index.row(*row).is_story()) {
            true => self.run_stories(&rows),
            false => "Run their tests, as run_changed does for those paths.".into(),
        };
        let what = format!("ran before covered code changed ({changed}). {next}");
        Ok(Reason::about("stale", rows.iter().map(|row| self.id(*row)), &what))
    }

    fn left_out(&self) -> Option<Reason> {
        let raw_runs = self.index.documents.iter().filter_map(|document| document.raw.as_ref());
        let missing = self.trajectory.baseline_scenarios.iter().flatten().filter(|known| {
            known.status == Status::Passed
                && raw_runs.clone().any(|raw| raw.may_omit(&known.source_file))
                && self.index.get(&known.id).is_none()
        });
        Reason::about(
            "partial-run",
            missing.map(|known| known.id.as_str()),
            "went missing from a filtered or incomplete run. Run the whole suite.",
        )
    }

    fn never_ran(&self) -> Option<Reason> {
        let rows = self.index.rows().positions(Row::awaits_first_run);
        let rows = rows.filter(|row| self.has(*row)).collect_vec();
        let what = format!("never ran. {}{}", self.run_stories(&rows), self.hint(rows.len()));
        Reason::about("not-run", rows.iter().map(|row| self.id(*row)), &what)
    }

    /// The call that runs these stories, and few others.
    fn run_stories(&self, rows: &[usize]) -> String {
        let files = rows.iter().map(|row| &self.index.row(*row).feature.source_file).unique();
        match files.take(EXAMPLES + 1).collect_vec() {
            files if files.len() > EXAMPLES => "Call run-story-tests.".into(),
            files => format!("Call run-story-tests with files: {}.", files.iter().join(", ")),
        }
    }
}

/// Whether the report's `row` knows nothing of a failure at that time.
fn misses(row: Row<'_>, failed_at: Millis) -> bool {
    row.scenario.status != Status::Failed && row.ran_at() < failed_at
}

fn examples<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    let shown = names.by_ref().take(EXAMPLES).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
