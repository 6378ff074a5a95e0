//! The readers and encoders of `storybook-catalog`.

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
pub(crate) fn library(framework: &str) -> Catalog {
    let manifest = include_str!("../../seeds/manifests/docgen.txt");
    let contents = fetch(files::split(COMPONENTS_MANIFEST, manifest)).expect("the seed is read");
    Catalog::new(Contents { framework: framework.into(), ..contents })
}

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

/// Publishes, lists and renders the contents. Gives their catalog if it has a component.
pub(crate) fn render_all(contents: Contents) -> Option<Catalog> {
    let written = write_storybook(&contents);
    let reread = fetch(written.iter().map(|(path, text)| (*path, text.as_str())));
    assert!(reread.is_some(), "what was written cannot be read");

    let catalog = Catalog::new(contents);
    catalog.listing(true);
    let attached = catalog.components.iter().flat_map(|component| &component.docs);
    let pages = catalog.docs.iter().map(|doc| &**doc).chain(attached).map(Entry::Doc);
    for entry in catalog.components.iter().map(Entry::Component).chain(pages) {
        assert!(render::page(catalog.page(entry), 300, 1).is_ok());
        catalog.lookup(entry.label());
    }
    for component in &catalog.components {
        render::component_brief(&catalog, component);
        component.stories.iter().for_each(|story| _ = render::story(component, story));
        component.api.props.iter().for_each(|prop| _ = prop.accepts());
    }
    (!catalog.components.is_empty()).then_some(catalog)
}

pub(crate) fn manifests(input: &str) -> bool {
    let Some(mut contents) = fetch(files::split(COMPONENTS_MANIFEST, input)) else { return false };
    read::apply_overrides(&mut contents, "overrides", files::find(input, "overrides").as_bytes());
    read::apply_axe_results(&mut contents, "axe", files::find(input, "axe").as_bytes());
    let Some(catalog) = render_all(contents) else { return false };
    // An index costs more than all the rest, so only an input that asks for a search gets one.
    files::find(input, "queries").lines().for_each(|query| _ = catalog.search(query, 3));
    true
}

pub(crate) fn elements(input: &str) -> bool {
    fetch(files::split("custom-elements.json", input)).and_then(render_all).is_some()
}

pub(crate) fn mdx(input: &str) -> bool {
    let manifest = json!({"v": 0, "components": {"tag": {
        "path": "./src/Tag.stories.tsx",
        "stories": [{"id": "tag--with-icon", "name": "With icon", "snippet": "<Tag icon />"}],
        "docs": {"tag--docs": {"name": "Docs", "path": "./src/Tag.mdx", "content": input}},
    }}});
    fetch([(COMPONENTS_MANIFEST, &*manifest.to_string())]).and_then(render_all).is_some()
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
