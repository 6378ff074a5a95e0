//! One browser tab.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{Chromium, Connection, Event};
use crate::{Error, Result};

/// An area of a page, in CSS pixels from the top left corner of the document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct Rect {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

/// A tab that shares no cookies or storage with any other. Dropping it closes it, even when its script is stuck.
pub(crate) struct Page {
    browser: Arc<Chromium>,
    context: Value,
    session: String,
}

impl Page {
    pub(crate) async fn open(browser: Arc<Chromium>) -> Result<Self> {
        let send = |method, params| browser.connection.send(Connection::BROWSER, method, params);
        let context =
            send("Target.createBrowserContext", json!({})).await?["browserContextId"].take();
        let mut page = Self { browser: Arc::clone(&browser), context, session: String::new() };
        let downloads = json!({ "behavior": "deny", "browserContextId": page.context });
        send("Browser.setDownloadBehavior", downloads).await?;
        let blank = json!({ "url": "about:blank", "browserContextId": page.context });
        let target = send("Target.createTarget", blank).await?;
        let attached = send(
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        )
        .await?;
        page.session = attached["sessionId"].as_str().ok_or(Error::TabLost)?.to_owned();
        browser.connection.add_session(&page.session);
        tokio::try_join!(
            page.send("Inspector.enable", json!({})),
            page.send("Page.enable", json!({})),
            page.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        )?;
        Ok(page)
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.browser.connection.is_live(&self.session)
    }

    pub(crate) fn browser_is_alive(&self) -> bool {
        self.browser.is_alive()
    }

    /// Sends a protocol command at once.
    pub(crate) fn send(
        &self,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        self.browser.connection.send(&self.session, method, params)
    }

    pub(crate) fn events(&self) -> mpsc::UnboundedReceiver<Event> {
        self.browser.connection.events(&self.session)
    }

    /// Evaluates JavaScript and waits for its promise.
    pub(crate) fn evaluate<T: DeserializeOwned>(
        &self,
        script: &str,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let params = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let reply = self.send("Runtime.evaluate", params);
        async {
            let mut reply = reply.await?;
            if let Some(thrown) = reply.get("exceptionDetails") {
                let text = thrown["exception"]["description"].as_str().unwrap_or("a script threw");
                return Err(Error::Protocol(text.to_owned()));
            }
            serde_json::from_value(reply["result"]["value"].take())
                .map_err(|error| Error::Protocol(error.to_string()))
        }
    }

    pub(crate) async fn resize(&self, width: u32, height: u32) -> Result<()> {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.send("Emulation.setDeviceMetricsOverride", metrics).await.map(drop)
    }

    /// A PNG of `area`. Reaching beyond the viewport briefly resizes the page, so it is done only on request.
    pub(crate) async fn capture(&self, area: Rect, beyond_viewport: bool) -> Result<Vec<u8>> {
        let clip = json!({ "x": area.x, "y": area.y, "width": area.width, "height": area.height, "scale": 1 });
        let params = json!({ "clip": clip, "captureBeyondViewport": beyond_viewport });
        let shot = self.send("Page.captureScreenshot", params).await?;
        BASE64_STANDARD
            .decode(shot["data"].as_str().unwrap_or(""))
            .map_err(|error| Error::Protocol(error.to_string()))
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let params = json!({ "browserContextId": self.context });
        drop(self.browser.connection.send(
            Connection::BROWSER,
            "Target.disposeBrowserContext",
            params,
        ));
    }
}
