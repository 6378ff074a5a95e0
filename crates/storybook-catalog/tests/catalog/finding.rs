use serde_json::{Map, json};
use storybook_catalog::{
    Catalog, Lookup,
    ids::sanitize,
    read::{COMPONENTS_MANIFEST, DOCS_MANIFEST, STORY_INDEX},
};

use crate::{catalog, catalog_of};

/// Components with nothing but a name, as most real ones are.
fn named(names: &str) -> Catalog {
    catalog_of(
        Map::from_iter(names.split(' ').map(|name| (sanitize(name), json!({"name": name})))).into(),
    )
}

fn found(catalog: &Catalog, name: &str) -> Vec<String> {
    match catalog.lookup(name) {
        Lookup::Found(entry) => vec![entry.id().to_owned()],
        Lookup::Ambiguous(entries) => entries.iter().map(|entry| entry.id().to_owned()).collect(),
        Lookup::Missing => Vec::new(),
    }
}

#[test]
fn an_entry_answers_to_its_id_name_title_and_story_ids() {
    let catalog = catalog(&[
        (
            COMPONENTS_MANIFEST,
            json!({"components": {
                "general-date-picker": {"name": "DsDatePicker", "stories": [{"id": "general-date-picker--open", "name": "Open"}]},
                "web-badge": {"name": "Badge"}, "native-badge": {"name": "Badge"},
            }}),
        ),
        (DOCS_MANIFEST, json!({"docs": {"guides-theming--docs": {"title": "Guides/Theming"}}})),
        (
            STORY_INDEX,
            json!({"entries": {"general-date-picker--open": {"title": "General/Date Picker"}}}),
        ),
    ]);
    for name in [
        "GENERAL-DATE-PICKER",
        " dsdatepicker ",
        "general/date picker",
        "DatePicker",
        "General-Date-Picker--Open",
    ] {
        assert_eq!(found(&catalog, name), ["general-date-picker"], "{name}");
    }
    assert_eq!(found(&catalog, "theming"), ["guides-theming--docs"]);
    assert_eq!(found(&catalog, "badge"), ["web-badge", "native-badge"]);
    assert!(found(&catalog, "bagde").is_empty());
    assert_eq!(catalog.suggest("bagde")[0].id(), "web-badge");
}

#[test]
fn several_story_files_of_one_component_are_one_answer() {
    let select = |title: &str, stories: usize| {
        let stories = Vec::from_iter((0..stories).map(|at| json!({"name": format!("S{at}")})));
        json!({"name": "Select", "stories": stories, "storybookMcp": {"title": title, "sourcePath": "./Select.tsx"}})
    };
    let catalog = catalog_of(json!({
        "visual": select("Visual/Select", 1), "main": select("Forms/Select", 2), "async": select("Forms/Select/Async", 3),
    }));
    assert_eq!(found(&catalog, "select"), ["main"]);
    assert!(crate::page(&catalog, "select").ends_with("More stories under the ids visual, async."));
    assert_eq!(catalog.search("select", 5).len(), 1);
}

#[test]
fn a_part_that_two_entries_share_is_one_answer() {
    let owner = |name: &str, file: &str| {
        json!({"name": name, "subcomponents": {
            "Heading1": {"name": "Heading1", "storybookMcp": {"sourcePath": "./Headings.tsx"}},
            "Item": {"name": "Item", "storybookMcp": {"sourcePath": file}},
        }})
    };
    let catalog =
        catalog_of(json!({"a": owner("Headings", "./a.tsx"), "b": owner("Type", "./b.tsx")}));
    assert_eq!(found(&catalog, "Heading1"), ["a"]);
    assert_eq!(found(&catalog, "Item"), ["a", "b"]);
}

#[test]
fn names_alone_carry_a_search() {
    let catalog = named(
        "XButton XIconButton XDialog XSnackbar XDatePicker XColorPicker XCheckbox XSwitch XDataTable XAvatar XSpinner XTextField",
    );
    for (query, name) in [
        ("button", "XButton"),
        ("icon buttons", "XIconButton"),
        ("modal", "XDialog"),
        ("toast", "XSnackbar"),
        ("pick a date", "XDatePicker"),
        ("datepicker", "XDatePicker"),
        ("check box", "XCheckbox"),
        ("colour pickr", "XColorPicker"),
        ("dailog", "XDialog"),
        ("turn a setting on or off", "XSwitch"),
        ("show that something is loading", "XSpinner"),
    ] {
        assert_eq!(catalog.search(query, 3)[0].entry.label(), name, "{query}");
    }
    assert!(catalog.search("zeppelin", 3).is_empty());
}

#[test]
fn a_hit_names_the_props_and_stories_that_matched() {
    let catalog = catalog_of(json!({
        "plain": {"name": "Plain"},
        "frob": {"name": "Frob", "reactDocgen": {"props": {"wobble": {}, "size": {}}}, "stories": [{"name": "Wobbling"}, {"name": "Still"}]},
    }));
    let hits = catalog.search("wobbles", 3);
    assert_eq!(
        (hits.len(), &hits[0].members[..], &*hits[0].stories[0].id),
        (1, &["wobble"][..], "frob--wobbling")
    );
}
