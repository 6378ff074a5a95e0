use serde_json::json;
use story_report::NewDeployment;

use crate::support::*;

const LEDGER: &str = ".executable-stories/deployments.json";
const FILE: &str = "tests/onboarding-flow.story.spec.ts";

fn deploy(project: &Project, environment: &str) -> story_report::Result<()> {
    let deployment = NewDeployment {
        environment: environment.into(),
        tag: Some("v1".into()),
        ..Default::default()
    };
    project.scenarios.record_deployment(&deployment).map(drop)
}

#[test]
fn deployments_are_recorded_by_case_id_and_compared() {
    let project = Project::with(RAW_RUN, raw_run(json!([case(FILE, "Onboarding flow", "pass")])));
    assert_eq!(parse(project.scenarios.deployment_status(None, ALL))["environments"], json!({}));
    deploy(&project, "production").unwrap();
    deploy(&project, "staging").unwrap();
    let cases = json!([
        case(FILE, "Onboarding flow", "fail"),
        case(FILE, "Onboarding flow", "pass"),
        case(FILE, "New", "pass")
    ]);
    project.write(RAW_RUN, raw_run(cases).to_string());
    deploy(&project, "staging").unwrap();

    let environments = &parse(project.scenarios.deployment_status(None, ALL))["environments"];
    assert_eq!(
        environments["production"],
        json!({ "latest": {
            "environment": "production", "tag": "v1", "runFile": RAW_RUN, "scenarioIds": ["ca311591c352"],
            "scenarioStatuses": { "ca311591c352": "passed" }, "timestamp": "2024-03-09T16:00:05.000Z",
            "summary": { "total": 1, "passed": 1, "failed": 0, "skipped": 0, "pending": 0 },
        }})
    );
    assert_eq!(environments["staging"]["previousDeployment"]["summary"]["total"], 1);
    let drift = parse(project.scenarios.environment_drift(None, "staging", "production", ALL));
    assert_eq!((drift["onlyInA"].as_array().unwrap().len(), &drift["onlyInB"]), (1, &json!([])));
    assert_eq!(
        drift["statusChanged"],
        json!([{ "id": "ca311591c352", "statusA": "failed", "statusB": "passed" }])
    );
    let unknown = project.scenarios.environment_drift(None, "staging", "prod", ALL).unwrap_err();
    assert!(unknown.to_string().contains("[production, staging]"));
}

#[test]
fn a_ledger_is_never_lost_to_a_new_entry() {
    let project = Project::with(REPORT, report("a:passed"));
    let foreign = json!({ "schemaVersion": 1, "team": "x", "deployments": [{ "environment": "qa", "by": "ci" }] });
    project.write(LEDGER, foreign.to_string());
    deploy(&project, "staging").unwrap();
    assert_eq!(
        (&project.read(LEDGER)["team"], &project.read(LEDGER)["deployments"][0]),
        (&foreign["team"], &foreign["deployments"][0])
    );

    project.write(LEDGER, r#"{"schemaVersion":2}"#);
    assert!(deploy(&project, "staging").unwrap_err().to_string().contains("schemaVersion is 2"));
    assert_eq!(project.read(LEDGER)["schemaVersion"], 2);

    project.write(LEDGER, "{oops");
    assert!(project.scenarios.deployment_status(None, ALL).is_err());
    deploy(&project, "staging").unwrap();
    let files = std::fs::read_dir(project.root.join(".executable-stories")).unwrap();
    assert!(
        files
            .map(|file| std::fs::read(file.unwrap().path()).unwrap())
            .any(|content| content == b"{oops")
    );
}

#[test]
fn large_deployments_fit_a_reply() {
    let project = Project::with(
        REPORT,
        report(&(0..3000).map(|n| format!("s{n}:passed ")).collect::<String>()),
    );
    for environment in ["a", "a", "b", "b"] {
        deploy(&project, environment).unwrap();
    }
    for reply in [
        project.scenarios.deployment_status(None, BUDGETED),
        project.scenarios.environment_drift(None, "a", "b", BUDGETED),
    ] {
        let reply = reply.unwrap();
        assert!(reply.json.len() < 16_000 && reply.note.unwrap().contains("scenarioIds"));
    }
}
