//! Random types, each held to what TypeScript's rules make of it.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::*;

const KEYS: [&str; 4] = ["a", "b", "c", "d"];

/// Each member: whether it is optional, and the numbers that it may be. Those always include 0,
/// so that no intersection is empty.
type Members = BTreeMap<&'static str, (bool, BTreeSet<u8>)>;

/// A type's code, and its members.
type Sample = (String, Members);

fn object() -> impl Strategy<Value = Sample> {
    let member = (any::<bool>(), prop::collection::btree_set(1..4_u8, 0..3));
    prop::collection::btree_map(prop::sample::select(&KEYS[..]), member, 0..4).prop_map(
        |mut members| {
            members.values_mut().for_each(|(_, numbers)| numbers.extend([0]));
            let mut fields = members.iter().map(|(key, (optional, numbers))| {
                format!("{key}{}: {}", if *optional { "?" } else { "" }, numbers.iter().join(" | "))
            });
            (format!("{{ {} }}", fields.join("; ")), members)
        },
    )
}

fn intersection(((left, mut members), (right, others)): (Sample, Sample)) -> Sample {
    for (key, (optional, numbers)) in others {
        let own = members.entry(key).or_insert((optional, numbers.clone()));
        *own = (own.0 && optional, &own.1 & &numbers);
    }
    (format!("({left} & {right})"), members)
}

/// One of several ways to change an object type.
fn changed(((code, mut members), way, key): (Sample, usize, &'static str)) -> Sample {
    let written = match way {
        0 => format!("Partial<{code}>"),
        1 => format!("Required<{code}>"),
        2 => format!("Omit<{code}, '{key}'>"),
        3 => format!("Without<{code}, '{key}'>"),
        4 => format!("Only<{code}, '{key}'>"),
        5 => format!("Parameters<(props: {code}) => void>[0]"),
        _ => format!("Unbox<{{ inside: {code} }}>"),
    };
    match way {
        0 | 1 => members.values_mut().for_each(|(optional, _)| *optional = way == 0),
        2 | 3 => drop(members.remove(key)),
        4 => members.retain(|own, _| *own == key),
        _ => {}
    }
    (written, members)
}

const HELPERS: &str = "type Without<T, K> = { [P in keyof T as P extends K ? never : P]: T[P] };
    type Only<T, K> = Pick<T, Extract<keyof T, K>>;
    type Unbox<T> = T extends { inside: infer I } ? I : never;";

fn any_type() -> impl Strategy<Value = Sample> {
    object().prop_recursive(4, 16, 2, |inner| {
        prop_oneof![
            1 => (inner.clone(), inner.clone()).prop_map(intersection),
            2 => (inner, 0..7_usize, prop::sample::select(&KEYS[..])).prop_map(changed),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() })]

    #[test]
    fn object_types_evaluate_as_in_typescript((code, expected) in any_type()) {
        let api = &component(&format!("{HELPERS} export const C = (props: {code}) => null")).api;
        let found = api.props.iter().map(|prop| {
            let numbers = prop.type_text.split(" | ").map(|it| it.parse().unwrap_or(u8::MAX));
            (prop.name.as_str(), (!prop.required, numbers.collect::<BTreeSet<_>>()))
        });
        prop_assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{:?}", api);
        prop_assert!(api.exhaustive);
    }

    /// Whatever a string holds, it is one choice, and reads back as itself.
    #[test]
    fn strings_survive_as_choices(text in r#"[a-cé"'`\\|$<>{}&\n ]{0,8}"#) {
        let literal = serde_json::Value::from(text.as_str());
        let api = &component(&format!("export const C = (props: {{ a: {literal} }}) => null")).api;
        prop_assert_eq!(&api.props[0].accepts().literals, &[storybook_catalog::Literal::String(text)]);
    }
}
