//! A team's overrides and recorded axe results, laid over any source's catalog.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use http::request::Parts;
use parking_lot::Mutex;
use storybook_catalog::{
    Catalog, Contents, Diagnostic,
    read::{apply_axe_results, apply_overrides},
};

use crate::{
    Source,
    provider::{DirectoryProvider, Fetched, FileRequest, ManifestProvider, ProviderError},
};

const OVERRIDES_FILE: &str = "storybook-mcp.json";
const AXE_RESULTS_FILE: &str = "a11y-results.json";

/// The two files, and the catalog that they last gave.
#[derive(Default)]
pub(crate) struct Overlay {
    /// An overrides file in place of the one in the source's folder. It must exist.
    named: Option<PathBuf>,
    last: Mutex<Option<Laid>>,
}

struct Laid {
    base: Arc<Catalog>,
    versions: [Option<String>; 2],
    result: Arc<Catalog>,
}

impl Overlay {
    pub(crate) fn named(file: PathBuf) -> Self {
        Self { named: Some(file), ..Self::default() }
    }

    pub(crate) async fn over(
        &self,
        base: Arc<Catalog>,
        request: &Parts,
        source: &Source,
    ) -> Arc<Catalog> {
        let folder = self.named.as_deref().and_then(Path::parent).or(source.directory.as_deref());
        let Some(provider) = folder.map(DirectoryProvider::new) else { return base };
        let name =
            self.named.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let paths = [name.as_deref().unwrap_or(OVERRIDES_FILE), AXE_RESULTS_FILE];
        if let Some(last) = &*self.last.lock()
            && Arc::ptr_eq(&last.base, &base)
            && paths
                .iter()
                .zip(&last.versions)
                .all(|(path, known)| !provider.has_changed(path, known.as_deref()))
        {
            return last.result.clone();
        }

        let mut contents: Option<Contents> = None;
        let mut versions = [None, None];
        let appliers: [fn(&mut Contents, &str, &[u8]); 2] = [apply_overrides, apply_axe_results];
        for ((path, apply), seen) in paths.into_iter().zip(appliers).zip(&mut versions) {
            let is_required = name.as_deref() == Some(path);
            if !is_required && !provider.has_changed(path, None) {
                continue;
            }
            let contents = contents.get_or_insert_with(|| Contents::clone(&base));
            let answer =
                provider.fetch(FileRequest { request, path, source, known_version: None }).await;
            match answer {
                Ok(Fetched::File { bytes, version }) => {
                    apply(contents, path, &bytes);
                    *seen = version;
                }
                Ok(Fetched::Unchanged) => {}
                Err(ProviderError::NotFound) if !is_required => {}
                Err(cause) => contents.diagnostics.push(Diagnostic::new(path, cause.to_string())),
            }
        }
        let result =
            contents.map_or_else(|| base.clone(), |contents| Arc::new(Catalog::new(contents)));
        *self.last.lock() = Some(Laid { base, versions, result: result.clone() });
        result
    }
}
