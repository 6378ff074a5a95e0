//! Args and globals as Storybook reads them from a URL: `size:lg;style.tags[0]:new;busy:!true`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

/// The value of an `args` or `globals` query parameter.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct UrlArgs {
    /// Ready to follow `args=`. Empty when there is nothing to carry.
    pub query: String,
    /// The top-level names that a URL cannot carry, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

/// Encodes what Storybook will read back, and names the rest.
pub fn encode(values: &Map<String, Value>) -> UrlArgs {
    let mut pairs = Vec::new();
    let mut left_out = Vec::new();
    for (name, value) in values {
        // Storybook drops the whole arg when any part of it is refused.
        let before = pairs.len();
        if let Err(reason) = key(name).and_then(|path| flatten(path, value, &mut pairs)) {
            pairs.truncate(before);
            left_out.push((name.clone(), reason));
        }
    }
    UrlArgs { query: pairs.join(";"), left_out }
}

fn flatten(path: String, value: &Value, pairs: &mut Vec<String>) -> Result<(), &'static str> {
    let encoded = match value {
        Value::Null => "!null".to_owned(),
        Value::Bool(flag) => format!("!{flag}"),
        Value::Number(number) => plain_number(number)?,
        Value::String(text) => string(text)?,
        Value::Array(items) if !items.is_empty() => {
            let mut items = items.iter().enumerate();
            return items.try_for_each(|(at, item)| flatten(format!("{path}[{at}]"), item, pairs));
        }
        Value::Object(fields) if !fields.is_empty() => {
            return fields.iter().try_for_each(|(name, field)| {
                flatten(format!("{path}.{}", key(name)?), field, pairs)
            });
        }
        Value::Array(_) | Value::Object(_) => {
            return Err("an empty array or object has no URL form");
        }
    };
    pairs.push(format!("{path}:{encoded}"));
    Ok(())
}

fn is_safe(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" _-".contains(&byte))
}

fn key(name: &str) -> Result<String, &'static str> {
    if name.is_empty()
        || !is_safe(name)
        || ["__proto__", "constructor", "prototype"].contains(&name)
    {
        return Err("Storybook refuses this key in a URL");
    }
    Ok(name.replace(' ', "+"))
}

fn plain_number(number: &serde_json::Number) -> Result<String, &'static str> {
    // Outside this range JavaScript prints an exponent, and Storybook then reads text.
    let plain = |n: &f64| *n == 0.0 || (1e-6..1e21).contains(&n.abs());
    let number = number.as_f64().filter(plain).ok_or("the number would be read back as text")?;
    Ok((number + 0.0).to_string())
}

fn string(text: &str) -> Result<String, &'static str> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"^-?[0-9]+\.[0-9]+$",
            r"^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$",
            r"^(?i-u:rgba?|hsla?)\([0-9]{1,3}, ?[0-9]{1,3}%?, ?[0-9]{1,3}%?(, ?[0-9](\.[0-9]{1,2})?)?\)$",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [decimal, hex, colour] = &*PATTERNS;
    if is_safe(text) || decimal.is_match(text) {
        Ok(text.replace(' ', "+"))
    } else if hex.is_match(text) {
        Ok(format!("!hex({})", &text[1..]))
    } else if colour.is_match(text) && text.contains('%') == text.starts_with(['h', 'H']) {
        Ok(format!("!{}", text.replace([' ', '%'], "")))
    } else {
        Err("Storybook takes only ASCII letters, digits, spaces, `_`, `-` and colours from a URL")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(values: Value, query: &str, left_out: &[&str]) {
        let encoded = encode(values.as_object().unwrap());
        assert_eq!(encoded.query, query);
        assert_eq!(encoded.left_out.iter().map(|(name, _)| name).collect::<Vec<_>>(), left_out);
    }

    #[test]
    fn values_take_storybooks_spelling() {
        check(
            json!({"label": "Save all", "on": true, "none": null, "n": -1.5, "whole": 2.0, "o": {"a": [1, "b"]}}),
            "label:Save+all;on:!true;none:!null;n:-1.5;whole:2;o.a[0]:1;o.a[1]:b",
            &[],
        );
        check(
            json!({"a": "#ff0000", "b": "rgba(1, 2, 3, 0.5)", "c": "hsl(10, 20%, 30%)"}),
            "a:!hex(ff0000);b:!rgba(1,2,3,0.5);c:!hsl(10,20,30)",
            &[],
        );
    }

    #[test]
    fn what_a_url_cannot_carry_is_named() {
        check(
            json!({"a": "Save.", "b": {"ok": 1, "mail": "a@b.c"}, "c": [], "d.e": 1, "f": 1e30, "g": "rgb(1, 2%, 3%)", "z": 0}),
            "z:0",
            &["a", "b", "c", "d.e", "f", "g"],
        );
    }
}
