//! A small built Storybook.

use serde_json::json;

use super::Folder;

pub(crate) fn published() -> Folder {
    let story = |id: &str, name: &str| json!({"id": id, "name": name, "snippet": format!("<Button>{name}</Button>")});
    let size = json!({"required": false, "type": {"name": "enum", "value": [{"value": "\"sm\""}, {"value": "\"lg\""}]}});
    let components = json!({"v": 0, "components": {
        "actions-button": {
            "name": "Button", "description": "Triggers an action.", "import": "import { Button } from \"@acme/ui\";",
            "reactDocgenTypescript": {"props": {"size": size}},
            "stories": [story("actions-button--primary", "Primary"), story("actions-button--with-icon", "Has an icon")],
        },
        "overlays-dialog": {"name": "Dialog"},
    }});
    let entry = |name: &str, path: &str| json!({"type": "story", "title": "Actions/Button", "name": name, "importPath": path});
    let index = json!({"v": 5, "entries": {
        "actions-button--primary": entry("Primary", "../../packages/ui/Button.stories.tsx"),
        "actions-button--with-icon": entry("Has an icon", "../../packages/ui/Button.stories.tsx"),
        "intro--docs": {"type": "docs", "title": "Intro", "name": "Docs", "importPath": "./Intro.mdx"},
    }});
    Folder::with(&[
        ("manifests/components.json", &components.to_string()),
        ("index.json", &index.to_string()),
        ("project.json", r#"{"framework": {"name": "@storybook/vue3-vite"}}"#),
        ("index.html", "the manager"),
    ])
}
