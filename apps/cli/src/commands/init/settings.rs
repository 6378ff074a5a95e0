//! Puts one entry into a settings file and leaves every other byte as it is.

use anyhow::{Context, Result, ensure};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstRootNode},
};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

/// What says where a server is, and the credentials for that place. Other keys, such as `env`, stay.
const CONNECTION_KEYS: [&str; 11] = [
    "type",
    "command",
    "args",
    "cwd",
    "url",
    "httpUrl",
    "serverUrl",
    "headers",
    "http_headers",
    "env_http_headers",
    "bearer_token_env_var",
];

/// A file's syntax, with the key that its servers are under.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Json(&'static str),
    Toml(&'static str),
}

/// The entry that a file should have.
pub(super) struct Wanted<'a> {
    pub(super) name: &'a str,
    /// An object of strings and lists of strings.
    pub(super) entry: &'a Value,
    /// Whether it may take the place of a different entry of that name.
    pub(super) replaces: bool,
}

impl Wanted<'_> {
    /// The file's text with the entry in it.
    pub(super) fn added_to(&self, text: &str, format: Format) -> Result<String> {
        let (mark, body) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
        let edited = match format {
            Format::Json(key) => edit_json(body, key, self)?,
            Format::Toml(key) => edit_toml(body, key, self)?,
        };
        Ok(edited.map_or_else(|| text.to_owned(), |edited| format!("{mark}{edited}")))
    }

    fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.entry.as_object().into_iter().flatten()
    }

    fn stale_keys(&self) -> impl Iterator<Item = &'static str> {
        CONNECTION_KEYS.into_iter().filter(|key| self.entry.get(key).is_none())
    }

    /// `current` gives what the file's entry has for a key.
    fn needs_change(&self, current: impl Fn(&str) -> Option<Value>, is_new: bool) -> Result<bool> {
        let is_same = self.fields().all(|(key, value)| current(key).as_ref() == Some(value));
        ensure!(
            is_same || is_new || self.replaces,
            "It has a different entry named {:?}. Pass --force to replace that, or --name to add another.",
            self.name
        );
        Ok(!is_same)
    }
}

/// `None` when the entry is already there.
fn edit_json(text: &str, key: &str, wanted: &Wanted<'_>) -> Result<Option<String>> {
    fn input(value: &Value) -> CstInputValue {
        match value {
            Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
            _ => value.as_str().unwrap_or_default().into(),
        }
    }
    let name = wanted.name;
    let root =
        CstRootNode::parse(text, &ParseOptions::default()).context("It is not valid JSON")?;
    let servers = root.object_value_or_create().and_then(|root| root.object_value_or_create(key));
    let entry = servers
        .and_then(|servers| servers.object_value_or_create(name))
        .with_context(|| format!("`{key}.{name}` cannot be an object in it"))?;
    let current = |key: &str| entry.get(key)?.value()?.to_serde_value();
    if !wanted.needs_change(current, entry.properties().is_empty())? {
        return Ok(None);
    }
    wanted.stale_keys().filter_map(|key| entry.get(key)).for_each(|stale| stale.remove());
    for (key, value) in wanted.fields() {
        match entry.get(key) {
            Some(field) => field.set_value(input(value)),
            None => drop(entry.append(key, input(value))),
        }
    }
    Ok(Some(root.to_string()))
}

fn edit_toml(text: &str, key: &str, wanted: &Wanted<'_>) -> Result<Option<String>> {
    let name = wanted.name;
    let mut document: DocumentMut = text.parse().context("It is not valid TOML")?;
    let mut headless = Table::new();
    headless.set_implicit(true);
    let servers = document.entry(key).or_insert(Item::Table(headless));
    let empty = if servers.is_inline_table() {
        toml_edit::value(toml_edit::InlineTable::new())
    } else {
        toml_edit::table()
    };
    let entry = servers
        .as_table_like_mut()
        .and_then(|servers| servers.entry(name).or_insert(empty).as_table_like_mut());
    let entry = entry.with_context(|| format!("`{key}.{name}` cannot be a table in it"))?;
    let current = |key: &str| {
        let item = entry.get(key)?;
        Some(item.as_array().map_or(item.as_str().into(), |items| {
            items.iter().map(toml_edit::Value::as_str).collect::<Value>()
        }))
    };
    if !wanted.needs_change(current, entry.is_empty())? {
        return Ok(None);
    }
    wanted.stale_keys().for_each(|key| drop(entry.remove(key)));
    for (key, value) in wanted.fields() {
        let mut value: toml_edit::Value = match value {
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            _ => value.as_str().unwrap_or_default().into(),
        };
        let item = entry.entry(key).or_insert(Item::None);
        if let Some(earlier) = item.as_value() {
            *value.decor_mut() = earlier.decor().clone();
        }
        *item = Item::Value(value);
    }
    // The writer ends every line with LF.
    let edited = document.to_string();
    Ok(Some(if text.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    }))
}
