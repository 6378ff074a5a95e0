//! Props that the component does not declare: inherited, misspelt or invented.

use itertools::Itertools;

use super::{
    Checker, Given, Reason,
    dom::{self, On},
};
use crate::{
    Inherited, Literal, Prop,
    text::{fold, nearest, shorten},
};

/// React, or a styling library's compiler, takes these before the component sees them.
const RESERVED: [&str; 5] = ["key", "ref", "children", "css", "tw"];
/// Props that put another element or component in this one's place.
const POLYMORPHIC: [&str; 4] = ["as", "component", "forwardedAs", "elementType"];
const PROPS_SHOWN: usize = 12;

/// Whether `written` can only be a slip for `real`: another case, or one letter off.
pub fn is_typo(written: &str, real: &str) -> bool {
    if written == real || written.len().abs_diff(real.len()) > 2 {
        return false;
    }
    let (a, b) = (fold(written), fold(real));
    // `paddingX` and `paddingY`, or `Heading1` and `Heading2`, are siblings.
    let stem = |name: &str| {
        name.strip_suffix(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()).map(fold)
    };
    let is_sibling = stem(written).is_some_and(|own| own == b || Some(own) == stem(real));
    let is_long_enough = a.len().max(b.len()) > 4
        || (a.len().max(b.len()) == 4 && a.chars().next() == b.chars().next());
    a == b || (is_long_enough && !is_sibling && strsim::osa_distance(&a, &b) == 1)
}

/// `loading` for `isLoading`.
fn without_verb(name: &str) -> String {
    let rest = ["is", "has"].iter().find_map(|verb| name.strip_prefix(verb));
    fold(rest.filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name))
}

fn dom_of(group: &Inherited) -> Option<On<'_>> {
    Some(match group.element.as_deref()? {
        "" if group.from.starts_with("HTMLAttributes") => On::Element(""),
        "" => On::Any,
        element => On::Element(element),
    })
}

impl Checker<'_> {
    pub(super) fn undeclared_prop(&mut self, name: &str, given: &Given) {
        let api = &self.component.api;
        // TypeScript lets any name with a hyphen through.
        if name.contains(['-', ':']) || RESERVED.contains(&name) {
            return;
        }
        let target = POLYMORPHIC.iter().find_map(|prop| {
            self.given(prop).filter(|_| *prop == "as" || self.declared(prop).is_some())
        });
        if self.inherits(name) {
            if let Some(kind) =
                self.inherited_type(name).filter(|_| api.exhaustive && target.is_none())
            {
                let prop = Prop {
                    name: name.to_owned(),
                    type_text: kind.replace('|', " | "),
                    ..Prop::default()
                };
                self.value(name, &prop, given);
            }
            return;
        }
        let is_dom = dom::attribute(On::Any, name).is_some();
        let has_unlisted =
            api.inherited.iter().any(|group| group.element.is_none() && group.names.is_empty());
        let is_closed = api.exhaustive && api.incomplete.is_empty() && !has_unlisted;
        let is_event = name.strip_prefix("on").is_some_and(|event| {
            api.events
                .iter()
                .any(|own| fold(&own.name) == fold(event) || fold(&own.name) == fold(name))
        });
        // TypeScript passes over an attribute that a spread after it may replace.
        let knows_element = api.inherited.iter().any(|group| group.element.is_some());
        let takes_any_dom =
            !(is_closed || knows_element) || target.is_some() || self.usage.has_spread;
        if is_event || (is_dom && takes_any_dom) || self.stories_write(name) {
            return;
        }
        if is_dom && !is_closed {
            return self.gap(name, Reason::Undocumented);
        }
        let is_tag = |given: &Given| matches!(given, Given::Literal(Literal::String(_)));
        let doubt = match target {
            _ if ["as", "asChild"].contains(&name) => return self.gap(name, Reason::Undocumented),
            Some(target) if !is_tag(target) => Some(Reason::Polymorphic),
            _ => (!is_closed).then_some(Reason::Undocumented),
        };
        // The `as` component may well have an `isDisabled` beside this one's `disabled`.
        let is_sure = |real: &String| doubt != Some(Reason::Polymorphic) || is_typo(name, real);
        let advice = match (self.misspelling(name).filter(is_sure), doubt) {
            (Some(real), _) => format!("Did you mean `{real}`?"),
            (None, Some(reason)) => return self.gap(name, reason),
            (None, None) => self.advice(name, given),
        };
        self.error(
            name,
            format!("`{}` has no prop `{}`. {advice}", self.component.name, shorten(name, 60)),
        );
    }

    pub(super) fn inherits(&self, name: &str) -> bool {
        self.groups_without(name).any(|group| {
            group.names.iter().any(|own| own == name)
                || dom_of(group).is_some_and(|on| dom::attribute(on, name).is_some())
        })
    }

    /// The groups that `name` was not taken out of.
    fn groups_without(&self, name: &str) -> impl Iterator<Item = &Inherited> {
        self.component
            .api
            .inherited
            .iter()
            .filter(move |group| group.omitted.iter().all(|own| own != name))
    }

    /// The type of a DOM attribute, when every group that may give it agrees.
    fn inherited_type(&self, name: &str) -> Option<&'static str> {
        let kinds = self.groups_without(name).filter_map(|group| match dom_of(group) {
            Some(on) => dom::attribute(on, name),
            None => {
                (group.names.is_empty() || group.names.iter().any(|own| own == name)).then_some("")
            }
        });
        kinds.dedup().exactly_one().ok().filter(|kind| !kind.is_empty())
    }

    /// Declared props that are not given yet.
    fn candidates(&self) -> impl Iterator<Item = &Prop> + Clone {
        let is_open = |prop: &&Prop| self.given(&prop.name).is_none() && prop.type_text != "never";
        self.component.api.props.iter().filter(is_open)
    }

    fn inherited_names(&self) -> Vec<&str> {
        let api = &self.component.api;
        let listed = api.inherited.iter().flat_map(|group| group.names.iter().map(String::as_str));
        let mut names = listed.collect_vec();
        names.extend(api.inherited.iter().filter_map(dom_of).flat_map(|on| {
            dom::names(if on == On::Any { On::AnyHtml } else { on })
                .into_iter()
                .map(|name| -> &str { name })
        }));
        names.retain(|name| self.inherits(name));
        names
    }

    /// The real name, when the written one is surely a slip.
    fn misspelling(&self, name: &str) -> Option<String> {
        let habit = match name {
            "class" => "className",
            "for" => "htmlFor",
            _ => name,
        };
        let is_slip =
            |real: &str| (real == habit || is_typo(name, real)) && self.given(real).is_none();
        let declared = self.candidates().map(|prop| &*prop.name);
        let own = declared.clone().find(|real| is_slip(real));
        let own =
            own.or_else(|| declared.clone().find(|real| without_verb(real) == without_verb(name)));
        let inherited = || {
            let mut names = self.inherited_names();
            if !self.component.api.exhaustive {
                // Near a short attribute (`rows`, `span`, `slot`) lie many real props.
                names.extend(
                    dom::names(On::AnyHtml)
                        .into_iter()
                        .filter(|real| real.len() > 6 || fold(real) == fold(name)),
                );
            }
            names.into_iter().find(|real| is_slip(real))
        };
        own.or_else(inherited).map(str::to_owned)
    }

    /// Summarised props that start with this word: `justifyContent` for `justify`. They are
    /// hundreds, so any looser likeness would be chance.
    fn completions(&self, name: &str) -> Vec<&str> {
        let listed = self.component.api.inherited.iter().flat_map(|group| &group.names);
        let is_longer = |real: &&str| {
            real.strip_prefix(name).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        listed.map(String::as_str).filter(is_longer).sorted().dedup().collect()
    }

    /// For a name that is surely wrong: the prop that takes its value, a near name, or the list.
    fn advice(&self, name: &str, given: &Given) -> String {
        let current = self.candidates().filter(|prop| prop.deprecated.is_none());
        let by_value = current.clone().find(|prop| {
            matches!(given, Given::Literal(literal @ Literal::String(_)) if prop.accepts().literals.contains(literal))
        });
        if let Some(prop) = by_value {
            return format!("Did you mean `{}={given}`?", prop.name);
        }
        let as_value = Literal::String(name.to_owned());
        if let Some(prop) = current.clone().find(|prop| prop.accepts().literals.contains(&as_value))
        {
            return format!("Did you mean `{}={as_value}`?", prop.name);
        }
        let declared = current.map(|prop| &*prop.name).collect_vec();
        let inherited = self.inherited_names();
        let near = nearest(name, &declared, |real| **real, 1).pop();
        if let Some(real) =
            near.or_else(|| inherited.iter().find(|real| fold(real) == without_verb(name)))
        {
            return format!("Did you mean `{real}`?");
        }
        if let longer @ ([_] | [_, _] | [_, _, _]) = &self.completions(name)[..] {
            return format!("Did you mean `{}`?", longer.join("` or `"));
        }
        let more = if declared.len() > PROPS_SHOWN { ", …" } else { "" };
        match declared.iter().take(PROPS_SHOWN).join(", ") {
            list if list.is_empty() => "Remove it.".to_owned(),
            list => format!("Remove it, or use one of: {list}{more}."),
        }
    }
}
