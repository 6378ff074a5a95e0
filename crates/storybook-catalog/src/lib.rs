//! A framework-neutral model of a Storybook, with readers for its manifests, search and Markdown.
//! Pure: no I/O, no async, no MCP.
//!
//! ```
//! use storybook_catalog::{Catalog, read::{Files, read_storybook}};
//!
//! let manifest = r#"{"v": 0, "components": {"overlays-dialog": {"name": "Dialog"}}}"#;
//! let mut files = Files::default();
//! files.insert("manifests/components.json", manifest.into());
//!
//! let catalog = Catalog::new(read_storybook(&files).unwrap());
//! assert_eq!(catalog.search("modal", 3)[0].entry.id(), "overlays-dialog");
//! ```

mod accepts;
mod catalog;
pub mod check;
pub mod ids;
pub mod jsdoc;
mod lookup;
mod mdx;
mod model;
pub mod read;
pub mod render;
mod search;
pub mod text;
pub mod tokens;
pub mod url_args;
pub mod write;

pub use accepts::{Accepts, Literal};
pub use catalog::{Catalog, Entry};
pub use lookup::Lookup;
pub use model::*;
pub use search::{Hit, vocabulary::other_names};
