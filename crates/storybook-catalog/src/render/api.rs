//! A component's props and other members.

use itertools::Itertools;

use super::{Blocks, fenced};
use crate::{
    Api, Inherited, Member, Prop,
    text::{one_line, shorten},
};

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
    let mut lines = api.props.iter().map(prop_line).collect_vec();
    if api.alternatives.len() > 1 {
        lines.push("// Use exactly one of these sets:".to_owned());
        lines.extend(
            api.alternatives
                .iter()
                .map(|set| format!("| {{ {} }}", set.props.iter().map(declaration).join("; "))),
        );
    }
    lines.extend(
        api.types.iter().map(|named| format!("type {} = {}", named.name, named.definition)),
    );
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

fn declaration(prop: &Prop) -> String {
    let is_plain = prop.name.chars().all(|c| c.is_alphanumeric() || "_$-:".contains(c));
    let name = if is_plain { prop.name.clone() } else { format!("{:?}", prop.name) };
    let kind = if prop.type_text.is_empty() { "unknown" } else { &prop.type_text };
    format!("{name}{}: {kind}", if prop.required { "" } else { "?" })
}

fn prop_line(prop: &Prop) -> String {
    let mut line = declaration(prop);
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
