//! Props that are accepted, but summarised in a line and not listed.

use itertools::Itertools;
use storybook_catalog::Inherited;

use crate::{
    eval::{Dom, Member, Object},
    workspace::Origin,
};

/// Beyond this many props from packages, their largest interfaces are summarised.
const MAX_INSTALLED_PROPS: usize = 40;
/// A few style props were chosen one by one, and are listed.
const MAX_STYLE_PROPS: usize = 8;
/// Optional props from a package that makes one of every CSS property.
const STYLE_SYSTEM: &str = "its style system";
/// The interface in the prelude whose props every styled component takes.
const STYLED: &str = "StyledProps";

/// Splits members into those to list, the project's first, and groups that take a line each.
pub(super) fn summarise<'a>(members: &[Member<'a>]) -> (Vec<Member<'a>>, Vec<Inherited>) {
    let members = members.iter().filter(|member| !matches!(member.name, "ref" | "key"));
    let grouped = members.map(|member| (group_of(member), *member)).collect_vec();
    let groups =
        grouped.iter().filter_map(|(group, it)| Some(((*group)?, it.name))).into_group_map();
    let is_boilerplate = |group: &str, names: &[&str]| {
        group == STYLED || (group == STYLE_SYSTEM && names.len() > MAX_STYLE_PROPS)
    };
    let mut listed: usize = groups.values().map(Vec::len).sum();
    let mut inherited = Vec::new();
    for (group, names) in groups.into_iter().sorted_by_key(|(group, names)| {
        (!is_boilerplate(group, names), std::cmp::Reverse(names.len()), *group)
    }) {
        if is_boilerplate(group, &names) || listed > MAX_INSTALLED_PROPS {
            listed -= names.len();
            let names = names.into_iter().map(str::to_owned).collect();
            inherited.push(Inherited { from: group.to_owned(), names, ..Inherited::default() });
        }
    }
    let is_summarised = |group| inherited.iter().any(|it| Some(it.from.as_str()) == group);
    let listed = grouped.into_iter().filter(|(group, _)| !is_summarised(*group)).map(|(_, it)| it);
    (listed.sorted_by_key(|member| member.module.origin != Origin::Project).collect(), inherited)
}

/// The group that a member may be summarised in.
fn group_of<'a>(member: &Member<'a>) -> Option<&'a str> {
    match (member.module.origin, member.owner) {
        _ if !member.optional => None,
        _ if member.module.declares_style_props() => Some(STYLE_SYSTEM),
        (Origin::Installed, "") => Some("a package's type"),
        (Origin::Installed, owner) | (Origin::Prelude, owner @ STYLED) => Some(owner),
        _ => None,
    }
}

/// One group per element. An attribute counts as left out only if nothing else brings it back.
pub(super) fn attributes(props: &Object) -> Vec<Inherited> {
    let is_specific = |dom: &&Dom| !dom.element.is_empty();
    let has_specific = props.doms.iter().any(|dom| is_specific(&dom));
    let groups = props
        .doms
        .iter()
        .filter(|dom| is_specific(dom) || !has_specific)
        .unique_by(|dom| dom.element);
    let group = |dom: &Dom| {
        let is_gone = |name: &&&str| {
            props.member(name).is_none()
                && props.doms.iter().all(|other| other.omitted.contains(name))
        };
        let omitted =
            dom.omitted.iter().filter(is_gone).filter(|name| !matches!(**name, "ref" | "key"));
        Inherited {
            from: if dom.interface.is_empty() {
                format!("ComponentProps<{:?}>", dom.element)
            } else {
                dom.interface.to_owned()
            },
            element: Some(dom.element.to_owned()),
            names: Vec::new(),
            omitted: omitted.unique().map(ToString::to_string).collect(),
        }
    };
    groups.map(group).collect()
}
