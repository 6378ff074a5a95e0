//! Small projects, written to disk and read as a user's would be.

mod evaluator;
mod frameworks;
mod graph;
mod index;
mod javascript;
mod live;
mod packages;
mod props;
mod reports;
mod robustness;
mod snippets;
mod templates;

use std::{fs, path::PathBuf, sync::Arc};

use itertools::Itertools;
use storybook_catalog::{Api, Component, Contents, Prop};
use storybook_source::{Location, Project};

const MAIN: &str = "export default { stories: ['../src/**/*.stories.*', '../src/**/*.mdx'], addons: ['@storybook/addon-docs'], framework: '@storybook/react-vite' }";

/// A repository in a temporary folder.
struct Fixture {
    _folder: tempfile::TempDir,
    root: PathBuf,
}

impl Fixture {
    /// From text in which a line `//- path` starts each file. A `main` is supplied if it has none.
    fn new(files: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("désign system ").tempdir().unwrap();
        let fixture = Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder };
        fixture.write(".git/HEAD", "");
        if !files.contains("storybook/main") {
            fixture.write(".storybook/main.ts", MAIN);
        }
        for file in files.split("//- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap();
            fixture.write(path, text);
        }
        fixture
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn open(&self) -> Project {
        Project::open(Location::find(&self.root).unwrap())
    }
}

fn read(files: &str) -> Contents {
    Fixture::new(files).open().contents()
}

fn only_component(files: &str) -> Arc<Component> {
    let contents = read(files);
    assert_eq!(contents.diagnostics, []);
    contents.components.into_iter().exactly_one().unwrap()
}

/// The component `C` of the code that `files` starts with.
fn component(files: &str) -> Arc<Component> {
    let story = "import { C } from './c'; export default { component: C }; export const A = {};";
    only_component(&format!("//- src/c.stories.tsx\n{story}\n//- src/c.tsx\n{files}"))
}

fn declaration(prop: &Prop) -> String {
    let default =
        if prop.default.is_empty() { String::new() } else { format!(" = {}", prop.default) };
    format!("{}{}: {}{default}", prop.name, if prop.required { "" } else { "?" }, prop.type_text)
}

/// The props on one line.
fn props(api: &Api) -> String {
    api.props.iter().map(declaration).join("; ")
}

fn ids(contents: &Contents) -> Vec<&str> {
    contents.index.iter().map(|entry| entry.id.as_str()).collect()
}
