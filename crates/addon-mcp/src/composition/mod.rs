//! Other Storybooks beside the main one: a project's `refs`, and credentials for private ones.

mod protection;
mod remote;
mod sign_in;

use std::{collections::HashMap, sync::Arc};

use futures::{
    FutureExt,
    future::{BoxFuture, ready},
};
use http::{HeaderMap, HeaderName, HeaderValue, request::Parts};
use itertools::Itertools;
use serde::Deserialize;
use storybook_mcp::{CatalogSource, Snapshot, Source, SourceError};
use storybook_source::StorybookRef;

use crate::LiveProject;
use remote::Remote;
pub(crate) use sign_in::SignIn;

/// One of `refs` in a Storybook's main config.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Ref {
    /// Its key, which in lower case becomes its `storybookId`.
    pub id: String,
    /// What lists call it.
    #[serde(default)]
    pub title: String,
    /// Where it is published.
    pub url: String,
}

/// Which `refs` are composed, and how private sources are read.
///
/// ```
/// use addon_mcp::{AddonContext, Composition};
/// use http::{HeaderValue, header::AUTHORIZATION};
/// use storybook_mcp::{Source, StorybookContext};
///
/// let sources = [Source::open("brand", "https://brand.example.com/storybook/")?];
/// let composition = Composition::default().header("brand", AUTHORIZATION, HeaderValue::from_static("Bearer secret"));
/// let addon = AddonContext::new(StorybookContext::new().sources(sources)).composition(composition);
/// # Ok::<(), storybook_mcp::InvalidSource>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Composition {
    refs: Option<Vec<Ref>>,
    headers: HashMap<String, HeaderMap>,
    offers_sign_in: bool,
}

/// Headers were given for a source that is not fetched over HTTP.
#[derive(Debug, thiserror::Error)]
#[error(
    "Headers are set for `{id}`, but no http(s) source has that id. Those that there are: {known}."
)]
pub struct UnusedHeaders {
    id: String,
    known: String,
}

impl Composition {
    /// The refs to compose in place of those in the project's config. None turns refs off.
    pub fn refs(self, refs: impl IntoIterator<Item = Ref>) -> Self {
        Self { refs: Some(refs.into_iter().collect()), ..self }
    }

    /// Sends a header with every request to this source, and to no other.
    pub fn header(mut self, source_id: &str, name: HeaderName, mut value: HeaderValue) -> Self {
        value.set_sensitive(true);
        self.headers.entry(source_id.to_lowercase()).or_default().append(name, value);
        self
    }

    /// Lets clients sign in to a source that asks for OAuth, whose token is then passed on to it.
    /// Leave it off where a caller's `Authorization` header is meant for your own middleware.
    pub fn offer_sign_in(self, offers_sign_in: bool) -> Self {
        Self { offers_sign_in, ..self }
    }

    /// The sources with the refs after them. `has_own_token`: callers' tokens are for this server.
    pub(crate) fn compose(
        mut self,
        mut sources: Vec<Source>,
        project: Option<&LiveProject>,
        has_own_token: bool,
    ) -> Result<(Vec<Source>, Option<Arc<SignIn>>), UnusedHeaders> {
        let of_project = || {
            let refs = project.into_iter().flat_map(|project| project.location().refs());
            refs.map(|StorybookRef { id, title, url }| Ref { id, title, url }).collect()
        };
        for reference in self.refs.unwrap_or_else(of_project) {
            let id = match reference.id.to_lowercase() {
                id if id == sources[0].id.to_lowercase() => format!("{id}-ref"),
                id => id,
            };
            // A source that was given by name stands in for the ref, such as a local checkout of it.
            if !sources.iter().any(|source| source.id.to_lowercase() == id) {
                sources.push(reference.into_source(id));
            }
        }

        let audience = (self.offers_sign_in && !has_own_token).then(Arc::default);
        let mut remotes = Vec::new();
        for source in &mut sources {
            let Some(root) = source.remote() else { continue };
            let headers = self.headers.remove(&source.id.to_lowercase()).unwrap_or_default();
            let remote = Arc::new(Remote::new(source, root, headers, audience.clone()));
            *source = source.clone().catalog_source(remote.clone());
            remotes.push(remote);
        }
        if let Some(id) = self.headers.into_keys().min() {
            let known = remotes.iter().map(|remote| remote.id()).join(", ");
            return Err(UnusedHeaders {
                id,
                known: if known.is_empty() { "none".to_owned() } else { known },
            });
        }
        let sign_in = audience
            .filter(|_| !remotes.is_empty())
            .map(|audience| SignIn::new(remotes, audience, sources.len() == 1));
        Ok((sources, sign_in.map(Arc::new)))
    }
}

impl Ref {
    /// A config file may name web addresses only, never this machine's folders or buckets.
    fn into_source(self, id: String) -> Source {
        let is_web =
            url::Url::parse(&self.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        let opened = is_web.then(|| Source::open(&id, &self.url).ok()).flatten();
        let source =
            opened.unwrap_or_else(|| Source::new(id).catalog_source(Arc::new(NotOnTheWeb)));
        if self.title.is_empty() { source } else { source.title(self.title) }
    }
}

struct NotOnTheWeb;

impl CatalogSource for NotOnTheWeb {
    fn snapshot<'a>(
        &'a self,
        _: &'a Parts,
        source: &'a Source,
    ) -> BoxFuture<'a, Result<Snapshot, SourceError>> {
        let message = format!(
            "Its `url` in `refs` is not an absolute http(s) URL, or takes running the config to know. Say where it is with --source {}=LOCATION.",
            source.id
        );
        ready(Err(SourceError::Other(message))).boxed()
    }
}
