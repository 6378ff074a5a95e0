//! Chromium's accessibility tree as an indented list.

use std::collections::HashMap;
use std::fmt::Write;

use serde::Deserialize;
use serde_json::Value;

/// Roles that only wrap or lay out their children.
const SILENT_ROLES: [&str; 9] = [
    "RootWebArea",
    "generic",
    "none",
    "paragraph",
    "LabelText",
    "Legend",
    "MenuListPopup",
    "LineBreak",
    "ListMarker",
];

/// States that mean something even when they are false.
const TWO_WAY_STATES: [&str; 3] = ["checked", "expanded", "pressed"];
const STATES: [&str; 9] = [
    "busy", "disabled", "focused", "invalid", "level", "modal", "readonly", "required", "selected",
];

const MAX_INDENT: usize = 24;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Node {
    node_id: String,
    child_ids: Vec<String>,
    ignored: bool,
    role: Field,
    name: Field,
    description: Field,
    value: Field,
    properties: Vec<Property>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Field {
    value: Value,
}

impl Field {
    fn text(&self) -> String {
        match &self.value {
            Value::Null => String::new(),
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        }
    }
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Field,
}

/// `nodes` begins with the root.
pub(super) fn outline(nodes: Vec<Node>) -> String {
    let by_id: HashMap<&str, &Node> =
        nodes.iter().map(|node| (node.node_id.as_str(), node)).collect();
    let mut text = String::new();
    // Each node comes with its depth and the nearest listed ancestor.
    let mut stack: Vec<(&Node, usize, Option<&Node>)> =
        nodes.first().map(|root| (root, 0, None)).into_iter().collect();
    while let Some((node, mut depth, mut parent)) = stack.pop() {
        let role = node.role.text();
        let is_text = role == "StaticText";
        let is_said_by = |parent: &Node| {
            [&parent.name, &parent.value].iter().any(|it| it.text().contains(&node.name.text()))
        };
        let is_redundant =
            is_text && (node.name.text().is_empty() || parent.is_some_and(is_said_by));
        if !node.ignored && !is_redundant && !SILENT_ROLES.contains(&role.as_str()) {
            let indent = "  ".repeat(depth.min(MAX_INDENT));
            let _ = writeln!(
                text,
                "{indent}- {}{}",
                if is_text { "text" } else { &role },
                details(node)
            );
            (depth, parent) = (depth + 1, Some(node));
        }
        if !is_text {
            let children = node.child_ids.iter().rev().filter_map(|id| by_id.get(id.as_str()));
            stack.extend(children.map(|child| (*child, depth, parent)));
        }
    }
    text
}

fn details(node: &Node) -> String {
    let mut text = String::new();
    for (label, field) in
        [("", &node.name), ("value=", &node.value), ("description=", &node.description)]
    {
        if !field.text().is_empty() {
            let _ = write!(text, " {label}{:?}", field.text());
        }
    }
    for Property { name, value } in &node.properties {
        let value = value.text();
        if TWO_WAY_STATES.contains(&name.as_str())
            || (STATES.contains(&name.as_str()) && value != "false")
        {
            let _ = if value == "true" {
                write!(text, " [{name}]")
            } else {
                write!(text, " [{name}={value}]")
            };
        }
    }
    text
}
