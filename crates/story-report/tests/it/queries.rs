use serde_json::json;
use story_report::{Filter, Question, Session, Status};

use crate::support::*;

#[test]
fn an_item_has_the_published_shape_and_hash() {
    let mut content = report("a:failed");
    let scenario = &mut content["features"][0]["scenarios"][0];
    scenario["errorMessage"] = "boom".into();
    scenario["docEntries"] =
        json!([{ "kind": "note", "children": [{ "kind": "kv" }] }, { "kind": "note" }]);
    scenario["steps"] = json!([{
        "id": "a--step-0", "index": 0, "keyword": "Then", "text": "it costs £4 \"net\"", "status": "failed",
        "durationMs": 0.5, "assertions": 2, "docEntries": [{ "kind": "hologram" }],
    }]);
    let expected = json!([{
        // The hash is from Node's crypto, over JSON.stringify's text.
        "id": "a", "title": "Title a", "hash": "af6bba3b938aac64", "status": "failed", "feature": "Shop",
        "sourceFile": "tests/shop_story.py", "tags": ["a"], "tickets": [], "covers": ["src/a/**/*.ts"],
        "durationMs": 5, "docKinds": ["note", "note"], "assertionState": "asserted", "error": { "message": "boom" },
        "steps": [{
            "id": "a--step-0", "index": 0, "keyword": "Then", "text": "it costs £4 \"net\"", "status": "failed",
            "durationMs": 0.5, "docKinds": ["hologram"], "assertions": 2,
        }],
    }]);
    assert_eq!(Project::with(REPORT, content).list(), expected);
}

#[test]
fn only_outcome_steps_count_as_assertions() {
    for (steps, expected) in [
        (json!([["Given", 1], ["And", 1], ["Then", null]]), "unobserved"),
        (json!([["Then", 0], ["When", 3], ["And", 3]]), "unasserted"),
        (json!([["Then", 0], ["But", 1]]), "asserted"),
    ] {
        let mut content = report("a:passed");
        let steps = steps
            .as_array()
            .unwrap()
            .iter()
            .map(|step| json!({ "keyword": step[0], "assertions": step[1] }));
        content["features"][0]["scenarios"][0]["steps"] = steps.collect();
        assert_eq!(Project::with(REPORT, content).list()[0]["assertionState"], expected);
    }
}

#[test]
fn filters_are_alternatives_within_a_field_and_conditions_across_fields() {
    let project = Project::with(REPORT, report("a:passed b:failed c:skipped"));
    let ids = |statuses: &[Status], tags: &[&str], files: &[&str]| {
        let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
        let filter =
            Filter { statuses: statuses.into(), tags: owned(tags), source_files: owned(files) };
        pluck(&parse(project.scenarios.list(None, &filter, ALL)), "id").concat()
    };
    assert_eq!(ids(&[Status::Failed, Status::Skipped], &[], &[]), "bc");
    assert_eq!(ids(&[Status::Failed, Status::Skipped], &["a", "b"], &["shop"]), "b");
    assert_eq!(ids(&[], &[], &["**/*.py"]), "abc");
    assert_eq!(ids(&[], &[], &["*.py", "cart"]), "");
}

#[test]
fn paths_may_be_relative_absolute_directories_or_globs() {
    let project = Project::with(REPORT, report("a:passed b:failed"));
    project.write("src/b/deep/x.ts", "");
    let absolute = project.root.join("src/a/x.ts").display().to_string();
    for (paths, expected) in [
        (vec!["src/b/x.ts", "./src/a/x.ts", r"src\a\y\z.ts"], "ab"),
        (vec![&absolute], "a"),
        (vec!["src/b"], "b"),
        (vec!["src/*/deep/x.ts"], "b"),
        (vec!["src/a/x.css", "../elsewhere.ts"], ""),
    ] {
        let paths: Vec<String> = paths.into_iter().map(Into::into).collect();
        assert_eq!(
            pluck(&parse(project.scenarios.covering(None, &paths, ALL)), "id").concat(),
            expected,
            "{paths:?}"
        );
    }
}

#[test]
fn a_glob_with_too_many_alternatives_is_refused() {
    let globs = vec!["{,,,,,,,,,,,,,,,,,,,,}".repeat(9) + "x"];
    let mut content = report("a:passed");
    let project = Project::with(REPORT, content.clone());
    content["features"][0]["scenarios"][0]["covers"] = json!(globs);
    project.write("other.json", content.to_string());
    let scenarios = &project.scenarios;
    for result in [
        scenarios.covering(None, &globs, ALL),
        scenarios.list(None, &Filter { source_files: globs.clone(), ..Filter::default() }, ALL),
        scenarios.loop_status(&Question { paths: globs.clone(), ..Question::default() }, ALL),
        scenarios.failing(Some("other.json"), ALL),
    ] {
        assert!(result.unwrap_err().to_string().contains("over 4096 patterns"));
    }
}

#[test]
fn one_scenario_comes_without_siblings_or_base64() {
    let mut content = report("checkout:passed refund:passed");
    content["features"][0]["scenarios"][0]["attachments"] = json!([
        { "name": "log", "body": "aGVsbG8=", "contentEncoding": "BASE64" },
        { "name": "shot", "body": "iVBORw==", "contentEncoding": "BASE64" },
    ]);
    let project = Project::with(REPORT, content);
    let found = parse(project.scenarios.scenario(None, "Title checkout", BUDGETED));
    assert_eq!(found["feature"]["summary"]["total"], 2);
    assert!(!found.to_string().contains("refund"));
    assert_eq!(pluck(&found["scenario"]["attachments"], "body"), ["hello", ""]);
    assert_eq!(project.scenario("checkout")["scenario"]["attachments"][1]["body"], "iVBORw==");

    let miss = project.scenarios.scenario(None, "chekout", ALL).unwrap_err().to_string();
    assert_eq!(miss, "Scenario not found: chekout. Nearest: checkout.");
}

#[test]
fn summaries_and_the_manifest() {
    let mut content = report("a:passed b:failed");
    content["features"][0]["scenarios"][0] = json!({
        "id": "a", "title": "A", "status": "passed", "sourceLine": 3, "steps": [{ "docEntries": [{ "kind": "kv" }] }],
    });
    let project = Project::with(REPORT, content);
    assert_eq!(
        parse(project.scenarios.features(None, ALL)),
        json!([{ "id": "shop", "title": "Shop", "sourceFile": "tests/shop_story.py",
                 "total": 2, "passed": 1, "failed": 1, "skipped": 0, "pending": 0, "durationMs": 99 }])
    );
    let index = parse(project.scenarios.scenario_index(None, ALL));
    assert_eq!(
        (&index["summary"]["durationMs"], &index["scenarios"]),
        (&json!(5), &project.list())
    );
    let manifest = parse(project.scenarios.manifest(None, ALL));
    assert_eq!(
        manifest["sourceFiles"],
        json!([{ "path": "tests/shop_story.py", "scenarioCount": 2, "failed": 1, "tags": ["b"] }])
    );
    assert_eq!(manifest["tags"], json!([{ "name": "b", "scenarioCount": 1 }]));
    assert_eq!(
        manifest["docCoverage"],
        json!({ "scenariosWithDocs": 1, "scenariosWithoutDocs": 1, "docKinds": ["kv"] })
    );
    assert_eq!(
        pluck(&manifest["debugger"], "code"),
        ["missing-tags", "missing-covers", "missing-docs", "missing-source-line"]
    );
}

#[test]
fn a_diff_classifies_every_scenario() {
    let project = Project::with(REPORT, report("new:passed d:skipped a:failed b:passed c:passed"));
    project.write(
        "before.json",
        report("a:passed b:failed c:passed d:failed gone:passed").to_string(),
    );
    let diff = parse(project.scenarios.diff(Some("before.json"), &Session::default(), BUDGETED));
    assert_eq!(
        pluck(&diff["scenarios"], "kind"),
        ["regressed", "fixed", "unchanged", "changed", "removed", "added"]
    );
    assert_eq!(
        diff["summary"],
        json!({ "added": 1, "removed": 1, "regressed": 1, "fixed": 1, "changed": 1, "unchanged": 1 })
    );
    assert_eq!(
        diff["scenarios"][4],
        json!({ "id": "gone", "title": "Title gone", "sourceFile": "tests/shop_story.py", "kind": "removed", "baselineStatus": "passed" })
    );
}

#[test]
fn a_rewrite_of_the_same_size_is_seen_at_once() {
    let project = Project::new();
    for status in ["passed", "failed"].repeat(10) {
        project.write(REPORT, report(&format!("a:{status}")).to_string());
        assert_eq!(project.list()[0]["status"], status);
    }
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let pretty = serde_json::to_string_pretty(&report("é:passed")).unwrap();
    let utf16 = format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = Project::with(REPORT, report("é:passed"));
    let expected = project.list();
    for variant in [format!("\u{feff}{}", pretty.replace('\n', "\r\n")).into_bytes(), utf16] {
        project.write(REPORT, variant);
        assert_eq!(project.list(), expected);
    }
    project.write(REPORT, pretty.replace("Title é", r"cut \ud83d \ud83d\ude00 \\ud83d"));
    assert_eq!(project.list()[0]["title"], "cut \u{fffd} 😀 \\ud83d");
}

#[test]
fn an_unreadable_report_names_the_cause() {
    let project = Project::new();
    let error = || project.scenarios.failing(None, ALL).unwrap_err().to_string();
    assert!(error().starts_with("No test results yet"));
    let deep = format!(
        r#"{{"schemaVersion":"1.0","features":[],"x":{}{}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    for (content, cause) in [
        (r#"{"schemaVersion":"1.0","feat"#, "line 1 column"),
        (r#"{"schemaVersion":"2.0","features":[]}"#, "expected a StoryReport"),
        (r#"{"schemaVersion":"1.0"}"#, "needs a `features` array"),
        (r#"{"runId":"x","testCases":[]}"#, "per-file report"),
        ("7", "expected a StoryReport or a raw run"),
        (&deep, "recursion limit"),
    ] {
        project.write(REPORT, content);
        assert!(
            error().contains(cause) && error().contains("index.story-report.json"),
            "{}",
            error()
        );
    }
    let file = std::fs::File::create(project.root.join(REPORT)).unwrap();
    file.set_len((512 << 20) + 1).unwrap();
    assert!(error().ends_with("it is larger than the limit of 512 MiB"), "{}", error());
}

#[cfg(unix)]
#[test]
fn paths_stay_inside_the_repository() {
    let project = Project::with(REPORT, report("a:passed"));
    project.write("../outside.json", report("a:passed").to_string());
    let outside = project.root.parent().unwrap();
    std::os::unix::fs::symlink(outside, project.root.join("link")).unwrap();
    let absolute = outside.join("outside.json").display().to_string();
    for path in ["../outside.json", "link/outside.json", "missing/../../outside.json", &absolute] {
        let (scenarios, session) = (&project.scenarios, Session::default());
        for result in [
            scenarios.failing(Some(path), ALL),
            scenarios.diff(Some(path), &session, ALL),
            scenarios
                .loop_status(&Question { baseline: Some(path.into()), ..Question::default() }, ALL),
            scenarios.deployment_status(Some(path), ALL),
        ] {
            assert!(matches!(result, Err(story_report::Error::OutsideRepository(_))), "{path}");
        }
    }
    std::os::unix::fs::symlink(outside, project.root.join(".executable-stories")).unwrap();
    assert!(project.scenarios.trajectory(&Session::default(), false, ALL).is_err());
    assert!(!outside.join("trajectory.json").exists());
}
