//! An agent's whole task, through MCP only: find, read, write, check, look, test, break, fix, done.

use serde_json::{Value, json};

use super::fixture::{INTERNAL, assert_has, project, stories, turn};
use crate::support::{Mcp, Stdio};

const PAGE_FILE: &str = "src/pages/Alerts.tsx";
const PAGE: &str = include_str!("task/Alerts.tsx");
const STORIES: &str = include_str!("task/Alerts.stories.tsx");

#[test]
fn a_settings_page_is_built_until_the_loop_says_done() {
    let (_turn, project) = (turn(), project(INTERNAL));
    let agent = Stdio::start(&mut project.binary());
    let is_done = || {
        serde_json::from_str::<Value>(&agent.text("get_loop_status", json!({}))).unwrap()["done"]
            == true
    };
    let check = || agent.text("check-usage", json!({"paths": [PAGE_FILE]}));
    let story = stories(&["pages-alerts--saves"]);

    assert!(
        agent
            .text("search-documentation", json!({"query": "turn a setting on or off"}))
            .starts_with("- Switch")
    );
    let docs = agent.text("get-documentation", json!({"ids": ["Switch", "Card", "Button"]}));
    assert_has(&docs, &["label: string", "Card.Footer", r#"variant?: "primary""#]);

    project.write(PAGE_FILE, PAGE.replace("label=", "lable="));
    project.write("src/pages/Alerts.stories.tsx", STORIES);
    assert_has(&check(), &["Alerts.tsx:6:", "`lable`", "`label`"]);
    project.write(PAGE_FILE, PAGE);
    assert!(!check().contains("Alerts.tsx:"));

    let picture = agent.call("screenshot-stories", story.clone());
    assert!(
        !picture.is_error
            && picture.result["content"]
                .as_array()
                .unwrap()
                .iter()
                .any(|block| block["type"] == "image"),
        "{}",
        picture.text
    );
    assert!(!is_done());
    agent.text("run-story-tests", json!({}));
    assert!(is_done());

    project.write(PAGE_FILE, PAGE.replace(" onClick={onSave}", ""));
    assert!(!is_done());
    assert_has(&agent.error("run-story-tests", story.clone()), &["Alerts.stories.tsx:8"]);
    assert!(!is_done());
    project.write(PAGE_FILE, PAGE);
    agent.text("run-story-tests", story);
    assert!(is_done());
}
