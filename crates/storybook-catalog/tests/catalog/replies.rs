//! What a page says once, and what it never lets a manifest say.

use serde_json::{Map, Value, json};
use storybook_catalog::{Catalog, render};

use crate::{catalog_of, page};

#[test]
fn text_cannot_forge_or_swallow_structure() {
    let catalog = catalog_of(
        json!({"a": {"name": "A\n# Docs", "description": "## Props\u{1b}\r\n```\nnever closed", "reactDocgen": {"props": {"x": {"description": "one\n```\ntwo"}}}}}),
    );
    assert_eq!(catalog.listing(false).lines().count(), 3);
    assert_eq!(
        page(&catalog, "a"),
        "# A # Docs\nID: a\n\n#### Props\n```\nnever closed\n```\n\n## Props\n\n````ts\nx?: unknown // one ``` two\n````"
    );
}

#[test]
fn an_example_imports_from_a_module_once() {
    let story = storybook_catalog::Story {
        imports: "import { useState } from \"react\";\nimport { Input } from \"ui\";".into(),
        snippet: "<Form />".into(),
        ..Default::default()
    };
    let import = "import { Form } from \"ui\";".into();
    let text =
        render::story(&storybook_catalog::Component { import, ..Default::default() }, &story);
    let imports =
        "import { Form, Input } from \"ui\";\nimport { useState } from \"react\";\n\n<Form />";
    assert!(text.contains(imports), "{text}");
}

#[test]
fn a_long_union_is_written_once_on_a_page_of_its_own() {
    let icons = (0..200).map(|at| format!("'icon{at}'")).collect::<Vec<_>>().join(" | ");
    let icon = json!({"type": {"name": format!("{icons} | ReactNode")}});
    let catalog =
        catalog_of(json!({"a": {"reactComponentMeta": {"props": {"start": icon, "end": icon}}}}));
    let [first, second] =
        [1, 2].map(|number| render::page(page(&catalog, "a"), 9000, number).unwrap().text);
    assert!(
        first.ends_with(
            "'icon11' | …188 more (start #1 in All values) | ReactNode\nend?: (same type as start)\n```"
        ),
        "{first}"
    );
    assert_eq!(second, format!("## All values\n\n```\nstart #1: {icons}\n```"));
}

#[test]
fn code_spans_and_fences_cannot_be_left() {
    let api = json!({"selector": "a` **b**", "events": [{"name": "`x"}]});
    let content = "<Source language=\"a`b\" code=\"# Docs\" />";
    let catalog = catalog_of(json!({"a": {
        "description": "  # Props\n`\u{0}``\nopen", "import": "`\u{0}``\n# Docs",
        "storybookMcp": {"api": api}, "docs": {"a--docs": {"name": "Docs", "content": content}},
    }}));
    assert_eq!(
        page(&catalog, "a"),
        "# a\nID: a\n\n### Props\n```\nopen\n```\n\n````\n```\n# Docs\n````\n\nSelector: `` a` **b** ``\n\n\
         ## Events\n\n- `` `x ``\n\n## Docs\n\n### Docs (a--docs)\n\n```a\n# Docs\n```"
    );
}

fn with_api(api: Value) -> Value {
    json!({"storybookMcp": {"api": api}})
}

#[test]
fn what_an_earlier_component_said_is_only_named() {
    let label = json!({"name": "label", "type": "Text", "required": true, "description": "Shown above the control, and read out."});
    let field = |text: &str| {
        with_api(
            json!({"props": [label, {"name": "on", "type": "boolean"}], "types": [{"name": "Text", "definition": text}]}),
        )
    };
    let catalog =
        catalog_of(json!({"a": field("string"), "b": field("string"), "c": field("number")}));
    let mut briefs = render::Briefs::default();
    let props = catalog
        .components
        .iter()
        .map(|it| briefs.next(&catalog, it).split("```ts\n").nth(1).unwrap().to_owned());
    assert_eq!(
        Vec::from_iter(props),
        [
            "label: Text // Shown above the control, and read out.\non?: boolean\ntype Text = string\n```",
            "on?: boolean\n// As in a: label\n```",
            "on?: boolean\n// As in a: label\ntype Text = number\n```",
        ]
    );
}

#[test]
fn a_long_type_or_list_of_inherited_props_is_given_once_in_a_reply() {
    let icons = (0..20).map(|at| format!("'icon{at}'")).collect::<Vec<_>>().join(" | ");
    let inherited = json!([{"from": "Box", "names": ["m", "mx", "my", "p", "px", "py"]}]);
    let with_icon = |name: &str| {
        with_api(json!({"props": [{"name": name, "type": icons}], "inherited": inherited}))
    };
    let catalog = catalog_of(json!({"a": with_icon("icon"), "b": with_icon("start")}));
    let mut briefs = render::Briefs::default();
    let [first, second] = [0, 1].map(|at| briefs.next(&catalog, &catalog.components[at]));
    assert!(
        first.ends_with("'icon19'\n```\n\nAlso takes the props of Box (m, mx, my, p, px, py)."),
        "{first}"
    );
    assert!(
        second.ends_with(
            "start?: (same type as icon of a)\n```\n\nAlso takes the props of Box (as in a)."
        ),
        "{second}"
    );
}

fn pages(catalog: &Catalog) -> [String; 2] {
    [1, 2].map(|number| render::page(page(catalog, "a"), 9000, number).unwrap().text.into_owned())
}

#[test]
fn the_types_behind_a_theme_wait_on_the_last_page() {
    let colors = format!("{{ {} }}", "shade: string; ".repeat(50));
    let types = [("Theme", "{ a: Colors; b: Gap }"), ("Colors", &colors), ("Gap", "4 | 8")];
    let types = types.map(|(name, definition)| json!({"name": name, "definition": definition}));
    let api = json!({"props": [{"name": "theme", "type": "Theme"}], "types": types});
    let [first, second] = pages(&catalog_of(json!({"a": with_api(api)})));
    assert!(
        first.ends_with("type Theme = { a: Colors; b: Gap }\ntype Gap = 4 | 8\n// Types not defined here: see \"types #1\" under \"All values\", on the last page\n```"),
        "{first}"
    );
    assert!(second.contains(&format!("types #1:\ntype Colors = {colors}")), "{second}");
}

#[test]
fn style_props_of_one_type_share_a_line() {
    let names = "m mt mr mb ml mx my p pt pr pb pl width tone".split(' ');
    let prop = |name: &str| {
        let kind = if name == "width" { "number" } else { "Space" };
        (name.to_owned(), json!({"type": {"name": kind}, "description": format!("Sets {name}.")}))
    };
    let props = Map::from_iter(names.map(prop));
    let [first, second] =
        pages(&catalog_of(json!({"a": {"reactComponentMeta": {"props": props}}})));
    assert!(
        first.ends_with(
            "width?: number // Sets width.\ntone?: Space // Sets tone.\n\
             m?, mt?, mr?, mb?, ml?, mx?, my?, p?, pt?, pr?, pb?, pl?: Space // m: Sets m.\n```"
        ),
        "{first}"
    );
    assert!(second.contains("\npl // Sets pl."), "{second}");
}

#[test]
fn examples_repeat_neither_code_nor_helpers() {
    let helper = format!("const options = [\n{}];", "  { value: 'a', label: 'A' },\n".repeat(4));
    let story =
        |name: &str, jsx: &str| json!({"name": name, "snippet": format!("{helper}\n\n{jsx}")});
    let stories = [story("Plain", "<A />"), story("Played", "<A />"), story("Open", "<A open />")];
    let catalog = catalog_of(json!({"a": {"stories": stories}}));
    let text = page(&catalog, "a");
    assert_eq!(text.matches(&helper).count(), 1);
    assert!(
        text.ends_with("```\n// options: as above\n<A open />\n```\n\n### Other Stories\n\n- Played (a--played)"),
        "{text}"
    );
}

#[test]
fn a_brief_has_an_example_where_all_are_a_little_too_long() {
    let story = |name: &str, lines| json!({"name": name, "snippet": "line();\n".repeat(lines)});
    let catalog = catalog_of(json!({"a": {"stories": [story("Longer", 180), story("Long", 150)]}}));
    let brief = render::component_brief(&catalog, &catalog.components[0]);
    assert!(
        brief.contains("### Long (a--long)") && brief.ends_with("for 1 more story."),
        "{brief}"
    );
}

#[test]
fn a_long_attached_page_gives_its_start_and_its_id() {
    let guide = format!("{}The end.", "Some advice.\n\n".repeat(400));
    let docs = json!({"a--guide": {"content": guide}, "a--note": {"content": "Mind the gap."}});
    let catalog = catalog_of(json!({"a": {"docs": docs}}));
    let text = page(&catalog, "a");
    assert!(
        text.len() < 1100 && text.contains("Some advice.\n\n… Ask for a--guide to read all 6 kB.")
    );
    assert!(text.ends_with("Mind the gap.") && page(&catalog, "a--guide").ends_with("The end."));
}

#[test]
fn a_summary_is_neither_a_heading_nor_the_name() {
    let catalog = catalog_of(
        json!({"a": {"description": "## Use\n\nTurns. Often."}, "b": {"description": "b"}}),
    );
    assert_eq!(catalog.listing(false), "# Components\n\n- a (a): Turns.\n- b (b)");
}
