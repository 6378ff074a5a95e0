//! `match-design` against the internal Storybook's source.

use std::{process::Command, thread};

use serde_json::{Value, json};

use super::Desk;
use crate::support::{Mcp, Stdio, repository};

const FORM: &str = r#"<div
  className="flex flex-col gap-[var(--Spacing-4)] bg-[var(--Paper)]"
  data-hint-design-component="Card[Elevated=on]"
  data-hint-variable-mode="Theme=Dark"
  data-hint-id="1:1"
>
  <div data-hint-design-component="InputField[Type=Email][Show hint=off][Label=Email][Hint=Hidden]" data-hint-id="1:2">
    <span className="text-[var(--Color-Text)]">Email</span>
  </div>
  <div data-hint-design-component="Alert[Status=Error][Close button=on][Title=Not saved]" data-hint-id="1:3">
    <span>Not saved</span>
    <span>Try again.</span>
  </div>
  <div data-hint-design-component="Button[Type=Primary][Size=Huge][State=Disabled]" data-hint-id="1:4">
    <span>Save</span>
  </div>
  <div data-hint-design-component="Tag" data-hint-id="1:5"><span>New</span></div>
  <div className="border-[var(--Lime)]" data-hint-design-component="Rating[Stars=4]" data-hint-id="1:6"></div>
</div>"#;

fn on_the_example(desk: &Desk) -> Command {
    let mut command = desk.binary();
    command.arg("--source").arg(repository("apps/internal-storybook"));
    command
}

fn instance(hint: &str) -> String {
    format!(r#"<div data-hint-design-component="{hint}"></div>"#)
}

#[test]
fn a_selection_becomes_components_props_and_tokens() {
    let desk = Desk::new();
    let client = Stdio::start(&mut on_the_example(&desk));
    let tokens = json!({
        "--Spacing-4": { "kind": "number", "value": "16px" },
        "--Paper": { "kind": "color", "value": { "Theme:Light": "#FFF", "Theme:Dark": "#172033" } },
        "--Color-Text": { "kind": "color", "value": "#111111" },
        "--Lime": { "kind": "color", "value": "#00FF00" },
    });
    let payload = json!({ "payload": { "lang": "jsx", "code": FORM, "tokens": tokens } });
    let (call, answer) =
        desk.figma().reply(&client, "match-design", json!({ "nodeId": "1:1" }), payload);
    assert_eq!((&*call.name, call.args), ("get_code", json!({ "nodeId": "1:1" })));
    insta::assert_snapshot!(answer.text, @r#"
    Matched 5 of 6 instances and 3 of 4 variables.

    ```js
    import { Card, TextField, Alert, Button, Tag } from "@acme/ui";
    ```

    ## Components
    - Card 1:1 → `<Card elevated />` (high; id: layout-card)
    - InputField 1:2 in Card → `<TextField type="email" label="Email" />` (medium: a synonym of its name, and properties agree; id: forms-textfield)
    - Alert 1:3 in Card → `<Alert title="Not saved" dismissible tone="danger">Try again.</Alert>` (high; id: feedback-alert)
      - inferred: dismissible from Close button=on (medium); tone from Status=Error (medium)
      - check: `Alert` needs `onDismiss` (() => void) with `dismissible=true`. Add it
    - Button 1:4 in Card → `<Button variant="primary" disabled>Save</Button>` (high; id: actions-button)
      - inferred: variant from Type=Primary (medium); disabled from State=Disabled (medium)
      - not mapped: Size=Huge: `size` takes "sm" | "md" | "lg"
    - Tag 1:5 in Card → `<Tag text="New" />` (high; id: feedback-tag)
      - inferred: text from its text (medium)
      - check: `Tag` is deprecated. Use `Badge`, which takes a tone

    ## Tokens
    - --Spacing-4 → `var(--space-4)` (medium: value, and part of the name)
    - --Paper → `var(--color-surface)` (medium: value in each theme)
    - --Color-Text → `var(--color-text)` (medium: name, but it is #0f172a, and Figma has #111111)

    ## Modes
    - Theme=Dark → theme `dark`

    ## No match
    - Rating 1:6 in Card: no such component
    - --Lime: no token has this name or the value #00FF00
    "#);

    let given = client.text("match-design", json!({ "markup": FORM, "tokens": tokens }));
    assert_eq!(given, answer.text, "given markup needs no extension");
}

#[test]
fn a_large_selection_is_fetched_in_pieces_and_what_is_missing_is_said() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    let shell = |ids: &str| format!("<div>{{/* omitted direct children: {ids} */}}</div>");
    let text = thread::scope(|scope| {
        let text = scope.spawn(|| client.text("match-design", json!({})));
        let plugin = json!({ "plugin": "Acme" });
        for (node, outcome, content) in [
            (Value::Null, "payload", json!({ "code": shell("1:2,1:3,1:4") })),
            (json!("1:2"), "payload", json!({ "code": shell("I1:5;6:7"), "codegen": plugin })),
            (json!("I1:5;6:7"), "payload", json!({ "code": instance("Button") })),
            (json!("1:3"), "error", json!({ "message": "Too large." })),
            (
                json!("1:4"),
                "payload",
                json!({ "code": instance("Button"), "warnings": [{ "type": "depth-cap" }] }),
            ),
        ] {
            let call = figma.next_call();
            assert_eq!(call.args["nodeId"], node);
            let result = json!({ "type": "toolResult", "id": call.id, outcome: content });
            figma.runtime.block_on(figma.extension.send(result));
        }
        text.join().unwrap()
    });
    for expected in [
        "Matched 2 of 2 instances",
        "Node 1:3 is left out: Too large.",
        "\"Acme\" is on",
        "deepest layers",
    ] {
        assert!(text.contains(expected), "{expected} is not in:\n{text}");
    }
    let text = client.text("match-design", json!({ "markup": shell("1:2,1:3") }));
    assert!(text.contains("call again with each nodeId: 1:2,1:3"), "{text}");
}

#[test]
fn the_overrides_file_pins_a_mapping() {
    let desk = Desk::new();
    let markup = json!({ "markup": instance("Launcher") });
    let with = |design: Value| {
        desk.folder
            .write("storybook-mcp.json", format!("\u{feff}{}\r\n", json!({ "design": design })));
        Stdio::start(&mut desk.binary()).call("match-design", markup.clone())
    };
    assert!(with(json!({})).text.contains("- Launcher: no such component"));
    let pinned = with(json!({ "components": { "Launcher": "Button" } })).text;
    assert!(pinned.contains("- Launcher → `<Button />` (pinned; id: button)"), "{pinned}");
    let broken = with(json!({ "components": { "Launcher": { "componnet": "Button" } } }));
    assert!(broken.is_error && broken.text.contains("components.Launcher"), "{}", broken.text);
}

#[test]
fn a_long_report_is_paged_and_bad_markup_is_refused() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let markup: String = (0..600).map(|n| instance(&format!("Widget{n}"))).collect();
    let pages =
        [1, 2].map(|page| client.text("match-design", json!({ "markup": markup, "page": page })));
    assert!(pages.iter().all(|page| page.len() <= 16_000));
    assert!(pages[0].contains("Page 1 of 2") && pages[1].contains("- Widget599:"));

    assert!(
        client
            .error("match-design", json!({ "markup": "<p>".repeat(300) }))
            .contains("levels deep")
    );
    assert!(
        client
            .error("match-design", json!({ "markup": "<p>", "nodeId": "1:1" }))
            .contains("not both")
    );
}
