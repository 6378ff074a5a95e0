//! Keeps tabs warm between calls and shares them among concurrent ones.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use storybook_catalog::IndexEntry;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use url::Url;

use super::Tab;
use super::saves::Saves;
use crate::chromium::Chromium;
use crate::{Error, Result, Settings, Storybook};

/// Saves come in bursts. A story file is imported ahead of need only after this much quiet.
const QUIET_AFTER_SAVES: Duration = Duration::from_millis(150);
/// So do calls, and loading a spare page would slow the next one down.
const QUIET_AFTER_CALLS: Duration = Duration::from_millis(300);

/// The Storybook to show, and the save that it must include.
pub(super) struct Target {
    pub(super) url: Url,
    pub(super) saved_at: SystemTime,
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
    released: Arc<Notify>,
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
            released: Arc::default(),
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

    /// Waits for a turn, and returns a tab whose preview is ready and holds what was saved at `saved_at`.
    pub(crate) async fn lease(
        self: &Arc<Self>,
        saved_at: SystemTime,
        wanted: Wanted<'_>,
    ) -> Result<Lease> {
        let permit =
            Arc::clone(&self.permits).acquire_owned().await.expect("the semaphore is never closed");
        let ready = |url| async move {
            let target = Target { url, saved_at };
            match self.ready_tab(&target, wanted).await {
                // The browser died while idle, and we learnt it only by using it.
                Err(Error::TabLost) => self.ready_tab(&target, wanted).await,
                other => other,
            }
        };
        let mut tab = self.storybook.with_url(ready).await?;
        tab.begin_file(wanted.story);
        Ok(Lease { tab, pool: Arc::clone(self), _permit: permit })
    }

    async fn ready_tab(self: &Arc<Self>, target: &Target, wanted: Wanted<'_>) -> Result<Tab> {
        let mut tab = match self.take_idle(target, wanted) {
            Some(tab) => tab,
            None => Tab::open(self.chromium().await?, self).await?,
        };
        tab.prepare(target, wanted, self).await?;
        Ok(tab)
    }

    /// The tab that has the file loaded, else a blank one, else the one used last.
    fn take_idle(&self, target: &Target, wanted: Wanted<'_>) -> Option<Tab> {
        let mut idle = self.idle.lock();
        idle.retain(|tab| !tab.is_lost());
        let rank = |tab: &Tab| {
            let suits = tab.suits(target, wanted);
            (suits && tab.last_showed(wanted.story), tab.is_blank(), suits)
        };
        let (best, _) = idle.iter().enumerate().max_by_key(|(_, tab)| rank(tab))?;
        Some(idle.remove(best))
    }

    /// The Storybook and the story of the tab that was used last, with the latest save.
    async fn last_shown(&self) -> Option<(Target, IndexEntry)> {
        let saved_at = self.last_save().await;
        let idle = self.idle.lock();
        let (url, story) = idle.last().filter(|tab| !tab.is_lost())?.last_shown()?;
        Some((Target { url: url.clone(), saved_at }, story.clone()))
    }

    /// Imports the story file that was shown last: after an edit, that is what is asked for next.
    async fn import_ahead(&self) -> Result<()> {
        // Holding every turn makes a call that comes meanwhile wait for this tab rather than load a second one.
        let Ok(_all) = self.permits.try_acquire_many(self.size() as u32) else { return Ok(()) };
        let Some((target, story)) = self.last_shown().await else { return Ok(()) };
        let wanted = Wanted { story: &story, pristine: false };
        let Some(mut tab) = self.take_idle(&target, wanted) else { return Ok(()) };
        tab.prepare(&target, wanted, self).await?;
        if tab.is_blank() {
            tab.import_ahead(story).await;
        }
        self.idle.lock().push(tab);
        Ok(())
    }

    /// Keeps one tab blank beside the one used last. Most saves spare it, and it has no other file's state.
    async fn load_spare(&self) -> Result<()> {
        let Ok(mut turn) = self.permits.try_acquire_many(self.size() as u32) else { return Ok(()) };
        if self.size() == 1 || self.idle.lock().iter().any(Tab::is_blank) {
            return Ok(());
        }
        let Some((target, _)) = self.last_shown().await else { return Ok(()) };
        let least_recent = {
            let mut idle = self.idle.lock();
            (idle.len() > 1).then(|| idle.remove(0))
        };
        drop(turn.split(self.size() - 1));
        let Some(chromium) = self.chromium.lock().await.clone() else { return Ok(()) };
        let mut tab = match least_recent {
            Some(tab) => tab,
            None => Tab::open(chromium, self).await?,
        };
        tab.reload(&target, self).await?;
        self.idle.lock().insert(0, tab);
        Ok(())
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
    let parts = |it: Arc<Pool>| (it.saves.notices(), it.released.clone(), it.settings.idle_timeout);
    let Some((mut notices, released, idle_timeout)) = pool.upgrade().map(parts) else { return };
    loop {
        let (was_saved, was_used) = tokio::select! {
            biased;
            Ok(()) = notices.changed() => (true, false),
            () = released.notified() => (false, true),
            () = tokio::time::sleep(idle_timeout / 4) => (false, false),
        };
        while was_saved && matches!(timeout(QUIET_AFTER_SAVES, notices.changed()).await, Ok(Ok(())))
        {
        }
        while was_used && timeout(QUIET_AFTER_CALLS, released.notified()).await.is_ok() {}
        let Some(pool) = pool.upgrade() else { return };
        if pool.close_if_idle().await {
            return;
        }
        let prepared = match (was_saved, was_used) {
            (true, _) => pool.import_ahead().await,
            (_, true) => pool.load_spare().await,
            _ => Ok(()),
        };
        if let Err(error) = prepared {
            tracing::debug!(%error, "the preview could not be loaded ahead of need");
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
        self.pool.released.notify_one();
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
