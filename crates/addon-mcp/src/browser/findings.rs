//! One failure, or one broken accessibility rule, as text.

use std::fmt::Write;

use indexmap::IndexMap;
use itertools::Itertools;
use storybook_browser::{Failure, Violation, ViolationNode};
use storybook_catalog::{
    IndexEntry,
    render::fenced,
    text::{counted, one_line, shorten},
};

pub(super) const MESSAGE_BYTES: usize = 1200;
const ID_LIST_BYTES: usize = 400;
const ELEMENTS_PER_RULE: usize = 5;

/// Groups in the order of their first members.
pub(super) fn grouped<K: std::hash::Hash + Eq, V>(
    pairs: impl Iterator<Item = (K, V)>,
) -> IndexMap<K, Vec<V>> {
    let mut groups: IndexMap<K, Vec<V>> = IndexMap::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// As many ids as make a short line, and the number of the rest.
pub(super) fn id_list(ids: &[&str]) -> String {
    let mut bytes = 0;
    let shown = ids.iter().take_while_inclusive(|id| {
        bytes += id.len() + 2;
        bytes < ID_LIST_BYTES
    });
    let shown = shown.collect_vec();
    match ids.len() - shown.len() {
        0 => shown.iter().join(", "),
        more => format!("{} and {more} more", shown.iter().format(", ")),
    }
}

/// The phase and step, the message, and the places in the project's files.
pub fn describe_failure(story: &IndexEntry, failure: &Failure) -> String {
    let step = failure
        .step
        .as_ref()
        .map(|step| format!(", step {:?}", shorten(step, 200)))
        .unwrap_or_default();
    let mut text = format!(
        "Failed in {}{step}:\n{}",
        failure.phase,
        fenced("", &shorten(&failure.message, MESSAGE_BYTES))
    );
    let story_file = story.import_path.trim_start_matches("./");
    let in_story_file = failure.places.iter().position(|place| place.file == story_file);
    // The frames outside the first one in the story file are only the steps around it.
    for place in
        &failure.places[..in_story_file.map_or(failure.places.len(), |position| position + 1)]
    {
        let _ = write!(text, "\nat {place}: {}", place.code);
    }
    if in_story_file.is_none() {
        let _ = write!(text, "\nin {story_file}, story {:?}", story.name);
    }
    text
}

pub(super) fn count_rule(found: &[(&str, &Violation)]) -> String {
    let (first, violation) = found[0];
    format!("- {}: {}, such as {first}", violation.rule, counted(found.len(), "story", "stories"))
}

pub(super) fn describe_rule(found: &[(&str, &Violation)]) -> String {
    let Violation { rule, impact, help, .. } = found[0].1;
    let mut text = format!("\n### {rule} ({impact}): {help}");
    let nodes = found.iter().flat_map(|(id, violation)| {
        violation.nodes.iter().map(|node| ((&node.html, &node.fix), (*id, node)))
    });
    let elements = grouped(nodes).into_values().collect_vec();
    let mut last_fix = "";
    for element in elements.iter().take(ELEMENTS_PER_RULE) {
        let ViolationNode { selector, html, components, fix } = element[0].1;
        let ids = id_list(&element.iter().map(|(id, _)| *id).dedup().collect_vec());
        let _ = write!(
            text,
            "\n- {ids}\n  Element: {}\n  Selector: {}",
            one_line(html),
            shorten(selector, 200)
        );
        if !components.is_empty() {
            let _ = write!(text, "\n  Written by: {}", components.join(" in "));
        }
        if std::mem::replace(&mut last_fix, fix) != fix {
            let _ = write!(text, "\n  {}", shorten(&fix_on_one_line(fix), 300));
        }
    }
    if let Some(rest) = elements.get(ELEMENTS_PER_RULE..).filter(|rest| !rest.is_empty()) {
        let ids = id_list(&rest.iter().flatten().map(|(id, _)| *id).unique().collect_vec());
        let _ = write!(
            text,
            "\n- and {}, in {ids}",
            counted(rest.len(), "more element", "more elements")
        );
    }
    text
}

/// axe writes a heading that ends in a colon, then one indented line for each remedy.
fn fix_on_one_line(fix: &str) -> String {
    fix.lines().map(str::trim).filter(|line| !line.is_empty()).join("; ").replace(":;", ":")
}
