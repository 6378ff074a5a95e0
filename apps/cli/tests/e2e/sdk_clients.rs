//! The official SDK clients and conformance suite, against the binary.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Mcp, Served, binary, published, repository, run};

fn check(client: &str, script: &str, modes: &[(&str, Value)]) {
    let folder = published();
    let server = Served::start(&mut folder.binary());
    let (program, source) = (binary().get_program().to_owned(), folder.path().as_os_str());
    for (mode, protocol) in modes {
        for target in [
            vec![server.url.as_ref()],
            vec![&*program, "stdio".as_ref(), "--source".as_ref(), source],
        ] {
            let ran = run(Command::new(client)
                .arg(repository("apps/cli/tests/clients").join(script))
                .arg(mode)
                .args(&target));
            assert_eq!(ran.code, 0, "{mode} {target:?}: {}", ran.stderr);
            let seen: Value = serde_json::from_str(&ran.stdout).unwrap();
            assert_eq!(seen["protocol"], *protocol, "{mode} {target:?}");
            assert_eq!(seen["tools"], json!(server.tool_names()));
            assert_eq!(seen["text"], server.text("get-documentation", json!({"id": "Button"})));
            assert!(
                seen["missIsError"] == true
                    && seen["instructions"].as_str().unwrap().contains("design system")
            );
        }
    }
}

#[test]
fn typescript() {
    check(
        "node",
        "sdk.mjs",
        &[("v1", json!(null)), ("legacy", json!("2025-11-25")), ("auto", json!("2026-07-28"))],
    );
}

#[test]
fn python() {
    let python = repository("apps/cli/tests/clients/.venv").join(if cfg!(windows) {
        "Scripts/python"
    } else {
        "bin/python"
    });
    check(
        python.to_str().unwrap(),
        "sdk.py",
        &[("legacy", json!("2025-11-25")), ("auto", json!("2026-07-28"))],
    );
}

/// The other server scenarios call tools, resources and prompts that only the suite's own server has,
/// or test logging and subscriptions, which we do not offer.
#[test]
fn conformance() {
    let folder = published();
    let server = Served::start(&mut folder.binary());
    let suite = repository("apps/cli/tests/clients/node_modules/.bin/conformance");
    for scenario in [
        "server-initialize",
        "ping",
        "tools-list",
        "resources-list",
        "prompts-list",
        "completion-complete",
        "server-sse-multiple-streams",
        "dns-rebinding-protection",
    ] {
        let ran = run(Command::new(&suite)
            .args(["server", "--url", &server.url, "--scenario", scenario])
            .current_dir(folder.path()));
        assert!(
            ran.code == 0
                && ran.stdout.contains(", 0 failed")
                && !ran.stdout.contains("Passed: 0/"),
            "{scenario}: {}{}",
            ran.stdout,
            ran.stderr
        );
    }
}
