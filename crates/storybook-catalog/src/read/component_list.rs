//! A `components.json` with a `schemaVersion` and a list of components, as `@practics/ui-mcp` has.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, value::RawValue};

use super::{Document, JsonFile};
use crate::{
    Accessibility, Api, Component, Contents, Curation, Diagnostic, Inherited, Library, Literal,
    Prop, Story,
    check::dom::{self, On},
    ids,
};

/// Its generator ends an example that it cuts short with this.
const CUT_MARK: &str = "{/* ... */}";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    schema_version: Value,
    #[serde(default)]
    library: Library,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a component object")]
struct Row {
    name: String,
    #[serde(flatten)]
    details: Details,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Details {
    description: String,
    category: String,
    props: Vec<Prop>,
    variants: Vec<Variant>,
    examples: Vec<Example>,
    a11y: Accessibility,
    peer_requirements: Vec<String>,
    source: Value,
    storybook: Value,
    subcomponents: Vec<String>,
}

#[derive(Deserialize)]
struct Variant {
    prop: String,
    values: Vec<String>,
    default: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Example {
    name: String,
    story_id: String,
    jsx: String,
    props_json: Option<Map<String, Value>>,
}

/// Whether a file is in this format.
pub fn is_component_list(bytes: &[u8]) -> bool {
    JsonFile::new("", bytes)
        .and_then(JsonFile::parse)
        .is_ok_and(|it: Document<'_>| it.component_list().is_some())
}

pub(super) fn read<'a>(
    file: JsonFile<'a>,
    list: &'a RawValue,
    contents: &mut Contents,
) -> Result<(), Diagnostic> {
    let Head { schema_version, library } = file.parse()?;
    if schema_version != "1" && schema_version != 1 {
        let message = format!(
            "`schemaVersion` is {schema_version}, and only \"1\" is known. Update storybook-mcp to read it."
        );
        return Err(Diagnostic::new(file.path, message));
    }
    let rows: Vec<Row> = file.items(list, &mut contents.diagnostics)?;
    contents.components.extend(rows.into_iter().map(|row| Arc::new(component(row, &library.name))));
    contents.framework = "@storybook/react".to_owned();
    contents.library = library;
    Ok(())
}

fn component(Row { name, details }: Row, package: &str) -> Component {
    let title = details.storybook["titlePath"].as_str().unwrap_or_default().to_owned();
    let from_story = details.examples.first().and_then(|example| example.story_id.split_once("--"));
    let id = from_story.map_or_else(
        || ids::sanitize(if title.is_empty() { &name } else { &title }),
        |(id, _)| id.to_owned(),
    );
    let mut curation = Curation {
        category: details.category,
        peer_requirements: details.peer_requirements,
        a11y: details.a11y,
        ..Curation::default()
    };
    let mut stories = Vec::new();
    for example in details.examples {
        let story = story(&example, &name, &id);
        let props = example.props_json.into_iter().map(|props| {
            Value::Object(props.into_iter().map(|(name, value)| (unquoted(&name), value)).collect())
        });
        curation.example_props.extend(props.map(|props| (story.id.clone(), props)));
        stories.push(story);
    }
    // An entry may be named after its module, with only its parts exported.
    let is_exported = !details.props.is_empty()
        || details.subcomponents.is_empty()
        || stories.iter().any(|story| {
            story.snippet.contains(&format!("<{name} "))
                || story.snippet.contains(&format!("<{name}>"))
        });
    let exports = is_exported.then_some(&name).into_iter().chain(&details.subcomponents).join(", ");
    let import = |names: &str| {
        if package.is_empty() {
            String::new()
        } else {
            format!("import {{ {names} }} from \"{package}\";")
        }
    };
    let part = |name: String| Component { name, import: import(&exports), ..Component::default() };
    Component {
        id,
        title,
        description: details.description,
        import: import(&exports),
        source_path: details.source["path"].as_str().unwrap_or_default().to_owned(),
        api: api(details.props, details.variants),
        subcomponents: details.subcomponents.iter().cloned().map(part).collect(),
        stories,
        curation,
        name,
        ..Component::default()
    }
}

fn unquoted(name: &str) -> String {
    name.trim_matches(['"', '\'']).to_owned()
}

/// `textarea` for `TextArea`, and no element in particular for `HTML` or nothing.
fn element(interface: &str) -> String {
    match interface.trim_start_matches("HTML").trim_end_matches("Element") {
        "Anchor" => "a".to_owned(),
        "Image" => "img".to_owned(),
        other => other.to_lowercase(),
    }
}

fn api(props: Vec<Prop>, variants: Vec<Variant>) -> Api {
    let mut api = Api::default();
    for prop in props {
        match prop.name.strip_prefix("...") {
            Some(from) => api.inherited.push(Inherited {
                from: from.to_owned(),
                element: Some(element(from.trim_end_matches("Attributes"))),
                ..Inherited::default()
            }),
            None => api.props.push(Prop { name: unquoted(&prop.name), ..prop }),
        }
    }
    let target = api
        .props
        .iter()
        .find(|prop| prop.name == "ref")
        .and_then(|prop| prop.type_text.strip_prefix("Ref<")?.strip_suffix('>'));
    let target = element(target.unwrap_or_default());
    for Variant { prop: name, values, default } in
        variants.into_iter().filter(|it| !it.values.is_empty())
    {
        // The file has every value as a string.
        let code = |value: &String| match value.parse::<f64>() {
            Ok(number) if number.is_finite() => format!("{value} | \"{value}\""),
            _ if ["true", "false"].contains(&&**value) => value.clone(),
            _ => Literal::String(value.clone()).to_string(),
        };
        let mut type_text = values.iter().map(code).join(" | ");
        let at = api.props.iter().position(|prop| prop.name == name);
        // The values are those of a story's control, which may offer only some.
        let is_open = match at {
            Some(at) => api.props[at].accepts().string,
            None => {
                dom::attribute(On::Element(&target), &name).is_some_and(|kind| kind != "number")
            }
        };
        if is_open {
            type_text.push_str(" | (string & {})");
        }
        let at = at.unwrap_or_else(|| {
            api.props.push(Prop { name, ..Prop::default() });
            api.props.len() - 1
        });
        let prop = &mut api.props[at];
        if !prop.accepts().is_closed() {
            prop.type_text = type_text;
        }
        if let Some(default) = default.filter(|_| prop.default.is_empty()) {
            prop.default = Literal::String(default).to_string();
        }
    }
    api
}

fn story(example: &Example, component: &str, component_id: &str) -> Story {
    // The generator's ids differ from Storybook's where an export has a run of capitals.
    let id = ids::story_id(component_id, &ids::story_name_from_export(&example.name));
    let story = Story { id, name: example.name.clone(), ..Story::default() };
    let jsx = example.jsx.trim();
    if jsx.ends_with(CUT_MARK) {
        return Story {
            error: "components.json holds only the start of this example.".to_owned(),
            ..story
        };
    }
    let indent = jsx
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min();
    let dedented = jsx
        .lines()
        .enumerate()
        .map(|(at, line)| line.get(indent.filter(|_| at > 0).unwrap_or(0)..).unwrap_or_default())
        .join("\n");
    let snippet = match &example.props_json {
        _ if jsx.starts_with('{') => format!("() => {dedented}"),
        Some(props) if indent.is_none() => rebuilt(jsx, component, props).unwrap_or(dedented),
        _ => dedented,
    };
    Story { snippet, ..story }
}

/// The generator makes a tag by splitting `args` as text, which leaves commas and scraps in it.
fn rebuilt(jsx: &str, component: &str, props: &Map<String, Value>) -> Option<String> {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\s([\w-]+)(="[^"]*"|=\{(?:[^{}]|\{[^{}]*\})*\}|=)?"#)
            .expect("the pattern is valid")
    });
    let inside = jsx.strip_prefix(&format!("<{component}")).filter(|rest| rest.starts_with(' '))?;
    let end = match props.get("children").and_then(Value::as_str) {
        Some(children) => format!(">{children}</{component}>"),
        None => " />".to_owned(),
    };
    let mut tag = format!("<{component}");
    for attribute in ATTRIBUTE.captures_iter(inside.strip_suffix(&end)?) {
        let name = &attribute[1];
        match attribute.get(2).map(|value| value.as_str()) {
            Some("=") => return None,
            Some(value) => {
                let value =
                    value.strip_suffix(",}").map_or(value.to_owned(), |value| format!("{value}}}"));
                tag = format!("{tag} {name}{value}");
            }
            None if props.get(name).is_some_and(|value| *value == "true" || *value == true) => {
                tag = format!("{tag} {name}")
            }
            None => {}
        }
    }
    Some(tag + &end)
}
