//! Figma instances in, lines of the report out.

use design_match::{Codebase, Design, Pins, report};
use serde_json::{Value, json};
use storybook_catalog::{
    Api, Catalog, Component, Contents, Inherited, Prop, Story, tokens::TokenReader,
};

/// `props` is like a TypeScript interface's body.
fn component(title: &str, name: &str, props: &str) -> Component {
    let prop = |text: &str| {
        let (name, type_text) = text.trim().split_once(": ")?;
        let (required, name) = (!name.ends_with('?'), name.trim_end_matches('?').into());
        Some(Prop { name, type_text: type_text.into(), required, ..Prop::default() })
    };
    Component {
        id: title.to_lowercase().replace(['/', ' '], "-"),
        name: name.into(),
        title: title.into(),
        import: format!("import {{ {}, Other }} from '@acme/ui';", name.split('.').next().unwrap()),
        api: Api {
            props: props.split(';').filter_map(prop).collect(),
            exhaustive: true,
            ..Api::default()
        },
        ..Component::default()
    }
}

fn over(element: &str, mut component: Component) -> Component {
    component.api.inherited =
        vec![Inherited { element: Some(element.into()), ..Default::default() }];
    component
}

fn catalog(framework: &str, components: Vec<Component>) -> Catalog {
    let components = components.into_iter().map(Into::into).collect();
    Catalog::new(Contents { components, framework: framework.into(), ..Contents::default() })
}

fn acme() -> Catalog {
    let button = "variant?: 'primary' | 'secondary' | 'danger'; size?: 'sm' | 'md' | 'lg'; \
        loading?: boolean; icon?: ReactNode";
    let field = "label: string; hint?: string; error?: string; type?: 'text' | 'password'";
    let card = Component {
        subcomponents: vec![
            component("", "Card.Header", "title: string"),
            component("", "Ribbon", ""),
        ],
        ..component("Layout/Card", "Card", "elevated?: boolean; children: ReactNode")
    };
    let components = vec![
        over("button", component("Actions/Button", "Button", button)),
        component("Actions/IconButton", "IconButton", "label: string; size?: 'sm' | 'lg'"),
        over("input", component("Forms/TextField", "TextField", field)),
        component("Forms/Switch", "Switch", "label: string; isChecked?: boolean"),
        component("Forms/Search", "Search", "aria-label: string"),
        component("Media/Icon", "Icon", "name: 'check' | 'arrow-left'; size?: 16 | 24"),
        component("Layout/Header", "Header", ""),
        component(
            "Layout/Stack",
            "Stack",
            "gap?: '1.5' | '15'; pad?: 'xl' | '2xl'; tone?: 'default' | 'quiet'",
        ),
        component("Data/Table", "Table", ""),
        card,
    ];
    catalog("@storybook/react-vite", components)
}

/// `Name[Key=Value]|first text|second text` as the extension would send it.
fn instance(spec: &str, inside: &str) -> String {
    let spec = spec.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    let mut parts = spec.split('|');
    let hint = parts.next().unwrap();
    let texts: String = parts.map(|text| format!("<span>{text}</span>")).collect();
    format!(r#"<div data-hint-design-component="{hint}">{texts}{inside}</div>"#)
}

fn run(catalog: &Catalog, pins: Value, markup: &str) -> String {
    let pins: Pins = serde_json::from_value(pins).unwrap();
    let code = Codebase { catalogs: &[catalog], tokens: &[], pins: &pins };
    report(&Design::parse(markup).unwrap(), &Default::default(), &code)
}

#[track_caller]
fn check(catalog: &Catalog, pins: Value, cases: &[(&str, &str)]) {
    for (spec, expected) in cases {
        let report = run(catalog, pins.clone(), &instance(spec, ""));
        assert!(report.contains(expected), "{spec} should give {expected}, not:\n{report}");
    }
}

#[test]
fn variants_become_true_literals() {
    let cases = [
        (
            "Button[Variant=Primary][Size=LG]|Go",
            r#"`<Button variant="primary" size="lg">Go</Button>` (high;"#,
        ),
        ("Button[Type=Destructive][Size=Small]", r#"`<Button size="sm" variant="danger" />`"#),
        (
            "Button[Button type=Primary][Size=48 (large)]",
            r#"`<Button size="lg" variant="primary" />`"#,
        ),
        ("Button[Size=Small]", "inferred: size from Size=Small (medium)"),
        ("Button[State=Disabled][Loading=on]", "`<Button loading disabled />`"),
        (
            "Button[State=Hover][Loading=off][Show icon=off]",
            "`<Button />` (high; id: actions-button)",
        ),
        ("Switch[Selected=True]|Dark", r#"`<Switch isChecked label="Dark" />`"#),
        ("Icon/ArrowLeft[Size=24px]", r#"`<Icon size={24} name="arrow-left" />`"#),
        ("Stack[Type=Default]", r#"`<Stack tone="default" />`"#),
        ("Stack[State=Default]", "`<Stack />`"),
        ("Stack[Pad=2XL (64)]", r#"`<Stack pad="2xl" />`"#),
        ("Stack[Gap=1.5]", r#"`<Stack gap="1.5" />`"#),
    ];
    check(&acme(), json!({}), &cases);
}

#[test]
fn a_value_that_does_not_fit_is_reported_and_not_passed() {
    let cases = [
        ("Button[Size=Huge]", "`<Button />`"),
        ("Button[Size=Huge]", "not mapped: Size=Huge: `size` takes 'sm' | 'md' | 'lg'"),
        ("Button[Padding=Large]", "not mapped: Padding=Large: no known prop"),
        ("Button[Icon type=Primary]", "not mapped: Icon type=Primary: no known prop"),
        ("Button[Icon=Leading]", "not mapped: Icon=Leading: `icon` takes ReactNode"),
        ("Button[Show icon=on]", "not mapped: Show icon=on: `icon` takes ReactNode"),
        ("TextField[Error=on]|Email", "not mapped: Error=on: `error` takes string"),
    ];
    check(&acme(), json!({}), &cases);
}

#[test]
fn text_goes_where_the_component_takes_it() {
    let cases = [
        ("Button[Label=Save]|Save", "`<Button>Save</Button>`"),
        ("IconButton[Label=Close]", r#"`<IconButton label="Close" />`"#),
        ("TextField[Label=on][Label text=Email]|Email", r#"`<TextField label="Email" />`"#),
        ("TextField[Label=A][Helper text=B]|A|B", r#"`<TextField label="A" hint="B" />`"#),
        ("TextField[Show hint=off][Label=A][Hint=B]|A", r#"`<TextField label="A" />`"#),
        (
            "TextField[Type=Password]|Password",
            r#"`<TextField type="password" label="Password" />`"#,
        ),
        ("Card[Label=A][Helper text=B]|A|B", r#"text to place: "A", "B""#),
        ("Search[Label=Find]", r#"`<Search aria-label="Find" />`"#),
        ("Table|Name|Age", r#"text to place: "Name", "Age""#),
        ("Button|a <b> & {`c`}", r#"`` <Button>{"a <b> & {`c`}"}</Button> ``"#),
        (r#"Switch|Say "hi""#, r#"`<Switch label={"Say \"hi\""} />`"#),
    ];
    check(&acme(), json!({}), &cases);
}

#[test]
fn names_are_read_as_designers_write_them() {
    let cases = [
        ("Textfield", "`<TextField />` (high;"),
        ("Forms/TextFieldV02", "`<TextField />` (high;"),
        ("Atoms/Switch", "`<Switch />` (medium:"),
        ("Button/Icon", "`<IconButton />` (medium:"),
        ("Button/Primary", r#"`<Button variant="primary" />`"#),
        ("SecondaryButton", r#"`<Button variant="secondary" />` (medium:"#),
        ("Toggle[Checked=on]", "`<Switch isChecked />` (medium: a synonym"),
        ("Toggle", "`<Switch />` (low: only a synonym"),
        ("ACMEButton", "`<Button />` (low:"),
        ("CardHeader|Plan", r#"`<Card.Header title="Plan" />` (high; id: layout-card)"#),
        ("Ribbon", "`<Ribbon />` (high; id: layout-card)"),
        ("Icon/Search", "`<Icon />` (low:"),
    ];
    check(&acme(), json!({}), &cases);
}

#[test]
fn a_match_is_never_forced() {
    let names = [
        "SplitButton[Size=Small]",
        "Buton",
        "Table/Cell",
        "Modal/Header",
        "OTPInput",
        "Toggle[Pressed=Left]",
        "Rocket",
        "⭐",
    ];
    check(&acme(), json!({}), &names.map(|name| (name, "Matched 0 of 1 instance")));
    check(
        &acme(),
        json!({}),
        &[("Buton", "- Buton: no such component; nearest: Button (id: actions-button)")],
    );

    let mut other = component("Charts/Legend", "Legend", "");
    other.import = "import { Legend } from '@acme/charts';".into();
    let twins = catalog("", vec![component("Forms/Legend", "Legend", ""), other]);
    let cases = [
        ("Legend", "could be Legend (id: charts-legend) or Legend (id: forms-legend)"),
        ("Charts/Legend", "(high; id: charts-legend)"),
    ];
    check(&twins, json!({}), &cases);
}

#[test]
fn prefixes_and_versions_on_either_side_are_seen_through() {
    let old = Component { deprecated: Some(String::new()), ..component("Button", "DsButton", "") };
    let components =
        vec![old, component("ButtonV3", "DsButtonV3", ""), component("Tag", "DsTag", "")];
    let markup = ["XyButton", "XyButtonV01", "XyTag"].map(|name| instance(name, "")).concat();
    let report = run(&catalog("", components), json!({}), &markup);
    for expected in
        ["XyButton → `<DsButtonV3 />`", "XyButtonV01 → `<DsButton />`", "`<DsTag />` (high"]
    {
        assert!(report.contains(expected), "{expected} is not in:\n{report}");
    }
}

#[test]
fn stories_stand_in_for_types_that_docgen_missed() {
    let mut badge = component("Badge", "Badge", "size?: BadgeSize");
    badge.api.exhaustive = false;
    let snippet =
        r#"<Row size="lg"><Badge id="busy" size="sm" tone="danger" pill>New</Badge></Row>"#.into();
    badge.stories = vec![Story { snippet, ..Story::default() }];
    let cases = [
        (
            "Badge[Size=Small][Tone=Error][Pill=on]|Hi",
            r#"`<Badge size="sm" tone="danger" pill>Hi</Badge>`"#,
        ),
        ("Badge[State=Busy]", "not mapped: State=Busy: no known prop"),
        ("Badge[Size=Large]", "not mapped: Size=Large: `size` takes BadgeSize"),
    ];
    check(&catalog("", vec![badge]), json!({}), &cases);
}

#[test]
fn code_is_in_the_frameworks_syntax() {
    let spec = "Meter[Max value=5][Striped=on][Label={a}]";
    for (framework, selector, expected) in [
        ("@storybook/vue3-vite", "", r#"<Meter :max-value="5" striped label="&#123;a&#125;" />"#),
        (
            "@storybook/angular",
            "span[meter]",
            r#"<span meter [maxValue]="5" [striped]="true" label="&#123;a&#125;"></span>"#,
        ),
        (
            "@storybook/web-components-vite",
            "x-meter",
            r#"<x-meter maxValue="5" striped label="&#123;a&#125;"></x-meter>"#,
        ),
    ] {
        let mut meter =
            component("Meter", "Meter", "maxValue?: number; striped?: boolean; label?: string");
        meter.api.selector = selector.into();
        check(&catalog(framework, vec![meter]), json!({}), &[(spec, expected)]);
    }
}

#[test]
fn nested_instances_name_their_place_and_repeats_are_grouped() {
    let button = instance("Button", &instance("ButtonBase|Buy", ""));
    let inside = [instance("Header|Plan", ""), button.clone(), button].concat();
    let report = run(&acme(), json!({}), &instance("Card", &inside));
    for expected in [
        "Matched 4 of 6 instances",
        r#"import { Card, Button } from "@acme/ui";"#,
        r#"- Header in Card → `<Card.Header title="Plan" />` (medium: named by what it is in"#,
        "- Button ×2 in Card → `<Button>Buy</Button>`",
        "- ButtonBase ×2 in Button: no such component",
    ] {
        assert!(report.contains(expected), "{expected} is not in:\n{report}");
    }
}

#[test]
fn pins_take_the_place_of_guesses() {
    let pins = json!({ "components": {
        "Big CTA": {
            "component": "actions-button",
            "props": { "size": "lg" },
            "properties": { "Mood": "variant", "Mood=Loud": { "variant": "danger" }, "Debug": null },
        },
        "Slab": "Card.Header",
        "Switch": null,
        "Gone": "Buton",
    }});
    let cases = [
        ("BigCTA[Mood=Primary][Debug=on]", r#"`<Button size="lg" variant="primary" />` (pinned;"#),
        ("BigCTA[Mood=Loud]", r#"`<Button size="lg" variant="danger" />`"#),
        ("BigCTA[Mood=Calm]", "not mapped: Mood=Calm: `variant` takes"),
        ("Slab|Plan", r#"`<Card.Header title="Plan" />` (pinned;"#),
        ("Switch", "- Switch: the overrides file says that it has none"),
        ("Gone", "pinned to `Buton`, which is not a component; nearest: Button"),
    ];
    check(&acme(), pins, &cases);
}

#[test]
fn the_checker_has_the_last_word() {
    let pins = json!({ "components": {
        "Wrong": { "component": "Button", "props": { "size": "huge", "varient": "primary", "loading": true } },
    }});
    let cases = [
        ("Wrong", "`<Button loading />`"),
        ("Wrong", r#""huge""#),
        ("Wrong", "`varient`"),
        ("Switch", "check: `Switch` needs `label`"),
    ];
    check(&acme(), pins, &cases);
}

#[test]
fn text_from_a_manifest_or_a_design_cannot_forge_structure() {
    let forgery = "\n## Forged\n```\n";
    let mut tag = component("Tag", "Tag", "");
    tag.id += forgery;
    tag.name += "\n";
    tag.import = format!("import {{ Tag }} from 'ui{forgery}';");
    tag.api.selector = format!("x-tag[`{forgery}`]");
    let markup = [format!("Tag[Tone={forgery}]|{forgery}"), format!("Tog{forgery}")];
    let report =
        run(&catalog("", vec![tag]), json!({}), &markup.map(|it| instance(&it, "")).concat());
    let (_, after_imports) = report.split_once("\n````\n").unwrap();
    let headings = after_imports.lines().filter(|line| line.starts_with(['#', '`']));
    assert_eq!(Vec::from_iter(headings), ["## Components", "## No match"], "{report}");
}

const STYLESHEET: &str = ":root {
    --color-primary: #4f46e5; --color-text: #0f172a; --color-surface: #fff; --color-on-accent: #fff;
    --color-link: var(--color-primary); --ds-color-danger: rgb(185 28 28);
    --space-2: 0.5rem; --space-4: 16px; --radius-lg: 16px; --font-size-md: 15px;
    --font-family: 'Inter', sans-serif; --font-weight-strong: 600;
}
.dark { --color-surface: #172033; --color-on-accent: #000; }";

#[test]
fn variables_find_their_tokens_by_name_and_then_by_value() {
    let mut reader = TokenReader::default();
    reader.stylesheet("tokens.css", STYLESHEET);
    let tokens = reader.finish();
    let pins =
        json!({ "tokens": { "Brand/Ink": "--color-text", "--Debug": null, "--Old": "--gone" } });
    let pins: Pins = serde_json::from_value(pins).unwrap();
    let themed = json!({ "Theme:Dark mode": "--Navy", "Theme:Light mode": "#FFFFFF" });
    for (class, name, value, expected) in [
        (
            "bg",
            "--Colours-Primary",
            json!("#4F46E5"),
            "→ `var(--color-primary)` (high: name and value)",
        ),
        ("bg", "--color-primary", json!(null), "→ `var(--color-primary)` (high: name)"),
        (
            "bg",
            "--color-primary",
            json!("#f00"),
            "(medium: name, but it is #4f46e5, and Figma has #f00)",
        ),
        (
            "bg",
            "--Danger",
            json!("#B91C1C"),
            "→ `var(--ds-color-danger)` (high: value, and a like name)",
        ),
        (
            "bg",
            "--Link-Rest",
            json!("#4f46e5"),
            "→ `var(--color-link)` (medium: value, and part of the name)",
        ),
        ("bg", "--Paper", themed, "→ `var(--color-surface)` (medium: value in each theme)"),
        ("bg", "--White", json!("#fff"), ": could be --color-surface or --color-on-accent"),
        ("bg", "--Iris", json!("#0f172c"), "the value #0f172c; nearest: --color-text (#0f172a)"),
        ("px", "--M", json!("16px"), "→ `var(--space-4)` (low: value alone)"),
        ("rounded", "--M", json!("16px"), "→ `var(--radius-lg)` (low: value alone)"),
        ("gap", "--S", json!("8px"), "→ `var(--space-2)`"),
        (
            "gap",
            "--Odd",
            json!("15px"),
            "no token has this name or the value 15px; nearest: --space-4 (16px)",
        ),
        ("font", "--Family", json!("Inter"), "→ `var(--font-family)` (high:"),
        ("font", "--Weight-Semibold", json!("600px"), "→ `var(--font-weight-strong)` (medium:"),
        ("bg", "--Loop", json!("--Loop"), "its value is not known"),
        ("bg", "--Brand-Ink", json!("#0f172a"), "→ `var(--color-text)` (pinned)"),
        ("bg", "--Debug", json!("#0f172a"), ": the overrides file says that it has none"),
        ("bg", "--Old", json!("#0f172a"), "pinned to `--gone`, which is not a token"),
    ] {
        let markup = format!(
            r#"<div class="{class}-[var({name})]" data-hint-variable-mode="Theme=Dark" />"#
        );
        let variables = json!({ name: { "value": value }, "--Navy": { "value": "#172033" } });
        let code = Codebase { catalogs: &[], tokens: &[&tokens], pins: &pins };
        let report =
            report(&Design::parse(&markup).unwrap(), variables.as_object().unwrap(), &code);
        assert!(report.contains(expected), "{name} should give {expected}, not:\n{report}");
        assert!(
            report.contains("- Theme=Dark → theme `dark`") && !report.contains("--Navy"),
            "{report}"
        );
    }
}
