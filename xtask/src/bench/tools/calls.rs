//! One ordinary call of each tool, about a project's Button.

use anyhow::{Context, Result};
use serde_json::{Value, json};

pub(super) const TOOLSETS: &str = "docs,dev,test,catalog,scenarios,design";
pub(super) const ENVIRONMENTS: [&str; 2] = ["staging", "production"];

/// They only pass a call on to the Figma extension. `bench design` times that.
pub(super) const RELAYED: [&str; 5] =
    ["get_code", "get_structure", "get_screenshot", "get_token_defs", "get_assets"];

pub(super) struct Call {
    pub(super) toolset: &'static str,
    pub(super) tool: &'static str,
    pub(super) arguments: Value,
}

/// `manifest` is the project's components.json. The test run comes before the tools that read its results.
pub(super) fn about_the_button(manifest: &Value) -> Result<Vec<Call>> {
    let button = manifest["components"]
        .as_object()
        .and_then(|components| components.values().find(|it| it["name"] == "Button"))
        .context("the project has no component named Button")?;
    let (id, story, file) = (&button["id"], &button["stories"][0]["id"], &button["path"]);
    let (stories, named) = (json!({"stories": [{"storyId": story}]}), json!({"name": id}));
    let review = json!({"title": "Button", "collections": [{"title": "All", "storyIds": [story]}]});
    let design = r#"<div class="flex gap-[8px]"><div data-hint-design-component="Button[Size=Large]">Save</div></div>"#;
    let toolsets = [
        (
            "docs",
            vec![
                ("search-documentation", json!({"query": "turn a setting on or off"})),
                ("get-documentation", json!({"id": id})),
                ("get-documentation-for-story", json!({"storyId": story})),
                ("list-all-documentation", json!({})),
                ("get-design-tokens", json!({"query": "#1a73e8"})),
                ("check-usage", json!({"paths": [file]})),
            ],
        ),
        (
            "dev",
            vec![
                ("get-storybook-story-instructions", json!({})),
                ("get-changed-stories", json!({})),
                ("get-stories-by-component", json!({"componentPaths": [file]})),
                ("preview-stories", stories.clone()),
                ("screenshot-stories", stories.clone()),
                ("inspect-story", json!({"storyId": story})),
                ("display-review", review),
            ],
        ),
        ("test", vec![("run-story-tests", stories)]),
        (
            "catalog",
            vec![
                ("list_components", json!({})),
                ("get_component", named.clone()),
                ("search_components", json!({"query": "form input"})),
                ("check_props", json!({"name": id, "props": {"varaint": "primary"}})),
                ("get_a11y_requirements", named.clone()),
                ("get_example", named.clone()),
                ("preview_component", named),
            ],
        ),
        (
            "scenarios",
            vec![
                ("list_scenarios", json!({})),
                ("get_scenario", json!({"idOrTitle": story})),
                ("get_failing_scenarios", json!({})),
                ("get_scenarios_for_paths", json!({"paths": [file]})),
                ("get_feature_summary", json!({})),
                ("get_scenario_index", json!({})),
                ("get_behavior_manifest", json!({})),
                ("get_behavior_diff", json!({})),
                ("get_trajectory", json!({})),
                ("get_loop_status", json!({})),
                ("get_deployment_status", json!({})),
                (
                    "get_environment_drift",
                    json!({"envA": ENVIRONMENTS[0], "envB": ENVIRONMENTS[1]}),
                ),
                ("run_scenario", json!({"idOrTitle": story})),
                ("run_scenarios", json!({"idsOrTitles": [story]})),
                ("run_changed", json!({"paths": [file]})),
            ],
        ),
        ("design", vec![("match-design", json!({"markup": design}))]),
    ];
    let calls = toolsets.into_iter().flat_map(|(toolset, calls)| {
        calls.into_iter().map(move |(tool, arguments)| Call { toolset, tool, arguments })
    });
    Ok(calls.collect())
}
