//! Fetches a source's files, and finds out whether they changed.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use futures::{StreamExt, TryStreamExt, stream};
use http::request::Parts;
use parking_lot::Mutex;
use storybook_catalog::{
    Catalog,
    read::{COMPONENTS_MANIFEST, Files, ReadError, STORY_INDEX, read_storybook, wanted_files},
};
use tracing::Instrument;

use crate::{
    Source, SourceError,
    provider::{Fetched, FileRequest, MAX_FILE_BYTES, ManifestProvider, ProviderError},
};

const PARALLEL_FETCHES: usize = 16;
/// The most that all files of one source may add up to.
pub(super) const MAX_SOURCE_BYTES: u64 = 4 * MAX_FILE_BYTES;
/// A build rewrites its manifests too, so the many files they refer to are checked less often.
const REFERENCED_AGE_FACTOR: u32 = 15;
/// Marks a version that is our hash of the content, which means nothing to the provider.
const CONTENT_HASH: char = '#';

type Answer = Result<Fetched, ProviderError>;

/// What a set of files gave, and which versions they were.
pub(super) struct Reading {
    pub(super) result: Result<Arc<Catalog>, SourceError>,
    /// The size of the files, by which the cache weighs the catalog.
    pub(super) bytes: u64,
    roots: Vec<(String, Seen)>,
    referenced: Vec<(String, Seen)>,
    referenced_checked: Mutex<Instant>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Seen {
    Version(String),
    Absent,
    Failed,
}

impl Seen {
    pub(super) fn has_changed(&self, path: &str, provider: &dyn ManifestProvider) -> bool {
        match self {
            Self::Version(version) => provider.has_changed(path, Some(version)),
            Self::Absent => provider.has_changed(path, None),
            Self::Failed => false,
        }
    }
}

impl Reading {
    pub(super) fn has_changed(&self, provider: &dyn ManifestProvider) -> bool {
        self.roots.iter().any(|(path, seen)| seen.has_changed(path, provider))
    }

    fn has_failed(&self, path: &str) -> bool {
        self.roots
            .iter()
            .chain(&self.referenced)
            .any(|(known, seen)| *seen == Seen::Failed && known == path)
    }
}

pub(super) struct Loader {
    pub(super) provider: Arc<dyn ManifestProvider>,
    pub(super) request: Parts,
    pub(super) source: Source,
    /// How many bytes it has fetched.
    pub(super) fetched: AtomicU64,
}

impl Loader {
    /// The known reading if its files are as they were, or else a new one.
    pub(super) async fn refresh(
        &self,
        known: Option<Arc<Reading>>,
    ) -> Result<Arc<Reading>, SourceError> {
        let Some(known) = known else { return self.load(HashMap::new(), None).await };
        let mut answers = HashMap::new();
        let mut is_same = self.revalidate(&known.roots, &mut answers).await?;
        let max_age = self.provider.max_age().saturating_mul(REFERENCED_AGE_FACTOR);
        let has_gaps = known.referenced.iter().any(|(_, seen)| !matches!(seen, Seen::Version(_)));
        if is_same && (has_gaps || known.referenced_checked.lock().elapsed() >= max_age) {
            is_same = self.revalidate(&known.referenced, &mut answers).await?;
            *known.referenced_checked.lock() = Instant::now();
        }
        if is_same { Ok(known) } else { self.load(answers, Some(&known)).await }
    }

    /// Whether all files are as seen. What had to be fetched anyway is kept in `answers`.
    pub(super) async fn revalidate(
        &self,
        files: &[(String, Seen)],
        answers: &mut HashMap<String, Answer>,
    ) -> Result<bool, SourceError> {
        let requests = files.iter().map(|(path, seen)| match seen {
            Seen::Version(version) if !version.starts_with(CONTENT_HASH) => {
                (path.clone(), Some(version.clone()))
            }
            _ => (path.clone(), None),
        });
        let fetched = self.fetch_all(requests.collect()).await?;
        let has_access = fetched.iter().any(|(_, answer)| answer.is_ok());
        let mut is_same = true;
        for ((_, before), (path, answer)) in files.iter().zip(fetched) {
            if !matches!(answer, Ok(Fetched::Unchanged)) {
                is_same &= seen(&answer, has_access) == *before;
                answers.insert(path, answer);
            }
        }
        Ok(is_same)
    }

    async fn load(
        &self,
        at_hand: HashMap<String, Answer>,
        known: Option<&Reading>,
    ) -> Result<Arc<Reading>, SourceError> {
        let (files, versions) = self.gather(at_hand, known).await?;
        let root_paths = files.roots();
        let (roots, referenced) =
            versions.into_iter().partition(|(path, _)| root_paths.contains(&&**path));
        let bytes = files.bytes() as u64;
        let span = tracing::info_span!("parse");
        let parse = move || span.in_scope(|| read_storybook(&files).map(Catalog::new));
        let result = blocking(parse).await?.map(Arc::new).map_err(|error| match error {
            ReadError::NoFiles => SourceError::Empty(
                (self.source.entry.clone())
                    .unwrap_or_else(|| format!("{COMPONENTS_MANIFEST} or {STORY_INDEX}")),
            ),
            ReadError::Unreadable(problem) => SourceError::Unreadable(problem),
        });
        let referenced_checked = Mutex::new(Instant::now());
        Ok(Arc::new(Reading { result, bytes, roots, referenced, referenced_checked }))
    }

    /// Every file that the reader wants, and which version of each it is.
    async fn gather(
        &self,
        mut at_hand: HashMap<String, Answer>,
        known: Option<&Reading>,
    ) -> Result<(Files, Vec<(String, Seen)>), SourceError> {
        let mut files = self.source.entry.clone().map(Files::starting_at).unwrap_or_default();
        let main = self.source.entry.as_deref().unwrap_or(COMPONENTS_MANIFEST);
        let (mut versions, mut has_access) = (Vec::new(), false);
        loop {
            let (mut answers, mut to_fetch) = (Vec::new(), Vec::new());
            for path in wanted_files(&files) {
                match at_hand.remove(&path) {
                    Some(answer) => answers.push((path, answer)),
                    None => to_fetch.push((path, None)),
                }
            }
            answers.extend(self.fetch_all(to_fetch).await?);
            if answers.is_empty() {
                return Ok((files, versions));
            }
            has_access |= answers.iter().any(|(_, answer)| answer.is_ok());
            for (path, answer) in answers {
                let version = seen(&answer, has_access);
                match answer {
                    Ok(Fetched::File { bytes, .. }) => files.insert(&path, bytes),
                    Err(cause) if version == Seen::Failed => {
                        // A whole catalog from a moment ago is better than a new one with holes.
                        let is_new_hole = known
                            .is_some_and(|known| known.result.is_ok() && !known.has_failed(&path));
                        if path == main || is_new_hole {
                            return Err(SourceError::Fetch { path, cause });
                        }
                        files.insert_failed(&path, cause.to_string());
                    }
                    _ => files.insert_absent(&path),
                }
                versions.push((path, version));
            }
        }
    }

    /// Each path with its answer, in order.
    pub(super) async fn fetch_all(
        &self,
        files: Vec<(String, Option<String>)>,
    ) -> Result<Vec<(String, Answer)>, SourceError> {
        let fetch = move |(path, version): (String, Option<String>)| async move {
            let file = FileRequest {
                request: &self.request,
                path: &path,
                source: &self.source,
                known_version: version.as_deref(),
            };
            let answer =
                self.provider.fetch(file).instrument(tracing::debug_span!("fetch", path)).await;
            let size =
                if let Ok(Fetched::File { bytes, .. }) = &answer { bytes.len() as u64 } else { 0 };
            if self.fetched.fetch_add(size, Relaxed) + size > MAX_SOURCE_BYTES {
                return Err(SourceError::Other(format!(
                    "The source's files are larger than the limit of {} MiB in all. Split it into several sources.",
                    MAX_SOURCE_BYTES >> 20
                )));
            }
            // A provider of the embedder's may not have looked.
            Ok((path, if size > MAX_FILE_BYTES { Err(ProviderError::too_large()) } else { answer }))
        };
        stream::iter(files).map(fetch).buffered(PARALLEL_FETCHES).boxed().try_collect().await
    }
}

/// Runs work that would hold up other calls.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, SourceError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| SourceError::Other(format!("Reading the source failed: {error}")))
}

/// `has_access`: other files could be read, so a refusal is a store's word for a missing file.
pub(super) fn seen(answer: &Answer, has_access: bool) -> Seen {
    match answer {
        Ok(Fetched::File { version: Some(version), .. }) => Seen::Version(version.clone()),
        Ok(Fetched::File { bytes, version: None }) => {
            let mut hasher = DefaultHasher::new();
            hasher.write(bytes);
            Seen::Version(format!("{CONTENT_HASH}{:x}", hasher.finish()))
        }
        Err(ProviderError::NotFound) => Seen::Absent,
        Err(ProviderError::Forbidden) if has_access => Seen::Absent,
        Ok(Fetched::Unchanged) | Err(_) => Seen::Failed,
    }
}
