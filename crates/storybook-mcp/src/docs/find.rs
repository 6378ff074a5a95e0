//! One entry by id or name, across sources, or a reply that helps to find it.

use itertools::Itertools;
use storybook_catalog::{Entry, Lookup, render, text::shorten};

use crate::{Call, Loaded, ToolError};

const CANDIDATES_SHOWN: usize = 12;

/// The entry that `name` means. The first source to know the name answers, and the reply notes
/// which others know it too.
pub fn entry<'a>(
    name: &str,
    sources: &'a [Loaded<'a>],
    call: &Call,
) -> Result<(&'a Loaded<'a>, Entry<'a>), ToolError> {
    let quoted = || format!("{:?}", shorten(name, 100));
    let mut answers = sources
        .iter()
        .map(|loaded| (loaded, loaded.catalog.lookup(name)))
        .filter(|(_, lookup)| *lookup != Lookup::Missing)
        .collect_vec();
    // An exact id in any source beats a name in an earlier one.
    answers
        .sort_by_key(|(_, lookup)| !matches!(lookup, Lookup::Found(entry) if entry.id() == name));
    match &answers[..] {
        [(loaded, Lookup::Found(entry)), others @ ..] => {
            if call.is_composed() {
                let others = others.iter().map(|(other, _)| &other.source.id).join(", ");
                let also = if others.is_empty() {
                    others
                } else {
                    format!(" Also in: {others}; pass storybookId for that one.")
                };
                call.note(format!("{} is from source `{}`.{also}", entry.id(), loaded.source.id));
            }
            Ok((loaded, *entry))
        }
        [(loaded, Lookup::Ambiguous(entries)), ..] => {
            let lines = entries
                .iter()
                .take(CANDIDATES_SHOWN)
                .map(|&entry| line(loaded, entry, call))
                .join("\n");
            let more = if entries.len() > CANDIDATES_SHOWN {
                format!(" (the first {CANDIDATES_SHOWN})")
            } else {
                String::new()
            };
            Err(ToolError::new(format!(
                "{} is ambiguous: {} entries have that name. Ask by id{more}:\n{lines}",
                quoted(),
                entries.len()
            )))
        }
        _ => {
            let near = sources.iter().flat_map(|loaded| {
                loaded.catalog.suggest(name).into_iter().map(move |entry| line(loaded, entry, call))
            });
            let near = near.take(CANDIDATES_SHOWN).join("\n");
            let next = if near.is_empty() {
                "Describe what you need to search-documentation.".to_owned()
            } else {
                format!("Closest matches:\n{near}")
            };
            let problems = sources
                .iter()
                .map(|loaded| render::problems(&loaded.catalog.diagnostics))
                .filter(|text| !text.is_empty());
            Err(ToolError::new(
                std::iter::once(format!("Component or docs entry not found: {}. {next}", quoted()))
                    .chain(problems)
                    .join("\n\n"),
            ))
        }
    }
}

/// An entry's line in a list, with its source when there are several.
pub(super) fn line(loaded: &Loaded<'_>, entry: Entry<'_>, call: &Call) -> String {
    let line = render::entry_line(entry);
    if call.is_composed() { format!("{line} [storybookId: {}]", loaded.source.id) } else { line }
}
