//! Catalogs from a provider's files: cached, revalidated, and kept through outages.

mod load;
mod tokens;

use std::{
    num::NonZeroUsize,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use http::request::Parts;
use lru::LruCache;
use parking_lot::Mutex;
use storybook_catalog::{Catalog, tokens::Tokens};
use tracing::Instrument;

use crate::{
    CatalogSource, Snapshot, Source, SourceError,
    provider::{ManifestProvider, ProviderError},
};
use load::{Loader, Reading};
use tokens::TokenReading;

/// How many catalogs one provider keeps: one for each source and credential in recent use.
const CACHED_CATALOGS: NonZeroUsize = NonZeroUsize::new(32).unwrap();
/// How large their files may be together. Any one source fits.
const CACHED_BYTES: u64 = load::MAX_SOURCE_BYTES;
/// How long a call waits for a source when there is an earlier answer to give instead.
const PATIENCE: Duration = Duration::from_secs(3);

/// One provider with its own cache, so that catalogs cannot cross between providers.
pub(crate) struct Manifests {
    provider: Arc<dyn ManifestProvider>,
    slots: Mutex<LruCache<Vec<u8>, Arc<Mutex<Slot>>>>,
    tokens: Mutex<LruCache<Vec<u8>, TokenSlot>>,
}

type TokenSlot = Arc<tokio::sync::Mutex<Option<TokenReading>>>;

#[derive(Default)]
struct Slot {
    state: Option<Arc<State>>,
    /// The refresh under way, which every caller shares.
    refresh: Option<Shared<BoxFuture<'static, ()>>>,
    /// The source has outlasted our patience and not recovered, so no call waits for it again.
    is_hanging: bool,
}

struct State {
    /// The files as they last were, good or broken.
    reading: Option<Arc<Reading>>,
    last_good: Option<Arc<Catalog>>,
    /// The size of the files that gave `last_good`.
    bytes: u64,
    error: Option<SourceError>,
    checked: Instant,
}

impl Manifests {
    pub(crate) fn new(provider: impl ManifestProvider) -> Self {
        Self {
            provider: Arc::new(provider),
            slots: Mutex::new(LruCache::new(CACHED_CATALOGS)),
            tokens: Mutex::new(LruCache::new(CACHED_CATALOGS)),
        }
    }

    fn key(&self, request: &Parts, source: &Source) -> Vec<u8> {
        let mut key = self.provider.cache_scope(request, source);
        for part in [
            &*source.id,
            source.entry.as_deref().unwrap_or_default(),
            source.url.as_ref().map_or("", |url| url.as_str()),
        ] {
            key.push(0);
            key.extend(part.bytes());
        }
        key
    }

    fn loader(&self, request: &Parts, source: &Source) -> Loader {
        Loader {
            provider: self.provider.clone(),
            request: request.clone(),
            source: source.clone(),
            fetched: 0.into(),
        }
    }

    async fn current(&self, request: &Parts, source: &Source) -> Result<Snapshot, SourceError> {
        let key = self.key(request, source);
        let slot = self.slots.lock().get_or_insert(key, Arc::default).clone();
        let mut state = slot.lock().state.clone();
        // A refresh that was already running may have read the files before they changed.
        for _ in 0..2 {
            if state.as_ref().is_some_and(|state| self.is_fresh(state)) {
                break;
            }
            let refresh = self.refresh(&slot, request, source);
            match &state {
                None => refresh.await,
                Some(earlier) => {
                    if slot.lock().is_hanging
                        || tokio::time::timeout(PATIENCE, refresh).await.is_err()
                    {
                        let mut slot = slot.lock();
                        slot.is_hanging = slot.refresh.is_some();
                        let slow = SourceError::Other(format!(
                            "The source did not answer within {} s.",
                            PATIENCE.as_secs()
                        ));
                        return earlier.answer(Some(earlier.error.as_ref().unwrap_or(&slow)));
                    }
                }
            }
            state = slot.lock().state.clone();
            self.trim();
        }
        let state =
            state.ok_or_else(|| SourceError::Other("The server is shutting down.".to_owned()))?;
        state.answer(state.error.as_ref())
    }

    /// The size of the files whose catalogs are cached.
    pub(crate) fn cached_bytes(&self) -> u64 {
        self.slots.lock().iter().map(|(_, slot)| slot.lock().bytes()).sum()
    }

    fn trim(&self) {
        while self.cached_bytes() > CACHED_BYTES {
            self.slots.lock().pop_lru();
        }
    }

    fn is_fresh(&self, state: &State) -> bool {
        state.checked.elapsed() < self.provider.max_age()
            && !state.reading.as_ref().is_some_and(|reading| reading.has_changed(&*self.provider))
    }

    /// Runs in a task of its own, so that a caller who leaves does not undo it for the others.
    fn refresh(
        &self,
        slot: &Arc<Mutex<Slot>>,
        request: &Parts,
        source: &Source,
    ) -> Shared<BoxFuture<'static, ()>> {
        let mut locked = slot.lock();
        let earlier = locked.state.clone();
        let start = || {
            let loader = self.loader(request, source);
            let (slot, span) = (slot.clone(), tracing::info_span!("refresh", source = source.id));
            let work = async move {
                let known = earlier.as_ref().and_then(|state| state.reading.clone());
                let started = Instant::now();
                let outcome =
                    std::panic::AssertUnwindSafe(loader.refresh(known)).catch_unwind().await;
                let outcome = outcome.unwrap_or_else(|_| {
                    Err(SourceError::Other("The manifest provider panicked.".to_owned()))
                });
                *slot.lock() = Slot {
                    is_hanging: outcome.is_err() && started.elapsed() > PATIENCE,
                    state: Some(Arc::new(State::after(earlier.as_deref(), outcome))),
                    refresh: None,
                };
            };
            tokio::spawn(work.instrument(span)).map(drop).boxed().shared()
        };
        locked.refresh.get_or_insert_with(start).clone()
    }
}

impl CatalogSource for Manifests {
    fn snapshot<'a>(
        &'a self,
        request: &'a Parts,
        source: &'a Source,
    ) -> BoxFuture<'a, Result<Snapshot, SourceError>> {
        self.current(request, source).boxed()
    }

    fn tokens<'a>(
        &'a self,
        request: &'a Parts,
        source: &'a Source,
    ) -> BoxFuture<'a, Result<Arc<Tokens>, SourceError>> {
        let slot =
            self.tokens.lock().get_or_insert(self.key(request, source), Arc::default).clone();
        Box::pin(async move {
            let mut known = slot.lock().await;
            self.loader(request, source).tokens(&mut known).await
        })
    }
}

impl Slot {
    fn bytes(&self) -> u64 {
        self.state.as_ref().map_or(0, |state| state.bytes)
    }
}

impl State {
    fn after(earlier: Option<&Self>, outcome: Result<Arc<Reading>, SourceError>) -> Self {
        let is_revoked = matches!(
            &outcome,
            Err(SourceError::Fetch {
                cause: ProviderError::Unauthorized { .. } | ProviderError::Forbidden,
                ..
            })
        );
        let kept = earlier.filter(|_| !is_revoked);
        let last_good = kept.and_then(|state| state.last_good.clone());
        let (reading, result) = match outcome {
            Ok(reading) => (Some(reading.clone()), reading.result.clone()),
            Err(error) => (kept.and_then(|state| state.reading.clone()), Err(error)),
        };
        if let (Err(error), None) = (&result, earlier.and_then(|state| state.error.as_ref())) {
            tracing::info!(%error, "the source cannot be read");
        }
        let good = reading.as_ref().filter(|reading| reading.result.is_ok());
        Self {
            bytes: good.map(|it| it.bytes).or(kept.map(|state| state.bytes)).unwrap_or(0),
            reading,
            last_good: result.clone().ok().or(last_good),
            error: result.err(),
            checked: Instant::now(),
        }
    }

    fn answer(&self, error: Option<&SourceError>) -> Result<Snapshot, SourceError> {
        match (&self.last_good, error) {
            (Some(catalog), _) => Ok(Snapshot { catalog: catalog.clone(), stale: error.cloned() }),
            (None, Some(error)) => Err(error.clone()),
            (None, None) => unreachable!("a state has a catalog or an error"),
        }
    }
}
