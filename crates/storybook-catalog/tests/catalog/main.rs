//! Files in, Markdown out.

mod elements;
mod finding;
mod limits;
mod manifests;
mod mdx;
mod properties;
mod replies;

use serde_json::{Value, json};
use storybook_catalog::{
    Catalog, Contents, Lookup,
    read::{COMPONENTS_MANIFEST, Files, ReadError, read_storybook, wanted_files},
};

/// Reads a source as a loader would: only the files that the reader asks for.
fn read(available: &[(&str, String)]) -> Result<Contents, ReadError> {
    let mut files = Files::default();
    loop {
        let wanted = wanted_files(&files);
        if wanted.is_empty() {
            return read_storybook(&files);
        }
        for path in wanted {
            match available.iter().find(|(name, _)| *name == path) {
                Some((_, text)) => files.insert(path, text.clone().into()),
                None => files.insert_absent(path),
            }
        }
    }
}

fn catalog(files: &[(&str, Value)]) -> Catalog {
    let texts: Vec<_> = files.iter().map(|(path, value)| (*path, format!("{value:#}"))).collect();
    Catalog::new(read(&texts).unwrap())
}

fn catalog_of(components: Value) -> Catalog {
    catalog(&[(COMPONENTS_MANIFEST, json!({"v": 0, "components": components}))])
}

fn page<'a>(catalog: &'a Catalog, name: &str) -> &'a str {
    match catalog.lookup(name) {
        Lookup::Found(entry) => catalog.page(entry),
        other => panic!("{name} gave {other:?}"),
    }
}
