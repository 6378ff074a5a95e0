//! Ids and hashes, equal to those of the executable-stories formatter.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;
use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::model::{Millis, Scenario};

fn hex_prefix(digest: &[u8], digits: usize) -> String {
    let nibbles = digest.iter().flat_map(|byte| [byte >> 4, byte & 15]).take(digits);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

pub(crate) fn short_hash(bytes: impl AsRef<[u8]>) -> String {
    hex_prefix(&Sha256::digest(bytes), 16)
}

pub(crate) fn run_id(started: Millis, project_root: &str) -> String {
    hex_prefix(&Sha1::digest(format!("{}::{project_root}", started.0)), 16)
}

pub(crate) fn case_id(source_file: &str, title: &str) -> String {
    hex_prefix(&Sha1::digest(format!("{source_file}::{title}")), 12)
}

/// Changes when the title or a step is reworded, and not with the result.
pub(crate) fn content_hash(scenario: &Scenario) -> String {
    let steps = scenario.steps.iter().map(|s| json!({ "keyword": s.keyword, "text": s.text }));
    short_hash(json!({ "title": scenario.title, "steps": steps.collect_vec() }).to_string())
}

pub(crate) fn slug(text: &str) -> String {
    text.to_lowercase()
        .split(|c: char| c.is_whitespace() || "/\\._-".contains(c))
        .map(|word| word.replace(|c: char| !c.is_ascii_alphanumeric(), ""))
        .filter(|word| !word.is_empty())
        .join("-")
}

pub(crate) fn feature_id(source_file: &str) -> String {
    let stem = match source_file.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => stem,
        _ => source_file,
    };
    match slug(stem).as_str() {
        "" => "feature-untitled".into(),
        slug => format!("feature-{slug}"),
    }
}

pub(crate) fn scenario_id(feature_id: &str, title: &str, case_id: &str) -> String {
    match slug(title).as_str() {
        "" => format!("{feature_id}--case-{case_id}"),
        slug => format!("{feature_id}--{slug}"),
    }
}

/// Hands out each id once: repeats become `id-2`, `id-3` and so on.
#[derive(Default)]
pub(crate) struct UniqueIds {
    taken: FxHashSet<String>,
    repeats: FxHashMap<String, usize>,
}

impl UniqueIds {
    pub(crate) fn claim(&mut self, id: &str) -> String {
        let mut candidate = id.to_owned();
        while !self.taken.insert(candidate.clone()) {
            let repeat = self.repeats.entry(id.to_owned()).or_insert(1);
            *repeat += 1;
            candidate = format!("{id}-{repeat}");
        }
        candidate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn published_vectors() {
        assert_eq!(run_id(Millis(1710000000000.0), "."), "b8d0ddc43502e3e8");
        let file = "tests/onboarding-flow.story.spec.ts";
        assert_eq!(case_id(file, "Onboarding flow"), "ca311591c352");
        assert_eq!(feature_id("src/checkout.story.test.ts"), "feature-src-checkout-story-test");
    }

    #[test]
    fn slugs() {
        assert_eq!(slug(" Total (20%) of a_b/c.d -- Café! "), "total-20-of-a-b-c-d-caf");
        assert_eq!(feature_id("日本.ts"), "feature-untitled");
        assert_eq!(scenario_id("feature-a", "日本", "0123"), "feature-a--case-0123");
    }

    #[test]
    fn repeats_never_collide() {
        let mut ids = UniqueIds::default();
        let claimed = ["a", "a-2", "a", "a", "a-3"].map(|id| ids.claim(id));
        assert_eq!(claimed, ["a", "a-2", "a-3", "a-4", "a-3-2"]);
    }
}
