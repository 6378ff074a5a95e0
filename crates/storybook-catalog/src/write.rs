//! Writes contents as `index.json` and v0 manifests. `@storybook/mcp` reads the standard fields;
//! what they cannot hold goes under one extra key, so that we read everything back.
//!
//! The components manifest repeats the other two files and is the only one that we read, so replacing
//! that one file publishes a whole update.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json, value::RawValue};

use crate::{
    Api, Component, Contents, Curation, Diagnostic, Doc, DocTag, EntryKind, Library, Prop, Story,
    model::is_default,
    read::{COMPONENTS_MANIFEST, DOCS_MANIFEST, STORY_INDEX},
};

/// The version of what stands under the extra key.
pub(crate) const EXTRAS_VERSION: u32 = 1;
/// The name of our own errors, whose messages need no trimming.
pub(crate) const PLAIN_ERROR: &str = "DocumentationError";
const EXTRAS_KEY: &str = "storybookMcp";

/// What a manifest's standard fields cannot say about the Storybook.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ManifestExtras<'a> {
    pub(crate) v: u32,
    pub(crate) framework: String,
    pub(crate) library: Library,
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[serde(borrow)]
    pub(crate) docs: Option<&'a RawValue>,
    pub(crate) entries: Option<&'a RawValue>,
}

/// What they cannot say about a component.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ComponentExtras {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) story_path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) source_path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tags: Vec<DocTag>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) curation: Curation,
    pub(crate) api: Api,
}

/// What they cannot say about a story.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoryExtras {
    /// The start of the snippet that is imports.
    pub(crate) imports: String,
}

/// The files to publish, as paths and JSON text. The components manifest comes last.
pub fn write_storybook(contents: &Contents) -> [(&'static str, String); 3] {
    let entries = contents.index.iter().map(|entry| {
        let mut value = json!(entry);
        match entry.kind {
            EntryKind::Story => value["subtype"] = json!("story"),
            EntryKind::Docs => value["storiesImports"] = json!(entry.stories_imports),
        }
        (entry.id.clone(), value)
    });
    let components =
        contents.components.iter().map(|c| (c.id.clone(), component(c, &c.story_path)));
    let entries = Map::from_iter(entries);
    let docs = docs(contents.docs.iter().map(|doc| &**doc));
    let extras = json!({
        "v": EXTRAS_VERSION,
        "framework": contents.framework,
        "library": contents.library,
        "diagnostics": contents.diagnostics,
        "docs": docs,
        "entries": entries,
    });
    let mark = json!({"v": EXTRAS_VERSION});
    let manifest = json!({
        "v": 0,
        "meta": {"docgen": "react-component-meta"},
        EXTRAS_KEY: extras,
        "components": Map::from_iter(components),
    });
    [
        (STORY_INDEX, json!({"v": 5, "entries": entries, EXTRAS_KEY: mark})),
        (DOCS_MANIFEST, json!({"v": 0, "docs": docs, EXTRAS_KEY: mark})),
        (COMPONENTS_MANIFEST, manifest),
    ]
    .map(|(path, value)| (path, value.to_string()))
}

fn component(component: &Component, path: &str) -> Value {
    let mut parts = Map::new();
    for (at, part) in component.subcomponents.iter().enumerate() {
        let taken = parts.contains_key(&part.name);
        let key = if taken { format!("{}#{at}", part.name) } else { part.name.clone() };
        parts.insert(key, self::component(part, &part.source_path));
    }
    let props = component.api.props.iter().map(|p| (p.name.clone(), prop(p)));
    let extras = ComponentExtras {
        title: component.title.clone(),
        story_path: component.story_path.clone(),
        source_path: component.source_path.clone(),
        tags: component.tags.clone(),
        curation: component.curation.clone(),
        api: component.api.clone(),
    };
    let mut value = without_blanks(json!({
        "id": component.id,
        "name": component.name,
        "description": component.description,
        "summary": component.summary,
        "import": component.import,
        "jsDocTags": tags(&component.deprecated, &component.tags),
        "error": error(&component.error),
        "apiDescription": component.api.markdown,
        "reactComponentMeta": without_blanks(json!({
            "displayName": component.name,
            "filePath": component.source_path,
            "typeParams": component.api.type_params.strip_prefix('<').and_then(|p| p.strip_suffix('>')),
            "props": Map::from_iter(props),
        })),
        "stories": component.stories.iter().map(story).collect::<Vec<_>>(),
        "subcomponents": (!parts.is_empty()).then_some(parts),
        "docs": (!component.docs.is_empty()).then(|| docs(&component.docs)),
        EXTRAS_KEY: extras,
    }));
    value["path"] = json!(path);
    value
}

fn prop(prop: &Prop) -> Value {
    let accepts = prop.accepts();
    let kind = if accepts.is_closed() {
        let literals = accepts.literals.iter().map(|literal| json!({"value": literal.to_string()}));
        json!({"name": "enum", "raw": prop.type_text, "value": literals.collect::<Vec<_>>()})
    } else {
        json!({"name": if prop.type_text.is_empty() { "unknown" } else { &prop.type_text }})
    };
    let deprecation = prop.deprecated.as_ref().map(|advice| format!("\n@deprecated {advice}"));
    json!({
        "name": prop.name,
        "required": prop.required,
        "description": format!("{}{}", prop.description, deprecation.unwrap_or_default()).trim(),
        "defaultValue": (!prop.default.is_empty()).then(|| json!({"value": prop.default})),
        "type": kind,
    })
}

fn story(story: &Story) -> Value {
    let has_imports = !story.imports.is_empty();
    let gap = if has_imports { "\n\n" } else { "" };
    without_blanks(json!({
        "id": story.id,
        "name": story.name,
        "description": story.description,
        "summary": story.summary,
        "snippet": format!("{}{gap}{}", story.imports, story.snippet),
        "jsDocTags": story.deprecated.is_some().then(|| tags(&story.deprecated, &[])),
        "error": error(&story.error),
        EXTRAS_KEY: has_imports.then(|| StoryExtras { imports: story.imports.clone() }),
    }))
}

fn docs<'a>(docs: impl IntoIterator<Item = &'a Doc>) -> Map<String, Value> {
    let row = |doc: &Doc| {
        without_blanks(json!({
            "id": doc.id,
            "name": doc.name,
            "title": doc.title,
            "path": doc.path,
            "summary": doc.summary,
            "content": doc.content,
            "error": error(&doc.error),
        }))
    };
    docs.into_iter().map(|doc| (doc.id.clone(), row(doc))).collect()
}

fn tags<'a>(deprecated: &'a Option<String>, tags: &'a [DocTag]) -> IndexMap<&'a str, Vec<&'a str>> {
    let mut grouped: IndexMap<&str, Vec<&str>> = IndexMap::new();
    grouped.extend(deprecated.as_deref().map(|advice| ("deprecated", vec![advice])));
    for tag in tags {
        grouped.entry(&tag.name).or_default().push(&tag.text);
    }
    grouped
}

fn error(message: &str) -> Option<Value> {
    (!message.is_empty()).then(|| json!({"name": PLAIN_ERROR, "message": message}))
}

fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|name, value| name == "name" || !(value.is_null() || value == ""));
    }
    object
}
