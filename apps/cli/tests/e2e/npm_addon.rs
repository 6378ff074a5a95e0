//! The npm package: its command, and its addon inside a real `storybook dev`.
#![cfg(unix)]

use std::{
    net::TcpListener,
    path::Path,
    process::{Command, Stdio as Pipe},
};

use reqwest::blocking::Client;
use serde_json::json;

use crate::{
    BINARY,
    support::{Folder, Mcp, Served, Stdio, binary, eventually, published, repository, run},
};

const STORYBOOK_11: &str = "npm/node_modules";
const STORYBOOK_8: &str = "apps/cli/tests/storybook-8/node_modules";
const BUTTON: &str = "import { createElement } from 'react';\n/** Starts an action. */\nexport const Button = () => createElement('button', null, 'Go');";
const STORIES: &str = "import { Button } from './Button.js';\nexport default { component: Button };\nexport const Basic = {};";

/// Node, with the environment that the binary gets in tests.
fn node(folder: &Folder, script: &Path) -> Command {
    let mut command = Command::new("node");
    for (name, value) in binary().get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.arg(script).current_dir(folder.path());
    command
        .env("HOME", folder.path())
        .env("CACHE_DIR", folder.path().join("cache"))
        .env("STORYBOOK_MCP_BINARY", BINARY);
    command
}

/// A project whose stories and refs can only be known by running its config, which is in an unusual place.
fn project(packages: &str, framework: &str, options: &str, refs: &str) -> Folder {
    let main = format!(
        "import {{ readdirSync }} from 'node:fs';
        export default {{
          framework: '@storybook/{framework}',
          addons: [{{ name: 'storybook-mcp-rs', options: {options} }}],
          stories: async () => readdirSync('parts').map((name) => ({{ directory: `../../parts/${{name}}`, titlePrefix: name }})),
          refs: () => JSON.parse({refs:?}),
          core: {{ allowedHosts: ['design.test'], disableTelemetry: true, disableWhatsNewNotifications: true }},
        }};"
    );
    let folder = Folder::with(&[
        ("package.json", r#"{"name": "ui", "type": "module"}"#),
        ("tools/book/main.js", &main),
        ("parts/actions/Button.js", BUTTON),
        ("parts/actions/Button.stories.js", STORIES),
    ]);
    std::os::unix::fs::symlink(repository(packages), folder.path().join("node_modules")).unwrap();
    folder
}

fn storybook_dev(folder: &Folder, endpoint: &str) -> Served {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let child = node(folder, "node_modules/.bin/storybook".as_ref())
        .args([
            "dev",
            "--ci",
            "--quiet",
            "--no-version-updates",
            "--config-dir=tools/book",
            "--host=127.0.0.1",
            "--exact-port",
            "--port",
            &port,
        ])
        .stdin(Pipe::null())
        .spawn()
        .unwrap();
    let http = Client::builder().no_proxy().timeout(None).build().unwrap();
    let mut server = Served {
        child,
        url: format!("http://127.0.0.1:{port}{endpoint}"),
        headers: Vec::new(),
        http,
        startup: Vec::new(),
    };
    eventually("Storybook answers", || {
        assert_eq!(server.child.try_wait().unwrap(), None, "Storybook ended");
        server.http.get(server.at("/index.json")).send().is_ok()
    });
    server
}

/// The process id of the binary that a Storybook started.
fn binary_of(storybook: &Served) -> String {
    let found = run(Command::new("pgrep").args([
        "-x",
        "storybook-mcp",
        "-P",
        &storybook.child.id().to_string(),
    ]));
    found.stdout.trim().parse::<u32>().unwrap().to_string()
}

#[test]
fn on_vite_it_keeps_the_checks_and_ends_with_storybook() {
    let brand = published();
    let brand = Served::start_with(&mut brand.binary(), &["--token=secret"]);
    let refs = json!({"brand": {"title": "Brand", "url": brand.at("/")}}).to_string();
    let folder = project(
        STORYBOOK_11,
        "react-vite",
        "{ headers: { brand: { Authorization: 'Bearer secret' } } }",
        &refs,
    );
    let mut storybook = storybook_dev(&folder, "/mcp");

    let list = storybook.text("docs-list", json!({}));
    assert!(
        list.contains("Button (actions-button): Starts an action.")
            && list.contains("# Brand")
            && list.contains("Dialog"),
        "{list}"
    );
    let link = storybook
        .text("preview-stories", json!({"stories": [{"storyId": "actions-button--basic"}]}));
    assert_eq!(link, storybook.at("/?path=/story/actions-button--basic"));

    let status = |headers: &[(&str, &str)], body: &'static str| {
        let request = headers
            .iter()
            .fold(storybook.post(), |request, (name, value)| request.header(*name, *value));
        request
            .header("content-type", "application/json")
            .body(body)
            .send()
            .unwrap()
            .status()
            .as_u16()
    };
    let ping = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;
    assert_eq!(status(&[("host", "evil.test")], ping), 403);
    assert_eq!(status(&[("origin", "https://evil.test")], ping), 403);
    assert_eq!(status(&[], "[null]"), 400);
    assert_eq!(status(&[("host", "design.test"), ("origin", "http://design.test")], ping), 200);
    assert_eq!(storybook.http.get(&storybook.url).send().unwrap().status(), 405);
    assert_eq!(storybook.post().json(&"x".repeat(5 << 20)).send().unwrap().status(), 413);

    run(Command::new("kill").args(["-KILL", &binary_of(&storybook)]));
    eventually("the binary is started again", || status(&[], ping) == 200);
    let process = binary_of(&storybook);
    storybook.child.kill().unwrap();
    eventually("the binary ends", || {
        let state = run(Command::new("ps").args(["-o", "stat=", "-p", &process])).stdout;
        state.is_empty() || state.starts_with('Z')
    });
}

#[test]
fn on_webpack_it_takes_the_endpoint_and_toolsets_options() {
    let folder = project(
        STORYBOOK_11,
        "react-webpack5",
        "{ endpoint: '/tools/mcp/', toolsets: { dev: false } }",
        "{}",
    );
    let mut storybook = storybook_dev(&folder, "/tools/mcp");
    assert!(
        storybook.text("get-documentation", json!({"id": "Button"})).contains("Starts an action.")
    );
    assert!(!storybook.tool_names().contains(&"preview-stories".to_owned()));
    assert!(storybook.text("run-story-tests", json!({"a11y": false})).contains("1 passed"));
    assert_eq!(storybook.http.post(storybook.at("/mcp")).send().unwrap().status(), 404);

    storybook.headers = vec![("x-mcp-toolsets", "dev".to_owned())];
    assert!(storybook.tool_names().contains(&"preview-stories".to_owned()));
}

#[test]
fn it_mounts_on_a_storybook_that_gives_addons_no_router() {
    let folder = project(STORYBOOK_8, "react-webpack5", "{}", "{}");
    let storybook = storybook_dev(&folder, "/mcp");
    assert!(storybook.text("docs-show", json!({"id": "Button"})).contains("Starts an action."));
    for (name, value) in [("host", "evil.test"), ("origin", "https://evil.test")] {
        assert_eq!(
            storybook.post().header(name, value).json(&json!({})).send().unwrap().status(),
            403
        );
    }
    let index = storybook.http.get(storybook.at("/index.json")).send().unwrap().text().unwrap();
    assert!(index.contains("actions-button--basic"), "{index}");
}

/// `storybook dev` listens on every address by default.
#[test]
fn another_machine_is_refused_before_the_binary_starts() {
    let script = "const { forward } = require(process.argv[1]);
        const request = { url: '/mcp', headers: { host: 'localhost' }, socket: { remoteAddress: '192.0.2.1' } };
        forward('/mcp', () => console.log('started'))(request, { writeHead: (status) => console.log(status), end: console.log });";
    let forward = repository("npm/storybook-mcp-rs/forward.cjs");
    let folder = Folder::with(&[]);
    let ran = run(node(&folder, "--eval".as_ref()).arg(script).arg(forward));
    assert!(ran.stdout.starts_with("403\n") && ran.stdout.contains("need a token"), "{ran:?}");
}

#[test]
fn the_command_passes_on_streams_and_exit_codes() {
    let folder = published();
    let command = || node(&folder, &repository("npm/storybook-mcp-rs/bin.cjs"));
    assert!(Stdio::start(&mut command()).text("docs-list", json!({})).contains("Button"));
    assert_eq!(run(command().args(["call", "docs-show", r#"{"id": "Nothing"}"#])).code, 1);

    let ran = run(command().env_remove("STORYBOOK_MCP_BINARY").arg("--version"));
    assert!(
        ran.code == 2 && ran.stderr.contains("Install again with optional dependencies"),
        "{ran:?}"
    );
}
