//! Whether one use of a component fits its API.
//!
//! A false alarm is worse than a miss, so a rule reports only what the API proves wrong.
//! Whatever it cannot judge comes back as a [`Gap`].
//!
//! ```
//! use storybook_catalog::{Api, Component, Prop, check::{Given, Usage, check}};
//!
//! let size = Prop { name: "size".into(), type_text: "'sm' | 'lg'".into(), ..Prop::default() };
//! let api = Api { props: vec![size], ..Api::default() };
//! let button = Component { name: "Button".into(), api, ..Component::default() };
//!
//! let usage = Usage { props: vec![("size".into(), Given::string("xl"))], ..Usage::default() };
//! assert_eq!(check(&button, &usage).findings[0].prop, "size");
//! ```

mod alternatives;
pub(crate) mod dom;
mod names;
#[cfg(test)]
mod tests;
mod values;
mod written;

use serde::Serialize;

use crate::{
    Component, Prop,
    text::{one_line, shorten},
};
pub use dom::is_dom_event;
pub use names::is_typo;
use values::Fit;
pub use values::Given;
pub(crate) use written::writes;

/// One use of a component.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Usage {
    /// The props that are written out.
    pub props: Vec<(String, Given)>,
    /// Whether something stands between its tags.
    pub has_children: bool,
    /// Whether more props may come from a spread.
    pub has_spread: bool,
}

/// What [`check`] found, and what it could not judge.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Mistakes and deprecations.
    pub findings: Vec<Finding>,
    /// What is neither right nor wrong as far as the API tells.
    pub gaps: Vec<Gap>,
}

/// A mistake or a deprecation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// How bad it is.
    pub severity: Severity,
    /// The prop, given or missing. Empty when it is about the component.
    pub prop: String,
    /// What is wrong, and the fix.
    pub message: String,
}

/// How bad a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It will not compile or not work.
    Error,
    /// It works, but is deprecated.
    Warning,
}

/// Something that could not be judged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// The prop. Empty when it is about the whole use.
    pub prop: String,
    /// Why.
    pub reason: Reason,
}

/// Why something could not be judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// The prop is not listed, but the list may lack some.
    Undocumented,
    /// Nothing is known of the component's props.
    PropsUnknown,
    /// The prop may belong to the component that `as` names.
    Polymorphic,
    /// The prop's type is a name whose definition is not known.
    OpaqueType,
    /// A spread may hold any prop, so none counts as missing.
    Spread,
    /// The value is computed.
    Dynamic,
}

impl Reason {
    /// The reason as a label for a list of what it applies to.
    pub fn label(self) -> &'static str {
        match self {
            Self::Undocumented => {
                "not documented, so possibly invented (the prop list may be incomplete)"
            }
            Self::PropsUnknown => "props unknown",
            Self::Polymorphic => "may belong to the `as` component",
            Self::OpaqueType => "value of a type that is not spelt out",
            Self::Spread => "spread props, and required ones they may hold",
            Self::Dynamic => "computed values",
        }
    }
}

/// Checks one use of `component`.
pub fn check(component: &Component, usage: &Usage) -> Outcome {
    let mut checker = Checker { component, usage, outcome: Outcome::default() };
    if let Some(advice) = &component.deprecated {
        checker.deprecated("", &format!("`{}`", component.name), advice);
    }
    if component.api.is_empty() && !component.api.exhaustive {
        checker.gap("", Reason::PropsUnknown);
        return checker.outcome;
    }
    for (name, given) in &usage.props {
        match checker.declared(name) {
            Some(prop) => checker.declared_prop(name, prop, given),
            None => checker.undeclared_prop(name, given),
        }
    }
    if usage.has_spread {
        checker.gap("", Reason::Spread);
    }
    for prop in checker.missing(&component.api.props) {
        checker.report_missing(prop, "");
    }
    // A wrong or misspelt prop would be blamed a second time, for fitting no alternative.
    if checker.outcome.findings.iter().all(|finding| finding.severity != Severity::Error) {
        checker.alternatives();
    }
    checker.outcome
}

struct Checker<'a> {
    component: &'a Component,
    usage: &'a Usage,
    outcome: Outcome,
}

impl<'a> Checker<'a> {
    fn declared(&self, name: &str) -> Option<&'a Prop> {
        self.component.api.props.iter().find(|prop| self.is_same_name(&prop.name, name))
    }

    /// An element's `icon-only` attribute is its `iconOnly` property.
    fn is_same_name(&self, a: &str, b: &str) -> bool {
        a == b
            || (!self.component.api.selector.is_empty()
                && crate::text::fold(a) == crate::text::fold(b))
    }

    fn given(&self, name: &str) -> Option<&'a Given> {
        let written = self.usage.props.iter().rfind(|(own, _)| self.is_same_name(own, name));
        let nested = (name == "children" && self.usage.has_children).then_some(&Given::Dynamic);
        nested.or(written.map(|(_, given)| given))
    }

    fn declared_prop(&mut self, name: &str, prop: &Prop, given: &Given) {
        if let Some(advice) = &prop.deprecated {
            self.deprecated(name, &format!("`{name}` of `{}`", self.component.name), advice);
        }
        // An alternative that does not declare it may still inherit it, with another type.
        let api = &self.component.api;
        let declares = |set: &crate::Alternative| set.props.iter().any(|own| own.name == name);
        let is_partial =
            api.alternatives.iter().any(declares) && !api.alternatives.iter().all(declares);
        if !(is_partial && self.inherits(name)) {
            self.value(name, prop, given);
        }
    }

    fn value(&mut self, name: &str, prop: &Prop, given: &Given) {
        match values::fit(&self.component.api, prop, given) {
            Fit::Yes => {}
            Fit::Unknown if *given == Given::Dynamic => self.gap(name, Reason::Dynamic),
            Fit::Unknown => self.gap(name, Reason::OpaqueType),
            Fit::No if self.stories_write(&format!("{name}={}", given.opening())) => {}
            Fit::No => self.error(name, values::complaint(&self.component.name, prop, given)),
        }
    }

    fn missing(&self, props: &'a [Prop]) -> Vec<&'a Prop> {
        // With a default, React's `defaultProps` makes a required prop optional.
        let is_needed =
            |prop: &&Prop| prop.required && prop.default.is_empty() && prop.name != "ref";
        let is_absent = |prop: &&Prop| !self.usage.has_spread && self.given(&prop.name).is_none();
        let missing = props.iter().filter(is_needed).filter(is_absent);
        missing.filter(|prop| !self.stories_do_without(&prop.name)).collect()
    }

    fn report_missing(&mut self, prop: &Prop, context: &str) {
        let kind = if prop.type_text.is_empty() {
            String::new()
        } else {
            format!(" ({})", values::shown_type(prop))
        };
        let message =
            format!("`{}` needs `{}`{kind}{context}. Add it.", self.component.name, prop.name);
        self.error(&prop.name, message);
    }

    /// Where a docgen engine may have got the API wrong, the component's own stories outrank it.
    fn evidence(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let stories = if self.component.api.exhaustive { &[][..] } else { &self.component.stories };
        stories.iter().map(|story| &*story.snippet)
    }

    fn stories_write(&self, attribute: &str) -> bool {
        self.evidence().any(|snippet| written::gives(snippet, &self.component.name, attribute))
    }

    /// Engines sometimes give a compound's root the props of another component in its file.
    fn stories_do_without(&self, prop: &str) -> bool {
        let tag = format!("<{}", self.component.name);
        let uses =
            self.evidence().filter(|snippet| writes(snippet, &tag) && !snippet.contains("{..."));
        let (with, without): (Vec<_>, Vec<_>) = uses.partition(|snippet| writes(snippet, prop));
        prop != "children" && without.len() > with.len()
    }

    fn deprecated(&mut self, prop: &str, what: &str, advice: &str) {
        let advice = one_line(advice);
        let advice = if advice.is_empty() {
            "No replacement is named.".into()
        } else {
            shorten(&advice, 300)
        };
        self.report(Severity::Warning, prop, format!("{what} is deprecated. {advice}"));
    }

    fn error(&mut self, prop: &str, message: String) {
        self.report(Severity::Error, prop, message);
    }

    fn report(&mut self, severity: Severity, prop: &str, message: String) {
        self.outcome.findings.push(Finding { severity, prop: prop.to_owned(), message });
    }

    fn gap(&mut self, prop: &str, reason: Reason) {
        self.outcome.gaps.push(Gap { prop: prop.to_owned(), reason });
    }
}
