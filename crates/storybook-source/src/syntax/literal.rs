//! Text as it must be written in code.

/// A string literal.
pub(crate) fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}

/// A name as the key of an object.
pub(crate) fn key(name: &str) -> String {
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "_$".contains(it))
        && !name.starts_with(char::is_numeric);
    if is_plain && !name.is_empty() { name.to_owned() } else { quoted(name) }
}

/// What stands between the quotes of a string literal.
pub(crate) fn unquoted(code: &str) -> Option<&str> {
    let quotes = ['"', '\'', '`'];
    code.strip_prefix(quotes)?.strip_suffix(quotes)
}
