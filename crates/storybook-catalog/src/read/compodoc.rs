//! Compodoc's `documentation.json` for Angular components and directives.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    JsonFile,
    docgen::{into_member, with_comment},
    json::null_as_default,
};
use crate::{Accepts, Api, Component, Diagnostic, NamedType, Prop, text::one_line};

#[derive(Deserialize)]
struct Documentation<'a> {
    #[serde(borrow)]
    components: Option<&'a RawValue>,
    directives: Option<&'a RawValue>,
    #[serde(default)]
    interfaces: Vec<Value>,
    /// An empty array when the project has no aliases or enums.
    #[serde(default)]
    miscellaneous: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a component object")]
struct Class {
    name: String,
    file: String,
    selector: Option<String>,
    rawdescription: Option<String>,
    deprecated: bool,
    #[serde(deserialize_with = "null_as_default")]
    deprecation_message: String,
    inputs_class: Vec<Binding>,
    outputs_class: Vec<Binding>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Binding {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    default_value: Option<String>,
    required: bool,
    rawdescription: Option<String>,
    deprecated: bool,
    #[serde(deserialize_with = "null_as_default")]
    deprecation_message: String,
}

pub(super) fn read(
    file: JsonFile<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Component>, Diagnostic> {
    let documentation: Documentation<'_> = file.parse()?;
    let mut components = Vec::new();
    for list in [documentation.components, documentation.directives].into_iter().flatten() {
        let classes: Vec<Class> = file.items(list, diagnostics)?;
        components.extend(classes.into_iter().map(|class| documentation.component(class)));
    }
    Ok(components)
}

impl Documentation<'_> {
    fn component(&self, class: Class) -> Component {
        let mut props = class.inputs_class.into_iter().map(Binding::into_prop).collect_vec();
        for prop in &mut props {
            if let Some(union) =
                self.alias(&prop.type_text).filter(|union| Accepts::of(union).is_closed())
            {
                prop.type_text = union;
            }
        }
        let events = class.outputs_class.into_iter().map(|output| {
            // The payload is only in the initialiser: `new EventEmitter<string>()`.
            let initialiser = output.default_value.as_deref().unwrap_or_default();
            let payload = initialiser.split_once('<').and_then(|(_, rest)| rest.rsplit_once('>'));
            let kind = payload.map(|(payload, _)| payload.to_owned()).or(output.kind.clone());
            into_member(Binding { kind, ..output }.into_prop())
        });
        let named = props
            .iter()
            .flat_map(|prop| prop.type_text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let types = named.unique().filter_map(|name| {
            Some(NamedType { name: name.to_owned(), definition: self.shape(name)? })
        });
        Component {
            name: class.name,
            description: class.rawdescription.unwrap_or_default().trim().to_owned(),
            source_path: class.file,
            deprecated: class.deprecated.then_some(class.deprecation_message),
            api: Api {
                selector: class.selector.unwrap_or_default(),
                types: types.collect(),
                events: events.collect(),
                props,
                ..Api::default()
            },
            ..Component::default()
        }
    }

    fn alias(&self, name: &str) -> Option<String> {
        let alias = named(self.miscellaneous["typealiases"].as_array()?, name)?;
        alias["rawtype"].as_str().map(one_line)
    }

    fn shape(&self, name: &str) -> Option<String> {
        let text = |value: &Value| value.as_str().unwrap_or("unknown").to_owned();
        if let Some(interface) = named(&self.interfaces, name) {
            let field = |field: &Value| {
                format!(
                    "{}{}: {}",
                    text(&field["name"]),
                    if field["optional"] == true { "?" } else { "" },
                    text(&field["type"])
                )
            };
            return Some(format!(
                "{{ {} }}",
                interface["properties"].as_array()?.iter().map(field).join("; ")
            ));
        }
        self.alias(name).or_else(|| {
            let members = named(self.miscellaneous["enumerations"].as_array()?, name)?["childs"]
                .as_array()?;
            Some(
                members
                    .iter()
                    .map(|member| format!("{name}.{}", text(&member["name"])))
                    .join(" | "),
            )
        })
    }
}

/// The only declaration of that name: Compodoc does not say which of several a type means.
fn named<'a>(declarations: &'a [Value], name: &str) -> Option<&'a Value> {
    declarations.iter().filter(|declaration| declaration["name"] == name).exactly_one().ok()
}

impl Binding {
    fn into_prop(self) -> Prop {
        let prop = Prop {
            name: self.name,
            type_text: one_line(&self.kind.unwrap_or_default()),
            required: self.required,
            default: self.default_value.unwrap_or_default(),
            deprecated: self.deprecated.then_some(self.deprecation_message),
            ..Prop::default()
        };
        with_comment(prop, &self.rawdescription.unwrap_or_default(), Vec::new())
    }
}
