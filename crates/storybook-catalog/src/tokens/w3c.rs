//! Files in the format of the W3C Design Tokens Community Group, and its forerunner without `$`.

use itertools::Itertools;
use serde_json::Value;

use super::resolve::Declaration;
use crate::{
    Diagnostic,
    read::JsonFile,
    text::{lowercase_words, one_line, shorten},
};

/// The limit of a group's name, type or advice, which each of its tokens repeats.
const MAX_INHERITED_BYTES: usize = 300;
/// A pointer to a larger part of a value stays a reference.
const MAX_PART_BYTES: usize = 300;

/// The members of each composite value, in the order that CSS writes them.
const COMPOSITES: [&[&str]; 4] = [
    &["offsetX", "offsetY", "blur", "spread", "color"],
    &["width", "style", "color"],
    &["duration", "timingFunction", "delay"],
    &["color", "position"],
];

pub(super) fn read(path: &str, text: &str) -> Result<Vec<Declaration>, Diagnostic> {
    let root: Value = JsonFile::new(path, text.as_bytes())?.parse()?;
    // The format has no themes; teams keep a file or a folder for each.
    let place = lowercase_words(&path.rsplit(['/', '\\']).take(2).join(" "));
    let theme = ["dark", "light"].into_iter().find(|theme| place.iter().any(|word| word == theme));
    let mut found = Vec::new();
    let outer =
        Declaration { theme: theme.unwrap_or_default().to_owned(), ..Declaration::default() };
    group(&root, &root, outer, &mut found).map_err(|problem| Diagnostic::new(path, problem))?;
    Ok(found)
}

/// `own` holds the node's name and what it inherits. The JSON parser has bounded the depth.
fn group(
    root: &Value,
    node: &Value,
    mut own: Declaration,
    found: &mut Vec<Declaration>,
) -> Result<(), String> {
    let Value::Object(members) = node else { return Ok(()) };
    if own.name.len() > MAX_INHERITED_BYTES {
        let name = shorten(&own.name, 60);
        return Err(format!(
            "the name {name:?} is longer than {MAX_INHERITED_BYTES} bytes. Shorten it."
        ));
    }
    let text = |keys: [&str; 2]| keys.iter().find_map(|key| members.get(*key)?.as_str());
    let bounded = |text: &str| shorten(text, MAX_INHERITED_BYTES).into_owned();
    own.declared_type = text(["$type", "type"]).map_or(own.declared_type, bounded);
    own.deprecated = match members.get("$deprecated") {
        Some(Value::String(advice)) => Some(bounded(advice)),
        Some(Value::Bool(is_deprecated)) => is_deprecated.then(String::new),
        _ => own.deprecated,
    };
    let older = members
        .get("value")
        .filter(|value| !value.is_object() || members.get("type").is_some_and(Value::is_string));
    let pointer = members.contains_key("$ref").then_some(node);
    if let Some(value) =
        members.get("$value").or(older).or(pointer).filter(|_| !own.name.is_empty())
    {
        let value = match (&*own.declared_type, css(root, value, false)) {
            ("cubicBezier", points) if value.is_array() => format!("cubic-bezier({points})"),
            (_, value) => value,
        };
        let description = one_line(text(["$description", "description"]).unwrap_or_default());
        found.push(Declaration { value, description, ..own });
        return Ok(());
    }
    for (key, member) in members {
        let name = match &**key {
            "$root" => own.name.clone(),
            _ if key.starts_with('$') => continue,
            _ if own.name.is_empty() => key.clone(),
            _ => format!("{}.{key}", own.name),
        };
        group(root, member, Declaration { name, ..own.clone() }, found)?;
    }
    Ok(())
}

/// A value as CSS writes it. References to tokens stay in braces.
fn css(root: &Value, value: &Value, is_pointed_at: bool) -> String {
    let part = |value: &Value| css(root, value, is_pointed_at);
    let members = match value {
        Value::String(text) => return one_line(text).replace(".$root}", "}"),
        Value::Array(items) => return items.iter().map(part).join(", "),
        Value::Object(members) => members,
        other => return other.to_string(),
    };
    if let Some(pointer) = value["$ref"].as_str().map(|pointer| pointer.trim_start_matches('#')) {
        let token = pointer.trim_end_matches("/$value");
        return match root.pointer(pointer) {
            Some(target)
                if token.contains("/$value/")
                    && !is_pointed_at
                    && fits(target, &mut { MAX_PART_BYTES }) =>
            {
                css(root, target, true)
            }
            _ => format!("{{{}}}", token.trim_start_matches('/').replace('/', ".")),
        };
    }
    if let Some(space) = value["colorSpace"].as_str() {
        return color(
            space,
            &value["components"].as_array().into_iter().flatten().map(part).collect_vec(),
            value,
        );
    }
    if let (Some(amount), Some(unit)) = (members.get("value"), members.get("unit")) {
        return part(amount) + &part(unit);
    }
    let is_all =
        |keys: &&&[&str]| members.keys().all(|key| key == "inset" || keys.contains(&&**key));
    match COMPOSITES.iter().find(is_all) {
        Some(keys) => {
            let inset = (value["inset"] == true).then(|| "inset".to_owned());
            inset
                .into_iter()
                .chain(keys.iter().filter_map(|key| members.get(*key)).map(part))
                .join(" ")
        }
        None => members.iter().map(|(key, value)| format!("{key}: {}", part(value))).join("; "),
    }
}

/// Whether the value's texts and members fit in `room`, without looking at more than that.
fn fits(value: &Value, room: &mut usize) -> bool {
    let mut take = |bytes: usize| room.checked_sub(bytes + 1).map(|left| *room = left).is_some();
    match value {
        Value::String(text) => take(text.len()),
        Value::Array(items) => take(0) && items.iter().all(|item| fits(item, room)),
        Value::Object(members) => {
            take(0)
                && members.keys().all(|key| take(key.len()))
                && members.values().all(|it| fits(it, room))
        }
        _ => take(0),
    }
}

fn color(space: &str, components: &[String], value: &Value) -> String {
    let alpha = value["alpha"].as_f64().unwrap_or(1.0);
    let numbers: Vec<f32> = components.iter().filter_map(|it| it.parse().ok()).collect();
    let slash = if alpha < 1.0 { format!(" / {alpha}") } else { String::new() };
    match (value["hex"].as_str(), space, &numbers[..]) {
        (Some(hex), ..) if alpha >= 1.0 => hex.to_owned(),
        (_, "srgb", &[r, g, b]) => {
            csscolorparser::Color::new(r, g, b, alpha as f32).to_css_hex().to_string()
        }
        (_, "hsl" | "hwb", [a, b, c]) => format!("{space}({a} {b}% {c}%{slash})"),
        (_, "lab" | "lch" | "oklab" | "oklch", _) => {
            format!("{space}({}{slash})", components.join(" "))
        }
        _ => format!("color({space} {}{slash})", components.join(" ")),
    }
}
