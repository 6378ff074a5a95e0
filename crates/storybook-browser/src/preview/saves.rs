//! Knows when files were last saved and whether the dev server has noticed, so that no page shows old code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ignore::WalkBuilder;
use parking_lot::Mutex;
use tokio::sync::watch;

/// A dev server says nothing about a file that it does not use, so its word is awaited only this long after a save.
const NOTICE_TIME: Duration = Duration::from_secs(1);

/// The last two are written after every test run.
const UNWATCHED: [&str; 4] = ["node_modules", ".git", ".storybook-mcp", ".executable-stories"];

pub(super) struct Saves {
    folder: Option<PathBuf>,
    /// Files outside the folder that pages have loaded: the other packages of a monorepo.
    linked: Mutex<HashSet<PathBuf>>,
    /// When a page last heard its dev server report a change.
    noticed: watch::Sender<SystemTime>,
}

impl Saves {
    pub(super) fn new(folder: Option<&Path>) -> Self {
        let noticed = watch::Sender::new(SystemTime::UNIX_EPOCH);
        Self { folder: folder.map(Path::to_owned), linked: Mutex::default(), noticed }
    }

    pub(super) fn link(&self, files: Vec<PathBuf>) {
        self.linked.lock().extend(files);
    }

    /// When a file was last written, added or removed. It asks the disk, since a watcher's news may come too late.
    pub(super) fn last(&self) -> SystemTime {
        let tree = self.folder.iter().flat_map(|folder| {
            WalkBuilder::new(folder)
                .hidden(false)
                .filter_entry(|entry| !UNWATCHED.iter().any(|name| entry.file_name() == *name))
                .build()
                // The folder itself changes when an unwatched one is made in it.
                .skip(1)
        });
        let linked = self.linked.lock().clone();
        let is_log = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "log");
        let files = tree
            .flatten()
            .map(ignore::DirEntry::into_path)
            .filter(|file| !is_log(file))
            .chain(linked);
        let times: Vec<_> =
            files.filter_map(|file| file.metadata().ok()?.modified().ok()).collect();
        let now = SystemTime::now();
        times.into_iter().filter(|time| *time <= now).max().unwrap_or(SystemTime::UNIX_EPOCH)
    }

    pub(super) fn notice(&self) {
        self.noticed.send_replace(SystemTime::now());
    }

    pub(super) fn notices(&self) -> watch::Receiver<SystemTime> {
        self.noticed.subscribe()
    }

    /// Waits until a page loaded now would hold what was saved at `saved_at`.
    pub(super) async fn served(&self, saved_at: SystemTime) {
        let mut notices = self.notices();
        let noticed = notices.wait_for(|noticed| *noticed >= saved_at);
        let _ = tokio::time::timeout(time_left_to_notice(saved_at), noticed).await;
    }
}

pub(super) fn time_left_to_notice(saved_at: SystemTime) -> Duration {
    (saved_at + NOTICE_TIME).duration_since(SystemTime::now()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_test_run_records_is_not_a_save() {
        let folder = tempfile::tempdir().unwrap();
        let saves = Saves::new(Some(folder.path()));
        for records in [".storybook-mcp", ".executable-stories"] {
            std::fs::create_dir(folder.path().join(records)).unwrap();
            std::fs::write(folder.path().join(records).join("run.json"), "{}").unwrap();
        }
        assert_eq!(saves.last(), SystemTime::UNIX_EPOCH);
        std::fs::write(folder.path().join("Button.tsx"), "").unwrap();
        assert!(saves.last() > SystemTime::UNIX_EPOCH);
    }
}
