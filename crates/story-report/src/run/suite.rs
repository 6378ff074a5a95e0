//! Runs scenarios that came from a test suite: one process for each test file.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::launcher::Invocation;
use super::merge::{self, FreshRun};
use super::outcome::{Outcome, Refresh};
use super::process::{self, Finished};
use super::select::{self, Target};
use super::shelter::{self, Shelter};
use super::{Framework, RunOptions};
use crate::index::{Index, Row};
use crate::model::{Millis, Origin, Status};
use crate::project::relative;
use crate::scenarios::DEFAULT_RAW_RUNS;
use crate::store::{self, Stamp};
use crate::{Error, Result, Scenarios};

/// Scenarios of one test file, and the command that runs them.
struct Job {
    rows: Vec<usize>,
    framework: Framework,
    directory: PathBuf,
    invocation: Invocation,
    /// Where a reporter may write its raw run.
    raw_runs: Vec<PathBuf>,
}

impl Scenarios {
    /// With `is_single`, a scenario that cannot be run is an error instead of an outcome.
    pub(super) async fn run_suite(
        &self,
        index: &Arc<Index>,
        rows: &[usize],
        options: &RunOptions,
        is_single: bool,
    ) -> Result<FxHashMap<usize, Outcome>> {
        let mut outcomes = FxHashMap::default();
        for path in options.cwd.iter().chain(&options.raw_run) {
            self.project.resolve(path)?;
        }
        let mut by_file = IndexMap::<&str, Vec<usize>>::new();
        for &row in rows {
            by_file.entry(&index.row(row).feature.source_file).or_default().push(row);
        }
        let mut queue: VecDeque<Vec<usize>> = by_file.into_values().collect();
        if queue.is_empty() {
            return Ok(outcomes);
        }
        let _turn = shelter::wait_for_turn(&self.project, options.timeout).await?;
        while let Some(rows) = queue.pop_front() {
            let planning = (index.clone(), rows.clone(), options.clone());
            let job = match self
                .blocking(move |this| this.plan(&planning.0, planning.1, &planning.2))
                .await
            {
                Ok(job) => job,
                Err(error) if is_single => return Err(error),
                Err(error) => {
                    outcomes.extend(
                        rows.iter().map(|&row| (row, Outcome::not_run(index.row(row), &error))),
                    );
                    continue;
                }
            };
            let judged = self.execute(index, job, options).await?;
            // A shared process that left no result for a scenario says nothing about it.
            queue.extend(rows.iter().filter(|row| !judged.contains_key(row)).map(|&row| vec![row]));
            outcomes.extend(judged);
        }
        Ok(outcomes)
    }

    fn plan(&self, index: &Index, rows: Vec<usize>, options: &RunOptions) -> Result<Job> {
        let project = &*self.project;
        let Row { document, feature, .. } = index.row(rows[0]);
        let directory =
            options.cwd.as_ref().map_or(Ok(document.base.clone()), |cwd| project.resolve(cwd))?;
        if !directory.is_dir() {
            return Err(Error::Request(format!("cwd {} is not a directory.", directory.display())));
        }
        let name = feature.source_file.replace('\\', "/");
        let existing = [&directory, &document.base]
            .map(|base| base.join(&name))
            .into_iter()
            .find(|f| f.exists());
        let file = project.resolve(existing.unwrap_or_else(|| directory.join(&name)))?;
        let framework = options.framework.map_or_else(|| Framework::infer(project, &file), Ok)?;
        let directory = match options.cwd {
            Some(_) => directory,
            None => framework
                .package_of(project, &file)
                .filter(|d| d.starts_with(&directory))
                .unwrap_or(directory),
        };

        let names = options.raw_run.as_deref().map_or(DEFAULT_RAW_RUNS.to_vec(), |path| vec![path]);
        let raw_runs =
            (names.iter().cartesian_product([&directory, &document.base, &project.root]))
                .filter_map(|(name, base)| project.resolve(base.join(name)).ok())
                .chain(document.raw.is_some().then(|| document.path.clone()))
                .unique()
                .collect_vec();
        let tests = rows
            .iter()
            .map(|&row| (index.row(row).scenario, self.origin(index.row(row), &raw_runs)));
        let invocation = select::invocation(
            framework,
            &Target {
                project,
                directory: &directory,
                file: &relative(&file, &directory),
                source: &store::read_text(&file).unwrap_or_default(),
                siblings: &feature.scenarios,
                tests: tests.collect(),
            },
        );
        Ok(Job { rows, framework, directory, invocation, raw_runs })
    }

    /// A StoryReport drops the runner's name for a test, but the raw run it came from has it.
    fn origin(&self, row: Row<'_>, raw_runs: &[PathBuf]) -> Option<Origin> {
        if let Some(origin) = &row.scenario.origin {
            return Some((**origin).clone());
        }
        let ours = merge::namesakes(row.feature, &row.scenario.title).collect_vec();
        let position = ours.iter().position(|scenario| scenario.id == row.scenario.id)?;
        raw_runs.iter().filter_map(|path| self.document(path).ok()).find_map(|raw| {
            let feature =
                raw.report.features.iter().find(|f| f.source_file == row.feature.source_file)?;
            let theirs = merge::namesakes(feature, &row.scenario.title).collect_vec();
            theirs.get(position).filter(|_| theirs.len() == ours.len())?.origin.as_deref().cloned()
        })
    }

    async fn execute(
        &self,
        index: &Arc<Index>,
        job: Job,
        options: &RunOptions,
    ) -> Result<FxHashMap<usize, Outcome>> {
        let report = index.row(job.rows[0]).document.path.clone();
        let shelter = self.blocking(move |this| Shelter::new(this.project.clone(), report)).await?;
        // Adapters that take an output path get a private one: nobody else can have written it,
        // and the project's own raw run stays whole.
        let scratch = tempfile::tempdir().map_err(Error::io(Path::new("a temporary directory")))?;
        let private = scratch.path().join("raw-run.json");
        let before = ([&private].into_iter().chain(&job.raw_runs))
            .map(|path| (path.clone(), Stamp::of(path).ok()))
            .collect_vec();
        let started = Millis::now();
        let finished =
            process::run(&job.invocation, &job.directory, &private, options.timeout).await;

        let (index, refresh_report) = (index.clone(), options.refresh_report);
        self.blocking(move |this| {
            let written = before
                .iter()
                .find(|(path, stamp)| Stamp::of(path).is_ok_and(|now| Some(now) != *stamp));
            let fresh = match written {
                Some((path, _)) => FreshRun::read(&this.project, path, started),
                None => Err(Error::Request(merge::NO_RAW_RUN.into())),
            };
            drop(shelter);
            this.conclude(&index, &job, &finished, fresh, refresh_report)
        })
        .await
    }

    fn conclude(
        &self,
        index: &Index,
        job: &Job,
        finished: &Finished,
        fresh: Result<FreshRun>,
        refresh_report: bool,
    ) -> Result<FxHashMap<usize, Outcome>> {
        let document = index.row(job.rows[0]).document;
        let requested =
            job.rows.iter().map(|row| index.row(*row).scenario.id.as_str()).collect_vec();
        let results =
            fresh.as_ref().map(|fresh| fresh.pair(document, &requested)).unwrap_or_default();
        let some_test_failed = fresh.as_ref().is_ok_and(FreshRun::has_failures);
        let refresh = Refresh::from(match &fresh {
            _ if !refresh_report => Err(merge::DISABLED.to_owned()),
            Ok(fresh) => {
                self.merge(&document.path, fresh, &requested).map_err(|error| error.to_string())
            }
            Err(error) => Err(error.to_string()),
        });
        let tests_ran = job.framework.reports_tests(&finished.stdout)
            || job.framework.reports_tests(&finished.stderr);
        let succeeded = finished.exit_code == Some(0);
        let is_shared = job.rows.len() > 1;

        let (mut outcomes, mut failures) = (FxHashMap::default(), Vec::new());
        for (&row, id) in job.rows.iter().zip(&requested) {
            let status = results.get(id).map(|result| result.status);
            let (ok, error) = match status {
                _ if finished.aborted.is_some() => (false, finished.aborted.as_deref()),
                Some(Status::Passed) => (succeeded || is_shared && some_test_failed, None),
                Some(Status::Failed) => (false, None),
                Some(Status::Skipped | Status::Pending) => {
                    (false, Some("The test is skipped or only planned: it did not run."))
                }
                None if is_shared => continue,
                None if tests_ran && job.invocation.is_exact => (succeeded, None),
                None if tests_ran => (
                    false,
                    Some("Tests ran, but nothing shows that this scenario's was one of them."),
                ),
                None => (
                    false,
                    Some(
                        "No test ran. It may be renamed, skipped or unable to load: see the output.",
                    ),
                ),
            };
            let is_unrecorded =
                !ok && tests_ran && !succeeded && status.is_none() && refresh_report;
            if ok || is_unrecorded {
                failures.push(((*id).to_owned(), is_unrecorded.then(Millis::now)));
            }
            let outcome = Outcome {
                framework: Some(job.framework.name()),
                status,
                ok,
                error: error.map(str::to_owned),
                exit_code: finished.exit_code,
                command: job.invocation.program.clone(),
                args: job.invocation.args.clone(),
                refresh: refresh.clone(),
                ..Outcome::about(index.row(row))
            };
            outcomes.insert(row, outcome);
        }
        // A shared process's output is given once, with its first failure if it has one.
        let speaker = job
            .rows
            .iter()
            .filter(|row| outcomes.contains_key(row))
            .min_by_key(|row| outcomes[row].ok);
        if let Some(outcome) = speaker.and_then(|row| outcomes.get_mut(row)) {
            outcome.stdout.clone_from(&finished.stdout);
            outcome.stderr.clone_from(&finished.stderr);
        }
        self.note_unrecorded_failures(&failures)?;
        Ok(outcomes)
    }
}
