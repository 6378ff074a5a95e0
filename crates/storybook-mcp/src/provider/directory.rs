use std::{
    fs::{self, Metadata},
    path::{Path, PathBuf},
    time::Duration,
};

use futures::{FutureExt, future::BoxFuture};
use http::request::Parts;

use super::{Fetched, FileRequest, MAX_FILE_BYTES, ManifestProvider, ProviderError};
use crate::Source;

/// Reads a built Storybook from a folder. A call made after a manifest is saved sees that save.
#[derive(Debug, Clone)]
pub struct DirectoryProvider {
    root: PathBuf,
}

impl DirectoryProvider {
    /// The folder that holds `index.json` and `manifests/`. Links that leave it are not followed.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }
}

impl ManifestProvider for DirectoryProvider {
    fn fetch<'a>(&'a self, file: FileRequest<'a>) -> BoxFuture<'a, Result<Fetched, ProviderError>> {
        let (root, path, known) =
            (self.root.clone(), file.path.to_owned(), file.known_version.map(str::to_owned));
        let reading = tokio::task::spawn_blocking(move || read(&root, &path, known));
        reading.map(|joined| joined.map_err(|error| ProviderError::from_chain(&error))?).boxed()
    }

    fn cache_scope(&self, _: &Parts, _: &Source) -> Vec<u8> {
        Vec::new()
    }

    fn max_age(&self) -> Duration {
        Duration::from_millis(100)
    }

    fn has_changed(&self, path: &str, known: Option<&str>) -> bool {
        fs::metadata(self.root.join(path)).ok().map(|metadata| version(&metadata)).as_deref()
            != known
    }
}

fn read(root: &Path, path: &str, known: Option<String>) -> Result<Fetched, ProviderError> {
    let file = root.join(path);
    let metadata = fs::metadata(&file)?;
    let version = Some(version(&metadata));
    if version == known {
        return Ok(Fetched::Unchanged);
    }
    let file = dunce::canonicalize(file)?;
    if !file.starts_with(dunce::canonicalize(root)?) {
        return Err("it is a link that leaves the source's folder. Put the file itself there."
            .to_owned()
            .into());
    }
    if !metadata.is_file() {
        return Err("it is not a regular file.".to_owned().into());
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(ProviderError::too_large());
    }
    Ok(Fetched::File { bytes: fs::read(file)?, version })
}

fn version(metadata: &Metadata) -> String {
    let modified =
        metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    format!("{:x}-{:x}", modified.unwrap_or_default().as_nanos(), metadata.len())
}
