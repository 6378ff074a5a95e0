//! Lists of stories, one line per story file.

use std::collections::HashMap;

use itertools::Itertools;
use storybook_catalog::{Catalog, EntryKind, IndexEntry, text::counted};

/// Story files get their stories' ids until this many have been given; the rest get a count.
const MAX_IDS: usize = 50;

pub(super) struct Listing<'a> {
    by_file: HashMap<&'a str, Vec<&'a IndexEntry>>,
    ids_left: usize,
    is_abridged: bool,
}

impl<'a> Listing<'a> {
    pub(super) fn new(catalog: &'a Catalog) -> Self {
        let stories = catalog.index.iter().filter(|entry| entry.kind == EntryKind::Story);
        Self {
            by_file: stories.into_group_map_by(|entry| entry.import_path.as_str()),
            ids_left: MAX_IDS,
            is_abridged: false,
        }
    }

    /// The stories of a file, spelt as the index spells it.
    pub(super) fn stories(&self, file: &str) -> &[&'a IndexEntry] {
        self.by_file.get(file).map_or(&[], Vec::as_slice)
    }

    /// The line for a story file, and the stories whose ids it gives.
    pub(super) fn line(&mut self, file: &str) -> (String, Vec<&'a IndexEntry>) {
        let stories = self.stories(file).to_vec();
        let Some(first) = stories.first() else {
            return (format!("- {file}: no readable stories"), stories);
        };
        if self.ids_left == 0 {
            self.is_abridged = true;
            return (format!("- {} ({})", first.component_id(), stories.len()), Vec::new());
        }
        let (given, rest) = stories.split_at(stories.len().min(MAX_IDS));
        self.ids_left = self.ids_left.saturating_sub(given.len());
        self.is_abridged |= !rest.is_empty();
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        (
            format!(
                "- {} ({file}): {}{more}",
                first.title,
                given.iter().map(|story| &story.id).join(", ")
            ),
            given.to_vec(),
        )
    }

    /// How to get the ids that were left out, if any were.
    pub(super) fn advice(&self, documentation_tool: &str) -> Option<String> {
        self.is_abridged.then(|| format!("Further lines give a component's id and its number of stories; {documentation_tool} lists their ids."))
    }
}

pub(super) fn stories(count: usize) -> String {
    counted(count, "story", "stories")
}

/// Some of a list of files, and how many more there are.
pub(super) fn some_of(files: &[String]) -> String {
    const SHOWN: usize = 8;
    let shown = files.iter().take(SHOWN).join(", ");
    if files.len() > SHOWN { format!("{shown} and {} more", files.len() - SHOWN) } else { shown }
}
