//! A component's props and other members.

use itertools::Itertools;

use super::{Blocks, fenced, inline_code, props};
use crate::{Api, Inherited, Member, text::one_line};

/// A list of inherited props that is no longer than this is repeated, not referred to.
const FEW_NAMES: usize = 5;

/// `level` is that of the "Props" heading.
pub(super) fn write(out: &mut Blocks, owner: &str, api: &Api, level: usize) {
    if !api.markdown.is_empty() {
        out.prose(&api.markdown, level.saturating_sub(2));
        let deprecated =
            api.props.iter().filter_map(|prop| Some((&prop.name, prop.deprecated.as_ref()?)));
        for (name, advice) in deprecated.filter(|_| !api.markdown.contains("@deprecated")) {
            out.note(&format!("Deprecated prop {}", inline_code(name)), advice);
        }
    } else {
        if !api.props.is_empty() || !api.inherited.is_empty() {
            let heading = if api.selector.is_empty() { "Props" } else { "Attributes and inputs" };
            out.heading(level, format_args!("{heading}{}", api.type_params));
            write_props(out, owner, api);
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

fn write_props(out: &mut Blocks, owner: &str, api: &Api) {
    let lines = props::lines(out, owner, api);
    if !lines.is_empty() {
        out.push(fenced("ts", &lines.join("\n")));
    }
    if !api.inherited.is_empty() {
        let groups =
            api.inherited.iter().map(|group| inherited_text(out, owner, group)).unique().join("; ");
        out.push(format_args!("Also takes {groups}."));
    }
}

fn member_line(member: &Member) -> String {
    let kind =
        if member.type_text.is_empty() { String::new() } else { format!(": {}", member.type_text) };
    let comment = props::comment(&member.description, member.deprecated.as_deref());
    format!("- {} {comment}", inline_code(&format!("{}{kind}", member.name))).trim_end().to_owned()
}

fn inherited_text(out: &mut Blocks, owner: &str, group: &Inherited) -> String {
    let mut text = match group.element.as_deref() {
        Some("") => "HTML attributes".to_owned(),
        Some(element) => format!("the attributes of `<{element}>`"),
        None => format!("the props of {}", group.from),
    };
    if !group.names.is_empty() {
        let names = group.names.join(", ");
        let other =
            out.said.by_another(names.clone(), owner).filter(|_| group.names.len() > FEW_NAMES);
        text = format!("{text} ({})", other.map_or(names, |other| format!("as in {other}")));
    }
    if !group.omitted.is_empty() {
        text = format!("{text} except {}", group.omitted.join(", "));
    }
    one_line(&text)
}
