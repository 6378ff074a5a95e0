use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::{Desk, download};
use crate::support::{Mcp, Served, Stdio};

#[test]
fn the_schemas_are_plain() {
    let desk = Desk::new();
    crate::toolsets::assert_every_client_takes_the_tools(&Stdio::start(&mut desk.binary()));
}

#[test]
fn the_code_is_in_the_text_and_in_the_structured_content() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    let mut icon = figma.upload("image/svg+xml", b"<svg/>");
    (icon["width"], icon["height"], icon["themeable"]) = (json!(24), json!(16), json!(true));
    let payload = json!({
        "lang": "jsx",
        "code": "<p>```</p>",
        "assets": [icon],
        "tokens": {
            "--gap": { "kind": "number", "value": "16px" },
            "--ink": { "kind": "color", "value": { "Theme:Light": "#000", "Theme:Dark": "--paper" } },
        },
        "codegen": { "plugin": "none", "config": { "cssUnit": "px", "rootFontSize": 16, "scale": 1 } },
        "warnings": [{ "type": "auto-layout", "message": "Layout was inferred." }],
    });
    let answer = figma.answer(&client, "get_code", json!({}), payload.clone());
    assert_eq!(answer.result["structuredContent"], payload);
    insta::assert_snapshot!(answer.text.replace(&figma.extension.asset_url, "[base]"), @r#"
    ````jsx
    <p>```</p>
    ````

    Warning (auto-layout): Layout was inferred.

    Assets:
    - asset://d4dc5666 (image/svg+xml, 6 bytes, 24×16, themeable) [base]/assets/d4dc5666

    Variables:
    - --gap (number): 16px
    - --ink (color): #000 in Theme:Light, --paper in Theme:Dark

    Codegen: plugin none, cssUnit px, rootFontSize 16, scale 1.
    "#);
}

#[test]
fn arguments_reach_the_extension_checked_and_without_defaults() {
    let desk = Desk::new();
    let client = Served::start(&mut desk.binary());
    let mut figma = desk.figma();
    let code = json!({ "nodeId": "1:2", "preferredLang": "vue", "resolveTokens": false, "vectorMode": "snapshot" });
    let defs = json!({ "names": ["--a"], "includeAllModes": true });
    for (tool, given, sent) in [
        ("get_code", json!({}), json!({})),
        ("get_code", code.clone(), code),
        ("get_screenshot", json!({ "nodeId": null, "scale": 2 }), json!({})),
        (
            "get_structure",
            json!({ "options": { "depth": 2, "x": 1 } }),
            json!({ "options": { "depth": 2 } }),
        ),
        ("get_token_defs", defs.clone(), defs),
    ] {
        let (call, _) = figma.reply(&client, tool, given, json!({ "payload": null }));
        assert_eq!((&*call.name, call.args), (tool, sent));
    }
    for (tool, given, cause) in [
        ("get_code", json!({ "preferredLang": "tsx" }), "`jsx` or `vue`"),
        (
            "get_structure",
            json!({ "options": { "depth": 0 } }),
            "options.depth: must be at least 1",
        ),
        ("get_token_defs", json!({ "names": ["color"] }), "such as --color-primary"),
        ("get_token_defs", json!({ "names": [] }), "at least 1"),
        ("get_assets", json!({ "hashes": ["../x"] }), "eight hex digits"),
        ("get_assets", json!({ "hashes": vec!["00000000"; 101] }), "at most 100"),
    ] {
        let error = client.error(tool, given);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_error_has_its_code_and_advice() {
    let desk = Desk::new();
    let client = Stdio::start(desk.binary().env("TEMPAD_MCP_STARTUP_WAIT", "0"));
    insta::assert_snapshot!(client.error("get_code", json!({})), @r#"
    Tool "get_code" failed [NO_ACTIVE_EXTENSION]: No TemPad Dev extension is connected.

    Ask the user to enable MCP in the TemPad Dev panel in Figma, click its MCP badge to activate that tab, and keep the tab in front. Then call again.
    "#);

    let mut figma = desk.figma();
    let mut fail = |error: Value| {
        let (_, answer) =
            figma.reply(&client, "get_structure", json!({}), json!({ "error": error }));
        assert!(answer.is_error);
        answer.text
    };
    insta::assert_snapshot!(fail(json!({ "code": "INVALID_SELECTION", "message": "Two nodes." })), @r#"
    Tool "get_structure" failed [INVALID_SELECTION]: Two nodes.

    Ask the user to select exactly one visible node in Figma, or pass the nodeId of one.
    "#);
    assert_eq!(fail(json!({ "message": "Oops." })), r#"Tool "get_structure" failed: Oops."#);
}

#[test]
fn a_payload_up_to_the_limit_arrives_whole_and_a_larger_one_is_refused() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    let code = "x".repeat(65_536 - r#"{"lang":"jsx","code":""}"#.len());
    let whole =
        figma.answer(&client, "get_code", json!({}), json!({ "lang": "jsx", "code": code }));
    assert!(whole.text == format!("```jsx\n{code}\n```"));

    let refused =
        figma.answer(&client, "get_code", json!({}), json!({ "lang": "jsx", "code": code + "x" }));
    assert!(refused.is_error && refused.text.contains("65537 bytes"), "{}", refused.text);
}

#[test]
fn a_structure_that_may_have_been_cut_says_so() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    let node = |id: &str| json!({ "id": id, "name": "Row", "type": "FRAME", "x": 0, "y": 1.5, "width": 8, "height": 4 });
    let mut outline = |arguments: Value, id: &str, count: usize| {
        let mut root = node("1:1");
        root["children"] = json!(vec![node(id); count - 1]);
        figma.answer(&client, "get_structure", arguments, json!({ "roots": [root] }))
    };
    insta::assert_snapshot!(outline(json!({ "options": { "depth": 1 } }), "1:2", 3).text, @r#"
    1 root, 3 nodes. Each line: id, type, name, x,y in its Figma parent, width×height.

    1:1 FRAME "Row" 0,1.5 8×4
     1:2 FRAME "Row" 0,1.5 8×4
     1:2 FRAME "Row" 0,1.5 8×4

    Nodes at depth 1 may have children that are not shown.
    "#);

    let long_id = "I1:2;3:4".repeat(30);
    for (id, count, may_be_cut) in
        [("1:2", 239, false), ("1:2", 240, true), ("1:2", 180, false), (&long_id, 180, true)]
    {
        let answer = outline(json!({}), id, count);
        assert_eq!(answer.text.contains("may have been cut"), may_be_cut, "{count} nodes");
        assert_eq!(answer.result["structuredContent"].get("warnings").is_some(), may_be_cut);
    }
}

#[test]
fn unknown_variables_and_odd_payloads_are_shown() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    let known = json!({ "--a": { "kind": "boolean", "value": "true" } });
    let defs = figma.answer(&client, "get_token_defs", json!({ "names": ["--a", "--b"] }), known);
    assert_eq!(defs.text, "1 variable:\n- --a (boolean): true\n\nNot found in Figma: --b");

    let blocks = json!({ "content": [{ "type": "text", "text": "a" }, { "type": "image", "data": "AAAA" }] });
    for (payload, text) in [
        (json!("plain"), "plain"),
        (json!({ "code": 1 }), "{\n  \"code\": 1\n}"),
        (blocks, "a\n[A block of type image is left out.]"),
    ] {
        assert_eq!(figma.answer(&client, "get_code", json!({}), payload).text, text);
    }
}

#[test]
fn bytes_are_at_a_url_and_in_a_resource_but_never_in_a_result() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    let png = b"\x89PNG\r\n\x1a\n";
    let asset = figma.upload("image/png", png);
    let payload = json!({ "format": "png", "width": 4, "height": 3, "scale": 0.5, "bytes": 8, "asset": asset });
    let shot = figma.answer(&client, "get_screenshot", json!({}), payload);
    assert_eq!(shot.result["content"].as_array().unwrap().len(), 1);
    insta::assert_snapshot!(shot.text.replace(&figma.extension.asset_url, "[base]"), @r#"
    Screenshot, 4×3 at scale 0.5:
    asset://4c4b6a3b (image/png, 8 bytes) [base]/assets/4c4b6a3b
    "#);

    let (hash, lost) = (asset["hash"].as_str().unwrap(), "00000000");
    let found = client.call("get_assets", json!({ "hashes": [hash, lost, hash] }));
    let found = &found.result["structuredContent"];
    assert_eq!((found["assets"].as_array().unwrap().len(), &found["missing"]), (1, &json!([lost])));
    assert_eq!(download(&found["assets"][0]["url"]), png);

    let uri = format!("asset://{hash}");
    assert_eq!(client.request("resources/list", json!({}))["result"]["resources"][0]["uri"], uri);
    let templates = client.request("resources/templates/list", json!({}));
    assert_eq!(templates["result"]["resourceTemplates"][0]["uriTemplate"], "asset://{id}");
    let read = |uri: &str| client.request("resources/read", json!({ "uri": uri }));
    let expected = json!([{ "uri": uri, "mimeType": "image/png", "blob": STANDARD.encode(png) }]);
    assert_eq!(read(&uri)["result"]["contents"], expected);
    for uri in ["asset://00000000", "asset://../assets.json"] {
        assert!(read(uri)["error"].is_object(), "{uri}");
    }

    let payload = json!({ "lang": "jsx", "code": "<i/>", "assets": [{ "hash": lost }] });
    let code = figma.answer(&client, "get_code", json!({}), payload).text;
    assert!(code.contains("their URLs will fail: 00000000"), "{code}");
}
