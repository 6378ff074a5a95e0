//! Which theme a rule's selector or condition stands for.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::text::{lowercase_words, one_line, shorten};

/// Every declaration holds a copy of its theme's name.
pub(super) const MAX_THEME_NAME_BYTES: usize = 200;

const THEME_WORDS: [&str; 8] =
    ["theme", "mode", "scheme", "dark", "light", "contrast", "brand", "density"];
/// These say that there is a theme, not which.
const FILLER: [&str; 7] = ["theme", "mode", "scheme", "color", "data", "root", "default"];

/// What the custom properties of a rule are.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// Tokens of a theme, or with no name of the default one.
    Theme(String),
    /// Set on one class or attribute: a component's own, unless there are very many.
    Unsure(String),
    /// A component's own.
    Local,
}

/// The widest reach in a selector list.
pub(super) fn reach(selectors: &str) -> Reach {
    static IGNORED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r":not\([^()]*\)|:(?:where|is|global)\(|[()&]|/\*.*?\*/")
            .expect("the pattern is valid")
    });
    let selectors = IGNORED.replace_all(selectors, "");
    selectors.split(',').map(single).min().unwrap_or(Reach::Local)
}

fn single(selector: &str) -> Reach {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[[^\]]*\]|[.#:]*[\w-]+|\*").expect("the pattern is valid"));
    let (mut is_root, mut themes, mut others) = (false, Vec::new(), Vec::new());
    for part in PART.find_iter(selector).map(|found| found.as_str()) {
        if [":root", ":host", "html", "body"].contains(&part) {
            is_root = true;
        } else if !part.starts_with(['.', '[']) {
            return Reach::Local;
        } else if lowercase_words(part).iter().any(|word| THEME_WORDS.contains(&&**word)) {
            themes.push(part);
        } else {
            others.push(part);
        }
    }
    let name = themes
        .iter()
        .chain(&others)
        .map(|part| theme_name(part))
        .filter(|name| !name.is_empty())
        .unique()
        .join(" ");
    let name = shorten(&name, MAX_THEME_NAME_BYTES).into_owned();
    let is_compound = !selector.trim().contains([' ', '>']);
    // `.Button--dark` has a theme word too.
    let is_plain = |part: &&str| {
        let words = lowercase_words(part);
        part.starts_with('[')
            || words.iter().any(|word| word == "theme")
            || words.iter().all(|word| THEME_WORDS.contains(&&**word) || FILLER.contains(&&**word))
    };
    match (is_root, others.len()) {
        (true, 0) => Reach::Theme(name),
        (true, _) if is_compound && !selector.contains(":host") => Reach::Theme(name),
        (false, 0) if !themes.is_empty() && themes.iter().all(is_plain) => Reach::Theme(name),
        (false, _) if is_compound && !selector.trim().is_empty() => Reach::Unsure(name),
        _ => Reach::Local,
    }
}

/// `dark` for `[data-theme="dark"]`, `.theme-dark` or `.dark-mode`.
fn theme_name(part: &str) -> String {
    let (key, value) = part.split_once('=').unwrap_or(("", part));
    let value =
        if ["true", "on"].contains(&value.trim_matches(['"', '\'', ']'])) { key } else { value };
    let all = lowercase_words(value);
    if all.last().is_some_and(|last| last == "root") {
        return String::new();
    }
    let after =
        all.iter().rposition(|word| FILLER.contains(&&**word)).filter(|at| at + 1 < all.len());
    let own = all[after.unwrap_or(0)..].iter().filter(|word| !FILLER.contains(&&***word));
    shorten(&{ own }.join("-"), MAX_THEME_NAME_BYTES).into_owned()
}

/// `dark` for `(prefers-color-scheme: dark)`; any other condition names itself.
pub(super) fn media_theme(condition: &str) -> String {
    let packed = condition.replace([' ', '(', ')'], "");
    match packed.trim_start_matches("only").trim_start_matches("screen").trim_start_matches("and") {
        "" | "all" => String::new(),
        "prefers-color-scheme:dark" => "dark".to_owned(),
        "prefers-color-scheme:light" => "light".to_owned(),
        _ => format!("@media {}", one_line(condition)),
    }
}

/// A Sass mixin is for the dark or light theme if its name says so, and else for `:root`.
pub(super) fn mixin_reach(signature: &str) -> Reach {
    let all = lowercase_words(signature.split('(').next().unwrap_or_default());
    let has = |wanted: &[&str]| all.iter().position(|word| wanted.contains(&&**word));
    match (has(&["dark", "light"]), has(&["theme", "tokens", "colors", "variables"])) {
        (Some(at), Some(_)) => Reach::Theme(theme_name(&all[at..].join("-"))),
        (Some(at), None) => Reach::Unsure(all[at].clone()),
        (None, _) => Reach::Unsure(String::new()),
    }
}
