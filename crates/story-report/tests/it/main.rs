//! The crate's behaviour, on real files and with real test runners.

mod ledger;
mod paging;
mod queries;
mod raw_runs;
#[cfg(unix)]
mod runners;
#[cfg(unix)]
mod runs;
mod state;
mod stories;
mod support;
mod verdict;
