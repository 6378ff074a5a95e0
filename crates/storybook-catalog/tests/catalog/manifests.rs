use insta::assert_snapshot;
use serde_json::json;
use storybook_catalog::read::{COMPONENTS_MANIFEST, DOCS_MANIFEST, ReadError, STORY_INDEX};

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
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = format!("{:#}", json!({"v": 0, "components": {"a": {"name": "A"}}}));
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(
        read(&[(COMPONENTS_MANIFEST, saved)]).unwrap(),
        read(&[(COMPONENTS_MANIFEST, clean)]).unwrap()
    );
}

#[test]
fn text_cannot_forge_or_swallow_structure() {
    let catalog = catalog_of(
        json!({"a": {"name": "A\n# Docs", "description": "## Props\u{1b}\r\n```\nnever closed", "reactDocgen": {"props": {"x": {"description": "one\n```\ntwo"}}}}}),
    );
    assert_eq!(catalog.listing(false).lines().count(), 3);
    assert_eq!(
        page(&catalog, "a"),
        "# A # Docs\nID: a\n\n#### Props\n```\nnever closed\n```\n\n## Props\n\n````ts\nx?: unknown // one ``` two\n````"
    );
}

#[test]
fn a_long_union_is_written_once_on_a_page_of_its_own() {
    let icons = (0..200).map(|at| format!("'icon{at}'")).collect::<Vec<_>>().join(" | ");
    let icon = json!({"type": {"name": format!("{icons} | ReactNode")}});
    let catalog =
        catalog_of(json!({"a": {"reactComponentMeta": {"props": {"start": icon, "end": icon}}}}));
    let [first, second] = [1, 2].map(|number| {
        storybook_catalog::render::page(page(&catalog, "a"), 9000, number).unwrap().text
    });
    assert!(
        first.ends_with(
            "'icon11' | …188 more (start #1 in All values) | ReactNode\nend?: Props[\"start\"]\n```"
        ),
        "{first}"
    );
    assert_eq!(second, format!("## All values\n\n```\nstart #1: {icons}\n```"));
}
