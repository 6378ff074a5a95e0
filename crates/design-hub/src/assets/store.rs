//! The store's rules: what is admitted, and what makes room for it. Its methods block.

use std::{
    fs, io,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bytes::Bytes;
use parking_lot::Mutex;

use super::{
    Digest, Metadata, ShortHash, file_name,
    index::{Index, Record, epoch_millis},
};
use crate::{Config, files};

pub(crate) struct Store {
    dir: PathBuf,
    quota: u64,
    ttl: Option<Duration>,
    index: Mutex<Index>,
}

pub(super) struct Upload {
    /// The hash in the URL, if it had one.
    pub(super) claimed: Option<ShortHash>,
    pub(super) bytes: Bytes,
    pub(super) media_type: String,
    pub(super) metadata: Metadata,
    /// Assets used since then may be part of a result that is on its way, so they stay.
    pub(super) busy_since: Option<SystemTime>,
}

pub(super) struct Stored {
    pub(super) record: Record,
    pub(super) is_new: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum StoreError {
    #[error("The body does not match the hash in the URL.")]
    Mismatch,
    #[error("A different asset has the same short hash.")]
    Collision,
    #[error("The asset store is full. Raise TEMPAD_MCP_MAX_ASSET_STORE_BYTES.")]
    Full,
    #[error("The asset could not be written: {0}.")]
    Disk(#[from] io::Error),
}

impl Store {
    pub(crate) fn open(config: &Config) -> io::Result<Self> {
        // Other processes read assets by path, from other working directories.
        let dir = std::path::absolute(&config.asset_dir)?;
        files::create_private_dir(&dir)?;
        let index = Mutex::new(Index::load(&dir)?);
        let store = Self { dir, quota: config.max_store_bytes, ttl: config.asset_ttl, index };
        store.tidy();
        Ok(store)
    }

    pub(super) fn put(&self, upload: Upload) -> Result<Stored, StoreError> {
        let digest = Digest::of(&upload.bytes);
        let (hash, size) = (digest.short(), upload.bytes.len() as u64);
        if upload.claimed.is_some_and(|claimed| claimed != hash) {
            return Err(StoreError::Mismatch);
        }
        // Written even if known, which repairs a file that was lost or damaged.
        let name = file_name(hash, &upload.media_type);
        let staged = files::stage(&self.dir, &name, &upload.bytes)?;

        let mut index = self.index.lock();
        if index.collides(digest) {
            return Err(StoreError::Collision);
        }
        if !index.records.contains_key(&hash) {
            self.make_room(&mut index, size, upload.busy_since)?;
        }
        let file_path = self.dir.join(name);
        staged.persist(&file_path).map_err(io::Error::from)?;
        let earlier = index.records.shift_remove(&hash);
        if let Some(renamed) = earlier.as_ref().filter(|earlier| earlier.file_path != file_path) {
            // It may be gone already.
            let _ = fs::remove_file(&renamed.file_path);
        }
        let now = epoch_millis(SystemTime::now());
        let record = Record {
            hash,
            file_path,
            mime_type: upload.media_type,
            size,
            uploaded_at: earlier.as_ref().map_or(now, |earlier| earlier.uploaded_at),
            last_access: now,
            metadata: upload.metadata.or(earlier.as_ref().map(|e| e.metadata).unwrap_or_default()),
            sha256: Some(digest),
        };
        index.records.insert(hash, record.clone());
        index.records_changed = true;
        // Before the uploader hears of success, so that a killed process loses nothing.
        index.save();
        Ok(Stored { record, is_new: earlier.is_none() })
    }

    /// Evicts the least recently used assets, but only if that frees enough.
    fn make_room(
        &self,
        index: &mut Index,
        size: u64,
        busy_since: Option<SystemTime>,
    ) -> Result<(), StoreError> {
        let busy_since = busy_since.map_or(u64::MAX, epoch_millis);
        let in_use = |record: &Record| record.last_access >= busy_since;
        let sizes = |only_in_use: bool| -> u64 {
            index.records.values().filter(|r| !only_in_use || in_use(r)).map(|r| r.size).sum()
        };
        if sizes(true) + size > self.quota {
            return Err(StoreError::Full);
        }
        let mut total = sizes(false) + size;
        index.remove_where(|record| {
            let evict = total > self.quota && !in_use(record);
            total -= if evict { record.size } else { 0 };
            evict
        });
        Ok(())
    }

    /// Finds an asset whose file is still there, and counts that as a use.
    pub(crate) fn get(&self, hash: ShortHash) -> Option<Record> {
        let mut index = self.index.lock();
        let (position, _, record) = index.records.get_full_mut(&hash)?;
        let intact = fs::metadata(&record.file_path).is_ok_and(|file| file.len() == record.size);
        if !intact || self.has_expired(record) {
            index.remove_where(|record| record.hash == hash);
            return None;
        }
        record.last_access = epoch_millis(SystemTime::now());
        let (record, last) = (record.clone(), index.records.len() - 1);
        index.records.move_index(position, last);
        index.records_changed = true;
        Some(record)
    }

    /// Most recently used first.
    pub(crate) fn recent(&self, limit: usize) -> Vec<Record> {
        self.index.lock().records.values().rev().take(limit).cloned().collect()
    }

    /// Deletes what has expired, and saves the index if it changed.
    pub(crate) fn tidy(&self) {
        let mut index = self.index.lock();
        if index.records.first().is_some_and(|(_, oldest)| self.has_expired(oldest)) {
            index.remove_where(|record| self.has_expired(record));
        }
        index.save();
    }

    fn has_expired(&self, record: &Record) -> bool {
        let idle = epoch_millis(SystemTime::now()).saturating_sub(record.last_access);
        self.ttl.is_some_and(|ttl| Duration::from_millis(idle) > ttl)
    }
}
