//! The stories that a Storybook serves.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use storybook_catalog::{EntryKind, IndexEntry};
use url::Url;

use super::Storybook;
use crate::{Error, Result};

/// For this long after a save, a dev server's index may still describe the old files.
pub(super) const INDEX_LAG: Duration = Duration::from_secs(5);
/// It usually has caught up by then.
const USUAL_INDEX_LAG: Duration = Duration::from_millis(1500);

/// Storybook's `index.json`.
#[derive(Deserialize)]
struct Index {
    #[serde(default)]
    v: u32,
    entries: IndexMap<String, IndexEntry>,
}

/// The stories that a Storybook lists.
pub(super) struct Served {
    pub(super) url: Url,
    pub(super) stories: Vec<IndexEntry>,
    /// Why it lists none, which one bad file is enough for.
    pub(super) problem: Option<String>,
}

impl Served {
    pub(super) async fn fetch(storybook: &Storybook, url: Url) -> Result<Self> {
        let unreachable = |cause: String| Error::StorybookUnreachable {
            url: format!("{}{}", url.origin().ascii_serialization(), url.path()),
            cause,
        };
        let silent = |error: reqwest::Error| {
            unreachable(
                if error.is_timeout() { "the request timed out" } else { "the connection failed" }
                    .into(),
            )
        };
        let response =
            storybook.http().get(format!("{url}index.json")).send().await.map_err(silent)?;
        let status = response.status();
        let body = response.text().await.map_err(silent)?;
        if status == reqwest::StatusCode::INTERNAL_SERVER_ERROR {
            let lines = body.lines().filter(|line| !line.trim_start().starts_with("at "));
            return Ok(Self { url, stories: Vec::new(), problem: Some(lines.take(12).join("\n")) });
        }
        if !status.is_success() {
            return Err(unreachable(format!("index.json gave {status}")));
        }
        let index: Index = serde_json::from_str(&body)
            .map_err(|_| unreachable("index.json is not a story index".into()))?;
        Ok(Self { url, stories: index.into_stories(), problem: None })
    }

    /// Whether to ask again, because the files as read from source cannot stand in for what may be a stale answer.
    pub(super) fn may_be_behind(&self, from_source: &[IndexEntry], saved_at: SystemTime) -> bool {
        let age = saved_at.elapsed().unwrap_or_default();
        match &self.problem {
            // It blames a file that can be read now.
            Some(problem) => {
                age < INDEX_LAG
                    && from_source.iter().any(|entry| problem.contains(&entry.import_path))
            }
            // Only the dev server knows about some files, such as Svelte's.
            None => age < USUAL_INDEX_LAG && self.has_other_files(from_source),
        }
    }

    /// Whether some story is served from a file that was not read from source.
    pub(super) fn has_other_files(&self, from_source: &[IndexEntry]) -> bool {
        !files_of(&self.stories).is_subset(&files_of(from_source))
    }
}

impl Index {
    fn into_stories(self) -> Vec<IndexEntry> {
        let mut stories: Vec<_> =
            self.entries.into_values().filter(|entry| entry.kind == EntryKind::Story).collect();
        // Older indexes were written before stories had the `test` tag by default.
        if self.v < 5 {
            stories.iter_mut().for_each(|story| story.tags.push("test".to_owned()));
        }
        stories
    }
}

fn files_of(entries: &[IndexEntry]) -> HashSet<&str> {
    entries.iter().map(|entry| entry.import_path.as_str()).collect()
}

/// `served`, brought up to date with the entries read from source: a dev server indexes a saved file a moment late.
pub(super) fn with_unindexed(
    served: Vec<IndexEntry>,
    from_source: &[IndexEntry],
) -> Vec<IndexEntry> {
    let read_files = files_of(from_source);
    let others: Vec<_> = served
        .into_iter()
        .filter(|entry| !read_files.contains(entry.import_path.as_str()))
        .collect();
    // A server started from another folder names the same files differently, and only its own names can be imported.
    let other_ids: HashSet<&str> = others.iter().map(|entry| entry.id.as_str()).collect();
    let read = from_source
        .iter()
        .filter(|entry| entry.kind == EntryKind::Story && !other_ids.contains(&*entry.id));
    let mut stories: Vec<_> = read.cloned().collect();
    stories.extend(others);
    stories
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: &str, file: &str) -> IndexEntry {
        IndexEntry { id: id.into(), import_path: file.into(), ..IndexEntry::default() }
    }

    #[test]
    fn source_wins_only_for_the_files_it_has_read() {
        let served = vec![
            entry("a--old", "./a.ts"),
            entry("b--one", "./b.svelte"),
            entry("c--one", "./app/c.ts"),
        ];
        let from_source = [entry("a--new", "./a.ts"), entry("c--one", "./c.ts")];
        assert_eq!(
            with_unindexed(served, &from_source),
            [
                entry("a--new", "./a.ts"),
                entry("b--one", "./b.svelte"),
                entry("c--one", "./app/c.ts")
            ]
        );
    }
}
