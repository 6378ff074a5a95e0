//! Custom Elements Manifests and Compodoc files.

use std::path::PathBuf;

use itertools::Itertools;
use path_clean::PathClean;
use storybook_catalog::{Diagnostic, read::read_elements};

use super::{Discovered, Discovery};
use crate::snippet::Markup;

impl Discovery<'_> {
    pub(super) fn read_elements(&mut self) {
        let workspace = self.workspace;
        let (name, advice) = match self.config.markup() {
            Some(Markup::Html) => {
                ("custom-elements.json", "`npx @custom-elements-manifest/analyzer analyze`")
            }
            Some(Markup::Angular) => {
                ("documentation.json", "`npx @compodoc/compodoc -p tsconfig.json -e json -d .`")
            }
            _ => return,
        };
        let mut files = self.imported_by_preview(name);
        if files.is_empty() {
            files = self.in_packages(name);
        }
        let Discovered { elements, problems, read_from, .. } = &mut self.found;
        if files.is_empty() && !self.config.framework.contains("/html") {
            problems.push(Diagnostic::new(
                name,
                format!("is missing, so components have no declared API. {advice} writes it"),
            ));
        }
        for path in files.into_iter().unique() {
            let shown = workspace.display(&path);
            match workspace.disk.read(&path) {
                Ok(text) => elements.extend(read_elements(&shown, text.as_bytes(), problems)),
                Err(error) => {
                    problems.push(Diagnostic::new(shown, format!("cannot be read: {error}")))
                }
            }
            read_from.push(path);
        }
        *elements = std::mem::take(elements)
            .into_iter()
            .unique_by(|it| (it.name.clone(), it.api.selector.clone()))
            .collect();
    }

    fn imported_by_preview(&self, name: &str) -> Vec<PathBuf> {
        let workspace = self.workspace;
        let Some(preview) = self.config.preview.map(|preview| workspace.module(preview)) else {
            return Vec::new();
        };
        let specifiers = preview.block.imports().map(|(_, import)| &import.specifier);
        let files =
            specifiers.filter(|it| it.ends_with(name)).filter_map(|it| workspace.link(preview, it));
        files.map(|file| workspace.path(file).to_path_buf()).collect()
    }

    /// The files of the project, and of the packages that hold its stories.
    fn in_packages(&self, name: &str) -> Vec<PathBuf> {
        let (workspace, location) = (self.workspace, self.location);
        let stories = self.found.matches.iter().map(|it| workspace.path(it.file).to_path_buf());
        let files = [location.root.join(name)].into_iter().chain(stories);
        let packages = files.filter_map(|it| workspace.package_of(&it));
        let places = packages.map(|it| {
            (it.directory.clone(), it.json["customElements"].as_str().map(str::to_owned))
        });
        let own = [&location.root, &location.config_dir].map(|folder| (folder.clone(), None));
        let first_in = |(folder, declared): (PathBuf, Option<String>)| {
            let names = declared.into_iter().chain([name.to_owned(), format!("dist/{name}")]);
            names
                .map(|it| folder.join(it).clean())
                .inspect(|path| workspace.disk.observe_directory(path.parent().unwrap_or(path)))
                .find(|path| path.is_file() && workspace.may_read(path))
        };
        places.chain(own).unique().filter_map(first_in).collect()
    }
}
