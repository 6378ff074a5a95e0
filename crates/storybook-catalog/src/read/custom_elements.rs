//! The Custom Elements Manifest of a web component library.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    JsonFile,
    docgen::{into_member, with_comment},
    json::null_as_default,
};
use crate::{Api, Component, Diagnostic, Member, Prop, text::one_line};

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a module object")]
struct Module {
    path: String,
    declarations: Vec<Declaration>,
    exports: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Declaration {
    name: String,
    tag_name: Option<String>,
    custom_element: bool,
    #[serde(deserialize_with = "null_as_default")]
    description: String,
    #[serde(deserialize_with = "null_as_default")]
    summary: String,
    deprecated: Value,
    attributes: Vec<Item>,
    members: Vec<Item>,
    events: Vec<Item>,
    slots: Vec<Item>,
    css_parts: Vec<Item>,
    css_properties: Vec<Item>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    kind: String,
    name: String,
    #[serde(deserialize_with = "null_as_default")]
    description: String,
    #[serde(deserialize_with = "null_as_default")]
    summary: String,
    deprecated: Value,
    default: Value,
    #[serde(rename = "type")]
    type_info: Value,
    #[serde(alias = "expandedType")]
    parsed_type: Value,
    #[serde(deserialize_with = "null_as_default")]
    syntax: String,
    #[serde(deserialize_with = "null_as_default")]
    field_name: String,
    attribute: Value,
    privacy: String,
    #[serde(rename = "static")]
    is_static: bool,
    readonly: bool,
    parameters: Vec<Value>,
    #[serde(rename = "return")]
    returns: Value,
}

pub(super) fn read<'a>(
    file: JsonFile<'a>,
    modules: &'a RawValue,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Component>, Diagnostic> {
    let modules: Vec<Module> = file.items(modules, diagnostics)?;
    let definitions = modules
        .iter()
        .flat_map(|module| &module.exports)
        .filter(|export| export["kind"] == "custom-element-definition");
    let tags = definitions
        .filter_map(|export| {
            Some((export["declaration"]["name"].as_str()?, export["name"].as_str()?))
        })
        .into_group_map();
    let mut elements = Vec::new();
    for module in &modules {
        for class in &module.declarations {
            let defined = tags.get(&*class.name).map(|tags| tags[0]);
            let tag = class.tag_name.as_deref().or(defined);
            // Base classes are marked as custom elements too, but nobody writes them.
            let is_base = class.name.contains("Base")
                || class.attributes.is_empty() && class.slots.is_empty();
            if tag.is_some() || class.custom_element && !is_base {
                elements.push(class.to_component(tag.unwrap_or_default(), &module.path));
            }
        }
    }
    Ok(elements)
}

impl Declaration {
    fn to_component(&self, tag: &str, path: &str) -> Component {
        let members = |items: &[Item]| {
            items.iter().filter(|item| !item.name.is_empty()).map(Item::to_member).collect()
        };
        let methods = self.public("method").filter(|method| !method.description.is_empty());
        Component {
            name: if self.name.is_empty() { tag } else { &self.name }.to_owned(),
            description: self.description.clone(),
            summary: self.summary.clone(),
            source_path: path.to_owned(),
            deprecated: deprecation(&self.deprecated),
            api: Api {
                selector: tag.to_owned(),
                props: self
                    .attributes()
                    .chain(self.properties())
                    .unique_by(|prop| prop.name.clone())
                    .collect(),
                events: members(&self.events),
                slots: self.slots.iter().map(Item::to_slot).collect(),
                methods: methods.map(Item::to_method).collect(),
                css_parts: members(&self.css_parts),
                css_properties: self.css_properties.iter().map(Item::to_css_property).collect(),
                ..Api::default()
            },
            ..Component::default()
        }
    }

    fn public(&self, kind: &str) -> impl Iterator<Item = &Item> {
        self.members.iter().filter(move |member| member.kind == kind && member.is_public())
    }

    /// Each attribute, with what only its field says.
    fn attributes(&self) -> impl Iterator<Item = Prop> {
        let mut fields: FxHashMap<_, _> =
            self.members.iter().rev().map(|it| (&it.name, it)).collect();
        self.attributes.iter().map(move |attribute| {
            let field = fields.remove(&attribute.field_name).map(Item::to_prop).unwrap_or_default();
            let own = attribute.to_prop();
            let either = |own: String, field: String| if own.is_empty() { field } else { own };
            Prop {
                type_text: either(own.type_text, field.type_text),
                default: either(own.default, field.default),
                description: either(own.description, field.description),
                deprecated: own.deprecated.or(field.deprecated),
                ..own
            }
        })
    }

    /// The fields that can be set and are no listed attribute's.
    fn properties(&self) -> impl Iterator<Item = Prop> {
        let listed: FxHashSet<_> =
            self.attributes.iter().flat_map(|it| [&it.name, &it.field_name]).collect();
        let fields =
            self.public("field").filter(move |it| !it.readonly && !listed.contains(&it.name));
        fields.map(|field| {
            let prop = field.to_prop();
            match field.attribute.as_str() {
                Some(attribute) => Prop { name: attribute.to_owned(), ..prop },
                None => Prop {
                    description: format!("(property only) {}", prop.description).trim().to_owned(),
                    ..prop
                },
            }
        })
    }
}

impl Item {
    fn is_public(&self) -> bool {
        !self.is_static
            && matches!(&*self.privacy, "" | "public")
            && !self.name.starts_with(['_', '#'])
    }

    fn to_prop(&self) -> Prop {
        let kind = self.parsed_type["text"]
            .as_str()
            .or(self.type_info["text"].as_str())
            .unwrap_or(&self.syntax);
        let prop = Prop {
            name: self.name.clone(),
            type_text: one_line(kind).trim_start_matches("| ").to_owned(),
            default: match &self.default {
                Value::Null => String::new(),
                Value::String(code) => code.clone(),
                other => other.to_string(),
            },
            deprecated: deprecation(&self.deprecated),
            ..Prop::default()
        };
        with_comment(
            prop,
            if self.description.is_empty() { &self.summary } else { &self.description },
            Vec::new(),
        )
    }

    fn to_member(&self) -> Member {
        into_member(self.to_prop())
    }

    fn to_slot(&self) -> Member {
        let slot = self.to_member();
        if slot.name.is_empty() { Member { name: "default".to_owned(), ..slot } } else { slot }
    }

    fn to_css_property(&self) -> Member {
        let mut prop = self.to_prop();
        if !prop.default.is_empty() {
            prop.description =
                format!("{} Default: {}", prop.description, prop.default).trim().to_owned();
        }
        into_member(prop)
    }

    fn to_method(&self) -> Member {
        let type_of = |value: &Value| value["type"]["text"].as_str().map(one_line);
        let parameter = |parameter: &Value| {
            let name = parameter["name"].as_str().unwrap_or("_");
            let optional = if parameter["optional"] == true { "?" } else { "" };
            format!("{name}{optional}: {}", type_of(parameter).as_deref().unwrap_or("unknown"))
        };
        let returns = type_of(&self.returns).unwrap_or_else(|| "unknown".to_owned());
        let parameters = self.parameters.iter().map(parameter).join(", ");
        Member { type_text: format!("({parameters}) => {returns}"), ..self.to_member() }
    }
}

/// `true`, or the reason.
fn deprecation(value: &Value) -> Option<String> {
    match value {
        Value::Bool(true) => Some(String::new()),
        Value::String(reason) if reason == "true" => Some(String::new()),
        Value::String(reason) => Some(reason.clone()),
        _ => None,
    }
}
