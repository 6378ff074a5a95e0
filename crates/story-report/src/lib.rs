//! Answers "am I done?" from test results.
//!
//! [`Scenarios`] is the entry point. It reads StoryReport v1 files and the raw runs they are made
//! from, answers queries from a cached index, keeps the session's trajectory and the deployment
//! ledger, and runs single tests with the project's own runner.
//!
//! ```no_run
//! use story_report::{Page, Scenarios};
//!
//! let scenarios = Scenarios::new(".".as_ref(), ".".as_ref())?;
//! println!("{}", scenarios.failing(None, Page::default())?.json);
//! # Ok::<(), story_report::Error>(())
//! ```

mod covers;
mod document;
mod error;
mod ids;
mod index;
mod ledger;
mod model;
mod project;
mod query;
mod raw;
mod reply;
mod run;
mod scenarios;
mod session;
mod store;
mod stories;

pub use error::{Error, Result};
pub use ledger::{NewDeployment, RecordedDeployment};
pub use model::Status;
pub use query::Filter;
pub use reply::{Page, Reply};
pub use run::{Framework, RunOptions, Selection};
pub use scenarios::Scenarios;
pub use session::{Question, Reach, Session};
pub use stories::{PlayStep, Story, StoryResult, StoryRun, StoryRunner, Unreadable};
