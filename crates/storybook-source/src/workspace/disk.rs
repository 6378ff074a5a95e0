//! Reads files and directories, and remembers enough to tell later which of them changed.

use std::{
    fs,
    hash::BuildHasher,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// File times are coarse: a second write this soon after the first may leave them as they were.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

/// A directory's visible entries, sorted.
pub(crate) type Listing = Arc<[Entry]>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub name: String,
    pub is_dir: bool,
    /// Where it leads, if it is a link.
    pub target: Option<PathBuf>,
}

/// What is different from when it was read.
#[derive(Default)]
pub(crate) struct Changes {
    pub files: Vec<PathBuf>,
    /// Files came or went.
    pub layout: bool,
    /// A `package.json`, a tsconfig or the installed packages changed.
    pub settings: bool,
}

pub(crate) struct Disk {
    /// Links are not followed out of this directory, and its parents are not observed.
    pub top: PathBuf,
    files: Mutex<FxHashMap<PathBuf, Stamp>>,
    directories: Mutex<FxHashMap<PathBuf, (Stamp, Listing)>>,
}

#[derive(Clone, Copy)]
struct Stamp {
    seen: Option<(SystemTime, u64)>,
    /// A hash of the content, kept while the time is too recent to be trusted.
    recent: Option<u64>,
}

impl Stamp {
    fn take(path: &Path, content_hash: impl FnOnce() -> u64) -> Self {
        let seen = time_and_size(path);
        Self { seen, recent: is_recent(seen).then(content_hash) }
    }
}

impl Disk {
    pub(crate) fn new(top: PathBuf) -> Self {
        Self { top, files: Mutex::default(), directories: Mutex::default() }
    }

    /// The text of a file that is to be observed.
    pub(crate) fn read(&self, path: &Path) -> io::Result<String> {
        self.observe_directory(path.parent().unwrap_or(path));
        // Taken before reading, so that a write in between shows as a change.
        let seen = time_and_size(path);
        let recent = is_recent(seen);
        let text = read_text(path);
        let recent = recent.then(|| FxBuildHasher.hash_one(text.as_ref().ok()));
        self.files.lock().insert(path.to_owned(), Stamp { seen, recent });
        text
    }

    pub(crate) fn observe_directory(&self, directory: &Path) {
        if directory.starts_with(&self.top) {
            self.list(directory);
        }
    }

    /// Empty for a directory that is not there.
    pub(crate) fn list(&self, directory: &Path) -> Listing {
        if let Some((_, listing)) = self.directories.lock().get(directory) {
            return listing.clone();
        }
        if let Some(parent) = directory.parent() {
            self.observe_directory(parent);
        }
        let (stamp, listing) = self.read_directory(directory);
        for entry in listing.iter().filter(|entry| is_setting(&entry.name)) {
            let path = directory.join(&entry.name);
            let stamp = Stamp::take(&path, || hash_of(&path));
            self.files.lock().entry(path).or_insert(stamp);
        }
        self.directories.lock().entry(directory.to_owned()).or_insert((stamp, listing)).1.clone()
    }

    fn read_directory(&self, directory: &Path) -> (Stamp, Listing) {
        let stamp = Stamp::take(directory, || 0);
        let entries = fs::read_dir(directory).into_iter().flatten().flatten().filter_map(|entry| {
            let name = entry
                .file_name()
                .into_string()
                .ok()
                .filter(|it| !it.starts_with('.') && !it.ends_with('~'))?;
            let kind = entry.file_type().ok()?;
            if !kind.is_symlink() {
                return Some(Entry { name, is_dir: kind.is_dir(), target: None });
            }
            let target = dunce::canonicalize(entry.path()).ok()?;
            let loops = dunce::canonicalize(directory).ok()?.starts_with(&target);
            (target.starts_with(&self.top) && !loops).then(|| Entry {
                name,
                is_dir: target.is_dir(),
                target: Some(target),
            })
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort();
        (stamp, entries.into())
    }

    /// Every directory in which a change matters.
    pub(crate) fn directories(&self) -> Vec<PathBuf> {
        let mut found: Vec<_> =
            self.files.lock().keys().filter(|it| it.ends_with("node_modules")).cloned().collect();
        found.extend(
            self.directories
                .lock()
                .iter()
                .filter(|(_, (stamp, _))| stamp.seen.is_some())
                .map(|(it, _)| it.clone()),
        );
        found
    }

    /// Compares everything that was read with what is there now.
    pub(crate) fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        let (mut files, mut directories) = (self.files.lock(), self.directories.lock());
        let edited = files.par_iter_mut().filter_map(|(path, stamp)| {
            let before = std::mem::replace(stamp, Stamp::take(path, || hash_of(path)));
            let rewritten = || {
                before
                    .recent
                    .is_some_and(|hash| hash != stamp.recent.unwrap_or_else(|| hash_of(path)))
            };
            (before.seen != stamp.seen || rewritten()).then(|| path.clone())
        });
        changes.files = edited.collect();
        changes.settings =
            changes.files.iter().filter_map(|path| path.file_name()?.to_str()).any(is_setting);
        let relisted = directories.par_iter_mut().filter_map(|(path, known)| {
            if known.0.recent.is_none() && known.0.seen == time_and_size(path) {
                return None;
            }
            let (_, before) = std::mem::replace(known, self.read_directory(path));
            let settings =
                |listing: &Listing| listing.iter().filter(|entry| is_setting(&entry.name)).count();
            (before != known.1).then(|| settings(&before) != settings(&known.1))
        });
        for settings in relisted.collect::<Vec<_>>() {
            changes.layout = true;
            changes.settings |= settings;
        }
        changes
    }
}

/// A file's text, with `\n` for line ends.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "it is not a file of at most {} MB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.replace("\r\n", "\n"))
}

fn hash_of(path: &Path) -> u64 {
    FxBuildHasher.hash_one(read_text(path).as_ref().ok())
}

fn time_and_size(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn is_recent(seen: Option<(SystemTime, u64)>) -> bool {
    seen.is_some_and(|(time, _)| !time.elapsed().is_ok_and(|age| age > CLOCK_GRAIN))
}

fn is_setting(name: &str) -> bool {
    let is_tsconfig =
        (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json");
    is_tsconfig || ["package.json", "pnpm-workspace.yaml", "node_modules"].contains(&name)
}
