//! A headless Chromium and its pages. Nothing here knows Storybook.

mod connection;
mod find;
mod page;

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use connection::Connection;
pub(crate) use connection::Event;
pub use find::find_browser;
pub(crate) use page::{Page, Rect};

use crate::process::Child;
use crate::{Error, Result};

const START_TIMEOUT: Duration = Duration::from_secs(60);

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-port=0",
    "--no-startup-window",
    // Nothing but the stories may use the network or the user's keychain.
    "--no-first-run",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-quic",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
    // Every tab runs at full speed, and no process is spent on the browser's own interface.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-back-forward-cache",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PaintHolding,\
     RenderDocument,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,\
     PreloadTopChromeWebUI,NetworkTimeServiceQuerying",
    // Pictures are the same from run to run.
    "--force-color-profile=srgb",
    "--disable-lcd-text",
    "--disable-partial-raster",
    "--hide-scrollbars",
    "--mute-audio",
];

/// A running browser with a profile of its own. Dropping it ends the browser.
pub(crate) struct Chromium {
    connection: Connection,
    _process: Child,
}

impl Chromium {
    pub(crate) async fn launch(setting: Option<&Path>) -> Result<Self> {
        let path = find_browser(setting)?;
        tracing::debug!(browser = %path.display(), "starting the browser");
        let mut process = Child::spawn(&path, |command, scratch| {
            let mut profile = OsString::from("--user-data-dir=");
            profile.push(scratch);
            // Chromium refuses to start its sandbox as root.
            command.args(FLAGS).arg(profile).args(is_root().then_some("--no-sandbox"));
        })?;
        let started = Instant::now();
        loop {
            let output = process.output();
            if let Some(url) =
                output.lines().find_map(|line| line.strip_prefix("DevTools listening on "))
            {
                return Ok(Self { connection: Connection::open(url).await?, _process: process });
            }
            if process.has_exited() || started.elapsed() > START_TIMEOUT {
                return Err(Error::BrowserStart { path, output: process.last_words().await });
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.connection.is_live(Connection::BROWSER)
    }
}

#[cfg(unix)]
fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}
