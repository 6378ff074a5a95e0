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
    let broken = server.error("run-story-tests", hello.clone());
    assert_has(&broken, &["Failed in import", "Greeting.tsx"]);
    assert!(!broken.contains(project.path().to_str().unwrap()), "{broken}");
    project.write("src/Greeting.tsx", "// No such thing.\nexport { Greeting } from './index';");
    assert_has(
        &server.error("run-story-tests", hello),
        &["export named", "at src/Greeting.tsx:2:"],
    );

    // Storybook's own index is now broken as a whole.
    project.write("src/Greeting.stories.tsx", "export default {{");
    server.text("run-story-tests", json!({"files": ["badge"]}));
    assert_has(&server.error("run-story-tests", json!({})), &["34 passed", "Greeting.stories.tsx"]);

    // For a moment after the repair, it still is.
    project.write("src/Greeting.tsx", greeting("Hello"));
    project.write("src/Greeting.stories.tsx", GREETING_STORIES);
    assert_has(&server.text("run-story-tests", json!({"files": ["greeting"]})), &["Passed: 1 "]);

    project
        .write(".storybook/preview.tsx", "throw new Error('preview broke');\nexport default {};");
    assert_has(
        &server.error("run-story-tests", json!({"files": ["badge"]})),
        &["preview did not load", "preview broke"],
    );
}

#[test]
fn the_spare_page_never_holds_old_code() {
    let (_turn, project) = (turn(), project(INTERNAL));
    let preview = "import { word } from '../src/word';
        export default { decorators: [(Story) => <><Story /><p>{word}</p></>] };";
    let play =
        "({ canvasElement }) => Promise.reject(new Error(`It says ${canvasElement.textContent}.`))";
    let story = |mark: &str| {
        format!(
            "import {{ Greeting }} from './Greeting';
            export default {{ title: 'Greeting' }};
            export const Says = {{ render: () => <><Greeting />{mark}</>, play: {play} }};"
        )
    };
    project.write(".storybook/preview.tsx", preview);
    project.write("src/word.ts", "export const word = 'a';");
    project.write("src/Greeting.tsx", greeting("a"));
    project.write("src/Greeting.stories.tsx", story("a"));
    let server = Served::start(&mut project.binary());
    let says = || server.error("run-story-tests", stories(&["greeting--says"]));
    assert_has(&says(), &["It says aaa."]);
    for (file, code, text) in [
        ("src/Greeting.tsx", greeting("b"), "It says baa."),
        ("src/Greeting.stories.tsx", story("b"), "It says bba."),
        ("src/word.ts", "export const word = 'b';".to_owned(), "It says bbb."),
    ] {
        // Time for the spare page to load. The answer must be the same whether it has or not.
        std::thread::sleep(std::time::Duration::from_secs(2));
        project.write(file, code);
        assert_has(&says(), &[text]);
    }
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
