//! Input that is made to cost time, memory or stack. Without its limit, each of these runs for minutes.

use serde_json::{Map, Value, json};
use storybook_catalog::{
    Contents,
    read::{COMPONENTS_MANIFEST, Files, ReadError, wanted_files},
};

use crate::{catalog, catalog_of, mdx::convert, page, read};

fn manifest(count: usize, row: impl Fn(usize) -> Value) -> (&'static str, String) {
    let components = Map::from_iter((0..count).map(|at| (format!("c{at}"), row(at))));
    (COMPONENTS_MANIFEST, json!({"v": 1, "components": components}).to_string())
}

fn referring_to(file: &str) -> Value {
    json!({"docgen": {"$ref": format!("../{file}.json")}})
}

#[test]
fn references_cannot_multiply_a_file() {
    let large = json!({"description": "x".repeat(1_000_000)}).to_string();
    let Contents { components, diagnostics, .. } =
        read(&[manifest(2000, |_| referring_to("a")), ("a.json", large)]).unwrap();
    assert_eq!(components.iter().filter(|it| !it.description.is_empty()).count(), 8);
    assert!(diagnostics[0].message.contains("limit of reading the source 8 times over"));
}

#[test]
fn references_in_a_circle_end() {
    let to = |id: &str| json!({"$ref": format!("#/components/{id}")});
    let part = json!({"docgen": to("a"), "stories": to("b")});
    let catalog = catalog_of(json!({
        "a": {"docgen": to("b"), "stories": to("b"), "docs": {"a--docs": {"mdx": to("a/docs/a--docs")}}},
        "b": {"docgen": to("a"), "stories": to("a"), "subcomponents": {"Part": part}},
    }));
    assert!(page(&catalog, "a").contains("### Part"));
}

#[test]
fn only_so_many_referenced_files_are_asked_for() {
    let mut files = Files::default();
    let (path, text) = manifest(30_001, |at| referring_to(&at.to_string()));
    files.insert(path, text.into());
    let is_referenced = |path: &&String| path.starts_with(char::is_numeric);
    assert_eq!(wanted_files(&files).iter().filter(is_referenced).count(), 30_000);
}

#[test]
fn many_problems_are_each_reported_once() {
    let broken = ("a.json", format!("[{}", "1,".repeat(500_000)));
    for row in [referring_to("a"), json!({"docs": 1}), json!({"stories": {"a": 1}})] {
        let contents = read(&[manifest(20_000, |_| row.clone()), broken.clone()]).unwrap();
        assert_eq!((contents.components.len(), contents.diagnostics.len()), (20_000, 20_000));
    }
}

#[test]
fn a_list_past_the_limit_is_refused() {
    let Err(ReadError::Unreadable(problem)) = read(&[manifest(100_001, |_| json!({}))]) else {
        panic!("it was read");
    };
    assert!(problem.message.starts_with("has a list of 100001 entries, and the limit is 100000"));
}

#[test]
fn deep_nesting_costs_only_its_entry() {
    let nested =
        |open: &str, close: &str| format!("{}{{}}{}", open.repeat(20_000), close.repeat(20_000));
    let kind = nested(r#"{"name": "arrayOf", "value":"#, "}");
    for (row, cause) in [
        (
            format!(r#"{{"reactDocgen": {{"props": {{"a": {{"type": {kind}}}}}}}}}"#),
            "recursion limit",
        ),
        (nested(r#"{"subcomponents": {"a":"#, "}}"), "nested deeper than 8"),
    ] {
        let text = format!(r#"{{"components": {{"deep": {row}, "good": {{}}}}}}"#);
        let contents = read(&[(COMPONENTS_MANIFEST, text)]).unwrap();
        assert_eq!(contents.components.last().unwrap().id, "good");
        assert!(contents.diagnostics[0].message.contains(cause), "{:?}", contents.diagnostics);
    }
}

#[test]
fn elements_of_one_name_get_ids_of_their_own() {
    let elements = vec![json!({"name": "A", "tagName": "x-a"}); 5000];
    let catalog =
        catalog(&[("custom-elements.json", json!({"modules": [{"declarations": elements}]}))]);
    assert!(["x-a", "a", "a-2", "a-4999"].iter().all(|id| catalog.component(id).is_some()));
}

#[test]
fn a_page_past_a_limit_is_shown_as_its_source() {
    let nested =
        |open: &str, close: &str, depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
    for (mdx, cause) in [
        ("word ".repeat(60_000), "larger than 256 KiB"),
        (nested("<a>", "</a>", 20_000), "lines and markup characters"),
        (nested("_", "_", 50_000), "lines and markup characters"),
        (nested("- ", "", 50_000), "lines and markup characters"),
        (nested("<é b='/>'>", "</é>", 500), "nests deeper than 100 levels"),
        (nested("**", "**", 500), "nests deeper than 100 levels"),
        (nested("- ", "", 19_000), "nests deeper than 100 levels"),
        (
            format!(
                "export const a = [\n{}]",
                "'a long line of code, and then a gap',\n\n".repeat(4000)
            ),
            "too much JavaScript",
        ),
    ] {
        let shown = convert(&mdx);
        assert!(
            shown.lines().next().unwrap().contains(cause) && shown.contains(&mdx[..50]),
            "{cause}"
        );
    }
}

/// The parser itself recurses through an image's text.
#[test]
fn the_deepest_text_within_the_limits_fits_the_stack() {
    assert_eq!(convert(&format!("![{0}a{0}](b)", "*".repeat(9900))), "(image: a)");
    assert!(convert(&"<a>".repeat(9900)).starts_with("> Shown as MDX source"));
}
