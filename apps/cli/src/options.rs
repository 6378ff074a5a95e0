//! The flags that every command takes, and the addon that they describe.

use addon_mcp::{
    AddonContext,
    storybook_source::{Location, StorySpecifier},
};
use anyhow::{Context, bail};
use clap::{Args, ValueEnum};
use storybook_mcp::{Source, StorybookContext, ToolNames, catalog::CatalogOptions};
use url::Url;

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Options {
    /// A project, a built Storybook, a manifest file, or an http(s) or s3 URL. Repeat as ID=SOURCE to compose
    #[arg(long, global = true, value_name = "[ID=]SOURCE", default_value = ".")]
    source: Vec<String>,
    #[command(flatten)]
    pub(crate) composition: crate::composition::CompositionOptions,
    /// Where the Storybook runs
    #[arg(long, global = true, value_name = "URL", value_parser = web_url)]
    storybook_url: Option<Url>,
    /// The toolsets that are on: docs, dev, test, catalog, scenarios, design
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    toolsets: Option<Vec<String>>,
    /// Which spelling of tool names is listed. Both can always be called
    #[arg(long, global = true, value_enum, default_value = "classic")]
    tool_names: Spelling,
    #[command(flatten)]
    pub(crate) browser: crate::commands::test::BrowserOptions,
    /// Categories, keywords and notes for the first source's components [default: storybook-mcp.json in its folder]
    #[arg(long, global = true, value_name = "FILE")]
    overrides: Option<std::path::PathBuf>,
    /// The scheme of the catalog toolset's resource URIs
    #[arg(long, global = true, value_name = "SCHEME", default_value = "storybook", value_parser = |name: &str| CatalogOptions::default().scheme(name))]
    resource_scheme: CatalogOptions,
    /// Send no OpenTelemetry data, even when an endpoint is set
    #[arg(long, global = true)]
    pub(crate) no_telemetry: bool,
    /// The project as a running Storybook handed it over.
    #[arg(skip)]
    pub(crate) project: Option<(Location, Vec<StorySpecifier>)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Spelling {
    Classic,
    #[value(name = "storybook-11")]
    Storybook11,
}

impl Options {
    /// Each source's id and location.
    pub(crate) fn locations(&self) -> anyhow::Result<Vec<(&str, &str)>> {
        let mut locations: Vec<(&str, &str)> = Vec::new();
        for source in &self.source {
            let is_id = |id: &str| {
                !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            };
            let named = source
                .split_once('=')
                .filter(|(id, _)| is_id(id) && !std::path::Path::new(source).exists());
            let (id, location) = named.unwrap_or((Source::LOCAL, source));
            if locations.iter().any(|(known, _)| known.eq_ignore_ascii_case(id)) {
                bail!(
                    "Two sources have the id `{id}`. Give each its own, as in --source ui=./ui --source icons=./icons."
                );
            }
            locations.push((id, location));
        }
        Ok(locations)
    }

    pub(crate) fn sources(&self) -> anyhow::Result<Vec<Source>> {
        self.locations()?
            .into_iter()
            .map(|(id, location)| Ok(Source::open(id, location)?))
            .collect()
    }

    pub(crate) fn addon_context(&self, mut sources: Vec<Source>) -> anyhow::Result<AddonContext> {
        if let (Some(main), Some(file)) = (sources.first_mut(), &self.overrides) {
            *main = main.clone().overrides(file);
        }
        let mut context = AddonContext::new(StorybookContext::new().sources(sources)).tool_names(
            match self.tool_names {
                Spelling::Classic => ToolNames::Classic,
                Spelling::Storybook11 => ToolNames::Storybook11,
            },
        );
        context = context.browser(self.browser.settings());
        context = context.catalog(self.resource_scheme.clone());
        if let Some((location, stories)) = self.project.clone() {
            context = context.project(location, Some(stories));
        }
        if let Some(url) = &self.storybook_url {
            context = context.storybook_url(url.clone());
        }
        if let Some(names) = &self.toolsets {
            context = context.default_toolsets(names.iter().filter(|name| !name.trim().is_empty()));
        }
        Ok(context.composition(self.composition.composition()?))
    }

    /// The addon as the flags alone describe it.
    pub(crate) async fn start(&self) -> anyhow::Result<addon_mcp::Addon> {
        Ok(self.addon_context(self.sources()?)?.start().await?)
    }
}

pub(crate) fn web_url(text: &str) -> anyhow::Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.context("expected a URL such as http://localhost:6006")
}
