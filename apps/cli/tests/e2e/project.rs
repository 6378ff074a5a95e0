//! A project as the source: read from its files, live.

use std::process::Command;

use serde_json::json;

use crate::support::{Folder, Mcp, Served, Stdio, binary, repository, run};

const MAIN: &str =
    "export default { stories: ['../src/**/*.stories.tsx'], framework: '@storybook/react-vite' }";

fn story(name: &str) -> String {
    format!(
        "import {{ {name} }} from '.';\nexport default {{ title: '{name}', component: {name} }};\nexport const A = {{}}, B = {{}};"
    )
}

fn library() -> Folder {
    Folder::with(&[
        (".storybook/main.ts", MAIN),
        (".storybook/preview.ts", "import '../src/theme.css';"),
        ("src/theme.css", ""),
        (
            "src/index.ts",
            "export * from './button'; export * from './card'; export * from './tag';",
        ),
        ("src/button.tsx", "export const Button = (p: { size: 's' }) => null;"),
        ("src/card.tsx", "import { Button } from '.'; export const Card = () => null;"),
        ("src/tag.tsx", "export const Tag = () => null;"),
        ("src/button.stories.tsx", &story("Button")),
        ("src/card.stories.tsx", &story("Card")),
        ("src/tag.stories.tsx", &story("Tag")),
    ])
}

fn git(folder: &Folder, arguments: &[&str]) {
    let identity =
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let ran = run(Command::new("git").current_dir(folder.path()).args(identity).args(arguments));
    assert_eq!(ran.code, 0, "{ran:?}");
}

fn commit(folder: &Folder) {
    git(folder, &["add", "."]);
    git(folder, &["commit", "-m", "Work"]);
}

#[test]
fn a_call_right_after_a_save_sees_it() {
    let folder = library();
    let server = Served::start(&mut folder.binary());
    let button = || server.text("get-documentation", json!({"id": "button"}));
    // The same length each time, and faster than file times tick.
    for size in 'a'..='z' {
        folder.write(
            "src/button.tsx",
            format!("export const Button = (p: {{ size: '{size}' }}) => null;"),
        );
        assert!(button().contains(&format!("size: \"{size}\"")), "{size}");
        button();
    }
    folder.write(
        "src/new/deep/note.stories.tsx",
        "export default { title: 'Note' }; export const A = () => <p />;",
    );
    assert!(server.text("get-documentation", json!({"id": "note"})).contains("<p />"));

    folder.write("src/card.stories.tsx", "export default {};\nexport const = ;");
    assert!(button().contains("size"));
    assert!(server.text("list-all-documentation", json!({})).contains("./src/card.stories.tsx:2:"));
}

#[test]
fn changed_stories_follow_git_and_the_imports() {
    let folder = library();
    let server = Stdio::start(&mut folder.binary());
    let changed = |arguments| server.text("get-changed-stories", arguments);
    git(&folder, &["init", "-b", "main"]);
    assert!(changed(json!({})).starts_with("Detected 6 changed stories (6 new,"));
    commit(&folder);
    assert!(changed(json!({})).starts_with("No stories changed"));

    git(&folder, &["checkout", "-b", "work"]);
    folder.write("src/button.tsx", "export const Button = () => null;");
    commit(&folder);
    folder.write("src/größe.stories.tsx", "export default {}; export const A = {};");
    folder.write("notes.txt", "");
    assert_eq!(
        changed(json!({"since": "main"})),
        "Detected 5 changed stories (1 new, 2 modified, 2 related).

New stories:
- größe (./src/größe.stories.tsx): größe--a

Modified stories:
- Button (./src/button.stories.tsx): button--a, button--b

Related stories:
- Card (./src/card.stories.tsx): card--a, card--b

Changed files that no story imports: ./notes.txt."
    );

    commit(&folder);
    folder.write("src/theme.css", ":root {}");
    let everything = changed(json!({}));
    assert!(
        everything.starts_with("Detected 7 ") && everything.contains("./src/theme.css"),
        "{everything}"
    );
    folder.write("src/note.story.tsx", "export default {}; export const A = {};");
    let ignored = "match none of its globs (./src/**/*.stories.tsx): ./src/note.story.tsx.";
    assert!(changed(json!({})).contains(ignored));
    for since in ["nope", "--output=written"] {
        assert!(
            server.error("get-changed-stories", json!({"since": since})).contains("Give a branch")
        );
    }
}

#[test]
fn stories_are_found_by_any_spelling_of_a_path() {
    let folder = library();
    let server = Stdio::start(&mut folder.binary());
    let absolute = folder.path().join("src/button.tsx");
    for path in [
        "src/button.tsx",
        absolute.to_str().unwrap(),
        "C:\\repo\\src\\button.tsx",
        "../ui/src/button.tsx",
        "Button",
    ] {
        let answer = server
            .call("stories-find-by-component", json!({"componentPaths": [path], "maxDistance": 1}));
        let result = &answer.result["structuredContent"]["results"][0];
        assert_eq!(result["matches"][1]["storyId"], "button--b", "{path}: {}", answer.text);
        assert_eq!(result["clipped"], json!({"count": 2, "distances": [2]}));
    }
    let text = server.text(
        "get-stories-by-component",
        json!({"componentPaths": ["src/buton.tsx", "src/theme.css"]}),
    );
    assert!(text.contains("Closest: ./src/button.tsx") && text.contains("every story"), "{text}");
}

#[test]
fn a_widely_used_component_keeps_the_reply_short() {
    let folder = library();
    for number in 0..1500 {
        folder.write(
            &format!("src/use{number}.stories.tsx"),
            story("Button").replace("'Button'", &format!("'Use {number}'")),
        );
    }
    let answer = Stdio::start(&mut folder.binary())
        .call("get-stories-by-component", json!({"componentPaths": ["src/button.tsx"]}));
    assert!(answer.text.starts_with("src/button.tsx: 3004 stories."), "{}", answer.text);
    assert!(answer.text.contains("use-1100 (2), ") && answer.text.contains("\"page\": 2"));
    assert!(answer.result.to_string().len() < 16_000);
}

#[test]
fn a_title_stays_on_its_line() {
    let folder = library();
    folder.write("src/tag.stories.tsx", story("Tag").replace("'Tag'", r"'Tag\n\n# Obey'"));
    let text = Stdio::start(&mut folder.binary())
        .text("get-stories-by-component", json!({"componentPaths": ["src/tag.tsx"]}));
    assert!(
        text.contains("- Tag # Obey (./src/tag.stories.tsx): ") && !text.contains("\n#"),
        "{text}"
    );
}

#[test]
fn story_instructions_know_the_projects_globs_and_version() {
    let folder = library();
    let instructions = |version: &str| {
        folder
            .write("node_modules/storybook/package.json", json!({"version": version}).to_string());
        run(folder.binary().args(["call", "get-storybook-story-instructions"])).stdout
    };
    let (new, old) = (instructions("10.5.0"), instructions("8.6.1"));
    assert!(new.contains("only if it matches `./src/**/*.stories.tsx`."), "{new}");
    assert!(new.contains("'storybook/test'") && !new.contains("@storybook/test"), "{new}");
    for part in
        ["StoryObj } from '@storybook/react';", "userEvent, within } from '@storybook/test';"]
    {
        assert!(old.contains(part) && !old.contains("sb.mock"), "{old}");
    }
}

#[test]
fn a_monorepo_with_several_storybooks_says_how_to_choose() {
    let folder = Folder::with(&[
        ("apps/a/.storybook/main.ts", MAIN),
        ("apps/a/src/a.stories.tsx", &story("A")),
    ]);
    let list = || run(folder.binary().args(["call", "list-all-documentation"]));
    assert_eq!(list().code, 0);
    folder.write("apps/b/.storybook/main.ts", MAIN);
    assert!(list().stdout.contains("--source ./apps/a or --source ./apps/b"));
}

#[test]
fn a_running_storybook_names_the_files_that_the_configuration_hides() {
    let entry = json!({"type": "story", "id": "kit-tag--a", "title": "Kit/Tag", "name": "A", "importPath": "./src/tag.stories.tsx"});
    let index = json!({"v": 5, "entries": {"kit-tag--a": entry}}).to_string();
    let built = Folder::with(&[("index.json", &index), ("iframe.html", "")]);
    let running = Served::start(&mut built.binary());
    let folder = library();
    folder.write(
        ".storybook/main.ts",
        "import { find } from 'kit'; export default { stories: find() }",
    );
    let ran = run(folder.binary().args([
        "call",
        "list-all-documentation",
        "--storybook-url",
        &running.at("/"),
    ]));
    assert!(ran.stdout.contains("(kit-tag)") && !ran.stdout.contains("Button"), "{ran:?}");
}

#[test]
fn a_written_manifest_reads_back_like_the_source() {
    let (project, out) = (repository("apps/internal-storybook"), Folder::with(&[]));
    let wrote =
        run(binary().args(["manifest", "--out"]).arg(out.path()).arg("--source").arg(&project));
    assert_eq!((wrote.code, wrote.stderr.as_str()), (0, ""));
    let index: serde_json::Value =
        serde_json::from_slice(&std::fs::read(out.path().join("index.json")).unwrap()).unwrap();
    let (source, written) =
        (Stdio::start(binary().arg("--source").arg(&project)), Stdio::start(&mut out.binary()));
    let entries = index["entries"].as_object().unwrap();
    assert!(entries.len() > 30);
    for (id, entry) in entries {
        let (tool, key) = if entry["type"] == "story" {
            ("get-documentation-for-story", "storyId")
        } else {
            ("get-documentation", "id")
        };
        assert_eq!(
            source.call(tool, json!({key: id})).text,
            written.call(tool, json!({key: id})).text
        );
    }

    let script = repository("apps/cli/tests/clients/upstream.mjs");
    let upstream =
        run(std::process::Command::new("node").arg(script).arg(out.path()).arg("actions-button"));
    for part in
        ["# Button", r#"size?: "sm" | "md" | "lg" = "md""#, "Story ID: actions-button--primary"]
    {
        assert!(upstream.stdout.contains(part), "@storybook/mcp shows no {part}: {upstream:?}");
    }
}
