use serde_json::{Value, json};

use crate::support::{Mcp, Served, binary, published, repository};

fn instructions(server: &Served) -> String {
    let response = server.request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
    response["result"]["instructions"].as_str().unwrap().to_owned()
}

#[test]
fn the_header_governs_the_list_the_calls_and_the_instructions() {
    let folder = published();
    let mut server = Served::start(folder.binary().args(["--toolsets", "docs"]));
    for (header, has_docs, has_dev) in [
        (None, true, false),
        (Some(" , "), true, false),
        (Some(" DEV "), false, true),
        (Some("Dev, docs,design"), true, true),
    ] {
        server.headers = Vec::from_iter(header.map(|names| ("x-mcp-toolsets", names.to_owned())));
        for (tool, is_on) in
            [("search-documentation", has_docs), ("get-storybook-story-instructions", has_dev)]
        {
            assert_eq!(server.tool_names().contains(&tool.to_owned()), is_on, "{header:?} {tool}");
            assert_eq!(instructions(&server).contains(tool), is_on, "{header:?} {tool}");
            assert_eq!(
                server.call(tool, json!({})).text.contains("toolset, which is off"),
                !is_on,
                "{header:?} {tool}"
            );
        }
        assert!(
            !server.tool_names().contains(&"get_code".to_owned()),
            "a header does not start the design hub"
        );
    }
}

#[test]
fn storybook_11_names_are_listed_on_request() {
    let folder = published();
    let server = Served::start(folder.binary().args(["--tool-names", "storybook-11"]));
    let told = format!("{} {}", server.request("tools/list", json!({})), instructions(&server));
    assert!(
        told.contains("docs-show-story")
            && told.contains("stories-preview")
            && !told.contains("get-documentation"),
        "{told}"
    );
    assert!(server.text("get-documentation", json!({"id": "Button"})).starts_with("# Button"));
}

#[test]
fn what_every_session_pays_for_is_small_and_plain() {
    let mut server = Served::start(binary().current_dir(repository("apps/internal-storybook")));
    let size = server.request("tools/list", json!({})).to_string().len();
    assert!(size <= 10_000, "tools/list is {size} bytes");

    server.headers = vec![("x-mcp-toolsets", "docs,dev,test,catalog,scenarios".into())];
    assert!(instructions(&server).len() <= 2000);
    assert_every_client_takes_the_tools(&server);
}

pub(crate) fn assert_every_client_takes_the_tools(server: &impl Mcp) {
    for tool in server.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap() {
        assert!(
            tool["annotations"]["readOnlyHint"].is_boolean()
                && tool["inputSchema"]["type"] == "object",
            "{tool}"
        );
        // Some clients refuse a reply without the structured content that such a schema promises.
        assert!(tool.get("outputSchema").is_none(), "{tool}");
        assert!(is_plain(&tool["inputSchema"]), "{tool}");
    }
}

fn is_plain(schema: &Value) -> bool {
    let properties =
        schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    let mut inner = properties
        .chain(schema.get("items"))
        .chain(schema["anyOf"].as_array().into_iter().flatten());
    schema.is_object()
        && ["$ref", "oneOf", "allOf"].iter().all(|key| schema.get(key).is_none())
        && !schema["type"].is_array()
        && (schema.get("anyOf").is_none() || schema.get("type").is_none())
        && (schema["type"] != "array" || schema["items"].is_object())
        && inner.all(is_plain)
}
