//! The last word on a usage is the checker's.

use storybook_catalog::{
    Component,
    check::{self, Finding, Given, Severity},
};

use crate::{props::Usage, slots::CHILDREN};

/// Takes out each prop that the checker refuses, and returns what else it found.
pub(crate) fn verify(component: &Component, usage: &mut Usage, has_nested: bool) -> Vec<Finding> {
    loop {
        let attributes = usage.props.iter().filter(|(name, _)| *name != CHILDREN);
        let props = attributes.map(|(name, given)| {
            (name.clone(), Given::from_json(&given.value, &component.api, name))
        });
        let has_children = has_nested || usage.props.contains_key(CHILDREN);
        let written = check::Usage { props: props.collect(), has_children, has_spread: false };
        let findings = check::check(component, &written).findings;
        let mut errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        let Some(refused) = errors.find(|error| usage.props.contains_key(&error.prop)) else {
            return findings;
        };
        usage.props.shift_remove(&refused.prop);
        usage.gaps.push(refused.message.clone());
    }
}
