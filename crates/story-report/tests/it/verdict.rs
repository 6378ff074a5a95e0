use std::fs;

use serde_json::json;
use story_report::Question;

use crate::support::*;

const DONE: [&str; 0] = [];

#[test]
fn done_needs_something_to_have_run_and_nothing_to_have_failed() {
    assert_eq!(Project::new().reasons(), ["empty"]);
    assert_eq!(Project::with(REPORT, report("")).reasons(), ["empty"]);
    assert_eq!(Project::with(REPORT, report("a:skipped b:pending")).reasons(), ["empty"]);
    assert_eq!(Project::with(REPORT, report("a:passed b:failed")).reasons(), ["failing"]);
    let verdict = Project::with(REPORT, report("a:passed b:skipped")).verdict(None);
    let counts = json!({ "total": 2, "passed": 1, "failed": 0, "skipped": 1, "pending": 0 });
    assert_eq!(
        verdict,
        json!({
            "done": true, "reasons": [], "failing": [], "failingCount": 0, "regressed": null, "regressedCount": 0,
            "trajectory": { "runCount": 1, "current": counts, "session": null, "iteration": null },
        })
    );
}

#[test]
fn a_failure_cannot_be_skipped_or_deleted_away() {
    let project = Project::new();
    for (scenarios, expected) in [
        ("a:passed b:passed", &DONE[..]),
        ("a:passed b:failed", &["failing"]),
        ("a:passed b:skipped", &["failing-skipped"]),
        ("a:passed", &["failing-deleted"]),
        ("a:passed b:passed", &DONE),
        ("a:passed", &DONE),
        ("a:passed c:failed", &["failing"]),
        ("a:passed", &["failing-deleted"]),
    ] {
        project.write(REPORT, report(scenarios).to_string());
        assert_eq!(project.reasons(), expected, "{scenarios}");
    }
    assert_eq!(project.ask(&Question { reset: true, ..Question::default() })["done"], true);
    assert_eq!(project.reasons(), DONE);
}

#[test]
fn paths_narrow_the_verdict_and_what_they_leave_out_is_counted() {
    let project = Project::with(REPORT, report("a:passed b:failed c:passed d:skipped"));
    project.write("src/c/x.ts", "edited");
    let ask = |paths: &str| {
        let paths = paths.split(' ').map(Into::into).collect();
        project.ask(&Question { paths, ..Question::default() })
    };
    for (paths, expected) in [
        ("src/a/x.ts", &DONE[..]),
        ("src/a/x.ts src/b/x.ts", &["failing"]),
        ("src/c", &["stale"]),
        ("src/d/x.ts", &["empty"]),
        ("src/a/x.ts scr/b/x.ts", &["not-covered"]),
    ] {
        assert_eq!(pluck(&ask(paths)["reasons"], "code"), expected, "{paths}");
    }
    assert_eq!(
        ask("src/a/x.ts")["note"],
        "Not judged, since they cover other paths: 3, of which 1 failed."
    );
    project.write(REPORT, report("a:passed").to_string());
    assert_eq!(pluck(&ask("src/a/x.ts")["reasons"], "code"), ["failing-deleted"]);
}

#[test]
fn a_baseline_report_counts_like_the_session() {
    let project = Project::with(REPORT, report("a:failed b:pending d:passed"));
    project.write("before.json", report("a:passed b:failed c:failed d:failed").to_string());
    let verdict = project.verdict(Some("before.json"));
    assert_eq!(
        pluck(&verdict["reasons"], "code"),
        ["failing", "failing-skipped", "failing-deleted"]
    );
    assert_eq!(verdict["reasons"][2]["scenarioIds"], json!(["c"]));
    assert_eq!(
        (pluck(&verdict["regressed"], "id").concat(), &verdict["regressedCount"]),
        ("a".into(), &json!(1))
    );
}

#[test]
fn results_are_stale_exactly_while_covered_content_differs() {
    let project = Project::with(REPORT, report("a:passed b:passed"));
    project.write_earlier("src/a/x.ts", "one", 600);
    project.write(".gitignore", "*.gen.ts");
    for not_covered in
        ["src/a/x.css", "src/other.ts", "src/a/types.gen.ts", "src/a/node_modules/y.ts"]
    {
        project.write(not_covered, "new");
    }
    assert_eq!(project.reasons(), DONE);

    project.write("src/a/x.ts", "two");
    let reason = &project.verdict(None)["reasons"][0];
    assert_eq!(reason["scenarioIds"], json!(["a"]));
    assert_eq!(
        reason["message"],
        "1 scenario ran before covered code changed (src/a/x.ts). Run their tests, as run_changed does for those paths."
    );
    project.write("src/a/x.ts", "one");
    assert_eq!(project.reasons(), DONE, "undone");
    project.write_earlier("src/a/x.ts", "old", 900);
    assert_eq!(project.reasons(), ["stale"], "replaced by an older file");
    fs::remove_file(project.root.join("src/a/x.ts")).unwrap();
    assert_eq!(project.reasons(), ["stale"], "deleted");
    project.write("src/a/x.ts", "one");
    project.write("src/b/deep/new.ts", "");
    assert_eq!(project.verdict(None)["reasons"][0]["scenarioIds"], json!(["b"]), "added");
}

#[test]
fn a_change_after_a_quiet_spell_is_seen() {
    for changed in ["src/a/x.ts", "src/a/new.ts", "src/b/new/deep.ts"] {
        let project = Project::with(REPORT, report("a:passed b:passed"));
        project.write_earlier("src/a/x.ts", "one", 600);
        for _ in 0..3 {
            assert_eq!(project.reasons(), DONE);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        project.write(changed, "two");
        assert_eq!(project.reasons(), ["stale"], "{changed}");
    }
}

#[test]
fn an_edit_before_the_first_call_is_seen_and_a_later_run_clears_it() {
    let mut content = report("a:passed");
    content["features"][0]["scenarios"][0]["covers"] = json!(["**"]);
    let project = Project::with(REPORT, content.clone());
    project.write_earlier("x.ts", "edited", 30);
    assert_eq!(project.reasons(), ["stale"]);
    content["features"][0]["scenarios"][0]["lastRunAtMs"] = seconds_ago(10).into();
    project.write(REPORT, content.to_string());
    assert_eq!(project.reasons(), DONE);
}

#[test]
fn a_filtered_run_does_not_speak_for_the_whole_suite() {
    let project = Project::with(
        RAW_RUN,
        raw_run(json!([case("a.py", "a", "pass"), case("b.py", "b", "pass")])),
    );
    assert_eq!(project.reasons(), DONE);
    for (key, value, expected) in [
        ("runScope", json!("filtered"), &["partial-run"][..]),
        ("incompleteSourceFiles", json!(["b.py"]), &["partial-run"]),
        ("runScope", json!("full"), &DONE),
    ] {
        let mut run = raw_run(json!([case("a.py", "a", "pass")]));
        run[key] = value;
        project.write(RAW_RUN, run.to_string());
        assert_eq!(project.reasons(), expected);
    }
}

#[test]
fn a_failure_in_a_raw_run_counts_if_it_is_newer_than_the_report() {
    let project = Project::with(REPORT, report("feature-a--known:passed"));
    for (title, age, expected) in [
        ("known", 600, &DONE[..]),
        ("known", 5, &["report-outdated"]),
        ("new", 600, &DONE),
        ("new", 5, &["report-outdated"]),
    ] {
        let mut run = raw_run(json!([case("a.py", title, "fail")]));
        run["startedAtMs"] = seconds_ago(age).into();
        project.write(RAW_RUN, run.to_string());
        assert_eq!(project.reasons(), expected, "{title}, {age} s ago");
    }
}
