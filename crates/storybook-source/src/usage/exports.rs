//! What a project's packages export, for a manifest to carry to checks that have no source.

use std::collections::BTreeMap;

use itertools::Itertools;
use path_clean::PathClean;
use storybook_catalog::Contents;

use super::declared;
use crate::{
    Project,
    eval::{Evaluator, Space, with_evaluator},
    syntax::THREADS,
    workspace::Module,
};

impl Project {
    /// For each import path of the packages that hold its components, the names that JSX could use.
    /// `name/*` stands for the paths that cannot be listed.
    pub fn exports(&self, contents: &Contents) -> BTreeMap<String, Vec<String>> {
        let workspace = &self.workspace;
        let files =
            contents.components.iter().map(|it| workspace.root.join(&it.source_path).clean());
        let packages = files
            .filter(|file| !crate::workspace::is_installed(file))
            .filter_map(|file| workspace.package_of(&file));
        let mut found = BTreeMap::new();
        for package in packages.filter(|it| it.is_importable()).unique_by(|it| it.directory.clone())
        {
            for (subpath, _) in package.entries() {
                let file = (!subpath.contains('*'))
                    .then(|| package.source_of(&workspace.disk, subpath))
                    .flatten();
                let is_script =
                    |file: &std::path::PathBuf| oxc_span::SourceType::from_path(file).is_ok();
                let names = file
                    .filter(|file| is_script(file) && workspace.may_read(file))
                    .and_then(|file| {
                        let file = workspace.id(&file);
                        THREADS
                            .install(|| with_evaluator(workspace, |it| tags(it, it.module(file))).0)
                    });
                match names {
                    Some(names) => {
                        found.insert(format!("{}{}", package.name, &subpath[1..]), names)
                    }
                    None if [".css", ".json"]
                        .iter()
                        .any(|extension| subpath.ends_with(extension)) =>
                    {
                        None
                    }
                    None => found.insert(format!("{}/*", package.name), Vec::new()),
                };
            }
        }
        found
    }
}

fn tags<'a>(evaluator: &Evaluator<'a>, entry: &'a Module) -> Option<Vec<String>> {
    let mut names = declared::exports(evaluator, entry)?;
    names.retain(|name| {
        evaluator.begin(entry);
        (name.starts_with(char::is_uppercase) || name == "default")
            && evaluator.export(entry, evaluator.text(name), Space::Value).is_some()
    });
    Some(names)
}
