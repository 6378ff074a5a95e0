use serde_json::json;

use crate::support::{Mcp, Stdio, published, run};

#[test]
fn exit_codes_and_streams() {
    let folder = published();
    folder.write("broken.json", "{\n  \"components\": {,");
    let cases: [&[&str]; 8] = [
        &["call", "search-documentation", r#"{"query": "button"}"#],
        &["call", "docs-list", "--source", "manifests/components.json"],
        &["call", "docs-list", "--source", "broken.json"],
        &["call", "docs-list", "[]"],
        &["call", "docs-list", "--source", "missing"],
        &["call", "docs-list", "--source", ".", "--source", "."],
        &["call", "docs-list", "--source", "ftp://localhost/x"],
        &["call", "docs-list", "--toolsets", "doc"],
    ];
    let transcript = cases.map(|arguments| {
        let ran = run(folder.binary().args(arguments));
        format!(
            "$ {}\nexit {}\n-- stdout\n{}-- stderr\n{}",
            arguments.join(" "),
            ran.code,
            ran.stdout,
            ran.stderr
        )
    });
    insta::assert_snapshot!(transcript.join("\n"));
}

#[test]
fn stdio_outlives_lines_that_are_not_messages() {
    let folder = published();
    let server = Stdio::start(&mut folder.binary());
    let (deep, long) = ("[".repeat(1_000_000), "x".repeat(17 << 20));
    for line in
        ["{", "null", "", &deep, &long, r#"[{"jsonrpc": "2.0", "id": 2, "method": "ping"}]"#]
    {
        server.send(line);
        assert_eq!(server.request("ping", json!({}))["result"], json!({}), "after {line:.20}");
    }
}

#[test]
fn a_manifest_cannot_send_commands_to_the_terminal() {
    let folder = published();
    folder.write(
        "manifests/components.json",
        r#"{"components": {"a\u001b[2J": {"name": "A", "error": "\u001b[2J"}}}"#,
    );
    for arguments in
        [&["call", "docs-show-story", r#"{"componentId": "A", "storyName": "B"}"#][..], &["doctor"]]
    {
        let ran = run(folder.binary().args(arguments));
        assert!(ran.stdout.contains("a[2J") && !ran.stdout.contains('\u{1b}'), "{ran:?}");
    }
}
