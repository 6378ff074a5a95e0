//! The readers of `storybook-source`.

use std::sync::LazyLock;

use storybook_catalog::Catalog;
use storybook_source::{
    Location, Project,
    usage::{Checker, Reach},
};

use crate::{catalog, files};

const STORY_FILE: &str = "src/c.stories.tsx";
const COMPONENT_FILE: &str = "src/c.tsx";
/// An input may replace any of these.
const PROJECT: [(&str, &str); 3] = [
    (
        ".storybook/main.ts",
        "export default { stories: ['../src/**/*.stories.*', '../src/**/*.mdx'] };",
    ),
    (STORY_FILE, "import { C } from './c'; export default { component: C }; export const A = {};"),
    (COMPONENT_FILE, "export const C = (props: { size?: 'sm' | 'lg'; label: string }) => null;"),
];

pub(crate) fn stories(input: &str) -> bool {
    project(STORY_FILE, input)
}

pub(crate) fn types(input: &str) -> bool {
    project(COMPONENT_FILE, input)
}

fn project(first: &str, input: &str) -> bool {
    let folder = files::repository(PROJECT.into_iter().chain(files::split(first, input)));
    let Ok(location) = Location::find(folder.path()) else { return false };
    let project = Project::open(location);
    project.graph();
    project.tokens();
    let contents = project.contents();
    contents.diagnostics.is_empty() & catalog::render_all(contents).is_some()
}

pub(crate) fn usage(input: &str) -> bool {
    static LIBRARIES: LazyLock<[Catalog; 2]> =
        LazyLock::new(|| ["react", "vue3"].map(catalog::library));
    let uses = LIBRARIES.iter().map(|library| {
        let report = Checker::new(&[library], Reach::Nothing).code(input);
        report.problems.iter().for_each(|problem| _ = problem.to_string());
        report.summary();
        report.not_checked();
        report.uses
    });
    uses.sum::<usize>() > 0
}
