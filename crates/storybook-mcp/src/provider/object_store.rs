use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use http::request::Parts;
use object_store::{
    Attribute, Attributes, Error, GetOptions, ObjectStore, RetryConfig,
    aws::{AmazonS3Builder, AmazonS3ConfigKey},
    path::Path,
};
use url::Url;

use super::{Fetched, FileRequest, MAX_FILE_BYTES, ManifestProvider, ProviderError};
use crate::{InvalidSource, Source};

/// Reads a published Storybook from S3, or from any other [`ObjectStore`].
#[derive(Debug, Clone)]
pub struct ObjectStoreProvider {
    store: Arc<dyn ObjectStore>,
    prefix: Path,
}

impl ObjectStoreProvider {
    /// The Storybook under `prefix` in a store of your own making.
    pub fn new(store: Arc<dyn ObjectStore>, prefix: Path) -> Self {
        Self { store, prefix }
    }

    /// The Storybook at `s3://bucket/prefix`. Credentials, region and endpoint come from the
    /// usual `AWS_*` variables.
    pub fn s3(url: &Url) -> Result<Self, InvalidSource> {
        let invalid = |error: &dyn std::error::Error| {
            InvalidSource(format!("Cannot use the S3 source: {error}"))
        };
        // An agent is waiting, and the last good catalog is better than minutes of retries.
        let retry = RetryConfig {
            max_retries: 2,
            retry_timeout: Duration::from_secs(10),
            ..RetryConfig::default()
        };
        let mut builder = AmazonS3Builder::from_env()
            .with_bucket_name(url.host_str().unwrap_or_default())
            .with_retry(retry);
        if builder
            .get_config_value(&AmazonS3ConfigKey::Endpoint)
            .is_some_and(|endpoint| endpoint.starts_with("http://"))
        {
            builder = builder.with_allow_http(true);
        }
        let prefix = Path::from_url_path(url.path()).map_err(|error| invalid(&error))?;
        Ok(Self::new(Arc::new(builder.build().map_err(|error| invalid(&error))?), prefix))
    }

    /// The store, and the prefix in it.
    pub fn location(&self) -> (&Arc<dyn ObjectStore>, &Path) {
        (&self.store, &self.prefix)
    }

    /// Writes JSON files there, by their paths from the prefix. Each is replaced whole or not at all.
    pub async fn publish(&self, files: Vec<(&str, String)>) -> Result<(), Error> {
        let attributes = Attributes::from_iter([(Attribute::ContentType, "application/json")]);
        for (path, json) in files {
            let path = Path::parse(format!("{}/{path}", self.prefix))?;
            self.store.put_opts(&path, json.into(), attributes.clone().into()).await?;
        }
        Ok(())
    }

    async fn get(&self, file: FileRequest<'_>) -> Result<Fetched, ProviderError> {
        let path = Path::parse(format!("{}/{}", self.prefix, file.path))
            .map_err(|error| ProviderError::from_chain(&error))?;
        let options = GetOptions {
            if_none_match: file.known_version.map(str::to_owned),
            ..GetOptions::default()
        };
        let object = match self.store.get_opts(&path, options).await {
            Err(Error::NotModified { .. }) => return Ok(Fetched::Unchanged),
            result => result?,
        };
        if object.meta.size > MAX_FILE_BYTES {
            return Err(ProviderError::too_large());
        }
        let version = object.meta.e_tag.clone();
        Ok(Fetched::File { bytes: object.bytes().await?.into(), version })
    }
}

impl ManifestProvider for ObjectStoreProvider {
    fn fetch<'a>(&'a self, file: FileRequest<'a>) -> BoxFuture<'a, Result<Fetched, ProviderError>> {
        self.get(file).boxed()
    }

    fn cache_scope(&self, _: &Parts, _: &Source) -> Vec<u8> {
        Vec::new()
    }
}

impl From<Error> for ProviderError {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound { .. } => Self::NotFound,
            Error::PermissionDenied { .. } => Self::Forbidden,
            Error::Unauthenticated { .. } => Self::Unauthorized { challenge: None },
            // The store's own words can name its endpoint and key id, so only the log gets them.
            error => {
                tracing::warn!(%error, "the object store failed");
                Self::Unavailable(
                    "the object store failed or did not answer; the server's log has the cause."
                        .to_owned(),
                )
            }
        }
    }
}
