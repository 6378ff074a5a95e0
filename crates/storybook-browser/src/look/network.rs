//! The requests that a story makes while it is shown.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::Result;
use crate::chromium::{Event, Page};

/// A story may show a request that never ends, so requests are awaited only this long.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Network {
    events: UnboundedReceiver<Event>,
    origin: String,
    /// Method and address by request id.
    pending: HashMap<String, String>,
    failed: Vec<String>,
    deadline: Option<Instant>,
}

impl Network {
    pub(super) async fn record(page: &Page, storybook: &Url) -> Result<Self> {
        let events = page.events();
        page.send("Network.enable", json!({})).await?;
        let origin = storybook.origin().ascii_serialization();
        Ok(Self { events, origin, pending: HashMap::new(), failed: Vec::new(), deadline: None })
    }

    /// Waits for the requests that are under way. Returns whether there were any and all have ended.
    pub(super) async fn await_pending(&mut self) -> bool {
        self.catch_up();
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
        let had_any = !self.pending.is_empty();
        while !self.pending.is_empty()
            && Instant::now() < deadline
            && let Ok(Some(event)) = timeout_at(deadline, self.events.recv()).await
        {
            self.note(&event);
        }
        had_any && self.pending.is_empty()
    }

    /// The requests that failed or are still unanswered, each as a line.
    pub(super) fn stop(mut self, page: &Page) -> Vec<String> {
        drop(page.send("Network.disable", json!({})));
        self.catch_up();
        let unanswered =
            self.pending.into_values().sorted().map(|request| format!("{request}: no answer yet"));
        self.failed.into_iter().chain(unanswered).unique().collect()
    }

    fn catch_up(&mut self) {
        while let Ok(event) = self.events.try_recv() {
            self.note(&event);
        }
    }

    fn note(&mut self, Event { method, params }: &Event) {
        let text =
            |pointer| params.pointer(pointer).and_then(|value| value.as_str()).unwrap_or_default();
        let id = text("/requestId");
        let problem = match method.as_str() {
            "Network.requestWillBeSent" => {
                let url = text("/request/url");
                let is_stream = matches!(text("/type"), "EventSource" | "Media");
                if url.starts_with("http") && !is_stream && !url.ends_with("/favicon.ico") {
                    let url = url.strip_prefix(&self.origin).unwrap_or(url);
                    self.pending
                        .insert(id.to_owned(), format!("{} {url:.200}", text("/request/method")));
                }
                return;
            }
            "Network.responseReceived" => match params["response"]["status"].as_u64() {
                Some(status @ 400..) => Some(status.to_string()),
                _ => return,
            },
            "Network.loadingFailed" if params["canceled"] != true => {
                Some(text("/errorText").to_owned())
            }
            "Network.loadingFailed" | "Network.loadingFinished" => None,
            _ => return,
        };
        if let (Some(request), Some(problem)) = (self.pending.remove(id), problem) {
            self.failed.push(format!("{request}: {problem}"));
        }
    }
}
