//! The Chrome DevTools Protocol: numbered JSON commands and events on one WebSocket.
//!
//! The CDP crates generate the whole protocol (over 50,000 lines to compile) and most turn on the `Runtime` and
//! `Network` domains, which slow every story down. We send a dozen commands.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_util::task::AbortOnDropHandle;

use crate::{Error, Result};

/// Something that happened in a page.
pub(crate) struct Event {
    pub(crate) method: String,
    pub(crate) params: Value,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Incoming {
    id: Option<u64>,
    result: Value,
    error: Value,
    session_id: String,
    method: String,
    params: Value,
}

/// Who is waiting on one session: a page, or the browser itself under the empty id.
#[derive(Default)]
struct Session {
    replies: HashMap<u64, oneshot::Sender<Result<Value>>>,
    events: Option<mpsc::UnboundedSender<Event>>,
}

/// The live sessions. Removing one fails its pending and future commands.
type Sessions = Mutex<HashMap<String, Session>>;

pub(super) struct Connection {
    next_id: AtomicU64,
    outgoing: mpsc::UnboundedSender<Message>,
    sessions: Arc<Sessions>,
    _pump: AbortOnDropHandle<()>,
}

impl Connection {
    pub(super) const BROWSER: &str = "";

    pub(super) async fn open(url: &str) -> Result<Self> {
        // A screenshot arrives as one frame, however large it is.
        let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        let (mut socket, _) = tokio_tungstenite::connect_async_with_config(url, Some(config), true)
            .await
            .map_err(|error| Error::Protocol(error.to_string()))?;
        let sessions =
            Arc::new(Mutex::new(HashMap::from([(Self::BROWSER.to_owned(), Session::default())])));
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let routes = Arc::clone(&sessions);
        let pump = tokio::spawn(async move {
            loop {
                tokio::select! {
                    Some(message) = queue.recv() => if socket.send(message).await.is_err() { break },
                    message = socket.next() => match message {
                        Some(Ok(message)) => route(&routes, &message.into_data()),
                        _ => break,
                    },
                }
            }
            routes.lock().clear();
        });
        Ok(Self {
            next_id: AtomicU64::new(1),
            outgoing,
            sessions,
            _pump: AbortOnDropHandle::new(pump),
        })
    }

    pub(super) fn add_session(&self, session: &str) {
        self.sessions.lock().insert(session.to_owned(), Session::default());
    }

    pub(super) fn is_live(&self, session: &str) -> bool {
        self.sessions.lock().contains_key(session)
    }

    /// Sends the command at once. The returned future need only be awaited for the reply.
    pub(super) fn send(
        &self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, reply) = oneshot::channel();
        let mut command = json!({ "id": id, "method": method, "params": params });
        if session != Self::BROWSER {
            command["sessionId"] = session.into();
        }
        if let Some(live) = self.sessions.lock().get_mut(session)
            && self.outgoing.send(Message::text(command.to_string())).is_ok()
        {
            live.replies.insert(id, sender);
        }
        async { reply.await.map_err(|_| Error::TabLost)? }
    }

    /// The session's events from now on, in place of any earlier listener.
    pub(super) fn events(&self, session: &str) -> mpsc::UnboundedReceiver<Event> {
        let (sender, events) = mpsc::unbounded_channel();
        if let Some(live) = self.sessions.lock().get_mut(session) {
            live.events = Some(sender);
        }
        events
    }
}

fn route(sessions: &Sessions, message: &[u8]) {
    // Page text may hold half a surrogate pair, which serde refuses; such a reply must still end its command.
    let Ok(message) =
        serde_json::from_slice::<Incoming>(message).or_else(|error| unreadable(message, &error))
    else {
        return;
    };
    let mut sessions = sessions.lock();
    match message.method.as_str() {
        "Inspector.targetCrashed" => drop(sessions.remove(&message.session_id)),
        "Target.detachedFromTarget" => {
            drop(message.params["sessionId"].as_str().map(|gone| sessions.remove(gone)))
        }
        _ => {}
    }
    let Some(session) = sessions.get_mut(&message.session_id) else { return };
    // A receiver is gone when its call was cancelled, which is no fault.
    if let Some(reply) = message.id.and_then(|id| session.replies.remove(&id)) {
        let refusal =
            message.error["message"].as_str().map(|text| Error::Protocol(text.to_owned()));
        let _ = reply.send(refusal.map_or(Ok(message.result), Err));
    } else if let Some(events) = &session.events {
        let _ = events.send(Event { method: message.method, params: message.params });
    }
}

fn unreadable(message: &[u8], cause: &serde_json::Error) -> serde_json::Result<Incoming> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Address {
        id: u64,
        session_id: String,
    }
    let Address { id, session_id } = serde_json::from_slice(message)?;
    Ok(Incoming {
        id: Some(id),
        session_id,
        error: json!({ "message": cause.to_string() }),
        ..Incoming::default()
    })
}
