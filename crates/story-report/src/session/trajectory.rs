//! How the results have moved since the session began.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Session;
use crate::index::Index;
use crate::model::{Counts, Millis, Status};
use crate::query::Known;
use crate::{Page, Reply, Result, Scenarios, ids, store};

const FILE: &str = "trajectory.json";
const SHARED_FILE: &str = ".executable-stories/trajectory.json";
const LISTED_IDS: usize = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Trajectory {
    baseline: Option<Snapshot>,
    previous: Option<Snapshot>,
    current: Option<Snapshot>,
    run_count: u64,
    /// Edits from then on are this session's.
    pub began_at_ms: Option<Millis>,
    /// Scenarios that were seen to fail in this session and have not been seen to pass since.
    #[serde(default)]
    pub unresolved: Vec<Known>,
    #[serde(default)]
    pub baseline_scenarios: Option<Vec<Known>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    run_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    git_sha: Option<String>,
    finished_at_ms: Millis,
    counts: Counts,
    /// This and `failing` are absent from files that executable-stories-mcp wrote.
    fingerprint: Option<String>,
    #[serde(default)]
    failing: BTreeSet<String>,
}

impl Snapshot {
    fn of(index: &Index) -> Self {
        let report = &index.latest().report;
        Self {
            run_id: report.run_id.clone(),
            git_sha: report.git_sha.clone(),
            finished_at_ms: report.finished_at_ms,
            counts: index.summary.counts,
            fingerprint: Some(index.fingerprint().into()),
            failing: index.failing.iter().map(|row| index.row(*row).scenario.id.clone()).collect(),
        }
    }

    fn describes(&self, index: &Index) -> bool {
        self.run_id == index.latest().report.run_id
            && self.counts == index.summary.counts
            && self.fingerprint.as_ref().is_none_or(|known| known == index.fingerprint())
    }
}

impl Trajectory {
    /// The state after seeing `index`, unless that is nothing new.
    fn advanced(&self, index: &Index, began: Millis) -> Option<Self> {
        let nothing_ran_yet = self.run_count == 0
            && index.len() > 0
            && index.rows().all(|row| row.awaits_first_run());
        if nothing_ran_yet || self.current.as_ref().is_some_and(|current| current.describes(index))
        {
            return None;
        }
        let current = Snapshot::of(index);
        let still_unresolved = self
            .unresolved
            .iter()
            .filter(|known| !index.get(&known.id).is_some_and(|row| row.scenario.status.ran()));
        let failing = index.failing.iter().map(|row| Known::from(index.row(*row)));
        // A story's first result is its baseline, however late in the session it comes.
        let with_first_result = |known: &Known| match index.get(&known.id) {
            Some(row) if known.status == Status::Pending && row.is_story() => Known::from(row),
            _ => known.clone(),
        };
        Some(Self {
            baseline: self.baseline.clone().or_else(|| Some(current.clone())),
            previous: self.current.clone(),
            current: Some(current),
            run_count: self.run_count.saturating_add(1),
            began_at_ms: self.began_at_ms.or(Some(began)),
            unresolved: still_unresolved.cloned().chain(failing).collect(),
            baseline_scenarios: match &self.baseline_scenarios {
                None if self.baseline.is_none() => Some(index.rows().map(Known::from).collect()),
                known => known.as_ref().map(|known| known.iter().map(with_first_result).collect()),
            },
        })
    }

    pub(super) fn summary(&self, index: &Index) -> Value {
        let current = index.summary.counts;
        let delta = |reference: &Option<Snapshot>| {
            let reference = reference.as_ref().filter(|_| self.run_count >= 2)?.counts;
            Some(json!({ "current": current, "reference": reference, "diff": current - reference }))
        };
        let mut summary = json!({
            "runCount": self.run_count,
            "current": current,
            "session": delta(&self.baseline),
            "iteration": delta(&self.previous),
        });
        if let (Some(before), Some(after)) = (&self.previous, &self.current) {
            let broke = after.failing.difference(&before.failing).take(LISTED_IDS).collect_vec();
            let mended = before.failing.difference(&after.failing).take(LISTED_IDS).collect_vec();
            // These cancel out in the counts.
            if !broke.is_empty() && !mended.is_empty() {
                summary["swapped"] = json!({ "newlyFailing": broke, "noLongerFailing": mended });
            }
        }
        summary
    }
}

impl Scenarios {
    /// Folds the report into the session and returns the counts' movement. `reset` starts afresh.
    pub fn trajectory(&self, session: &Session, reset: bool, page: Page) -> Result<Reply> {
        let (index, trajectory) = self.observe(session, reset)?;
        self.witness(&index)?;
        Ok(Reply::object(self.with_warnings(trajectory.summary(&index)), &[], page))
    }

    pub(crate) fn observe(
        &self,
        session: &Session,
        reset: bool,
    ) -> Result<(Arc<Index>, Arc<Trajectory>)> {
        let path = self.trajectory_file(session)?;
        let mut observed = None;
        let trajectory =
            self.caches.sessions.trajectories.update(&self.project, &path, |known| {
                // Read under the lock, or a slow process could record old results after newer ones.
                let index = observed.insert(self.index(session.report.as_deref())?);
                Ok(if reset {
                    Some(Trajectory::default().advanced(index, Millis::now()).unwrap_or_default())
                } else {
                    known.advanced(index, self.project.opened)
                })
            })?;
        Ok((observed.expect("set by a successful update"), trajectory))
    }

    /// Edits from then on are the session's.
    pub(super) fn began(&self, session: &Session) -> Result<Millis> {
        let known = self.caches.sessions.trajectories.read(&self.trajectory_file(session)?)?;
        Ok(known.began_at_ms.unwrap_or(self.project.opened))
    }

    fn trajectory_file(&self, session: &Session) -> Result<PathBuf> {
        let files = self.files(session.report.as_deref())?;
        let is_default =
            session.report.is_none() || self.files(None).is_ok_and(|default| default == files);
        if is_default && session.name.is_none() {
            return self.default_trajectory_file();
        }
        let report = if is_default { String::new() } else { self.project.display(&files[0]) };
        let key = ids::short_hash(json!([report, session.name]).to_string());
        self.project.state_file(&format!("trajectory-{key}.json"))
    }

    /// A suite's session is kept where executable-stories-mcp keeps it. One that began with
    /// stories alone stays among our own files.
    fn default_trajectory_file(&self) -> Result<PathBuf> {
        let (own, shared) = (self.project.state_file(FILE)?, self.project.resolve(SHARED_FILE)?);
        if own.exists() || !shared.exists() && !self.has_suite_results() {
            return Ok(own);
        }
        // The directory also holds files that the project may want to commit.
        let ignored = format!("/{FILE}\n/{FILE}.corrupt-*\n/.{FILE}.*\n/.gitignore\n");
        store::ignore_in_git(&shared.with_file_name(""), &ignored)?;
        Ok(shared)
    }

    /// Adds `warnings` to the object `fields`, if any are waiting.
    pub(crate) fn with_warnings(&self, mut fields: Value) -> Value {
        let warnings = self.project.take_warnings();
        if !warnings.is_empty() {
            fields["warnings"] = warnings.into();
        }
        fields
    }
}
