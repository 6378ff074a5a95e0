//! `notifications/cancelled` without sessions. Request ids are only unique for one client, so each
//! client gets a session id; nothing is stored for it beyond its running calls.

use std::collections::HashMap;

use http::{HeaderMap, HeaderName, HeaderValue};
use parking_lot::Mutex;
use rmcp::model::RequestId;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

pub(super) const SESSION_HEADER: HeaderName = HeaderName::from_static("mcp-session-id");

type Key = (HeaderValue, RequestId);

/// The calls that are running now.
#[derive(Default)]
pub(crate) struct InFlight(Mutex<HashMap<Key, CancellationToken>>);

/// Keeps a call cancellable until it is dropped.
pub(crate) struct Registered<'a>(&'a InFlight, Key);

impl InFlight {
    pub(crate) fn register(
        &self,
        headers: &HeaderMap,
        id: RequestId,
        token: &CancellationToken,
    ) -> Option<Registered<'_>> {
        let key = (headers.get(SESSION_HEADER)?.clone(), id);
        self.0.lock().insert(key.clone(), token.clone());
        Some(Registered(self, key))
    }

    pub(super) fn cancel(&self, headers: &HeaderMap, notification: &[u8]) {
        let notification: serde_json::Value =
            serde_json::from_slice(notification).unwrap_or_default();
        let key = headers
            .get(SESSION_HEADER)
            .cloned()
            .zip(RequestId::deserialize(&notification["params"]["requestId"]).ok());
        if let Some(token) = key.and_then(|key| self.0.lock().remove(&key)) {
            token.cancel();
        }
    }
}

impl Drop for Registered<'_> {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1);
    }
}

pub(super) fn new_session_id() -> HeaderValue {
    HeaderValue::try_from(uuid::Uuid::new_v4().to_string()).expect("a UUID is ASCII")
}
