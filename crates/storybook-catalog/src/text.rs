//! Small operations on names, paths and prose.

use std::{borrow::Cow, sync::LazyLock};

use itertools::Itertools;
use regex::{Captures, Regex};

/// The text on one line, with single spaces and no control characters.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .join(" ")
}

/// The text without control characters but line feeds and tabs. To a terminal they are commands.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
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
    let paragraph = one_line(&text.trim().lines().take_while(|it| !it.trim().is_empty()).join(" "));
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

/// The word with its first letter in upper case.
pub fn capitalized(word: &str) -> String {
    let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
    initial.to_uppercase() + rest
}

/// Only the letters and digits, lower-cased, so that `date-picker` equals `DatePicker`.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Splits at anything but letters and digits, and inside camelCase: `OTPInput` gives `OTP`, `Input`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let (word, rest) = run.split_at(first_word_end(run));
            run = rest;
            (!word.is_empty()).then_some(word)
        })
    })
}

fn first_word_end(run: &str) -> usize {
    let mut characters = run.char_indices().peekable();
    let mut previous = None::<char>;
    while let Some((at, character)) = characters.next() {
        let starts_lower = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
        // Scripts without spaces or case are matched a character at a time.
        let is_ideograph = |c: char| c >= '\u{3040}';
        let breaks = |previous: char| {
            character.is_uppercase() && (previous.is_lowercase() || starts_lower)
                || is_ideograph(character)
                || is_ideograph(previous)
        };
        if previous.is_some_and(breaks) {
            return at;
        }
        previous = Some(character);
    }
    run.len()
}

/// The [`words`] of a name in lower case: `otp` and `input` for `OTPInput`.
pub fn lowercase_words(name: &str) -> Vec<String> {
    words(name).map(str::to_lowercase).collect()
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

/// JSON in which half of an emoji is U+FFFD. JavaScript leaves such halves when it cuts a string, and writes them as
/// escapes that no Rust string can hold.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let escapes = r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})";
        Regex::new(&format!("(?i-u){escapes}")).expect("the pattern is valid")
    });
    if !json.contains(r"\ud") && !json.contains(r"\uD") {
        return json.into();
    }
    ESCAPE.replace_all(json, |found: &Captures| {
        found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_does_not_end_at_an_abbreviation() {
        assert_eq!(first_sentence("A mark, e.g. a\ndot. More.", 90), "A mark, e.g. a dot.");
        assert_eq!(first_sentence("A mark\r\n\r\nMore", 90), "A mark");
        assert_eq!(first_sentence("Größere Schaltflächen überall", 24), "Größere Schaltfläc…");
    }

    #[test]
    fn names_split_into_words() {
        assert_eq!(
            words("OTPInput, date-picker2 QRCode 2XL 按钮").collect::<Vec<_>>(),
            ["OTP", "Input", "date", "picker2", "QR", "Code", "2XL", "按", "钮"]
        );
    }

    #[test]
    fn near_names_come_closest_first() {
        let names = ["IconButton", "Button", "Table"];
        assert_eq!(nearest("buton", names, |name| *name, 5), ["Button"]);
        assert_eq!(nearest("button", names, |name| *name, 5), ["Button", "IconButton"]);
    }
}
