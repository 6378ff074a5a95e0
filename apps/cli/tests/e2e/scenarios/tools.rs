use serde_json::json;

use super::{REPORT, ask, pluck, read, report};
use crate::support::{Folder, Mcp, Served, Stdio, run};

#[test]
fn the_toolset_is_on_where_there_are_results() {
    let count =
        |server: &Served| server.tool_names().iter().filter(|name| name.contains('_')).count();
    let folder = Folder::with(&[]);
    let mut server = Served::start(&mut folder.binary());
    assert_eq!(count(&server), 0);
    server.headers.push(("x-mcp-toolsets", "scenarios".into()));
    assert_eq!(count(&server), 15);
    assert!(server.error("list_scenarios", json!({})).starts_with("No test results yet."));
    server.headers[0].1 = "test,scenarios".into();
    assert_eq!(count(&server), 15);
    assert_eq!(pluck(&ask(&server, "get_loop_status", json!({}))["reasons"], "code"), ["empty"]);

    folder.write(
        "reports/raw-run.json",
        r#"{"schemaVersion": 1, "testCases": [{"title": "a", "status": "pass"}]}"#,
    );
    assert_eq!(ask(&server, "get_loop_status", json!({}))["done"], true);
    assert_eq!(count(&Served::start(&mut folder.binary())), 15);

    let mut public = Served::start_with(&mut folder.binary(), &["--public"]);
    public.headers.push(("x-mcp-toolsets", "scenarios".into()));
    assert_eq!(count(&public), 0);
    assert_eq!(public.http.get(public.at("/api/scenarios")).send().unwrap().status(), 404);
}

#[test]
fn the_verdict_names_the_next_tool_as_it_is_listed() {
    let folder = crate::support::published();
    let options = ["--toolsets", "test", "--tool-names", "storybook-11"];
    let verdict = ask(&Stdio::start(folder.binary().args(options)), "get_loop_status", json!({}));
    assert_eq!(verdict["reasons"][0]["message"], "Nothing ran. Call test-run.");
}

#[test]
fn a_long_list_is_an_array_with_a_note_beside_it() {
    let folder = Folder::with(&[(REPORT, &report(500, 0))]);
    let client = Stdio::start(&mut folder.binary());
    let answer = client.call("list_scenarios", json!({}));
    let shown = pluck(&ask(&client, "list_scenarios", json!({})), "id").len();
    assert!(answer.text.len() <= 16_000);
    let note = format!("Entries 1 to {shown} of 500 scenarios. For more, pass offset: {shown}.");
    assert_eq!(answer.result["content"][1]["text"], note);
    assert_eq!(
        ask(&client, "list_scenarios", json!({"offset": shown}))[0]["id"],
        format!("s{shown}")
    );
}

#[test]
fn misses_are_results_and_bad_requests_are_errors() {
    let folder = Folder::with(&[(REPORT, &report(1, 0))]);
    let client = Stdio::start(&mut folder.binary());
    let miss = "Scenario not found: Pays 0. Nearest: s0.";
    assert_eq!(
        ask(&client, "get_scenario", json!({"idOrTitle": "Pays 0"})),
        json!({"error": miss})
    );
    assert_eq!(
        ask(&client, "run_scenario", json!({"idOrTitle": "Pays 0"})),
        json!({"scenario": null, "error": miss})
    );
    assert_eq!(
        ask(&client, "run_changed", json!({"paths": ["README.md"]}))["note"],
        "No scenario covers these paths, so nothing ran."
    );
    for (tool, arguments, cause) in [
        ("list_scenarios", json!({"statuses": ["broken"]}), "expected one of `passed`"),
        (
            "list_scenarios",
            json!({"reportPath": "../report.json"}),
            "outside the project's repository",
        ),
        ("run_changed", json!({"paths": []}), "at least 1"),
        ("run_scenario", json!({"idOrTitle": "s0", "framework": "mocha"}), "Unsupported framework"),
        ("get_environment_drift", json!({"envA": "a", "envB": "b"}), "record-deployment"),
    ] {
        let error = client.error(tool, arguments);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn deployments_are_recorded_from_the_command_line() {
    let folder = Folder::with(&[(REPORT, &report(2, 1)), ("old.json", &report(1, 0))]);
    let record = |arguments: &[&str]| {
        run(folder.binary().args(["scenarios", "record-deployment"]).args(arguments))
    };
    let recorded = record(&["staging", "--tag", "v2", "--sha", "abc"]);
    assert_eq!(
        recorded.stdout,
        "Recorded staging in .executable-stories/deployments.json. Scenarios: 2, failing: 1.\n"
    );
    assert_eq!(record(&["production", "--report", "old.json"]).code, 0);
    let refused = record(&["production", "--report", "missing.json"]);
    assert!(refused.code == 2 && refused.stderr.contains("missing.json"), "{refused:?}");
    assert_eq!(
        read(&folder, ".executable-stories/deployments.json")["deployments"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    let client = Stdio::start(&mut folder.binary());
    assert_eq!(
        ask(&client, "get_deployment_status", json!({}))["environments"]["staging"]["latest"]["tag"],
        "v2"
    );
    let drift =
        ask(&client, "get_environment_drift", json!({"envA": "staging", "envB": "production"}));
    assert_eq!(pluck(&drift["statusChanged"], "statusA"), ["failed"]);
}

#[cfg(unix)]
#[test]
fn an_agents_loop_ends_only_when_the_failure_is_fixed_and_verified() {
    let folder = super::pytest_project(2, 1);
    let client = Stdio::start(&mut folder.binary());
    let reasons = || pluck(&ask(&client, "get_loop_status", json!({}))["reasons"], "code");
    assert_eq!(reasons(), ["failing"]);
    folder.write("src/1/tax.py", "");
    let reply = ask(&client, "run_changed", json!({"paths": ["src/0/cart.py"]}));
    assert_eq!(reply["outcomes"][0]["args"], json!(["shop_story.py::test_0"]));
    assert_eq!(reasons(), ["stale"]);
    assert_eq!(
        ask(&client, "run_scenarios", json!({"idsOrTitles": ["s1"]}))["outcomes"][0]["ok"],
        true
    );
    assert!(reasons().is_empty());
    assert_eq!(ask(&client, "get_behavior_diff", json!({}))["summary"]["fixed"], 1);
}
