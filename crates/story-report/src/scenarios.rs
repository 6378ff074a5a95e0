//! The handle that every operation hangs from, and the choice of files to read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use path_clean::PathClean;

use crate::document::Document;
use crate::index::Index;
use crate::ledger::Ledger;
use crate::project::Project;
use crate::run::shelter;
use crate::session::SessionFiles;
use crate::store::FileCache;
use crate::{Error, Result, stories};

pub(crate) const DEFAULT_REPORT: &str = "reports/index.story-report.json";
pub(crate) const DEFAULT_RAW_RUNS: [&str; 2] =
    [".executable-stories/raw-run.json", "reports/raw-run.json"];
const CACHED_INDEXES: usize = 4;

/// One project's test results. Clones share their caches.
///
/// Methods that are not `async` may read files and wait for locks. Where one takes a `report`
/// path, `None` means the suite's report or raw run together with the recorded story results.
#[derive(Clone)]
pub struct Scenarios {
    pub(crate) project: Arc<Project>,
    pub(crate) caches: Arc<Caches>,
}

#[derive(Default)]
pub(crate) struct Caches {
    documents: FileCache<Document>,
    indexes: Mutex<Vec<Arc<Index>>>,
    pub ledgers: FileCache<Ledger>,
    pub sessions: SessionFiles,
}

impl Scenarios {
    /// Paths are relative to `root`, and may not lead out of `repository`.
    pub fn new(root: &Path, repository: &Path) -> Result<Self> {
        Ok(Self { project: Arc::new(Project::new(root, repository)?), caches: Arc::default() })
    }

    /// The directory that paths are relative to.
    pub fn root(&self) -> &Path {
        &self.project.root
    }

    /// An absolute path as reports spell it.
    pub fn relative(&self, path: &Path) -> String {
        self.project.display(&path.clean())
    }

    /// Whether a report, a raw run or recorded story results are in a default location.
    pub fn has_results(&self) -> bool {
        self.files(None).is_ok()
    }

    /// Whether the project's own test runner left a report or a raw run in a default location.
    pub fn has_suite_results(&self) -> bool {
        self.suite_file().is_some()
    }

    /// The suite's report, else its newest raw run.
    fn suite_file(&self) -> Option<PathBuf> {
        let modified = |name: &&str| self.project.root.join(name).metadata().ok()?.modified().ok();
        let newest_raw_run = || DEFAULT_RAW_RUNS.into_iter().max_by_key(modified);
        let name =
            Some(DEFAULT_REPORT).filter(|name| modified(name).is_some()).or_else(newest_raw_run);
        name.filter(|name| modified(name).is_some()).map(PathBuf::from)
    }

    pub(crate) fn files(&self, report: Option<&str>) -> Result<Vec<PathBuf>> {
        if let Some(path) = report {
            return Ok(vec![self.project.resolve(path)?]);
        }
        let stories =
            Some(stories::REPORT_FILE.into()).filter(|path| self.project.root.join(path).exists());
        let files: Vec<PathBuf> = self.suite_file().into_iter().chain(stories).collect();
        if files.is_empty() {
            return Err(Error::NoReport);
        }
        files.iter().map(|path| self.project.resolve(path)).collect()
    }

    pub(crate) fn document(&self, path: &Path) -> Result<Arc<Document>> {
        let read = |content: &Path| {
            self.caches.documents.get(content, || Document::read(&self.project, path, content))
        };
        match shelter::copy_of(&self.project, path)?.map(|copy| read(&copy)) {
            // The run may end, and take its copy away, at any moment.
            Some(sheltered) if !sheltered.as_ref().is_err_and(Error::is_missing_file) => sheltered,
            _ => read(path),
        }
    }

    pub(crate) fn index(&self, report: Option<&str>) -> Result<Arc<Index>> {
        let files = self.files(report)?;
        let documents: Vec<_> =
            files.iter().map(|path| self.document(path)).collect::<Result<_>>()?;
        let mut indexes = self.caches.indexes.lock();
        let same_files = |index: &Arc<Index>| index.documents.iter().map(|d| &d.path).eq(&files);
        let cached = indexes.iter().position(same_files).map(|position| indexes.remove(position));
        let index = cached
            .filter(|index| index.documents.iter().zip(&documents).all(|(a, b)| Arc::ptr_eq(a, b)))
            .unwrap_or_else(|| Arc::new(Index::new(documents)));
        indexes.truncate(CACHED_INDEXES - 1);
        indexes.insert(0, index.clone());
        Ok(index)
    }

    /// Does `work` on a thread where it may block.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> T {
        let scenarios = self.clone();
        match tokio::task::spawn_blocking(move || work(&scenarios)).await {
            Ok(value) => value,
            Err(error) => match error.try_into_panic() {
                Ok(panic) => std::panic::resume_unwind(panic),
                // The runtime is shutting down, and is about to drop this task too.
                Err(_) => std::future::pending().await,
            },
        }
    }
}
