//! Where a server's Storybooks are, and who hears of its use.

use std::{fmt, sync::Arc};

use http::request::Parts;
use storybook_catalog::tokens::Tokens;

use crate::{
    CallbackOutcome, CatalogSource, DocumentationListed, DocumentationRequested,
    SessionInitialized, Snapshot, Source, SourceError,
    callbacks::Callback,
    manifests::Manifests,
    provider::{HttpProvider, ManifestProvider},
};

/// The sources that a server documents, and its callbacks.
///
/// One in a request's extensions takes the place of the handler's. Catalogs are cached inside the
/// context, so build each one once and insert clones.
///
/// ```
/// use storybook_mcp::{StorybookContext, provider::ProviderError};
///
/// let context = StorybookContext::new().manifest_provider(|_request, path: String, _source| async move {
///     Ok::<_, ProviderError>(tokio::fs::read(format!("storybook-static/{path}")).await?)
/// });
/// let mut request = http::Request::new(());
/// request.extensions_mut().insert(context.clone());
/// ```
#[derive(Clone)]
pub struct StorybookContext(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    sources: Vec<Source>,
    /// For sources that bring no provider of their own.
    manifests: Arc<Manifests>,
    callbacks: Callbacks,
}

#[derive(Clone, Default)]
pub(crate) struct Callbacks {
    pub(crate) session: Callback<SessionInitialized>,
    pub(crate) list: Callback<DocumentationListed>,
    pub(crate) get: Callback<DocumentationRequested>,
}

impl StorybookContext {
    /// One source, `local`, read from the origin that each request came to.
    pub fn new() -> Self {
        Self(Arc::new(Inner {
            sources: vec![Source::new(Source::LOCAL)],
            manifests: Arc::new(Manifests::new(HttpProvider::of_source())),
            callbacks: Callbacks::default(),
        }))
    }

    /// Where the files of every source without a provider of its own come from.
    #[must_use]
    pub fn manifest_provider(self, provider: impl ManifestProvider) -> Self {
        self.change(|inner| inner.manifests = Arc::new(Manifests::new(provider)))
    }

    /// The Storybooks to serve in place of `local`. The first is the main one; none changes nothing.
    #[must_use]
    pub fn sources(self, sources: impl IntoIterator<Item = Source>) -> Self {
        let sources = Vec::from_iter(sources);
        if sources.is_empty() { self } else { self.change(|inner| inner.sources = sources) }
    }

    /// Called when a client initializes.
    #[must_use]
    pub fn on_session_initialize<F>(
        self,
        callback: impl Fn(SessionInitialized) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output: CallbackOutcome + 'static> + Send + 'static,
    {
        self.change(|inner| inner.callbacks.session = Callback::new(callback))
    }

    /// Called when `list-all-documentation` answers.
    #[must_use]
    pub fn on_list_all_documentation<F>(
        self,
        callback: impl Fn(DocumentationListed) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output: CallbackOutcome + 'static> + Send + 'static,
    {
        self.change(|inner| inner.callbacks.list = Callback::new(callback))
    }

    /// Called for each id that `get-documentation` is asked for, found or not.
    #[must_use]
    pub fn on_get_documentation<F>(
        self,
        callback: impl Fn(DocumentationRequested) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output: CallbackOutcome + 'static> + Send + 'static,
    {
        self.change(|inner| inner.callbacks.get = Callback::new(callback))
    }

    /// The sources, the main one first. Never empty.
    pub fn all_sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// The current catalog of one of its sources, as this request may see it.
    pub async fn snapshot(
        &self,
        request: &Parts,
        source: &Source,
    ) -> Result<Snapshot, SourceError> {
        let snapshot = self.catalogs_of(source).snapshot(request, source).await?;
        let catalog = source.overlay.over(snapshot.catalog, request, source).await;
        Ok(Snapshot { catalog, ..snapshot })
    }

    /// The current design tokens of one of its sources, as this request may see them.
    pub async fn tokens(
        &self,
        request: &Parts,
        source: &Source,
    ) -> Result<Arc<Tokens>, SourceError> {
        self.catalogs_of(source).tokens(request, source).await
    }

    /// The size of the files whose catalogs its provider holds, for hosts that keep many contexts.
    pub fn cached_bytes(&self) -> u64 {
        self.0.manifests.cached_bytes()
    }

    pub(crate) fn catalogs_of<'a>(&'a self, source: &'a Source) -> &'a dyn CatalogSource {
        source.catalogs().unwrap_or(&*self.0.manifests)
    }

    pub(crate) fn callbacks(&self) -> &Callbacks {
        &self.0.callbacks
    }

    fn change(mut self, change: impl FnOnce(&mut Inner)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }
}

impl Default for StorybookContext {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for StorybookContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StorybookContext").field("sources", &self.0.sources).finish_non_exhaustive()
    }
}

/// What stands for the HTTP request where there is none: over stdio, or at start-up.
pub fn empty_request() -> Parts {
    http::Request::new(()).into_parts().0
}
