//! A line for each entry.

use itertools::Itertools;

use super::Blocks;
use crate::{
    Catalog, Diagnostic, Entry, mdx,
    text::{counted, first_sentence, one_line, shorten},
};

const SUMMARY_BYTES: usize = 90;

pub(crate) fn listing(catalog: &Catalog, with_stories: bool) -> String {
    let mut out = Blocks::default();
    out.push(problems(&catalog.diagnostics));
    out.heading(1, "Components");
    let lines = catalog.components.iter().flat_map(|component| {
        let stories = component.stories.iter().filter(|_| with_stories);
        let stories =
            stories.map(|story| format!("  - {} ({})", one_line(&story.name), one_line(&story.id)));
        std::iter::once(entry_line(Entry::Component(component))).chain(stories)
    });
    out.push(if catalog.components.is_empty() { "None.".to_owned() } else { { lines }.join("\n") });
    if !catalog.docs.is_empty() {
        out.heading(1, "Docs");
        out.push(catalog.docs.iter().map(|doc| entry_line(Entry::Doc(doc))).join("\n"));
    }
    out.text
}

/// `- Button (forms-button): Triggers an action.`
pub fn entry_line(entry: Entry<'_>) -> String {
    let is_deprecated =
        matches!(entry, Entry::Component(component) if component.deprecated.is_some());
    let mark = if is_deprecated { " [deprecated]" } else { "" };
    let summary = summary(entry);
    let colon = if summary.is_empty() { "" } else { ": " };
    format!("- {} ({}){mark}{colon}{summary}", one_line(entry.label()), one_line(entry.id()))
}

/// What an entry is, in a few words. Empty when it does not say.
fn summary(entry: Entry<'_>) -> String {
    let text = match entry {
        Entry::Component(component) if !component.summary.is_empty() => &component.summary,
        Entry::Component(component) => &component.description,
        // Without `<Meta summary>`, Storybook makes one from the page's start, heading and all.
        Entry::Doc(doc) if !doc.summary.is_empty() && !doc.summary.starts_with('#') => &doc.summary,
        Entry::Doc(doc) => mdx::opening_paragraph(&doc.content),
    };
    let prose = text.lines().skip_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let sentence = first_sentence(&{ prose }.join("\n"), SUMMARY_BYTES);
    if sentence == entry.label() { String::new() } else { sentence }
}

/// The first few things that could not be read, and how many there are. Empty when there are none.
pub fn problems(diagnostics: &[Diagnostic]) -> String {
    const SHOWN: usize = 5;
    if diagnostics.is_empty() {
        return String::new();
    }
    let count = counted(diagnostics.len(), "problem", "problems");
    let first = if diagnostics.len() > SHOWN {
        format!(" (the first {SHOWN}; the status page has all)")
    } else {
        String::new()
    };
    let mut lines = diagnostics
        .iter()
        .take(SHOWN)
        .map(|problem| shorten(&one_line(&problem.to_string()), 400).into_owned());
    format!("> Incomplete: {count} in reading this source{first}:\n> - {}", lines.join("\n> - "))
}
