use std::sync::Arc;

use markdown::mdast::Node;
use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use storybook_catalog::{
    Accepts, Api, Catalog, Component, Contents, Diagnostic, Doc, DocTag, IndexEntry, Literal,
    Member, Prop, Story,
    read::COMPONENTS_MANIFEST,
    render,
    tokens::{TokenReader, Tokens},
    url_args,
    write::write_storybook,
};

use crate::read;

fn text() -> impl Strategy<Value = String> {
    "[a-cA é😀\"'\\\\<>{}`#@|=~\n-]{0,12}"
}

/// Text made of the pieces that a parser has to get right.
fn soup(pieces: &'static [&'static str], length: usize) -> impl Strategy<Value = String> {
    vec(prop::sample::select(pieces), 0..length).prop_map(|pieces| pieces.concat())
}

fn json_value(keys: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(json!(null)),
        any::<bool>().prop_map(Value::from),
        (-9..9).prop_map(Value::from),
        text().prop_map(Value::from),
        prop::sample::select(keys).prop_map(Value::from)
    ];
    leaf.prop_recursive(5, 40, 5, move |inner| {
        prop_oneof![1 => vec(inner.clone(), 0..3).prop_map(Value::from), 3 => vec((prop::sample::select(keys), inner), 0..5).prop_map(Value::from_iter)]
    })
}

prop_compose! {
    fn any_prop()(texts in vec(text(), 4), required in any::<bool>(), deprecated in option::of(text())) -> Prop {
        let [name, type_text, default, description] = texts.try_into().unwrap();
        Prop { name, type_text, required, default, description, deprecated }
    }
}

prop_compose! {
    fn part()(texts in vec(text(), 9), props in vec(any_prop(), 0..3), deprecated in option::of(text()), exhaustive in any::<bool>()) -> Component {
        let [name, description, summary, import, story_path, source_path, error, tag, event] = texts.try_into().unwrap();
        let api = Api { props, exhaustive, events: vec![Member { name: event, ..Member::default() }], ..Api::default() };
        let tags = vec![DocTag { name: "see".into(), text: tag }];
        Component { name, description, summary, import, story_path, source_path, error, deprecated, tags, api, ..Component::default() }
    }
}

prop_compose! {
    fn contents()(component in part(), subcomponents in vec(part(), 0..3), texts in vec(text(), 9)) -> Contents {
        let [name, description, imports, snippet, error, title, content, framework, problem] = texts.try_into().unwrap();
        let entry = IndexEntry { id: "a--b".into(), name: name.clone(), title: title.clone(), ..IndexEntry::default() };
        let story = Story { id: "a--b".into(), name, description, imports, snippet, error: error.clone(), ..Story::default() };
        let doc = |id: &str| Doc { id: id.into(), content: content.clone(), error: error.clone(), ..Doc::default() };
        Contents {
            components: vec![Arc::new(Component { id: "a".into(), title, subcomponents, stories: vec![story], docs: vec![doc("a--docs")], ..component })],
            docs: vec![Arc::new(doc("c--docs"))],
            index: vec![entry],
            framework,
            library: storybook_catalog::Library { name: "ui".into(), ..Default::default() },
            diagnostics: vec![Diagnostic::new("a.tsx", problem).at(1, 2)],
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn written_manifests_read_back_whole(contents in contents()) {
        prop_assert_eq!(read(&write_storybook(&contents)), Ok(contents));
    }

    #[test]
    fn a_junk_entry_never_costs_its_neighbour(junk in json_value(&["name", "stories", "docs", "subcomponents", "reactDocgen", "props", "tsType", "union", "enum", "value", "elements", "error", "docgen", "$ref", "#/components/junk", "content"])) {
        let manifest = json!({"v": 1, "components": {"junk": junk, "good": {"name": "Good"}}});
        let catalog = Catalog::new(read(&[(COMPONENTS_MANIFEST, manifest.to_string())]).unwrap());
        prop_assert!(catalog.listing(true).contains("- Good (good)"));
        prop_assert!(catalog.component("junk").is_none_or(|_| crate::page(&catalog, "junk").contains("ID: junk")));
        prop_assert!(catalog.component("junk").is_some() || !catalog.diagnostics.is_empty());
    }

    #[test]
    fn a_junk_element_or_row_never_costs_its_neighbour(junk in json_value(&["name", "declarations", "tagName", "attributes", "members", "kind", "field", "type", "text", "inputsClass", "outputsClass", "defaultValue", "props", "variants", "prop", "values", "examples", "jsx", "title"])) {
        let element = json!({"declarations": [{"name": "Good", "tagName": "x-good"}]});
        for (path, file) in [
            ("custom-elements.json", json!({"modules": [junk, {"declarations": [junk]}, element]})),
            ("documentation.json", json!({"directives": [junk, {"name": "Good"}], "interfaces": [junk], "miscellaneous": junk})),
            ("components.json", json!({"schemaVersion": "1", "components": [junk, {"name": "Good"}]})),
            ("index.json", json!({"entries": {"junk--a": junk, "good--a": {"title": "Good"}}})),
        ] {
            let catalog = Catalog::new(read(&[(path, file.to_string())]).unwrap());
            prop_assert!(crate::page(&catalog, "Good").starts_with("# Good"), "{}", path);
        }
    }

    #[test]
    fn any_token_file_reads_and_writes_back(file in json_value(&["a", "b", "$value", "value", "$type", "type", "unit", "$ref", "#/a/$value/b", "{a}", "{a.b}", "colorSpace", "components", "$root"])) {
        let mut reader = TokenReader::default();
        reader.file("a.json", &json!({"a": file, "good": {"$value": "1px"}}).to_string());
        let tokens = reader.finish();
        prop_assert_eq!(tokens.get("good").unwrap().value_in(""), Some("1px"));
        prop_assert_eq!(Tokens::from_manifest(json!(tokens).to_string().as_bytes()), Ok(tokens));
    }

    #[test]
    fn no_text_leaves_a_fence_open_or_starts_an_entry(contents in contents()) {
        let catalog = Catalog::new(contents);
        let page = format!("{}\n\n# End", crate::page(&catalog, "a"));
        let tree = markdown::to_mdast(&page, &Default::default()).unwrap();
        let titles = tree.children().unwrap().iter().filter(|node| matches!(node, Node::Heading(it) if it.depth == 1));
        prop_assert_eq!(titles.count(), 2, "{}", page);
    }

    #[test]
    fn pages_keep_to_their_budget_and_lose_nothing(markdown in soup(&["word ", "é😀", "\n", "\n", "\n```\n", "\n# Head\n", "a-very-long-run-of-text-without-any-space"], 200), budget in 40_usize..300) {
        let count = render::page(&markdown, budget, 0).unwrap_err();
        let pages: Vec<_> = (1..=count).map(|number| render::page(&markdown, budget, number).unwrap().text).collect();
        let words = |text: &str| text.replace(['`', '\n'], "");
        prop_assert_eq!(words(&pages.concat()), words(&markdown));
        prop_assert!(pages.iter().all(|page| page.len() <= budget + 8));
        prop_assert!(pages[..count - 1].iter().all(|page| page.lines().filter(|line| *line == "```").count() % 2 == 0));
    }

    #[test]
    fn mdx_never_loses_its_opening_prose(rest in soup(&["<A>", "</A>", "<li>", "</li>", "<B c={`", "`} />", "{", "}", "'", "\"", "é", "\n", "\n\n", "- ", "> ", "# ", "export const a = ", "|", "*", "[", "]("], 30)) {
        let markdown = crate::mdx::convert(&format!("Opening prose.\n\n{rest}"));
        prop_assert!(markdown.contains("Opening prose."));
    }

    #[test]
    fn literal_unions_read_back(strings in vec(text(), 1..5)) {
        let literals: Vec<_> = strings.into_iter().map(Literal::String).collect();
        let union = literals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | ");
        prop_assert_eq!(Accepts::of(&union).literals, literals);
    }

    #[test]
    fn every_arg_is_carried_or_named(value in json_value(&["a", "b c", "x.y", "#fff", "rgb(1, 2, 3)", "a;b:c", "1.5"])) {
        let encoded = url_args::encode(json!({"arg": value}).as_object().unwrap());
        prop_assert_eq!(encoded.query.is_empty(), encoded.left_out.len() == 1);
        prop_assert!(encoded.query.split_terminator(';').all(|pair| pair.starts_with("arg") && pair.matches(':').count() == 1));
        prop_assert!(encoded.query.chars().all(|c| c.is_ascii_alphanumeric() || "+_-.:;[]!(),".contains(c)));
    }
}
