//! Props that are a union of sets, of which a use must fit one.

use itertools::Itertools;

use super::{
    Checker, Given,
    values::{self, Fit},
};
use crate::{Alternative, Prop};

fn find<'a>(set: &'a Alternative, name: &str) -> Option<&'a Prop> {
    set.props.iter().find(|prop| prop.name == name)
}

impl Checker<'_> {
    pub(super) fn alternatives(&mut self) {
        let api = &self.component.api;
        let mut open = api.alternatives.iter().collect_vec();
        if open.len() < 2 {
            return;
        }
        let defined = self.usage.props.iter().filter(|(_, given)| *given != Given::Undefined);
        // Literals first: they choose the alternative, and the other props are held to it.
        let written = defined.clone().sorted_by_key(|(name, given)| {
            let is_everywhere = open
                .iter()
                .all(|set| find(set, name).is_some_and(|prop| prop.type_text != "never"));
            (!matches!(given, Given::Literal(_)), !is_everywhere)
        });
        let mut chosen_by = Vec::new();
        for (name, given) in written {
            let before = open.len();
            open.retain(|set| !set.forbidden.contains(name));
            open.retain(|set| {
                find(set, name).is_none_or(|prop| values::fit(api, prop, given) != Fit::No)
            });
            if open.is_empty() {
                return self.conflict(name, &chosen_by);
            }
            if open.len() < before {
                chosen_by.push(match given {
                    Given::Literal(_) => format!("`{name}={given}`"),
                    _ => format!("`{name}`"),
                });
            }
        }
        if api.exhaustive && !chosen_by.is_empty() {
            for (name, _) in defined {
                let is_in = |set: &Alternative| find(set, name).is_some();
                if api.alternatives.iter().any(is_in)
                    && !open.iter().copied().any(is_in)
                    && !self.inherits(name)
                {
                    self.conflict(name, &chosen_by);
                }
            }
        }

        // Of those that lack the fewest, the one that holds most of what is written.
        let held = |set: &Alternative| {
            set.props.iter().filter(|prop| self.given(&prop.name).is_some()).count()
        };
        let lacking = open.iter().map(|set| (self.missing(&set.props), held(set)));
        let best = lacking.min_set_by_key(|(missing, held)| {
            (!missing.is_empty(), usize::MAX - held, missing.len())
        });
        let Some(((missing, _), others)) = best.split_first() else { return };
        let names =
            |props: &[&Prop]| props.iter().map(|prop| format!("`{}`", prop.name)).join(" and ");
        let instead = others
            .iter()
            .map(|(missing, _)| names(missing))
            .filter(|other| *other != names(missing));
        let context = match (instead.unique().take(4).join(", or "), chosen_by.join(" and ")) {
            (instead, _) if !instead.is_empty() => format!(", or else {instead}"),
            (_, chosen) if !chosen.is_empty() => format!(" with {chosen}"),
            _ => String::new(),
        };
        for prop in missing {
            self.report_missing(prop, &context);
        }
    }

    fn conflict(&mut self, name: &str, chosen_by: &[String]) {
        if !chosen_by.is_empty() {
            let (component, chosen) = (&self.component.name, chosen_by.join(" and "));
            self.error(name, format!("`{component}` does not take this `{name}` together with {chosen}. Change or remove one."));
        }
    }
}
