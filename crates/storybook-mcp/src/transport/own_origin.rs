use std::sync::Arc;

use http::request::Parts;
use url::Url;

use super::access::{authority, is_loopback};

/// In a request's extensions when its Host is known to be this server.
#[derive(Debug, Clone)]
pub struct OwnOrigin {
    endpoint: Option<Arc<str>>,
}

impl OwnOrigin {
    pub(super) fn new(endpoint: Option<Arc<str>>) -> Self {
        Self { endpoint }
    }

    /// The root of the Storybook that the request came to: its URL without the endpoint.
    pub fn url(&self, request: &Parts) -> Option<Url> {
        let host = authority(&request.uri, &request.headers)?;
        let forwarded =
            request.headers.get("x-forwarded-proto").and_then(|value| value.to_str().ok());
        let is_plain = forwarded
            .or(request.uri.scheme_str())
            .map_or(is_loopback(host.host()) || host.port().is_some(), |scheme| scheme == "http");
        let uri = request
            .extensions
            .get::<axum::extract::OriginalUri>()
            .map_or(&request.uri, |original| &original.0);
        let path = uri.path().trim_end_matches('/');
        let base = self
            .endpoint
            .as_deref()
            .and_then(|endpoint| path.strip_suffix(endpoint))
            .or(path.rsplit_once('/').map(|(base, _)| base));

        let mut url =
            Url::parse(&format!("{}://{host}", if is_plain { "http" } else { "https" })).ok()?;
        url.set_path(&format!("{}/", base.unwrap_or_default()));
        Some(url)
    }
}
