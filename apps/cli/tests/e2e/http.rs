use serde_json::{Value, json};

use crate::support::{Mcp, Served, published, run};

const PING: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;

#[test]
fn bad_requests_get_a_clear_error_and_the_server_lives() {
    let folder = published();
    let server = Served::start(&mut folder.binary());
    let json =
        |body: &str| server.post().header("content-type", "application/json").body(body.to_owned());
    let handshake = |url: &str| {
        let request =
            server.http.get(url).header("connection", "upgrade").header("upgrade", "websocket");
        request.header("origin", "https://evil.test")
    };
    let cases = [
        (json("{"), 400, "Parse error"),
        (json(""), 400, "Parse error"),
        (json(&"[".repeat(1_000_000)), 400, "Parse error"),
        (json("null"), 400, "Invalid request"),
        (json(r#"{"id": 1, "method": "ping"}"#), 400, "Invalid request"),
        (json(&format!("[{PING}]")), 400, "Batches are not supported"),
        (
            server.post().header("content-type", "text/plain").body(PING),
            415,
            "must be application/json",
        ),
        (json(&" ".repeat(4 * 1024 * 1024 + 1)), 413, "limit of 4 MiB"),
        (json(PING).header("host", "evil.test"), 403, "Invalid host"),
        (json(PING).header("origin", "https://evil.test"), 403, "Invalid origin"),
        (handshake(&server.url), 403, "Invalid origin"),
        (handshake(&server.at("/storybook-server-channel")), 403, "Invalid origin"),
        (json(PING).header("x-mcp-toolsets", "nope"), 400, "The known ones are: docs, dev, test"),
        (
            server.http.get(&server.url).header("accept", "text/event-stream"),
            405,
            "no event stream",
        ),
        (
            server.http.get(&server.url).header("accept", "text/html").header("host", "evil.test"),
            403,
            "Invalid host",
        ),
        (
            server.http.get(server.at("/index.json")).header("host", "evil.test"),
            403,
            "Invalid host",
        ),
    ];
    for (request, status, message) in cases {
        let response = request.send().unwrap();
        assert_eq!(response.status(), status, "{message}");
        let body: Value = response.json().unwrap();
        assert!(body["error"]["message"].as_str().unwrap().contains(message), "{body}");
        assert_eq!(server.request("ping", json!({}))["result"], json!({}));
    }
}

#[test]
fn a_session_that_asks_for_a_stream_is_told_no_and_goes_on() {
    let folder = published();
    let mut server = Served::start(&mut folder.binary());
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
    let greeting = server.post().json(&hello).send().unwrap();
    let session = greeting.headers()["mcp-session-id"].to_str().unwrap();
    server.headers = vec![("mcp-session-id", session.to_owned())];
    for _ in 0..2 {
        let stream = server.http.get(&server.url).header("accept", "text/event-stream");
        let answer = stream.header("mcp-session-id", session).send().unwrap();
        assert_eq!(
            (answer.status().as_u16(), &answer.headers()["allow"]),
            (405, &"POST".parse().unwrap())
        );
        assert!(answer.text().unwrap().contains("no event stream"));
        assert!(server.text("docs-list", json!({})).contains("Button"));
    }
}

#[test]
fn every_protocol_version_is_spoken() {
    let folder = published();
    let server = Served::start(&mut folder.binary());
    for (asked, given) in [
        ("2024-11-05", "2024-11-05"),
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        ("2025-11-25", "2025-11-25"),
        ("1999-01-01", "2025-11-25"),
    ] {
        let response = server.request("initialize", json!({"protocolVersion": asked, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
        assert_eq!(response["result"]["protocolVersion"], given);
    }
}

#[test]
fn the_status_page_shows_hostile_text_as_text() {
    let folder = published();
    folder.write("manifests/docs.json", r#"{"docs": {"<script>alert(1)</script>": 3}}"#);
    let server = Served::start_with(&mut folder.binary(), &["--endpoint", "/api/agents"]);
    let page = server
        .http
        .get(server.at("/api/agents"))
        .header("accept", "text/html")
        .send()
        .unwrap()
        .text()
        .unwrap();
    for part in [
        "2 components (1 with a known API)",
        "search-documentation",
        "preview-stories",
        "alert(1)",
        &format!("storybook {}", server.url),
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(!page.contains("<script>"));
    assert_eq!(server.http.post(server.at("/mcp")).send().unwrap().status(), 404);
}

#[cfg(unix)]
#[test]
fn only_the_storybooks_own_files_are_served() {
    let folder = published();
    let outside = crate::support::Folder::with(&[("index.html", "secret")]);
    folder.write(".env", "secret");
    std::os::unix::fs::symlink(outside.path(), folder.path().join("link")).unwrap();
    let server = Served::start(&mut folder.binary());
    for (path, status) in [
        ("/index.json", 200),
        ("/.env", 404),
        ("/%2eenv", 404),
        ("/link/", 404),
        ("/link/index.html", 404),
    ] {
        assert_eq!(server.http.get(server.at(path)).send().unwrap().status(), status, "{path}");
    }
}

#[test]
fn other_machines_need_a_token_or_a_public_server() {
    let folder = published();
    // The address that it prints is the socket's own.
    assert!(Served::start(&mut folder.binary()).url.starts_with("http://127.0.0.1:"));
    let refused = run(folder.binary().args(["serve", "--port", "0", "--host", "0.0.0.0"]));
    assert!(
        refused.code == 2
            && refused.stderr.contains("STORYBOOK_MCP_TOKEN")
            && refused.stderr.contains("--public"),
        "{refused:?}"
    );

    let mut guarded = Served::start(folder.binary().env("STORYBOOK_MCP_TOKEN", "open sesame"));
    assert_eq!(guarded.http.get(guarded.at("/index.json")).send().unwrap().status(), 401);
    for (token, is_let_in) in [("Bearer open", false), ("Bearer open sesame", true)] {
        guarded.headers = vec![("authorization", token.into())];
        assert_eq!(guarded.request("ping", json!({}))["result"].is_object(), is_let_in);
    }

    let mut public = Served::start_with(&mut folder.binary(), &["--public"]);
    public.headers = vec![("x-mcp-toolsets", "docs,dev,test".into())];
    assert!(public.error("preview-stories", json!({})).contains("not found"));
    assert!(public.text("docs-list", json!({})).contains("Button"));
    assert_eq!(public.http.get(public.at("/index.json")).send().unwrap().status(), 404);
}
