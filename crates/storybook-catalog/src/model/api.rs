use serde::{Deserialize, Serialize};

use super::is_default;
use crate::Accepts;

/// What a component takes and gives, in any framework.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Api {
    /// Type parameters with their brackets: `<T extends object>`.
    #[serde(skip_serializing_if = "is_default")]
    pub type_params: String,
    /// Props, attributes or inputs. With `alternatives`, the props of all of them merged:
    /// types are joined, and a prop is required only when each alternative requires it.
    #[serde(skip_serializing_if = "is_default")]
    pub props: Vec<Prop>,
    /// The branches of a union of prop sets.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Alternative>,
    /// Props that are accepted but summarised instead of listed.
    #[serde(skip_serializing_if = "is_default")]
    pub inherited: Vec<Inherited>,
    /// The shapes of the types that props name.
    #[serde(skip_serializing_if = "is_default")]
    pub types: Vec<NamedType>,
    /// Events or outputs.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<Member>,
    /// Slots. The default slot is named `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Vec<Member>,
    /// Public methods.
    #[serde(skip_serializing_if = "is_default")]
    pub methods: Vec<Member>,
    /// Names for `::part()`.
    #[serde(skip_serializing_if = "is_default")]
    pub css_parts: Vec<Member>,
    /// CSS custom properties that it reads.
    #[serde(skip_serializing_if = "is_default")]
    pub css_properties: Vec<Member>,
    /// The element name or selector in templates, for web and Angular components.
    #[serde(skip_serializing_if = "is_default")]
    pub selector: String,
    /// Ready Markdown from the framework, shown in place of the lists above.
    #[serde(skip_serializing_if = "is_default")]
    pub markdown: String,
    /// Why props may be missing, such as "`X` from `pkg` is not installed".
    #[serde(skip_serializing_if = "is_default")]
    pub incomplete: Vec<String>,
    /// Whether `props` and `inherited` are known to be all that it accepts, unless `as` makes it
    /// something else. Docgen engines that drop what they cannot resolve leave this false.
    #[serde(skip_serializing_if = "is_default")]
    pub exhaustive: bool,
    /// Whether `props` are a story's controls, whose options and kinds are no types.
    #[serde(skip_serializing_if = "is_default")]
    pub from_controls: bool,
}

impl Api {
    /// Whether it has no gap that is known of, and is not empty for lack of knowledge.
    pub fn is_known(&self) -> bool {
        self.incomplete.is_empty() && (self.exhaustive || !self.is_empty())
    }

    /// Whether it names nothing that the component takes or gives.
    pub fn is_empty(&self) -> bool {
        let members =
            [&self.events, &self.slots, &self.methods, &self.css_parts, &self.css_properties];
        self.props.is_empty()
            && self.inherited.is_empty()
            && self.markdown.is_empty()
            && members.iter().all(|list| list.is_empty())
    }
}

/// One prop, attribute or input.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prop {
    /// The name, without quotes.
    pub name: String,
    /// TypeScript text, with aliases of literal unions expanded. Empty when unknown.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub type_text: String,
    /// Whether it must be given.
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// The default, as code.
    #[serde(skip_serializing_if = "is_default")]
    pub default: String,
    /// Markdown.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// Set when deprecated; holds the advice, which may be empty.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
}

impl Prop {
    /// The values that its type admits.
    pub fn accepts(&self) -> Accepts {
        Accepts::of(&self.type_text)
    }
}

/// One branch of a union of prop sets.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alternative {
    /// The props that differ between branches, as this branch has them. A prop that another
    /// branch lists and this one does not is not part of this branch.
    pub props: Vec<Prop>,
    /// The props that this branch rules out, with `?: never`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forbidden: Vec<String>,
}

/// A group of accepted props that is summarised in a line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inherited {
    /// Where they come from: `ButtonHTMLAttributes`, `ComponentProps<"a">`.
    pub from: String,
    /// Set when they are the DOM's attributes: the element's name, or empty for any element.
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<String>,
    /// Their names, when they are known and not the DOM's.
    #[serde(skip_serializing_if = "is_default")]
    pub names: Vec<String>,
    /// Names that were taken out of the group.
    #[serde(skip_serializing_if = "is_default")]
    pub omitted: Vec<String>,
}

/// A type that a prop names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedType {
    /// The name with any type parameters: `Column<T>`.
    pub name: String,
    /// TypeScript text: `{ key: keyof T; header: string }`.
    pub definition: String,
}

/// An event, slot, method, CSS part or CSS property.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Member {
    /// The name.
    pub name: String,
    /// The payload, signature or syntax. Empty when there is none.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub type_text: String,
    /// Markdown.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// Set when deprecated; holds the advice, which may be empty.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
}
