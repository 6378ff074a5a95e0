//! The components in a Vue template, with what each tag is bound to.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use storybook_catalog::{
    Component, Literal, Prop,
    check::{Given, Usage, is_dom_event, is_typo},
    text::fold,
};

use super::{
    nesting,
    scan::{self, Binding, Element, Fault, Imports, Scan},
};
use crate::syntax::sfc::{self, Tag};

/// Vue, its router and Nuxt provide these.
const BUILT_IN: [&str; 9] = [
    "Component",
    "KeepAlive",
    "NuxtLink",
    "RouterLink",
    "RouterView",
    "Suspense",
    "Teleport",
    "Transition",
    "TransitionGroup",
];
/// Vue takes these before the component sees them.
const RESERVED: [&str; 6] = ["class", "style", "key", "ref", "is", "slot"];

/// Whether code that is in no file is a single-file component or a part of a template.
pub(super) fn is_template(code: &str) -> bool {
    let first =
        code.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("```"));
    first.is_some_and(|line| {
        line.starts_with("<script")
            || line.starts_with("<template")
            || (line.starts_with('<') && !code.contains("={"))
    })
}

pub(super) fn scan(text: &str) -> Result<Scan, Fault> {
    let (script, has_jsx) = sfc::script(text);
    let (imports, declared) = scan::names_in_script(&script, has_jsx)?;
    let elements = sfc::template_tags(text).filter_map(|tag| {
        let mut element = element(text, &tag, &imports)?;
        if declared.contains(&element.tag[0]) {
            element.binding = Binding::Local;
        }
        Some(element)
    });
    Ok(Scan { elements: elements.collect(), error: nesting::first_fault(text), ..Scan::default() })
}

fn element(text: &str, tag: &Tag, imports: &Imports) -> Option<Element> {
    let name = camel_case(&format!("-{}", tag.name));
    let is_component = tag.name.contains('-') || tag.name.starts_with(char::is_uppercase);
    if !is_component || BUILT_IN.contains(&name.as_str()) {
        return None;
    }
    let (mut usage, mut places) = (Usage::default(), Vec::new());
    for &(written, value) in &tag.attributes {
        usage.has_spread |= written == "v-bind" || written.contains(":[");
        if let Some(prop) = prop(written, value) {
            usage.props.push(prop);
            places.push((written.as_ptr().addr() - text.as_ptr().addr()) as u32);
        }
    }
    let path = name.split('.').map(str::to_owned).collect_vec();
    let binding = imports.get(&path[0]).cloned().map_or(Binding::Free, Binding::Imported);
    let events = tag.attributes.iter().filter_map(|(written, _)| event(written)).collect();
    Some(Element { tag: path, binding, at: tag.range.start as u32 + 1, usage, places, events })
}

/// The event that an attribute listens to, unless its name is computed or one of Vue's hooks.
fn event(written: &str) -> Option<String> {
    let name = written.strip_prefix('@').or(written.strip_prefix("v-on:"))?.split('.').next()?;
    (name.starts_with(char::is_alphabetic) && !name.starts_with("vue:")).then(|| name.to_owned())
}

/// Whether the component declares this event, as one or as a handler prop, or the DOM has it.
pub(super) fn may_emit(component: &Component, event: &str) -> bool {
    let (api, name) = (&component.api, fold(event));
    api.events.iter().any(|own| fold(&own.name) == name)
        || api.props.iter().any(|own| fold(&own.name).strip_prefix("on") == Some(&name))
        || is_dom_event(event)
}

/// The prop that an attribute sets, if it sets one.
fn prop(written: &str, value: &str) -> Option<(String, Given)> {
    let text = value.trim_matches(if value.starts_with('"') { '"' } else { '\'' });
    let without_modifiers = written.split('.').next()?;
    let (name, given) = match without_modifiers.split_once(':') {
        None if without_modifiers == "v-model" => ("modelValue", Given::Dynamic),
        Some(("v-model", name)) => (name, Given::Dynamic),
        Some(("" | "v-bind", name)) => (name, bound(text.trim())),
        _ if written.starts_with(['@', '#']) || written.starts_with("v-") => return None,
        // These are `true` for a boolean, and a string for anything else.
        _ if text.is_empty() || text == written => (written, Given::Dynamic),
        _ => (written, Given::string(text)),
    };
    let is_prop = name.starts_with(char::is_alphabetic) && !RESERVED.contains(&name);
    is_prop.then(|| (name.to_owned(), given))
}

/// The value of the expression in `:name="..."`, where that is a plain literal.
fn bound(code: &str) -> Given {
    static STRING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^'([^'\\]*)'$").expect("the pattern is valid"));
    let number = code.parse().ok().filter(|number: &f64| number.is_finite());
    match (STRING.captures(code), code.parse(), number) {
        (Some(string), ..) => Given::string(&string[1]),
        (_, Ok(flag), _) => Given::Literal(Literal::Boolean(flag)),
        (.., Some(number)) => Given::Literal(Literal::Number(number)),
        _ => Given::Dynamic,
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().chars();
    let rest = words.flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    first.chain(rest).collect()
}

/// The element with its props spelt as the component declares them.
pub(super) fn spelt_for(component: &Component, element: &Element) -> Element {
    let mut element = element.clone();
    for (name, _) in &mut element.usage.props {
        let camel = camel_case(name);
        match component.api.props.iter().find(|own| camel_case(&own.name) == camel) {
            Some(own) => name.clone_from(&own.name),
            None if name.starts_with("data-") || name.starts_with("aria-") => {}
            None => *name = camel,
        }
    }
    element
}

/// Whether Vue hands this attribute on to the component's root, and it may be meant for that.
pub(super) fn falls_through(component: &Component, name: &str) -> bool {
    let is_own = |own: &Prop| own.name == name || is_typo(name, &own.name);
    !name.is_empty() && !component.api.props.iter().any(is_own)
}

/// Advice in JSX, such as `size={2}`, as a template writes it.
pub(super) fn respell(message: &str) -> String {
    static BRACES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"`([A-Za-z]+)=\{([^{}`]*)\}`").expect("the pattern is valid"));
    BRACES.replace_all(message, "`:$1=\"$2\"`").into_owned()
}
