use std::sync::Arc;

use super::{Inner, Selection, Server, UnknownToolset, selection};
use crate::{
    StorybookContext, ToolNames, Toolset,
    catalog::{self, CatalogOptions},
    docs,
};

/// Chooses what a [`Server`] offers.
#[must_use]
pub struct ServerBuilder {
    context: StorybookContext,
    catalog: CatalogOptions,
    added: Vec<Toolset>,
    defaults: Option<Vec<String>>,
    ruled_out: Vec<String>,
    names: ToolNames,
    is_public: bool,
}

impl ServerBuilder {
    pub(super) fn new(context: StorybookContext) -> Self {
        Self {
            catalog: CatalogOptions::default(),
            added: Vec::new(),
            context,
            defaults: None,
            ruled_out: Vec::new(),
            names: ToolNames::default(),
            is_public: false,
        }
    }

    /// Adds a toolset, or adds to the one of that name.
    pub fn toolset(mut self, toolset: Toolset) -> Self {
        self.added.push(toolset);
        self
    }

    /// Sets up the `catalog` toolset.
    pub fn catalog(self, catalog: CatalogOptions) -> Self {
        Self { catalog, ..self }
    }

    /// The toolsets of a request that names none. It can still name the others.
    pub fn default_toolsets(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { defaults: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Rules a toolset out: no request can turn it on.
    pub fn without_toolset(mut self, name: impl Into<String>) -> Self {
        self.ruled_out.push(name.into());
        self
    }

    /// The spelling that tools are listed under.
    pub fn tool_names(self, names: ToolNames) -> Self {
        Self { names, ..self }
    }

    /// Serves strangers: only [`Toolset::public`] toolsets, and no file that a caller names.
    pub fn public(self, is_public: bool) -> Self {
        Self { is_public, ..self }
    }

    /// The server, unless an option names a toolset that does not exist.
    pub fn build(self) -> Result<Server, UnknownToolset> {
        let Self { context, catalog, added, defaults, ruled_out, names, is_public } = self;
        let mut toolsets = vec![docs::toolset(), catalog::toolset(catalog, context.all_sources())];
        for toolset in added {
            match toolsets.iter_mut().find(|known| known.name == toolset.name) {
                Some(known) => known.merge(toolset),
                None => toolsets.push(toolset),
            }
        }
        assert!(
            toolsets.len() <= Selection::CAPACITY,
            "a server holds at most {} toolsets",
            Selection::CAPACITY
        );
        let ruled_out = selection::named(&toolsets, ruled_out.iter().map(String::as_str))?;
        let named = defaults
            .map(|names| selection::named(&toolsets, names.iter().map(String::as_str)))
            .transpose()?;

        let allowed = toolsets
            .into_iter()
            .enumerate()
            .filter(|(at, toolset)| !ruled_out.has(*at) && (toolset.is_public || !is_public));
        let (on, toolsets): (Vec<bool>, Vec<Toolset>) = allowed
            .map(|(at, toolset)| (named.map_or(toolset.is_default, |named| named.has(at)), toolset))
            .unzip();
        let defaults = Selection::of(on);
        Ok(Server(Arc::new(Inner {
            context,
            toolsets,
            defaults,
            names,
            is_public,
            in_flight: Default::default(),
            default_info: Default::default(),
        })))
    }
}
