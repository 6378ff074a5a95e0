//! Where a Storybook's published files come from.

mod directory;
mod http;
#[cfg(feature = "s3")]
mod object_store;

use std::{io, time::Duration};

use ::http::request::Parts;
use futures::{FutureExt, future::BoxFuture};

#[cfg(feature = "s3")]
pub use self::object_store::ObjectStoreProvider;
pub use self::{directory::DirectoryProvider, http::HttpProvider};
use crate::Source;

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 128 * 1024 * 1024;

/// Gives the bytes of a source's files. A closure `|request, path, source| async { Ok(bytes) }` is one.
pub trait ManifestProvider: Send + Sync + 'static {
    /// One file. Many are asked for that may not exist: answer [`ProviderError::NotFound`] for those.
    fn fetch<'a>(&'a self, file: FileRequest<'a>) -> BoxFuture<'a, Result<Fetched, ProviderError>>;

    /// Requests share a cached catalog only when this is equal for them. By default that takes
    /// the same URL and the same headers, apart from those of the protocol and of tracing.
    fn cache_scope(&self, request: &Parts, _source: &Source) -> Vec<u8> {
        let mut headers = Vec::from_iter(
            request.headers.iter().filter(|(name, _)| !is_transport_header(name.as_str())),
        );
        headers.sort_by_key(|(name, _)| name.as_str());
        let mut scope = request.uri.to_string().into_bytes();
        for (name, value) in headers {
            scope.extend([b"\n", name.as_str().as_bytes(), b":", value.as_bytes()].concat());
        }
        scope
    }

    /// How long a catalog is served before its manifests are asked for again.
    fn max_age(&self) -> Duration {
        Duration::from_secs(2)
    }

    /// Whether a manifest is known, without any waiting, to differ from this version of it
    /// (`None`: it did not exist). Asked on every call.
    fn has_changed(&self, _path: &str, _version: Option<&str>) -> bool {
        false
    }
}

/// The file that a provider is asked for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct FileRequest<'a> {
    /// The MCP request that needs it. Over stdio it is empty.
    pub request: &'a Parts,
    /// From the source's root, such as `manifests/components.json`. It never has a `..`.
    pub path: &'a str,
    /// The source that it belongs to.
    pub source: &'a Source,
    /// The version that is cached, if any.
    pub known_version: Option<&'a str>,
}

/// A provider's answer.
#[derive(Debug, Clone)]
pub enum Fetched {
    /// The file.
    File {
        /// Its content.
        bytes: Vec<u8>,
        /// An ETag or the like. Without one, contents are compared.
        version: Option<String>,
    },
    /// It is still the known version.
    Unchanged,
}

/// Why a provider has no file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ProviderError {
    /// There is no such file.
    #[error("it does not exist.")]
    NotFound,
    /// Credentials are missing or wrong. Nothing that was cached for them is served any more.
    #[error("the source wants credentials (401).")]
    Unauthorized {
        /// The source's `WWW-Authenticate` header.
        challenge: Option<String>,
    },
    /// Access is refused. Stores such as S3 also say this of a file that does not exist.
    #[error("access is refused (403). Check the credentials.")]
    Forbidden,
    /// It may work later. The last good catalog is served meanwhile.
    #[error("{0}")]
    Unavailable(String),
}

impl ProviderError {
    pub(crate) fn too_large() -> Self {
        Self::Unavailable(format!("it is larger than the limit of {} MiB.", MAX_FILE_BYTES >> 20))
    }

    /// An error with its causes, which is where network errors say what happened.
    fn from_chain(error: &dyn std::error::Error) -> Self {
        let root = std::iter::successors(error.source(), |error| error.source()).last();
        Self::Unavailable(
            root.map_or_else(|| format!("{error}."), |root| format!("{error}: {root}.")),
        )
    }
}

impl From<io::Error> for ProviderError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound,
            _ => Self::from_chain(&error),
        }
    }
}

impl From<String> for ProviderError {
    fn from(message: String) -> Self {
        Self::Unavailable(message)
    }
}

impl<C, F, B, E> ManifestProvider for C
where
    C: Fn(Parts, String, Source) -> F + Send + Sync + 'static,
    F: Future<Output = Result<B, E>> + Send + 'static,
    B: Into<Vec<u8>>,
    E: Into<ProviderError>,
{
    fn fetch<'a>(&'a self, file: FileRequest<'a>) -> BoxFuture<'a, Result<Fetched, ProviderError>> {
        let answer = self(file.request.clone(), file.path.to_owned(), file.source.clone());
        async {
            Ok(Fetched::File { bytes: answer.await.map_err(Into::into)?.into(), version: None })
        }
        .boxed()
    }
}

/// Headers that differ from call to call and say nothing about who is asking.
fn is_transport_header(name: &str) -> bool {
    const PREFIXES: [&str; 9] = [
        "accept",
        "content-",
        "mcp-",
        "x-mcp-toolsets",
        "sec-fetch-",
        "trace",
        "x-b3-",
        "x-amzn-trace-id",
        "x-request-id",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || ["connection", "transfer-encoding", "user-agent", "baggage"].contains(&name)
}
