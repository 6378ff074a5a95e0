//! Input schemas in the plain subset that every client takes.

use std::sync::Arc;

use rmcp::model::JsonObject;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};
use storybook_catalog::text::one_line;

pub(super) fn of<T: JsonSchema>() -> Arc<JsonObject> {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings
        .with_transform(RecursiveTransform(simplify))
        .into_generator()
        .into_root_schema_for::<T>();
    let root = schema.ensure_object();
    root.shift_remove("description");
    root.insert("type".to_owned(), json!("object"));
    root.entry("properties").or_insert(json!({}));
    Arc::new(std::mem::take(root))
}

fn simplify(schema: &mut Schema) {
    if schema.as_bool() == Some(false) {
        return;
    }
    let schema = schema.ensure_object();
    for key in ["anyOf", "oneOf"] {
        let Some(Value::Array(mut options)) = schema.shift_remove(key) else { continue };
        // An optional argument is left out, not null.
        options.retain(|option| option["type"] != "null");
        if let Some(values) = options.iter().map(fixed_values).collect::<Option<Vec<_>>>() {
            schema.extend([
                ("type".to_owned(), json!("string")),
                ("enum".to_owned(), values.concat().into()),
            ]);
        } else if let [Value::Object(only)] = &options[..] {
            let mut only = Schema::from(only.clone());
            simplify(&mut only);
            for (key, value) in std::mem::take(only.ensure_object()) {
                schema.entry(key).or_insert(value);
            }
        } else {
            schema.insert("anyOf".to_owned(), options.into());
        }
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        let mut types = Vec::from_iter(types.iter().filter(|name| *name != "null").cloned());
        if types.len() == 1 {
            schema["type"] = types.remove(0);
        } else {
            schema.shift_remove("type");
            schema.insert(
                "anyOf".to_owned(),
                types.iter().map(|name| json!({"type": name})).collect(),
            );
        }
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = one_line(description);
    }
    // Upper bounds on length are far above real use, so they are enforced but not worth listing.
    schema.retain(|key, value| match &**key {
        "title" | "format" | "maxLength" => false,
        "default" => ![json!(null), json!(false), json!([]), json!({}), json!("")].contains(value),
        "additionalProperties" => *value != true && *value != json!({}),
        "minimum" => *value != 0,
        _ => true,
    });
}

/// The strings that one branch of a Rust enum's schema allows.
fn fixed_values(option: &Value) -> Option<Vec<Value>> {
    let values = option
        .get("const")
        .map(|value| vec![value.clone()])
        .or_else(|| option["enum"].as_array().cloned());
    values.filter(|_| option["type"] == "string")
}
