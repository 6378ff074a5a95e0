//! Loads Storybook's preview into a page, and knows for how long it holds the saved code.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::saves::{Saves, time_left_to_notice};
use super::{Pool, Target, driver, importer};
use crate::chromium::Page;
use crate::{Error, Project, Result};

/// A cold dev server compiles and bundles on first request.
pub(super) const LOAD_TIMEOUT: Duration = Duration::from_secs(120);
const BOOT_ATTEMPTS: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Boot {
    problem: Option<String>,
    transient: bool,
    built_at: Option<DateTime<Utc>>,
}

/// The preview that a tab holds.
pub(super) struct Document {
    pub(super) url: Url,
    /// How many times a story file has been begun in it.
    pub(super) files_begun: usize,
    pub(super) is_reusable: bool,
    /// It holds whatever was saved before this time. The sender goes when its code is out of date.
    current_as_of: watch::Receiver<SystemTime>,
    _listener: AbortOnDropHandle<()>,
}

impl Document {
    /// Loads the preview, again if the dev server was only catching up.
    pub(super) async fn load(page: &Arc<Page>, target: &Target, pool: &Pool) -> Result<Self> {
        let too_slow = |_| Error::Preview(format!("It took over {} s.", LOAD_TIMEOUT.as_secs()));
        let mut problem = String::new();
        for _ in 0..BOOT_ATTEMPTS {
            let loaded_at = SystemTime::now();
            let booting = boot(page, &target.url, pool.storybook.project());
            match timeout(LOAD_TIMEOUT, booting).await.map_err(too_slow)? {
                Ok(Boot { problem: None, built_at, .. }) => {
                    *pool.built_at.lock() = built_at;
                    let (sender, current_as_of) = watch::channel(loaded_at);
                    let listening = listen(Arc::clone(page), Arc::clone(&pool.saves), sender);
                    return Ok(Self {
                        url: target.url.clone(),
                        files_begun: 0,
                        is_reusable: true,
                        current_as_of,
                        _listener: AbortOnDropHandle::new(tokio::spawn(listening)),
                    });
                }
                Ok(Boot { problem: Some(lasting), transient: false, .. }) => {
                    return Err(Error::Preview(lasting));
                }
                Ok(Boot { problem: Some(passing), .. }) | Err(Error::Protocol(passing)) => {
                    problem = passing
                }
                Err(error) => return Err(error),
            }
        }
        Err(Error::Preview(problem))
    }

    /// Whether the dev server has reported no change to what it holds, and no story has spoilt it.
    pub(super) fn is_current(&self) -> bool {
        self.is_reusable && self.current_as_of.has_changed().is_ok()
    }

    /// Whether it is the target's preview, with the saved code.
    pub(super) fn serves(&self, target: &Target) -> bool {
        self.is_current()
            && self.url == target.url
            && *self.current_as_of.borrow() > target.saved_at
    }

    /// Waits for the dev server to say whether the save touches this page. One without a story file is often spared.
    pub(super) async fn hear_of(&mut self, saved_at: SystemTime) {
        let heard = self.current_as_of.wait_for(|time| *time > saved_at);
        let _ = timeout(time_left_to_notice(saved_at), heard).await;
    }
}

/// Passes on the dev server's notices, until one puts the page out of date.
async fn listen(page: Arc<Page>, saves: Arc<Saves>, current_as_of: watch::Sender<SystemTime>) {
    while let Ok(is_outdated) = driver::call::<bool>(&page, "nextNotice", json!([])).await {
        saves.notice();
        if is_outdated {
            break;
        }
        current_as_of.send_replace(SystemTime::now());
    }
}

async fn boot(page: &Page, url: &Url, project: Option<&Project>) -> Result<Boot> {
    let boot = navigate(page, url).await?;
    match (&boot.problem, project) {
        (Some(problem), Some(project)) if importer::is_missing(problem) => {
            importer::standing_in(page, &project.dir, navigate(page, url)).await
        }
        _ => Ok(boot),
    }
}

async fn navigate(page: &Page, url: &Url) -> Result<Boot> {
    let navigation =
        page.send("Page.navigate", json!({ "url": format!("{url}iframe.html") })).await?;
    if let Some(error) = navigation["errorText"].as_str() {
        return Err(Error::Preview(error.to_owned()));
    }
    driver::call(page, "boot", json!([])).await
}
