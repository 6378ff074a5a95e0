//! One Storybook, and how its catalog is had.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use futures::future::BoxFuture;
use http::request::Parts;
use storybook_catalog::{Catalog, Diagnostic, read::COMPONENTS_MANIFEST, tokens::Tokens};
use url::Url;

use crate::{
    manifests::Manifests,
    overlay::Overlay,
    provider::{DirectoryProvider, HttpProvider, ManifestProvider, ProviderError},
};

/// One Storybook among those a server documents.
///
/// ```
/// use storybook_mcp::{Source, StorybookContext};
///
/// let context = StorybookContext::new().sources([
///     Source::open("app", "https://app.example.com/storybook/")?,
///     Source::open("icons", "https://icons.example.com/custom-elements.json")?.title("Icons"),
/// ]);
/// # Ok::<(), storybook_mcp::InvalidSource>(())
/// ```
#[derive(Clone)]
pub struct Source {
    /// What agents pass as `storybookId`.
    pub id: String,
    /// What lists call it.
    pub title: String,
    /// Where a person opens this Storybook, ending in `/`.
    pub url: Option<Url>,
    /// The folder that its published files are read from, when they are on this machine.
    pub directory: Option<PathBuf>,
    /// The one file that it is, when it is not a whole built Storybook.
    pub entry: Option<String>,
    catalogs: Option<Arc<dyn CatalogSource>>,
    pub(crate) overlay: Arc<Overlay>,
    remote: Option<Url>,
}

/// Anything that can give a catalog: published manifests, or a project's source.
pub trait CatalogSource: Send + Sync + 'static {
    /// The current catalog. It is asked for on every call, so it must be cached.
    fn snapshot<'a>(
        &'a self,
        request: &'a Parts,
        source: &'a Source,
    ) -> BoxFuture<'a, Result<Snapshot, SourceError>>;

    /// Its design tokens. They are read only when asked for, and none by default.
    fn tokens<'a>(
        &'a self,
        _request: &'a Parts,
        _source: &'a Source,
    ) -> BoxFuture<'a, Result<Arc<Tokens>, SourceError>> {
        Box::pin(async { Ok(Arc::default()) })
    }

    /// Runs a task that may block, with the project that the catalog is read from, if there is one.
    #[cfg(feature = "usage")]
    fn with_project(&self, task: ProjectTask) -> BoxFuture<'_, Result<(), SourceError>> {
        let running = tokio::task::spawn_blocking(|| task(None));
        Box::pin(async { running.await.map_err(|error| SourceError::Other(error.to_string())) })
    }
}

/// What [`CatalogSource::with_project`] runs.
#[cfg(feature = "usage")]
pub type ProjectTask = Box<dyn FnOnce(Option<&storybook_source::Project>) + Send>;

/// A source's catalog at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    /// The catalog.
    pub catalog: Arc<Catalog>,
    /// Why it could not be checked or renewed, when it is the last good one.
    pub stale: Option<SourceError>,
}

/// Why a source has no catalog.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// A file could not be fetched.
    #[error("Cannot get {path}: {cause}")]
    Fetch {
        /// The file, from the source's root.
        path: String,
        /// What its provider said.
        cause: ProviderError,
    },
    /// The main file is broken.
    #[error("Cannot read {0}")]
    Unreadable(Diagnostic),
    /// None of the files that describe a Storybook is there.
    #[error(
        "Found no {0}. Name a project that has a .storybook folder, the root of a built Storybook, or a manifest file; `features.componentsManifest` in .storybook/main.ts makes a build write one."
    )]
    Empty(String),
    /// Any other cause, with the next step.
    #[error("{0}")]
    Other(String),
}

/// A location that cannot be a source.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct InvalidSource(pub String);

impl Source {
    /// The id of the source that is given none.
    pub const LOCAL: &str = "local";

    /// A source whose files come from the context's provider.
    pub fn new(id: impl Into<String>) -> Self {
        let id = id.into();
        let title = if id == Self::LOCAL { "Local".to_owned() } else { id.clone() };
        Self {
            id,
            title,
            url: None,
            directory: None,
            entry: None,
            catalogs: None,
            overlay: Arc::default(),
            remote: None,
        }
    }

    /// A source at a folder, a JSON file, an `http(s)://` URL or an `s3://bucket/prefix`.
    pub fn open(id: impl Into<String>, location: &str) -> Result<Self, InvalidSource> {
        let source = Self::new(id);
        let Some((scheme, _)) = location.split_once("://") else {
            return source.on_disk(Path::new(location));
        };
        // The location may hold a password, so the error does not repeat it.
        let mut url = Url::parse(location).map_err(|error| {
            InvalidSource(format!("The {scheme}:// source is not a valid URL: {error}."))
        })?;
        let (root, entry) = split_entry(url.path());
        let (root, entry) = (root.to_owned(), entry.map(str::to_owned));
        url.set_path(&root);
        let source = Self { entry, ..source };
        match url.scheme() {
            "http" | "https" => Ok(Self {
                remote: Some(url.clone()),
                ..source.url(url.clone()).provider(HttpProvider::new(url))
            }),
            #[cfg(feature = "s3")]
            "s3" => Ok(source.provider(crate::provider::ObjectStoreProvider::s3(&url)?)),
            #[cfg(not(feature = "s3"))]
            "s3" => Err(InvalidSource(
                "s3:// sources need the `s3` feature of storybook-mcp.".to_owned(),
            )),
            _ => Err(InvalidSource(format!(
                "{scheme}:// is not a kind of source. Use a path, or an http, https or s3 URL."
            ))),
        }
    }

    fn on_disk(self, path: &Path) -> Result<Self, InvalidSource> {
        let path = dunce::canonicalize(path).map_err(|error| {
            InvalidSource(format!("Cannot open the source {}: {error}.", path.display()))
        })?;
        let (directory, entry) = if path.is_dir() {
            (path.as_path(), None)
        } else {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let folder = path.parent().unwrap_or(&path);
            match folder.parent().filter(|_| folder.ends_with("manifests")) {
                Some(root) => (
                    root,
                    Some(format!("manifests/{name}")).filter(|entry| entry != COMPONENTS_MANIFEST),
                ),
                None => (folder, Some(name.into_owned())),
            }
        };
        Ok(Self { directory: Some(directory.to_owned()), entry, ..self }
            .provider(DirectoryProvider::new(directory)))
    }

    /// Sets what lists call it.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets where a person opens it. Without any provider, its manifests are fetched from there too.
    #[must_use]
    pub fn url(self, mut url: Url) -> Self {
        // This URL is shown to agents, so it keeps no credentials.
        let _ = (url.set_username(""), url.set_password(None));
        url.set_query(None);
        url.set_fragment(None);
        let root = format!("{}/", split_entry(url.path()).0.trim_end_matches('/'));
        url.set_path(&root);
        Self { url: Some(url), ..self }
    }

    /// Takes categories, descriptions and notes from this file, in place of a `storybook-mcp.json`
    /// in its folder. An `a11y-results.json` beside the file is read too.
    #[must_use]
    pub fn overrides(self, file: impl AsRef<Path>) -> Self {
        let file = dunce::canonicalize(&file).unwrap_or_else(|_| file.as_ref().to_owned());
        Self { overlay: Arc::new(Overlay::named(file)), ..self }
    }

    /// Gives it a provider, and a cache, of its own.
    #[must_use]
    pub fn provider(self, provider: impl ManifestProvider) -> Self {
        self.catalog_source(Arc::new(Manifests::new(provider)))
    }

    /// Takes its catalog from something other than published files.
    #[must_use]
    pub fn catalog_source(self, catalogs: Arc<dyn CatalogSource>) -> Self {
        Self { catalogs: Some(catalogs), remote: None, ..self }
    }

    /// The root that [`Source::open`] fetches it from over HTTP, with any credentials in that URL.
    pub fn remote(&self) -> Option<&Url> {
        self.remote.as_ref()
    }

    pub(crate) fn catalogs(&self) -> Option<&dyn CatalogSource> {
        self.catalogs.as_deref()
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("id", &self.id)
            .field("url", &self.url.as_ref().map(Url::as_str))
            .finish_non_exhaustive()
    }
}

/// A URL's path as the Storybook's root, and the one file it names if it is not the whole.
fn split_entry(path: &str) -> (&str, Option<&str>) {
    if let Some(root) = [COMPONENTS_MANIFEST, "index.html", "iframe.html"]
        .iter()
        .find_map(|page| path.strip_suffix(page).filter(|root| root.ends_with('/')))
    {
        return (root, None);
    }
    let Some((folder, _)) = path.rsplit_once('/').filter(|(_, name)| name.ends_with(".json"))
    else {
        return (path, None);
    };
    let root = folder.strip_suffix("/manifests").unwrap_or(folder);
    (&path[..=root.len()], Some(&path[root.len() + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_cut_back_to_the_storybooks_root() {
        for (location, entry) in [
            ("https://x.test/design", None),
            ("https://me:secret@x.test/design/?path=/docs/a", None),
            ("https://x.test/design/iframe.html", None),
            ("https://x.test/design/manifests/components.json", None),
            ("https://x.test/design/manifests/docs.json", Some("manifests/docs.json")),
            ("https://x.test/design/custom-elements.json", Some("custom-elements.json")),
        ] {
            let source = Source::open("a", location).unwrap();
            assert_eq!(
                (source.url.unwrap().as_str(), source.entry.as_deref()),
                ("https://x.test/design/", entry)
            );
        }
    }
}
