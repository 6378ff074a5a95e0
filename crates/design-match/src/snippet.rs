//! A usage as code, in the syntax of the Storybook's framework.

use heck::ToKebabCase;
use serde_json::Value;

use crate::{library::Target, props::Usage, slots::CHILDREN};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    /// React, Preact, Solid and Svelte.
    Jsx,
    Vue,
    Angular,
    Html,
}

impl Syntax {
    pub(crate) fn of(target: &Target) -> Self {
        let framework = &target.catalog.framework;
        if framework.contains("vue") || framework.contains("nuxt") {
            Self::Vue
        } else if framework.contains("angular") {
            Self::Angular
        } else if target.component.api.selector.is_empty() {
            Self::Jsx
        } else {
            Self::Html
        }
    }

    pub(crate) fn element(self, target: &Target, usage: &Usage) -> String {
        let (tag, mut code) = self.opening(target);
        for (name, given) in usage.props.iter().filter(|(name, _)| *name != CHILDREN) {
            code.push_str(&self.attribute(name, &given.value));
        }
        let children = usage.props.get(CHILDREN).map_or(String::new(), |it| self.text(&it.value));
        match self {
            Self::Jsx | Self::Vue if children.is_empty() => format!("<{code} />"),
            _ => format!("<{code}>{children}</{tag}>"),
        }
    }

    /// The tag, and the tag with the attribute that an Angular selector may ask for.
    fn opening(self, target: &Target) -> (String, String) {
        let component = target.component;
        let selector = component.api.selector.split(',').next().unwrap_or_default().trim();
        if selector.is_empty() || self == Self::Jsx {
            return (component.name.clone(), component.name.clone());
        }
        let (tag, attributes) = selector.split_once('[').unwrap_or((selector, ""));
        let tag = if tag.is_empty() { "div" } else { tag };
        let attributes = attributes.replace('[', " ").replace(']', "");
        (tag.into(), format!("{tag} {attributes}").trim_end().into())
    }

    fn attribute(self, name: &str, value: &Value) -> String {
        match (self, value) {
            (Self::Jsx, Value::String(text)) if !text.contains(['"', '&']) => {
                format!(" {name}=\"{text}\"")
            }
            (Self::Jsx | Self::Vue | Self::Html, Value::Bool(true)) => format!(" {name}"),
            (Self::Jsx, _) => format!(" {name}={{{value}}}"),
            (Self::Html, Value::Bool(false)) => String::new(),
            (_, Value::String(text)) => format!(" {name}=\"{}\"", escape(text)),
            (Self::Vue, _) => {
                format!(" :{}=\"{}\"", name.to_kebab_case(), escape(&value.to_string()))
            }
            (Self::Angular, _) => format!(" [{name}]=\"{}\"", escape(&value.to_string())),
            (Self::Html, _) => format!(" {name}=\"{}\"", escape(&value.to_string())),
        }
    }

    fn text(self, value: &Value) -> String {
        match (self, value.as_str()) {
            (Self::Jsx, Some(text)) if !text.contains(['&', '<', '>', '{', '}']) => text.into(),
            (Self::Jsx, _) => format!("{{{value}}}"),
            (Self::Angular, Some(text)) => escape(text).replace('@', "&#64;"),
            (_, Some(text)) => escape(text),
            (_, None) => escape(&value.to_string()),
        }
    }
}

/// Templates give braces a meaning too.
fn escape(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '&' | '<' | '>' | '{' | '}' => format!("&#{};", u32::from(character)),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}
