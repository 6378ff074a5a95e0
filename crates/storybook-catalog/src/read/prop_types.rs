//! Docgen's type trees (TypeScript, Flow and PropTypes) as TypeScript text.

use itertools::Itertools;
use serde_json::Value;

use crate::text::one_line;

/// Empty when the tree says nothing.
pub(super) fn type_text(kind: &Value) -> String {
    let name = kind["name"].as_str().or(kind.as_str()).unwrap_or_default();
    let raw = kind["raw"].as_str().filter(|raw| !raw.trim().is_empty());
    let elements = || items(&kind["elements"]).map(nested);
    match (name, raw) {
        ("enum", _) if kind["value"].is_array() => enum_text(&kind["value"]),
        // The members have aliases resolved, which the source text has not.
        ("union", _) if has_only_plain_members(kind) => elements().unique().join(" | "),
        (_, Some(raw)) => source_text(raw),
        ("enum", _) => kind["value"].as_str().unwrap_or_default().to_owned(),
        ("literal", _) => {
            kind["value"].as_str().map_or_else(|| kind["value"].to_string(), str::to_owned)
        }
        ("union", _) => elements().chain(items(&kind["value"]).map(nested)).join(" | "),
        ("intersection", _) => elements().join(" & "),
        ("tuple", _) => format!("[{}]", elements().join(", ")),
        ("signature", _) if kind["type"] == "function" => function_text(&kind["signature"]),
        ("signature", _) => object_text(items(&kind["signature"]["properties"]).map(|property| {
            let key = property["key"]
                .as_str()
                .map_or_else(|| format!("[key: {}]", nested(&property["key"])), str::to_owned);
            (key, &property["value"])
        })),
        ("shape" | "exact", _) => match kind["value"].as_object() {
            Some(fields) => object_text(fields.iter().map(|(key, value)| (key.clone(), value))),
            None => "object".to_owned(),
        },
        ("arrayOf", _) => format!("Array<{}>", nested(&kind["value"])),
        ("objectOf", _) => format!("Record<string, {}>", nested(&kind["value"])),
        ("instanceOf", _) => nested(&kind["value"]),
        ("bool", _) => "boolean".to_owned(),
        ("func", _) => "Function".to_owned(),
        ("node", _) => "ReactNode".to_owned(),
        ("element", _) => "ReactElement".to_owned(),
        ("elementType", _) => "ElementType".to_owned(),
        ("array", _) => "unknown[]".to_owned(),
        _ if kind["elements"].is_array() => format!("{name}<{}>", elements().join(", ")),
        _ => name.to_owned(),
    }
}

fn nested(kind: &Value) -> String {
    Some(type_text(kind)).filter(|text| !text.is_empty()).unwrap_or_else(|| "unknown".to_owned())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn has_only_plain_members(kind: &Value) -> bool {
    let plain = |member: &Value| match member["name"].as_str() {
        Some("union") => has_only_plain_members(member),
        Some("literal") => member["value"].is_string(),
        name => matches!(name, Some("string" | "number" | "boolean" | "null" | "undefined")),
    };
    kind["elements"]
        .as_array()
        .is_some_and(|members| !members.is_empty() && members.iter().all(plain))
}

fn enum_text(values: &Value) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut members =
        items(values).map(|member| text(member.get("value").unwrap_or(member))).collect_vec();
    if members.len() > 1 {
        members.retain(|member| member != "undefined");
    }
    // A bare function type would swallow the members after it.
    let several = members.len() > 1;
    let guard = |member: String| {
        if several && member.starts_with('(') && !member.ends_with(')') && member.contains("=>") {
            format!("({member})")
        } else {
            member
        }
    };
    members.into_iter().map(guard).join(" | ")
}

fn source_text(raw: &str) -> String {
    let raw = raw.trim().trim_start_matches('|').trim_start();
    // Joining lines would let a line comment swallow the rest, and change spaces in strings.
    if raw.contains("//") || !raw.contains('\n') { raw.to_owned() } else { one_line(raw) }
}

fn function_text(signature: &Value) -> String {
    let argument = |argument: &Value| {
        let rest = if argument["rest"] == true { "..." } else { "" };
        format!("{rest}{}: {}", argument["name"].as_str().unwrap_or("_"), nested(&argument["type"]))
    };
    format!(
        "({}) => {}",
        items(&signature["arguments"]).map(argument).join(", "),
        nested(&signature["return"])
    )
}

fn object_text<'a>(fields: impl Iterator<Item = (String, &'a Value)>) -> String {
    let field = |(key, value): (String, &Value)| {
        format!("{key}{}: {}", if value["required"] == false { "?" } else { "" }, nested(value))
    };
    format!("{{ {} }}", fields.map(field).join("; "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn trees_become_typescript() {
        let literal = |value| json!({"name": "literal", "value": value});
        for (tree, text) in [
            (
                json!({"name": "union", "raw": "Size | 'xl'", "elements": [{"name": "union", "elements": [literal("'s'"), literal("'m'")]}, literal("'xl'")]}),
                "'s' | 'm' | 'xl'",
            ),
            (
                json!({"name": "union", "raw": "| Foo\n  | 'a'", "elements": [{"name": "Foo"}, literal("'a'")]}),
                "Foo | 'a'",
            ),
            (
                json!({"name": "enum", "raw": "Size", "value": [{"value": "undefined"}, {"value": "\"s\""}, {"value": "() => void"}]}),
                "\"s\" | (() => void)",
            ),
            (
                json!({"name": "signature", "type": "function", "signature": {"arguments": [{"name": "on", "type": {"name": "boolean"}}], "return": {"name": "void"}}}),
                "(on: boolean) => void",
            ),
            (
                json!({"name": "arrayOf", "value": {"name": "shape", "value": {"id": {"name": "number", "required": true}, "on": {"name": "bool", "required": false}}}}),
                "Array<{ id: number; on?: boolean }>",
            ),
            (
                json!({"name": "union", "value": [{"name": "string"}, {"name": "func"}]}),
                "string | Function",
            ),
            (json!(null), ""),
        ] {
            assert_eq!(type_text(&tree), text);
        }
    }
}
