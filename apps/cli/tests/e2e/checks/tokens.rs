//! `get-design-tokens`, from each kind of source.

use serde_json::json;

use super::{internal, project};
use crate::{
    browser::built,
    support::{Folder, Mcp, Served, Stdio, published, run},
};

fn ask(client: &impl Mcp, query: &str) -> String {
    client.text("get-design-tokens", json!({"query": query}))
}

#[test]
fn a_project_lists_its_tokens_by_kind_and_finds_them_by_value() {
    let client = Stdio::start(&mut internal());
    insta::assert_snapshot!(ask(&client, ""));
    assert_eq!(ask(&client, "0.75rem"), "Exactly 0.75rem:\n--space-3: 12px");
    assert!(
        ask(&client, "#4f46e6")
            .contains("nearest:\n[looks the same] --color-primary: #4f46e5 | dark: #a5b4fc")
    );
}

#[test]
fn a_real_build_gives_them_from_disk_and_over_http() {
    let folder = built();
    let host = Served::start(&mut folder.binary());
    let remote = Stdio::start(folder.binary().args(["--source", &host.at("/")]));
    let line = "## color (1)\n--color-focus-ring: #4f46e5 = --color-primary | dark: #a5b4fc";
    assert_eq!(
        (ask(&host, "focus ring"), ask(&remote, "focus ring")),
        (line.to_owned(), line.to_owned())
    );
}

#[test]
fn lazy_chunks_and_webpack_bundles_are_read_and_followed() {
    let folder = published();
    assert!(ask(&Stdio::start(&mut folder.binary()), "").starts_with("Found no design tokens"));
    folder.write("iframe.html", r#"<script type="module" src="./assets/iframe.js"></script><script type=module>import './main.bundle.js';</script>
        <link rel=stylesheet href="../outside.css"><link rel=stylesheet href="https://cdn.invalid/theme.css"><style>:root{--inline:1px}</style>"#);
    folder.write(
        "assets/iframe.js",
        r#"deps = ["./preview.js", "./preview 1.css", "./preview.css"]"#,
    );
    folder.write("assets/preview.css", ":root{--lazy:2px}");
    folder.write(
        "main.bundle.js",
        r#"___CSS_LOADER_EXPORT___.push([module.id,":root {\n  --bundled: 3px;\n}",""])"#,
    );
    let client = Stdio::start(&mut folder.binary());
    let answer = ask(&client, "size");
    assert!(
        answer.ends_with("## size (3)\n--inline: 1px\n--bundled: 3px\n--lazy: 2px"),
        "{answer}"
    );
    assert!(
        answer.contains(
            "https://cdn.invalid/theme.css, which is outside the Storybook and is not read"
        ),
        "{answer}"
    );
    folder.write("assets/preview.css", ":root{--lazy:20px}");
    assert!(ask(&client, "lazy").ends_with("--lazy: 20px"));
}

#[test]
fn packages_and_token_files_count_and_a_manifest_carries_them() {
    let project = project();
    project
        .write(".storybook/preview.js", "import '@acme/brand/all.css'; import '../src/app.css';");
    project.write("node_modules/@acme/brand/package.json", r#"{"name": "@acme/brand"}"#);
    project.write("node_modules/@acme/brand/all.css", "@import 'base.css';");
    project.write("node_modules/@acme/brand/base.css", ":root { --brand: #00f }");
    project.write("src/app.css", ":root { --link: var(--brand) }");
    project.write("website/site.css", ":root { --not-ours: red }");
    project.write("tokens/light.json", r##"{"surface": {"$type": "color", "$value": "#fff"}}"##);
    project.write("tokens/dark.json", r##"{"surface": {"$value": "#111"}}"##);
    let client = Stdio::start(&mut project.binary());
    assert_eq!(
        ask(&client, "colors"),
        "## color (3)\nsurface: #fff | dark: #111\n--brand: #00f\n--link: #00f = --brand"
    );

    project.write("src/app.css", ":root { --link: green }");
    assert!(ask(&client, "link").ends_with("--link: green"));

    let out = Folder::with(&[]);
    assert_eq!(run(project.binary().args(["manifest", "--out"]).arg(out.path())).code, 0);
    assert_eq!(ask(&Stdio::start(&mut out.binary()), ""), ask(&client, ""));
}
