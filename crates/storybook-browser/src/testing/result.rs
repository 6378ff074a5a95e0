use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use storybook_catalog::IndexEntry;

use crate::{Failure, Step};

/// One finished run of story tests.
#[derive(Debug, Clone)]
pub struct TestRun {
    /// When the run began.
    pub started_at: DateTime<Utc>,
    /// How long all of it took.
    pub duration: Duration,
    /// When the Storybook was built, if it is a static build. It holds no edits made since.
    pub built_at: Option<DateTime<Utc>>,
    /// Whether accessibility was checked, where the stories' parameters allow it.
    pub a11y: bool,
    /// One result for each story asked for, file by file.
    pub stories: Vec<StoryResult>,
}

impl TestRun {
    /// How many stories have `verdict`.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.stories.iter().filter(|story| story.verdict == verdict).count()
    }

    /// Whether something ran and every story asked for passed.
    pub fn passed(&self) -> bool {
        !self.stories.is_empty() && self.count(Verdict::Passed) == self.stories.len()
    }
}

/// How a story's test ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It rendered, played and has no accessibility violation at the `error` level.
    Passed,
    /// It has a [`Failure`], or a violation at the `error` level.
    Failed,
    /// It did not run, because it lacks the `test` tag.
    Skipped,
}

/// The test of one story.
#[derive(Debug, Clone)]
pub struct StoryResult {
    /// The story.
    pub story: IndexEntry,
    /// How it ended.
    pub verdict: Verdict,
    /// When it ended.
    pub finished_at: DateTime<Utc>,
    /// How long it took.
    pub duration: Duration,
    /// The `step`s that its play function began, in order.
    pub steps: Vec<Step>,
    /// What went wrong. A story that fails only on accessibility has none.
    pub failure: Option<Failure>,
    /// What it wrote with `console.error`.
    pub console_errors: Vec<String>,
    /// What axe found. None if the check was off or the story failed before it.
    pub a11y: Option<A11yReport>,
    /// Why the accessibility check could not run although it was on.
    pub a11y_unavailable: Option<String>,
}

/// What axe found in one story.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct A11yReport {
    /// Whether violations fail the story (`parameters.a11y.test` is `error`) or are warnings (`todo`).
    pub enforced: bool,
    /// The rules that were broken.
    pub violations: Vec<Violation>,
    /// How many rules passed.
    pub passes: usize,
    /// How many rules need a person to decide.
    pub incomplete: usize,
}

/// One broken axe rule.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Violation {
    /// The rule's id, such as `button-name`.
    pub rule: String,
    /// `minor`, `moderate`, `serious` or `critical`.
    pub impact: String,
    /// What the rule demands, in one sentence.
    pub help: String,
    /// The elements that break it.
    pub nodes: Vec<ViolationNode>,
}

/// An element that breaks a rule.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct ViolationNode {
    /// A CSS selector for it.
    pub selector: String,
    /// Its opening HTML.
    pub html: String,
    /// The components that wrote it, innermost first, where the framework tells.
    pub components: Vec<String>,
    /// How to put it right.
    pub fix: String,
}
