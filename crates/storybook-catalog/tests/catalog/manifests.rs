use insta::assert_snapshot;
use serde_json::json;
use storybook_catalog::{
    Catalog, Contents,
    read::{COMPONENTS_MANIFEST, DOCS_MANIFEST, ReadError, STORY_INDEX, apply_axe_results},
};

use crate::{catalog, catalog_of, page, read};

#[test]
fn react_docgen() {
    let catalog = catalog_of(json!({"actions-knob": {
        "id": "actions-knob", "name": "Knob<T>", "import": "import { Knob } from \"ui\";",
        "jsDocTags": {"deprecated": ["Use Dial."], "since": ["2.0"], "example": ["<Knob />"], "import": ["hidden"]},
        "reactDocgen": {"description": "Turns.\n@see Dial", "composes": ["Omit"], "props": {
            "size": {"required": false, "description": "How big.\n@deprecated Use `scale`.", "defaultValue": {"value": "'md'", "computed": false},
                "tsType": {"name": "union", "raw": "Size", "elements": [{"name": "literal", "value": "'sm'"}, {"name": "literal", "value": "'md'"}]}},
            "label": {"required": true, "type": {"name": "node"}},
            "step": {"required": false, "description": "@default 5"},
        }},
        "stories": [
            {"id": "actions-knob--a", "name": "A", "snippet": "<Knob />", "description": "The first."},
            {"id": "actions-knob--broken", "name": "Broken", "error": {"name": "SyntaxError", "message": "Expected a function\n> 1 | x"}},
            {"name": "B", "snippet": "```"}, {"name": "C", "snippet": "c"}, {"name": "Very Long", "snippet": "d", "summary": "The last."},
        ],
    }}));
    assert_snapshot!(page(&catalog, "knob"));
}

#[test]
fn typescript_engines() {
    let tone = json!({"required": false, "defaultValue": {"value": "calm"}, "type": {"name": "enum", "raw": "Tone", "value": [{"value": "\"calm\""}, {"value": "\"loud\""}]}});
    let catalog = catalog_of(json!({"list": {
        "name": "List",
        "reactComponentMeta": {
            "typeParams": "T extends object",
            "props": {"rows": {"required": true, "defaultValue": null, "type": {"name": "object[]", "declared": "T[]"}}},
            "hiddenProps": [
                {"fileName": "node_modules/@types/react/index.d.ts", "types": ["HTMLAttributes", "AnchorHTMLAttributes"], "count": 280},
                {"fileName": "node_modules/motion/index.d.ts", "types": ["MotionProps"], "count": 40},
            ],
        },
        "subcomponents": {
            "Row": {"name": "List.Row", "reactDocgenTypescript": {"tags": {"deprecated": ""}, "props": {"tone": tone, "open": {"defaultValue": {"value": true}, "type": {"name": "boolean"}}}}},
            "Cell": {"name": "List.Cell", "error": {"name": "No component found", "message": "File: /a/b.tsx\nNothing is exported.\n  3 | code\n\nthe whole file"}},
        },
    }}));
    assert_snapshot!(page(&catalog, "List.Row"));
}

#[test]
fn references_are_followed_and_a_missing_file_costs_only_its_component() {
    let reference =
        |file: &str, id: &str| json!({"$ref": format!("../services/{file}.json#/components/{id}")});
    let catalog = catalog(&[
        (
            COMPONENTS_MANIFEST,
            json!({"v": 1, "components": {
                "toggle": {"name": "Toggle", "description": "From the row.", "docgen": reference("docgen", "toggle"), "stories": reference("stories", "toggle"),
                    "docs": {"toggle--use": {"name": "Use", "mdx": reference("mdx", "toggle/docs/toggle--use")}}},
                "lost": {"name": "Lost", "docgen": reference("gone", "lost"), "stories": reference("stories", "lost")},
                "escape": {"name": "Escape", "docgen": {"$ref": "http://elsewhere.test/a.json#/x"}},
            }}),
        ),
        (
            "services/docgen.json",
            json!({"components": {"toggle": {"description": "From docgen.", "renderer": "vue3", "apiDescription": "## Props\n\n```\nlabel: string\n```",
            "vueComponentMeta": {"props": [{"name": "label", "type": "string", "required": true, "tags": [{"name": "deprecated", "text": "Use the slot."}]}, {"name": "key", "global": true}]}}}}),
        ),
        (
            "services/stories.json",
            json!({"components": {"lost": null, "toggle": {"import": "import Toggle from 'ui';", "stories": {"toggle--on": {"id": "toggle--on", "name": "On", "snippet": "<Toggle on />"}}}}}),
        ),
        (
            "services/mdx.json",
            json!({"components": {"toggle": {"docs": {"toggle--use": {"content": "# When\n\nFor settings."}}}}}),
        ),
    ]);
    assert_eq!(catalog.framework, "@storybook/vue3");
    assert_eq!(catalog.components[0].api.props.len(), 1);
    assert_snapshot!(["toggle", "lost", "escape"].map(|id| page(&catalog, id)).join("\n\n"));
}

#[test]
fn an_index_alone_gives_components_and_pages() {
    let entry = |kind, title, name, path, tags| json!({"type": kind, "title": title, "name": name, "importPath": path, "tags": tags});
    let index = json!({"v": 5, "entries": {
        "forms-field--docs": entry("docs", "Forms/Field", "Docs", "./Field.stories.ts", ["manifest"]),
        "forms-field--empty": entry("story", "Forms/Field", "Empty", "./Field.stories.ts", ["manifest"]),
        "forms-field--secret": entry("story", "Forms/Field", "Secret", "./Field.stories.ts", ["dev"]),
        "intro--docs": entry("docs", "Intro", "Docs", "./Intro.mdx", ["manifest"]),
    }});
    let catalog = catalog(&[(STORY_INDEX, index)]);
    assert_snapshot!(
        [catalog.listing(true), page(&catalog, "forms-field--docs"), page(&catalog, "intro")]
            .join("\n\n")
    );
}

#[test]
fn a_docs_manifest_alone_gives_pages() {
    let catalog = catalog(&[(
        DOCS_MANIFEST,
        json!({"v": 0, "docs": {"intro--docs": {"name": "Docs", "title": "Intro", "content": "# Hi\nStart here. Then go on."}}}),
    )]);
    assert_eq!(
        catalog.listing(false),
        "# Components\n\nNone.\n\n# Docs\n\n- Intro (intro--docs): Start here."
    );
}

#[test]
fn a_bad_entry_costs_that_entry() {
    let manifest = "{\"v\": 0, \"components\": {\n\"bad\": {\"name\": 7},\n\"null\": null,\n\"good\": {\"name\": \"Good\", \"stories\": [3, {\"name\": \"Fine\"}]}}}";
    let contents =
        read(&[(COMPONENTS_MANIFEST, manifest.into()), (DOCS_MANIFEST, "{\"docs\": ".into())])
            .unwrap();
    assert_eq!(
        (contents.components.len(), &*contents.components[0].stories[0].id),
        (1, "good--fine")
    );
    assert_snapshot!(
        contents.diagnostics.iter().map(|problem| format!("{problem}\n")).collect::<String>()
    );
}

#[test]
fn an_unreadable_manifest_names_the_file_the_place_and_the_fix() {
    let error = |text: &str| match read(&[(COMPONENTS_MANIFEST, text.into())]) {
        Err(ReadError::Unreadable(problem)) => format!("{problem}\n"),
        other => panic!("{other:?}"),
    };
    let deep = format!("{{\"v\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    assert_snapshot!(
        [
            "",
            "{\n  \"v\": 0,\n  oops",
            "\"text\"",
            "{}",
            r#"{"v": 2, "components": {}}"#,
            r#"{"v": 0, "components": 1}"#,
            &deep
        ]
        .map(error)
        .concat()
    );
    assert_eq!(read(&[]), Err(ReadError::NoFiles));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing_in_any_format() {
    let text = "First line\n\nSecond.\n@deprecated Use B.\n";
    let story = json!({"name": "One", "description": text, "snippet": "<A\n  b\n/>"});
    let element = json!({"name": "A", "tagName": "x-a", "description": text, "attributes": [{"name": "b", "description": text}]});
    let class = json!({"name": "A", "rawdescription": text, "inputsClass": [{"name": "b", "rawdescription": text}]});
    let example = json!({"name": "One", "storyId": "a--one", "jsx": "<A\n    b\n  />"});
    let row = json!({"name": "A", "reactDocgen": {"description": text, "props": {"b": {"description": text}}}, "stories": [story]});
    for files in [
        vec![(COMPONENTS_MANIFEST, json!({"v": 0, "components": {"a": row}}))],
        vec![
            (
                COMPONENTS_MANIFEST,
                json!({"v": 1, "components": {"a": {"docgen": {"$ref": "../dé sign.json"}}}}),
            ),
            ("dé sign.json", row.clone()),
        ],
        vec![(DOCS_MANIFEST, json!({"docs": {"a": {"title": "A", "content": text}}}))],
        vec![(STORY_INDEX, json!({"entries": {"a--one": {"title": "A", "name": "One"}}}))],
        vec![("custom-elements.json", json!({"modules": [{"declarations": [element]}]}))],
        vec![("documentation.json", json!({"directives": [class]}))],
        vec![(
            "components.json",
            json!({"schemaVersion": "1", "components": [{"name": "A", "description": text, "examples": [example]}]}),
        )],
    ] {
        let shown = |save: fn(String) -> String| {
            let saved =
                Vec::from_iter(files.iter().map(|(path, json)| (*path, save(format!("{json:#}")))));
            let catalog = Catalog::new(read(&saved).unwrap());
            assert_eq!(catalog.diagnostics, []);
            [catalog.listing(true), page(&catalog, "A")].join("\n")
        };
        // A generator on Windows also copies its source's line ends into the strings.
        let on_windows =
            |json: String| format!("\u{feff}{json}").replace('\n', "\r\n").replace("\\n", "\\r\\n");
        assert_eq!(shown(on_windows), shown(|json| json));
    }
}

#[test]
fn axe_results_of_another_tool_are_no_problem() {
    let mut contents = Contents::default();
    for text in [r#"[{"violations": []}]"#, r#"{"violations": []}"#, r#"{"components": []}"#] {
        apply_axe_results(&mut contents, "a11y-results.json", text.as_bytes());
    }
    assert_eq!(contents.diagnostics, []);
    apply_axe_results(&mut contents, "a11y-results.json", b"{");
    assert_eq!(contents.diagnostics.len(), 1);
}
