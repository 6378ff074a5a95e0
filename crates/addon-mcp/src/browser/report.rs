//! A test run as text: the verdict first, then what to fix.

use std::fmt::Write;

use itertools::Itertools;
use storybook_browser::{StoryResult, TestRun, Verdict};
use storybook_catalog::text::{one_line, shorten};

use super::findings::{
    MESSAGE_BYTES, count_rule, describe_failure, describe_rule, grouped, id_list,
};

/// Beyond this many stories, what fails nothing is only counted.
const LARGE_RUN: usize = 40;
/// Kept back from the budget for headings and for naming what is left out.
const RESERVE: usize = 4000;

/// A finished run, and what was asked for but could not be part of it.
#[derive(Debug, Clone)]
pub struct TestReport {
    /// The stories that were found.
    pub run: TestRun,
    /// A sentence for each selector that matched nothing, and for story files that do not parse.
    pub not_run: Vec<String>,
}

/// How much is said about what passed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// Only how many.
    #[default]
    Minimal,
    /// How many in each file.
    Default,
    /// Every story's id.
    Verbose,
}

/// A heading and its items, each with the stories that it is about.
struct Section<'a> {
    heading: &'static str,
    items: Vec<(Vec<&'a str>, String)>,
}

impl TestReport {
    /// Whether a story failed, or something that was asked for did not run.
    pub fn has_failed(&self) -> bool {
        !self.not_run.is_empty() || self.run.count(Verdict::Passed) < self.run.stories.len()
    }

    /// The report in about `budget` bytes at most. What does not fit is named.
    pub fn to_text(&self, detail: Detail, budget: usize) -> String {
        let mut text = [self.verdict()].into_iter().chain(self.accessibility()).join("\n");
        if self.run.built_at.is_some() && !self.run.stories.is_empty() {
            text.push_str("\nThis is a static build: edits made since it was built are not in it.");
        }
        let is_brief = detail == Detail::Minimal && self.run.stories.len() > LARGE_RUN;
        let sections = [
            self.missing(),
            self.failures(),
            self.violations(true, false),
            self.violations(false, is_brief),
            self.noise(is_brief),
            self.passing(detail),
        ];
        for Section { heading, items } in
            sections.iter().filter(|section| !section.items.is_empty())
        {
            let _ = write!(text, "\n\n## {heading}");
            let mut left_out = Vec::new();
            for (ids, item) in items {
                if text.len() + item.len() > budget.saturating_sub(RESERVE) {
                    left_out.push(ids);
                } else {
                    let _ = write!(text, "\n{item}");
                }
            }
            if !left_out.is_empty() {
                let ids =
                    id_list(&left_out.iter().copied().flatten().copied().unique().collect_vec());
                let _ = write!(
                    text,
                    "\n\n{} more did not fit; run fewer stories to see them. {ids}",
                    left_out.len()
                );
            }
        }
        text
    }

    fn verdict(&self) -> String {
        let [failed, passed, skipped] =
            [Verdict::Failed, Verdict::Passed, Verdict::Skipped].map(|it| self.run.count(it));
        let word = match (failed, passed) {
            (0, 0) if !self.has_failed() => {
                return "Nothing ran: the selection holds no story.".to_owned();
            }
            (0, 0) => return "Nothing ran.".to_owned(),
            (1.., _) => "Failed",
            _ if self.has_failed() => "Incomplete",
            _ => "Passed",
        };
        let counts = [
            (failed, "failed"),
            (passed, "passed"),
            (skipped, "skipped"),
            (self.not_run.len(), "not run"),
        ];
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        format!("{word}: {} in {:.2} s.", counts.format(", "), self.run.duration.as_secs_f32())
    }

    fn accessibility(&self) -> Option<String> {
        let stories = &self.run.stories;
        if let Some(reason) = stories.iter().find_map(|result| result.a11y_unavailable.as_ref()) {
            return Some(format!("Accessibility: not checked, because {reason}"));
        }
        let reports = stories.iter().filter_map(|result| result.a11y.as_ref()).collect_vec();
        let broken = |enforced| {
            reports.iter().filter(|it| it.enforced == enforced && !it.violations.is_empty()).count()
        };
        let found = [(broken(true), "violations"), (broken(false), "warnings")];
        let found = found
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} with {what}"))
            .join(", ");
        let found = if found.is_empty() { "no violations" } else { &found };
        match reports.len() {
            0 => (self.run.count(Verdict::Passed) > 0)
                .then(|| "Accessibility: not checked.".to_owned()),
            checked => Some(format!("Accessibility: {checked} checked, {found}.")),
        }
    }

    fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &StoryResult> {
        self.run.stories.iter().filter(move |result| result.verdict == verdict)
    }

    fn missing(&self) -> Section<'_> {
        let unmatched = self
            .not_run
            .iter()
            .map(|why| (Vec::new(), format!("- {}", shorten(why, MESSAGE_BYTES))));
        let skipped = self.with_verdict(Verdict::Skipped).map(|result| {
            (
                vec![&*result.story.id],
                format!("- {} is skipped: it lacks the `test` tag.", result.story.id),
            )
        });
        Section { heading: "Not Run", items: unmatched.chain(skipped).collect() }
    }

    /// One broken component fails many stories in the same way, which is said once.
    fn failures(&self) -> Section<'_> {
        let failed =
            self.run.stories.iter().filter_map(|result| Some((result, result.failure.as_ref()?)));
        let groups = grouped(failed.map(|(result, failure)| {
            (
                (
                    failure.phase.to_string(),
                    &failure.message,
                    failure.places.first().map(ToString::to_string),
                ),
                (result, failure),
            )
        }));
        let items = groups.into_values().map(|group| {
            let (first, failure) = group[0];
            let ids = group.iter().map(|(result, _)| &*result.story.id).collect_vec();
            let mut text = format!("\n### {}\n{}", ids[0], describe_failure(&first.story, failure));
            for error in first.console_errors.iter().unique().take(3) {
                let _ = write!(text, "\nConsole error: {}", shorten(&one_line(error), 300));
            }
            if ids.len() > 1 {
                let _ = write!(text, "\nFailing in the same way: {}", id_list(&ids[1..]));
            }
            (ids, text)
        });
        Section { heading: "Failing Stories", items: items.collect() }
    }

    fn violations(&self, enforced: bool, is_brief: bool) -> Section<'_> {
        let found = self.run.stories.iter().flat_map(|result| {
            let violations = result
                .a11y
                .iter()
                .filter(|report| report.enforced == enforced)
                .flat_map(|it| &it.violations);
            violations.map(|violation| (&violation.rule, (&*result.story.id, violation)))
        });
        let describe = if is_brief { count_rule } else { describe_rule };
        let items = grouped(found)
            .into_values()
            .map(|rule| (rule.iter().map(|(id, _)| *id).collect(), describe(&rule)));
        let heading = match (enforced, is_brief) {
            (true, _) => "Accessibility Violations",
            (false, false) => "Accessibility Warnings",
            (false, true) => "Accessibility Warnings (run fewer stories for details)",
        };
        Section { heading, items: items.collect() }
    }

    fn noise(&self, is_brief: bool) -> Section<'_> {
        let errors = self.with_verdict(Verdict::Passed).flat_map(|result| {
            result
                .console_errors
                .iter()
                .map(|error| (shorten(&one_line(error), 300).into_owned(), &*result.story.id))
        });
        let heading = "Console Errors in Passing Stories";
        if is_brief {
            let ids = errors.map(|(_, id)| id).dedup().collect_vec();
            let text = format!("Run them alone to read the errors: {}", id_list(&ids));
            return Section {
                heading,
                items: Vec::from_iter((!ids.is_empty()).then_some((ids, text))),
            };
        }
        let items = grouped(errors).into_iter().map(|(error, ids)| {
            let ids = ids.into_iter().dedup().collect_vec();
            let text = format!("- {}: {error}", id_list(&ids));
            (ids, text)
        });
        Section { heading, items: items.collect() }
    }

    fn passing(&self, detail: Detail) -> Section<'_> {
        let passed = self.with_verdict(Verdict::Passed).map(|result| &result.story);
        let (heading, lines) = match detail {
            Detail::Minimal => ("", Vec::new()),
            Detail::Default => {
                let files = grouped(passed.map(|story| (&story.import_path, ())));
                (
                    "Story Files",
                    files
                        .iter()
                        .map(|(file, stories)| format!("- {file}: {} passed", stories.len()))
                        .collect(),
                )
            }
            Detail::Verbose => {
                ("Passing Stories", passed.map(|story| format!("- {}", story.id)).collect())
            }
        };
        Section { heading, items: lines.into_iter().map(|line| (Vec::new(), line)).collect() }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use storybook_browser::{A11yReport, Failure, Phase, Violation, ViolationNode};
    use storybook_catalog::IndexEntry;

    use super::*;

    fn report(messages: impl Iterator<Item = String>) -> TestReport {
        let stories = messages.enumerate().map(|(number, message)| {
            let story = IndexEntry { id: format!("story--{number}"), ..IndexEntry::default() };
            let failure = Some(Failure::new(Phase::Render, message));
            StoryResult { failure, ..StoryResult::new(&story, Verdict::Failed, Duration::ZERO) }
        });
        let run = TestRun {
            started_at: Default::default(),
            duration: Duration::ZERO,
            built_at: None,
            a11y: true,
            stories: stories.collect(),
        };
        TestReport { run, not_run: Vec::new() }
    }

    #[test]
    fn one_cause_is_told_once() {
        let text = report(std::iter::repeat_n("Button broke".to_owned(), 500))
            .to_text(Detail::Minimal, 16_000);
        assert_eq!(text.matches("Button broke").count(), 1);
        assert!(text.starts_with("Failed: 500 failed") && text.ends_with(" more"), "{text}");
    }

    #[test]
    fn a_large_run_only_counts_its_warnings() {
        let text = |count| {
            let mut report = report(std::iter::repeat_n(String::new(), count));
            for result in &mut report.run.stories {
                let nodes = vec![ViolationNode { html: "<img>".into(), ..Default::default() }];
                let violation = Violation { rule: "image-alt".into(), nodes, ..Default::default() };
                result.a11y =
                    Some(A11yReport { violations: vec![violation], ..Default::default() });
                result.console_errors = vec!["Mind the key".into()];
                (result.verdict, result.failure) = (Verdict::Passed, None);
            }
            report.to_text(Detail::Minimal, 16_000)
        };
        let (small, large) = (text(2), text(100));
        assert!(small.contains("<img>") && small.contains("Mind the key"), "{small}");
        assert!(large.contains("- image-alt: 100 stories, such as story--0"), "{large}");
        assert!(!large.contains("<img>") && !large.contains("Mind the key"), "{large}");
    }

    #[test]
    fn many_causes_stay_within_the_budget_and_the_rest_are_counted() {
        let text = report((0..500).map(|number| format!("{number} ").repeat(999)))
            .to_text(Detail::Verbose, 16_000);
        let shown = text.matches("### ").count();
        assert!(
            text.len() <= 16_000 && text.contains(&format!("{} more did not fit", 500 - shown)),
            "{text}"
        );
    }
}
