use std::{sync::OnceLock, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use http::{HeaderMap, StatusCode, header, request::Parts};
use reqwest::{Client, redirect::Policy};
use url::Url;

use super::{Fetched, FileRequest, MAX_FILE_BYTES, ManifestProvider, ProviderError};
use crate::{OwnOrigin, Source};

/// What a request's own origin gets to see of that request.
const CREDENTIALS: [header::HeaderName; 2] = [header::AUTHORIZATION, header::COOKIE];

/// Fetches a published Storybook over HTTP(S), with conditional requests.
#[derive(Debug, Default)]
pub struct HttpProvider {
    root: Option<Url>,
    headers: HeaderMap,
    forwards_authorization: bool,
    client: OnceLock<Result<Client, ProviderError>>,
}

impl HttpProvider {
    /// The Storybook at this URL. Its query and user info go with every request.
    pub fn new(root: Url) -> Self {
        Self { root: Some(root), ..Self::default() }
    }

    /// The default: each source's own `url`, or else the origin and base path that the request
    /// came to, with that request's credentials.
    pub fn of_source() -> Self {
        Self::default()
    }

    /// Headers for every request, such as `Authorization`.
    #[must_use]
    pub fn headers(mut self, mut headers: HeaderMap) -> Self {
        headers.values_mut().for_each(|value| value.set_sensitive(true));
        self.headers = headers;
        self
    }

    /// Passes on each caller's `Authorization` header, with a catalog cached for each.
    #[must_use]
    pub fn forward_authorization(self) -> Self {
        Self { forwards_authorization: true, ..self }
    }

    /// Where to fetch from, and which of the caller's headers go there.
    fn target(&self, request: &Parts, source: &Source) -> Option<(Url, HeaderMap)> {
        if let Some(root) = self.root.as_ref().or(source.url.as_ref()) {
            let token =
                request.headers.get(header::AUTHORIZATION).filter(|_| self.forwards_authorization);
            return Some((
                root.clone(),
                token.map(|token| (header::AUTHORIZATION, token.clone())).into_iter().collect(),
            ));
        }
        let credentials = request.headers.iter().filter(|(name, _)| CREDENTIALS.contains(name));
        let root = request.extensions.get::<OwnOrigin>()?.url(request)?;
        Some((root, credentials.map(|(name, value)| (name.clone(), value.clone())).collect()))
    }

    async fn get(&self, file: FileRequest<'_>) -> Result<Fetched, ProviderError> {
        let (mut url, credentials) = self.target(file.request, file.source).ok_or_else(|| {
            "no manifest provider is set, and the request's host is not one that `Access::allow_host` names.".to_owned()
        })?;
        url.set_fragment(None);
        url.path_segments_mut()
            .map_err(|()| "the source's URL has no path.".to_owned())?
            .pop_if_empty()
            .extend(file.path.split('/'));
        let place = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let failed = |error: reqwest::Error| {
            ProviderError::Unavailable(format!(
                "{place}: {} Check that it is up.",
                ProviderError::from_chain(&error.without_url())
            ))
        };

        let client = self.client.get_or_init(client).as_ref().map_err(Clone::clone)?;
        let mut request = client.get(url).headers(credentials).headers(self.headers.clone());
        request = match file.known_version.and_then(|version| version.split_once(' ')) {
            Some(("etag", etag)) => request.header(header::IF_NONE_MATCH, etag),
            Some(("date", date)) => request.header(header::IF_MODIFIED_SINCE, date),
            _ => request,
        };
        let mut response = request.send().await.map_err(failed)?;
        let text = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        match response.status() {
            StatusCode::NOT_MODIFIED => return Ok(Fetched::Unchanged),
            StatusCode::NOT_FOUND | StatusCode::GONE => return Err(ProviderError::NotFound),
            StatusCode::FORBIDDEN => return Err(ProviderError::Forbidden),
            StatusCode::UNAUTHORIZED => {
                return Err(ProviderError::Unauthorized {
                    challenge: text(header::WWW_AUTHENTICATE).map(str::to_owned),
                });
            }
            status if status.is_redirection() => {
                let next =
                    text(header::LOCATION).and_then(|location| response.url().join(location).ok());
                let origin =
                    next.map(|next| next.origin().ascii_serialization()).unwrap_or_default();
                return Err(format!("{place} redirects to {origin}, which is not followed. If the Storybook is there, name that URL.").into());
            }
            status if !status.is_success() => {
                return Err(format!("{place} answered {status}.").into());
            }
            _ => {}
        }
        if response.content_length().is_some_and(|length| length > MAX_FILE_BYTES) {
            return Err(ProviderError::too_large());
        }
        // A date only tells seconds apart, so it counts once the file is older than the reply.
        let date =
            text(header::LAST_MODIFIED).filter(|&modified| Some(modified) != text(header::DATE));
        let version = text(header::ETAG)
            .map(|etag| format!("etag {etag}"))
            .or(date.map(|date| format!("date {date}")));
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > MAX_FILE_BYTES {
                return Err(ProviderError::too_large());
            }
        }
        // Hosts for single-page apps answer every unknown path with their start page.
        if !file.path.ends_with(".html") && bytes.trim_ascii_start().starts_with(b"<") {
            return Err(ProviderError::NotFound);
        }
        Ok(Fetched::File { bytes, version })
    }
}

impl ManifestProvider for HttpProvider {
    fn fetch<'a>(&'a self, file: FileRequest<'a>) -> BoxFuture<'a, Result<Fetched, ProviderError>> {
        self.get(file).boxed()
    }

    fn cache_scope(&self, request: &Parts, source: &Source) -> Vec<u8> {
        let Some((root, credentials)) = self.target(request, source) else { return Vec::new() };
        let lines = credentials.iter().map(|(name, value)| {
            [b"\n", name.as_str().as_bytes(), b":", value.as_bytes()].concat()
        });
        String::from(root).into_bytes().into_iter().chain(lines.flatten()).collect()
    }
}

fn client() -> Result<Client, ProviderError> {
    let within_the_source = Policy::custom(|attempt| {
        let (first, next) = (&attempt.previous()[0], attempt.url());
        let is_upgrade = next.scheme() == "https"
            && next.host() == first.host()
            && next.port().is_none()
            && first.port().is_none();
        if attempt.previous().len() <= 5 && (next.origin() == first.origin() || is_upgrade) {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    Client::builder()
        .redirect(within_the_source)
        .referer(false)
        .connect_timeout(Duration::from_secs(5))
        .read_timeout(Duration::from_secs(10))
        .timeout(Duration::from_secs(60))
        .user_agent(concat!("storybook-mcp/", env!("CARGO_PKG_VERSION")))
        .build()
        .map_err(|error| ProviderError::from_chain(&error))
}
