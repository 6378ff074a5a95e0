//! The addon's options, and the one place where its toolsets are put together.

use std::sync::Arc;

use axum::Router;
use storybook_catalog::Catalog;
use storybook_mcp::{
    Access, Server, SourceError, StorybookContext, ToolNames, Toolset, UnknownToolset,
    catalog::CatalogOptions, empty_request,
};
use storybook_source::{Location, StorySpecifier};
use url::Url;

use crate::{
    BrowserSettings, Composition, LiveProject, Stage, UnusedHeaders, browser, composition::SignIn,
    design, dev, live::Live, project, scenarios::Desk,
};

/// A [`StorybookContext`] with what the addon's own toolsets need.
#[must_use]
pub struct AddonContext {
    pub(crate) storybook: StorybookContext,
    pub(crate) storybook_url: Option<Url>,
    pub(crate) default_toolsets: Option<Vec<String>>,
    pub(crate) ruled_out: Vec<String>,
    pub(crate) is_public: bool,
    pub(crate) access: Access,
    browser: BrowserSettings,
    pub(crate) design_hub: Option<design_hub::Config>,
    composition: Composition,
    given_project: Option<project::Given>,
    /// The main source's project, once it has been found.
    pub(crate) project: Option<Arc<LiveProject>>,
    endpoint: String,
    tool_names: ToolNames,
    catalog: CatalogOptions,
    toolsets: Vec<Toolset>,
}

/// A started addon: its server, for any transport, and what it serves over HTTP besides.
#[derive(Clone)]
pub struct Addon {
    pub(crate) server: Server,
    pub(crate) access: Access,
    pub(crate) endpoint: String,
    pub(crate) routes: Router,
    pub(crate) sign_in: Option<Arc<SignIn>>,
    pub(crate) scenarios: Option<Desk>,
    pub(crate) stage: Arc<Stage>,
    pub(crate) project: Option<Arc<LiveProject>>,
}

/// Why the addon did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// An option names a toolset that does not exist.
    #[error(transparent)]
    Toolset(#[from] UnknownToolset),
    /// The `design` toolset was named, and its hub could not start.
    #[error(transparent)]
    DesignHub(#[from] design_hub::StartError),
    /// The endpoint is not a path.
    #[error("The endpoint must be a path such as /mcp, not {0:?}.")]
    Endpoint(String),
    /// Headers name a source that is not there.
    #[error(transparent)]
    Headers(#[from] UnusedHeaders),
    /// The project's folder cannot be opened.
    #[error(transparent)]
    Scenarios(#[from] story_report::Error),
}

impl AddonContext {
    /// The addon at `/mcp` with its default toolsets, for loopback callers.
    pub fn new(storybook: StorybookContext) -> Self {
        Self {
            storybook,
            storybook_url: None,
            default_toolsets: None,
            ruled_out: Vec::new(),
            is_public: false,
            access: Access::default(),
            browser: BrowserSettings::default(),
            design_hub: None,
            given_project: None,
            project: None,
            composition: Composition::default(),
            endpoint: "/mcp".to_owned(),
            tool_names: ToolNames::default(),
            catalog: CatalogOptions::default(),
            toolsets: Vec::new(),
        }
    }

    /// Where the main source's Storybook runs.
    pub fn storybook_url(self, url: Url) -> Self {
        Self { storybook_url: Some(url), ..self }
    }

    /// The main source's project, with its `stories` if they are already resolved. Without this,
    /// a source that is a project's folder is recognised by its `.storybook`.
    pub fn project(self, location: Location, stories: Option<Vec<StorySpecifier>>) -> Self {
        Self { given_project: Some((location, stories)), ..self }
    }

    /// Which browser shows and tests stories, and how.
    pub fn browser(self, browser: BrowserSettings) -> Self {
        Self { browser, ..self }
    }

    /// Which `refs` are composed, and how private sources are read.
    pub fn composition(self, composition: Composition) -> Self {
        Self { composition, ..self }
    }

    /// The path to answer on, in place of `/mcp`.
    pub fn endpoint(self, path: impl Into<String>) -> Self {
        Self { endpoint: path.into(), ..self }
    }

    /// The toolsets of a request without `X-MCP-Toolsets`. The header can still name the others.
    pub fn default_toolsets(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            default_toolsets: Some(
                names.into_iter().map(|name| name.into().trim().to_lowercase()).collect(),
            ),
            ..self
        }
    }

    /// Rules a toolset out: no request can turn it on.
    pub fn without_toolset(mut self, name: impl Into<String>) -> Self {
        self.ruled_out.push(name.into().trim().to_lowercase());
        self
    }

    /// Adds a toolset of your own.
    pub fn toolset(mut self, toolset: Toolset) -> Self {
        self.toolsets.push(toolset);
        self
    }

    /// The spelling that tools are listed under.
    pub fn tool_names(self, tool_names: ToolNames) -> Self {
        Self { tool_names, ..self }
    }

    /// Sets up the `catalog` toolset.
    pub fn catalog(self, catalog: CatalogOptions) -> Self {
        Self { catalog, ..self }
    }

    /// Who may call, in place of loopback only.
    pub fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// Serves strangers: only the read-only `docs` and `catalog` toolsets.
    pub fn public(self, is_public: bool) -> Self {
        Self { is_public, ..self }
    }

    /// The design hub's settings, in place of the `TEMPAD_MCP_*` environment variables.
    pub fn design_hub(self, config: design_hub::Config) -> Self {
        Self { design_hub: Some(config), ..self }
    }

    /// Starts what the toolsets need. Call it inside a Tokio runtime.
    pub async fn start(mut self) -> Result<Addon, StartError> {
        let endpoint = self.endpoint.trim_end_matches('/').to_owned();
        if !endpoint.starts_with('/') || endpoint.contains(['?', '#', ' ']) {
            return Err(StartError::Endpoint(self.endpoint));
        }
        let mut sources = self.storybook.all_sources().to_vec();
        if let Some(url) = self.storybook_url.clone() {
            sources[0] = sources[0].clone().url(url);
            self.storybook_url = sources[0].url.clone();
        }
        self.project = project::attach(&mut sources, self.given_project.take());
        let (sources, sign_in) = std::mem::take(&mut self.composition).compose(
            sources,
            self.project.as_deref(),
            self.access.has_token(),
        )?;
        self.storybook = self.storybook.sources(sources);
        let stage = Stage::new(&self.storybook, self.project.clone(), self.browser.clone());
        let scenarios = Desk::open(&self, &stage)?;
        self.toolsets.splice(..0, scenarios.iter().flat_map(Desk::toolsets));
        let routes = scenarios.as_ref().map(Desk::routes).unwrap_or_default();
        let toolsets = [dev::toolset(&self)]
            .into_iter()
            .chain(self.project.as_ref().map(project::toolset))
            .chain(browser::toolsets(&stage));
        let design = design::toolset(&self).await?;

        let mut server = Server::builder(self.storybook)
            .catalog(self.catalog.live(Live(stage.clone())))
            .tool_names(self.tool_names)
            .public(self.is_public);
        for toolset in toolsets.chain(design).chain(self.toolsets) {
            server = server.toolset(toolset);
        }
        for name in self.ruled_out {
            server = server.without_toolset(name);
        }
        if let Some(names) = self.default_toolsets {
            server = server.default_toolsets(names);
        }
        Ok(Addon {
            server: server.build()?,
            access: self.access,
            endpoint,
            routes,
            sign_in,
            scenarios,
            stage,
            project: self.project,
        })
    }
}

impl Addon {
    /// The server, for stdio or direct calls.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The main source's stories in a browser, for running their tests.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// The main source's documentation as it is now.
    pub async fn catalog(&self) -> Result<Arc<Catalog>, SourceError> {
        let context = self.server.context();
        Ok(context.snapshot(&empty_request(), &context.all_sources()[0]).await?.catalog)
    }

    /// The path that it answers on.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }
}
