//! Storybook's rules for story ids and names.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

/// Lower-cases a title or name and joins its words with hyphens.
pub fn sanitize(text: &str) -> String {
    let separates = |c: char| c == ' ' || c.is_ascii_punctuation() || "’–—―′¿".contains(c);
    text.to_lowercase().split(separates).filter(|word| !word.is_empty()).join("-")
}

/// The id of a story, from its file's title (or `id`) and the name that its export gives.
///
/// ```
/// use storybook_catalog::ids::{story_id, story_name_from_export};
/// assert_eq!(story_id("Forms/Text Field", &story_name_from_export("withIcon2")), "forms-text-field--with-icon-2");
/// ```
pub fn story_id(title: &str, name: &str) -> String {
    format!("{}--{}", sanitize(title), sanitize(name))
}

/// The display name of a story that sets none: `withIcon2` becomes `With Icon 2`.
pub fn story_name_from_export(export: &str) -> String {
    // The order matters, and so does that matches of one pattern never overlap.
    static WORD_BREAKS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        ["(.)([A-Z][a-z])", "([a-z])([A-Z])", "([a-zA-Z])([0-9])", "([0-9])([a-zA-Z])"]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let spaced = WORD_BREAKS.iter().fold(export.replace(['_', '-', '.'], " "), |text, pattern| {
        pattern.replace_all(&text, "$1 $2").into_owned()
    });
    let capitalise = |word: &str| {
        let mut word = word.to_owned();
        if let Some(first) = word.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        word
    };
    spaced.split_whitespace().map(capitalise).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exports_are_named_as_storybook_names_them() {
        for (export, name) in [
            ("Primary", "Primary"),
            ("PaddingXY", "Padding XY"),
            ("HTMLContent", "HTML Content"),
            ("_2xl_size", "2 Xl Size"),
            ("größeXL", "Größe XL"),
            ("éclair", "éclair"),
        ] {
            assert_eq!(story_name_from_export(export), name);
        }
    }

    #[test]
    fn ids_keep_letters_of_any_script() {
        assert_eq!(story_id("Größe & Form/按钮", "It’s (on)"), "größe-form-按钮--it-s-on");
    }
}
