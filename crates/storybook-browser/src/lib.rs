//! Runs, photographs and inspects stories by driving Storybook's own preview in a headless Chromium.
//!
//! ```no_run
//! use std::sync::Arc;
//! use storybook_browser::{Location, Settings, StoryBrowser, Storybook, TestOptions};
//!
//! # async fn example() -> storybook_browser::Result<()> {
//! let storybook = Arc::new(Storybook::new(Location::Built("storybook-static".into())));
//! let browser = StoryBrowser::new(storybook, Settings::default());
//! let visit = browser.visit(None).await?;
//! let run = visit.test(visit.stories(), &TestOptions::default(), |_| {}).await?;
//! assert!(run.passed());
//! # Ok(())
//! # }
//! ```
//!
//! Nothing starts before it is needed. Dropping a future cancels its work, and every child process ends with this one.

mod browser;
mod chromium;
mod error;
mod look;
mod preview;
mod process;
mod storybook;
mod testing;

pub use browser::{Settings, StoryBrowser, Visit};
pub use chromium::find_browser;
pub use error::{Error, Result};
pub use look::{Comparison, ElementDetails, Inspection, Photo, Picture, Query, Scene};
pub use preview::{ConsoleMessage, Failure, Phase, Place, Step, StepStatus, Viewport};
pub use storybook::{Location, LoopbackServer, Project, Storybook, built_storybook};
pub use testing::{
    A11yReport, StoryResult, TestOptions, TestRun, Verdict, Violation, ViolationNode,
};
