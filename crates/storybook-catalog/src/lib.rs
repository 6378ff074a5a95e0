//! A framework-neutral model of a Storybook. Pure: no I/O, no async, no MCP.

mod accepts;
mod model;

pub use accepts::{Accepts, Literal};
pub use model::*;
