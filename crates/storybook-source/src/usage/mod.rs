//! Checks JSX and Vue templates against a component library. The rules are [`storybook_catalog::check`]'s; this
//! module finds the elements, ties each to a component through its import, and places the findings.
//!
//! ```
//! use storybook_catalog::{Catalog, read::{Files, read_storybook}};
//! use storybook_source::usage::{Checker, Reach};
//!
//! let manifest = r#"{"v": 0, "components": {"tag": {"name": "Tag", "reactDocgen": {"props": {"label": {"required": true}}}}}}"#;
//! let mut files = Files::default();
//! files.insert("manifests/components.json", manifest.into());
//! let catalog = Catalog::new(read_storybook(&files).unwrap());
//!
//! let report = Checker::new(&[&catalog], Reach::Nothing).code("<Tag />");
//! assert_eq!(report.problems[0].prop.as_deref(), Some("label"));
//! ```

mod augmentation;
mod declared;
mod exports;
mod files;
mod library;
mod limits;
mod nesting;
mod report;
mod scan;
mod script;
mod template;
mod tie;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use storybook_catalog::Catalog;

use crate::{
    Project,
    syntax::THREADS,
    workspace::{Workspace, read_text, repository_of},
};
pub use files::PathError;
use library::Library;
pub use report::{Problem, Report};
use tie::Ties;

/// What a report calls code that is in no file.
const SNIPPET: &str = "code";

/// What may be read to follow imports.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// No file: the catalogs are all there is.
    Nothing,
    /// The repository around this folder, where the library may be installed.
    Folder(&'a Path),
    /// The project that the first catalog is read from. All of its components are checked,
    /// whether or not they have stories.
    Project(&'a Project),
}

/// Checks code against the components of some catalogs.
pub struct Checker<'a> {
    library: Library<'a>,
    project: Option<&'a Project>,
    folder: Option<Workspace>,
}

impl<'a> Checker<'a> {
    /// Where several catalogs have a name, its import decides, and then their order.
    pub fn new(catalogs: &[&'a Catalog], reach: Reach<'a>) -> Self {
        let (project, folder) = match reach {
            Reach::Nothing => (None, None),
            Reach::Folder(folder) => (None, Some(Workspace::new(folder))),
            Reach::Project(project) => (Some(project), None),
        };
        Self { library: THREADS.install(|| Library::new(catalogs)), project, folder }
    }

    fn workspace(&self) -> Option<&Workspace> {
        self.project.map(|project| &project.workspace).or(self.folder.as_ref())
    }

    /// Checks a module or a fragment of JSX. A tag that is not imported is looked up by name.
    pub fn code(&self, code: &str) -> Report {
        let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        THREADS.install(|| script::check(&Ties::new(self), None, SNIPPET, &code))
    }

    /// Checks files, and the JSX files in folders, wherever they are.
    pub fn paths(&self, paths: &[PathBuf]) -> Result<Report, PathError> {
        let here = std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default();
        let found = files::find(paths, self.library.is_vue())?;
        let ties = Ties::new(self);
        let check = |path: &PathBuf| {
            let name = path.strip_prefix(&here).unwrap_or(path).to_string_lossy();
            match read_text(path) {
                Ok(text) if text.len() > limits::MAX_FILE_BYTES => {
                    let mut report = Report::default();
                    report.skip("files larger than 1 MB", name.into_owned());
                    report
                }
                Ok(text) => script::check(&ties, Some(path), &name, &text),
                Err(error) => Report::unreadable(&name, &format!("cannot be read: {error}.")),
            }
        };
        let mut report = THREADS
            .install(|| found.scripts.par_iter().map(check).reduce(Report::default, Report::join));
        for kind in found.other_kinds {
            report.skip("files of a kind that is not checked", kind);
        }
        Ok(report)
    }

    /// Checks paths that a caller named: from the project's root or the working directory, and
    /// only inside the repository.
    pub fn confined_paths(&self, paths: &[String]) -> Result<Report, PathError> {
        let root = &self.workspace().ok_or(PathError::NoFiles)?.root;
        let boundary = repository_of(root).unwrap_or(root);
        let paths: Result<Vec<_>, _> =
            paths.iter().map(|path| files::confine(path, root, boundary)).collect();
        self.paths(&paths?)
    }
}
