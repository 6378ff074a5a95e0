//! `storybook-mcp check`.

use serde_json::{Value, json};

use super::{internal, project};
use crate::support::run;

const PAGE: &str =
    "import { Button } from '../src/Button';\nexport const a = <Button small size=\"xl\" />;\n";

#[test]
fn code_that_compiles_has_no_errors() {
    let ran = run(internal().args(["check", "src"]));
    assert!(ran.code == 0 && !ran.stdout.contains("error"), "{ran:?}");
    assert!(ran.stderr.contains("Checked"), "{ran:?}");
}

#[test]
fn errors_fail_it_as_text_and_as_json() {
    let project = project();
    project.write("app/Page.tsx", PAGE);
    let ran = run(project.binary().args(["check", "app"]));
    let message = "`size` of `Button` takes \"sm\" | \"lg\", not \"xl\".";
    assert_eq!(
        (ran.code, &*ran.stdout, &*ran.stderr),
        (
            1,
            &*format!(
                "app/Page.tsx:2:26: warning: `small` of `Button` is deprecated. Use size.\napp/Page.tsx:2:32: error: {message}\n"
            ),
            "Checked 1 element: 1 error, 1 warning.\n"
        )
    );
    let ran = run(project.binary().args(["check", "--json", "app"]));
    assert_eq!(
        serde_json::from_str::<Value>(&ran.stdout).unwrap()[1],
        json!({"file": "app/Page.tsx", "line": 2, "column": 32, "severity": "error", "component": "Button", "prop": "size", "message": message})
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_result() {
    let project = project();
    let output = |text: &str| {
        project.write("app/Page.TSX", text);
        run(project.binary().args(["check", "app"])).stdout
    };
    assert!(output(PAGE).contains(":2:32: error"));
    assert_eq!(output(&format!("\u{feff}{}", PAGE.replace('\n', "\r\n"))), output(PAGE));
}

#[test]
fn warnings_pass_and_a_broken_file_costs_only_itself() {
    let project = project();
    project.write("app/Old.tsx", PAGE.replace("xl", "lg"));
    project.write("app/dist/Built.js", PAGE);
    assert_eq!(run(project.binary().args(["check", "app"])).code, 0);

    project.write("app/Broken.tsx", "\nconst a = <b></c>;;; <");
    project.write("app/Moved.tsx", PAGE.replace("src/Button", "src/Buttons"));
    let ran = run(project.binary().args(["check", "app"]));
    for part in [
        "app/Broken.tsx:2:",
        "app/Moved.tsx:1:10: error: There is no module \"../src/Buttons\". Write `import { Button } from \"@acme/kit\"`.",
        "app/Old.tsx:2:26: warning",
    ] {
        assert!(ran.code == 1 && ran.stdout.contains(part), "no {part}: {ran:?}");
    }
}

#[test]
fn nothing_to_check_is_no_pass() {
    let project = project();
    project.write("notes/a.md", "");
    for (path, cause) in [("notes", "Nothing was checked"), ("gone", "Cannot open gone")] {
        let ran = run(project.binary().args(["check", path]));
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}
