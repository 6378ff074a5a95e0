//! Focused runs: from scenarios to test processes, and from their results back into the report.

mod framework;
mod launcher;
mod locate;
mod merge;
mod outcome;
mod process;
mod select;
pub(crate) mod shelter;
mod suite;

use std::sync::Arc;
use std::time::Duration;

pub use framework::Framework;
use itertools::Itertools;
use outcome::{Outcome, Refresh};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::covers::check_globs;
use crate::index::Index;
use crate::model::Status;
use crate::query::Item;
use crate::{Error, Page, Reply, Result, Scenarios, Session, StoryRunner};

const STATIC_BUILD: &str = "Ran in a static build: rebuild it to test edits.";

/// A scenario's row, or why it has none.
type Lookup = Result<usize, String>;

/// Which scenarios to run.
#[derive(Clone, Debug)]
pub enum Selection {
    /// The one with this id or title. The reply is its outcome.
    One(String),
    /// Those with these ids or titles. The reply is `{outcomes}`.
    Many(Vec<String>),
    /// Those that cover these paths. The reply is `{paths, matched, outcomes}`.
    Covering(Vec<String>),
}

/// How to run them.
#[derive(Clone, Debug)]
pub struct RunOptions {
    /// The report that names the scenarios, and the session that follows it.
    pub session: Session,
    /// The runner; by default inferred from the test file and its package.
    pub framework: Option<Framework>,
    /// Where to run; by default the report's project root.
    pub cwd: Option<String>,
    /// Where the runner's reporter writes its raw run, if not in a default location.
    pub raw_run: Option<String>,
    /// Whether to merge the results into the report.
    pub refresh_report: bool,
    /// How long one test process may take.
    pub timeout: Duration,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            session: Session::default(),
            framework: None,
            cwd: None,
            raw_run: None,
            refresh_report: true,
            timeout: Duration::from_secs(300),
        }
    }
}

impl Scenarios {
    /// Runs the selected scenarios' tests. Dropping the future ends every process it started.
    pub async fn run(
        &self,
        selection: Selection,
        options: RunOptions,
        stories: &dyn StoryRunner,
        page: Page,
    ) -> Result<Reply> {
        let (session, asked) = (options.session.clone(), selection.clone());
        let (index, found) = self.blocking(move |this| this.select(&session, &asked)).await?;
        let (story_rows, suite_rows): (Vec<usize>, Vec<usize>) =
            found.iter().flatten().copied().unique().partition(|row| index.row(*row).is_story());

        let is_single = matches!(selection, Selection::One(_));
        let mut by_row = self.run_suite(&index, &suite_rows, &options, is_single).await?;
        by_row.extend(self.run_stories(&index, &story_rows, &options, stories).await);
        let session = options.session.clone();
        // The tests have run, so their outcomes are worth more than an error here.
        if let Err(error) = self.blocking(move |this| this.take_stock(&session)).await {
            self.project.warn(error.to_string());
        }

        let outcomes = (found.iter())
            .map(|found| found.clone().map_or_else(Outcome::not_found, |row| by_row[&row].clone()))
            .collect_vec();
        Ok(match selection {
            Selection::One(_) => {
                outcome::single(outcomes, |fields| self.with_warnings(fields), page)
            }
            Selection::Many(_) => {
                outcome::batch(self.with_warnings(json!({})), None, outcomes, page)
            }
            Selection::Covering(paths) => {
                let mut fields = self.with_warnings(json!({ "paths": paths }));
                if outcomes.is_empty() {
                    fields["note"] = "No scenario covers these paths, so nothing ran.".into();
                } else {
                    let index = index.clone();
                    let uncovered =
                        move |this: &Self| json!(index.uncovered(&this.project, &paths));
                    let uncovered = self.blocking(uncovered).await;
                    if uncovered != json!([]) {
                        fields["uncoveredPaths"] = uncovered;
                    }
                }
                let matched = found.iter().flatten().map(|row| Item::new(index.row(*row), page));
                outcome::batch(fields, Some(&mut { matched }), outcomes, page)
            }
        })
    }

    fn take_stock(&self, session: &Session) -> Result<Arc<Index>> {
        let (index, _) = self.observe(session, false)?;
        self.witness(&index)?;
        Ok(index)
    }

    fn select(
        &self,
        session: &Session,
        selection: &Selection,
    ) -> Result<(Arc<Index>, Vec<Lookup>)> {
        let index = self.take_stock(session)?;
        let found = match selection {
            Selection::One(name) => vec![index.find(name)],
            Selection::Many(names) => names.iter().map(|name| index.find(name)).collect(),
            Selection::Covering(paths) => {
                check_globs(paths).map_err(Error::Request)?;
                index.covering(&self.project, paths).into_iter().map(Ok).collect()
            }
        };
        Ok((index, found))
    }

    async fn run_stories(
        &self,
        index: &Index,
        rows: &[usize],
        options: &RunOptions,
        runner: &dyn StoryRunner,
    ) -> Vec<(usize, Outcome)> {
        if rows.is_empty() {
            return Vec::new();
        }
        let ids = rows.iter().map(|row| index.row(*row).scenario.id.clone()).collect_vec();
        let run = tokio::time::timeout(options.timeout, runner.run(&ids)).await;
        let (stories, run) =
            match run.unwrap_or_else(|_| Err(process::timeout_message(options.timeout))) {
                Ok(finished) => finished,
                Err(error) => {
                    return rows
                        .iter()
                        .map(|&row| (row, Outcome::not_run(index.row(row), &error)))
                        .collect();
                }
            };
        let results: FxHashMap<_, _> =
            run.results.iter().map(|result| (result.id.clone(), result.clone())).collect();
        let caveat = if run.is_static_build { STATIC_BUILD } else { "" };
        let recorded = if options.refresh_report {
            self.blocking(move |this| this.record_stories(&stories, Some(&run))).await
        } else {
            Err(Error::Request(merge::DISABLED.into()))
        };
        let outcome = |(&row, id): (&usize, String)| {
            let Some(result) = results.get(&id) else {
                return (
                    row,
                    Outcome::not_run(index.row(row), "The Storybook did not run this story."),
                );
            };
            let ok = result.status == Status::Passed;
            let refresh = Refresh::from(recorded.as_ref().map(|()| vec![id.clone()]));
            let outcome = Outcome {
                framework: Some("storybook"),
                status: Some(result.status),
                ok,
                exit_code: Some(i32::from(!ok)),
                command: "run-story-tests".into(),
                args: vec![id],
                stdout: caveat.into(),
                stderr: result.error.iter().chain(&result.stack).join("\n"),
                refresh,
                ..Outcome::about(index.row(row))
            };
            (row, outcome)
        };
        rows.iter().zip(ids).map(outcome).collect()
    }
}
