use itertools::Itertools;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::json;

use super::*;

fn read(path: &str, text: &str) -> Tokens {
    let mut reader = TokenReader::default();
    reader.file(path, text);
    reader.finish()
}

/// The overview without its first line and headings.
fn listed(path: &str, text: &str) -> String {
    read(path, text)
        .answer("")
        .lines()
        .skip(1)
        .filter(|line| !line.is_empty() && !line.starts_with("##"))
        .join("\n")
}

#[test]
fn what_a_limit_leaves_out_is_said() {
    let problems = |text: &str| format!("{:?}", read("a.css", text).diagnostics);
    let nested = |depth| format!("{}:root {{ --a: 1px }}", "@layer {".repeat(depth));
    let chain = |length| (0..length).map(|at| format!("--a{at}: var(--a{});", at + 1)).join("");
    assert_eq!(problems(&nested(15)), "[]");
    assert!(problems(&nested(16)).contains("nested more than 16"));
    assert_eq!(problems(&format!(":root {{ {} }}", chain(20))), "[]");
    assert!(problems(&format!(":root {{ {} }}", chain(30))).contains("keep their references"));
}

#[test]
fn themes_are_named_by_their_selector_or_condition() {
    for (rule, theme) in [
        ("[data-theme='dark'] { @ }", "dark"),
        (":root[data-color-mode=dark]{@}", "dark"),
        ("html.dark, .dark-mode { @ }", "dark"),
        (":where(.theme-ocean) { @ }", "ocean"),
        ("@media (prefers-color-scheme: dark) { :root:not([data-theme=light]) { @ } }", "dark"),
        (":root { @media (prefers-color-scheme:dark) { @ } }", "dark"),
        (":root { &.dark { @ } }", "dark"),
        (".ui-theme-dark.ui-theme-dark { @ }", "dark"),
        ("@mixin ui-colors-dark-hc { @ }", "dark-hc"),
        ("@layer base { @media (min-width: 40em) { :root { @ } } }", "@media (min-width: 40em)"),
    ] {
        let css = format!(
            ":root, .light {{ --a: 1px }} {}",
            rule.replace("@ ", "--a: 2px").replace("@}", "--a:2px}")
        );
        assert_eq!(listed("a.css", &css), format!("--a: 1px | {theme}: 2px"), "{rule}");
    }
}

#[test]
fn a_components_own_properties_are_no_tokens() {
    let css = ".root { --a: 1 } .button { --a: 1 } .button--dark { --a: 1 } .dark .card { --a: 1 } * { --a: 1 } [data-tone=info] { --a: 1 }
        @keyframes x { to { --a: 1 } } :root { content: '--a: 1;'; /* --a: 1; */ } @theme { --b: 2; --c-*: initial }";
    assert_eq!(listed("a.css", css), "--b: 2");
}

#[test]
fn aliases_are_resolved_in_each_theme() {
    let css = ":root { --blue: #00f; /* Links. */\n --link: var(--blue); --ring: 0 0 0 2px var( --gone, var(--link) ) !important;
        --bg: light-dark(#fff, var(--blue)); --x: var(--y); --y: var(--x) } .dark { --blue: #88f }";
    assert_eq!(
        listed("a.css", css),
        "--blue: #00f | dark: #88f // Links.\n--link: #00f = --blue | dark: #88f\n--bg: #fff | dark: #88f\n\
         --ring: 0 0 0 2px #00f | dark: 0 0 0 2px #88f\n--x: var(--x) = --y\n--y: var(--x) = --x"
    );
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let scss = "\u{feff}// it's generated\r\n:root {\r\n  // @deprecated Use --b.\r\n  --a: url(https://x.test/a;b) /* why */;\r\n}\r\n";
    assert_eq!(listed("A.SCSS", scss), "--a: url(https://x.test/a;b) // @deprecated Use --b.");
}

#[test]
fn token_files_become_css_values() {
    let px = |value: u8| json!({"value": value, "unit": "px"});
    let file = json!({
        "color": {
            "$type": "color",
            "red": {"$root": {"$value": {"colorSpace": "srgb", "components": [1, 0, 0]}}},
            "danger": {"$value": "{color.red.$root}", "$description": "Errors."},
            "old": {"$ref": "#/color/danger", "$deprecated": true},
        },
        "gap": {"value": "4px"},
        "raised": {"$type": "shadow", "$value": [{"color": "{color.danger}", "offsetX": px(0), "offsetY": px(1), "blur": px(2), "spread": px(0)}]},
        "out": {"$type": "cubicBezier", "$value": [0, 0, 0.5, 1]},
    });
    assert_eq!(
        listed("a.tokens.json", &file.to_string()),
        "color.red: #ff0000\ncolor.danger: #ff0000 = color.red // Errors.\ncolor.old: #ff0000 = color.danger // @deprecated\n\
         gap: 4px\nraised: 0px 1px 2px 0px #ff0000\nout: cubic-bezier(0, 0, 0.5, 1)"
    );
    assert!(read("a.tokens.json", "{,").answer("").contains("a.tokens.json:1:2: not valid JSON"));
}

#[test]
fn an_alias_in_another_case_finds_its_one_token() {
    let token = |value: &str| json!({"$value": value});
    let file = json!({"unit": token("4px"), "gap": token("{Unit}"), "ab": token("1px"), "AB": token("2px"), "pad": token("{Ab}")});
    let tokens = read("a.json", &file.to_string());
    assert_eq!(
        ["gap", "pad"].map(|name| tokens.answer(name)),
        ["## spacing (1)\ngap: 4px = unit", "## other (1)\npad: {Ab}"]
    );
}

#[test]
fn a_token_and_the_property_built_from_it_are_one() {
    let mut reader = TokenReader::default();
    reader.file("a.json", r#"{"space": {"sm": {"$value": "4px", "$description": "Tight."}}}"#);
    reader.file("a.css", ":root { --ui-space-sm: 4px }");
    assert_eq!(reader.finish().answer("sm"), "## spacing (1)\n--ui-space-sm: 4px // Tight.");
}

#[test]
fn values_find_tokens_in_any_spelling() {
    let tokens = read(
        "a.css",
        ":root { --white: #FFF; --blue-500: 214 82% 51%; --space-3: .75rem; --radius: calc(6px * 2); --fast: .1s }",
    );
    for (query, answer) in [
        ("rgb(255 255 255)", "Exactly rgb(255 255 255):\n--white: #FFF"),
        ("12px", "Exactly 12px:\n--space-3: .75rem\n--radius: calc(6px * 2)"),
        ("spacing 13px", "No token is exactly 13px. The nearest:\n[1px off] --space-3: .75rem"),
        ("100ms", "Exactly 100ms:\n--fast: .1s"),
        ("blue 500", "## color (1)\n--blue-500: 214 82% 51%"),
        ("var(--radius)", "## radius (1)\n--radius: calc(6px * 2)"),
        ("--whte", "No token matches \"--whte\". The closest:\n--white: #FFF"),
    ] {
        assert_eq!(tokens.answer(query), answer);
    }
    assert!(tokens.answer("#1a73e8").contains("nearest:\n[looks the same] --blue-500"));
}

#[test]
fn many_tokens_are_summarised() {
    let css =
        (0..2000).map(|at| format!("--ui-color-{}-{at}: #000;", ["red", "blue"][at % 2])).join("");
    let answer = read("a.css", &format!(":root{{{css}}}")).answer("");
    assert!(
        answer.ends_with("## color (2000)\n--ui-color-red-* (1000), --ui-color-blue-* (1000)"),
        "{answer}"
    );
}

#[test]
fn deep_nesting_and_exploding_references_end() {
    let doubling = (0..200).map(|at| format!("--a{at}: var(--a{0}) var(--a{0});", at + 1)).join("");
    assert_eq!(read("a.css", &format!(":root{{{doubling}}}")).tokens.len(), 200);
    for opening in ["a{--a:1;", "(", "var(--a,"] {
        assert_eq!(
            read("a.css", &format!(":root{{--b:1;--c:{}", opening.repeat(50_000))).tokens[0].name,
            "--b"
        );
    }
    assert!(read("a.css", &"a{--a:1;".repeat(50_000)).tokens.is_empty());
}

#[test]
fn a_small_file_cannot_become_a_huge_one() {
    let (long, many) = ("x".repeat(50_000), 0..1000);
    let pointers = vec![json!({"$ref": "#/a/$value/part"}); many.len()];
    let members =
        serde_json::Map::from_iter(many.clone().map(|at| (format!("a{at}"), json!({"$value": 1}))));
    let declarations = many.map(|at| format!("--a{at}: 1;")).join("");
    for (path, text) in [
        ("a.json", json!({"a": {"$value": {"part": long}}, "b": {"$value": pointers}}).to_string()),
        ("a.json", json!({"$deprecated": long, "a": members}).to_string()),
        ("a.css", format!(".theme-{long} {{ {declarations} }}")),
        ("a.css", format!("@media {long} {{ :root {{ {declarations} }} }}")),
        ("a.css", format!(":root {{ --a: {} }}", "var(--b,)".repeat(100_000))),
    ] {
        let tokens = read(path, &text);
        assert!(!tokens.tokens.is_empty() && json!(tokens).to_string().len() < 10 * text.len());
    }
    let named = read("a.json", &json!({long: members}).to_string());
    assert!(named.diagnostics[0].message.contains("longer than 300 bytes"));
    let css = (0..20_001).map(|at| format!("--a{at}: 1;")).join("");
    let tokens = read("a.css", &format!(":root {{ {css} }}"));
    assert_eq!(tokens.tokens.len(), 20_000);
    assert_eq!(tokens.diagnostics[0].message, "only the first 20000 of 20001 tokens are read.");
}

#[test]
fn json_with_a_byte_order_mark_and_crlf_reads_the_same() {
    let saved = |json: &serde_json::Value| format!("\u{feff}{json:#}").replace('\n', "\r\n");
    let file = json!({"gap": {"$value": "4px"}});
    let tokens = read("a.tokens.json", &file.to_string());
    assert_eq!(read("a.tokens.json", &saved(&file)), tokens);
    assert_eq!(Tokens::from_manifest(saved(&json!(tokens)).as_bytes()), Ok(tokens));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_and_asked_without_a_panic(css in r#"(--a|--é|:root|var\(|/\*|\*/|[:;{}(),"' .#1é])*"#, query in "\\PC{0,12}") {
        let tokens = read("a.css", &format!(":root {{ --first: 1px; {css}"));
        prop_assert_eq!(&tokens.tokens[0].name, "--first");
        prop_assert!(!tokens.answer(&query).is_empty());
        prop_assert_eq!(serde_json::from_str::<Tokens>(&json!(tokens).to_string()).unwrap(), tokens);
    }
}
