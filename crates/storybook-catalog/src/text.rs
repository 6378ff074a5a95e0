//! Small operations on names, paths and prose.

use std::borrow::Cow;

use itertools::Itertools;

pub use crate::search::words::split as words;

/// The text on one line, with single spaces and no control characters.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .join(" ")
}

/// At most `limit` bytes of the text, ending at a word where it can, with `…` if it was cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))];
    let end = head.rfind(' ').filter(|&space| space > limit / 2).unwrap_or(head.len());
    format!("{}…", head[..end].trim_end_matches([',', ';', ':', ' '])).into()
}

/// The first sentence of some prose, on one line of at most `limit` bytes.
pub fn first_sentence(text: &str, limit: usize) -> String {
    let paragraph = one_line(text.trim().split("\n\n").next().unwrap_or_default());
    let ends_here = |&(at, _): &(usize, &str)| {
        !paragraph[..at].ends_with(".g") && !paragraph[..at].ends_with(".e")
    };
    let end =
        paragraph.match_indices(". ").find(ends_here).map_or(paragraph.len(), |(at, _)| at + 1);
    shorten(&paragraph[..end], limit).into_owned()
}

/// `3 stories`, `1 story`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Only the letters and digits, lower-cased, so that `date-picker` equals `DatePicker`.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Up to `limit` candidates whose name is close to `wanted`, closest first.
pub fn nearest<T, N: AsRef<str>>(
    wanted: &str,
    candidates: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> N,
    limit: usize,
) -> Vec<T> {
    const CLOSE: f64 = 0.6;
    let wanted = fold(&shorten(wanted, 200));
    let closeness = |candidate: &T| {
        let name = fold(name(candidate).as_ref());
        let (short, long) =
            if name.len() < wanted.len() { (&name, &wanted) } else { (&wanted, &name) };
        let edits = strsim::osa_distance(short, long) as f64;
        let alike = 1.0 - edits / long.chars().count().max(1) as f64;
        if short.len() >= 3 && long.contains(short.as_str()) {
            alike.max(CLOSE + alike / 10.0)
        } else {
            alike
        }
    };
    candidates
        .into_iter()
        .map(|candidate| (closeness(&candidate), candidate))
        .filter(|(score, _)| *score >= CLOSE)
        .sorted_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
        .take(limit)
        .collect()
}

/// The segments of a path written with either slash, with `.` and `..` applied.
/// A `..` that has nothing to cancel stays.
pub fn path_segments(path: &str) -> Vec<&str> {
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments
}

/// The last part of a title: `Button` for `Forms/Button`.
pub fn title_leaf(title: &str) -> &str {
    title.rsplit('/').next().unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_does_not_end_at_an_abbreviation() {
        assert_eq!(first_sentence("A mark, e.g. a\ndot. More.", 90), "A mark, e.g. a dot.");
        assert_eq!(first_sentence("Größere Schaltflächen überall", 24), "Größere Schaltfläc…");
    }

    #[test]
    fn near_names_come_closest_first() {
        let names = ["IconButton", "Button", "Table"];
        assert_eq!(nearest("buton", names, |name| *name, 5), ["Button"]);
        assert_eq!(nearest("button", names, |name| *name, 5), ["Button", "IconButton"]);
    }
}
