//! The `design` toolset: the Figma selection, through the TemPad Dev browser extension.

mod format;
mod inputs;
mod match_design;
mod resources;
mod selection;
mod table;

use std::sync::Arc;

use design_hub::{Config, Hub, StartError};
use storybook_mcp::Toolset;

use crate::AddonContext;

const NAME: &str = "design";
const INSTRUCTIONS: &str = "To build a Figma selection, call match-design for its components and \
tokens, then get_code for its layout. Leave data-hint-* attributes out of your code.";

/// The toolset, if it was asked for by name. Only then does the hub take a port.
pub(crate) async fn toolset(context: &AddonContext) -> Result<Option<Toolset>, StartError> {
    let names_it = |names: &Vec<String>| names.iter().any(|name| name == NAME);
    let is_named = context.default_toolsets.as_ref().is_some_and(names_it);
    if !is_named || context.is_public || names_it(&context.ruled_out) {
        return Ok(None);
    }
    let config = context.design_hub.clone().map_or_else(Config::from_env, Ok)?;
    let hub = Arc::new(Hub::start(config).await?);
    let toolset = Toolset::new(NAME)
        .on_by_default(false)
        .instructions(INSTRUCTIONS)
        .resources(resources::Assets(hub.clone()))
        .tool(match_design::MatchDesign(hub.clone()));
    Ok(Some(table::add_tools(toolset, &hub)))
}
