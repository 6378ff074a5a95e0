//! The directory that paths are relative to, and the repository they may not leave.

use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;

use crate::model::Millis;
use crate::{Error, Result};

/// Our own files. The directory ignores itself in Git.
pub(crate) const STATE_DIR: &str = ".storybook-mcp";

pub(crate) struct Project {
    pub root: PathBuf,
    /// When this process began to follow it.
    pub opened: Millis,
    repository: PathBuf,
    warnings: Mutex<Vec<String>>,
}

impl Project {
    pub(crate) fn new(root: &Path, repository: &Path) -> Result<Self> {
        let real = |path| dunce::canonicalize(path).map_err(Error::io(path));
        Ok(Self {
            root: real(root)?,
            opened: Millis::now(),
            repository: real(repository)?,
            warnings: Mutex::default(),
        })
    }

    /// The real location of `path`, which need not exist yet.
    pub(crate) fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        let joined = self.root.join(path);
        let resolved =
            joined.ancestors().find(|p| p.symlink_metadata().is_ok()).and_then(|existing| {
                let rest = joined.strip_prefix(existing).ok()?;
                let mut real = dunce::canonicalize(existing).ok()?;
                real.extend(rest);
                rest.components().all(|part| matches!(part, Component::Normal(_))).then_some(real)
            });
        resolved
            .filter(|real| self.contains(real))
            .ok_or_else(|| Error::OutsideRepository(path.into()))
    }

    /// Whether an absolute path without `..` is in the repository, symlinks aside.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        path.starts_with(&self.repository)
    }

    /// `directory` and its parents, as far as the repository's root.
    pub(crate) fn upwards<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = &'a Path> {
        directory.ancestors().take_while(|ancestor| self.contains(ancestor))
    }

    /// The directory a report's paths are relative to. A report made on another machine names a
    /// root that is not here, and is taken to describe this project.
    pub(crate) fn base_of(&self, project_root: &str) -> PathBuf {
        self.resolve(project_root)
            .ok()
            .filter(|dir| dir.is_dir())
            .unwrap_or_else(|| self.root.clone())
    }

    pub(crate) fn state_file(&self, name: &str) -> Result<PathBuf> {
        self.resolve(Path::new(STATE_DIR).join(name))
    }

    pub(crate) fn display(&self, path: &Path) -> String {
        relative(path, &self.root)
    }

    /// Logs `warning` and keeps it for the next reply that can carry one.
    pub(crate) fn warn(&self, warning: String) {
        tracing::warn!("{warning}");
        self.warnings.lock().push(warning);
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }
}

/// `path` as seen from `base`, with forward slashes.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    let relative = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    relative.to_string_lossy().replace('\\', "/")
}
