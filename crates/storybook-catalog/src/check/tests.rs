use itertools::Itertools;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use super::*;
use crate::{Alternative, Api, Inherited, NamedType, Story};

/// `name?: type; name: type`
fn props(text: &str) -> Vec<Prop> {
    let prop = |(name, kind): (&str, &str)| Prop {
        name: name.trim().trim_end_matches('?').to_owned(),
        type_text: kind.trim().to_owned(),
        required: !name.ends_with('?'),
        ..Prop::default()
    };
    text.split(';').filter_map(|member| member.split_once(':')).map(prop).collect()
}

fn component(text: &str) -> Component {
    let api = Api { props: props(text), exhaustive: true, ..Api::default() };
    Component { name: "X".into(), api, ..Component::default() }
}

fn button() -> Component {
    let mut button =
        component("variant?: 'primary' | 'ghost'; loading?: boolean; icon?: ReactElement");
    let omitted = vec!["color".to_owned()];
    button.api.inherited.push(Inherited {
        element: Some("button".into()),
        omitted,
        ..Inherited::default()
    });
    button
}

fn outcome(component: &Component, values: Value) -> Outcome {
    let given = |(name, value): (&String, &Value)| match value.as_str() {
        Some("?") => (name.clone(), Given::Dynamic),
        Some("undefined") => (name.clone(), Given::Undefined),
        _ => (name.clone(), Given::from_json(value, &component.api, name)),
    };
    let props = values.as_object().unwrap().iter().map(given).collect_vec();
    let has_spread = props.iter().any(|(name, _)| name == "...");
    let props = props.into_iter().filter(|(name, _)| name != "...").collect();
    check(component, &Usage { props, has_spread, has_children: false })
}

#[track_caller]
fn says(component: &Component, values: Value, expected: &str) {
    let findings = outcome(component, values).findings;
    assert_eq!(findings.iter().map(|finding| &finding.message).join("\n"), expected);
}

#[test]
fn unknown_props_get_the_nearest_real_one() {
    for (values, advice) in [
        (json!({"varaint": "ghost"}), "`varaint`. Did you mean `variant`?"),
        (json!({"isLoading": true}), "`isLoading`. Did you mean `loading`?"),
        (json!({"isDisabled": true}), "`isDisabled`. Did you mean `disabled`?"),
        (json!({"onclick": "?"}), "`onclick`. Did you mean `onClick`?"),
        (json!({"class": "a"}), "`class`. Did you mean `className`?"),
        (json!({"kind": "ghost"}), "`kind`. Did you mean `variant=\"ghost\"`?"),
        (json!({"primary": true}), "`primary`. Did you mean `variant=\"primary\"`?"),
        (json!({"href": "/"}), "`href`. Remove it, or use one of: variant, loading, icon."),
        (json!({"color": "red"}), "`color`. Remove it, or use one of: variant, loading, icon."),
    ] {
        says(&button(), values, &format!("`X` has no prop {advice}"));
    }
}

#[test]
fn a_word_that_starts_a_few_summarised_props_gets_those() {
    let mut x = component("gap?: string");
    let names = ["justifySelf", "justifyContent", "alignItems"].map(str::to_owned).into();
    x.api.inherited.push(Inherited { names, ..Inherited::default() });
    says(
        &x,
        json!({"justify": "?"}),
        "`X` has no prop `justify`. Did you mean `justifyContent` or `justifySelf`?",
    );
    says(&x, json!({"items": "?"}), "`X` has no prop `items`. Remove it, or use one of: gap.");
}

#[test]
fn a_story_vouches_only_for_what_it_gives_the_component() {
    let mut x = component("gap?: string");
    x.api.exhaustive = false;
    let snippet = "const options = [];\n<X<Row> gap=\"a hint b\" onPick={() => rule > 1} dense><Y tone /></X>";
    x.stories.push(Story { snippet: snippet.into(), ..Story::default() });
    let given = json!({"dense": true, "hint": 1, "options": 1, "rule": 1, "tone": 1});
    let doubted = outcome(&x, given).gaps.into_iter().map(|gap| gap.prop).collect_vec();
    assert_eq!(doubted, ["hint", "options", "rule", "tone"]);
}

#[test]
fn what_may_be_right_raises_nothing() {
    for values in [
        json!({"disabled": true, "type": "submit", "onClickCapture": "?", "key": 1, "ref": "?"}),
        json!({"data-id": 1, "aria-label": "a", "variant": "?", "loading": null}),
        json!({"as": "a", "href": "/", "type": "text/html"}),
        json!({"as": "?", "to": "/", "isLoading": true}),
        json!({"href": "/", "...": 1}),
        json!({"asChild": true, "icon": "<Check />"}),
    ] {
        says(&button(), values, "");
    }
}

#[test]
fn values_are_held_to_their_type() {
    let mut x = component(
        "n?: number; s?: string; gap?: 1 | 2; open?: 'a' | (string & {}); opaque?: Size; item?: Item; no?: never",
    );
    x.api.types.push(NamedType { name: "Item".into(), definition: "{ id: string }".into() });
    says(&x, json!({"open": "z", "opaque": "z", "item": {}, "gap": 2}), "");
    says(&x, json!({"n": "3"}), "`n` of `X` takes number, not \"3\". Did you mean `n={3}`?");
    says(&x, json!({"s": 3}), "`s` of `X` takes string, not 3. Did you mean `s=\"3\"`?");
    says(&x, json!({"gap": 3}), "`gap` of `X` takes 1 | 2, not 3.");
    says(&x, json!({"item": "a"}), "`item` of `X` takes Item, not \"a\".");
    says(&x, json!({"no": 1}), "`X` does not allow `no`. Remove it.");
    says(
        &button(),
        json!({"variant": ["ghost"]}),
        "`variant` of `X` takes 'primary' | 'ghost', not an array.",
    );
    says(&button(), json!({"icon": "check"}), "`icon` of `X` takes ReactElement, not \"check\".");
    says(
        &button(),
        json!({"type": "primary"}),
        "`type` of `X` takes 'button' | 'submit' | 'reset', not \"primary\".",
    );
    let gaps = outcome(&x, json!({"opaque": "z", "n": "?"})).gaps;
    assert_eq!(
        gaps.iter().map(|gap| gap.reason).collect_vec(),
        [Reason::OpaqueType, Reason::Dynamic]
    );
}

#[test]
fn a_wide_cycle_of_aliases_ends() {
    let union = ["T"; 300].join(" | ");
    let mut x = component(&format!("a?: {union}"));
    x.api.types.push(NamedType { name: "T".into(), definition: union });
    assert_eq!(outcome(&x, json!({"a": 1})).gaps[0].reason, Reason::OpaqueType);
}

#[test]
fn required_props_may_come_from_a_spread() {
    let x = component("label: string");
    says(&x, json!({}), "`X` needs `label` (string). Add it.");
    says(&x, json!({"label": null}), "`label` of `X` takes string, not null.");
    says(&x, json!({"...": 1}), "");
}

#[test]
fn a_use_must_fit_one_alternative() {
    let mut x = component("mode?: 'link' | 'action'; href?: string; onPress?: () => void");
    x.api.alternatives = ["mode: 'link'; href: string", "mode?: 'action'; onPress: () => void"]
        .map(|text| Alternative { props: props(text), ..Alternative::default() })
        .into();
    says(&x, json!({"mode": "link", "href": "/"}), "");
    says(&x, json!({"onPress": "?"}), "");
    says(&x, json!({"mode": "?", "href": "/"}), "");
    says(&x, json!({"mode": "link"}), "`X` needs `href` (string) with `mode=\"link\"`. Add it.");
    says(&x, json!({"href": "/"}), "`X` needs `mode` ('link'). Add it.");
    says(
        &x,
        json!({"mode": "action", "onPress": "?", "href": "/"}),
        "`X` does not take this `href` together with `mode=\"action\"`. Change or remove one.",
    );
}

#[test]
fn a_forbidden_prop_rules_out_its_alternative() {
    let mut x = component("closable?: boolean; onClose?: () => void");
    x.api.alternatives = vec![
        Alternative { props: props("closable: true; onClose: () => void"), forbidden: Vec::new() },
        Alternative { props: props("closable?: false"), forbidden: vec!["onClose".into()] },
    ];
    says(&x, json!({}), "");
    says(&x, json!({"closable": false, "onClose": "undefined"}), "");
    says(&x, json!({"onClose": "?"}), "`X` needs `closable` (true) with `onClose`. Add it.");
}

#[test]
fn a_controls_options_are_not_enforced() {
    let mut x = component("icon?: 'None' | 'Star'");
    x.api.from_controls = true;
    says(&x, json!({"icon": "?"}), "");
    assert_eq!(outcome(&x, json!({"icon": 1})).gaps[0].reason, Reason::OpaqueType);
}

#[test]
fn a_list_that_may_lack_props_yields_only_typos() {
    let mut x = component("variant?: 'a'; paddingX?: number");
    x.api.exhaustive = false;
    x.stories
        .push(Story { snippet: "<X variants={[]} variant=\"b\" />".into(), ..Story::default() });
    says(&x, json!({"placeholder": "a", "paddingY": 1, "variants": [], "tone": "a"}), "");
    says(&x, json!({"variant": "b"}), "");
    says(&x, json!({"varient": "a"}), "`X` has no prop `varient`. Did you mean `variant`?");
    says(&x, json!({"disabeld": true}), "`X` has no prop `disabeld`. Did you mean `disabled`?");
    assert_eq!(
        outcome(&x, json!({"tone": "a"})).gaps,
        [Gap { prop: "tone".into(), reason: Reason::Undocumented }]
    );
}

#[test]
fn another_elements_attribute_is_a_doubt_where_props_may_be_missing() {
    let mut x = button();
    x.api.exhaustive = false;
    let gaps = vec![Gap { prop: "href".into(), reason: Reason::Undocumented }];
    assert_eq!(
        outcome(&x, json!({"href": "/", "disabled": true})),
        Outcome { findings: Vec::new(), gaps }
    );
}

#[test]
fn stories_outrank_a_docgen_engine() {
    let mut x = component("options: string[]; label: string; width?: number");
    x.api.exhaustive = false;
    x.stories.push(Story {
        snippet: "<X label=\"a\" width={{ md: 1 }}><X.Item /></X>".into(),
        ..Story::default()
    });
    says(&x, json!({"width": {}}), "`X` needs `label` (string). Add it.");
}

#[test]
fn deprecations_are_warnings_with_their_advice() {
    let mut x = component("flat?: boolean");
    x.deprecated = Some("Use Y.".into());
    x.api.props[0].deprecated = Some(String::new());
    says(
        &x,
        json!({"flat": true}),
        "`X` is deprecated. Use Y.\n`flat` of `X` is deprecated. No replacement is named.",
    );
    assert!(
        outcome(&x, json!({"flat": true}))
            .findings
            .iter()
            .all(|it| it.severity == Severity::Warning)
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_member_of_a_union_always_fits(members in prop::collection::vec("\\PC{0,6}", 1..5), noise in "[a-z<>{}()|&'é ]{0,12}") {
        let union = members.iter().map(|member| json!(member)).join(" | ");
        let mut x = component("a?: string; b?: string");
        (x.api.props[0].type_text, x.api.props[1].type_text) = (union, noise);
        let props = vec![("a".into(), Given::string(&members[0])), ("b".into(), Given::string("é"))];
        let findings = check(&x, &Usage { props, ..Usage::default() }).findings;
        prop_assert!(findings.iter().all(|finding| finding.prop != "a"));
    }
}
