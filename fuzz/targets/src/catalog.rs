//! The readers and encoders of `storybook-catalog`.

use std::sync::LazyLock;

use serde_json::json;
use storybook_catalog::{
    Catalog, Contents, Entry,
    read::{self, COMPONENTS_MANIFEST, Files},
    render,
    tokens::{Measure, TokenReader},
    url_args,
    write::write_storybook,
};

use crate::files;

/// A small library, for the targets that need one.
pub(crate) static LIBRARY: LazyLock<Catalog> = LazyLock::new(|| {
    let manifest = include_str!("../../seeds/manifests/docgen.txt");
    Catalog::new(fetch(files::split(COMPONENTS_MANIFEST, manifest)).expect("the seed is read"))
});

/// Reads as a provider does, which is asked for files until none is wanted.
fn fetch<'a>(published: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<Contents> {
    let (published, mut files) = (Vec::from_iter(published), Files::default());
    loop {
        let wanted = read::wanted_files(&files);
        if wanted.is_empty() {
            return read::read_storybook(&files).ok();
        }
        for path in wanted {
            assert!(!path.starts_with('/') && !path.split('/').any(|part| part == ".."), "{path}");
            match published.iter().find(|(name, _)| *name == path) {
                Some((_, text)) => files.insert(path, text.as_bytes().into()),
                None => files.insert_absent(path),
            }
        }
    }
}

/// Publishes, lists, searches and renders the contents. Says whether there is anything in them.
pub(crate) fn exercise(contents: Contents) -> bool {
    let written = write_storybook(&contents);
    let reread = fetch(written.iter().map(|(path, text)| (*path, text.as_str())));
    assert!(reread.is_some(), "what was written cannot be read");

    let catalog = Catalog::new(contents);
    catalog.listing(true);
    let components = catalog.components.iter().map(Entry::Component);
    let attached = catalog.components.iter().flat_map(|it| &it.docs).map(|doc| doc.id.as_str());
    let ids = catalog.docs.iter().map(|doc| doc.id.as_str()).chain(attached);
    let pages = ids.flat_map(|id| catalog.suggest(id));
    for entry in components.chain(pages) {
        let page = catalog.page(entry);
        assert!(render::page(page, 300, 1).is_ok());
        catalog.lookup(entry.label());
        catalog.search(entry.label(), 3);
    }
    for component in &catalog.components {
        render::component_brief(&catalog, component);
        component.stories.iter().for_each(|story| _ = render::story(component, story));
        component.api.props.iter().for_each(|prop| _ = prop.accepts());
    }
    !catalog.components.is_empty()
}

pub(crate) fn manifests(input: &str) -> bool {
    fetch(files::split(COMPONENTS_MANIFEST, input)).is_some_and(|mut contents| {
        read::apply_overrides(
            &mut contents,
            "overrides",
            files::find(input, "overrides").as_bytes(),
        );
        read::apply_axe_results(&mut contents, "axe", files::find(input, "axe").as_bytes());
        exercise(contents)
    })
}

pub(crate) fn elements(input: &str) -> bool {
    fetch(files::split("custom-elements.json", input)).is_some_and(exercise)
}

pub(crate) fn mdx(input: &str) -> bool {
    let manifest = json!({"v": 0, "components": {"tag": {
        "path": "./src/Tag.stories.tsx",
        "stories": [{"id": "tag--with-icon", "name": "With icon", "snippet": "<Tag icon />"}],
        "docs": {"tag--docs": {"name": "Docs", "path": "./src/Tag.mdx", "content": input}},
    }}});
    fetch([(COMPONENTS_MANIFEST, &*manifest.to_string())]).is_some_and(exercise)
}

pub(crate) fn stylesheets(input: &str) -> bool {
    let mut reader = TokenReader::default();
    for (path, text) in files::split("tokens.scss", input) {
        reader.built_file(path, text, "/base/");
    }
    query(reader)
}

pub(crate) fn token_files(input: &str) -> bool {
    let mut reader = TokenReader::default();
    files::split("tokens.json", input).for_each(|(path, text)| reader.file(path, text));
    query(reader)
}

fn query(reader: TokenReader) -> bool {
    let tokens = reader.finish();
    tokens.answer("");
    for token in tokens.tokens.iter().take(3) {
        tokens.answer(&token.name);
        let value = token.value_in("").unwrap_or_default();
        tokens.answer(value);
        Measure::parse(value).map(|measure| tokens.nearest(&measure));
    }
    !tokens.tokens.is_empty()
}

pub(crate) fn url_args(input: &str) -> bool {
    serde_json::from_str(input).is_ok_and(|args| {
        let query = url_args::encode(&args).query;
        let stays_in_its_parameter = |c: char| c.is_ascii_graphic() && !"&#=\"'<>`\\".contains(c);
        assert!(query.chars().all(stays_in_its_parameter), "{query}");
        !query.is_empty()
    })
}
