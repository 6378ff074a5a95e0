//! Markdown for a reader that pays for every byte.

mod api;
mod component;
mod listing;
mod paging;
mod props;

use std::fmt::Display;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::{one_line, printable};
pub use component::{Briefs, component_brief, story};
pub(crate) use component::{component, doc};
pub(crate) use listing::listing;
pub use listing::{entry_line, problems};
pub use paging::{Page, page};

/// Code in a fence that nothing inside it can close.
pub fn fenced(language: &str, code: &str) -> String {
    let code = &printable(code);
    let fence = "`".repeat(longest_backticks(code).max(2) + 1);
    let is_name = |c: char| c.is_alphanumeric() || "+#-".contains(c);
    let language = language.split(|c| !is_name(c)).next().unwrap_or_default();
    format!("{fence}{language}\n{}\n{fence}", code.trim_matches(['\n', '\r']).trim_end())
}

/// Code on one line, between backticks that nothing inside it can close.
pub fn inline_code(code: &str) -> String {
    let marks = "`".repeat(longest_backticks(code) + 1);
    let gap = if marks.len() > 1 { " " } else { "" };
    format!("{marks}{gap}{}{gap}{marks}", one_line(code))
}

fn longest_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// The fence that is open after this line, given the one that was open before it.
fn fence_after<'a>(open: Option<&'a str>, line: &'a str) -> Option<&'a str> {
    let line = line.trim();
    let Some(mark) = line.chars().next().filter(|c| ['`', '~'].contains(c)) else { return open };
    let (run, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    match open {
        Some(fence) if run.starts_with(fence) && rest.is_empty() => None,
        None if run.len() >= 3 && !rest.contains('`') => Some(run),
        _ => open,
    }
}

/// Whether the line would make a heading of the one above it.
fn is_underline(line: &str) -> bool {
    line.starts_with(['=', '-']) && line.trim_end().chars().all_equal()
}

/// Blocks with a blank line between them. Empty ones leave no trace.
#[derive(Debug, Default)]
struct Blocks {
    text: String,
    /// Reference matter that few readers need, each text with the label that it goes by.
    appendix: IndexMap<String, String>,
    said: Said,
}

/// What a reply already holds, and need not repeat.
#[derive(Debug, Default)]
struct Said {
    /// Each line of props, with the component that had it first.
    props: FxHashMap<String, String>,
    /// Each long type, with the component and prop that had it first.
    long_types: FxHashMap<String, (String, String)>,
    /// The definitions that had their turn among the types that no prop names.
    inner_types: FxHashSet<String>,
    /// The definition that was last written for each type's name.
    types: FxHashMap<String, String>,
}

impl Said {
    /// The component that had this line before `owner`.
    fn by_another(&mut self, line: String, owner: &str) -> Option<String> {
        let first = self.props.entry(line).or_insert_with(|| owner.to_owned());
        (first != owner).then(|| first.clone())
    }
}

impl Blocks {
    fn push(&mut self, block: impl Display) {
        let block = printable(&block.to_string());
        if !block.trim().is_empty() {
            self.text.push_str(if self.text.is_empty() { "" } else { "\n\n" });
            self.text.push_str(block.trim_end());
        }
    }

    fn heading(&mut self, level: usize, text: impl Display) {
        self.push(format_args!("{} {}", "#".repeat(level.min(6)), one_line(&text.to_string())));
    }

    /// Somebody's Markdown, with its headings moved down and any open fence closed, so that it
    /// cannot pass for, or swallow, what follows.
    fn prose(&mut self, markdown: &str, demote_by: usize) {
        let mut text = String::with_capacity(markdown.len());
        let mut open = None;
        // First, since a fence could hide behind a character that `push` takes out.
        let markdown = printable(markdown);
        for mut line in markdown.trim().lines() {
            let bare = line.trim_start_matches(' ');
            if open.is_none() && line.len() - bare.len() < 4 {
                let title = bare.trim_start_matches('#');
                let level = bare.len() - title.len();
                if level > 0 && title.chars().next().is_none_or(char::is_whitespace) {
                    text.push_str(&"#".repeat(demote_by.min(6_usize.saturating_sub(level))));
                    line = bare;
                } else if is_underline(bare) && !text.ends_with("\n\n") {
                    text.push('\n');
                }
            }
            open = fence_after(open, line);
            text.push_str(line);
            text.push('\n');
        }
        self.push(text + open.unwrap_or_default());
    }

    /// Puts text in the appendix, unless it is there, and gives its label.
    fn append(&mut self, name: &str, text: String) -> String {
        let label = format!("{} #{}", one_line(name), self.appendix.len() + 1);
        self.appendix.entry(text).or_insert(label).clone()
    }

    fn write_appendix(&mut self) {
        let lists =
            self.appendix.drain(..).map(|(text, label)| format!("{label}:{text}")).join("\n");
        if !lists.is_empty() {
            self.push(format_args!("{}\n{}", paging::OWN_PAGE, fenced("", &lists)));
        }
    }

    fn note(&mut self, label: &str, text: &str) {
        self.push(format_args!("> **{label}:** {}", one_line(text)));
    }
}
