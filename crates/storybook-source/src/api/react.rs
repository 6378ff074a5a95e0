//! The props of a function or class component.

use indexmap::IndexMap;
use itertools::Itertools;
use storybook_catalog::{Alternative, Api, Prop};

use super::{
    Printer, Trace, documented,
    inherited::{attributes, summarise},
    prop, set_default,
};
use crate::{
    eval::{Evaluator, Lazy, Member, Object, Signature, Symbol, Type, UNTYPED, Value},
    syntax::Keyword,
    workspace::Origin,
};

const MAX_ALTERNATIVES: usize = 8;
/// Built-in classes, whose instances are never a component's props.
const VALUES: [&str; 8] = ["Blob", "Date", "File", "Map", "Promise", "RegExp", "Set", "URL"];

pub(super) fn read<'a>(
    evaluator: &Evaluator<'a>,
    printer: &Printer<'_, 'a>,
    symbol: Symbol<'a>,
    trace: &Trace<'a>,
    described: &[&str],
) -> Api {
    let component = evaluator.flatten(evaluator.type_of_symbol(symbol));
    let mut api = Api::default();
    let calls = if component.calls.is_empty() {
        // A wrapper that cannot be read may add or remove props; those inside it are the best guess.
        api.incomplete.extend(component.gaps.iter().map(ToString::to_string));
        trace.function.as_slice()
    } else {
        component.calls
    };
    let props =
        evaluator.either(&calls.iter().map(|call| first_param(evaluator, *call)).collect_vec());
    let whole =
        if calls.is_empty() { Type::NEVER } else { evaluator.as_props(evaluator.force(props)) };
    if whole.members().iter().any(|it| matches!(it, Type::Opaque(name, _) if VALUES.contains(name)))
    {
        let reason = "it is a plain function, which takes a value and not props";
        return Api { incomplete: vec![reason.to_owned()], ..Api::default() };
    }
    let flat = evaluator.flatten(whole);

    let destructured = trace.destructured(evaluator);
    let (mut listed, summarised) = summarise(flat.members);
    let noteworthy = destructured
        .iter()
        .filter(|(_, default)| default.is_some())
        .map(|(name, _)| name)
        .chain(described);
    for name in noteworthy.filter(|name| flat.member(name).is_none()).unique() {
        listed
            .extend(evaluator.find_member(&flat, name).map(|member| Member { doc: "", ..member }));
    }
    api.props = listed.iter().map(|member| prop(printer, member)).collect();
    api.alternatives = alternatives(evaluator, printer, whole, &listed);
    if api.alternatives.len() > MAX_ALTERNATIVES {
        let count = std::mem::take(&mut api.alternatives).len();
        api.incomplete.push(format!("they are {count} alternative sets, shown merged"));
    }
    api.inherited = summarised.into_iter().chain(attributes(&flat)).collect();
    api.incomplete.extend(flat.gaps.iter().map(ToString::to_string));

    let is_untyped = whole.is(Keyword::Any) || flat.gaps.contains(&UNTYPED) || calls.is_empty();
    // Nothing holds JavaScript to the types in its comments.
    let is_commented = trace.function.is_some_and(|it| !it.scope.module.comment_types.is_empty());
    let prop_types =
        trace.assigned(evaluator, "propTypes").filter(|_| is_untyped || flat.members.is_empty());
    if let Some(prop_types) = prop_types {
        api.incomplete.retain(|reason| reason != UNTYPED);
        add_prop_types(evaluator, printer, prop_types, &mut api);
    } else if whole.is(Keyword::Any) {
        api.incomplete.push("its props are typed `any`".to_owned());
    }
    if is_untyped || is_commented || !api.incomplete.is_empty() {
        let unseen = destructured
            .keys()
            .filter(|name| api.props.iter().all(|prop| prop.name != **name))
            .collect_vec();
        api.props.extend(unseen.into_iter().map(|name| documented(name, "")));
    }
    add_defaults(evaluator, trace, &destructured, &mut api);
    api.incomplete = api.incomplete.into_iter().unique().collect();

    // Working code takes apart only props that it has, so some must have been missed.
    let is_unseen =
        |name: &&str| !["ref", "key", "children"].contains(name) && flat.member(name).is_none();
    let lacks_some = flat.doms.is_empty() && destructured.keys().any(is_unseen);
    let is_unchecked = is_untyped || is_commented || prop_types.is_some();
    api.exhaustive = api.incomplete.is_empty()
        && !is_unchecked
        && !lacks_some
        && !is_open(evaluator, props, &flat);
    api
}

/// Whether the component's user may bring further props.
fn is_open<'a>(evaluator: &Evaluator<'a>, props: Lazy<'a>, flat: &Object<'a>) -> bool {
    // The checker knows what `as` does, but packages' ways with it are too intricate to trust.
    let element = flat.member("as").filter(|it| !evaluator.force(it.value).is(Keyword::Never));
    !flat.indexes.is_empty()
        || element
            .map_or_else(|| evaluator.is_generic(props), |it| it.module.origin != Origin::Project)
}

fn add_defaults<'a>(
    evaluator: &Evaluator<'a>,
    trace: &Trace<'a>,
    destructured: &IndexMap<&'a str, Option<Value<'a>>>,
    api: &mut Api,
) {
    let (default_props, default_variants) =
        (trace.default_props(evaluator), trace.default_variants(evaluator));
    let in_alternatives = api.alternatives.iter_mut().flat_map(|it| &mut it.props);
    for prop in api.props.iter_mut().chain(in_alternatives) {
        let supplied = default_props.get(&prop.name);
        prop.required &= supplied.is_none();
        let written = destructured.get(prop.name.as_str()).copied().flatten();
        let variant =
            default_variants.get(&prop.name).filter(|_| prop.default.is_empty() && !prop.required);
        if let Some(default) = supplied.or(written).or(variant) {
            set_default(evaluator, prop, default);
        }
    }
}

fn first_param<'a>(
    evaluator: &Evaluator<'a>,
    Signature { function, scope }: Signature<'a>,
) -> Lazy<'a> {
    let (scope, _) = evaluator.leave_free(&function.type_params, scope);
    match function.params.first() {
        Some(param) if param.rest => evaluator.ready(
            evaluator.index(evaluator.force(evaluator.param_type(param, scope)), Type::Num(0.0)),
        ),
        Some(param) => evaluator.param_type(param, scope),
        None => evaluator.ready(Type::Keyword(Keyword::Object)),
    }
}

fn alternatives<'a>(
    evaluator: &Evaluator<'a>,
    printer: &Printer<'_, 'a>,
    whole: Type<'a>,
    listed: &[Member<'a>],
) -> Vec<Alternative> {
    let branches = evaluator.branches(whole);
    if branches.len() < 2 || branches.iter().any(|branch| !branch.gaps.is_empty()) {
        return Vec::new();
    }
    let mut sets = vec![Vec::new(); branches.len()];
    for Member { name, .. } in listed {
        let members =
            branches.iter().map(|branch| evaluator.find_member(branch, name)).collect_vec();
        if members
            .iter()
            .map(|member| member.map(|it| (std::ptr::from_ref(it.value), it.optional)))
            .all_equal()
        {
            continue;
        }
        let shown = members.iter().map(|member| {
            let member = member.as_ref()?;
            let type_text = printer.prop(member.value, member.optional);
            Some(Prop {
                name: (*name).to_owned(),
                type_text,
                required: !member.optional,
                ..Prop::default()
            })
        });
        let shown = shown.collect_vec();
        if !shown.iter().map(|it| it.as_ref().filter(|it| it.type_text != "never")).all_equal() {
            sets.iter_mut().zip(shown).for_each(|(set, prop)| set.extend(prop));
        }
    }
    let distinct = sets.into_iter().unique_by(|set| {
        set.iter().map(|it| (it.name.clone(), it.type_text.clone(), it.required)).collect_vec()
    });
    let alternatives = distinct
        .map(|set: Vec<Prop>| {
            let (never, props): (Vec<_>, _) =
                set.into_iter().partition(|it| it.type_text == "never");
            Alternative { props, forbidden: never.into_iter().map(|it| it.name).collect() }
        })
        .collect_vec();
    if alternatives.len() > 1 { alternatives } else { Vec::new() }
}

fn add_prop_types<'a>(
    evaluator: &Evaluator<'a>,
    printer: &Printer<'_, 'a>,
    prop_types: Value<'a>,
    api: &mut Api,
) {
    let checkers =
        evaluator.flatten(evaluator.force(evaluator.lazy_value(prop_types.expr, prop_types.scope)));
    api.incomplete.extend(checkers.gaps.iter().map(ToString::to_string));
    for member in checkers.members {
        let checker = evaluator.force(member.value);
        let optional = evaluator.property(checker, "required").is_none();
        let type_text = evaluator
            .property(checker, "type")
            .map(|value| printer.prop(value, optional))
            .unwrap_or_default();
        api.props.push(Prop {
            type_text,
            required: !optional,
            ..documented(member.name, member.doc)
        });
    }
}
