//! Storybook's preview (`iframe.html`) in a tab, driven through the scripts in `page/`.

mod axe;
mod document;
mod driver;
mod importer;
mod outcome;
mod pool;
mod saves;
mod source_map;
mod tab;

pub(crate) use axe::find_axe;
pub use outcome::{ConsoleMessage, Failure, Phase, Place, Step, StepStatus, Viewport};
pub(crate) use outcome::{Outcome, Overrides};
use pool::Target;
pub(crate) use pool::{Lease, Pool, Wanted};
pub(crate) use tab::Tab;
