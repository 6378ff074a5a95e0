use serde_json::json;

use crate::{catalog_of, page};

#[track_caller]
fn check(mdx: &str, markdown: &str) {
    assert_eq!(convert(mdx), markdown);
    assert_eq!(convert(&format!("\u{feff}{}", mdx.replace('\n', "\r\n"))), markdown);
}

pub(crate) fn convert(mdx: &str) -> String {
    let stories = |id: &str| json!([{"id": format!("{id}--with-icon"), "name": "Renamed", "snippet": "<Tag icon />"}]);
    let catalog = catalog_of(json!({
        "tag": {"path": "./src/Tag.stories.tsx", "stories": stories("tag"), "docs": {"tag--docs": {"name": "Docs", "path": "./src/Tag.mdx", "content": mdx}}},
        "pin": {"path": "./lib/Pin.stories.tsx", "stories": stories("pin")},
    }));
    page(&catalog, "tag--docs").trim_start_matches("# Docs\nID: tag--docs").trim_start().to_owned()
}

#[test]
fn doc_blocks_are_resolved_or_dropped() {
    check(
        "import * as S from './Tag.stories';\nimport * as Pin from '../lib/Pin.stories';\n\n<Meta of={S} />\n\n<Title />\n\n# Use\n\n<Canvas of={S.WithIcon} />\n<Story of={Pin.WithIcon} />\n<Source of={S.WithIcon} />\n\n# Props\n\n<Controls />",
        "## Use\n\nStory: tag--with-icon\n\nStory: pin--with-icon\n\n```\n<Tag icon />\n```",
    );
    check(
        "<Source language=\"css\" code={`a { content: \"}\" }`} />",
        "```css\na { content: \"}\" }\n```",
    );
    check(
        "<ColorPalette>\n  <ColorItem title=\"Brand\" colors={['#f00']} />\n</ColorPalette>",
        "- Brand: ['#f00']",
    );
}

#[test]
fn html_becomes_markdown() {
    check(
        "<h2>Keys</h2>\n\n<ul>\n  <li>Press <kbd>Esc</kbd></li>\n  <li>See <a href=\"?path=/docs/pin--docs\">Pin</a></li>\n</ul>\n\n<table>\n  <tr><th>A</th><th>B</th></tr>\n  <tr><td>x|y</td><td><b>z</b></td></tr>\n</table>",
        "### Keys\n\n- Press `Esc`\n- See [Pin](pin--docs)\n\n| A | B |\n|-|-|\n| x\\|y | **z** |",
    );
}

#[test]
fn code_is_kept_and_scripts_are_not() {
    check(
        "export const Demo = () => {\n  const a = \"}\";\n\n  return <p>It's</p>;\n};\n\n{/* note */}\n\n1. Install:\n\n   ```js\n   import { Tag } from 'ui';\n   ```\n2. Use `<Tag>`",
        "1. Install:\n\n   ```js\n   import { Tag } from 'ui';\n   ```\n2. Use `<Tag>`",
    );
}

#[test]
fn what_only_a_browser_can_fill_in_is_counted() {
    check(
        "Tokens:\n\n<ul>{tokens.map((t) => <li>{t}</li>)}</ul>\n\n## <T k=\"title\" />\n\n<Callout title=\"Careful\">Mind the gap.</Callout>",
        "Tokens:\n\nCareful\n\nMind the gap.\n\n> Left out: 2 parts that are computed when the page renders.",
    );
}

#[test]
fn a_page_that_cannot_be_parsed_is_still_shown() {
    assert!(convert("Text <div> never closed").ends_with("```mdx\nText <div> never closed\n```"));
}
