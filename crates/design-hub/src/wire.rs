//! The frames on the extension's socket. Both sides refuse unknown keys.

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::{Value, value::RawValue};
use storybook_catalog::text::without_lone_surrogates;

use crate::{CallError, ErrorCode};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum ToExtension<'a> {
    Registered { id: &'a str },
    State { active_id: Option<&'a str>, asset_server_url: &'a str },
    ToolCall { id: &'a str, payload: &'a ToolCall },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub(crate) name: String,
    pub(crate) args: Value,
}

impl ToExtension<'_> {
    pub(crate) fn to_frame(&self) -> String {
        serde_json::to_string(self).expect("frames hold only strings and JSON values")
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum FromExtension {
    Activate,
    Ping,
    ToolResult { id: String, outcome: Result<Value, CallError> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Frame<'a> {
    r#type: String,
    #[serde(default, deserialize_with = "present")]
    id: Option<String>,
    #[serde(default, deserialize_with = "present", borrow)]
    payload: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "present", borrow)]
    error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Failure {
    message: String,
    #[serde(default, deserialize_with = "present")]
    code: Option<ErrorCode>,
}

/// Keeps `null` apart from an absent key.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

/// Serde would also read a struct from an array.
fn object<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<T> {
    if !json.trim_start().starts_with('{') {
        return Err(serde_json::Error::custom("expected a JSON object"));
    }
    serde_json::from_str(json)
}

impl FromExtension {
    pub(crate) fn parse(text: &str) -> serde_json::Result<Self> {
        // The extension shortens layer names by UTF-16 units.
        let text = without_lone_surrogates(text);
        let frame: Frame = object(&text)?;
        let (id, outcome) = match (frame.r#type.as_str(), frame.id, frame.payload, frame.error) {
            ("activate", None, None, None) => return Ok(Self::Activate),
            ("ping", None, None, None) => return Ok(Self::Ping),
            ("toolResult", Some(id), Some(payload), None) => (id, read_payload(payload)),
            ("toolResult", Some(id), None, Some(error)) => (id, Err(read_error(error)?)),
            _ => return Err(serde_json::Error::custom("unknown type, or wrong keys for its type")),
        };
        Ok(Self::ToolResult { id, outcome })
    }
}

fn read_payload(payload: &RawValue) -> Result<Value, CallError> {
    serde_json::from_str(payload.get()).map_err(|error| {
        CallError::other(format!(
            "The extension's result cannot be read ({error}). Ask for a smaller node or depth."
        ))
    })
}

fn read_error(error: &RawValue) -> serde_json::Result<CallError> {
    let Failure { message, code } = object(error.get())?;
    if message.is_empty() {
        return Err(serde_json::Error::custom("an error needs a message"));
    }
    Ok(CallError { code, message })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn outcome(payload: &str) -> Result<Value, CallError> {
        let frame = format!(r#"{{"type":"toolResult","id":"1","payload":{payload}}}"#);
        match FromExtension::parse(&frame).unwrap() {
            FromExtension::ToolResult { outcome, .. } => outcome,
            other => panic!("{other:?} is not a result"),
        }
    }

    #[test]
    fn schemas_are_closed() {
        for frame in [
            r#"["ping"]"#,
            r#"{"type":"pong"}"#,
            r#"{"type":"ping","at":1}"#,
            r#"{"type":"activate","id":"1"}"#,
            r#"{"type":"activate","id":null}"#,
            r#"{"type":"toolResult","id":"1"}"#,
            r#"{"type":"toolResult","id":1,"payload":1}"#,
            r#"{"type":"toolResult","id":"1","payload":1,"error":{"message":"m"}}"#,
            r#"{"type":"toolResult","id":"1","error":null}"#,
            r#"{"type":"toolResult","id":"1","error":["m"]}"#,
            r#"{"type":"toolResult","id":"1","error":{"message":""}}"#,
            r#"{"type":"toolResult","id":"1","error":{"message":"m","code":"OTHER"}}"#,
            r#"{"type":"toolResult","id":"1","error":{"message":"m","stack":""}}"#,
        ] {
            assert!(FromExtension::parse(frame).is_err(), "{frame}");
        }
    }

    #[test]
    fn null_is_a_payload() {
        assert_eq!(outcome("null"), Ok(Value::Null));
    }

    #[test]
    fn deep_nesting_fails_the_call_and_not_the_stack() {
        let error = outcome(&("[".repeat(100_000) + &"]".repeat(100_000))).unwrap_err();
        assert!(error.message.contains("smaller node or depth"), "{error}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn any_javascript_string_is_read(
            units in prop::collection::vec(prop_oneof![0xd7ff..0xe001_u16, 0x20..0x7f_u16], 0..12),
        ) {
            let escaped: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            let expected = format!("{}\\ud83d", String::from_utf16_lossy(&units));
            prop_assert_eq!(outcome(&format!(r#""{escaped}\\ud83d""#)), Ok(json!(expected)));
        }
    }
}
