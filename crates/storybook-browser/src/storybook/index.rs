//! The stories that a Storybook serves.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Deserialize;
use storybook_catalog::{EntryKind, IndexEntry};
use url::Url;

use super::Storybook;
use crate::{Error, Result};

/// Storybook's `index.json`.
#[derive(Deserialize)]
pub(crate) struct Index {
    #[serde(default)]
    v: u32,
    entries: IndexMap<String, IndexEntry>,
}

impl Index {
    pub(crate) async fn fetch(storybook: &Storybook, url: &Url) -> Result<Self> {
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
            return Err(Error::Index(lines.take(12).collect::<Vec<_>>().join("\n")));
        }
        if !status.is_success() {
            return Err(unreachable(format!("index.json gave {status}")));
        }
        serde_json::from_str(&body)
            .map_err(|_| unreachable("index.json is not a story index".into()))
    }

    pub(crate) fn into_stories(self) -> Vec<IndexEntry> {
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

/// Whether some story is served from a file that was not read from source.
pub(crate) fn has_other_files(served: &[IndexEntry], from_source: &[IndexEntry]) -> bool {
    !files_of(served).is_subset(&files_of(from_source))
}

/// `served`, brought up to date with the entries read from source: a dev server indexes a saved file a moment late.
pub(crate) fn with_unindexed(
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
