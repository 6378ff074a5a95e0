//! What an embedder can observe. A callback runs beside the call and can never fail or delay it.

use std::{fmt::Display, sync::Arc};

use futures::{FutureExt, future::BoxFuture};
use http::request::Parts;
use storybook_catalog::Catalog;
use tracing::Instrument;

/// A client opened a session, or asked a stateless server what it offers.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SessionInitialized {
    /// The HTTP request. Over stdio it is empty.
    pub request: Parts,
    /// The name that the client gave.
    pub client_name: String,
    /// The version that the client gave.
    pub client_version: String,
}

/// The documentation was listed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DocumentationListed {
    /// The HTTP request. Over stdio it is empty.
    pub request: Parts,
    /// Each source's id with its catalog.
    pub catalogs: Vec<(String, Arc<Catalog>)>,
}

/// One entry's documentation was asked for.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DocumentationRequested {
    /// The HTTP request. Over stdio it is empty.
    pub request: Parts,
    /// The id or name as the agent wrote it.
    pub id: String,
    /// The id of the source, and of the entry that answered. `None` on a miss.
    pub found: Option<(String, String)>,
}

/// What a callback may give: nothing, or a `Result` whose error is logged.
pub trait CallbackOutcome {
    /// The error as text, if there is one.
    fn into_error(self) -> Option<String>;
}

impl CallbackOutcome for () {
    fn into_error(self) -> Option<String> {
        None
    }
}

impl<E: Display> CallbackOutcome for Result<(), E> {
    fn into_error(self) -> Option<String> {
        self.err().map(|error| error.to_string())
    }
}

type Handler<E> = dyn Fn(E) -> BoxFuture<'static, Option<String>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Callback<E>(Option<Arc<Handler<E>>>);

impl<E> Default for Callback<E> {
    fn default() -> Self {
        Self(None)
    }
}

impl<E: Send + 'static> Callback<E> {
    pub(crate) fn new<F>(callback: impl Fn(E) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output: CallbackOutcome + 'static> + Send + 'static,
    {
        Self(Some(Arc::new(move |event| callback(event).map(CallbackOutcome::into_error).boxed())))
    }

    /// The event is only built when somebody listens. Its own task keeps a panic to itself.
    pub(crate) fn emit(&self, event: impl FnOnce() -> E) {
        let Some(callback) = self.0.clone() else { return };
        let event = event();
        let run = async move {
            if let Some(error) = callback(event).await {
                tracing::warn!(%error, "a callback failed");
            }
        };
        tokio::spawn(run.in_current_span());
    }
}
