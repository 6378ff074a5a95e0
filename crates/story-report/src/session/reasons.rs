//! Why the work is not done. Advice about stories names only tools of the `test` toolset, which may
//! be all that the caller has.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use path_clean::PathClean;
use serde::Serialize;

use super::edits::written_since;
use super::trajectory::Trajectory;
use super::{Question, Reach, UNRECORDED_FAILURES};
use crate::document::Document;
use crate::index::{Index, Row};
use crate::model::{Counts, Millis, Scenario, Status};
use crate::scenarios::{DEFAULT_RAW_RUNS, DEFAULT_REPORT};
use crate::stories::is_unreadable;
use crate::{Result, Scenarios, ids};

const EXAMPLES: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reason {
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scenario_ids: Vec<String>,
}

impl Reason {
    fn new(code: &'static str, message: String) -> Self {
        Self { code, message, scenario_ids: Vec::new() }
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

/// One question, put to one state of the results.
pub(super) struct Review<'a> {
    scenarios: &'a Scenarios,
    index: &'a Index,
    trajectory: &'a Trajectory,
    paths: &'a [String],
    unchanged_stories: &'a HashSet<String>,
    narrow_edits: &'a HashMap<PathBuf, Reach>,
    /// The rows that cover `paths`, in order, if there are paths.
    scope: Option<Vec<usize>>,
    /// The rows of stories that neither an uncommitted change nor an edit in this session reaches.
    untouched: HashSet<usize>,
}

impl<'a> Review<'a> {
    pub(super) fn new(
        scenarios: &'a Scenarios,
        index: &'a Index,
        trajectory: &'a Trajectory,
        question: &'a Question,
    ) -> Self {
        let Question { paths, unchanged_stories, narrow_edits, .. } = question;
        let scope = (!paths.is_empty()).then(|| index.covering(&scenarios.project, paths));
        let mut untouched = HashSet::new();
        if scope.is_none() && !unchanged_stories.is_empty() {
            untouched.extend(unchanged_stories.iter().filter_map(|id| index.position(id)));
            let began = trajectory.began_at_ms.unwrap_or(scenarios.project.opened);
            for (file, rows) in written_since(index, began) {
                let reach = narrow_edits.get(&file);
                let is_spared =
                    |row| reach.is_some_and(|it| it.spares(&index.row(row).scenario.id));
                rows.iter()
                    .filter(|row| !is_spared(**row))
                    .for_each(|row| _ = untouched.remove(row));
            }
        }
        Self {
            scenarios,
            index,
            trajectory,
            paths,
            unchanged_stories,
            narrow_edits,
            scope,
            untouched,
        }
    }

    /// What the verdict does not speak for.
    pub(super) fn note(&self) -> Option<String> {
        self.left_aside().into_iter().chain(self.warnings()).reduce(|a, b| format!("{a} {b}"))
    }

    fn warnings(&self) -> Option<String> {
        let reached = (0..self.index.len())
            .filter(|row| self.has(*row) && !self.untouched.contains(row))
            .map(|row| self.index.row(row).scenario);
        let passing = reached.filter(|it| it.status == Status::Passed).collect_vec();
        let count = |what: &str, has: fn(&Scenario) -> bool| {
            let count = passing.iter().filter(|it| has(it)).count();
            (count > 0).then(|| format!("with {what}: {count}"))
        };
        let counts = [
            count("accessibility warnings", |it| it.has_accessibility_warnings),
            count("console errors", |it| it.has_console_errors),
        ];
        let counts = counts.into_iter().flatten().join("; ");
        (!counts.is_empty()).then(|| format!("Passing stories {counts}."))
    }

    fn left_aside(&self) -> Option<String> {
        if self.scope.is_some() {
            let Counts { total, failed, .. } = self.index.summary.counts - self.counts();
            return Some(format!(
                "Not judged, since they cover other paths: {total}, of which {failed} failed."
            ));
        }
        let excused = self.untouched.iter().filter(|row| self.index.row(**row).awaits_first_run());
        let count = excused.count();
        (count > 0)
            .then(|| format!("Stories that no change reaches and that have not run: {count}."))
    }

    pub(super) fn reasons(
        &self,
        failing: &[usize],
        baseline: Option<&Index>,
    ) -> Result<Vec<Reason>> {
        let [skipped, deleted] = self.silenced(baseline);
        let reasons = [
            self.unreadable(),
            self.nothing_ran(),
            self.uncovered(),
            self.failing(failing),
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

    pub(super) fn has(&self, row: usize) -> bool {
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

    fn unreadable(&self) -> Option<Reason> {
        let stand_ins =
            self.index.rows().filter(|row| row.is_story() && is_unreadable(row.scenario));
        let problems = examples(stand_ins.filter_map(|row| row.scenario.error_message.as_ref()));
        (!problems.is_empty())
            .then(|| Reason::new("unreadable", format!("Fix these files, or call run-story-tests if only Storybook can read them: {problems}")))
    }

    fn failing(&self, rows: &[usize]) -> Option<Reason> {
        let (untouched, touched): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|row| self.untouched.contains(row));
        let what = match untouched.len() {
            0 => "failed.".into(),
            count => format!(
                "failed. No change reaches {count} of them: to judge only your edits, pass their paths."
            ),
        };
        Reason::about("failing", touched.iter().chain(&untouched).map(|row| self.id(*row)), &what)
    }

    fn nothing_ran(&self) -> Option<Reason> {
        let Counts { passed, failed, .. } = self.counts();
        let has_suite = self.index.documents.iter().any(|document| !document.is_stories());
        let next = if has_suite { "Run the tests.".into() } else { self.run_stories(&self.due()) };
        (passed + failed == 0).then(|| Reason::new("empty", format!("Nothing ran. {next}")))
    }

    fn uncovered(&self) -> Option<Reason> {
        let paths = self.index.uncovered(&self.scenarios.project, self.paths);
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
        let files = stale.iter().map(|(file, runs)| (file, self.outdated_by(file, runs)));
        let files = files.filter(|(_, rows)| !rows.is_empty()).collect_vec();
        let changed = examples(files.iter().map(|(file, _)| *file));
        let rows = files.into_iter().flat_map(|(_, rows)| rows);
        let rows = rows.sorted_unstable().dedup().collect_vec();
        let next = match rows.iter().all(|row| self.index.row(*row).is_story()) {
            true => self.run_stories(&rows),
            false => "Run their tests, as run_changed does for those paths.".into(),
        };
        let what = format!("ran before covered code changed ({changed}). {next}");
        Ok(Reason::about("stale", rows.iter().map(|row| self.id(*row)), &what))
    }

    /// Of the rows that saw other content in `file`, those to which the difference matters.
    fn outdated_by(&self, file: &str, runs: &[(usize, Option<String>)]) -> Vec<usize> {
        let harmless = match self.narrow_edits.get(&self.scenarios.project.root.join(file).clean())
        {
            Some(Reach::Some { before, spared }) => Some((ids::short_hash(before), spared)),
            _ => None,
        };
        let is_spared = |row: usize, saw: Option<&String>| {
            (harmless.as_ref()).is_some_and(|(before, spared)| {
                saw == Some(before) && spared.contains(self.id(row))
            })
        };
        let outdated =
            runs.iter().filter(|(row, saw)| self.has(*row) && !is_spared(*row, saw.as_ref()));
        outdated.map(|(row, _)| *row).collect()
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

    /// The stories that have yet to run.
    fn due(&self) -> Vec<usize> {
        let waits = |row: Row<'_>| row.awaits_first_run() && !is_unreadable(row.scenario);
        let rows = self.index.rows().positions(waits);
        rows.filter(|row| self.has(*row) && !self.untouched.contains(row)).collect()
    }

    fn never_ran(&self) -> Option<Reason> {
        let rows = self.due();
        let what = format!("never ran. {}", self.run_stories(&rows));
        Reason::about("not-run", rows.iter().map(|row| self.id(*row)), &what)
    }

    /// The call that runs these stories, and few others.
    fn run_stories(&self, rows: &[usize]) -> String {
        let files = rows.iter().map(|row| &self.index.row(*row).feature.source_file).unique();
        let files = files.take(EXAMPLES + 1).collect_vec();
        let is_uncommitted = |row: &usize| !self.unchanged_stories.contains(self.id(*row));
        let selection = match files.len() {
            1..=EXAMPLES => format!(" with files: {}", files.iter().join(", ")),
            0 => String::new(),
            _ if self.unchanged_stories.is_empty() || !rows.iter().all(is_uncommitted) => {
                String::new()
            }
            _ => " with changed: true".into(),
        };
        format!("Call run-story-tests{selection}.")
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
