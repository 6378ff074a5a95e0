use serde_json::{Map, json};

use crate::support::{Folder, Mcp, Served, Stdio, published, run};

#[test]
fn every_interface_gives_the_same_text_under_both_names() {
    let folder = published();
    let text =
        Served::start(&mut folder.binary()).text("get-documentation", json!({"id": "button"}));
    insta::assert_snapshot!(text);
    assert_eq!(
        Stdio::start(&mut folder.binary()).text("docs-show", json!({"id": "Actions/Button"})),
        text
    );
    assert_eq!(
        run(folder.binary().args(["call", "docs-show", r#"{"id": "actions-button"}"#])).stdout,
        text + "\n"
    );
}

#[test]
fn misses_say_what_to_ask_instead() {
    let folder = published();
    let server = Stdio::start(&mut folder.binary());
    let errors = [
        ("get-documentation", json!({"id": "modal"})),
        ("get-documentation", json!({"name": "Button"})),
        ("get-documentation", json!({"id": 7})),
        ("get-documentation", json!({"id": "Button", "page": 2})),
        ("get-documentation-for-story", json!({"storyId": "actions-button--with-ico"})),
        ("get-documentation-for-story", json!({"componentId": "buton", "storyName": "Primary"})),
        ("get-documentation-for-story", json!({"componentId": "Button"})),
        ("search-documentation", json!({"query": ""})),
        ("get-documentaton", json!({})),
    ];
    insta::assert_snapshot!(
        errors
            .map(|(tool, arguments)| format!(
                "$ {tool} {arguments}\n{}\n",
                server.error(tool, arguments.clone())
            ))
            .join("\n")
    );
}

#[test]
fn a_story_is_found_by_id_name_or_export() {
    let folder = published();
    let server = Stdio::start(&mut folder.binary());
    let expected = "# Button - Has an icon\nStory ID: actions-button--with-icon\n\n```\nimport { Button } from \"@acme/ui\";\n\n<Button>Has an icon</Button>\n```";
    assert_eq!(
        server.text("docs-show-story", json!({"storyId": "actions-button--with-icon"})),
        expected
    );
    for name in ["Has an icon", "WithIcon"] {
        assert_eq!(
            server.text("docs-show-story", json!({"componentId": "Button", "storyName": name})),
            expected
        );
    }
}

#[test]
fn several_components_come_in_one_call_with_the_misses_first() {
    let folder = published();
    let server = Stdio::start(&mut folder.binary());
    insta::assert_snapshot!(server.text(
        "get-documentation",
        json!({"ids": ["Button", "Zeppelin", "dialog", "actions-button"]})
    ));
    assert_eq!(
        server.text("search-documentation", json!({"query": "modal"})),
        "- Dialog (overlays-dialog)"
    );
}

#[test]
fn a_component_without_an_entry_leads_to_the_stories_that_use_it() {
    let story = |name: &str, snippet: &str| json!({"name": name, "snippet": snippet});
    let manifest = json!({"components": {
        "card": {"name": "Card", "stories": [story("Plain", "<Heading1 />"), story("Other", "<Heading10 />")]},
        "headings": {"name": "Headings", "stories": [story("All", "<><Heading1>A</Heading1></>")]},
    }});
    let folder = Folder::with(&[("manifests/components.json", &manifest.to_string())]);
    let server = Stdio::start(&mut folder.binary());
    let advice =
        "Heading1 has no entry of its own, but stories use it: headings--all, card--plain.";
    assert!(server.error("get-documentation", json!({"id": "Heading1"})).contains(advice));
    assert!(server.text("search-documentation", json!({"query": "Heading1"})).starts_with(advice));
}

#[test]
fn a_deprecated_component_says_so_wherever_it_is_named() {
    let knob = json!({"name": "Knob", "reactDocgen": {"description": "Turns.\n@deprecated Use Dial."}, "stories": [{"name": "Plain"}]});
    let folder = Folder::with(&[(
        "manifests/components.json",
        &json!({"components": {"knob": knob}}).to_string(),
    )]);
    let server = Stdio::start(&mut folder.binary());
    for (tool, arguments, part) in [
        ("docs-list", json!({}), "- Knob (knob) [deprecated]: Turns."),
        ("search-documentation", json!({"query": "knob"}), "[deprecated]"),
        ("docs-show", json!({"id": "knob"}), "**Deprecated:** Use Dial."),
        ("docs-show", json!({"ids": ["knob", "Knob"]}), "**Deprecated:** Use Dial."),
        ("docs-show-story", json!({"storyId": "knob--plain"}), "**Deprecated:** Use Dial."),
        ("check-usage", json!({"code": "<Knob />"}), "is deprecated. Use Dial."),
    ] {
        let text = server.text(tool, arguments);
        assert!(text.contains(part), "{tool}: {text}");
    }
}

#[test]
fn pages_without_a_components_manifest_are_served_by_every_tool() {
    let docs = json!({"v": 0, "docs": {"theming--docs": {"title": "Theming", "content": "Set the palette."}}});
    let folder = Folder::with(&[("manifests/docs.json", &docs.to_string())]);
    let server = Stdio::start(&mut folder.binary());
    let line = "- Theming (theming--docs): Set the palette.";
    assert!(server.text("docs-list", json!({"withStoryIds": true})).ends_with(line));
    assert_eq!(server.text("search-documentation", json!({"query": "palette"})), line);
    assert!(server.text("docs-show", json!({"id": "theming"})).ends_with("Set the palette."));
    assert!(server.error("docs-show", json!({"id": "Button"})).contains("not found"));
    assert!(
        server
            .error("docs-show-story", json!({"storyId": "theming--docs"}))
            .contains("is a docs page")
    );
}

#[test]
fn long_replies_are_paged_and_nothing_is_lost() {
    let props = Map::from_iter((0..900).map(|at| {
        (format!("prop{at}x"), json!({"description": "Long enough to need several pages."}))
    }));
    let stories = Vec::from_iter(
        (0..60)
            .map(|at| json!({"name": format!("Story{at}x"), "snippet": "long();\n".repeat(3000)})),
    );
    let mut components = Map::from_iter(
        (0..900).map(|at| (format!("group-part{at}x"), json!({"name": format!("Part{at}")}))),
    );
    components.insert(
        "general-button".into(),
        json!({"name": "Button", "reactDocgen": {"props": props}, "stories": stories}),
    );
    let folder = Folder::with(&[(
        "manifests/components.json",
        &json!({"v": 0, "components": components}).to_string(),
    )]);
    let server = Served::start(&mut folder.binary());

    let all_pages = |tool: &str, mut arguments: serde_json::Value| {
        let mut all = String::new();
        for page in 1.. {
            arguments["page"] = json!(page);
            let text = server.text(tool, arguments.clone());
            assert!(text.len() <= 16_000 && text.matches("```").count().is_multiple_of(2));
            all += &text;
            if !text.contains(&format!("\"page\": {}", page + 1)) {
                assert!(page > 1 && text.ends_with("the last."));
                break;
            }
        }
        all
    };
    let (list, button) =
        (all_pages("docs-list", json!({})), all_pages("docs-show", json!({"id": "button"})));
    assert!(
        (0..900).all(
            |at| list.contains(&format!("part{at}x")) && button.contains(&format!("prop{at}x"))
        )
    );
    assert!((0..60).all(|at| button.contains(&format!("Story{at}x"))));
    assert_eq!(
        all_pages("docs-show-story", json!({"componentId": "button", "storyName": "Story7x"}))
            .matches("long();")
            .count(),
        3000
    );
}
