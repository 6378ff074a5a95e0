//! The flags for composed and private sources.

use addon_mcp::{Composition, Ref};
use anyhow::Context;
use clap::Args;
use storybook_mcp::Source;

#[derive(Args)]
pub(crate) struct CompositionOptions {
    /// A header for one http(s) source or ref. Repeatable; the variable takes one a line
    #[arg(
        long,
        global = true,
        env = "STORYBOOK_MCP_SOURCE_HEADERS",
        hide_env_values = true,
        value_name = "[ID=]NAME: VALUE",
        value_delimiter = '\n'
    )]
    pub(crate) source_header: Vec<String>,
    /// Leave out the Storybooks that the project's `refs` name
    #[arg(long, global = true)]
    no_refs: bool,
    /// The refs as a running Storybook resolved them.
    #[arg(skip)]
    pub(crate) refs: Option<Vec<Ref>>,
}

impl CompositionOptions {
    pub(crate) fn composition(&self) -> anyhow::Result<Composition> {
        let mut composition = Composition::default().offer_sign_in(true);
        if let Some(refs) = if self.no_refs { Some(Vec::new()) } else { self.refs.clone() } {
            composition = composition.refs(refs);
        }
        for header in self.source_header.iter().filter(|header| !header.trim().is_empty()) {
            let parsed = header.split_once(':').and_then(|(name, value)| {
                let (id, name) = name.split_once('=').unwrap_or((Source::LOCAL, name));
                Some((id.trim(), name.trim().parse().ok()?, value.trim().parse().ok()?))
            });
            // It may hold a secret, so the error does not repeat it.
            let (id, name, value) = parsed
                .context("A source header must look like \"brand=Authorization: Bearer TOKEN\".")?;
            composition = composition.header(id, name, value);
        }
        Ok(composition)
    }
}
