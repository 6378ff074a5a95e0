//! A plain Storybook project, with nothing annotated, in a real dev server and browser.

use std::{fs, process::Command};

use serde_json::json;

use super::{REPORT, ask, pluck, report};
use crate::{
    browser::fixture::{built, turn},
    support::{Folder, Mcp, Served, Stdio, repository, run},
};

const LABEL: &str = "export const label = 'Save';";
const BUTTON: &str = "import { label } from './label';
export const Button = () => <button type='button'>{label}</button>;";
const BUTTON_STORIES: &str = "import { expect } from 'storybook/test';
import { Button } from './Button';
export default { title: 'Button', component: Button };
export const Saves = {
  play: async ({ canvas, step }) => {
    await step('finds the button', () => canvas.getByRole('button'));
    await step('reads its label', () => expect(canvas.getByRole('button')).toHaveTextContent('Save'));
  },
};";
const NOTE_STORIES: &str = "export default { title: 'Note', render: () => <p>Note</p> };
export const Plain = {};";

fn project() -> Folder {
    let main = "export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], core: { disableTelemetry: true } };";
    let folder = Folder::with(&[
        ("package.json", r#"{"type": "module"}"#),
        (".storybook/main.js", main),
        ("src/label.js", LABEL),
        ("src/Button.jsx", BUTTON),
        ("src/Button.stories.jsx", BUTTON_STORIES),
        ("src/Note.stories.jsx", NOTE_STORIES),
    ]);
    // Package by package, so that Vite's cache stays in this project.
    let packages = folder.path().join("node_modules");
    fs::create_dir(&packages).unwrap();
    let installed = fs::read_dir(repository("apps/internal-storybook/node_modules"));
    for package in installed.expect("`cargo xtask test` installs Storybook").map(Result::unwrap) {
        if package.file_name() != ".cache" && package.file_name() != ".vite" {
            std::os::unix::fs::symlink(package.path(), packages.join(package.file_name())).unwrap();
        }
    }
    folder
}

fn git(folder: &Folder, arguments: &str) -> String {
    let ran = run(Command::new("git").args(arguments.split(' ')).current_dir(folder.path()));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout
}

fn commit(folder: &Folder) {
    folder.write(".gitignore", "node_modules");
    for command in ["init", "add .", "-c user.name=t -c user.email=t@example.test commit -m work"] {
        git(folder, command);
    }
}

/// The stories that the verdict gives `code` for.
fn named_for(client: &impl Mcp, code: &str) -> serde_json::Value {
    let verdict = ask(client, "get_loop_status", json!({}));
    let reason = verdict["reasons"].as_array().unwrap().iter().find(|it| it["code"] == code);
    reason.map_or(json!([]), |reason| reason["scenarioIds"].clone())
}

#[test]
fn story_tests_drive_the_whole_loop() {
    let (_turn, folder) = (turn(), project());
    let mut server = Served::start(&mut folder.binary());
    let scenario_tools = |server: &Served| {
        server.tool_names().into_iter().filter(|name| name.contains('_')).collect::<Vec<_>>()
    };
    assert_eq!(scenario_tools(&server), ["get_loop_status"]);
    assert_eq!(ask(&server, "get_loop_status", json!({}))["done"], false);

    server.headers.push(("x-mcp-toolsets", "test,scenarios".into()));
    let reasons = || pluck(&ask(&server, "get_loop_status", json!({}))["reasons"], "code");
    let label = || json!({"paths": ["src/label.js"]});

    let covering = ask(&server, "get_scenarios_for_paths", label());
    assert_eq!(pluck(&covering, "id"), ["button--saves"]);
    assert_eq!(
        covering[0]["covers"],
        json!(["src/Button.jsx", "src/Button.stories.jsx", "src/label.js"])
    );
    assert_eq!(reasons(), ["empty", "not-run"]);
    server.text("run-story-tests", json!({}));
    assert!(reasons().is_empty());
    assert_eq!(scenario_tools(&Served::start(&mut folder.binary())), ["get_loop_status"]);

    folder.write("src/label.js", LABEL.replace("Save", "Store"));
    assert_eq!(reasons(), ["stale"]);
    let outcomes = &ask(&server, "run_changed", label())["outcomes"];
    assert_eq!(
        (pluck(outcomes, "status"), &outcomes[0]["ok"]),
        (vec!["failed".to_owned()], &json!(false))
    );
    let failing = &ask(&server, "get_failing_scenarios", json!({}))[0];
    assert_eq!(pluck(&failing["steps"], "text"), ["finds the button", "reads its label"]);
    assert_eq!(pluck(&failing["steps"], "status"), ["passed", "failed"]);
    assert!(failing["error"]["message"].as_str().unwrap().contains("Store"));
    assert_eq!(
        pluck(&ask(&server, "get_behavior_diff", json!({}))["scenarios"], "kind"),
        ["regressed", "unchanged"]
    );
    assert_eq!(ask(&server, "get_trajectory", json!({}))["session"]["diff"]["failed"], 1);

    folder
        .write("src/Button.stories.jsx", BUTTON_STORIES.replace("play:", "tags: ['!test'], play:"));
    assert_eq!(reasons(), ["failing-skipped"]);
    folder.write("src/Button.stories.jsx", BUTTON_STORIES);
    folder.write("src/label.js", LABEL);
    assert_eq!(ask(&server, "run_scenario", json!({"idOrTitle": "button--saves"}))["ok"], true);
    assert!(reasons().is_empty());

    folder.write("src/New.stories.jsx", "export default {{{");
    assert_eq!(reasons(), ["unreadable"]);
    folder.write("src/New.stories.jsx", NOTE_STORIES.replace("Note", "New"));
    assert_eq!(reasons(), ["not-run"]);
    folder.write(REPORT, report(1, 1));
    server.text("run-story-tests", json!({"files": ["New"]}));
    assert_eq!(fs::read_to_string(folder.path().join(REPORT)).unwrap(), report(1, 1));
    assert_eq!(reasons(), ["failing"]);
}

#[test]
fn in_a_repository_the_verdict_asks_only_for_the_stories_that_a_change_reaches() {
    let folder = project();
    commit(&folder);
    folder.write("src/label.js", LABEL.replace("Save", "Store"));
    let verdict = ask(&Stdio::start(&mut folder.binary()), "get_loop_status", json!({}));
    assert_eq!(verdict["reasons"][1]["scenarioIds"], json!(["button--saves"]));
    assert_eq!(verdict["note"], "Stories that no change reaches and that have not run: 1.");
    assert_eq!(git(&folder, "status --porcelain"), " M src/label.js\n");
}

#[test]
fn an_undone_edit_is_no_change_but_a_committed_or_ignored_one_is() {
    let folder = project();
    folder.write("src/Note.stories.jsx", format!("import './made.js'; {NOTE_STORIES}"));
    folder.write("src/.gitignore", "made.js");
    folder.write("src/made.js", "");
    commit(&folder);
    let client = Stdio::start(&mut folder.binary());
    assert_eq!(named_for(&client, "not-run"), json!([]));
    folder.write("src/label.js", LABEL.replace("Save", "Store"));
    assert_eq!(named_for(&client, "not-run"), json!(["button--saves"]));
    git(&folder, "checkout src/label.js");
    assert_eq!(named_for(&client, "not-run"), json!([]));

    folder.write("src/label.js", LABEL.replace("Save", "Store"));
    commit(&folder);
    assert_eq!(named_for(&client, "not-run"), json!(["button--saves"]));
    folder.write("src/made.js", "window.made = true;");
    assert_eq!(named_for(&client, "not-run"), json!(["button--saves", "note--plain"]));
}

#[test]
fn a_reexport_added_to_a_barrel_asks_for_its_users_or_for_one_story_file() {
    const BARREL: &str = "export { Button } from './Button';\n";
    let (_turn, folder) = (turn(), project());
    let write_story = |title: &str, component: &str| {
        let story = format!(
            "import {{ {component} }} from './index';
            export default {{ title: '{title}', component: {component} }}; export const Plain = {{}};"
        );
        folder.write(&format!("src/{title}.stories.jsx"), story);
    };
    folder.write("src/index.js", BARREL);
    ["A", "B", "C"].into_iter().for_each(|title| write_story(title, "Button"));
    commit(&folder);
    let client = Stdio::start(&mut folder.binary());
    client.text("run-story-tests", json!({"files": ["B.stories"]}));
    let due = |client: &Stdio| json!([named_for(client, "stale"), named_for(client, "not-run")]);
    assert_eq!(due(&client), json!([[], []]));

    let noisy =
        "export const Tag = () => { console.error('Mind'); return <button type='button' />; };";
    folder.write("src/Tag.jsx", noisy);
    folder.write("src/index.js", format!("{BARREL}export {{ Tag }} from './Tag';"));
    assert_eq!(due(&client), json!([[], ["a--plain"]]));
    write_story("Tag", "Tag");
    assert_eq!(due(&client), json!([[], ["tag--plain"]]));
    let ran = client.text("run-story-tests", json!({"changed": true}));
    let verdict = ask(&client, "get_loop_status", json!({}));
    assert_eq!(verdict["done"], true, "{ran} {verdict}");
    assert_eq!(verdict["trajectory"]["current"]["passed"], 2);
    let warnings = "Passing stories with accessibility warnings: 1; with console errors: 1.";
    assert!(verdict["note"].as_str().unwrap().ends_with(warnings), "{verdict}");
    commit(&folder);
    assert_eq!(due(&Stdio::start(&mut folder.binary())), json!([[], []]));

    folder.write("src/index.js", format!("{BARREL}export const Tag = Date;"));
    assert_eq!(due(&client), json!([["b--plain", "tag--plain"], ["a--plain", "c--plain"]]));
}

#[test]
fn a_pass_is_recorded_though_storybook_dies_right_after_it() {
    let (_turn, build, folder) = (turn(), built(), Folder::with(&[]));
    let mut storybook = Served::start(&mut build.binary());
    let client = Stdio::start(folder.binary().args(["--storybook-url", &storybook.at("/")]));
    let index: serde_json::Value = super::read(&build, "index.json");
    let (id, _) = (index["entries"].as_object().unwrap().iter())
        .find(|(id, entry)| entry["type"] == "story" && id.contains("button"))
        .unwrap();

    client.text("run-story-tests", json!({"stories": [{"storyId": id}]}));
    storybook.child.kill().unwrap();
    storybook.child.wait().unwrap();
    let verdict = ask(&client, "get_loop_status", json!({}));
    assert_eq!(verdict["trajectory"]["current"]["passed"], 1);
    assert_eq!(pluck(&verdict["reasons"], "code"), ["not-run"]);
}
