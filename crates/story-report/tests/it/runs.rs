//! Merging and process handling, with a script in the runner's place.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use serde_json::{Value, json};
use story_report::{Framework, RunOptions, Selection};

use crate::support::*;

const FILE: &str = "tests/shop_story.py";

fn pytest_is(project: &Project, script: &str) {
    project.write("runner.sh", script);
    // Linked from a file that is never open for writing while another test starts a process.
    let launcher =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runners/scripted-runner");
    assert_ne!(launcher.metadata().unwrap().permissions().mode() & 0o100, 0);
    fs::create_dir_all(project.root.join(".venv/bin")).unwrap();
    std::os::unix::fs::symlink(launcher, project.root.join(".venv/bin/pytest")).ok();
}

fn pytest_reports(project: &Project, cases: Value) {
    project.write("next.json", raw_run(cases).to_string());
    pytest_is(project, r#"cp next.json "$EXECUTABLE_STORIES_OUTPUT""#);
}

async fn eventually(what: &str, holds: impl Fn() -> bool) {
    let wait = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait).await.expect(what);
}

async fn all_ended(project: &Project) {
    for pid in fs::read_to_string(project.root.join("pids")).unwrap().split_whitespace() {
        eventually("the process ends", || {
            let state = std::process::Command::new("ps")
                .args(["-o", "stat=", "-p", pid])
                .output()
                .unwrap()
                .stdout;
            matches!(state.trim_ascii().first(), None | Some(b'Z'))
        })
        .await;
    }
}

#[tokio::test]
async fn a_merge_replaces_one_scenario_and_keeps_everything_else() {
    let mut content = report("a:failed b:failed");
    content["vendor"] = json!({ "ratio": 0.5, "big": 18446744073709551615u64 });
    content["summary"]["flaky"] = 1.into();
    content["features"][0]["owner"] = "team".into();
    content["features"][0]["scenarios"][0]["severity"] = "high".into();
    content["features"][0]["scenarios"][0]["errorMessage"] = "old".into();
    content["features"][0]["scenarios"][1]["docEntries"] =
        json!([{ "kind": "hologram", "depth": 3 }]);
    let project = Project::with(REPORT, content.clone());
    pytest_reports(
        &project,
        json!([
            case(FILE, "Title a", "pass"),
            case(FILE, "Title b", "skip"),
            case(FILE, "New", "pass")
        ]),
    );
    assert_eq!(project.run_one("a").await["refresh"]["updatedScenarioIds"], json!(["a"]));

    let merged = project.read(REPORT);
    let replaced = &merged["features"][0]["scenarios"][0];
    assert_eq!(
        [&replaced["status"], &replaced["severity"], &replaced["steps"][0]["id"]],
        ["passed", "high", "a--step-0"]
    );
    assert!(replaced.get("errorMessage").is_none());
    content["features"][0]["scenarios"][0] = replaced.clone();
    for summary in ["/summary", "/features/0/summary"] {
        for (count, value) in [("total", 2), ("passed", 1), ("failed", 1)] {
            content.pointer_mut(summary).unwrap()[count] = value.into();
        }
    }
    assert_eq!(merged, content);
}

#[tokio::test]
async fn a_raw_run_from_before_is_never_merged() {
    let content = report("a:failed");
    let project = Project::with(REPORT, content.clone());
    project.write(RAW_RUN, raw_run(json!([case(FILE, "Title a", "pass")])).to_string());
    pytest_is(&project, "true");
    let outcome = project.run_one("a").await;
    assert_eq!([&outcome["ok"], &outcome["refresh"]["reportRefreshed"]], [false, false]);
    assert_eq!(outcome["exitCode"], 0);
    assert!(
        outcome["refresh"]["reason"].as_str().unwrap().starts_with("This run wrote no raw run")
    );

    pytest_reports(&project, json!([case(FILE, "Title a", "pass")]));
    let options = RunOptions { refresh_report: false, ..RunOptions::default() };
    assert_eq!(project.run(Selection::One("a".into()), options).await["ok"], true);
    assert_eq!(project.read(REPORT), content);
}

#[tokio::test]
async fn a_repeated_title_updates_the_namesake_that_ran() {
    let namesake = |line: u32, status| {
        let mut case = case(FILE, "Same", status);
        case["sourceLine"] = line.into();
        case["externalId"] = format!("{FILE}::test_{line}").into();
        case
    };
    let project =
        Project::with(RAW_RUN, raw_run(json!([namesake(1, "fail"), namesake(2, "fail")])));
    pytest_reports(&project, json!([namesake(2, "pass")]));
    let outcome = project.run_one("feature-tests-shop-story--same-2").await;
    assert_eq!(outcome["args"], json!(["tests/shop_story.py::test_2"]));
    assert_eq!(pluck(&project.list(), "status"), ["failed", "passed"]);
}

#[tokio::test]
async fn a_batch_goes_on_past_misses_and_scenarios_it_cannot_run() {
    let cases = json!([
        case("a.test.ts", "script", "pass"),
        case("../z.py", "outside", "pass"),
        case(FILE, "python", "fail")
    ]);
    let project = Project::with(RAW_RUN, raw_run(cases));
    pytest_reports(&project, json!([case(FILE, "python", "pass")]));
    let names = ["nothing", "script", "outside", "python"].map(String::from).to_vec();
    let outcomes = &project.run(Selection::Many(names), RunOptions::default()).await["outcomes"];
    assert_eq!(outcomes[0]["scenario"], Value::Null);
    assert!(outcomes[1]["error"].as_str().unwrap().contains("Pass framework"));
    assert!(outcomes[2]["error"].as_str().unwrap().contains("outside the project"));
    assert_eq!(outcomes[3]["ok"], true);

    for options in [
        RunOptions { cwd: Some("..".into()), ..RunOptions::default() },
        RunOptions { raw_run: Some("../run.json".into()), ..RunOptions::default() },
    ] {
        let refused = project
            .scenarios
            .run(Selection::One("python".into()), options, &NoStorybook, ALL)
            .await;
        assert!(matches!(refused, Err(story_report::Error::OutsideRepository(_))));
    }
}

#[tokio::test]
async fn a_large_batch_keeps_its_failures_and_counts_the_rest() {
    let project = Project::with(
        REPORT,
        report(&(0..400).map(|n| format!("s{n}:passed ")).collect::<String>()),
    );
    let status = |n| if n == 399 { "fail" } else { "pass" };
    pytest_reports(
        &project,
        (0..400).map(|n| case(FILE, &format!("Title s{n}"), status(n))).collect(),
    );
    let paths = (0..400).map(|n| format!("src/s{n}/x.ts")).collect();
    let reply = project
        .scenarios
        .run(Selection::Covering(paths), RunOptions::default(), &NoStorybook, BUDGETED)
        .await
        .unwrap();
    let note = reply.note.unwrap();
    assert!(
        reply.json.len() + note.len() <= 16_000 && note.contains("399 are ok and 1 are not"),
        "{note}"
    );
    assert!(reply.json.contains(r#""scenario":{"id":"s399""#));
}

/// Each is checked against the runner's documentation. A timeout of zero stops it before it acts.
#[tokio::test]
async fn command_lines_of_runners_and_package_managers_that_the_tests_do_not_install() {
    let title = "Pays (a|b) & more, 5%!";
    let dotnet = r"dotnet test --filter DisplayName~Pays \(a\|b\) \& more%2C 5%25\!";
    for (file, id, marker, expected) in [
        ("Cart.cs", None, None, dotnet),
        (
            "Cart.cs",
            Some("Shop.CartTests.Pays"),
            None,
            "dotnet test --filter FullyQualifiedName=Shop.CartTests.Pays",
        ),
        (
            "-a.story.cy.ts",
            None,
            Some("pnpm-lock.yaml"),
            "pnpm exec cypress run --spec ./-a.story.cy.ts",
        ),
        ("a.story.cy.ts", None, Some("yarn.lock"), "yarn run cypress run --spec a.story.cy.ts"),
        (
            "a.story.cy.ts",
            None,
            Some("bun.lock"),
            "bun x --no-install cypress run --spec a.story.cy.ts",
        ),
        (
            "@a.py",
            Some("--rootdir=/::test_a[1]"),
            Some("uv.lock"),
            "uv run pytest ./@a.py::test_a[1]",
        ),
    ] {
        let mut case = case(file, title, "pass");
        case["externalId"] = json!(id);
        let project = Project::with(RAW_RUN, raw_run(json!([case])));
        marker.iter().for_each(|marker| project.write(marker, ""));
        let options = RunOptions { timeout: Duration::ZERO, ..RunOptions::default() };
        let outcome = project.run(Selection::One(title.into()), options).await;
        let args: Vec<String> = serde_json::from_value(outcome["args"].clone()).unwrap();
        assert_eq!(
            format!("{} {}", outcome["command"].as_str().unwrap(), args.join(" ")),
            expected
        );
        assert_eq!(outcome["ok"], false);
    }
    assert!("mocha".parse::<Framework>().unwrap_err().to_string().contains("vitest, jest"));
}

#[tokio::test]
async fn output_is_capped_and_what_the_runner_leaves_running_is_ended() {
    let project = Project::with(REPORT, report("a:passed"));
    pytest_is(
        &project,
        "sleep 600 & echo $! > pids; echo first; yes | head -c 20000000; echo last; exit 1",
    );
    let outcome = project.run_one("a").await;
    let stdout = outcome["stdout"].as_str().unwrap();
    assert!(stdout.starts_with("first") && stdout.contains("left out") && stdout.contains("last"));
    assert!(outcome.to_string().len() < 16_000);
    all_ended(&project).await;
}

#[tokio::test]
async fn a_timeout_is_a_failure() {
    let project = Project::with(REPORT, report("a:passed"));
    pytest_is(&project, "trap '' INT TERM; sleep 600");
    let options = RunOptions { timeout: Duration::from_millis(200), ..RunOptions::default() };
    let outcome = project.run(Selection::One("a".into()), options).await;
    assert_eq!((&outcome["ok"], &outcome["exitCode"]), (&json!(false), &Value::Null));
    assert!(outcome["error"].as_str().unwrap().starts_with("Timed out after 200ms"));
}

#[tokio::test]
async fn cancelling_ends_every_process_and_restores_the_raw_run() {
    let whole = raw_run(json!([case(FILE, "a", "fail"), case(FILE, "b", "fail")]));
    let project = Project::with(RAW_RUN, whole.clone());
    let detached =
        "python3 -c 'import os, time; os.setsid(); open(\"ready\", \"w\"); time.sleep(600)'";
    pytest_is(
        &project,
        &format!(
            "echo '{{' > {RAW_RUN}; echo $$ > pids; sleep 600 & echo $! >> pids; {detached} & echo $! >> pids; wait"
        ),
    );
    let meanwhile = async {
        eventually("the runner starts", || project.root.join("ready").exists()).await;
        assert_eq!(project.list().as_array().unwrap().len(), 2, "readers see the whole run");
    };
    tokio::select! {
        outcome = project.run_one("a") => panic!("{outcome:#}"),
        () = meanwhile => {}
    }
    all_ended(&project).await;
    assert_eq!(project.read(RAW_RUN), whole);
}
