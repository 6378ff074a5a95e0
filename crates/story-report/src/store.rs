//! Reading through a cache, and writing so that neither a crash nor a second process loses data.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use atomic_write_file::AtomicWriteFile;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use storybook_catalog::text::without_lone_surrogates;

use crate::model::Millis;
use crate::project::{Project, STATE_DIR};
use crate::{Error, Result, ids};

const MAX_FILE_BYTES: u64 = 512 << 20;
const CACHED_FILES: usize = 8;
/// File times advance in ticks, so two writes this close together can look like one.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Differs whenever a file's content does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub modified: SystemTime,
    len: u64,
    /// Moves even when a copy keeps the size and the modification time.
    changed: SystemTime,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|metadata| Self::from(&metadata))
    }

    /// Whether the file was last changed clearly before `time`.
    pub(crate) fn predates(&self, time: SystemTime) -> bool {
        self.changed + CLOCK_TICK < time
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH).max(UNIX_EPOCH);
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            UNIX_EPOCH
                + Duration::new(metadata.ctime().unsigned_abs(), metadata.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = modified;
        Self { modified, len: metadata.len(), changed }
    }
}

/// The most recently used files, each parsed once per change.
pub(crate) struct FileCache<T>(Mutex<IndexMap<PathBuf, (Stamp, Arc<T>)>>);

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> FileCache<T> {
    pub(crate) fn get(&self, path: &Path, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut files = self.0.lock();
        let stamp = Stamp::of(path).map_err(Error::io(path))?;
        let value = match files.shift_remove(path) {
            Some((cached, value)) if cached == stamp => value,
            _ => {
                if let Ok(age) = stamp.modified.elapsed() {
                    std::thread::sleep(CLOCK_TICK.saturating_sub(age));
                }
                Arc::new(load()?)
            }
        };
        if files.len() == CACHED_FILES {
            files.shift_remove_index(0);
        }
        files.insert(path.to_owned(), (stamp, value.clone()));
        Ok(value)
    }
}

impl<T: Default + Serialize + DeserializeOwned> FileCache<T> {
    /// A state file's content; a missing file is empty.
    pub(crate) fn read(&self, path: &Path) -> Result<Arc<T>> {
        match self.get(path, || parse(path, &read_text(path)?)) {
            Err(error) if error.is_missing_file() => Ok(Arc::default()),
            result => result,
        }
    }

    /// Replaces a state file's content under its lock, unless `change` gives `None`. A corrupt
    /// file is set aside and reported.
    pub(crate) fn update(
        &self,
        project: &Project,
        path: &Path,
        change: impl FnOnce(&T) -> Result<Option<T>>,
    ) -> Result<Arc<T>> {
        let lock = WriteLock::acquire(project, path)?;
        let current = match self.read(path) {
            Err(Error::Malformed { reason, .. }) => {
                lock.set_aside(project, &reason)?;
                Arc::default()
            }
            result => result?,
        };
        let Some(next) = change(&current)? else { return Ok(current) };
        lock.write_json(&next)?;
        self.get(path, || Ok(next))
    }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(Error::io(path))?;
    let refuse = |reason: &str| Err(Error::io(path)(io::Error::other(reason)));
    if !metadata.is_file() {
        return refuse("it is not a file");
    }
    if metadata.len() > MAX_FILE_BYTES {
        return refuse("it is larger than the limit of 512 MiB");
    }
    fs::read(path).map_err(Error::io(path))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (_, _, true) => Err(Error::malformed(path, "it is not UTF-8 text")),
        (text, ..) => Ok(text.into_owned()),
    }
}

pub(crate) fn parse<T: DeserializeOwned>(path: &Path, json: &str) -> Result<T> {
    serde_json::from_str(&without_lone_surrogates(json))
        .map_err(|error| Error::malformed(path, error))
}

/// Opens the lock file called `name`. The system releases a lock when its holder dies.
pub(crate) fn lock_file(project: &Project, name: &str) -> Result<File> {
    let path = project.state_file(&format!("locks/{name}"))?;
    if !path.exists() {
        create_parent(&path).map_err(Error::io(&path))?;
        ignore_in_git(&project.resolve(STATE_DIR)?, "*\n")?;
    }
    File::options().create(true).write(true).truncate(false).open(&path).map_err(Error::io(&path))
}

/// Gives `directory` a `.gitignore` of these patterns, unless it has one.
pub(crate) fn ignore_in_git(directory: &Path, patterns: &str) -> Result<()> {
    let path = directory.join(".gitignore");
    match create_parent(&path).and_then(|()| File::create_new(&path)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        file => {
            file.and_then(|mut file| file.write_all(patterns.as_bytes())).map_err(Error::io(&path))
        }
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// The sole right, among all processes, to replace one file.
pub(crate) struct WriteLock<'a> {
    path: &'a Path,
    _held: File,
}

impl<'a> WriteLock<'a> {
    pub(crate) fn acquire(project: &Project, path: &'a Path) -> Result<Self> {
        let held = lock_file(project, &ids::short_hash(project.display(path)))?;
        held.lock().map_err(Error::io(path))?;
        Ok(Self { path, _held: held })
    }

    pub(crate) fn write_json(&self, value: &impl Serialize) -> Result<()> {
        let mut json =
            serde_json::to_vec_pretty(value).map_err(|e| Error::io(self.path)(e.into()))?;
        json.push(b'\n');
        self.write(&json, None)
    }

    /// Readers see the old content or the new, never a part.
    pub(crate) fn write(&self, bytes: &[u8], modified: Option<SystemTime>) -> Result<()> {
        let write = || {
            create_parent(self.path)?;
            let mut file = AtomicWriteFile::open(self.path)?;
            file.write_all(bytes)?;
            modified.map_or(Ok(()), |time| file.set_modified(time))?;
            file.commit()
        };
        write().map_err(Error::io(self.path))
    }

    pub(crate) fn set_aside(&self, project: &Project, reason: &str) -> Result<()> {
        let kept = self.path.with_added_extension(format!("corrupt-{}", Millis::now().0));
        fs::rename(self.path, &kept).map_err(Error::io(self.path))?;
        project.warn(format!(
            "{} was corrupt ({reason}). It was set aside as {} and started afresh.",
            project.display(self.path),
            project.display(&kept),
        ));
        Ok(())
    }
}
