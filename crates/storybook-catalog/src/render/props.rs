//! Props and their types as lines of TypeScript, with what repeats said once.

use std::sync::LazyLock;

use indexmap::IndexMap;
use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::Blocks;
use crate::{
    Api, Prop,
    accepts::union_members,
    text::{one_line, shorten},
};

/// A type longer than this is written once, and then named by the prop that has it.
const REPEATED_TYPE_BYTES: usize = 100;
/// A prop whose line is longer than this, and stands above for another component, is only named.
const REPEATED_LINE_BYTES: usize = 50;
const LONG_UNION_BYTES: usize = 1500;
/// What the types that no prop names, but only other types, may take.
const INNER_TYPES_BYTES: usize = 600;
/// With this many props that are named after CSS properties, a component has a styling system.
const MANY_STYLE_PROPS: usize = 12;

/// `owner` is the component's name.
pub(super) fn lines(out: &mut Blocks, owner: &str, api: &Api) -> Vec<String> {
    let mut groups = style_groups(&api.props);
    let grouped: FxHashSet<_> = groups.values().flatten().map(|prop| &prop.name).collect();
    let mut lines =
        single_props(out, owner, api.props.iter().filter(|it| !grouped.contains(&it.name)));
    groups.sort_by_key(|kind, _| kind.is_none());
    lines.extend(style_lines(out, owner, &groups));
    if api.alternatives.len() > 1 {
        lines.push("// Use exactly one of these sets:".to_owned());
        for set in &api.alternatives {
            let mut props = set.props.iter().map(|prop| {
                format!("{}: {}", marked_name(prop), abridged(out, &prop.name, &prop.type_text))
            });
            lines.push(format!("| {{ {} }}", props.join("; ")));
        }
    }
    let plain_css: FxHashSet<_> =
        groups.get(&None).into_iter().flatten().map(|it| &it.name).collect();
    let typed = api.props.iter().filter(|prop| !plain_css.contains(&prop.name));
    lines.extend(types(out, api, typed));
    lines
}

fn single_props<'a>(
    out: &mut Blocks,
    owner: &str,
    props: impl Iterator<Item = &'a Prop>,
) -> Vec<String> {
    let (mut lines, mut shared) = (Vec::new(), IndexMap::<String, Vec<String>>::new());
    for prop in props {
        let in_full = line(prop, &prop.type_text);
        if in_full.len() > REPEATED_LINE_BYTES
            && let Some(other) = out.said.by_another(in_full, owner)
        {
            shared.entry(other).or_default().push(marked_name(prop));
            continue;
        }
        let kind = same_type(out, owner, prop)
            .unwrap_or_else(|| abridged(out, &prop.name, &prop.type_text));
        lines.push(line(prop, &kind));
    }
    let named =
        shared.iter().map(|(other, names)| format!("// As in {other}: {}", names.join(", ")));
    lines.extend(named.map(|line| one_line(&line)));
    lines
}

/// Names the earlier prop that has this prop's long type.
fn same_type(out: &mut Blocks, owner: &str, prop: &Prop) -> Option<String> {
    if prop.type_text.len() <= REPEATED_TYPE_BYTES {
        return None;
    }
    let own = || (owner.to_owned(), prop.name.clone());
    let (first_owner, name) = out.said.long_types.entry(prop.type_text.clone()).or_insert_with(own);
    match (first_owner == owner, *name == prop.name) {
        (true, true) => None,
        (true, false) => Some(one_line(&format!("(same type as {name})"))),
        (false, _) => Some(one_line(&format!("(same type as {name} of {first_owner})"))),
    }
}

/// Style props by the type that they share. `None` has those that take whatever CSS takes.
type StyleGroups<'a> = IndexMap<Option<&'a str>, Vec<&'a Prop>>;

fn style_groups(props: &[Prop]) -> StyleGroups<'_> {
    static STYLE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = "^(?:[mp][trblxy]?|bg|top|right|bottom|left|width|height|(?:min|max)(?:Width|Height)|(?:row|column)Gap|\
            (?:margin|padding|inset|gap|border|background|flex|grid|font|overflow)(?:[A-Z].*)?)$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    // csstype, which styling systems build on, quotes MDN and lists CSS's global keywords.
    let is_plain_css = |prop: &Prop| {
        prop.description.contains("developer.mozilla.org") && prop.description.contains("/CSS/")
            || prop.type_text.contains("-moz-initial")
            || prop.type_text.trim_start_matches("CSS.").starts_with("Property.")
    };
    let style = props.iter().filter(|prop| {
        let is_bare = !prop.required && prop.default.is_empty() && prop.deprecated.is_none();
        is_bare && (is_plain_css(prop) || STYLE.is_match(&prop.name))
    });
    let mut groups = StyleGroups::new();
    if style.clone().count() >= MANY_STYLE_PROPS {
        for prop in style {
            groups.entry((!is_plain_css(prop)).then_some(&prop.type_text)).or_default().push(prop);
        }
    }
    groups.retain(|kind, props| kind.is_none() || props.len() > 2);
    groups
}

/// A line for each group, with its first prop's comment. The other comments go to the appendix.
fn style_lines(out: &mut Blocks, owner: &str, groups: &StyleGroups<'_>) -> Vec<String> {
    let (mut lines, mut notes) = (Vec::new(), Vec::new());
    for (kind, props) in groups {
        let names = props.iter().map(|prop| marked_name(prop)).join(", ");
        let first = props[0];
        let key = format!("{names}: {kind:?}");
        lines.push(match (out.said.by_another(key, owner), kind) {
            (Some(other), _) => one_line(&format!(
                "// As in {other}: the {} style props from {} to {}",
                props.len(),
                first.name,
                props[props.len() - 1].name
            )),
            (None, None) => format!("{names}: (CSS values)"),
            (None, Some(kind)) => {
                let kind = abridged(out, &first.name, kind);
                let comment = one_line(&first.description);
                if comment.is_empty() {
                    format!("{names}: {kind}")
                } else {
                    format!("{names}: {kind} // {}: {comment}", one_line(&first.name))
                }
            }
        });
        notes.extend(match kind {
            None => props.iter().map(|prop| line(prop, &prop.type_text)).collect_vec(),
            Some(_) => (props[1..].iter().filter(|prop| !prop.description.is_empty()))
                .map(|prop| one_line(&format!("{} // {}", prop.name, prop.description)))
                .collect(),
        });
    }
    if !notes.is_empty() {
        out.append("style props", format!("\n{}", notes.join("\n")));
    }
    lines
}

/// The types that `props` name, and as many of the types that those name as are cheap.
fn types<'a>(out: &mut Blocks, api: &Api, props: impl Iterator<Item = &'a Prop>) -> Vec<String> {
    let is_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let named: FxHashSet<_> =
        props.flat_map(|prop| prop.type_text.split(|c| !is_name(c))).collect();
    let (mut lines, mut moved, mut room) = (Vec::new(), Vec::new(), INNER_TYPES_BYTES);
    for kind in &api.types {
        let name = kind.name.split('<').next().unwrap_or_default();
        // Once is enough, unless the name has meant something else since.
        if out.said.types.get(name) == Some(&kind.definition) {
            continue;
        }
        if !named.contains(name) {
            let is_first = out.said.inner_types.insert(kind.definition.clone());
            let Some(left) = room.checked_sub(kind.definition.len()).filter(|_| is_first) else {
                moved.push(kind);
                continue;
            };
            room = left;
        }
        out.said.types.insert(name.to_owned(), kind.definition.clone());
        lines.push(format!("type {} = {}", kind.name, abridged(out, name, &kind.definition)));
    }
    if !moved.is_empty() {
        let definitions = moved.iter().map(|it| format!("\ntype {} = {}", it.name, it.definition));
        let label = out.append("types", definitions.collect());
        lines.push(format!(
            "// Types not defined here: see \"{label}\" under \"All values\", on the last page"
        ));
    }
    lines
}

/// A union of hundreds, such as every icon name, as its first few. The rest go to the appendix.
fn abridged(out: &mut Blocks, name: &str, kind: &str) -> String {
    const LITERALS_SHOWN: usize = 12;
    if kind.len() <= LONG_UNION_BYTES {
        return if kind.is_empty() { "unknown" } else { kind }.to_owned();
    }
    let (literals, others): (Vec<_>, Vec<_>) =
        union_members(kind).into_iter().partition(|member| member.starts_with(['"', '\'']));
    if literals.len() <= 2 * LITERALS_SHOWN {
        return kind.to_owned();
    }
    let label = out.append(name, format!(" {}", literals.join(" | ")));
    let rest = format!("…{} more ({label} in All values)", literals.len() - LITERALS_SHOWN);
    literals[..LITERALS_SHOWN].iter().chain([&&*rest]).chain(&others).join(" | ")
}

/// `size?` for an optional prop.
fn marked_name(prop: &Prop) -> String {
    let is_plain = prop.name.chars().all(|c| c.is_alphanumeric() || "_$-:".contains(c));
    let mark = if prop.required { "" } else { "?" };
    if is_plain { format!("{}{mark}", prop.name) } else { format!("{:?}{mark}", prop.name) }
}

fn line(prop: &Prop, kind: &str) -> String {
    let mut line = format!("{}: {kind}", marked_name(prop));
    if !prop.default.is_empty() {
        line = format!("{line} = {}", shorten(&one_line(&prop.default), 200));
    }
    let comment = comment(&prop.description, prop.deprecated.as_deref());
    if comment.is_empty() { line } else { format!("{line} // {comment}") }
}

pub(super) fn comment(description: &str, deprecated: Option<&str>) -> String {
    let deprecation = deprecated.map(|advice| format!("@deprecated {advice}")).unwrap_or_default();
    one_line(&format!("{description} {deprecation}"))
}
