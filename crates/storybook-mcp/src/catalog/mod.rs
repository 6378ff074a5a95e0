//! The `catalog` toolset: the same components, search and checker as `docs`, as JSON, with
//! resources and prompts. It is compatible with `@practics/ui-mcp`.

mod a11y;
mod check_props;
mod example;
mod get;
mod links;
mod list;
mod preview;
mod prompts;
mod resources;
mod search;
mod view;

use std::{fmt, sync::Arc};

use futures::future::BoxFuture;
use storybook_catalog::{
    AxeReport, Component,
    read::{self, COMPONENTS_MANIFEST},
};
use url::Url;

use crate::{Source, ToolError, Toolset, provider::MAX_FILE_BYTES};

const INSTRUCTIONS: &str =
    "Before you write JSX, read a component with get_component and try its props with check_props.";

/// How the `catalog` toolset is set up.
///
/// ```
/// use storybook_mcp::{Server, StorybookContext, catalog::CatalogOptions};
///
/// let options = CatalogOptions::default().scheme("acme-ui")?;
/// let server = Server::builder(StorybookContext::new()).catalog(options).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct CatalogOptions {
    scheme: String,
    live: Option<Arc<dyn LiveStorybook>>,
}

/// The main source's Storybook, for a host that can run it.
pub trait LiveStorybook: Send + Sync + 'static {
    /// Where it runs, after starting it if need be. `None` when there is none to start.
    fn url(&self) -> BoxFuture<'_, Result<Option<Url>, ToolError>>;

    /// What axe found when the component's stories last ran, with each story as one test.
    fn axe_report(&self, component: &Component) -> Option<AxeReport>;
}

/// A name that cannot be a URI scheme.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0:?} is no URI scheme. Use letters, digits and hyphens, as in acme-ui.")]
pub struct InvalidScheme(String);

impl CatalogOptions {
    /// The scheme of resource URIs, in place of `storybook`.
    pub fn scheme(self, scheme: &str) -> Result<Self, InvalidScheme> {
        let name = scheme.trim_end_matches("://").to_ascii_lowercase();
        match Url::parse(&format!("{name}://index")) {
            Ok(url) if url.scheme() == name => Ok(Self { scheme: name, ..self }),
            _ => Err(InvalidScheme(scheme.to_owned())),
        }
    }

    /// Where previews and the latest axe results come from.
    #[must_use]
    pub fn live(self, live: impl LiveStorybook) -> Self {
        Self { live: Some(Arc::new(live)), ..self }
    }
}

impl Default for CatalogOptions {
    fn default() -> Self {
        Self { scheme: "storybook".to_owned(), live: None }
    }
}

impl fmt::Debug for CatalogOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CatalogOptions").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}

pub(crate) fn toolset(options: CatalogOptions, sources: &[Source]) -> Toolset {
    let options = Arc::new(options);
    Toolset::new("catalog")
        .public()
        .on_by_default(sources.iter().any(has_component_list))
        .instructions(INSTRUCTIONS)
        .tool(list::ListComponents)
        .tool(get::GetComponent(options.clone()))
        .tool(search::SearchComponents)
        .tool(check_props::CheckProps)
        .tool(a11y::GetA11yRequirements(options.clone()))
        .tool(example::GetExample(options.clone()))
        .tool(preview::PreviewComponent(options.clone()))
        .resources(resources::ComponentResources(options))
        .prompts(prompts::Scaffolds)
}

/// Whether the source is a `components.json` of the format that this toolset comes from.
fn has_component_list(source: &Source) -> bool {
    const USUAL_NAME: &str = "components.json";
    let entry = source.entry.as_deref();
    let Some(directory) = &source.directory else { return entry == Some(USUAL_NAME) };
    if entry.is_none() && directory.join(COMPONENTS_MANIFEST).exists() {
        return false;
    }
    let file = directory.join(entry.unwrap_or(USUAL_NAME));
    file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)
        && std::fs::read(file).is_ok_and(|bytes| read::is_component_list(&bytes))
}
