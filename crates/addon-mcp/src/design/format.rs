//! The extension's payloads as text. Some clients show the model nothing else, so it holds all.

use itertools::Itertools;
use serde_json::{Value, json};
use storybook_catalog::{
    render::fenced,
    text::{counted, one_line},
};
use storybook_mcp::Reply;

use super::{inputs, resources::SCHEME};

/// The extension stops at the first of these node counts that fits its budget, and does not say so.
const NODE_LIMITS: [usize; 6] = [240, 180, 140, 100, 70, 50];
/// Were its nodes smaller than this on average, an outline would have stopped at a higher limit.
const LARGE_NODE_BYTES: usize = 180;

pub(super) fn code(_: &inputs::Code, payload: &mut Value) -> Option<String> {
    let (language, code) = (payload["lang"].as_str()?, payload["code"].as_str()?);
    let assets = payload.get("assets").map_or(Some(&[][..]), |it| Some(it.as_array()?))?;
    let mut blocks = vec![fenced(language, code)];
    blocks.extend(warnings(payload));
    blocks.extend(list("Assets:", assets.iter().map(asset)));
    blocks.extend(list("Variables:", tokens(&payload["tokens"])));
    if let Some(codegen) = payload.get("codegen") {
        let config = codegen["config"].as_object().into_iter().flatten();
        let settings = config.map(|(name, value)| format!(", {name} {}", plain(value))).join("");
        blocks.push(format!("Codegen: plugin {}{settings}.", plain(&codegen["plugin"])));
    }
    Some(blocks.join("\n\n"))
}

pub(super) fn structure(input: &inputs::Structure, payload: &mut Value) -> Option<String> {
    let roots = payload["roots"].as_array()?;
    let mut nodes = Vec::new();
    let mut stack = roots.iter().rev().map(|root| (0, root)).collect_vec();
    while let Some((depth, node)) = stack.pop() {
        nodes.push((depth, node));
        stack.extend(items(&node["children"]).rev().map(|child| (depth + 1, child)));
    }
    let mut text = format!(
        "{}, {}. Each line: id, type, name, x,y in its Figma parent, width×height.\n",
        counted(roots.len(), "root", "roots"),
        counted(nodes.len(), "node", "nodes"),
    );
    for (depth, node) in &nodes {
        let [id, kind, x, y, width, height] =
            ["id", "type", "x", "y", "width", "height"].map(|key| plain(&node[key]));
        let (indent, name) = (" ".repeat(*depth), &node["name"]);
        text.push_str(&format!("\n{indent}{id} {kind} {name} {x},{y} {width}×{height}"));
    }
    let limit = input.options.as_ref().and_then(|options| options.depth);
    if let Some(limit) = limit.filter(|limit| nodes.iter().any(|(depth, _)| depth >= limit)) {
        text.push_str(&format!("\n\nNodes at depth {limit} may have children that are not shown."));
    }
    let count = nodes.len();
    let are_large = || payload.to_string().len() > count * LARGE_NODE_BYTES;
    if count >= NODE_LIMITS[0] || (NODE_LIMITS.contains(&count) && are_large()) {
        let message = format!(
            "This outline may have been cut: the extension stops at {count} nodes. Ask again with \
             options.depth 1, then for each child's nodeId."
        );
        // In the payload too, for the clients that show nothing else.
        payload["warnings"] = json!([{ "type": "node-limit", "message": message }]);
    }
    Some(std::iter::once(text).chain(warnings(payload)).join("\n\n"))
}

pub(super) fn screenshot(_: &inputs::Node, payload: &mut Value) -> Option<String> {
    payload["asset"]["url"].as_str()?;
    let [width, height, scale] = ["width", "height", "scale"].map(|key| plain(&payload[key]));
    Some(format!("Screenshot, {width}×{height} at scale {scale}:\n{}", asset(&payload["asset"])))
}

pub(super) fn token_defs(input: &inputs::TokenDefs, payload: &mut Value) -> Option<String> {
    let known = payload.as_object().filter(|it| it.values().all(|it| it.get("value").is_some()))?;
    let unknown = input.names.iter().filter(|name| !known.contains_key(*name)).unique().join(", ");
    let unknown = (!unknown.is_empty()).then(|| format!("Not found in Figma: {unknown}"));
    let title = format!("{}:", counted(known.len(), "variable", "variables"));
    Some(list(&title, tokens(payload)).into_iter().chain(unknown).join("\n\n"))
}

pub(super) fn assets(_: &inputs::Assets, payload: &mut Value) -> Option<String> {
    let found = payload["assets"].as_array()?;
    let missing = items(&payload["missing"]).map(plain).join(", ");
    let missing = (!missing.is_empty()).then(|| format!("Missing: {missing}"));
    let title = format!("{}:", counted(found.len(), "asset", "assets"));
    Some(list(&title, found.iter().map(asset)).into_iter().chain(missing).join("\n\n"))
}

/// A payload of a shape that we do not know, as from a newer extension.
pub(super) fn anything(payload: &Value) -> Reply {
    match (payload, payload["content"].as_array()) {
        (Value::String(text), _) => Reply::text(text),
        (_, Some(blocks)) => {
            let text = |block: &Value| match block["text"].as_str() {
                Some(text) => text.to_owned(),
                None => format!("[A block of type {} is left out.]", plain(&block["type"])),
            };
            let reply = blocks.iter().map(text).fold(Reply::default(), Reply::with_text);
            reply.failed(payload["isError"] == true)
        }
        _ => Reply::json(format!("{payload:#}")),
    }
}

fn warnings(payload: &Value) -> impl Iterator<Item = String> {
    items(&payload["warnings"])
        .map(|it| format!("Warning ({}): {}", plain(&it["type"]), plain(&it["message"])))
}

fn asset(asset: &Value) -> String {
    let [hash, kind, size, url] = ["hash", "mimeType", "size", "url"].map(|key| plain(&asset[key]));
    let sides = ["width", "height"].iter().filter_map(|key| asset.get(key)).join("×");
    let themeable = if asset["themeable"] == true { "themeable" } else { "" };
    let facts = [&kind, &format!("{size} bytes"), &sides, themeable];
    format!("{SCHEME}{hash} ({}) {url}", facts.iter().filter(|it| !it.is_empty()).join(", "))
}

fn tokens(tokens: &Value) -> impl Iterator<Item = String> {
    tokens.as_object().into_iter().flatten().map(|(name, token)| {
        let value = match &token["value"] {
            Value::Object(modes) => {
                modes.iter().map(|(mode, value)| format!("{} in {mode}", plain(value))).join(", ")
            }
            value => plain(value),
        };
        format!("{name} ({}): {value}", plain(&token["kind"]))
    })
}

fn list(title: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let lines = lines.map(|line| format!("\n- {line}")).join("");
    (!lines.is_empty()).then(|| format!("{title}{lines}"))
}

fn items(array: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// A value on one line, without quotes.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), one_line)
}
