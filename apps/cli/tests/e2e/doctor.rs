use serde_json::Value;

use crate::support::{Folder, Ran, Served, published, run};

fn project() -> Folder {
    Folder::with(&[
        (
            ".storybook/main.ts",
            "export default { framework: '@storybook/react-vite', stories: ['../*.stories.tsx'] };",
        ),
        ("Button.tsx", "export const Button = (props: { label: string }) => <button />;"),
        (
            "Button.stories.tsx",
            "import { Button } from './Button';\nexport default { component: Button };\nexport const Basic = {};",
        ),
    ])
}

fn doctor(folder: &Folder, arguments: &[&str]) -> Ran {
    run(folder
        .binary()
        .env("HOME", folder.path())
        .env_remove("XDG_CONFIG_HOME")
        .arg("doctor")
        .args(arguments))
}

/// The exit code, and one subject's finding on a line.
fn finding(folder: &Folder, arguments: &[&str], subject: &str) -> (i32, String) {
    let ran = doctor(folder, &[arguments, &["--json"]].concat());
    let findings: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    let found = findings
        .iter()
        .find(|finding| finding["subject"] == subject)
        .unwrap_or_else(|| panic!("{}", ran.stdout));
    (
        ran.code,
        format!(
            "{}: {} {}",
            found["health"].as_str().unwrap(),
            found["summary"].as_str().unwrap(),
            found["details"]
        ),
    )
}

#[test]
fn a_healthy_project_has_nothing_to_fix() {
    let folder = project();
    folder.write("node_modules/storybook/package.json", r#"{"version": "11.1.2"}"#);
    run(folder.binary().args(["init", "--client=cursor"]));
    let ran = doctor(&folder, &[]);
    assert!(
        ran.code == 0 && ran.stdout.lines().all(|line| line.starts_with("ok ")),
        "{}",
        ran.stdout
    );
    for part in [
        "(@storybook/react-vite)",
        "1 story",
        "known for 1 of 1 component",
        "11.1.2 is installed",
        "browser",
        "cursor",
    ] {
        assert!(ran.stdout.contains(part), "no {part:?} in {}", ran.stdout);
    }
}

#[test]
fn each_fault_comes_with_its_place_or_its_fix() {
    let folder = project();
    folder.write("Button.tsx", "import type { Base } from 'missing-kit';\nexport const Button = (props: Base) => <button />;");
    folder.write("Broken.stories.tsx", "export default {};\nexport const = 1;");
    let another = published();
    let running = Served::start(&mut another.binary());
    let (other_storybook, no_storybook) = (
        format!("--storybook-url={}", running.at("/")),
        format!("--storybook-url={}", running.at("/nothing/")),
    );
    for (arguments, subject, code, health, part) in [
        (&[][..], "source local", 0, "warning", "Broken.stories.tsx:2:"),
        (&[], "props local", 0, "warning", "missing-kit"),
        (&[], "storybook", 0, "warning", "npm install"),
        (&[], "agents", 0, "warning", "storybook-mcp init"),
        (&[&*other_storybook], "storybook", 0, "warning", "packages/ui/Button.stories.tsx"),
        (&[&*no_storybook], "storybook", 1, "error", "Nothing usable at"),
        (&["--browser=no-such-browser"], "browser", 1, "error", "--browser"),
        (
            &["--source=.", &format!("--source=brand={}", running.at("/nothing/"))],
            "source brand",
            1,
            "error",
            "Found no",
        ),
        (&["--source=no-such-folder"], "options", 1, "error", "no-such-folder"),
    ] {
        let (actual, text) = finding(&folder, arguments, subject);
        assert!(
            actual == code && text.starts_with(health) && text.contains(part),
            "{arguments:?}: {actual} {text}"
        );
    }
    folder
        .write(".storybook/main.ts", "export default { stories: ['../elsewhere/*.stories.tsx'] };");
    assert!(finding(&folder, &[], "source local").1.starts_with("error: No stories"));
}
