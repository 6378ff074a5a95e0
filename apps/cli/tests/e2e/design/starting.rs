use std::{fs, net::TcpListener};

use serde_json::json;

use super::Desk;
use crate::support::{Mcp, Served, Stdio, run};

#[test]
fn the_toolset_is_there_only_when_it_was_named_at_the_start() {
    let desk = Desk::new();
    let has_it = |client: &Served| client.tool_names().contains(&"get_code".to_owned());
    let mut unnamed = desk.folder.binary();
    unnamed.envs(desk.binary().get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut unnamed = Served::start(&mut unnamed);
    unnamed.headers.push(("X-MCP-Toolsets", "design".into()));
    assert!(!has_it(&unnamed));
    assert!(!has_it(&Served::start_with(&mut desk.binary(), &["--public"])));
    assert!(!desk.folder.path().join("run").exists(), "a hub was started");

    let mut named = Served::start(&mut desk.binary());
    assert!(has_it(&named));
    named.headers.push(("X-MCP-Toolsets", "docs".into()));
    assert!(!has_it(&named));
}

#[test]
fn a_hub_that_cannot_start_says_why_and_exits_with_1() {
    let desk = Desk::new();
    let _other = TcpListener::bind(("127.0.0.1", desk.port)).unwrap();
    let ran = run(desk.binary().arg("stdio"));
    assert!(ran.code == 1 && ran.stderr.contains("all are taken"), "{ran:?}");

    let ran = run(desk.binary().arg("stdio").env("TEMPAD_MCP_ALLOWED_EXTENSION_ORIGINS", "*"));
    assert!(ran.code == 1 && ran.stderr.contains("ALLOWED_EXTENSION_ORIGINS holds `*`"), "{ran:?}");
}

#[test]
fn one_call_from_the_command_line_waits_for_the_extension() {
    let desk = Desk::new();
    std::thread::scope(|scope| {
        let ran = scope.spawn(|| run(desk.binary().args(["call", "get_code"])));
        let mut figma = desk.figma();
        let call = figma.next_call();
        let payload = json!({ "lang": "vue", "code": "<i />" });
        figma.runtime.block_on(figma.extension.answer(&call, payload));
        assert_eq!(ran.join().unwrap().stdout, "```vue\n<i />\n```\n");
    });
}

#[test]
fn the_log_never_holds_the_secret() {
    let desk = Desk::new();
    let client = Stdio::start(desk.binary().env("TEMPAD_MCP_LOG_DIR", "log").env("DEBUG", "1"));
    let mut figma = desk.figma();
    let asset = figma.upload("image/png", b"abc");
    let invalid = json!({ "type": "toolResult", "id": "1", "error": { "message": "m", "code": asset["url"] } });
    figma.runtime.block_on(figma.extension.send(invalid));
    figma.answer(&client, "get_screenshot", json!({}), json!({ "asset": asset }));

    let file = format!("log/storybook-mcp-{}.log", client.child.id());
    let log = fs::read_to_string(desk.folder.path().join(file)).unwrap();
    assert!(log.contains("extension connected") && log.contains("invalid frame"), "{log}");
    assert!(!log.contains(figma.extension.asset_url.rsplit('/').next().unwrap()), "{log}");
}
