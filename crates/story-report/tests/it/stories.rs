use std::time::{Duration, SystemTime};

use futures::future::BoxFuture;
use serde_json::json;
use story_report::{
    PlayStep, RunOptions, Selection, Session, Status, Story, StoryResult, StoryRun, StoryRunner,
};

use crate::support::*;

fn stories(ids: &str) -> Vec<Story> {
    let story = |id: &str| Story {
        id: id.into(),
        name: id.to_uppercase(),
        title: "Forms/Button".into(),
        source_file: format!("src/{id}.stories.tsx"),
        covers: vec![format!("src/{id}.stories.tsx"), "src/[slug]/Button.tsx".into()],
        ..Story::default()
    };
    ids.split(' ').map(story).collect()
}

fn run(results: &[(&str, Status)]) -> StoryRun {
    let result = |&(id, status): &(&str, Status)| StoryResult {
        id: id.into(),
        status,
        ..StoryResult::default()
    };
    StoryRun {
        started: SystemTime::now(),
        is_static_build: false,
        checked_accessibility: true,
        results: results.iter().map(result).collect(),
    }
}

/// Passes every story it is asked for.
struct Passing;

impl StoryRunner for Passing {
    fn run<'a>(
        &'a self,
        ids: &'a [String],
    ) -> BoxFuture<'a, Result<(Vec<Story>, StoryRun), String>> {
        let results: Vec<_> = ids.iter().map(|id| (id.as_str(), Status::Passed)).collect();
        Box::pin(async move { Ok((stories("a b"), run(&results))) })
    }
}

#[test]
fn play_steps_become_steps() {
    let project = Project::new();
    let mut run = run(&[("a", Status::Failed), ("b", Status::Passed)]);
    let step =
        |text: &str| PlayStep { text: text.into(), status: Status::Passed, ..PlayStep::default() };
    run.results[0].steps = vec![step("type"), step("click")];
    run.results[0].error = Some("color-contrast".into());
    project.scenarios.record_stories(&stories("a b"), Some(&run)).unwrap();
    let list = project.list();
    assert_eq!(pluck(&list[0]["steps"], "keyword"), ["When", "And", "Then"]);
    assert_eq!(pluck(&list[0]["steps"], "status"), ["passed", "passed", "failed"]);
    assert_eq!(list[0]["error"]["message"], "color-contrast");
    assert_eq!(pluck(&list[1]["steps"], "status"), ["passed"]);
}

#[test]
fn a_suites_report_is_left_alone_and_counts_beside_the_stories() {
    let content = report("suite:passed");
    let project = Project::with(REPORT, content.clone());
    assert!(!project.scenarios.follows_stories());
    project.scenarios.record_stories(&stories("a"), Some(&run(&[("a", Status::Failed)]))).unwrap();
    assert_eq!(project.read(REPORT), content);
    assert_eq!(pluck(&project.list(), "id"), ["suite", "a"]);
    assert_eq!(project.reasons(), ["failing"]);
}

#[test]
fn partial_runs_add_up_and_never_pass_for_a_whole_one() {
    let project = Project::new();
    let record = |ids, results: &[_]| {
        project.scenarios.record_stories(&stories(ids), Some(&run(results))).unwrap()
    };
    record("a b", &[("a", Status::Passed)]);
    assert_eq!(project.reasons(), ["not-run"]);
    record("a b", &[("b", Status::Passed)]);
    assert!(project.reasons().is_empty());
    record("a b", &[("b", Status::Failed)]);
    assert_eq!(
        pluck(&parse(project.scenarios.diff(None, &Session::default(), ALL))["scenarios"], "kind"),
        ["unchanged", "regressed"]
    );

    let overtaken = StoryRun {
        started: SystemTime::now() - Duration::from_secs(60),
        ..run(&[("b", Status::Passed)])
    };
    project.scenarios.record_stories(&stories("a b"), Some(&overtaken)).unwrap();
    assert_eq!(project.reasons(), ["failing"]);

    let mut excluding = stories("a b");
    excluding[1].excluded = true;
    project.scenarios.record_stories(&excluding, None).unwrap();
    assert_eq!(project.reasons(), ["failing-skipped"]);
    project.scenarios.record_stories(&stories("a"), None).unwrap();
    assert_eq!(project.reasons(), ["failing-deleted"]);
}

#[test]
fn a_result_stays_tied_to_files_that_have_left_the_import_graph() {
    let project = Project::new();
    project.write_earlier("src/[slug]/Button.tsx", "code", 60);
    project.scenarios.record_stories(&stories("a"), Some(&run(&[("a", Status::Passed)]))).unwrap();
    std::fs::remove_file(project.root.join("src/[slug]/Button.tsx")).unwrap();
    let mut now = stories("a");
    now[0].covers.pop();
    project.scenarios.record_stories(&now, None).unwrap();
    assert_eq!(project.reasons(), ["stale"]);
}

#[test]
fn turning_accessibility_checks_off_does_not_clear_their_failure() {
    let project = Project::new();
    let mut failing = run(&[("a", Status::Failed)]);
    failing.results[0].is_inaccessible = true;
    project.scenarios.record_stories(&stories("a"), Some(&failing)).unwrap();
    for (checked_accessibility, expected) in [(false, "failed"), (true, "passed")] {
        let passing = StoryRun { checked_accessibility, ..run(&[("a", Status::Passed)]) };
        project.scenarios.record_stories(&stories("a"), Some(&passing)).unwrap();
        assert_eq!(project.list()[0]["status"], expected);
    }
}

#[tokio::test]
async fn changed_files_run_their_stories() {
    let project = Project::new();
    project.write_earlier("src/[slug]/Button.tsx", "code", 60);
    project.scenarios.record_stories(&stories("a b"), None).unwrap();
    assert_eq!(project.run_one("a").await["error"], "There is no Storybook.");

    let changed = || Selection::Covering(vec!["src/[slug]/Button.tsx".into()]);
    let unrecorded = RunOptions { refresh_report: false, ..RunOptions::default() };
    project.scenarios.run(changed(), unrecorded, &Passing, ALL).await.unwrap();
    assert_eq!(project.reasons(), ["empty", "not-run"]);
    let reply = parse(project.scenarios.run(changed(), RunOptions::default(), &Passing, ALL).await);
    assert_eq!(pluck(&reply["matched"], "status"), ["pending", "pending"]);
    assert_eq!(
        reply["outcomes"][1]["refresh"],
        json!({ "reportRefreshed": true, "updatedScenarioIds": ["b"] })
    );
    assert!(project.reasons().is_empty());
}

#[test]
fn lists_for_a_model_name_only_the_files_nearest_to_a_story() {
    let project = Project::new();
    let mut stories = stories("a");
    stories[0].covers.extend((0..300).map(|n| format!("lib/{n}.ts")));
    project.scenarios.record_stories(&stories, None).unwrap();
    let item = &parse(project.scenarios.covering(None, &["lib/299.ts".into()], BUDGETED))[0];
    assert_eq!(
        (&item["covers"][0], &item["coversOmitted"]),
        (&json!("src/a.stories.tsx"), &json!(297))
    );
    assert_eq!(project.list()[0]["covers"].as_array().unwrap().len(), 302);
}
