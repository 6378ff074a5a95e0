//! The catalog toolset on other sources, and the overrides file.

use serde_json::{Map, json};

use super::{json_of, project};
use crate::{
    browser::{built, turn},
    support::{Folder, Mcp, Stdio, published, run},
};

fn start(folder: &Folder) -> Stdio {
    Stdio::start(folder.binary().args(["--toolsets", "docs,catalog,test"]))
}

#[test]
fn a_project_has_it_on_request_with_categories_from_titles() {
    let project = project();
    assert!(
        !Stdio::start(&mut project.binary()).tool_names().contains(&"get_component".to_owned())
    );
    let client = start(&project);
    let list = json_of(&client, "list_components", json!({"category": "Forms"}));
    assert_eq!((&list["library"], &list["shown"]), (&json!("@acme/kit@2.1.0"), &json!(2)));
    assert_eq!(list["components"][0]["variantProps"], json!(["size"]));
    let check = json_of(&client, "check_props", json!({"name": "card.header", "props": {}}));
    assert_eq!((&check["valid"], &check["errors"][0]["prop"]), (&json!(false), &json!("title")));
}

#[test]
fn overrides_reach_every_tool_at_once_and_travel_in_a_manifest() {
    let project = project();
    let client = start(&project);
    assert_eq!(json_of(&client, "search_components", json!({"query": "zeppelin"}))["found"], 0);
    let button = json!({"category": "actions", "description": "Acts.", "keywords": ["zeppelin"], "a11y": {"requirements": ["Name it."]}});
    let overrides = json!({"components": {"button": button, "Crad": {}, "Card": {"catgory": "a"}}});
    project.write("storybook-mcp.json", format!("\u{feff}{overrides}"));

    let hit =
        json_of(&client, "search_components", json!({"query": "zeppelin"}))["results"][0].take();
    assert_eq!((&hit["category"], &hit["description"]), (&json!("actions"), &json!("Acts.")));
    let list = client.text("list-all-documentation", json!({}));
    assert!(
        list.contains("`Crad` is no component. Did you mean `Card`?")
            && list.contains("unknown field `catgory`"),
        "{list}"
    );

    let out = Folder::with(&[]);
    assert_eq!(run(project.binary().args(["manifest", "--out"]).arg(out.path())).code, 0);
    assert_eq!(
        json_of(&start(&out), "get_a11y_requirements", json!({"name": "Button"}))["requirements"],
        json!(["Name it."])
    );
}

#[test]
fn a_named_overrides_file_must_exist() {
    let (folder, notes) = (
        published(),
        Folder::with(&[(
            "notes.json",
            r#"{"components": {"Dialog": {"description": "Interrupts."}}}"#,
        )]),
    );
    let list = |file: &str| {
        run(folder
            .binary()
            .args(["call", "list-all-documentation", "--overrides"])
            .arg(notes.path().join(file)))
        .stdout
    };
    assert!(list("notes.json").contains("Dialog (overlays-dialog): Interrupts."));
    assert!(list("gone.json").contains("gone.json: it does not exist"));
}

#[test]
fn long_replies_stay_json_and_text_stays_text() {
    let stories = Vec::from_iter((0..40).map(|at| json!({"id": format!("c0--\"><b>{at}"), "name": "<script>", "snippet": "x".repeat(900)})));
    let component = |at| {
        (
            format!("c{at}"),
            json!({"name": format!("Thing{at}"), "stories": if at == 0 { &stories[..] } else { &[] }}),
        )
    };
    let manifest = json!({"v": 0, "components": Map::from_iter((0..400).map(component))});
    let folder = Folder::with(&[("manifests/components.json", &manifest.to_string())]);
    let client = start(&folder);

    let (mut offset, mut seen) = (json!(0), 0);
    while !offset.is_null() {
        let mut page = json_of(&client, "list_components", json!({"offset": offset}));
        seen += page["components"].as_array().unwrap().len();
        offset = page["nextOffset"].take();
    }
    assert_eq!(seen, 400);
    let note = json_of(&client, "get_component", json!({"name": "Thing0"}))["note"].to_string();
    assert!(note.contains("of 40 examples") && note.contains("--storybook-url"), "{note}");
    let html = json_of(&client, "preview_component", json!({"name": "Thing0"}))["html"].to_string();
    assert!(!html.contains("<script") && !html.contains("<b>0"), "{html}");
}

#[test]
fn a_story_run_becomes_the_dated_axe_report() {
    let (folder, _turn) = (built(), turn());
    let client = start(&folder);
    let answer = || json_of(&client, "get_a11y_requirements", json!({"name": "Button"}));
    assert!(
        answer()["axeReport"].is_null()
            && answer()["note"].as_str().unwrap().starts_with("Never audited")
    );

    let preview = json_of(&client, "preview_component", json!({"name": "Button"}));
    assert!(
        reqwest::blocking::get(preview["previewUrl"].as_str().unwrap())
            .unwrap()
            .status()
            .is_success()
    );
    client.text("run-story-tests", json!({"stories": [{"storyId": preview["storyId"]}]}));
    let report = answer()["axeReport"].take();
    let summary = report["summary"].as_str().unwrap();
    assert_eq!((&report["passed"], &report["failed"]), (&json!(1), &json!(0)));
    assert!(
        summary.starts_with("axe ran on 1 of its")
            && summary.contains(&report["runAt"].as_str().unwrap()[..10]),
        "{summary}"
    );
}
