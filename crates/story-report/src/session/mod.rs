//! What is remembered between calls, and the verdict drawn from it.

mod edits;
mod freshness;
mod reasons;
mod trajectory;
mod verdict;

use std::collections::BTreeMap;

pub use edits::Reach;
pub(crate) use freshness::Freshness;
pub use verdict::Question;

use crate::model::Millis;
use crate::store::FileCache;

const UNRECORDED_FAILURES: &str = "unrecorded-failures.json";

/// Whose progress to follow. Each report and each name has a trajectory of its own.
#[derive(Clone, Debug, Default)]
pub struct Session {
    /// The report or raw run; `None` for the default.
    pub report: Option<String>,
    /// Keeps agents that share a project apart.
    pub name: Option<String>,
}

#[derive(Default)]
pub(crate) struct SessionFiles {
    trajectories: FileCache<trajectory::Trajectory>,
    witnesses: FileCache<freshness::Witnesses>,
    /// When each scenario last failed in a focused run that left no trace in the report.
    unrecorded_failures: FileCache<BTreeMap<String, Millis>>,
}
