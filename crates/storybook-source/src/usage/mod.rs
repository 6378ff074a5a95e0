//! Checks JSX against a component library. The rules are [`storybook_catalog::check`]'s; this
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
pub(crate) mod files;
mod library;
mod report;
mod scan;
mod tie;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use storybook_catalog::{
    Catalog, Component,
    check::{Finding, Severity, check},
};

use crate::{
    Project,
    project::THREADS,
    workspace::{Workspace, read_text, repository_of},
};
pub use files::PathError;
use library::Library;
pub use report::{Problem, Report};
use scan::{Binding, Scan};
use tie::{Places, Tie, Ties};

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
        THREADS.install(|| self.check(&Ties::new(self), None, SNIPPET, &code))
    }

    /// Checks files, and the JSX files in folders, wherever they are.
    pub fn paths(&self, paths: &[PathBuf]) -> Result<Report, PathError> {
        let here = std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default();
        let found = files::find(paths)?;
        let ties = Ties::new(self);
        let check = |path: &PathBuf| {
            let name = path.strip_prefix(&here).unwrap_or(path).to_string_lossy();
            match read_text(path) {
                Ok(text) if text.len() > scan::MAX_FILE_BYTES => {
                    let mut report = Report::default();
                    report.skip("files larger than 1 MB", name.into_owned());
                    report
                }
                Ok(text) => self.check(&ties, Some(path), &name, &text),
                Err(error) => Report::unreadable(&name, &format!("cannot be read: {error}.")),
            }
        };
        let mut report = THREADS
            .install(|| found.scripts.par_iter().map(check).reduce(Report::default, Report::join));
        for kind in found.other_kinds {
            report.skip("files that are not JSX", kind);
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

    /// Whether the project adds this attribute to React's own, for a component that takes those.
    fn is_augmented(&self, component: &Component, prop: &str) -> bool {
        let api = &component.api;
        api.props.iter().all(|own| own.name != prop)
            && api.inherited.iter().any(|group| group.element.is_some())
            && self.project.is_some_and(|project| project.added_attributes().contains(prop))
    }

    fn check(&self, ties: &Ties<'_, 'a>, file: Option<&Path>, name: &str, text: &str) -> Report {
        let mut report = Report { files: 1, ..Report::default() };
        let mut found = Vec::new();
        let error = |message| Finding { severity: Severity::Error, prop: String::new(), message };
        let Scan { elements, excused } = scan::scan(file, text).unwrap_or_else(|(at, cause)| {
            found.push((at, String::new(), error(format!("{cause}. Nothing in it was checked."))));
            Scan::default()
        });
        let mut places = Places::default();
        for element in &elements {
            let component = match ties.tie(file, &mut places, element) {
                Tie::Component(component) => component,
                Tie::Skipped(reason) => {
                    report.skip(reason, element.tag.join("."));
                    continue;
                }
                Tie::NoImport(name, message) => {
                    let at = if let Binding::Imported(import) = &element.binding {
                        import.at
                    } else {
                        element.at
                    };
                    found.push((at, name, error(message)));
                    continue;
                }
                Tie::NoComponent(name, message) => {
                    found.push((element.at, name, error(message)));
                    continue;
                }
            };
            report.uses += 1;
            let outcome = check(&component, &element.usage);
            for gap in outcome.gaps {
                let name = &component.name;
                let subject = if gap.prop.is_empty() {
                    name.clone()
                } else {
                    format!("<{name} {}>", gap.prop)
                };
                report.skip(gap.reason.label(), subject);
            }
            for finding in outcome.findings {
                if self.is_augmented(&component, &finding.prop) {
                    continue;
                }
                // TypeScript blames the tag for some of what is blamed on an attribute here.
                let at = element.place_of(&finding.prop);
                if excused.iter().any(|line| line.contains(&at) || line.contains(&element.at)) {
                    report.skip("silenced by a @ts- comment", component.name.clone());
                } else {
                    found.push((at, component.name.clone(), finding));
                }
            }
        }
        report.place(name, text, found);
        report
    }
}
