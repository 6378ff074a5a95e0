use insta::assert_snapshot;
use serde_json::json;
use storybook_catalog::read::STORY_INDEX;

use crate::{catalog, page};

#[test]
fn custom_elements_join_their_stories() {
    let chip = json!({"kind": "class", "name": "AcmeChip", "description": "A label.", "customElement": true,
        "attributes": [{"name": "max-width", "fieldName": "maxWidth"}, {"name": "flat", "type": {"text": "boolean"}, "deprecated": "Use `tone`."}],
        "members": [
            {"kind": "field", "name": "maxWidth", "type": {"text": "number"}, "default": "200", "description": "In pixels."},
            {"kind": "field", "name": "items", "type": {"text": "string[]"}},
            {"kind": "field", "name": "inner", "privacy": "private"},
            {"kind": "method", "name": "shake", "description": "Draws the eye.", "parameters": [{"name": "times", "optional": true, "type": {"text": "number"}}]},
        ],
        "events": [{"name": "remove", "type": {"text": "CustomEvent<string>"}}],
        "slots": [{"name": "", "description": "The text."}],
        "cssParts": [{"name": "label"}],
        "cssProperties": [{"name": "--chip-gap", "default": "4px"}]});
    let definition = json!({"kind": "custom-element-definition", "name": "acme-chip", "declaration": {"name": "AcmeChip"}});
    let catalog = catalog(&[
        (
            "custom-elements.json",
            json!({"schemaVersion": "1.0.0", "modules": [
                {"path": "chip.js", "declarations": [chip], "exports": [definition]},
                {"path": "rule.js", "declarations": [{"name": "Rule", "tagName": "acme-rule", "description": null}, {"kind": "function", "name": "helper"}]},
            ]}),
        ),
        (
            STORY_INDEX,
            json!({"entries": {"parts-chip--plain": {"type": "story", "title": "Parts/Chip", "name": "Plain"}}}),
        ),
    ]);
    assert_snapshot!([catalog.listing(false), page(&catalog, "acme-chip")].join("\n\n"));
}

#[test]
fn compodoc_gives_inputs_and_outputs() {
    let catalog = catalog(&[(
        "documentation.json",
        json!({
            "modules": [], "directives": [],
            "interfaces": [{"name": "Item", "properties": [{"name": "id", "type": "string"}, {"name": "hint", "type": "string", "optional": true}]}],
            "miscellaneous": {"typealiases": [{"name": "Size", "rawtype": "\"s\" | \"m\""}]},
            "components": [{"name": "PickerComponent", "selector": "acme-picker", "rawdescription": "\nPicks.",
                "inputsClass": [{"name": "size", "type": "Size", "defaultValue": "'m'"}, {"name": "items", "type": "Item[]", "required": true, "deprecated": true, "deprecationMessage": "Use `source`."}],
                "outputsClass": [{"name": "picked", "type": "EventEmitter", "defaultValue": "new EventEmitter<Item>()"}]}],
        }),
    )]);
    assert_snapshot!(page(&catalog, "PickerComponent"));
}
