//! The props that a component takes, and the values that fit each.

use std::sync::LazyLock;

use indexmap::IndexMap;
use itertools::Itertools;
use regex::Regex;
use serde_json::Value;
use storybook_catalog::{
    Accepts, Component, Literal, Prop,
    text::{fold, shorten},
};

use crate::{
    Confidence::{self, High, Medium},
    words::{lists, same_value, words},
};

pub(crate) const CHILDREN: &str = "children";

/// The DOM attributes that a design can show: name, type, and the elements that have it.
const DOM_PROPS: [(&str, &str, &str); 5] = [
    ("disabled", "boolean", "button input select textarea fieldset"),
    ("required", "boolean", "input select textarea"),
    ("readOnly", "boolean", "input textarea"),
    ("checked", "boolean", "input"),
    ("placeholder", "string", "input textarea"),
];

/// What a component takes.
pub(crate) struct Slots {
    /// Deprecated ones last.
    pub(crate) all: Vec<Slot>,
    pub(crate) takes_children: bool,
}

/// A prop, with what it takes.
pub(crate) struct Slot {
    pub(crate) prop: Prop,
    pub(crate) accepts: Accepts,
    /// The strings that stories give it, which stand in for a type that does not list its values.
    pub(crate) examples: Vec<String>,
}

impl Slots {
    /// `home` is the component whose stories show `component`.
    pub(crate) fn of(component: &Component, home: &Component) -> Self {
        let api = &component.api;
        let tag = if api.selector.is_empty() { &component.name } else { &api.selector };
        let snippets = || home.stories.iter().map(|story| story.snippet.as_str());
        let mut shown = IndexMap::<_, Vec<_>>::new();
        for (name, value) in snippets().flat_map(|code| attributes(code, tag)) {
            shown.entry(name).or_default().push(value);
        }
        let inherits = |name: &str, has: &dyn Fn(&str) -> bool| {
            api.inherited.iter().any(|group| {
                (group.element.as_deref().is_some_and(has) || group.names.iter().any(|n| n == name))
                    && !group.omitted.iter().any(|omitted| omitted == name)
            })
        };
        let undeclared = |name: &str, type_text: &str| Prop {
            name: name.into(),
            type_text: type_text.into(),
            ..Prop::default()
        };
        let from_dom = DOM_PROPS
            .iter()
            .filter(|(name, _, elements)| inherits(name, &|element| lists(elements, element)))
            .map(|(name, type_text, _)| undeclared(name, type_text));
        // Docgen misses many props that the stories use.
        let from_stories =
            shown.keys().filter(|_| !api.exhaustive).map(|name| undeclared(name, ""));
        let props = api.props.iter().cloned().chain(from_dom).chain(from_stories);
        let slots = props.unique_by(|prop| prop.name.clone()).map(|prop| {
            let values = shown.get(&*prop.name).into_iter().flatten();
            let alias = api
                .types
                .iter()
                .find(|it| it.name == prop.type_text.trim_end_matches(" | undefined"));
            let mut accepts = Accepts::of(alias.map_or(&prop.type_text, |alias| &alias.definition));
            accepts.boolean |= accepts.unknown && values.clone().any(Option::is_none);
            let default =
                prop.default.strip_prefix(['"', '\'']).map(|it| it.trim_end_matches(['"', '\'']));
            let examples = values.flatten().copied().chain(default).map(Into::into).collect();
            Slot {
                examples: if accepts.is_closed() { Vec::new() } else { examples },
                accepts,
                prop,
            }
        });
        let all = slots.sorted_by_key(|slot| slot.prop.deprecated.is_some()).collect_vec();
        let closing_tag = format!("</{tag}>");
        let takes_children =
            all.iter().any(|slot| slot.prop.name == CHILDREN && slot.prop.type_text != "never")
                || api.slots.iter().any(|slot| slot.name == "default")
                || inherits(CHILDREN, &|element| !lists("input img hr textarea select", element))
                || (api.selector.is_empty() && snippets().any(|code| code.contains(&closing_tag)));
        Self { all, takes_children }
    }
}

impl Slot {
    pub(crate) fn takes(&self, flag: bool) -> bool {
        self.accepts.boolean || self.accepts.literals.contains(&Literal::Boolean(flag))
    }

    pub(crate) fn takes_text(&self) -> bool {
        self.accepts.string
            || self.prop.type_text.contains("ReactNode")
            || (self.prop.type_text.is_empty() && !self.examples.is_empty())
    }

    /// The member of its union, or else the value in a story, that `value` spells.
    pub(crate) fn known_value(&self, value: &str) -> Option<(Value, Confidence)> {
        let strings = self.accepts.literals.iter().filter_map(|literal| match literal {
            Literal::String(text) => Some(text.as_str()),
            _ => None,
        });
        let is_listed = |number: &Value| {
            number.as_f64().is_some_and(|n| self.accepts.literals.contains(&Literal::Number(n)))
        };
        let string = spelt_like(value, strings).map(|(text, sure)| (text.into(), sure));
        string.or_else(|| Some((number(value).filter(is_listed)?, High))).or_else(|| {
            Some((spelt_like(value, self.examples.iter().map(String::as_str))?.0.into(), Medium))
        })
    }

    /// Why a Figma property does not fit it.
    pub(crate) fn refusal(&self, key: &str, value: &str) -> String {
        let Prop { name, type_text, .. } = &self.prop;
        let takes = if type_text.is_empty() { "a type that is not known" } else { type_text };
        format!("{key}={}: `{name}` takes {}", shorten(value, 80), shorten(takes, 160))
    }
}

/// The bare attributes and those with a string, of each `<tag>` in `code`.
fn attributes<'c>(code: &'c str, tag: &str) -> Vec<(&'c str, Option<&'c str>)> {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
        let braces = (0..3)
            .fold(r"\{[^{}]*\}".to_owned(), |inner, _| format!(r"\{{(?:[^{{}}]|{inner})*\}}"));
        Regex::new(&format!(r#"^\s+(?:([\w:@.?\[\]()-]+)(?:="([^"]*)"|=({braces}))?|{braces})"#))
            .expect("the pattern is valid")
    });
    let mut attributes = Vec::new();
    for mut rest in code.split(&format!("<{tag}")).skip(1) {
        while let Some(found) = ATTRIBUTE.captures(rest) {
            let name = found.get(1).map(|name| name.as_str()).filter(|_| found.get(3).is_none());
            let name = name.filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '-'));
            attributes.extend(name.map(|name| (name, found.get(2).map(|value| value.as_str()))));
            rest = &rest[found.get_match().end()..];
        }
    }
    attributes
}

/// The option that is `value` in another case, or else the only one that means the same.
fn spelt_like<'o>(
    value: &str,
    options: impl Iterator<Item = &'o str> + Clone,
) -> Option<(&'o str, Confidence)> {
    let only = |is: &dyn Fn(&str) -> bool| {
        options.clone().filter(|option| is(option)).unique().exactly_one().ok()
    };
    // Folding would make `1.5` and `15` one.
    let in_another_case = |option: &str| match (number(value), number(option)) {
        (None, None) => fold(option) == fold(value) && !fold(value).is_empty(),
        (ours, theirs) => ours == theirs,
    };
    let exact = only(&|option| option == value).or_else(|| only(&in_another_case));
    let alike = || only(&|option| same_value(option, value));
    // Designers add the pixels to a size: `Large (48)`.
    let named = words(value).into_iter().filter(|word| number(word).is_none()).join("");
    let is_named =
        |option: &str| !named.is_empty() && (fold(option) == named || same_value(option, &named));
    let with_pixels = || only(&is_named).filter(|_| value.contains([' ', '(']));
    exact.map(|option| (option, High)).or_else(|| Some((alike().or_else(with_pixels)?, Medium)))
}

pub(crate) fn number(value: &str) -> Option<Value> {
    value.strip_suffix("px").unwrap_or(value).trim().parse().ok().map(Value::Number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_are_read_from_the_components_own_tags() {
        let code =
            r#"<TagList size="xl"><Tag {...args} style={{ a: b > 1 }} size="sm" :n="2" round>"#;
        assert_eq!(attributes(code, "Tag"), [("size", Some("sm")), ("round", None)]);
    }
}
