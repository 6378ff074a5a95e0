//! The covered files that were written during a session.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use path_clean::PathClean;

use super::Session;
use crate::index::Index;
use crate::model::Millis;
use crate::store::Stamp;
use crate::{Result, Scenarios};

/// How far an edit reaches, where that is not every story that covers the file.
#[derive(Clone, Debug)]
pub enum Reach {
    /// The file is as it was when the session began.
    Nothing,
    /// The file differs in a way that concerns only some stories.
    Some {
        /// Its text when the session began.
        before: String,
        /// The stories for which it is as good as that text.
        spared: HashSet<String>,
    },
}

impl Reach {
    pub(super) fn spares(&self, story: &str) -> bool {
        match self {
            Self::Nothing => true,
            Self::Some { spared, .. } => spared.contains(story),
        }
    }
}

impl Scenarios {
    /// The files that stories cover and that were written during the session, and when that began.
    pub fn written_during(&self, session: &Session) -> Result<(Vec<PathBuf>, SystemTime)> {
        let (index, began) = (self.index(session.report.as_deref())?, self.began(session)?);
        let files = written_since(&index, began).map(|(file, _)| file).collect();
        Ok((files, UNIX_EPOCH + Duration::from_millis(began.0 as u64)))
    }
}

/// Each file that was modified after `time`, with the rows of the stories that cover it.
pub(super) fn written_since(
    index: &Index,
    time: Millis,
) -> impl Iterator<Item = (PathBuf, &Vec<usize>)> {
    let stories = index.documents.iter().zip(&index.covers).filter(|(it, _)| it.is_stories());
    let files = stories.flat_map(|(document, covers)| {
        covers.patterns.iter().map(|(file, rows)| (document.base.join(file).clean(), rows))
    });
    files.filter(move |(file, _)| Stamp::of(file).is_ok_and(|it| Millis::from(it.modified) > time))
}
