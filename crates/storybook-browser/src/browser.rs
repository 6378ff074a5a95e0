//! The entry point: one Storybook, a pool of tabs, and the results so far.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use storybook_catalog::{Catalog, IndexEntry};
use tokio::sync::OnceCell;
use url::Url;

use crate::look::Album;
use crate::preview::{Lease, Pool, Wanted, find_axe};
use crate::storybook::{Lister, Listing};
use crate::{Result, StoryResult, Storybook, TestRun, Verdict};

/// How the browser is run.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The executable. By default Chrome, Chromium or Edge is looked for.
    pub browser: Option<PathBuf>,
    /// How many stories run at once. By default one for each core, from 2 to 8.
    pub tabs: usize,
    /// How long one story may take to render and play. 15 seconds by default, as in Vitest.
    pub story_timeout: Duration,
    /// How long an unused browser stays open. 5 minutes by default.
    pub idle_timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            browser: None,
            tabs: std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 8),
            story_timeout: Duration::from_secs(15),
            idle_timeout: Duration::from_secs(300),
        }
    }
}

/// A headless browser for one Storybook: started on first use, closed when idle and replaced if it dies.
pub struct StoryBrowser {
    pool: Arc<Pool>,
    storybook: Arc<Storybook>,
    lister: Lister,
    axe: OnceCell<Result<String, String>>,
    latest: Mutex<HashMap<String, Arc<StoryResult>>>,
    pub(crate) album: Mutex<Album>,
}

impl StoryBrowser {
    /// Starts nothing yet.
    pub fn new(storybook: Arc<Storybook>, settings: Settings) -> Self {
        Self {
            pool: Pool::new(Arc::clone(&storybook), settings),
            storybook,
            lister: Lister::default(),
            axe: OnceCell::new(),
            latest: Mutex::default(),
            album: Mutex::default(),
        }
    }

    /// The Storybook that the browser shows.
    pub fn storybook(&self) -> &Arc<Storybook> {
        &self.storybook
    }

    /// Gets the Storybook and the browser ready, and reads which stories there are now.
    ///
    /// `source` is the project as read from its files. Its index stands in for the dev server's own where that is
    /// behind a save, or is broken by one bad file.
    pub async fn visit(&self, source: Option<&Arc<Catalog>>) -> Result<Visit<'_>> {
        let listing = self.lister.list(&self.storybook, source, self.last_save());
        let (listing, _) = tokio::try_join!(listing, self.pool.chromium())?;
        Ok(Visit { browser: self, listing })
    }

    /// The most recent result of each story that has run, by story id.
    pub fn latest_results(&self) -> HashMap<String, Arc<StoryResult>> {
        self.latest.lock().clone()
    }

    /// When a file of the project was last saved. A result from before that may be out of date.
    pub async fn last_save(&self) -> SystemTime {
        self.pool.last_save().await
    }

    pub(crate) fn record(&self, run: &TestRun) {
        let ran = run.stories.iter().filter(|result| result.verdict != Verdict::Skipped);
        self.latest
            .lock()
            .extend(ran.map(|result| (result.story.id.clone(), Arc::new(result.clone()))));
    }

    /// The source of axe-core, or why there is none.
    pub(crate) async fn axe_script(&self) -> Result<&str, &str> {
        self.axe
            .get_or_init(|| find_axe(self.storybook.project()))
            .await
            .as_deref()
            .map_err(String::as_str)
    }
}

/// The Storybook as it is at the start of one request. Whatever was saved before that is what gets shown.
pub struct Visit<'a> {
    pub(crate) browser: &'a StoryBrowser,
    listing: Listing,
}

impl Visit<'_> {
    /// The Storybook's address.
    pub fn url(&self) -> &Url {
        &self.listing.url
    }

    /// Its stories, without docs pages.
    pub fn stories(&self) -> &[IndexEntry] {
        &self.listing.stories.index
    }

    /// The same as a catalog, to look them up in.
    pub fn catalog(&self) -> &Catalog {
        &self.listing.stories
    }

    /// Why Storybook could not index some file, whose stories are then missing from [`Self::stories`].
    pub fn index_problem(&self) -> Option<&str> {
        self.listing.problem.as_deref()
    }

    pub(crate) fn pool(&self) -> &Arc<Pool> {
        &self.browser.pool
    }

    pub(crate) async fn lease(&self, wanted: Wanted<'_>) -> Result<Lease> {
        self.pool().lease(self.listing.saved_at, wanted).await
    }
}
