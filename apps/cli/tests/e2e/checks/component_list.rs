//! A `components.json` in the format of `@practics/ui-mcp` as the source.

use serde_json::{Value, json};

use super::json_of;
use crate::support::{Folder, Mcp, Stdio};

fn library() -> Folder {
    let prop = |name: &str, kind: &str, required: bool| json!({"name": name, "type": kind, "required": required});
    let example = |name: &str, jsx: &str, props: Value| json!({"name": name, "storyId": "forms-field--x", "jsx": jsx, "propsJson": props});
    let components = json!([
        {
            "name": "TextField", "slug": "text-field", "category": "form", "description": "A labelled text input.",
            "props": [
                prop("ref", "Ref<HTMLInputElement>", false), prop("label", "string", true), prop("error", "string", false),
                prop("\"aria-label\"", "string", false), prop("tone", "Tone", false), prop("...HTMLInputAttributes", "spreads", false),
            ],
            "variants": [{"prop": "size", "values": ["sm", "lg"], "default": "sm"}, {"prop": "look", "values": ["flat", "filled"]}],
            "examples": [
                example("WithErrorXY", "<TextField label=\"A\" rows={6,} style, />", json!({"label": "A", "rows": "6"})),
                example("Error", "<TextField label=\"B\" look=\"filled\", />", json!({"label": "B", "look": "filled"})),
                example("Long", "<TextField\r\n  {/* ... */}", Value::Null),
            ],
            "a11y": {"radixPrimitives": [], "guarantees": ["Ties the label."], "requirements": ["Give a label."]},
            "storybook": {"titlePath": "Forms/Field"}, "source": {"path": "src/TextField.tsx"},
        },
        {"name": "Toast", "category": "feedback", "description": "A notification that can be dismissed.", "subcomponents": ["Toaster"]},
        {"name": "Table", "category": "data", "props": [prop("columns", "Column[]", true), prop("data", "T[]", true)]},
    ]);
    let results = json!({"components": {"TextField": {"passed": 2, "failed": 1, "violations": ["label: missing"], "runAt": "2026-03-04T05:06:07.000Z"}}});
    Folder::with(&[
        ("components.json", &json!({"schemaVersion": "1", "library": {"name": "@acme/ui", "version": "0.2.0"}, "components": components}).to_string()),
        ("a11y-results.json", &results.to_string()),
    ])
}

fn start(folder: &Folder) -> Stdio {
    Stdio::start(folder.binary().args([
        "--storybook-url",
        "https://ui.invalid/kit/",
        "--resource-scheme",
        "acme-ui",
    ]))
}

#[test]
fn the_toolset_is_on_and_each_tool_has_its_shape() {
    let folder = library();
    let client = start(&folder);
    assert!(client.tool_names().contains(&"check_props".to_owned()));
    let calls = [
        ("list_components", json!({})),
        ("list_components", json!({"category": "Forms"})),
        ("get_component", json!({"name": "text-field"})),
        ("get_component", json!({"name": "toaster", "include": ["props", "source"]})),
        ("search_components", json!({"query": "notification, with dismiss"})),
        ("search_components", json!({"query": "xyzzy"})),
        (
            "check_props",
            json!({"name": "TextField", "props": {"label": "a", "placeholder": "b", "look": "flat"}}),
        ),
        (
            "check_props",
            json!({"name": "TextField", "props": {"label": 5, "look": ["flat"], "eror": "a", "glow": true, "tone": "odd"}}),
        ),
        ("get_a11y_requirements", json!({"name": "TextField"})),
        ("get_a11y_requirements", json!({"name": "Toast"})),
        ("get_example", json!({"name": "TextField", "variant": "error"})),
        ("preview_component", json!({"name": "TextField", "variant": "filled", "height": 200})),
    ];
    let replies = calls.map(|(tool, arguments)| {
        format!("{tool} {arguments}\n{:#}", json_of(&client, tool, arguments.clone()))
    });
    insta::assert_snapshot!(replies.join("\n\n"));
}

#[test]
fn misses_are_errors_that_help() {
    let folder = library();
    let client = start(&folder);
    for (tool, arguments, part) in [
        ("get_component", json!({"name": "TextFeild"}), "- TextField"),
        (
            "get_example",
            json!({"name": "TextField", "variant": "nope"}),
            "It has: WithErrorXY, Error.",
        ),
        (
            "get_example",
            json!({"name": "TextField", "variant": "Long"}),
            "only the start of this example",
        ),
        ("get_example", json!({"name": "Toast"}), "Toast has no examples"),
        ("preview_component", json!({"name": "TextField", "height": 5}), "height"),
    ] {
        let text = client.error(tool, arguments);
        assert!(text.contains(part), "{text}");
    }
    folder.write("components.json", r#"{"schemaVersion": "2", "components": []}"#);
    assert!(start(&folder).error("list_components", json!({})).contains("only \"1\" is known"));
}

#[test]
fn resources_are_listed_read_and_completed() {
    let folder = library();
    let client = start(&folder);
    let read = |uri: &str| client.request("resources/read", json!({"uri": uri}));
    let listed = client.request("resources/list", json!({}));
    let ours = listed["result"]["resources"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["uri"].as_str().unwrap().starts_with("acme-ui:"));
    let ours = Vec::from_iter(ours);
    assert_eq!(ours.len(), 1 + 3 + 3);
    for resource in ours {
        assert_eq!(
            read(resource["uri"].as_str().unwrap())["result"]["contents"][0]["mimeType"],
            resource["mimeType"]
        );
    }
    let text = |uri: &str| read(uri)["result"]["contents"][0]["text"].as_str().unwrap().to_owned();
    assert!(
        text("acme-ui://component/text-field")
            .contains("- You must: Give a label.\n- A recorded run of 3 axe tests on 2026-03-04")
    );
    for uri in [
        "acme-ui://component/%3Cscript%3E/preview/a",
        "acme-ui://component/text-field/preview/a",
        "storybook://index",
    ] {
        assert_eq!(read(uri)["error"]["code"], -32602, "{uri}");
    }

    let complete = |name: &str, value: &str| {
        let reference =
            json!({"type": "ref/resource", "uri": "acme-ui://component/{slug}/preview/{storyId}"});
        let request = json!({"ref": reference, "argument": {"name": name, "value": value}, "context": {"arguments": {"slug": "text-field"}}});
        client.request("completion/complete", request)["result"]["completion"]["values"].take()
    };
    assert_eq!(complete("slug", "to"), json!(["toast"]));
    assert_eq!(complete("storyId", "long"), json!(["forms-field--long"]));

    let copy = Folder::with(&[("components.json", &text("acme-ui://index"))]);
    assert_eq!(
        json_of(&start(&copy), "list_components", json!({})),
        json_of(&client, "list_components", json!({}))
    );
}

#[test]
fn prompts_name_only_what_the_catalog_has() {
    let folder = library();
    let client = start(&folder);
    let get = |name: &str, arguments: Value| {
        client.request("prompts/get", json!({"name": name, "arguments": arguments}))
    };
    let prompts = [
        get("scaffold-form", json!({"fields": "name, , bio:textarea"})),
        get(
            "scaffold-data-table",
            json!({"columns": "name, total:number", "features": "sorting, pagination"}),
        ),
        get("scaffold-dashboard", json!({"title": "Sales 2026", "chartType": "none"})),
    ];
    let steps = prompts.map(|it| {
        it["result"]["messages"][0]["content"]["text"]
            .as_str()
            .unwrap()
            .split("\n\n# ")
            .next()
            .unwrap()
            .to_owned()
    });
    insta::assert_snapshot!(steps.join("\n\n"));
    assert!(
        get("scaffold-form", json!({}))["error"]["message"]
            .as_str()
            .unwrap()
            .contains("`fields` is required")
    );
    assert_eq!(get("scaffold-dashboard", json!({"chartType": "pie"}))["error"]["code"], -32602);
}
