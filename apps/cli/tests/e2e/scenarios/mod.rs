//! The scenarios toolset, through the binary.

mod api;
#[cfg(unix)]
mod durability;
#[cfg(unix)]
mod stories;
mod tools;

use serde_json::{Value, json};

use crate::support::{Folder, Mcp};

const REPORT: &str = "reports/index.story-report.json";

/// A StoryReport of the scenarios `s0`, `s1` and so on, of which the first `failing` failed.
fn report(count: usize, failing: usize) -> String {
    let scenarios = (0..count).map(|n| {
        json!({
            "id": format!("s{n}"), "title": format!("Pays {n}/€"), "status": if n < failing { "failed" } else { "passed" },
            "durationMs": 1, "tags": [format!("t{n}")], "retry": 0, "retries": 0, "covers": [format!("src/{n}/**")],
            "docEntries": [], "steps": [], "attachments": [],
        })
    });
    let feature = json!({"id": "shop", "title": "Shop", "sourceFile": "shop_story.py", "scenarios": scenarios.collect::<Value>()});
    json!({"schemaVersion": "1.0", "runId": "run", "startedAtMs": 1, "finishedAtMs": 2, "projectRoot": ".", "features": [feature]})
        .to_string()
}

/// A project whose real pytest passes the scenarios `s0` to `s7`.
#[cfg(unix)]
fn pytest_project(count: usize, failing: usize) -> Folder {
    let test = |n| format!("def test_{n}():\n    story.init('Pays {n}/€')\n");
    let tests =
        format!("from executable_stories import story\n{}", (0..8).map(test).collect::<String>());
    let folder = Folder::with(&[
        (REPORT, &report(count, failing)),
        ("shop_story.py", &tests),
        ("pytest.ini", ""),
    ]);
    let environment = crate::support::repository("crates/story-report/tests/runners/.venv");
    assert!(environment.exists(), "`cargo xtask test` installs pytest");
    std::os::unix::fs::symlink(environment, folder.path().join(".venv")).unwrap();
    folder
}

/// The first block of a reply, which is always JSON.
fn ask(client: &impl Mcp, tool: &str, arguments: Value) -> Value {
    let answer = client.call(tool, arguments);
    assert!(!answer.is_error, "{tool} failed: {}", answer.text);
    serde_json::from_str(answer.result["content"][0]["text"].as_str().unwrap()).unwrap()
}

fn pluck(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|entry| entry[key].as_str().unwrap().to_owned()).collect()
}

fn read(folder: &Folder, path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(folder.path().join(path)).unwrap()).unwrap()
}
