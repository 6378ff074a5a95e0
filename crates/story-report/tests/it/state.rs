use std::fs;

use serde_json::json;
use story_report::{Scenarios, Session};

use crate::support::*;

const TRAJECTORY: &str = ".executable-stories/trajectory.json";

#[test]
fn the_trajectory_moves_once_for_each_new_result_and_survives_a_restart() {
    let mut project = Project::with(REPORT, report("a:failed b:failed"));
    assert_eq!(
        [&project.trajectory(false)["runCount"], &project.trajectory(false)["runCount"]],
        [1, 1]
    );
    project.write(REPORT, report("a:passed b:failed").to_string());
    project.trajectory(false);
    project.scenarios = Scenarios::new(&project.root, &project.root).unwrap();
    project.write(REPORT, report("a:passed b:passed").to_string());
    let trajectory = project.trajectory(false);
    assert_eq!(trajectory["runCount"], 3);
    assert_eq!(
        trajectory["session"]["diff"],
        json!({ "total": 0, "passed": 2, "failed": -2, "skipped": 0, "pending": 0 })
    );
    assert_eq!(trajectory["iteration"]["reference"]["passed"], 1);
    assert_eq!(
        parse(project.scenarios.diff(None, &Session::default(), ALL))["summary"]["fixed"],
        2
    );
    assert_eq!(project.trajectory(true)["runCount"], 1);
}

#[test]
fn a_fix_that_breaks_something_else_is_seen() {
    let project = Project::with(REPORT, report("a:failed b:passed"));
    project.trajectory(false);
    project.write(REPORT, report("a:passed b:failed").to_string());
    let trajectory = project.trajectory(false);
    assert_eq!(trajectory["runCount"], 2);
    assert_eq!(trajectory["swapped"], json!({ "newlyFailing": ["b"], "noLongerFailing": ["a"] }));
}

#[test]
fn reports_and_named_sessions_do_not_share_a_trajectory() {
    let project = Project::with(REPORT, report("a:failed"));
    project.write("other.json", report("z:passed").to_string());
    let count = |report: Option<&str>, name: Option<&str>| {
        let session = Session { report: report.map(Into::into), name: name.map(Into::into) };
        parse(project.scenarios.trajectory(&session, false, ALL))["runCount"].clone()
    };
    count(None, None);
    project.write(REPORT, report("a:passed").to_string());
    assert_eq!(
        [count(Some("other.json"), None), count(None, Some("../x")), count(Some(REPORT), None)],
        [1, 1, 2]
    );
}

#[test]
fn a_trajectory_from_executable_stories_mcp_is_continued() {
    let project = Project::with(REPORT, report("a:passed"));
    let counts = json!({ "total": 1, "passed": 0, "failed": 1, "skipped": 0, "pending": 0 });
    let snapshot = json!({ "runId": "earlier", "finishedAtMs": 1, "counts": counts });
    project.write(
        TRAJECTORY,
        json!({ "baseline": snapshot, "previous": null, "current": snapshot, "runCount": 1 })
            .to_string(),
    );
    assert_eq!(project.trajectory(false)["session"]["reference"], counts);
}

#[test]
fn a_corrupt_trajectory_is_set_aside_and_reported() {
    let project = Project::with(REPORT, report("a:passed"));
    project.write(TRAJECTORY, "{\"baseline\":");
    let warning = project.trajectory(false)["warnings"][0].as_str().unwrap().to_owned();
    let kept = warning.split(' ').find(|word| word.contains(".corrupt-")).unwrap();
    assert_eq!(fs::read_to_string(project.root.join(kept)).unwrap(), "{\"baseline\":");
    assert_eq!(project.read(TRAJECTORY)["runCount"], 1);
    assert!(project.trajectory(false).get("warnings").is_none());
}
