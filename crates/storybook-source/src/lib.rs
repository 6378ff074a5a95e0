//! Reads a Storybook project straight from its source: the story index, each component's props,
//! snippets, and the import graph. Nothing is run, and no Node is needed.
//!
//! ```no_run
//! use storybook_source::{Location, Project};
//!
//! let mut project = Project::open(Location::find(".".as_ref())?);
//! println!("{} components", project.contents().components.len());
//!
//! // After an edit, only what it touches is read again.
//! if project.refresh() {
//!     println!("{} stories", project.contents().index.len());
//! }
//! # Ok::<(), storybook_source::LocateError>(())
//! ```

mod api;
mod conventions;
mod discover;
mod eval;
mod graph;
mod imports;
mod locate;
mod project;
mod snippet;
mod stories;
mod syntax;
mod tokens;
pub mod usage;
mod workspace;

pub use conventions::OwnPackage;
pub use graph::{Dependents, ImportGraph};
pub use locate::{LocateError, Location};
pub use project::Project;
pub use stories::config::{StorySpecifier, StorybookRef};
pub use workspace::repository_of;
