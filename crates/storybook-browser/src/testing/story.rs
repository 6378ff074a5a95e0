//! The test of one story.

use std::time::{Duration, Instant};

use chrono::Utc;
use itertools::Itertools;
use storybook_catalog::IndexEntry;

use super::{StoryResult, TestOptions, Verdict};
use crate::preview::{Lease, Overrides};
use crate::{Failure, Phase, Visit};

impl Visit<'_> {
    /// Tests the story and takes it off the page.
    ///
    /// Vitest cleans a story up when the next one of its file begins, and fails that one if it throws. `debt` carries
    /// such an error from one story to the next.
    pub(super) async fn test_story(
        &self,
        tab: &mut Lease,
        story: &IndexEntry,
        options: &TestOptions,
        debt: &mut Option<Failure>,
    ) -> StoryResult {
        if let Some(failure) = debt.clone() {
            // A hook's cleanup is tried again for each story. An unmount is not.
            debt.take_if(|failure| failure.phase == Phase::Unmount);
            let result = StoryResult::new(story, Verdict::Failed, Duration::ZERO);
            return StoryResult { failure: Some(failure), ..result };
        }
        let mut result = self.run_story(tab, story, options).await;
        if !tab.is_lost()
            && let Some(mut failure) = tab.end_story().await
        {
            tab.retire();
            if matches!(failure.phase, Phase::Unmount | Phase::Cleanup) {
                result
                    .console_errors
                    .push(format!("Its {} threw: {}", failure.phase, failure.message));
                failure.message = format!("Left over from {}: {}", story.id, failure.message);
                *debt = Some(failure);
            } else {
                result.verdict = Verdict::Failed;
                result.failure.get_or_insert(failure);
            }
        }
        result
    }

    async fn run_story(
        &self,
        tab: &mut Lease,
        story: &IndexEntry,
        options: &TestOptions,
    ) -> StoryResult {
        let started = Instant::now();
        let mut outcome = tab
            .show(story, &Overrides { a11y: options.a11y, play: true, ..Overrides::default() })
            .await;
        let mut a11y_unavailable = None;
        if outcome.awaits_axe {
            match self.browser.axe_script().await {
                Ok(script) => outcome = tab.audit(script).await,
                Err(reason) => a11y_unavailable = Some(reason.to_owned()),
            }
        }
        let inaccessible = outcome
            .a11y
            .as_ref()
            .is_some_and(|report| report.enforced && !report.violations.is_empty());
        let verdict = if outcome.failure.is_some() || inaccessible {
            Verdict::Failed
        } else {
            Verdict::Passed
        };
        let errors = outcome.console.into_iter().filter(|message| message.level == "error");
        StoryResult {
            steps: outcome.steps,
            failure: outcome.failure,
            console_errors: errors.map(|message| message.text).collect(),
            a11y: outcome.a11y,
            a11y_unavailable,
            ..StoryResult::new(story, verdict, started.elapsed())
        }
    }
}

impl StoryResult {
    /// A result that ends now and has no details yet.
    pub fn new(story: &IndexEntry, verdict: Verdict, duration: Duration) -> Self {
        Self {
            story: story.clone(),
            verdict,
            finished_at: Utc::now(),
            duration,
            steps: Vec::new(),
            failure: None,
            console_errors: Vec::new(),
            a11y: None,
            a11y_unavailable: None,
        }
    }

    /// Why the story failed, in a few lines: its error, or the accessibility rules that it breaks.
    pub fn reason(&self) -> Option<String> {
        let broken_rules = || {
            let rules = self.a11y.iter().flat_map(|report| &report.violations);
            let rules = rules.map(|violation| format!("{} ({})", violation.rule, violation.help));
            format!("Accessibility violations: {}", rules.format("; "))
        };
        let error = self.failure.as_ref().map(|failure| failure.message.clone());
        (self.verdict == Verdict::Failed).then(|| error.unwrap_or_else(broken_rules))
    }
}
