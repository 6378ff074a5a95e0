//! Keeps tabs warm between calls and shares them among concurrent ones.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use storybook_catalog::IndexEntry;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Url;

use super::Tab;
use super::saves::Saves;
use crate::chromium::Chromium;
use crate::{Error, Result, Settings, Storybook};

/// Saves come in bursts, and so do calls. A page is reloaded ahead of need only after this much quiet.
const QUIET: Duration = Duration::from_millis(150);

/// The Storybook to show, and the save that it must include.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) url: Url,
    pub(crate) saved_at: SystemTime,
}

/// What a tab is wanted for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) story: &'a IndexEntry,
    /// No story may have run in the page, and no other file may have been imported.
    pub(crate) pristine: bool,
}

pub(crate) struct Pool {
    pub(super) storybook: Arc<Storybook>,
    pub(super) settings: Settings,
    pub(super) saves: Arc<Saves>,
    /// When the Storybook that was loaded last was built, if it is a static one.
    pub(super) built_at: Mutex<Option<DateTime<Utc>>>,
    chromium: tokio::sync::Mutex<Option<Arc<Chromium>>>,
    /// The most recently used tab is last.
    idle: Mutex<Vec<Tab>>,
    permits: Arc<Semaphore>,
    last_use: Mutex<Instant>,
}

impl Pool {
    pub(crate) fn new(storybook: Arc<Storybook>, mut settings: Settings) -> Arc<Self> {
        settings.tabs = settings.tabs.clamp(1, 64);
        Arc::new(Self {
            saves: Arc::new(Saves::new(storybook.folder())),
            built_at: Mutex::default(),
            chromium: tokio::sync::Mutex::default(),
            idle: Mutex::default(),
            permits: Arc::new(Semaphore::new(settings.tabs)),
            last_use: Mutex::new(Instant::now()),
            storybook,
            settings,
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.settings.tabs
    }

    pub(crate) fn built_at(&self) -> Option<DateTime<Utc>> {
        *self.built_at.lock()
    }

    pub(crate) async fn last_save(&self) -> SystemTime {
        let saves = Arc::clone(&self.saves);
        tokio::task::spawn_blocking(move || saves.last())
            .await
            .unwrap_or_else(|_| SystemTime::now())
    }

    /// The running browser, started or replaced as needed.
    pub(crate) async fn chromium(self: &Arc<Self>) -> Result<Arc<Chromium>> {
        *self.last_use.lock() = Instant::now();
        let mut slot = self.chromium.lock().await;
        if let Some(chromium) = slot.as_ref().filter(|chromium| chromium.is_alive()) {
            return Ok(Arc::clone(chromium));
        }
        let chromium = Arc::new(Chromium::launch(self.settings.browser.as_deref()).await?);
        if slot.replace(Arc::clone(&chromium)).is_none() {
            tokio::spawn(tend(Arc::downgrade(self)));
        }
        Ok(chromium)
    }

    /// Waits for a turn, and returns a tab whose preview is ready and holds the saved code.
    pub(crate) async fn lease(
        self: &Arc<Self>,
        target: &Target,
        wanted: Wanted<'_>,
    ) -> Result<Lease> {
        let permit =
            Arc::clone(&self.permits).acquire_owned().await.expect("the semaphore is never closed");
        let tab = match self.ready_tab(target, wanted).await {
            // The browser died while idle, and we learnt it only by using it.
            Err(Error::TabLost) => self.ready_tab(target, wanted).await,
            other => other,
        }?;
        Ok(Lease { tab, pool: Arc::clone(self), _permit: permit })
    }

    async fn ready_tab(self: &Arc<Self>, target: &Target, wanted: Wanted<'_>) -> Result<Tab> {
        let mut tab = match self.take_idle(target, wanted) {
            Some(tab) => tab,
            None => Tab::open(self.chromium().await?, self).await?,
        };
        if !tab.suits(target, wanted) {
            tab.reload(target, self).await?;
        }
        tab.begin_file(wanted.story);
        Ok(tab)
    }

    fn take_idle(&self, target: &Target, wanted: Wanted<'_>) -> Option<Tab> {
        let mut idle = self.idle.lock();
        idle.retain(|tab| !tab.is_lost());
        let rank = |tab: &Tab| (tab.suits(target, wanted), tab.last_showed(wanted.story));
        let (best, _) = idle.iter().enumerate().max_by_key(|(_, tab)| rank(tab))?;
        Some(idle.remove(best))
    }

    /// Reloads the tab that was used last, and its story file: after an edit, that is what is asked for next.
    async fn warm_up(&self) {
        // Holding every turn makes a call that comes meanwhile wait for this tab rather than load a second one.
        let Ok(_all) = self.permits.try_acquire_many(self.size() as u32) else { return };
        let saved_at = self.last_save().await;
        let Some(mut tab) = self.idle.lock().pop() else { return };
        match tab.refresh(saved_at, self).await {
            Ok(()) => self.idle.lock().push(tab),
            Err(error) => {
                tracing::debug!(%error, "the preview could not be reloaded ahead of need")
            }
        }
    }

    /// Closes the browser unless it is in use or was recently.
    async fn close_if_idle(&self) -> bool {
        let mut chromium = self.chromium.lock().await;
        let is_idle = self.permits.available_permits() == self.size()
            && self.last_use.lock().elapsed() >= self.settings.idle_timeout;
        if is_idle {
            self.idle.lock().clear();
            *chromium = None;
        }
        is_idle
    }
}

/// Looks after a running browser between calls, until it is closed.
async fn tend(pool: Weak<Pool>) {
    let Some((mut notices, idle_timeout)) =
        pool.upgrade().map(|it| (it.saves.notices(), it.settings.idle_timeout))
    else {
        return;
    };
    loop {
        let changed = tokio::time::timeout(idle_timeout / 4, notices.changed()).await.is_ok();
        while let Ok(Ok(())) = tokio::time::timeout(QUIET, notices.changed()).await {}
        let Some(pool) = pool.upgrade() else { return };
        if pool.close_if_idle().await {
            return;
        }
        if changed {
            pool.warm_up().await;
        }
    }
}

/// A tab on loan. Dropping it closes the tab, which is how a cancelled call stops its story.
pub(crate) struct Lease {
    tab: Tab,
    pool: Arc<Pool>,
    _permit: OwnedSemaphorePermit,
}

impl Lease {
    /// Cleans the tab and gives it back. Returns whether its code went out of date while it was on loan.
    pub(crate) async fn release(mut self) -> bool {
        let outdated = self.tab.end_file().await;
        *self.pool.last_use.lock() = Instant::now();
        if !self.tab.is_lost() {
            self.pool.idle.lock().push(self.tab);
        }
        outdated
    }
}

impl Deref for Lease {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        &self.tab
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Tab {
        &mut self.tab
    }
}
