//! The matches as Markdown.

use itertools::Itertools;
use serde_json::{Map, Value};
use storybook_catalog::{
    Catalog,
    render::{fenced, inline_code},
    text::{counted, one_line, shorten},
    tokens::Tokens,
};

use crate::{
    Confidence, Design, Pins, imports,
    instances::{Group, Matched, match_all},
    library::Library,
    snippet::Syntax,
    variables::{TokenMatch, TokenMatcher},
};

const MAX_NODE_IDS: usize = 4;
const NO_INSTANCES: &str = "Only instances of Figma components can be matched, and this design has \
    none: plain frames and main components carry no hint.";

/// The code that a design is matched against.
pub struct Codebase<'a> {
    /// Its components.
    pub catalogs: &'a [&'a Catalog],
    /// Its design tokens.
    pub tokens: &'a [&'a Tokens],
    /// The mappings that its team wrote down.
    pub pins: &'a Pins,
}

/// Matches a design, and describes the result in Markdown. `variables` are the `tokens` that came
/// with the markup from `get_code`.
pub fn report(design: &Design, variables: &Map<String, Value>, code: &Codebase) -> String {
    let library = Library::new(code.catalogs);
    let groups = match_all(&library, code.pins, &design.instances);
    let components = || groups.iter().filter_map(|it| Some((it, it.outcome.as_ref().ok()?)));
    let matcher = TokenMatcher::new(design, variables, code.tokens, code.pins);
    let outcomes = design.variables.iter().map(|(name, uses)| (name, matcher.decide(name, uses)));
    let outcomes = outcomes.collect_vec();
    let tokens = || outcomes.iter().filter_map(|(name, it)| Some((*name, it.as_ref().ok()?)));

    let mut sections = vec![format!(
        "Matched {} of {} and {} of {}.",
        components().map(|(group, _)| group.members.len()).sum::<usize>(),
        counted(design.instances.len(), "instance", "instances"),
        tokens().count(),
        counted(outcomes.len(), "variable", "variables"),
    )];
    if design.instances.is_empty() {
        sections.push(NO_INSTANCES.into());
    }
    let imports = imports::merge(components().filter_map(|(_, it)| it.target.import()));
    sections.extend((!imports.is_empty()).then(|| fenced("js", &imports)));
    let items = components().map(|(group, matched)| component_item(design, group, matched));
    sections.extend(section("Components", items));
    sections.extend(section("Tokens", tokens().map(|(name, matched)| token_item(name, matched))));
    let themes = design.modes.iter().map(|mode| match matcher.theme(mode) {
        Some(theme) => format!("{mode} → theme `{theme}`"),
        None => format!("{mode}: no theme has this name"),
    });
    sections.extend(section("Modes", themes));
    let instances =
        groups.iter().filter_map(|it| Some((heading(design, it), it.outcome.as_ref().err()?)));
    let variables =
        outcomes.iter().filter_map(|(name, it)| Some(((*name).clone(), it.as_ref().err()?)));
    let misses = instances.chain(variables).map(|(what, why)| format!("{what}: {}", one_line(why)));
    sections.extend(section("No match", misses));
    sections.join("\n\n")
}

fn token_item(variable: &str, TokenMatch { token, confidence, basis }: &TokenMatch) -> String {
    let is_css = token.name.starts_with("--");
    let code =
        inline_code(&if is_css { format!("var({})", token.name) } else { token.name.clone() });
    format!("{variable} → {code} ({})", rating(*confidence, basis))
}

fn rating(confidence: Confidence, reason: &str) -> String {
    if reason.is_empty() {
        confidence.to_string()
    } else {
        format!("{confidence}: {}", one_line(reason))
    }
}

fn section(title: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let list = items.map(|item| format!("\n- {item}")).join("");
    (!list.is_empty()).then(|| format!("## {title}{list}"))
}

/// `Button 1:2, 1:3 in Card`
fn heading(design: &Design, group: &Group) -> String {
    let first = group.members[0];
    let ids = group.members.iter().map(|it| &*it.node_id).filter(|id| !id.is_empty());
    let count = (group.members.len() > 1).then(|| format!("×{}", group.members.len()));
    let mut ids = ids.take(MAX_NODE_IDS + 1).collect_vec();
    if let Some(surplus) = ids.get_mut(MAX_NODE_IDS) {
        *surplus = "…";
    }
    let parent = first.parent.map(|at| format!("in {}", shorten(&design.instances[at].name, 80)));
    let name = shorten(&first.name, 80).into_owned();
    [Some(name), count, Some(ids.join(", ")), parent]
        .into_iter()
        .flatten()
        .filter(|it| !it.is_empty())
        .join(" ")
}

fn component_item(design: &Design, group: &Group, matched: &Matched) -> String {
    let Matched { target, confidence, doubt, usage } = matched;
    let code = inline_code(&Syntax::of(target).element(target, usage));
    let rating = rating(*confidence, doubt);
    let id = one_line(&target.home.id);
    let mut lines = vec![format!("{} → {code} ({rating}; id: {id})", heading(design, group))];
    let unsure = usage.props.iter().filter(|(_, given)| given.confidence < Confidence::High);
    let unsure = unsure
        .map(|(name, it)| format!("{name} from {} ({})", shorten(&it.from, 80), it.confidence));
    let import = target.import().is_none().then(|| "its import is not documented".to_owned());
    let incomplete = target.component.api.incomplete.iter().filter(|_| !usage.gaps.is_empty());
    for (label, notes) in [
        ("inferred", unsure.collect_vec()),
        ("not mapped", usage.gaps.clone()),
        (
            "check",
            group.findings.iter().map(|it| it.message.trim_end_matches('.').into()).collect(),
        ),
        ("unknown", import.into_iter().chain(incomplete.cloned()).collect()),
    ] {
        lines.extend(
            (!notes.is_empty()).then(|| format!("{label}: {}", one_line(&notes.join("; ")))),
        );
    }
    lines.join("\n  - ")
}
