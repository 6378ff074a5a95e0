use std::time::{Duration, SystemTime};

use futures::future::BoxFuture;
use serde_json::json;
use story_report::{
    PlayStep, Question, RunOptions, Selection, Session, Status, Story, StoryResult, StoryRun,
    StoryRunner, Unreadable,
};

use crate::support::*;

fn stories(ids: &str) -> Vec<Story> {
    let story = |id: &str| Story {
        id: id.into(),
        name: id.to_uppercase(),
        title: "Forms/Button".into(),
        source_file: format!("src/{id}.stories.tsx"),
        covers: [format!("src/{id}.stories.tsx"), "src/[slug]/Button.tsx".into()].into(),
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
    now[0].covers = now[0].covers[..1].into();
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

    let changed =
        || Selection::Covering(vec!["src/[slug]/Button.tsx".into(), "src/Buton.tsx".into()]);
    let unrecorded = RunOptions { refresh_report: false, ..RunOptions::default() };
    project.scenarios.run(changed(), unrecorded, &Passing, ALL).await.unwrap();
    assert_eq!(project.reasons(), ["empty", "not-run"]);
    let reply = parse(project.scenarios.run(changed(), RunOptions::default(), &Passing, ALL).await);
    assert_eq!(pluck(&reply["matched"], "status"), ["pending", "pending"]);
    assert_eq!(reply["uncoveredPaths"], json!(["src/Buton.tsx"]));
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
    let far = (0..300).map(|n| format!("lib/{n}.ts"));
    stories[0].covers = far.chain(stories[0].covers.to_vec()).collect();
    project.scenarios.record_stories(&stories, None).unwrap();
    let item = &parse(project.scenarios.covering(None, &["lib/299.ts".into()], BUDGETED))[0];
    assert_eq!(
        (&item["covers"][0], &item["coversOmitted"]),
        (&json!("src/a.stories.tsx"), &json!(297))
    );
    assert_eq!(project.list()[0]["covers"].as_array().unwrap().len(), 302);
}

#[test]
fn story_runs_leave_git_status_as_it_was() {
    let own_files = [REPORT, RAW_RUN, ".executable-stories/deployments.json"];
    for files in [&own_files[..0], &own_files] {
        let project = Project::new();
        let git = |arguments: &str| {
            let mut git = std::process::Command::new("git");
            let output =
                git.args(arguments.split(' ')).current_dir(&project.root).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        git("init");
        files.iter().for_each(|file| project.write(file, report("suite:passed").to_string()));
        let before = git("status --porcelain -uall");
        project
            .scenarios
            .record_stories(&stories("a"), Some(&run(&[("a", Status::Passed)])))
            .unwrap();
        assert!(project.reasons().is_empty());
        assert_eq!(git("status --porcelain -uall"), before);
        assert_eq!(before.lines().count(), files.len());
        assert_eq!(project.root.join(".executable-stories").exists(), !files.is_empty());
    }
}

#[test]
fn a_session_outlasts_the_arrival_of_a_suite() {
    let project = Project::new();
    project
        .scenarios
        .record_stories(&stories("a b"), Some(&run(&[("a", Status::Failed)])))
        .unwrap();
    project.scenarios.record_stories(&stories("b"), Some(&run(&[("b", Status::Passed)]))).unwrap();
    project.write(REPORT, report("suite:passed").to_string());
    assert_eq!(project.reasons(), ["failing-deleted"]);
}

#[tokio::test]
async fn a_story_that_was_misspelt_or_not_reached_is_never_ok() {
    struct OnlyA;
    impl StoryRunner for OnlyA {
        fn run<'a>(
            &'a self,
            _: &'a [String],
        ) -> BoxFuture<'a, Result<(Vec<Story>, StoryRun), String>> {
            Box::pin(async { Ok((stories("a b"), run(&[("a", Status::Passed)]))) })
        }
    }
    let project = Project::new();
    project.scenarios.record_stories(&stories("a b"), None).unwrap();
    let asked = Selection::Many(["a", "aa", "b"].map(Into::into).into());
    let reply = parse(project.scenarios.run(asked, RunOptions::default(), &OnlyA, ALL).await);
    let [ran, misspelt, unreached] = [0, 1, 2].map(|at| &reply["outcomes"][at]);
    assert_eq!([&ran["ok"], &unreached["ok"]], [true, false]);
    assert!(misspelt["error"].as_str().unwrap().starts_with("Scenario not found: aa."));
    assert_eq!(unreached["error"], "The Storybook did not run this story.");
    assert_eq!(
        project.verdict(None)["reasons"],
        json!([{
            "code": "not-run", "scenarioIds": ["b"],
            "message": "1 scenario never ran. Call run-story-tests with files: src/b.stories.tsx.",
        }])
    );
}

#[test]
fn only_stories_that_a_change_reaches_need_to_run() {
    let project = Project::new();
    let record = |results: &[_]| {
        project.scenarios.record_stories(&stories("a b c"), Some(&run(results))).unwrap()
    };
    let ask = |unchanged: &str| {
        let unchanged_stories = unchanged.split(' ').map(Into::into).collect();
        project.ask(&Question { unchanged_stories, ..Question::default() })
    };
    project.write_earlier("src/c.stories.tsx", "old", 60);
    record(&[("a", Status::Passed)]);
    assert_eq!(ask("c")["reasons"][0]["scenarioIds"], json!(["b"]));
    let verdict = ask("b c");
    assert_eq!(verdict["done"], true);
    assert_eq!(verdict["note"], "Stories that no change reaches and that have not run: 2.");

    std::thread::sleep(Duration::from_millis(20));
    project.write("src/c.stories.tsx", "edited, and then committed");
    assert_eq!(ask("b c")["reasons"][0]["scenarioIds"], json!(["c"]));

    record(&[("b", Status::Failed), ("c", Status::Failed)]);
    let failing = &ask("b c")["reasons"][0];
    assert_eq!(failing["scenarioIds"], json!(["c", "b"]));
    assert!(failing["message"].as_str().unwrap().contains("No change reaches 1 of them"));
}

#[test]
fn a_story_file_that_cannot_be_read_keeps_its_results_and_is_named() {
    let project = Project::new();
    project.scenarios.record_stories(&stories("a"), Some(&run(&[("a", Status::Failed)]))).unwrap();
    let mut broken = stories("a");
    broken[0].id = broken[0].source_file.clone();
    let message = "src/a.stories.tsx:3:1: Unexpected token".into();
    broken[0].problem = Some(Unreadable { message, is_broken: true });
    for run in [None, Some(&run(&[]))] {
        project.scenarios.record_stories(&broken, run).unwrap();
        assert_eq!(project.reasons(), ["unreadable", "failing"]);
    }
    assert!(project.verdict(None)["reasons"][0]["message"].as_str().unwrap().contains(":3:1"));
    project.scenarios.record_stories(&stories("a"), None).unwrap();
    assert_eq!(project.reasons(), ["failing"]);
}

#[test]
fn what_the_stories_of_a_file_cover_is_stored_once() {
    let project = Project::new();
    let mut stories = stories("a b c");
    stories[1] = Story { id: "b".into(), ..stories[0].clone() };
    stories[2].source_file = stories[0].source_file.clone();
    project.scenarios.record_stories(&stories, None).unwrap();
    let stored = project.read(".storybook-mcp/stories.story-report.json").to_string();
    assert_eq!(stored.matches("Button.tsx").count(), 2);
    for (item, story) in project.list().as_array().unwrap().iter().zip(stories) {
        assert_eq!(item["covers"], json!(story.covers));
    }
}

#[test]
fn stories_that_only_storybook_can_index_keep_their_results_when_source_is_read_again() {
    let project = Project::new();
    project.write_earlier("src/a.stories.tsx", "for an addon", 60);
    let problem = Some(Unreadable { message: "only an addon can".into(), is_broken: false });
    let from_source = [Story { id: "file".into(), problem, ..stories("a").remove(0) }];
    project.scenarios.record_stories(&from_source, None).unwrap();
    assert_eq!(project.reasons(), ["unreadable", "empty"]);
    project.scenarios.record_stories(&stories("a"), Some(&run(&[("a", Status::Passed)]))).unwrap();
    project.scenarios.record_stories(&from_source, None).unwrap();
    assert!(project.reasons().is_empty());
}

#[test]
fn the_note_counts_the_warnings_of_passing_stories_that_a_change_reaches() {
    let project = Project::new();
    let record = |run| project.scenarios.record_stories(&stories("a b c"), Some(&run)).unwrap();
    let passing = || run(&["a", "b", "c"].map(|id| (id, Status::Passed)));
    let note = || {
        let question = Question { unchanged_stories: ["c".into()].into(), ..Question::default() };
        let verdict = project.ask(&question);
        assert_eq!(verdict["done"], true);
        verdict["note"].clone()
    };
    let mut noisy = passing();
    noisy.results.iter_mut().for_each(|result| result.has_accessibility_warnings = true);
    noisy.results[1].has_console_errors = true;
    record(noisy);
    assert_eq!(note(), "Passing stories with accessibility warnings: 2; with console errors: 1.");
    record(StoryRun { checked_accessibility: false, ..passing() });
    assert_eq!(note(), "Passing stories with accessibility warnings: 2.");
    record(passing());
    assert_eq!(note(), json!(null));
}
