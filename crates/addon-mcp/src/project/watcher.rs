//! Tells cheaply that nothing has changed, so that most calls need not look at any file.
//!
//! Only Linux queues an event before the write that causes it returns, which is what lets a call
//! made right after a save trust an empty queue. Elsewhere every call compares file times.

#[cfg(target_os = "linux")]
pub(super) use linux::Watcher;

#[cfg(target_os = "linux")]
mod linux {
    use std::{collections::HashSet, io::ErrorKind, path::PathBuf};

    use inotify::{EventMask, Inotify, WatchMask};

    pub(in crate::project) struct Watcher {
        /// `None` once the system has refused a watch.
        inotify: Option<Inotify>,
        watched: HashSet<PathBuf>,
        /// A folder was read before it was watched.
        has_gap: bool,
    }

    impl Watcher {
        pub(in crate::project) fn new() -> Self {
            Self { inotify: Inotify::init().ok(), watched: HashSet::new(), has_gap: true }
        }

        pub(in crate::project) fn watch(&mut self, directories: Vec<PathBuf>) {
            let changes = WatchMask::MODIFY
                | WatchMask::ATTRIB
                | WatchMask::CREATE
                | WatchMask::DELETE
                | WatchMask::MOVE
                | WatchMask::MOVE_SELF;
            for directory in directories {
                let Some(inotify) = &self.inotify else { return };
                if self.watched.contains(&directory) {
                    continue;
                }
                self.has_gap = true;
                match inotify.watches().add(&directory, changes) {
                    Ok(_) => drop(self.watched.insert(directory)),
                    Err(error)
                        if matches!(
                            error.kind(),
                            ErrorKind::NotFound | ErrorKind::PermissionDenied
                        ) => {}
                    Err(_) => self.inotify = None,
                }
            }
        }

        /// Whether nothing has happened since this was last asked.
        pub(in crate::project) fn is_quiet(&mut self) -> bool {
            let Some(inotify) = &mut self.inotify else { return false };
            let mut is_quiet = !std::mem::take(&mut self.has_gap);
            let mut buffer = [0; 4096];
            while let Ok(mut events) = inotify.read_events(&mut buffer) {
                is_quiet = false;
                // A watch stays with its folder, not with the path, so the paths are watched anew.
                let moves_folders = EventMask::ISDIR
                    | EventMask::IGNORED
                    | EventMask::MOVE_SELF
                    | EventMask::Q_OVERFLOW;
                if events.any(|event| event.mask.intersects(moves_folders)) {
                    self.watched.clear();
                }
            }
            is_quiet
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) struct Watcher;

#[cfg(not(target_os = "linux"))]
impl Watcher {
    pub(super) fn new() -> Self {
        Self
    }

    pub(super) fn watch(&mut self, _directories: Vec<std::path::PathBuf>) {}

    pub(super) fn is_quiet(&mut self) -> bool {
        false
    }
}
