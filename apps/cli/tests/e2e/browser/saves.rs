//! The loop of editing and testing, on a dev server.

use serde_json::json;

use super::fixture::{INTERNAL, assert_has, project, stories, turn};
use crate::support::{Mcp, Served};

const GREETING_STORIES: &str = "import { Greeting } from './Greeting';
export default { title: 'Greeting', component: Greeting };
export const Hello = { play: ({ canvas }) => canvas.getByText('Hello') };
";

fn greeting(text: &str) -> String {
    format!("export const Greeting = () => <p>{text}</p>;")
}

#[test]
fn a_run_right_after_a_save_tests_the_saved_code() {
    let (_turn, project) = (turn(), project(INTERNAL));
    let server = Served::start(&mut project.binary());
    let all = server.text("run-story-tests", json!({}));
    assert_has(&all, &["Passed: 34 passed", "Accessibility: 34 checked, no violations."]);

    project.write("src/Greeting.tsx", greeting("Hello"));
    project.write("src/Greeting.stories.tsx", GREETING_STORIES);
    let hello = stories(&["greeting--hello"]);
    server.text("run-story-tests", hello.clone());
    for text in ["Hallo", "Hello", "Hullo", "Hello"] {
        project.write("src/Greeting.tsx", greeting(text));
        let answer = server.call("run-story-tests", hello.clone());
        assert_eq!(answer.is_error, text != "Hello", "{text}: {}", answer.text);
    }

    project
        .write("src/Greeting.stories.tsx", format!("{GREETING_STORIES}export const Added = {{}};"));
    assert_has(
        &server.text("run-story-tests", json!({"files": ["greeting"]})),
        &["Passed: 2 passed"],
    );

    project.write("src/Greeting.tsx", "export const Greeting = () => <p>;");
    assert_has(&server.error("run-story-tests", hello), &["Failed in import", "Greeting.tsx"]);

    // Storybook's own index is now broken as a whole.
    project.write("src/Greeting.stories.tsx", "export default {{");
    server.text("run-story-tests", json!({"files": ["badge"]}));
    assert_has(&server.error("run-story-tests", json!({})), &["34 passed", "Greeting.stories.tsx"]);

    project
        .write(".storybook/preview.tsx", "throw new Error('preview broke');\nexport default {};");
    assert_has(
        &server.error("run-story-tests", json!({"files": ["badge"]})),
        &["preview did not load", "preview broke"],
    );
}

#[test]
fn changed_selects_the_stories_that_an_edit_reaches() {
    let (_turn, project) = (turn(), project(INTERNAL));
    for arguments in [
        "init --quiet",
        "add .",
        "-c user.name=Test -c user.email=test@example.com commit --quiet -m Start",
    ] {
        let git = std::process::Command::new("git")
            .args(arguments.split(' '))
            .current_dir(project.path())
            .status();
        assert!(git.unwrap().success());
    }
    let server = Served::start(&mut project.binary());
    let changed = json!({"changed": true, "reporter": "default"});
    assert_has(&server.text("run-story-tests", changed.clone()), &["Nothing ran"]);

    project.write("src/components/Switch/Switch.css", ".switch { display: block; }");
    let reached = server.text("run-story-tests", changed.clone());
    assert_has(
        &reached,
        &["Passed: 6 passed", "Switch.stories.tsx: 3 passed", "SettingsPage.stories.tsx: 3 passed"],
    );

    project.write(
        "src/styles/base.css",
        "body { background: var(--color-background); color: var(--color-text); }",
    );
    assert_has(&server.text("run-story-tests", changed), &["Passed: 34 passed"]);
    assert_has(
        &server.error("run-story-tests", json!({"changed": "no-such-ref"})),
        &["no-such-ref"],
    );
}
