//! Storybook stories as scenarios, in a report of their own so that no other tool's is touched.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures::future::BoxFuture;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::ids::{self, UniqueIds};
use crate::model::{Feature, Millis, Report, Scenario, Status, Step};
use crate::store::WriteLock;
use crate::{Error, Result, Scenarios, Session};

pub(crate) const REPORT_FILE: &str = ".storybook-mcp/stories.story-report.json";

const ACCESSIBILITY_STEP: &str = "the story passes its accessibility checks";

/// A story that the project has now.
#[derive(Clone, Debug, Default)]
pub struct Story {
    /// The story's id, which is also the scenario's.
    pub id: String,
    /// The story's name.
    pub name: String,
    /// The title of its component.
    pub title: String,
    /// Its file, from the project's root.
    pub source_file: String,
    /// The line that it starts on.
    pub source_line: Option<u32>,
    /// Its tags.
    pub tags: Vec<String>,
    /// The files it reaches, from the project's root.
    pub covers: Arc<[String]>,
    /// Whether test runs leave it out.
    pub excluded: bool,
    /// Why its file cannot be read. It then stands in for the file's stories, which are unknown.
    pub problem: Option<Unreadable>,
}

/// Why the stories of a file are not known from its source.
#[derive(Clone, Debug)]
pub struct Unreadable {
    /// The file, the place and the cause.
    pub message: String,
    /// Whether it does not parse. Other files, such as Svelte's, a running Storybook may index.
    pub is_broken: bool,
}

/// One finished run of some or all stories.
#[derive(Clone, Debug)]
pub struct StoryRun {
    /// When it began or, for a static build, when that was made.
    pub started: SystemTime,
    /// Whether the stories came from a static build.
    pub is_static_build: bool,
    /// Whether the accessibility checks were on.
    pub checked_accessibility: bool,
    /// A result for each story it reached.
    pub results: Vec<StoryResult>,
}

/// How one story fared.
#[derive(Clone, Debug, Default)]
pub struct StoryResult {
    /// The story's id.
    pub id: String,
    /// The outcome.
    pub status: Status,
    /// How long it took.
    pub duration: Duration,
    /// Why it failed.
    pub error: Option<String>,
    /// Where it failed.
    pub stack: Option<String>,
    /// Whether it failed on accessibility alone.
    pub is_inaccessible: bool,
    /// Whether it breaks accessibility rules that do not fail it.
    pub has_accessibility_warnings: bool,
    /// Whether it called `console.error`.
    pub has_console_errors: bool,
    /// What its play function did.
    pub steps: Vec<PlayStep>,
}

/// One `step()` of a play function.
#[derive(Clone, Debug, Default)]
pub struct PlayStep {
    /// Its label.
    pub text: String,
    /// Its outcome.
    pub status: Status,
    /// How long it took.
    pub duration: Duration,
}

/// Runs stories, for scenarios that came from them.
pub trait StoryRunner: Sync {
    /// Runs the stories `ids`, and returns every story of the project with the run. It records
    /// nothing. An error says why nothing could run.
    fn run<'a>(
        &'a self,
        ids: &'a [String],
    ) -> BoxFuture<'a, Result<(Vec<Story>, StoryRun), String>>;
}

impl Scenarios {
    /// Whether the stories belong in the default view: they have been recorded before, or the
    /// project has no other results.
    pub fn follows_stories(&self) -> bool {
        self.project.root.join(REPORT_FILE).exists() || !self.has_suite_results()
    }

    /// Makes the stories' report list exactly `stories`, each with its latest result: from `run`,
    /// else from before, else pending.
    pub fn record_stories(&self, stories: &[Story], run: Option<&StoryRun>) -> Result<()> {
        let path = self.project.resolve(REPORT_FILE)?;
        let lock = WriteLock::acquire(&self.project, &path)?;
        let document = match self.document(&path) {
            Ok(document) => Some(document),
            Err(Error::Malformed { reason, .. }) => {
                lock.set_aside(&self.project, &reason).map(|()| None)?
            }
            Err(error) if error.is_missing_file() => None,
            Err(error) => return Err(error),
        };
        let empty = Report::default();
        let before = document.as_ref().map_or(&empty, |document| &document.report);
        let mut report = self.story_report(before, stories, run);
        if report.features != before.features {
            report.features.iter_mut().for_each(Feature::gather_covers);
            lock.write_json(&report)?;
        }
        drop(lock);
        if run.is_some() {
            let (index, _) = self.observe(&Session::default(), false).or_else(|_| {
                // A suite's unreadable report is for its own queries to complain about.
                self.observe(&Session { report: Some(REPORT_FILE.into()), name: None }, false)
            })?;
            self.witness(&index)?;
        }
        Ok(())
    }

    fn story_report(&self, before: &Report, stories: &[Story], run: Option<&StoryRun>) -> Report {
        let results: FxHashMap<&str, _> =
            run.iter().flat_map(|run| &run.results).map(|r| (&*r.id, r)).collect();
        let earlier: FxHashMap<&str, _> = before.scenarios().map(|s| (&*s.id, s)).collect();

        let mut features = IndexMap::<&str, Feature>::new();
        let mut feature_ids = UniqueIds::default();
        for story in stories.iter().sorted_by_key(|story| (&story.source_file, story.source_line)) {
            let in_same_file = || {
                let features =
                    before.features.iter().filter(|it| it.source_file == story.source_file);
                features.flat_map(|it| &it.scenarios)
            };
            let is_for_storybook = story.problem.as_ref().is_some_and(|it| !it.is_broken);
            let was_indexed = || in_same_file().next().is_some_and(|first| !is_unreadable(first));
            if is_for_storybook && run.is_none() && was_indexed() {
                continue;
            }
            let earlier = earlier.get(&*story.id).copied();
            let result = run.zip(results.get(&*story.id).copied());
            let scenario = scenario(story, result, earlier);
            let feature = features.entry(&story.source_file).or_insert_with(|| Feature {
                id: feature_ids.claim(&ids::feature_id(&story.source_file)),
                title: story.title.clone(),
                source_file: story.source_file.clone(),
                ..Feature::default()
            });
            feature.scenarios.push(scenario);
            if story.problem.is_some() {
                // A slip of the keyboard deletes no story.
                feature.scenarios.extend(in_same_file().filter(|it| it.status.ran()).cloned());
            }
        }

        // Only a running Storybook knows the stories that its addons index.
        if run.is_none() {
            for feature in &before.features {
                if self.project.root.join(&feature.source_file).is_file()
                    && !feature.scenarios.iter().any(is_unreadable)
                {
                    features.entry(&feature.source_file).or_insert_with(|| feature.clone());
                }
            }
        }
        features.sort_keys();
        let (started, finished) =
            match run.map(|run| Millis::from(run.started)).filter(|at| *at >= before.started_at_ms)
            {
                Some(started) => (started, Millis::now()),
                None => (before.started_at_ms, before.finished_at_ms),
            };
        Report::new(".".into(), started, finished, features.into_values().collect())
    }
}

/// The story with its latest result.
fn scenario(
    story: &Story,
    new: Option<(&StoryRun, &StoryResult)>,
    earlier: Option<&Scenario>,
) -> Scenario {
    let new = new.filter(|(run, result)| earlier.is_none_or(|it| supersedes(run, result, it)));
    let outcome = match (new, &story.problem, earlier) {
        (Some((run, result)), ..) => {
            let has_accessibility_warnings = match run.checked_accessibility {
                true => result.has_accessibility_warnings,
                false => earlier.is_some_and(|it| it.has_accessibility_warnings),
            };
            Scenario {
                started_at_ms: Some(run.started.into()),
                has_accessibility_warnings,
                ..outcome(result)
            }
        }
        (_, Some(problem), _) => {
            Scenario { error_message: Some(problem.message.clone()), ..Scenario::default() }
        }
        _ if story.excluded => Scenario { status: Status::Skipped, ..Scenario::default() },
        (.., Some(earlier)) if earlier.status.ran() => earlier.clone(),
        _ => Scenario::default(),
    };
    // A kept result still depends on what its run reached, though that be deleted since.
    let covers = match outcome.covers.as_ref().filter(|then| **then != story.covers) {
        Some(then) => story.covers.iter().chain(&**then).sorted().dedup().cloned().collect(),
        None => story.covers.clone(),
    };
    let mut scenario = Scenario {
        title: story.name.clone(),
        tags: story.tags.clone(),
        source_line: story.source_line,
        covers: Some(covers),
        ..outcome
    };
    scenario.identify(story.id.clone());
    scenario
}

/// Whether a scenario of the stories' report stands in for a file that cannot be read.
pub(crate) fn is_unreadable(scenario: &Scenario) -> bool {
    scenario.status == Status::Pending && scenario.error_message.is_some()
}

fn supersedes(run: &StoryRun, result: &StoryResult, earlier: &Scenario) -> bool {
    // Of two overlapping runs, the one that started later saw the newer code.
    let is_newer = earlier.started_at_ms <= Some(run.started.into());
    let was_inaccessible = earlier.steps.last().is_some_and(|step| step.text == ACCESSIBILITY_STEP);
    is_newer && (run.checked_accessibility || !was_inaccessible || result.status != Status::Passed)
}

fn outcome(result: &StoryResult) -> Scenario {
    let step = |keyword: &str, text: &str, status, duration: Duration| Step {
        keyword: keyword.into(),
        text: text.into(),
        status,
        duration_ms: duration.into(),
        ..Step::default()
    };
    let keywords = std::iter::once("When").chain(std::iter::repeat("And"));
    let mut steps: Vec<Step> = keywords
        .zip(&result.steps)
        .map(|(keyword, play)| step(keyword, &play.text, play.status, play.duration))
        .collect();
    let is_unexplained =
        result.status == Status::Failed && steps.iter().all(|s| s.status != Status::Failed);
    if steps.is_empty() || is_unexplained {
        let text =
            if result.is_inaccessible { ACCESSIBILITY_STEP } else { "the story renders and plays" };
        steps.push(step("Then", text, result.status, Duration::ZERO));
    }
    Scenario {
        status: result.status,
        duration_ms: result.duration.into(),
        error_message: result.error.clone(),
        error_stack: result.stack.clone(),
        has_console_errors: result.has_console_errors,
        steps,
        ..Scenario::default()
    }
}
