use serde_json::json;

use crate::support::{Mcp, Served, Stdio, published};

#[test]
fn links_keep_the_base_path_and_report_what_they_cannot_carry() {
    let folder = published();
    let server =
        Stdio::start(folder.binary().args(["--storybook-url", "http://localhost:6006/design"]));
    let stories = json!([
        {"storyId": "actions-button--primary", "props": {"size": "lg", "children": "Größe."}, "globals": {"theme": "dark"}},
        {"absoluteStoryPath": "C:\\repo\\packages\\ui\\Button.stories.tsx", "exportName": "WithIcon"},
        {"absoluteStoryPath": "/repo/packages/ui/Button.stories.tsx", "exportName": "Missing"},
        {"absoluteStoryPath": "/repo/other/Button.stories.tsx", "exportName": "Primary"},
        {"storyId": "intro--docs"},
        {"storyId": "actions-buton--primary"},
    ]);
    let answer = server.call("preview-stories", json!({"stories": stories}));
    insta::assert_snapshot!(answer.text);
    assert!(
        !answer.is_error
            && answer.text.starts_with(
                answer.result["structuredContent"]["stories"][0]["previewUrl"].as_str().unwrap()
            )
    );
}

#[test]
fn a_built_storybook_is_linked_on_the_servers_own_port() {
    let folder = published();
    let server = Served::start(&mut folder.binary());
    let link = server
        .text("stories-preview", json!({"stories": [{"storyId": "actions-button--primary"}]}));
    assert_eq!(link, server.at("/?path=/story/actions-button--primary"));
    assert_eq!(server.http.get(link).send().unwrap().text().unwrap(), "the manager");
}

#[test]
fn story_instructions_fit_the_framework() {
    let folder = published();
    let server = Stdio::start(&mut folder.binary());
    let vue = server.text("get-storybook-story-instructions", json!({}));
    assert!(vue.contains("from '@storybook/vue3-vite'") && vue.contains("Editor.vue"), "{vue}");
    folder.write("project.json", r#"{"framework": {"name": "@storybook/angular"}}"#);
    let angular = server.text("get-storybook-story-instructions", json!({}));
    assert!(angular.contains("moduleMetadata") && !angular.contains("Editor.vue"), "{angular}");
}
