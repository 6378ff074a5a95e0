//! What someone must know to add a file to a project.

use std::path::Path;

use path_clean::PathClean;
use storybook_catalog::Contents;

use crate::{
    Project,
    imports::without_extension,
    workspace::{package::Package, relative_path},
};

/// A package whose name leads to its build output, so that its own files must import its source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OwnPackage {
    /// Its name in `package.json`.
    pub name: String,
    /// The source of its entry point, from the project's root.
    pub entry: String,
}

impl Project {
    /// The globs that `stories` lists, from the project's root.
    pub fn story_globs(&self) -> Vec<String> {
        let specifiers = self.given.as_ref().unwrap_or(&self.config.specifiers).iter();
        let folder = |directory: &Path| {
            self.workspace.display(&self.location().config_dir.join(directory).clean())
        };
        specifiers
            .map(|it| format!("{}/{}", folder(&it.directory).trim_end_matches('/'), it.files))
            .collect()
    }

    /// The major version of the Storybook that is installed for it.
    pub fn storybook_version(&self) -> Option<u32> {
        let mut folders =
            self.location().root.ancestors().map(|it| it.join("node_modules/storybook"));
        let storybook = folders.find_map(|folder| Package::read(&self.workspace.disk, &folder))?;
        storybook.json["version"].as_str()?.split('.').next()?.parse().ok()
    }

    /// The package that holds its stories, if that cannot import itself by name.
    pub fn own_package(&self, contents: &Contents) -> Option<OwnPackage> {
        let story = self.location().root.join(&contents.components.first()?.story_path).clean();
        let name = self.workspace.package_of(&story).filter(|it| it.is_importable())?.name.clone();
        let entry = self.workspace.source_behind_own_build(&story, &name)?;
        Some(OwnPackage { name, entry: self.workspace.display(&entry) })
    }

    /// What `file` must write in place of a specifier that names its own package's build output.
    pub(crate) fn relative_specifier(&self, file: &Path, specifier: &str) -> Option<String> {
        let source = self.workspace.source_behind_own_build(file, specifier)?;
        Some(without_extension(&relative_path(&source, file.parent()?)).to_owned())
    }
}
