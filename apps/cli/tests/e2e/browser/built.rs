//! Selecting and running tests, on the static build.

use itertools::Itertools;
use serde_json::json;

use super::fixture::{assert_has, built, stories, turn};
use crate::support::{Mcp, Served, Stdio, run};

#[test]
fn shards_together_run_every_story_once() {
    let (built, _turn) = (built(), turn());
    let passed = ["1/2", "2/2"].into_iter().flat_map(|shard| {
        let ran = run(built.binary().args(["test", "--verbose", "--shard", shard]));
        assert_eq!(ran.code, 0, "{ran:?}");
        assert_has(&ran.stdout, &["This is a static build"]);
        ran.stdout
            .lines()
            .filter_map(|line| line.strip_prefix("- ").map(str::to_owned))
            .collect_vec()
    });
    let passed = passed.collect_vec();
    assert_eq!((passed.len(), passed.iter().unique().count()), (34, 34));
}

#[test]
fn what_did_not_run_is_never_a_pass() {
    let (built, _turn) = (built(), turn());
    let server = Served::start(&mut built.binary());
    let misspelt =
        server.error("test-run", stories(&["actions-button--primary", "actions-button--primry"]));
    assert_has(&misspelt, &["Incomplete: 1 passed, 1 not run", "Closest: actions-button--primary"]);
    let no_file = server.error("run-story-tests", json!({"files": ["Swich.stories.tsx"]}));
    assert_has(&no_file, &["Nothing ran.", "Closest: ./src/components/Switch/Switch.stories.tsx"]);
    let ruled_out =
        json!({"stories": [{"storyId": "actions-button--primary"}], "files": ["badge"]});
    assert_has(
        &server.error("run-story-tests", ruled_out),
        &["actions-button--primary is ruled out"],
    );
    assert_has(&server.error("run-story-tests", json!({"file": ["badge"]})), &["unknown `file`"]);
    assert_has(&server.error("run-story-tests", json!({"changed": true})), &["needs a project"]);
    assert_has(&server.text("run-story-tests", stories(&[])), &["Nothing ran"]);

    let by_export = json!({"absoluteStoryPath": "/work/ui/src/components/Tabs/Tabs.stories.tsx", "exportName": "KeyboardNavigation"});
    let passed =
        server.text("run-story-tests", json!({"stories": [by_export], "reporter": "verbose"}));
    assert_has(&passed, &["Passed: 1 passed", "- navigation-tabs--keyboard-navigation"]);
}

#[test]
fn concurrent_calls_all_finish() {
    let (built, _turn) = (built(), turn());
    let server = &Served::start(&mut built.binary());
    std::thread::scope(|scope| {
        for (files, count) in [("components", 31), ("components", 31), ("pages", 3)] {
            scope.spawn(move || {
                assert_has(
                    &server.text("run-story-tests", json!({"files": [files]})),
                    &[&format!("Passed: {count} passed")],
                );
            });
        }
        server.text("screenshot-stories", stories(&["feedback-badge--success"]));
    });
}

#[test]
fn progress_counts_the_stories() {
    let (built, _turn) = (built(), turn());
    let client = Stdio::start(&mut built.binary());
    let params = json!({"name": "run-story-tests", "arguments": {"files": ["Switch"]}, "_meta": {"progressToken": "p"}});
    client.send(
        &json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}).to_string(),
    );
    let notices =
        std::iter::repeat_with(|| client.receive()).take_while(|message| message["id"] != 2);
    let counts = notices
        .map(|notice| ["progress", "total"].map(|field| notice["params"][field].as_f64()))
        .collect_vec();
    assert_eq!(
        counts,
        [[Some(0.0), None], [Some(1.0), Some(3.0)], [Some(2.0), Some(3.0)], [Some(3.0), Some(3.0)]]
    );
}
