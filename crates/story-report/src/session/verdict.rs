//! "Am I done?"

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::reasons::Review;
use super::{Reach, Session, UNRECORDED_FAILURES};
use crate::covers::check_globs;
use crate::index::Index;
use crate::model::Millis;
use crate::query::{items, regressions};
use crate::reply::List;
use crate::{Error, Page, Reply, Result, Scenarios};

/// What the verdict is about.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// Whose progress.
    pub session: Session,
    /// A report whose failures must be fixed too, and that regressions are counted from.
    pub baseline: Option<String>,
    /// Only the scenarios that cover these files, directories or globs. Empty for all.
    pub paths: Vec<String>,
    /// Begins a new session first, which forgets failures that were deleted or skipped.
    pub reset: bool,
    /// The stories that no uncommitted change reaches. Unless their code was edited during the
    /// session, they need not have run.
    pub unchanged_stories: HashSet<String>,
    /// Those of [`Scenarios::written_during`] that do not reach every story that covers them.
    pub narrow_edits: HashMap<PathBuf, Reach>,
}

impl Scenarios {
    /// The verdict, with the failing scenarios, those that regressed since the baseline, and the
    /// trajectory, which this advances.
    pub fn loop_status(&self, question: &Question, page: Page) -> Result<Reply> {
        check_globs(&question.paths).map_err(Error::Request)?;
        let baseline =
            question.baseline.as_deref().map(|path| self.index(Some(path))).transpose()?;
        let (index, trajectory) = match self.observe(&question.session, question.reset) {
            Err(Error::NoReport) => (Arc::new(Index::new(Vec::new())), Arc::default()),
            observed => observed?,
        };
        let review = Review::new(self, &index, &trajectory, question);
        let failing = index.failing.iter().copied().filter(|row| review.has(*row)).collect_vec();
        let reasons = review.reasons(&failing, baseline.as_deref())?;
        let regressed = baseline.map(|baseline| regressions(&baseline, &index, &failing));

        let mut fields = json!({
            "done": reasons.is_empty(),
            "reasons": reasons,
            "failingCount": failing.len(),
            "regressedCount": regressed.as_ref().map_or(0, Vec::len),
            "trajectory": trajectory.summary(&index),
        });
        if let Some(note) = review.note() {
            fields["note"] = note.into();
        }
        let mut lists = vec![items("failing", &index, &failing, page)];
        match &regressed {
            Some(entries) => lists.push(List::new("regressed", entries, |entry| entry)),
            None => fields["regressed"] = Value::Null,
        }
        Ok(Reply::object(self.with_warnings(fields), &lists, page))
    }

    /// Remembers, or with `None` forgets, when each scenario failed without the report showing it.
    pub(crate) fn note_unrecorded_failures(
        &self,
        failures: &[(String, Option<Millis>)],
    ) -> Result<()> {
        let path = self.project.state_file(UNRECORDED_FAILURES)?;
        self.caches.sessions.unrecorded_failures.update(&self.project, &path, |known| {
            let mut next = known.clone();
            for (id, failed_at) in failures {
                match failed_at {
                    Some(time) => next.insert(id.clone(), *time),
                    None => next.remove(id),
                };
            }
            Ok((next != *known).then_some(next))
        })?;
        Ok(())
    }
}
