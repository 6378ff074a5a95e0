//! Mappings that a team wrote down, under `design` in the overrides file.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};
use storybook_catalog::text::fold;

/// Mappings that take the place of any guess. A Figma name may be written as Figma shows it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pins {
    /// `null` says that there is no such component.
    components: IndexMap<String, Option<ComponentPin>>,
    tokens: IndexMap<String, Option<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a component's name, null, or { component, props, properties }")]
pub(crate) enum ComponentPin {
    Name(String),
    Whole {
        component: String,
        /// Given to every instance.
        #[serde(default)]
        props: Map<String, Value>,
        /// By `Key` or `Key=Value`. `null` ignores the property.
        #[serde(default)]
        properties: IndexMap<String, Option<PropertyPin>>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum PropertyPin {
    /// The prop that takes the property's value.
    Prop(String),
    /// The props that it stands for.
    Props(Map<String, Value>),
}

impl Pins {
    /// Reads the `design` key. An error starts with the path to what is wrong.
    pub fn read(design: &Value) -> Result<Self, impl std::error::Error + use<>> {
        serde_path_to_error::deserialize(design)
    }

    pub(crate) fn component(&self, figma_name: &str) -> Option<Option<&ComponentPin>> {
        find(&self.components, figma_name)
    }

    pub(crate) fn token(&self, variable: &str) -> Option<Option<&String>> {
        find(&self.tokens, variable)
    }
}

impl ComponentPin {
    pub(crate) fn component(&self) -> &str {
        let (Self::Name(component) | Self::Whole { component, .. }) = self;
        component
    }

    pub(crate) fn props(&self) -> Option<&Map<String, Value>> {
        let Self::Whole { props, .. } = self else { return None };
        Some(props)
    }

    pub(crate) fn property(&self, key: &str, value: &str) -> Option<Option<&PropertyPin>> {
        let Self::Whole { properties, .. } = self else { return None };
        find(properties, &format!("{key}={value}")).or_else(|| find(properties, key))
    }
}

fn find<'a, T>(pins: &'a IndexMap<String, Option<T>>, name: &str) -> Option<Option<&'a T>> {
    let same = |pinned: &str| pinned.split('=').map(fold).eq(name.split('=').map(fold));
    pins.iter().find(|(pinned, _)| same(pinned)).map(|(_, pin)| pin.as_ref())
}
