//! Focused runs take turns, and keep the report safe from their own runner.
//!
//! A JavaScript reporter writes to the path in its configuration, which may be the very file that
//! holds every other scenario's result. So a copy stands in for the report while a run lasts.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::document::Document;
use crate::index::Index;
use crate::project::{Project, STATE_DIR};
use crate::store::{self, Stamp, WriteLock, lock_file};
use crate::{Error, Result, ids};

const RUN_LOCK: &str = "run";

/// Waits until no other focused run, in any process, is using the project.
pub(super) async fn wait_for_turn(project: &Project, patience: Duration) -> Result<File> {
    let (lock, since) = (lock_file(project, RUN_LOCK)?, Instant::now());
    while lock.try_lock().is_err() {
        if since.elapsed() > patience {
            return Err(Error::Request(
                "Another focused run is still going. Try again when it ends.".into(),
            ));
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    Ok(lock)
}

fn copy_name(project: &Project, report: &Path) -> String {
    format!("sheltered-{}.json", ids::short_hash(project.display(report)))
}

/// The copy to read in place of `report`, if a run is under way. Cleans up after one that died.
pub(crate) fn copy_of(project: &Project, report: &Path) -> Result<Option<PathBuf>> {
    let name = copy_name(project, report);
    if !project.root.join(STATE_DIR).join(&name).exists() {
        return Ok(None);
    }
    let (copy, lock) = (project.state_file(&name)?, lock_file(project, RUN_LOCK)?);
    if lock.try_lock().is_err() {
        return Ok(Some(copy));
    }
    restore(project, report, &copy).map(|()| None)
}

/// Puts the copy back, unless the report is by now at least as complete.
fn restore(project: &Project, report: &Path, copy: &Path) -> Result<()> {
    let kept = match store::read_bytes(copy) {
        Err(error) if error.is_missing_file() => return Ok(()),
        kept => kept?,
    };
    let has_all_results = || {
        let read = |file| {
            Document::read(project, report, file).ok().map(|read| Index::new(vec![read.into()]))
        };
        let (before, now) = (read(copy)?, read(report)?);
        let mut ran = before.rows().filter(|row| row.scenario.status.ran());
        Some(
            now.len() >= before.len()
                && ran.all(|row| {
                    now.get(&row.scenario.id).is_some_and(|row| row.scenario.status.ran())
                }),
        )
    };
    if !store::read_bytes(report).is_ok_and(|now| now == kept) && has_all_results() != Some(true) {
        write_like(project, report, &kept, copy)?;
    }
    fs::remove_file(copy).map_err(Error::io(copy))
}

/// Keeps the time of `original`, which dates a raw run that has no times of its own.
fn write_like(project: &Project, path: &Path, bytes: &[u8], original: &Path) -> Result<()> {
    let modified = Stamp::of(original).map_err(Error::io(original))?.modified;
    WriteLock::acquire(project, path)?.write(bytes, Some(modified))
}

/// Restores the report when dropped. Only for the holder of the turn.
pub(super) struct Shelter {
    project: Arc<Project>,
    report: PathBuf,
    copy: PathBuf,
}

impl Shelter {
    pub(super) fn new(project: Arc<Project>, report: PathBuf) -> Result<Self> {
        let copy = project.state_file(&copy_name(&project, &report))?;
        restore(&project, &report, &copy)?;
        write_like(&project, &copy, &store::read_bytes(&report)?, &report)?;
        Ok(Self { project, report, copy })
    }
}

impl Drop for Shelter {
    fn drop(&mut self) {
        if let Err(error) = restore(&self.project, &self.report, &self.copy) {
            self.project.warn(error.to_string());
        }
    }
}
