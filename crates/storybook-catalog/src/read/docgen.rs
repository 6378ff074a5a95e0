//! What Storybook's docgen engines say about a component, as an [`Api`].

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::{
    manifest::{Tags, tag_list},
    prop_types,
};
use crate::{
    Api, DocTag, Inherited, Literal, Member, Prop,
    jsdoc::{split_tags, take_tag},
};

/// react-docgen, react-docgen-typescript and react-component-meta share this outline.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a docgen object")]
pub(super) struct ReactDocgen {
    pub(super) description: Option<String>,
    #[serde(alias = "jsDocTags")]
    pub(super) tags: Option<Tags>,
    #[serde(alias = "definedInFile")]
    pub(super) file_path: Option<String>,
    type_params: Option<String>,
    props: Option<IndexMap<String, ReactProp>>,
    composes: Vec<String>,
    hidden_props: Vec<HiddenProps>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a prop object")]
struct ReactProp {
    required: Option<bool>,
    description: Option<String>,
    default_value: Value,
    #[serde(alias = "flowType")]
    ts_type: Value,
    #[serde(rename = "type")]
    kind: Value,
    tags: Option<Tags>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HiddenProps {
    file_name: String,
    types: Vec<String>,
    count: usize,
}

impl ReactDocgen {
    pub(super) fn into_api(self) -> Api {
        let type_params = self.type_params.filter(|params| !params.is_empty());
        let is_generic = type_params.is_some();
        let props =
            self.props.into_iter().flatten().map(|(name, prop)| prop.into_prop(name, is_generic));
        let unresolved = |name: String| {
            format!("Storybook's docgen did not follow `{name}`, which the props extend")
        };
        Api {
            type_params: type_params.map(|params| format!("<{params}>")).unwrap_or_default(),
            props: props.collect(),
            inherited: self.hidden_props.into_iter().map(HiddenProps::into_inherited).collect(),
            incomplete: self.composes.into_iter().unique().map(unresolved).collect(),
            ..Api::default()
        }
    }
}

impl ReactProp {
    fn into_prop(self, name: String, is_generic: bool) -> Prop {
        let declared = self.kind["declared"].as_str().filter(|_| is_generic);
        let kind = if self.ts_type.is_null() { &self.kind } else { &self.ts_type };
        let default = match &self.default_value["value"] {
            Value::Null => String::new(),
            Value::String(code) if code.is_empty() => "\"\"".to_owned(),
            Value::String(code) => code.clone(),
            other => other.to_string(),
        };
        let prop = Prop {
            name,
            type_text: declared.map_or_else(|| prop_types::type_text(kind), str::to_owned),
            required: self.required.unwrap_or(false),
            default,
            ..Prop::default()
        };
        let mut prop =
            with_comment(prop, &self.description.unwrap_or_default(), tag_list(self.tags));
        // react-docgen marks code as `computed` or quotes it; react-docgen-typescript leaves strings bare.
        if self.default_value["computed"].is_null() && is_bare_string(&prop) {
            prop.default = Literal::String(prop.default).to_string();
        }
        prop
    }
}

fn is_bare_string(prop: &Prop) -> bool {
    if prop.default.is_empty() || prop.default.starts_with(['"', '\'', '`']) {
        return false;
    }
    prop.accepts().literals.contains(&Literal::String(prop.default.clone()))
}

/// Fills in what a prop's comment says. Tags without a field of their own stay in the prose.
pub(super) fn with_comment(mut prop: Prop, comment: &str, more_tags: Vec<DocTag>) -> Prop {
    let (prose, mut tags) = split_tags(comment);
    tags.extend(more_tags);
    prop.deprecated = take_tag(&mut tags, &["deprecated"]).or(prop.deprecated);
    let documented_default = take_tag(&mut tags, &["default", "defaultValue"]);
    if prop.default.is_empty() || prop.default == "undefined" {
        prop.default = documented_default.unwrap_or_default();
    }
    let rest = tags.iter().map(|tag| format!("\n@{} {}", tag.name, tag.text)).unique();
    prop.description = rest.fold(prose, |text, tag| text + tag.trim_end()).trim().to_owned();
    prop
}

impl HiddenProps {
    fn into_inherited(self) -> Inherited {
        if self.file_name.contains("@types/react/") {
            let specific = self.types.iter().find(|name| {
                name.ends_with("HTMLAttributes") && name.len() > "HTMLAttributes".len()
            });
            let general = self
                .types
                .iter()
                .find(|name| ["HTMLAttributes", "SVGAttributes"].contains(&name.as_str()));
            if let Some(from) = specific.or(general) {
                return Inherited {
                    from: from.clone(),
                    element: Some(element_of(from)),
                    ..Inherited::default()
                };
            }
        }
        let file = self.file_name.rsplit("node_modules/").next().unwrap_or_default();
        let from = format!("{} ({} props, in {file})", self.types.join(", "), self.count);
        Inherited { from, ..Inherited::default() }
    }
}

/// `button` for `ButtonHTMLAttributes`; empty where the name fits any element.
fn element_of(attributes: &str) -> String {
    match attributes.strip_suffix("HTMLAttributes") {
        None => "svg".to_owned(),
        Some("Anchor") => "a".to_owned(),
        Some("All" | "Media") => String::new(),
        Some(element) => element.to_lowercase(),
    }
}

/// vue-component-meta.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct VueDocgen {
    props: Vec<VueMember>,
    events: Vec<VueMember>,
    slots: Vec<VueMember>,
    exposed: Vec<VueMember>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VueMember {
    name: String,
    global: bool,
    required: bool,
    description: Option<String>,
    default: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    tags: Vec<Value>,
}

impl VueDocgen {
    pub(super) fn into_api(self) -> Api {
        let props = |members: Vec<VueMember>| {
            members.into_iter().filter(|member| !member.global).map(VueMember::into_prop)
        };
        let members = |members| props(members).map(into_member).collect();
        Api {
            props: props(self.props).collect(),
            events: members(self.events),
            slots: members(self.slots),
            methods: members(self.exposed),
            ..Api::default()
        }
    }
}

impl VueMember {
    fn into_prop(self) -> Prop {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let tags = self
            .tags
            .iter()
            .map(|tag| DocTag { name: text(&tag["name"]), text: text(&tag["text"]) });
        let prop = Prop {
            name: self.name,
            type_text: self.kind.unwrap_or_default().trim_end_matches(" | undefined").to_owned(),
            required: self.required,
            default: self.default.unwrap_or_default(),
            ..Prop::default()
        };
        with_comment(prop, &self.description.unwrap_or_default(), tags.collect())
    }
}

pub(super) fn into_member(prop: Prop) -> Member {
    Member {
        name: prop.name,
        type_text: prop.type_text,
        description: prop.description,
        deprecated: prop.deprecated,
    }
}
