//! A node's whole markup, though the extension sends a large one in pieces.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use design_hub::{CallError, Hub};
use regex::Regex;
use serde_json::{Map, Value, json};

use super::inputs::Node;

const MAX_PIECES: usize = 40;
/// With one more piece, this is still within what the matcher reads.
const MAX_BYTES: usize = 900 * 1024;
/// Clients commonly give up on a call after a minute.
const MAX_TIME: Duration = Duration::from_secs(30);

/// What stands for the children of a node that was too large to send.
static OMITTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\{/\*|<!--) omitted direct children: ([\w:;,-]+) (?:\*/\}|-->)")
        .expect("the pattern is valid")
});

#[derive(Default)]
pub(super) struct Selection {
    pub(super) markup: String,
    /// Figma's variables, as `get_code` gives them.
    pub(super) tokens: Map<String, Value>,
    /// Why the markup may not show every instance.
    caveats: Vec<String>,
}

impl Selection {
    pub(super) fn given(markup: String, tokens: Map<String, Value>) -> Self {
        Self { markup, tokens, caveats: Vec::new() }
    }

    pub(super) async fn fetch(hub: &Hub, node: &Node) -> Result<Self, CallError> {
        let started = Instant::now();
        let mut selection = Self::default();
        selection.markup = selection.piece(hub, node).await?;
        for _ in 1..MAX_PIECES {
            let Some(found) = OMITTED.captures(&selection.markup) else { break };
            if selection.markup.len() > MAX_BYTES || started.elapsed() > MAX_TIME {
                break;
            }
            let place = found.get_match().range();
            let (id, rest) = match found[1].split_once(',') {
                Some((id, rest)) => (id.to_owned(), found[0].replacen(&found[1], rest, 1)),
                None => (found[1].to_owned(), String::new()),
            };
            let piece = selection.piece(hub, &Node { node_id: Some(id.clone()) }).await;
            let piece = piece.unwrap_or_else(|error| {
                selection.caveats.push(format!("Node {id} is left out: {error}"));
                String::new()
            });
            selection.markup.replace_range(place, &(piece + &rest));
        }
        Ok(selection)
    }

    pub(super) fn caveats(&self) -> impl Iterator<Item = String> {
        let omitted = OMITTED.captures_iter(&self.markup).map(|found| {
            format!("These nodes are left out; call again with each nodeId: {}", &found[1])
        });
        self.caveats.iter().cloned().chain(omitted)
    }

    async fn piece(&mut self, hub: &Hub, node: &Node) -> Result<String, CallError> {
        let mut payload = hub.call("get_code", json!(node)).await?.payload;
        let Some(code) = payload["code"].as_str().map(str::to_owned) else {
            let message = "The extension answered without code. get_code shows what it sends.";
            return Err(CallError { code: None, message: message.into() });
        };
        if let Value::Object(tokens) = payload["tokens"].take() {
            self.tokens.extend(tokens);
        }
        let mut warnings = payload["warnings"].as_array().into_iter().flatten();
        if warnings.any(|warning| warning["type"] == "depth-cap") {
            let caveat = "The extension left out the deepest layers. Match smaller nodes for them.";
            self.caveats.push(caveat.into());
        }
        if let Some(plugin) = payload["codegen"]["plugin"].as_str().filter(|name| *name != "none") {
            self.caveats.push(format!(
                "The TemPad plugin {plugin:?} is on. Instances that it handles are not listed \
                 here: get_code has them as components already."
            ));
        }
        Ok(code)
    }
}
