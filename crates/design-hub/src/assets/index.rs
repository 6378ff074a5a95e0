//! What is known about the files in the asset directory, and how it outlives the process.

use std::{
    collections::HashMap,
    fs::{self, DirEntry},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Digest, Metadata, ShortHash, media_type};
use crate::files::{TEMPORARY_MARK, read_json, write_json};

const INDEX_FILE: &str = "assets.json";
const RETIRED_FILE: &str = "retired.json";
const MAX_RETIRED: usize = 10_000;
/// A temporary file that is younger may belong to a running upload.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

/// An entry of `assets.json`: the fields of `@tempad-dev/mcp`, and the whole digest.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(super) hash: ShortHash,
    pub(super) file_path: PathBuf,
    pub(super) mime_type: String,
    pub(super) size: u64,
    pub(super) uploaded_at: u64,
    pub(super) last_access: u64,
    #[serde(default)]
    pub(super) metadata: Metadata,
    pub(super) sha256: Option<Digest>,
}

pub(super) struct Index {
    dir: PathBuf,
    /// Least recently used first.
    pub(super) records: IndexMap<ShortHash, Record>,
    /// Removed assets, oldest first. Their URLs may still be in use, so their hashes stay theirs.
    retired: IndexMap<ShortHash, Digest>,
    pub(super) records_changed: bool,
    retired_changed: bool,
}

impl Index {
    /// The files decide what exists; the saved index only adds what a file cannot tell.
    pub(super) fn load(dir: &Path) -> io::Result<Self> {
        let saved: Vec<Record> = read_json(dir, INDEX_FILE).unwrap_or_default();
        let saved = saved.into_iter().map(|record| (record.hash, record)).collect();
        let mut records: IndexMap<_, _> = fs::read_dir(dir)?
            .filter_map(|entry| recover(&entry.ok()?, &saved))
            .map(|record| (record.hash, record))
            .collect();
        records.sort_by_key(|_, record| record.last_access);
        let retired: Vec<Digest> = read_json(dir, RETIRED_FILE).unwrap_or_default();
        let retired = retired.into_iter().map(|digest| (digest.short(), digest)).collect();
        let dir = dir.to_owned();
        Ok(Self { dir, records, retired, records_changed: true, retired_changed: false })
    }

    /// Whether other bytes have, or recently had, this digest's short hash.
    pub(super) fn collides(&self, digest: Digest) -> bool {
        let stored = self.records.get(&digest.short()).and_then(|record| record.sha256);
        stored.or(self.retired.get(&digest.short()).copied()).is_some_and(|owner| owner != digest)
    }

    /// Deletes the assets that `doomed` picks. It sees the least recently used first.
    pub(super) fn remove_where(&mut self, mut doomed: impl FnMut(&Record) -> bool) {
        for (hash, record) in self.records.extract_if(.., |_, record| doomed(record)) {
            if let Err(error) = fs::remove_file(&record.file_path) {
                tracing::debug!("could not delete asset {hash}: {error}");
            }
            self.retired.extend(record.sha256.map(|digest| (hash, digest)));
            (self.records_changed, self.retired_changed) = (true, true);
        }
        self.retired.drain(..self.retired.len().saturating_sub(MAX_RETIRED));
    }

    /// Writes what changed. After a failure, the next call tries again.
    pub(super) fn save(&mut self) {
        if let Err(error) = self.try_save() {
            tracing::warn!("could not save the asset index in {}: {error}", self.dir.display());
        }
    }

    fn try_save(&mut self) -> io::Result<()> {
        if self.retired_changed {
            write_json(&self.dir, RETIRED_FILE, &Vec::from_iter(self.retired.values()))?;
            self.retired_changed = false;
        }
        if self.records_changed {
            write_json(&self.dir, INDEX_FILE, &Vec::from_iter(self.records.values()))?;
            self.records_changed = false;
        }
        Ok(())
    }
}

/// A file's record, if it is an intact asset. Files that are not ours are left alone.
fn recover(entry: &DirEntry, saved: &HashMap<ShortHash, Record>) -> Option<Record> {
    let name = entry.file_name().into_string().ok()?;
    let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
    let modified = file.modified().ok()?;
    if let Some((target, _)) = name.split_once(TEMPORARY_MARK) {
        let ours = ShortHash::from_file_name(target).is_some()
            || [INDEX_FILE, RETIRED_FILE].contains(&target);
        if ours && modified.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
            fs::remove_file(entry.path()).ok()?;
        }
        return None;
    }
    let hash = ShortHash::from_file_name(&name)?;
    let known = saved.get(&hash).filter(|record| record.size == file.len());
    let digest = match known.and_then(|record| record.sha256) {
        Some(digest) => digest,
        None => Digest::of(&fs::read(entry.path()).ok()?),
    };
    (digest.short() == hash).then(|| Record {
        hash,
        // The saved path is never followed: it could lead anywhere.
        file_path: entry.path(),
        mime_type: media_type(known.map_or("", |record| &record.mime_type)),
        size: file.len(),
        uploaded_at: known.map_or(epoch_millis(modified), |record| record.uploaded_at),
        last_access: known.map_or(epoch_millis(modified), |record| record.last_access),
        metadata: known.map(|record| record.metadata).unwrap_or_default(),
        sha256: Some(digest),
    })
}

pub(super) fn epoch_millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
