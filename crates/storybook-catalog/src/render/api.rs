//! A component's props and other members.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Blocks, fenced, paging::OWN_PAGE};
use crate::{
    Api, Inherited, Member, Prop,
    accepts::union_members,
    text::{one_line, shorten},
};

/// A type longer than this is written once, and then named by the prop that has it.
const REPEATED_BYTES: usize = 100;
const LONG_UNION_BYTES: usize = 800;

/// `level` is that of the "Props" heading.
pub(super) fn write(out: &mut Blocks, api: &Api, level: usize) {
    if !api.markdown.is_empty() {
        out.prose(&api.markdown, level.saturating_sub(2));
        let deprecated =
            api.props.iter().filter_map(|prop| Some((&prop.name, prop.deprecated.as_ref()?)));
        for (name, advice) in deprecated.filter(|_| !api.markdown.contains("@deprecated")) {
            out.note(&format!("Deprecated prop `{}`", one_line(name)), advice);
        }
    } else {
        if !api.props.is_empty() || !api.inherited.is_empty() {
            let heading = if api.selector.is_empty() { "Props" } else { "Attributes and inputs" };
            out.heading(level, format_args!("{heading}{}", api.type_params));
            write_props(out, api);
        }
        for (heading, members) in [
            ("Events", &api.events),
            ("Slots", &api.slots),
            ("Methods", &api.methods),
            ("CSS parts", &api.css_parts),
            ("CSS properties", &api.css_properties),
        ] {
            if !members.is_empty() {
                out.heading(level, heading);
                out.push(members.iter().map(member_line).join("\n"));
            }
        }
    }
    if !api.incomplete.is_empty() {
        out.note("Props incomplete", &api.incomplete.join("; "));
    }
}

fn write_props(out: &mut Blocks, api: &Api) {
    let mut lines = Vec::new();
    let mut first_with_type = FxHashMap::default();
    for prop in &api.props {
        let first = *first_with_type.entry(&prop.type_text).or_insert(&prop.name);
        let is_repeat = *first != prop.name && prop.type_text.len() > REPEATED_BYTES;
        let kind = if is_repeat {
            format!("Props[{first:?}]")
        } else {
            abridged(out, &prop.name, &prop.type_text)
        };
        lines.push(prop_line(prop, &kind));
    }
    if api.alternatives.len() > 1 {
        lines.push("// Use exactly one of these sets:".to_owned());
        for set in &api.alternatives {
            let mut props = set
                .props
                .iter()
                .map(|prop| declaration(prop, &abridged(out, &prop.name, &prop.type_text)));
            lines.push(format!("| {{ {} }}", props.join("; ")));
        }
    }
    lines.extend(api.types.iter().map(|named| {
        format!("type {} = {}", named.name, abridged(out, &named.name, &named.definition))
    }));
    if !lines.is_empty() {
        out.push(fenced("ts", &lines.join("\n")));
    }
    if !api.inherited.is_empty() {
        out.push(format_args!(
            "Also takes {}.",
            api.inherited.iter().map(inherited_text).join("; ")
        ));
    }
}

/// A union of hundreds, such as every icon name, as its first few. The rest go on a page of their own.
fn abridged(out: &mut Blocks, name: &str, kind: &str) -> String {
    const LITERALS_SHOWN: usize = 12;
    let (literals, others): (Vec<_>, Vec<_>) =
        union_members(kind).into_iter().partition(|member| member.starts_with(['"', '\'']));
    if kind.len() <= LONG_UNION_BYTES || literals.len() <= 2 * LITERALS_SHOWN {
        return kind.to_owned();
    }
    let all = literals.join(" | ");
    let known =
        out.long_unions.iter().find(|(_, listed)| *listed == all).map(|(name, _)| name.clone());
    let label = known.unwrap_or_else(|| {
        let label = format!("{} #{}", one_line(name), out.long_unions.len() + 1);
        out.long_unions.push((label.clone(), all));
        label
    });
    let rest = format!("…{} more ({label} in All values)", literals.len() - LITERALS_SHOWN);
    literals[..LITERALS_SHOWN].iter().chain([&&*rest]).chain(&others).join(" | ")
}

pub(super) fn write_long_unions(out: &mut Blocks) {
    let lists = std::mem::take(&mut out.long_unions)
        .into_iter()
        .map(|(label, values)| format!("{label}: {values}"))
        .join("\n");
    if !lists.is_empty() {
        out.push(format_args!("{OWN_PAGE}\n{}", fenced("", &lists)));
    }
}

fn declaration(prop: &Prop, kind: &str) -> String {
    let is_plain = prop.name.chars().all(|c| c.is_alphanumeric() || "_$-:".contains(c));
    let name = if is_plain { prop.name.clone() } else { format!("{:?}", prop.name) };
    let kind = if kind.is_empty() { "unknown" } else { kind };
    format!("{name}{}: {kind}", if prop.required { "" } else { "?" })
}

fn prop_line(prop: &Prop, kind: &str) -> String {
    let mut line = declaration(prop, kind);
    if !prop.default.is_empty() {
        line = format!("{line} = {}", shorten(&one_line(&prop.default), 200));
    }
    let comment = comment(&prop.description, prop.deprecated.as_deref());
    if comment.is_empty() { line } else { format!("{line} // {comment}") }
}

fn member_line(member: &Member) -> String {
    let kind =
        if member.type_text.is_empty() { String::new() } else { format!(": {}", member.type_text) };
    let comment = comment(&member.description, member.deprecated.as_deref());
    format!("- `{}` {comment}", one_line(&format!("{}{kind}", member.name))).trim_end().to_owned()
}

fn comment(description: &str, deprecated: Option<&str>) -> String {
    let deprecation = deprecated.map(|advice| format!("@deprecated {advice}")).unwrap_or_default();
    one_line(&format!("{description} {deprecation}"))
}

fn inherited_text(group: &Inherited) -> String {
    let mut text = match group.element.as_deref() {
        Some("") => "HTML attributes".to_owned(),
        Some(element) => format!("the attributes of `<{element}>`"),
        None => format!("the props of {}", group.from),
    };
    if !group.names.is_empty() {
        text = format!("{text} ({})", group.names.join(", "));
    }
    if !group.omitted.is_empty() {
        text = format!("{text} except {}", group.omitted.join(", "));
    }
    one_line(&text)
}
