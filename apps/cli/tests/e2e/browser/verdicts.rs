//! The suite with every way to pass and fail.

use itertools::Itertools;
use serde_json::json;

use super::fixture::{VERDICTS, assert_has, project, stories, turn};
use crate::support::{Mcp, Served, run};

const IGNORING: &str = "export default { title: 'Ignoring', parameters: { test: { dangerouslyIgnoreUnhandledErrors: true } } };
export const Rejects = { render: () => void Promise.reject(new Error('ignored')) };";

/// Vitest's verdict on these depends on the moment at which axe looks.
const FADING: &str = "const fadeTo = (last) => (element) => {
  const frame = (shade) => {
    element.style.color = `rgb(${shade} ${shade} ${shade})`;
    if (shade > last) requestAnimationFrame(() => frame(shade - 25));
  };
  if (element) frame(225);
};
export default { title: 'Fading' };
export const ToBlack = { render: () => <p ref={fadeTo(0)}>Hello</p> };
export const ToFaint = { render: () => <p ref={fadeTo(200)}>Hello</p> };";

#[test]
fn every_story_ends_as_its_name_says() {
    let (_turn, project) = (turn(), project(VERDICTS));
    let ran = run(project.binary().args(["test", "--junit", "reports/junit.xml"]));
    assert_eq!(ran.code, 1, "{ran:?}");

    let junit = std::fs::read_to_string(project.path().join("reports/junit.xml")).unwrap();
    let cases = junit.split("<testcase name=\"").skip(1).collect_vec();
    for case in &cases {
        let id = case.split('"').next().unwrap();
        assert_eq!(case.contains("<failure"), id.contains("--fails"), "{case}");
    }
    assert_eq!(cases.len(), 86);
    assert!(ran.stdout.starts_with("Failed: 38 failed, 48 passed in "), "{}", ran.stdout);
    assert_has(
        &ran.stdout,
        &[
            "### play--fails-an-assertion\nFailed in play, step \"Check > Label\":",
            "at src/Play.stories.jsx:17:50: await expect(canvas.getByRole('button')).toHaveTextContent('Send');",
            "### hooks--fails-in-loader\nFailed in loader:\n```\nloader broke",
            "### hooks--fails-in-before-each\nFailed in beforeEach:",
            "### hooks--fails-in-after-each\nFailed in afterEach:",
            "### cleanup--fails-for-that-unmount\nFailed in unmount:\n```\nLeft over from cleanup--passes-before-its-unmount-throws:",
            "Failing in the same way: undo--fails-for-it-again",
            "### unhandled--fails-on-rejection\nFailed in unhandled error:\n```\nnobody caught this",
            "Failing in the same way: render--fails-in-decorator, render--fails-in-rerender",
            "Failed to resolve import \"./does-not-exist.jsx\"",
            "Failed in timeout, step \"Wait\":",
            "The story tried to leave the page for /elsewhere",
            "## Accessibility Violations\n\n### button-name (critical)",
            "-made-by-play\n  Element: <button></button>",
            "Expected contrast ratio of 4.5:1",
            "- button-name: 1 story, such as a11y--passes-at-todo",
            "and name \"Send\"\nRoles and names:\nbutton: \"Save\"\nheading: \"Form\"\n```",
            "Text on the page: Save\n```",
        ],
    );
}

#[test]
fn one_tab_serves_file_after_file_without_a_trace() {
    let (_turn, project) = (turn(), project(VERDICTS));
    let server = Served::start(project.binary().args(["--tabs", "1"]));
    for earlier in ["Litter", "Rubbish", "Meddling"] {
        for (story, passes) in [
            ("neighbour--fails-needing-litter", false),
            ("neighbour--fails-needing-module-state", false),
            ("neighbour--passes-with-fresh-modules", true),
            ("neighbour--passes-with-fresh-private-state", true),
        ] {
            server.text("run-story-tests", json!({"files": [earlier]}));
            let answer = server.call("run-story-tests", stories(&[story]));
            assert_eq!(answer.is_error, !passes, "{story} after {earlier}: {}", answer.text);
        }
    }

    let noisy = ["render--passes-with-console-error", "cleanup--passes-as-the-last-to-unmount"];
    let noisy = server.text("run-story-tests", stories(&noisy));
    assert_has(&noisy, &["-error: Invoice is 3 days late", "-to-unmount: Its unmount threw"]);
    project.write("src/Fading.stories.jsx", FADING);
    let fading = server.error("run-story-tests", json!({"files": ["Fading"]}));
    assert_has(&fading, &["1 failed, 1 passed", "- fading--to-faint"]);
    project.write("src/Ignoring.stories.jsx", IGNORING);
    server.text("run-story-tests", stories(&["ignoring--rejects"]));

    let skipped = server
        .error("run-story-tests", stories(&["render--passes", "render--skips-without-test-tag"]));
    assert_has(&skipped, &["Incomplete: 1 passed, 1 skipped", "it lacks the `test` tag"]);
    let unchecked = server.text("run-story-tests", json!({"files": ["a11y"], "a11y": false}));
    assert_has(&unchecked, &["Passed: 8 passed", "Accessibility: not checked."]);
}

#[test]
fn without_the_addon_the_projects_axe_core_gives_the_same_verdicts() {
    let (_turn, project) = (turn(), project(VERDICTS));
    project.write(".storybook/main.js", "export default { framework: '@storybook/react-vite', stories: ['../src/A11y.stories.jsx'] };");
    let ran = run(project.binary().arg("test"));
    assert_has(
        &ran.stdout,
        &[
            "Failed: 2 failed, 6 passed",
            "Accessibility: 5 checked, 2 with violations, 1 with warnings.",
            "- a11y--fails-on-contrast",
        ],
    );
}
