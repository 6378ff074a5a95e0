//! The tools' arguments. They go to the extension as given, with no defaults added.

use std::sync::LazyLock;

use design_hub::ShortHash;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validator::{Validate, ValidationError};

const TOKEN_NAME: &str = "^--[A-Za-z0-9_-]+$";

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Node {
    /// A Figma node such as 12:34. Default: the selection.
    #[validate(length(max = 1000))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) node_id: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Code {
    #[serde(flatten)]
    #[validate(nested)]
    node: Node,
    #[serde(skip_serializing_if = "Option::is_none")]
    preferred_lang: Option<Language>,
    /// Write values in place of var(--name).
    #[serde(skip_serializing_if = "Option::is_none")]
    resolve_tokens: Option<bool>,
    /// smart (default) marks one-colour icons as themeable; snapshot keeps their colours.
    #[serde(skip_serializing_if = "Option::is_none")]
    vector_mode: Option<VectorMode>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Language {
    Jsx,
    Vue,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum VectorMode {
    Smart,
    Snapshot,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
pub(super) struct Structure {
    #[serde(flatten)]
    #[validate(nested)]
    node: Node,
    #[validate(nested)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) options: Option<StructureOptions>,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
pub(super) struct StructureOptions {
    /// How many levels below the node.
    #[validate(range(min = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) depth: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct TokenDefs {
    /// As get_code writes them: --color-primary.
    #[validate(length(min = 1), custom(function = "check_token_names"))]
    #[schemars(inner(pattern(TOKEN_NAME)))]
    pub(super) names: Vec<String>,
    /// Every mode's value instead of the current one.
    #[serde(skip_serializing_if = "Option::is_none")]
    include_all_modes: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
pub(super) struct Assets {
    /// Eight hex digits each, as in asset://1a2b3c4d.
    #[validate(length(min = 1, max = 100))]
    #[schemars(with = "Vec<String>")]
    pub(super) hashes: Vec<ShortHash>,
}

fn check_token_names(names: &[String]) -> Result<(), ValidationError> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(TOKEN_NAME).expect("the pattern is valid"));
    let Some(name) = names.iter().find(|name| !PATTERN.is_match(name)) else { return Ok(()) };
    let message = format!("{name:?} is not a name such as --color-primary");
    Err(ValidationError::new("pattern").with_message(message.into()))
}
