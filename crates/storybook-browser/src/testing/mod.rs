//! Story tests: render, play function and accessibility.

mod result;
mod story;

use std::time::{Duration, Instant};

use chrono::Utc;
use futures::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use itertools::Itertools;
use storybook_catalog::IndexEntry;

pub use self::result::{A11yReport, StoryResult, TestRun, Verdict, Violation, ViolationNode};
use crate::preview::Wanted;
use crate::{Phase, Result, Visit};

/// How often a file starts over: to confirm a failure, or because its code changed under it.
const MAX_RESTARTS: usize = 4;

/// How stories are tested.
#[derive(Debug, Clone)]
pub struct TestOptions {
    /// Whether axe runs, for the stories whose parameters allow it.
    pub a11y: bool,
    /// Whether each file gets a newly loaded page. Otherwise pages are cleaned and reused, which is much faster.
    pub isolate: bool,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self { a11y: true, isolate: false }
    }
}

impl Visit<'_> {
    /// Tests `stories`, several files at a time, and calls `on_result` with each result once it is final.
    ///
    /// The results also become the [latest](crate::StoryBrowser::latest_results).
    pub async fn test(
        &self,
        stories: &[IndexEntry],
        options: &TestOptions,
        on_result: impl Fn(&StoryResult) + Sync,
    ) -> Result<TestRun> {
        let (started_at, started) = (Utc::now(), Instant::now());
        let mut files: IndexMap<&str, Vec<&IndexEntry>> = IndexMap::new();
        for story in stories {
            files.entry(&story.import_path).or_default().push(story);
        }
        let on_result = &on_result;
        let tests: Vec<_> = files
            .into_values()
            .enumerate()
            .map(|(position, stories)| async move {
                let results = self.test_file(stories, options).await?;
                results.iter().for_each(on_result);
                Result::<_>::Ok((position, results))
            })
            .collect();
        let mut files: Vec<_> =
            stream::iter(tests).buffer_unordered(self.pool().size()).try_collect().await?;
        files.sort_by_key(|(position, _)| *position);
        let run = TestRun {
            started_at,
            duration: started.elapsed(),
            built_at: self.pool().built_at(),
            a11y: options.a11y,
            stories: files.into_iter().flat_map(|(_, results)| results).collect(),
        };
        self.browser.record(&run);
        Ok(run)
    }

    /// Runs the stories of one file in order, in one page for as long as that page lasts.
    async fn test_file(
        &self,
        stories: Vec<&IndexEntry>,
        options: &TestOptions,
    ) -> Result<Vec<StoryResult>> {
        let (stories, skipped): (Vec<_>, Vec<_>) =
            stories.into_iter().partition(|story| story.has_tag("test"));
        let mut results = Vec::new();
        let mut restarts = 0;
        while let Some(first) = stories.get(results.len()) {
            let mut tab = self
                .lease(Wanted { story: first, pristine: options.isolate || restarts > 0 })
                .await?;
            let may_restart = restarts < MAX_RESTARTS;
            let settled = results.len();
            let (mut in_doubt, mut debt) = (false, None);
            for story in &stories[settled..] {
                let result = self.test_story(&mut tab, story, options, &mut debt).await;
                let phase = result.failure.as_ref().map(|failure| failure.phase);
                in_doubt =
                    result.verdict == Verdict::Failed && tab.doubts(phase).await && may_restart;
                // A file that hangs while it loads would do so for each of its stories.
                let alike = if phase == Some(Phase::Import) && tab.is_lost() {
                    &stories[results.len() + 1..]
                } else {
                    &[]
                };
                let alike = alike
                    .iter()
                    .map(|story| StoryResult { story: (*story).clone(), ..result.clone() })
                    .collect_vec();
                results.push(result);
                results.extend(alike);
                if in_doubt || tab.is_lost() {
                    break;
                }
            }
            let code_changed = tab.release().await;
            if in_doubt || (code_changed && may_restart) {
                results.truncate(settled);
                restarts += 1;
            }
        }
        results.extend(
            skipped
                .into_iter()
                .map(|story| StoryResult::new(story, Verdict::Skipped, Duration::ZERO)),
        );
        Ok(results)
    }
}
