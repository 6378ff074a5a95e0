//! Real runners, on the projects in `tests/runners`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use story_report::{RunOptions, Selection};

use crate::support::*;

const TAX: &str = "-Total (20%) is $12.00 | [tax]?";

fn installed(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runners").join(name);
    assert!(path.exists(), "{} is missing: `cargo xtask test` installs it", path.display());
    path
}

fn project(fixture: &str, tools: Option<&str>) -> Project {
    let project = Project::new();
    let copied =
        Command::new("cp").arg("-R").arg(installed(fixture).join(".")).arg(&project.root).status();
    assert!(copied.unwrap().success());
    if let Some(tools) = tools {
        std::os::unix::fs::symlink(installed(tools), project.root.join(tools)).unwrap();
    }
    project
}

/// The tests that have run since the last call.
fn ran(project: &Project) -> String {
    let log = fs::read_to_string(project.root.join("ran")).unwrap_or_default();
    project.write("ran", "");
    let mut names: Vec<_> = log.lines().collect();
    names.sort_unstable();
    names.join(" ")
}

/// The whole suite, then an agent's loop: see the failure, fix it, verify, and be told the truth.
async fn check(project: Project, whole_suite: &[&str], test_file: &str) {
    fs::create_dir(project.root.join(".executable-stories")).unwrap();
    let mut suite = Command::new(whole_suite[0]);
    suite
        .args(&whole_suite[1..])
        .current_dir(&project.root)
        .env("EXECUTABLE_STORIES_OUTPUT", project.root.join(RAW_RUN));
    let output =
        suite.output().unwrap_or_else(|error| panic!("{} is needed: {error}", whole_suite[0]));
    assert_eq!(ran(&project), "add guest tax twice", "{output:?}");
    assert_eq!(project.reasons(), ["failing"]);

    let outcome = project.run_one("adds an item").await;
    assert_eq!((&outcome["ok"], ran(&project).as_str()), (&json!(true), "add"), "{outcome:#}");

    let outcomes = project
        .run(Selection::Many(vec![TAX.into(), "adds an item twice".into()]), RunOptions::default())
        .await;
    let results: Vec<_> = (0..2).map(|n| &outcomes["outcomes"][n]["ok"]).collect();
    assert_eq!(
        (results, ran(&project).as_str()),
        (vec![&json!(false), &json!(true)], "tax twice"),
        "{outcomes:#}"
    );
    assert_eq!(outcomes["outcomes"][0]["args"], outcomes["outcomes"][1]["args"], "one process");

    project.write("fixed", "");
    let outcome = project.run_one(TAX).await;
    assert_eq!((&outcome["ok"], ran(&project).as_str()), (&json!(true), "tax"), "{outcome:#}");
    assert_eq!(
        outcome["refresh"],
        json!({ "reportRefreshed": true, "updatedScenarioIds": [outcome["scenario"]["id"]] })
    );
    assert_eq!(pluck(&project.list(), "status"), ["passed"; 4]);
    assert_eq!(project.verdict(None)["done"], true);

    // A StoryReport has none of the runner's names, and may list a test that is gone.
    let mut content = report("add:failed gone:passed");
    content["features"][0]["sourceFile"] = test_file.into();
    content["features"][0]["scenarios"][0]["title"] = "A guest adds an item".into();
    project.write(REPORT, content.to_string());
    let outcome = project.run_one("add").await;
    assert_eq!((&outcome["ok"], ran(&project).as_str()), (&json!(true), "guest"), "{outcome:#}");
    assert_eq!(project.read(REPORT)["summary"]["failed"], 0);
    let outcome = project.run_one("gone").await;
    assert!(outcome["ok"] == false && outcome["error"].is_string(), "{outcome:#}");
}

#[tokio::test]
async fn vitest() {
    check(
        project("js", Some("node_modules")),
        &["npm", "exec", "--no", "--", "vitest", "run"],
        "cart(v).test.mjs",
    )
    .await;
}

#[tokio::test]
async fn jest() {
    check(
        project("js", Some("node_modules")),
        &["npm", "exec", "--no", "--", "jest"],
        "cart(j).test.cjs",
    )
    .await;
}

#[tokio::test]
async fn playwright() {
    let whole_suite = ["npm", "exec", "--no", "--", "playwright", "test"];
    check(project("js", Some("node_modules")), &whole_suite, "cart(p).story.spec.cjs").await;
}

#[tokio::test]
async fn pytest() {
    let pytest = installed(".venv/bin/pytest");
    check(
        project("python", Some(".venv")),
        &[pytest.to_str().unwrap()],
        "tests/test_cart_story.py",
    )
    .await;
}

#[tokio::test]
async fn go() {
    check(project("go", None), &["go", "test", "./..."], "cart/cart_story_test.go").await;
}

#[tokio::test]
async fn cargo() {
    let project = project("cargo", None);
    let kept_between_runs = Value::from(concat!(env!("CARGO_TARGET_TMPDIR"), "/focused-run"));
    project.write(".cargo/config.toml", format!("build.target-dir = {kept_between_runs}"));
    check(project, &["cargo", "test", "--locked"], "tests/cart.rs").await;
}

#[tokio::test]
async fn without_a_reporter_the_runners_own_summary_decides() {
    for (file, config) in [
        ("cart(v).test.mjs", "vitest.config.mjs"),
        ("cart(j).test.cjs", "jest.config.cjs"),
        ("cart(p).story.spec.cjs", "playwright.config.cjs"),
    ] {
        let project = project("js", Some("node_modules"));
        fs::remove_file(project.root.join(config)).unwrap();
        let mut content = report("add:passed tax:passed");
        content["features"][0]["sourceFile"] = file.into();
        content["features"][0]["scenarios"][0]["title"] = "adds an item twice".into();
        content["features"][0]["scenarios"][1]["title"] = TAX.into();
        project.write(REPORT, content.to_string());
        let reply = project
            .run(Selection::Many(vec!["add".into(), "tax".into()]), RunOptions::default())
            .await;
        assert_eq!(
            [&reply["outcomes"][0]["ok"], &reply["outcomes"][1]["ok"]],
            [true, false],
            "{reply:#}"
        );
        assert_eq!(project.read(REPORT), content);
        assert_eq!(project.reasons(), ["failing-unrecorded"]);
    }
}
