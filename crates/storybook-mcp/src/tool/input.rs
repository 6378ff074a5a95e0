//! Arguments as a tool's input type, or a message that names what is wrong with them.

use itertools::Itertools;
use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;
use storybook_catalog::text::{capitalized, shorten};
use validator::{Validate, ValidationError, ValidationErrors, ValidationErrorsKind};

use super::ToolError;

pub(super) fn parse<T: DeserializeOwned + Validate>(arguments: JsonObject) -> Result<T, ToolError> {
    let invalid =
        |cause: &str| ToolError::new(format!("Invalid arguments: {}.", shorten(cause, 1000)));
    let input: T = serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| invalid(&error.to_string()))?;
    input
        .validate()
        .map_err(|errors| invalid(&describe("", &errors).into_iter().sorted().join("; ")))?;
    Ok(input)
}

/// Removes the arguments that the schema does not have, and says which they were.
pub(super) fn take_unknown(arguments: &mut JsonObject, schema: &JsonObject) -> Option<String> {
    let known = schema.get("properties")?.as_object()?;
    if arguments.keys().all(|name| known.contains_key(name)) {
        return None;
    }
    let unknown = arguments
        .keys()
        .filter(|name| !known.contains_key(*name))
        .take(5)
        .map(|name| format!("`{}`", shorten(name, 40)))
        .join(", ");
    arguments.retain(|name, _| known.contains_key(name));
    let takes = if known.is_empty() { "no arguments".to_owned() } else { known.keys().join(", ") };
    Some(format!("unknown {unknown}. This tool takes {takes}."))
}

fn describe(prefix: &str, errors: &ValidationErrors) -> Vec<String> {
    let lines = errors.errors().iter().flat_map(|(field, kind)| {
        let path = format!("{prefix}{}", camel_case(field));
        match kind {
            ValidationErrorsKind::Field(errors) if field == "__all__" => {
                errors.iter().map(rule).collect()
            }
            ValidationErrorsKind::Field(errors) => {
                errors.iter().map(|error| format!("{path}: {}", rule(error))).collect()
            }
            ValidationErrorsKind::Struct(errors) => describe(&format!("{path}."), errors),
            ValidationErrorsKind::List(items) => items
                .iter()
                .flat_map(|(at, errors)| describe(&format!("{path}[{at}]."), errors))
                .collect(),
        }
    });
    lines.collect()
}

fn rule(error: &ValidationError) -> String {
    if let Some(message) = &error.message {
        return message.to_string();
    }
    let bounds = [("min", "at least"), ("max", "at most"), ("equal", "exactly")];
    let bounds = bounds
        .iter()
        .filter_map(|(key, words)| Some(format!("{words} {}", error.params.get(*key)?)))
        .join(" and ");
    match &*error.code {
        "length" => format!("its length must be {bounds}"),
        "range" => format!("must be {bounds}"),
        code => code.to_owned(),
    }
}

/// The validator names fields as Rust spells them.
fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &capitalized(word))
}
