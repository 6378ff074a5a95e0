//! Text as search terms.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// Words that say nothing about which component is meant.
static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "a about allow allows an and any are as at be been but by can component components could \
    do does for from get give has have how i if in into is it its let lets like looking make \
    me my need needs of or our s should so some something that the their them then there \
    these they this to ui use used using want was way we what when where which will with \
    would you your"
        .split(' ')
        .collect()
});

/// Words that most needs hold whatever they are about. They count fully only by themselves.
const VAGUE_WORDS: &[&str] = &[
    "add", "all", "app", "display", "each", "new", "one", "out", "page", "people", "put", "see",
    "show", "someone", "time", "up", "user", "visitor", "who", "while",
];

pub(super) fn is_vague(word: &str) -> bool {
    VAGUE_WORDS.contains(&word.strip_suffix('s').unwrap_or(word))
}

/// The stem of a word, or nothing for a stop word.
pub(super) fn stem(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let is_useful = word.len() <= 40 && !STOP_WORDS.contains(&*word);
    is_useful.then(|| {
        Stemmer::create(Algorithm::English).stem(&word.replace("colour", "color")).into_owned()
    })
}
