//! Screenshots and inspection.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::fixture::{INTERNAL, assert_has, built, project, stories, turn};
use crate::support::{Mcp, Served};

const ODD_STORIES: &str = "import { IconButton } from './index'; export default { title: 'Odd' };
export const Throws = { render: () => { throw new Error('render broke'); } };
export const FailsInPlay = { render: () => <p>Seen</p>, play: () => { throw new Error('play broke'); } };
export const Empty = { render: () => null };
export const Tall = { render: () => <div style={{ width: 100, height: 9000, background: 'teal' }} /> };
const Form = () => <IconButton label='' icon='x' />;
export const Nameless = { render: () => <Form /> };
export const Noisy = {
  render: () => <img src='/missing.png' alt='Logo' />,
  play: () => { console.warn('Mind %s', 'the gap', { half: '\\ud83d' }); },
};
";

/// The PNG of a result, and its width and height.
fn image(result: &Value) -> Option<(Vec<u8>, [u32; 2])> {
    let block = result["content"].as_array()?.iter().find(|block| block["type"] == "image")?;
    assert_eq!(block["mimeType"], "image/png");
    let png = BASE64_STANDARD.decode(block["data"].as_str()?).unwrap();
    let size = [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
    Some((png, size))
}

#[test]
fn pictures_are_cropped_and_follow_props_globals_and_viewport() {
    let (built, _turn) = (built(), turn());
    let server = Served::start(&mut built.binary());
    let shoot = |arguments| image(&server.call("screenshot-stories", arguments).result).unwrap();
    let card = |mut story: Value| {
        story["storyId"] = json!("layout-card--body-only");
        json!({"stories": [story]})
    };

    let (light, [width, height]) = shoot(card(json!({})));
    assert_eq!(width, 640 + 2 * 16, "the card and a margin");
    let (dark, dark_size) = shoot(card(json!({"globals": {"theme": "dark"}})));
    assert!(dark != light && dark_size == [width, height]);
    assert!(shoot(card(json!({"props": {"children": "Größe: a@b.c! ".repeat(60)}}))).1[1] > height);
    assert!(shoot(card(json!({}))).0 == light, "overrides do not outlast their call");
    for (viewport, width) in [("375x667", 375), ("mobile1", 320)] {
        assert_eq!(
            shoot(
                json!({"stories": [{"storyId": "layout-card--body-only"}], "viewport": viewport})
            )
            .1[0],
            width
        );
    }
    assert_has(
        &server.error("screenshot-stories", json!({"stories": [{}], "viewport": "0x9999"})),
        &["375x667"],
    );
    assert_has(
        &server.text("screenshot-stories", card(json!({"globals": {"theme": "drak"}}))),
        &["takes: light, dark"],
    );

    let sheet = server.call(
        "screenshot-stories",
        stories(&["layout-card--body-only", "data-table--invoices", "data-table--nope"]),
    );
    assert!(sheet.is_error && image(&sheet.result).unwrap().1[1] > 2 * height);
    assert_has(
        &sheet.text,
        &["data-table--invoices: 672x", "Story not found: \"data-table--nope\""],
    );
}

#[test]
fn inspection_gives_the_tree_the_html_and_an_elements_styles() {
    let (built, _turn) = (built(), turn());
    let server = Served::start(&mut built.binary());
    let page = server.text("inspect-story", json!({"storyId": "pages-settings--saving"}));
    assert_has(
        &page,
        &[
            "  - heading \"Notifications\" [level=2]",
            "  - combobox \"Digest\" value=\"Every week\" [expanded=false]",
            "  - switch \"Tell me about mentions\" [checked]",
            "<strong>Settings saved</strong>",
        ],
    );
    let unplayed =
        server.text("inspect-story", json!({"storyId": "pages-settings--saving", "play": false}));
    assert!(!unplayed.contains("Settings saved"));

    let dialog = json!({"storyId": "overlays-dialog--confirm", "selector": "dialog", "props": {"title": "a < b"}});
    assert_has(
        &server.text("inspect-story", dialog),
        &["1 match.", "box: 420x", "padding: 24px", "a &lt; b</h2>"],
    );
    let token =
        json!({"storyId": "actions-button--sizes", "selector": "button", "styles": ["--space-2"]});
    assert_has(&server.text("inspect-story", token), &["3 matches.", "\n  --space-2: 8px\n"]);
    let invalid = json!({"storyId": "actions-button--sizes", "selector": "a[["});
    assert_has(&server.error("inspect-story", invalid), &["not a valid CSS selector"]);
}

#[test]
fn a_comparison_shows_an_edit_and_a_broken_story_gives_its_error() {
    let (_turn, project) = (turn(), project(INTERNAL));
    project.write("src/Odd.stories.tsx", ODD_STORIES);
    let server = Served::start(&mut project.binary());
    let compare = || {
        server.call(
            "screenshot-stories",
            json!({"stories": [{"storyId": "actions-button--loading"}], "compare": true}),
        )
    };
    assert_has(&compare().text, &["No earlier shot"]);
    assert_has(&compare().text, &["Unchanged"]);
    project.write("src/components/Button/Button.css", ".button { width: 300px; height: 50px; }");
    let changed = compare();
    assert_has(&changed.text, &["332x82 px. Changed: ", " It was "]);
    assert!(image(&changed.result).unwrap().1[0] > 2 * 332, "before, after and the changes");

    let shoot = |id| server.call("screenshot-stories", stories(&[id]));
    let throws = shoot("odd--throws");
    assert!(throws.is_error && image(&throws.result).is_none());
    assert_has(&throws.text, &["render broke", "at src/Odd.stories.tsx:2:"]);
    let fails_in_play = shoot("odd--fails-in-play");
    assert!(image(&fails_in_play.result).is_some() && fails_in_play.text.contains("play broke"));
    assert_has(&shoot("odd--empty").text, &["rendered nothing visible"]);
    let tall = shoot("odd--tall");
    assert_has(&tall.text, &["The story is 132x9032; only its first 4000", "shrunk"]);
    assert_eq!(image(&tall.result).unwrap().1[1], 1568);

    let nameless = server.call("run-story-tests", stories(&["odd--nameless"])).text;
    assert_has(&nameless, &["button-name", "IconButton in Form"]);

    let noisy = server.text("inspect-story", json!({"storyId": "odd--noisy"}));
    assert_has(&noisy, &["- warn: Mind the gap {\"half\"", "- GET /missing.png: 404"]);
}
