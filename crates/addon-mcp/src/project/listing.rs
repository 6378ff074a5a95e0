//! Lists of stories, one line per story file.

use std::collections::HashMap;

use itertools::Itertools;
use storybook_catalog::{
    Catalog, EntryKind, IndexEntry,
    text::{counted, one_line},
};

/// Story files get their stories' ids until this many have been given; the rest get a count.
const MAX_IDS: usize = 50;
/// A reply is paged between lines.
const COUNTS_PER_LINE: usize = 20;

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

    /// A line for each story file with its ids, and then the others with their numbers of stories.
    /// Beside them come the stories whose ids they give.
    pub(super) fn lines<'f>(
        &mut self,
        files: impl IntoIterator<Item = &'f String>,
    ) -> (Vec<String>, Vec<&'a IndexEntry>) {
        let (mut lines, mut given, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for file in files {
            let stories = self.by_file.get(file.as_str()).map_or(&[][..], Vec::as_slice);
            match stories.first() {
                None => lines.push(format!("- {file}: no readable stories")),
                Some(first) if self.ids_left == 0 => {
                    counts.push(format!("{} ({})", first.component_id(), stories.len()));
                }
                Some(first) => {
                    let (named, rest) = stories.split_at(stories.len().min(MAX_IDS));
                    let ids = named.iter().map(|story| story.id.clone());
                    let more = (!rest.is_empty()).then(|| format!("{} more", rest.len()));
                    lines.push(format!(
                        "- {} ({file}): {}",
                        first.title,
                        ids.chain(more).join(", ")
                    ));
                    self.ids_left = self.ids_left.saturating_sub(named.len());
                    self.is_abridged |= !rest.is_empty();
                    given.extend(named);
                }
            }
        }
        self.is_abridged |= !counts.is_empty();
        lines.extend(
            counts.chunks(COUNTS_PER_LINE).map(|counts| format!("- {}", counts.join(", "))),
        );
        (lines.iter().map(|line| one_line(line)).collect(), given)
    }

    /// How to get the ids that were left out, if any were.
    pub(super) fn advice(&self, documentation_tool: &str) -> Option<String> {
        self.is_abridged.then(|| format!("An id with a number is a component with that many stories; {documentation_tool} lists their ids."))
    }
}

pub(super) fn stories(count: usize) -> String {
    counted(count, "story", "stories")
}

/// Some of a list of files, and how many more there are.
pub(super) fn some_of(files: &[String]) -> String {
    const SHOWN: usize = 8;
    let shown = one_line(&files.iter().take(SHOWN).join(", "));
    if files.len() > SHOWN { format!("{shown} and {} more", files.len() - SHOWN) } else { shown }
}
