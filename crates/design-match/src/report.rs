//! The matches as Markdown.

use itertools::Itertools;
use storybook_catalog::{
    Catalog,
    render::fenced,
    text::{counted, one_line, shorten},
};

use crate::{
    Confidence, Design, Pins, imports,
    instances::{Group, Matched, match_all},
    library::Library,
    snippet::Syntax,
};

const MAX_NODE_IDS: usize = 4;

/// Matches a design against catalogs, and describes the result in Markdown.
pub fn report(design: &Design, catalogs: &[&Catalog], pins: &Pins) -> String {
    let library = Library::new(catalogs);
    let groups = match_all(&library, pins, &design.instances);
    let matches = || groups.iter().filter_map(|group| Some((group, group.outcome.as_ref().ok()?)));

    let matched: usize = matches().map(|(group, _)| group.members.len()).sum();
    let mut sections = vec![format!(
        "Matched {matched} of {}.",
        counted(design.instances.len(), "instance", "instances")
    )];
    let imports = imports::merge(matches().filter_map(|(_, it)| it.target.import()));
    sections.extend((!imports.is_empty()).then(|| fenced("js", &imports)));
    let components = matches().map(|(group, matched)| component_item(design, group, matched));
    sections.extend(section("Components", components));
    let misses = groups.iter().filter_map(|group| {
        Some(format!("{}: {}", heading(design, group), group.outcome.as_ref().err()?))
    });
    sections.extend(section("No match", misses));
    sections.join("\n\n")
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
    let doubt = if doubt.is_empty() { String::new() } else { format!(": {doubt}") };
    let id = &target.home.id;
    let mut lines =
        vec![format!("{} → {code} ({confidence}{doubt}; id: {id})", heading(design, group))];
    let unsure = usage.props.iter().filter(|(_, given)| given.confidence < Confidence::High);
    let unsure = unsure
        .map(|(name, it)| format!("{name} from {} ({})", shorten(&it.from, 80), it.confidence));
    let import = target.import().is_none().then(|| "its import is not documented".to_owned());
    let incomplete = target.component.api.incomplete.iter().filter(|_| !usage.gaps.is_empty());
    for (label, notes) in [
        ("inferred", unsure.collect_vec()),
        ("not mapped", usage.gaps.clone()),
        ("unknown", import.into_iter().chain(incomplete.cloned()).collect()),
    ] {
        lines.extend(
            (!notes.is_empty()).then(|| format!("{label}: {}", one_line(&notes.join("; ")))),
        );
    }
    lines.join("\n  - ")
}

/// Code in a span that nothing inside it can close.
fn inline_code(code: &str) -> String {
    let ticks = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    format!("{ticks}{code}{ticks}")
}
