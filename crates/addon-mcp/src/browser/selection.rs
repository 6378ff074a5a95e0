//! Which stories a test run is about.

use std::{collections::HashSet, str::FromStr};

use itertools::Itertools;
use storybook_catalog::{
    IndexEntry,
    text::{nearest, path_segments, shorten},
};
use storybook_mcp::ToolError;

use super::stage::{Showing, Stage};
use crate::dev::selector::Selector;

/// The stories to test. Each part that is set narrows the others; with none, it is all stories tagged `test`.
#[derive(Debug, Clone, Default)]
pub struct TestSelection {
    pub(crate) stories: Option<Vec<Selector>>,
    /// Parts of story files' paths, in any case.
    pub files: Vec<String>,
    /// Only the stories that changes reach: those in the working tree, and with a git ref also those since it.
    pub changed: Option<Option<String>>,
    /// Only this share of the files.
    pub shard: Option<Shard>,
}

/// One of several equal shares of the story files, written `2/3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|it| (1..=it.count).contains(&it.number))
            .ok_or("expected NUMBER/COUNT, from 1/3 to 3/3 for three shards")
    }
}

impl Shard {
    /// Files are dealt in order of their paths, so that every machine arrives at the same shares.
    fn keep(self, stories: &mut Vec<&IndexEntry>) {
        let files = stories.iter().map(|story| story.import_path.clone()).sorted().dedup();
        let ours: HashSet<_> = files.skip(self.number - 1).step_by(self.count).collect();
        stories.retain(|story| ours.contains(&story.import_path));
    }
}

impl TestSelection {
    /// Only the stories with these ids.
    #[must_use]
    pub fn story_ids(self, ids: impl IntoIterator<Item = String>) -> Self {
        Self { stories: Some(ids.into_iter().map(Selector::id).collect()), ..self }
    }

    /// The stories, and a sentence for each thing that was asked for and cannot run.
    pub(super) async fn apply(
        &self,
        stage: &Stage,
        showing: &Showing<'_>,
    ) -> Result<(Vec<IndexEntry>, Vec<String>), ToolError> {
        let all = showing.visit.stories();
        let (mut stories, mut not_run): (Vec<_>, Vec<_>) = match &self.stories {
            Some(selectors) => {
                selectors.iter().map(|selector| showing.resolve(selector)).partition_result()
            }
            None => (all.iter().filter(|story| story.has_tag("test")).collect(), Vec::new()),
        };
        stories = stories.into_iter().unique_by(|story| &story.id).collect();
        if self.stories.is_none() {
            let testable = stories.clone();
            let unmatched =
                self.files.iter().filter(|part| !testable.iter().any(|story| is_in(story, part)));
            not_run.extend(unmatched.map(|part| no_such_file(part, all)));
            if all.iter().all(|story| !story.has_tag("test")) {
                not_run.push("The Storybook has no story tagged `test`.".to_owned());
            }
            let is_wanted = |problem: &&str| {
                let problem = problem.to_lowercase();
                self.files.is_empty()
                    || self.files.iter().any(|part| problem.contains(&normalize(part)))
            };
            not_run.extend(showing.visit.index_problem().filter(is_wanted).map(str::to_owned));
        }

        let changed = match &self.changed {
            Some(since) => Some(stage.changed_story_ids(since.as_deref()).await?),
            None => None,
        };
        let (mut kept, left): (Vec<_>, Vec<_>) = stories.into_iter().partition(|story| {
            (self.files.is_empty() || self.files.iter().any(|part| is_in(story, part)))
                && changed.as_ref().is_none_or(|ids| ids.contains(&story.id))
        });
        if self.stories.is_some() {
            not_run.extend(
                left.iter()
                    .map(|story| format!("{} is ruled out by `files` or `changed`.", story.id)),
            );
        }
        if let Some(shard) = self.shard {
            shard.keep(&mut kept);
        }
        Ok((kept.into_iter().cloned().collect(), not_run))
    }
}

fn normalize(path: &str) -> String {
    path_segments(path).into_iter().skip_while(|segment| *segment == "..").join("/").to_lowercase()
}

/// Whether `part` is in the path of the story's file, or is that file's absolute path.
fn is_in(story: &IndexEntry, part: &str) -> bool {
    let (file, part) = (normalize(&story.import_path), normalize(part));
    file.contains(&part) || part.ends_with(&format!("/{file}"))
}

fn no_such_file(part: &str, all: &[IndexEntry]) -> String {
    if all.iter().any(|story| is_in(story, part)) {
        return format!("No story in {:?} is tagged `test`.", shorten(part, 200));
    }
    let stem = |path: &str| {
        normalize(path)
            .rsplit('/')
            .next()
            .and_then(|name| name.split('.').next())
            .unwrap_or_default()
            .to_owned()
    };
    let files = all.iter().map(|story| story.import_path.as_str()).unique();
    let near = nearest(&stem(part), files, |file| stem(file), 3).join(", ");
    let hint = if near.is_empty() { near } else { format!(" Closest: {near}") };
    format!("No story file matches {:?}.{hint}", shorten(part, 200))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn story(file: &str) -> IndexEntry {
        IndexEntry { import_path: file.to_owned(), ..IndexEntry::default() }
    }

    #[test]
    fn files_match_in_any_case_and_by_absolute_path() {
        let button = story("../../packages/ui/Button.stories.tsx");
        for part in ["button", "./packages/UI", r"C:\repo\packages\ui\Button.stories.tsx"] {
            assert!(is_in(&button, part), "{part}");
        }
        for part in ["Button.tsx", "/repo/old-packages/ui/Button.stories.tsx"] {
            assert!(!is_in(&button, part), "{part}");
        }
    }

    #[test]
    fn shards_share_out_every_file_once() {
        let all = ["c", "a", "a", "b", "d"].map(story);
        let shard = |text: &str| {
            let mut stories = all.iter().collect();
            text.parse::<Shard>().unwrap().keep(&mut stories);
            stories.iter().map(|story| &story.import_path).join("")
        };
        assert_eq!(["1/3", "2/3", "3/3", "5/5"].map(shard), ["aad", "b", "c", ""]);
        for wrong in ["0/3", "4/3", "1/0", "1", "a/b"] {
            assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
        }
    }
}
