//! Markdown for a reader that pays for every byte.

mod api;
mod component;
mod listing;
mod paging;

use std::fmt::Display;

pub(crate) use component::{component, doc};
pub use component::{component_brief, story};
pub(crate) use listing::listing;
pub use listing::{entry_line, problems, summary};
pub use paging::{Page, page};

/// Code in a fence that nothing inside it can close.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_matches(['\n', '\r']).trim_end())
}

/// The fence that is open after this line, given the one that was open before it.
pub(crate) fn fence_after<'a>(open: Option<&'a str>, line: &'a str) -> Option<&'a str> {
    let line = line.trim();
    let Some(mark) = line.chars().next().filter(|c| ['`', '~'].contains(c)) else { return open };
    let (run, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    match open {
        Some(fence) if run.starts_with(fence) && rest.is_empty() => None,
        None if run.len() >= 3 && !rest.contains('`') => Some(run),
        _ => open,
    }
}

/// Blocks with a blank line between them. Empty ones leave no trace.
#[derive(Debug, Default)]
struct Blocks {
    text: String,
    /// Unions too long to stand among the props, each with the name that it goes by there.
    long_unions: Vec<(String, String)>,
}

impl Blocks {
    fn push(&mut self, block: impl Display) {
        let mut block = block.to_string();
        // `call` prints this to a terminal, where an escape code is a command.
        block.retain(|c| !c.is_control() || c == '\n' || c == '\t');
        if !block.trim().is_empty() {
            self.text.push_str(if self.text.is_empty() { "" } else { "\n\n" });
            self.text.push_str(block.trim_end());
        }
    }

    fn heading(&mut self, level: usize, text: impl Display) {
        self.push(format_args!(
            "{} {}",
            "#".repeat(level.min(6)),
            crate::text::one_line(&text.to_string())
        ));
    }

    /// Somebody's Markdown, with its headings moved down and any open fence closed, so that it
    /// cannot pass for, or swallow, what follows.
    fn prose(&mut self, markdown: &str, demote_by: usize) {
        let mut text = String::with_capacity(markdown.len());
        let mut open = None;
        for line in markdown.trim().lines() {
            let level = line.len() - line.trim_start_matches('#').len();
            if open.is_none() && level > 0 && line[level..].starts_with(' ') {
                text.push_str(&"#".repeat(demote_by.min(6_usize.saturating_sub(level))));
            }
            open = fence_after(open, line);
            text.push_str(line);
            text.push('\n');
        }
        self.push(text + open.unwrap_or_default());
    }

    fn note(&mut self, label: &str, text: &str) {
        self.push(format_args!("> **{label}:** {}", crate::text::one_line(text)));
    }
}
