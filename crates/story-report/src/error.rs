use std::io;
use std::path::{Path, PathBuf};

/// The result of a scenario operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scenario operation failed. Each message names the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// None of the default locations holds a report.
    #[error(
        "No test results yet. Call run-story-tests, or run your suite so that it writes \
         reports/index.story-report.json, .executable-stories/raw-run.json or \
         reports/raw-run.json, or pass reportPath."
    )]
    NoReport,
    /// A path leads out of the repository.
    #[error("{} is outside the project's repository. Use a path inside it.", .0.display())]
    OutsideRepository(PathBuf),
    /// A file could not be read or written.
    #[error("Cannot access {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file does not hold what it should.
    #[error("Cannot read {}: {reason}", path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// No scenario has the id or title. The text names the nearest ones.
    #[error("{0}")]
    UnknownScenario(String),
    /// The request cannot be answered as asked.
    #[error("{0}")]
    Request(String),
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn malformed(path: &Path, reason: impl ToString) -> Self {
        Self::Malformed { path: path.to_owned(), reason: reason.to_string() }
    }

    pub(crate) fn is_missing_file(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}
