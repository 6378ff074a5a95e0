use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::*;

#[test]
fn statuses_and_defaults() {
    let statuses = ["pass", "FAILED", "timeout", "interrupted", "pending", "todo", "skip", "other"];
    let cases = statuses
        .iter()
        .enumerate()
        .map(|(n, status)| json!({ "status": status, "titlePath": ["Suite", format!("T{n}")] }));
    let project = Project::with(RAW_RUN, raw_run(cases.collect()));
    assert_eq!(
        pluck(&project.list(), "status").join(" "),
        "passed failed failed failed pending pending skipped skipped"
    );
    assert_eq!(parse(project.scenarios.scenario_index(None, ALL))["runId"], "b8d0ddc43502e3e8");
    let found = project.scenario("T5");
    assert_eq!(
        (&found["feature"]["title"], &found["feature"]["sourceFile"]),
        (&json!("Suite"), &json!("unknown"))
    );
    assert_eq!(
        found["scenario"],
        json!({
            "id": "feature-unknown--t5", "title": "T5", "status": "pending", "planned": true, "durationMs": 0, "tags": [],
            "retry": 0, "retries": 0, "sourceLine": 1, "docEntries": [], "attachments": [],
            "steps": [{ "id": "feature-unknown--t5--step-0", "index": 0, "keyword": "Then", "text": "T5",
                        "status": "pending", "durationMs": 0, "docEntries": [] }],
        })
    );
}

#[test]
fn features_are_grouped_titled_and_ordered_as_a_reader_would() {
    let mut run = raw_run(json!([
        case("/ci/app/src/zebra.story.test.ts", "b", "pass"),
        case("src/zebra.story.test.ts", "Same", "pass"),
        case("src/zebra.story.test.ts", " Same ", "pass"),
        case("src/zebra.story.test.ts", "Same", "pass"),
        case("src/zebra.story.test.js", "b", "pass"),
        case("tests/onboarding-flow.story.spec.ts", "Onboarding flow", "pass"),
        { "sourceFile": "z.py", "status": "pass", "story": { "scenario": "x", "tags": ["b", "A"], "tickets": ["T-1"] } },
    ]));
    run["projectRoot"] = "/ci/app".into();
    run["features"] = json!([{ "title": "Old", "sourceFile": "z.py" }, { "title": "Éclair", "sourceFile": "/ci/app/z.py", "tags": ["b"] }]);
    let project = Project::with("reports/raw-run.json", run);
    let features = parse(project.scenarios.features(None, ALL));
    assert_eq!(pluck(&features, "title"), ["Éclair", "onboarding-flow", "zebra", "zebra"]);
    assert_eq!(features[3]["id"], "feature-src-zebra-story-test-2");
    let list = project.list();
    let endings: Vec<_> = pluck(&list, "id")
        .iter()
        .map(|id| id.replace("feature-src-zebra-story-test--", ""))
        .collect();
    assert_eq!(endings[2..], ["b", "same", "same-2", "same-3", "b-2"]);
    assert_eq!(
        (&list[0]["tags"], &list[0]["tickets"]),
        (&json!(["A", "b"]), &json!([{ "id": "T-1" }]))
    );
    assert_eq!(project.scenario("x")["feature"]["kind"], "feature");
}

#[test]
fn the_failure_lands_on_the_step_it_names_unless_events_say_otherwise() {
    let steps = json!([{ "keyword": "given", "text": "a cart", "id": "s0" }, { "keyword": "WHEN", "text": "paying", "id": "s1" }, { "keyword": "so", "text": "done" }]);
    let failing = |title: &str, message: &str, events| json!({ "status": "fail", "error": { "message": message }, "stepEvents": events, "story": { "scenario": title, "steps": steps } });
    let events = json!([{ "stepId": "s0", "index": 1, "status": "fail", "errorMessage": "early", "durationMs": 2 }]);
    let cases = json!([
        failing("a", "while PAYING", json!([])),
        failing("b", "?", json!(null)),
        failing("c", "?", events)
    ]);
    let list = Project::with(RAW_RUN, raw_run(cases)).list();
    assert_eq!(pluck(&list[0]["steps"], "keyword"), ["Given", "When", "Given"]);
    assert_eq!(pluck(&list[0]["steps"], "status"), ["passed", "failed", "skipped"]);
    assert_eq!(list[0]["steps"][1]["errorMessage"], "while PAYING");
    assert_eq!(pluck(&list[1]["steps"], "status"), ["passed", "passed", "failed"]);
    assert_eq!(pluck(&list[2]["steps"], "status"), ["failed", "passed", "failed"]);
    assert_eq!(
        (&list[2]["steps"][0]["errorMessage"], &list[2]["steps"][0]["durationMs"]),
        (&json!("early"), &json!(2))
    );
}

#[test]
fn only_small_attachments_from_inside_the_repository_are_embedded() {
    let attachments = ["small.txt", "large.bin", "missing.txt", "../outside.txt"]
        .map(|path| json!({ "name": path, "path": path }));
    let project = Project::with(
        RAW_RUN,
        raw_run(json!([{ "title": "a", "status": "pass", "attachments": attachments }])),
    );
    project.write("small.txt", "hello");
    project.write("large.bin", vec![0; (512 << 10) + 1]);
    project.write("../outside.txt", "private");
    let attachments = &project.scenario("a")["scenario"]["attachments"];
    assert_eq!(
        pluck(attachments, "body"),
        ["aGVsbG8=", "large.bin", "missing.txt", "../outside.txt"]
    );
    assert_eq!(attachments[3]["external"], true);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_case_becomes_one_scenario_with_its_own_id(
        cases in prop::collection::vec(("[aA./é]{0,4}", "[aA 2日-]{0,3}|\\PC{0,6}", "pass|fail|skip"), 0..25),
    ) {
        let run = raw_run(cases.iter().map(|(file, title, status)| case(file, title, status)).collect());
        let list = Project::with(RAW_RUN, run).list();
        prop_assert_eq!(pluck(&list, "id").into_iter().collect::<HashSet<_>>().len(), cases.len());
        let failed = pluck(&list, "status").iter().filter(|status| *status == "failed").count();
        prop_assert_eq!(failed, cases.iter().filter(|(.., status)| status == "fail").count());
    }
}
