use reqwest::blocking::RequestBuilder;
use serde_json::{Value, json};

use super::{REPORT, ask, pluck, report};
use crate::support::{Folder, Served};

fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().unwrap();
    assert!(!response.headers().contains_key("access-control-allow-origin"));
    (response.status().as_u16(), response.json().unwrap())
}

/// The server, and the API's root on its own port.
fn serve(folder: &Folder) -> (Served, String) {
    let server = Served::start_with(&mut folder.binary(), &["--scenarios-port", "0"]);
    let announced =
        server.startup.iter().find_map(|line| line.strip_prefix("Serving the scenarios API at "));
    let api = announced.unwrap().to_owned();
    (server, api)
}

#[test]
fn each_route_answers_as_its_tool_does_on_both_ports() {
    let folder = Folder::with(&[(REPORT, &report(3, 1)), ("old.json", &report(2, 0))]);
    let (server, api) = serve(&folder);
    for (route, tool, arguments) in [
        ("/scenarios", "list_scenarios", json!({})),
        (
            "/scenarios?status=passed&tag=t0&tag=t2&sourceFile=shop",
            "list_scenarios",
            json!({"statuses": ["passed"], "tags": ["t0", "t2"], "sourceFiles": ["shop"]}),
        ),
        ("/scenarios?reportPath=old.json", "list_scenarios", json!({"reportPath": "old.json"})),
        ("/scenarios/failing", "get_failing_scenarios", json!({})),
        (
            "/scenarios/covering?path=src/1/a&path=src/2/b",
            "get_scenarios_for_paths",
            json!({"paths": ["src/1/a", "src/2/b"]}),
        ),
        ("/scenarios/Pays%201%2F%E2%82%AC", "get_scenario", json!({"idOrTitle": "s1"})),
        ("/scenario-index", "get_scenario_index", json!({})),
        ("/features", "get_feature_summary", json!({})),
        ("/manifest", "get_behavior_manifest", json!({})),
        ("/diff?baseline=old.json", "get_behavior_diff", json!({"baselineReportPath": "old.json"})),
        (
            &format!("/diff?current=old.json&baseline={REPORT}"),
            "get_behavior_diff",
            json!({"baselineReportPath": REPORT, "currentReportPath": "old.json"}),
        ),
        ("/trajectory?reset=true", "get_trajectory", json!({"reset": true})),
        (
            "/loop-status?baseline=old.json",
            "get_loop_status",
            json!({"baselineReportPath": "old.json"}),
        ),
    ] {
        let expected = (200, ask(&server, tool, arguments));
        assert_ne!(expected.1, json!([]));
        assert_eq!(send(server.http.get(format!("{api}{route}"))), expected, "{route}");
        assert_eq!(send(server.http.get(server.at(&format!("/api{route}")))), expected, "{route}");
    }
    assert_eq!(
        send(server.http.get(format!("{api}/health"))).1,
        json!({"ok": true, "name": "executable-stories-mcp"})
    );
}

#[test]
fn lists_are_whole_unless_a_page_is_asked_for() {
    let folder = Folder::with(&[(REPORT, &report(500, 0))]);
    let (server, api) = serve(&folder);
    assert_eq!(pluck(&send(server.http.get(format!("{api}/scenarios"))).1, "id").len(), 500);
    let page = server.http.get(format!("{api}/scenarios?offset=7&limit=2")).send().unwrap();
    assert_eq!([&page.headers()["x-total-count"], &page.headers()["x-next-offset"]], ["500", "9"]);
    assert_eq!(pluck(&page.json().unwrap(), "id"), ["s7", "s8"]);
}

#[test]
fn errors_are_json_with_a_fitting_status() {
    let folder = Folder::with(&[(REPORT, &report(1, 0)), ("broken.json", "{")]);
    let (server, api) = serve(&folder);
    let get = |route: &str| server.http.get(format!("{api}{route}"));
    let post = |route: &str| server.http.post(format!("{api}{route}"));
    for (request, expected) in [
        (get("/scenarios/nothing"), 404),
        (get("/nothing"), 404),
        (get("/run-scenario"), 404),
        (get("/scenarios?status=broken"), 400),
        (get("/scenarios?limit=many"), 400),
        (get("/scenarios?reportPath=../a.json"), 403),
        (get("/scenarios?reportPath=broken.json"), 500),
        (post("/run-scenario").json(&json!({"idOrTitle": "s0", "framework": "mocha"})), 400),
        (post("/run-scenario").header("content-type", "application/json").body("{"), 400),
        (post("/run-scenario").body(r#"{"idOrTitle": "s0"}"#), 415),
    ] {
        let (status, body) = send(request);
        assert!(status == expected && body["error"].is_string(), "{status} for {expected}: {body}");
    }
    assert_eq!(send(post("/run-scenarios").json(&json!({}))), (200, json!({"outcomes": []})));
    assert_eq!(send(post("/run-scenario").json(&json!({"idOrTitle": "nothing"}))).0, 200);
}

#[cfg(unix)]
#[test]
fn a_script_can_run_tests_and_reset_the_session_but_a_web_page_cannot() {
    let folder = super::pytest_project(1, 1);
    let (server, api) = serve(&folder);
    let run = |root: &str| {
        server.http.post(format!("{root}/run-changed")).json(&json!({"paths": ["src/0/a.py"]}))
    };
    for root in [api.clone(), server.at("/api")] {
        for (name, value) in [
            ("origin", "https://page.example"),
            ("origin", "http://localhost:3000"),
            ("referer", "https://page.example/"),
            ("sec-fetch-site", "cross-site"),
            ("host", "rebound.example"),
        ] {
            for request in [run(&root), server.http.get(format!("{root}/trajectory?reset=true"))] {
                assert_eq!(send(request.header(name, value)).0, 403, "{name}: {value}");
            }
        }
    }
    assert!(!folder.path().join(".executable-stories").exists());
    assert_eq!(send(run(&api)).1["outcomes"][0]["refresh"]["updatedScenarioIds"], json!(["s0"]));
    assert_eq!(send(server.http.get(format!("{api}/trajectory"))).1["runCount"], 2);
    assert_eq!(send(server.http.get(format!("{api}/trajectory?reset=true"))).1["runCount"], 1);
}
