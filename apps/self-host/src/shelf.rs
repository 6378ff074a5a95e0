//! The Storybooks in one bucket, and which of them stay in memory.

use anyhow::Context;
use axum::http::request::Parts;
use futures::StreamExt;
use lru::LruCache;
use object_store::path::Path;
use parking_lot::Mutex;
use storybook_mcp::{
    Snapshot, SourceError, StorybookContext, empty_request, provider::ObjectStoreProvider,
};

use crate::{Settings, usage};

const MAX_NAME_BYTES: usize = 255;

pub(crate) struct Shelf {
    bucket: ObjectStoreProvider,
    root: StorybookContext,
    named: Mutex<Named>,
    max_bytes: u64,
}

pub(crate) enum Miss {
    NotPublished,
    /// The store fails and this replica has no copy. Another may have one.
    Store(SourceError),
}

/// A context holds its own catalog, so dropping it here frees that.
struct Named {
    published: LruCache<String, StorybookContext>,
    /// Names that were asked for and not read yet. Kept apart, so that typos push out nothing real.
    unproven: LruCache<String, StorybookContext>,
}

impl Named {
    /// The one in use stays, however large it is.
    fn trim(&mut self, max_bytes: u64) {
        while self.published.len() > 1
            && self.published.iter().map(|(_, it)| it.cached_bytes()).sum::<u64>() > max_bytes
        {
            self.published.pop_lru();
        }
    }
}

impl Shelf {
    pub(crate) fn new(settings: &Settings) -> anyhow::Result<Self> {
        let bucket = ObjectStoreProvider::s3(&settings.source)?;
        let capacity = settings.cached_storybooks;
        let named = Named { published: LruCache::new(capacity), unproven: LruCache::new(capacity) };
        Ok(Self {
            root: context_of(bucket.clone(), ""),
            bucket,
            named: Mutex::new(named),
            max_bytes: u64::from(settings.cached_mib) << 20,
        })
    }

    /// The Storybook in this folder, read and ready. The empty name is the prefix itself.
    pub(crate) async fn find(&self, name: &str, request: &Parts) -> Result<StorybookContext, Miss> {
        let context = if name.is_empty() {
            self.root.clone()
        } else {
            self.named(name).ok_or(Miss::NotPublished)?
        };
        match context.snapshot(request, &context.all_sources()[0]).await {
            Err(SourceError::Empty(_))
            | Ok(Snapshot { stale: Some(SourceError::Empty(_)), .. }) => {
                self.named.lock().published.pop(name);
                return Err(Miss::NotPublished);
            }
            Err(error @ SourceError::Fetch { .. }) => return Err(Miss::Store(error)),
            Ok(_) if !name.is_empty() => {
                let mut named = self.named.lock();
                named.unproven.pop(name);
                named.published.get_or_insert_ref(name, || context.clone());
                named.trim(self.max_bytes);
            }
            // A broken manifest is broken on every replica, and a tool's reply says where.
            _ => {}
        }
        Ok(context)
    }

    /// Whether the store takes our credentials, and the Storybook at the prefix is read if there is one.
    pub(crate) async fn check(&self) -> anyhow::Result<()> {
        let (store, prefix) = self.bucket.location();
        store.list(Some(prefix)).next().await.transpose().context("Cannot list the bucket")?;
        match self.find("", &empty_request()).await {
            Err(Miss::Store(error)) => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn named(&self, name: &str) -> Option<StorybookContext> {
        let mut named = self.named.lock();
        if let Some(context) = named.published.get(name) {
            return Some(context.clone());
        }
        // `Path` refuses `..`, empty segments and control characters, so a name stays below the prefix.
        let folder = Path::parse(name)
            .ok()
            .filter(|folder| folder.as_ref() == name && name.len() <= MAX_NAME_BYTES)?;
        let (store, prefix) = self.bucket.location();
        let provider =
            ObjectStoreProvider::new(store.clone(), prefix.parts().chain(folder.parts()).collect());
        Some(named.unproven.get_or_insert_ref(name, || context_of(provider, name)).clone())
    }
}

fn context_of(provider: ObjectStoreProvider, name: &str) -> StorybookContext {
    usage::logged(StorybookContext::new().manifest_provider(provider), name)
}
