//! Which extension is active, and which calls wait for which.

use std::{collections::HashMap, sync::Arc, time::SystemTime};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::{
    sync::{Notify, mpsc, oneshot},
    time::{Instant, sleep_until, timeout, timeout_at},
};

use crate::{
    CallError, Config, ErrorCode,
    secret::random_id,
    wire::{ToExtension, ToolCall},
};

type Outcome = Result<Value, CallError>;

pub(crate) struct Switchboard {
    config: Arc<Config>,
    asset_url: String,
    started: Instant,
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    sockets: HashMap<String, Socket>,
    active: Option<String>,
    /// When the lone socket will be activated.
    activation_due: Option<Instant>,
    pending: HashMap<String, Pending>,
}

struct Socket {
    origin: String,
    outbox: mpsc::UnboundedSender<String>,
}

struct Pending {
    socket: String,
    since: SystemTime,
    reply: oneshot::Sender<Outcome>,
}

/// One extension's place on the switchboard. Dropping it disconnects the extension.
pub(crate) struct Line {
    board: Arc<Switchboard>,
    id: String,
    /// The frames to send to the extension.
    pub(crate) outbox: mpsc::UnboundedReceiver<String>,
}

impl Switchboard {
    pub(crate) fn new(config: Arc<Config>, asset_url: String) -> Arc<Self> {
        let (state, changed) = Default::default();
        Arc::new(Self { config, asset_url, started: Instant::now(), state, changed })
    }

    pub(crate) fn connect(self: &Arc<Self>, origin: String) -> Line {
        let id = random_id();
        tracing::info!(origin, "a design extension connected");
        let (sender, outbox) = mpsc::unbounded_channel();
        let socket = Socket { origin, outbox: sender };
        socket.send(&ToExtension::Registered { id: &id });
        let mut state = self.state.lock();
        state.sockets.insert(id.clone(), socket);
        self.announce(&mut state);
        Line { board: self.clone(), id, outbox }
    }

    pub(crate) fn extensions(&self) -> usize {
        self.state.lock().sockets.len()
    }

    pub(crate) fn active_origin(&self) -> Option<String> {
        self.state.lock().active().map(|(_, socket)| socket.origin.clone())
    }

    /// When the oldest unanswered call was made.
    pub(crate) fn busy_since(&self) -> Option<SystemTime> {
        self.state.lock().pending.values().map(|call| call.since).min()
    }

    /// Sends a call to the active extension. `None` means that there is none.
    pub(crate) async fn call(&self, call: &ToolCall) -> Option<Outcome> {
        let id = random_id();
        let _forget = Forget { board: self, id: &id };
        let answer = self.dispatch(&id, call).await?;
        let limit = self.config.tool_timeout;
        Some(match timeout(limit, answer).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => Err(CallError::coded(
                ErrorCode::ExtensionDisconnected,
                "The extension disconnected before it answered.",
            )),
            Err(_) => Err(CallError::coded(
                ErrorCode::ExtensionTimeout,
                format!("The extension did not answer within {limit:?}."),
            )),
        })
    }

    async fn dispatch(&self, id: &str, call: &ToolCall) -> Option<oneshot::Receiver<Outcome>> {
        let patience = Instant::now() + self.config.startup_wait;
        loop {
            let changed = self.changed.notified();
            let deadline = {
                let mut state = self.state.lock();
                if let Some((socket_id, socket)) = state.active() {
                    socket.send(&ToExtension::ToolCall { id, payload: call });
                    let (reply, answer) = oneshot::channel();
                    let (socket, since) = (socket_id.to_owned(), SystemTime::now());
                    state.pending.insert(id.to_owned(), Pending { socket, since, reply });
                    return Some(answer);
                }
                // Among several extensions only the user can choose, so that is not waited for.
                match state.activation_due {
                    Some(due) if due <= patience => patience,
                    _ if state.sockets.len() <= 1 => self.started + self.config.startup_wait,
                    _ => return None,
                }
            };
            timeout_at(deadline, changed).await.ok()?;
        }
    }

    /// Tells every extension who is active, and restarts the grace period of a lone one.
    fn announce(self: &Arc<Self>, state: &mut State) {
        let active_id = state.active.as_deref();
        for socket in state.sockets.values() {
            socket.send(&ToExtension::State { active_id, asset_server_url: &self.asset_url });
        }
        let alone = state.sockets.len() == 1 && state.active.is_none();
        state.activation_due = alone.then(|| Instant::now() + self.config.auto_activate_grace);
        if let Some(due) = state.activation_due {
            tokio::spawn(self.clone().activate_lone_socket(due));
        }
        self.changed.notify_waiters();
    }

    async fn activate_lone_socket(self: Arc<Self>, due: Instant) {
        sleep_until(due).await;
        let mut state = self.state.lock();
        if state.activation_due == Some(due) {
            state.active = state.sockets.keys().next().cloned();
            self.announce(&mut state);
        }
    }
}

impl State {
    fn active(&self) -> Option<(&str, &Socket)> {
        let id = self.active.as_deref()?;
        Some((id, self.sockets.get(id)?))
    }
}

impl Socket {
    fn send(&self, message: &ToExtension) {
        // The receiver outlives this entry: a `Line` removes the entry when it is dropped.
        let _ = self.outbox.send(message.to_frame());
    }
}

impl Line {
    /// Makes this extension the active one, unless a different extension already is.
    pub(crate) fn activate(&self) {
        let mut state = self.board.state.lock();
        let origin = &state.sockets[&self.id].origin;
        if state.active().is_some_and(|(_, active)| active.origin != *origin) {
            tracing::warn!(origin, "not activating this extension while a different one is active");
            return;
        }
        state.active = Some(self.id.clone());
        self.board.announce(&mut state);
    }

    /// Ends a call, if it is still open and was sent to this extension.
    pub(crate) fn resolve(&self, call: &str, outcome: Outcome) {
        let mut state = self.board.state.lock();
        let ours = state.pending.get(call).is_some_and(|pending| pending.socket == self.id);
        match ours.then(|| state.pending.remove(call)).flatten() {
            Some(pending) => drop(pending.reply.send(outcome)),
            None => tracing::debug!("ignoring a result that no call is waiting for"),
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        tracing::info!("a design extension disconnected");
        let mut state = self.board.state.lock();
        state.sockets.remove(&self.id);
        state.pending.retain(|_, call| call.socket != self.id);
        state.active.take_if(|active| *active == self.id);
        self.board.announce(&mut state);
    }
}

/// Forgets a call however it ends, cancellation included.
struct Forget<'a> {
    board: &'a Switchboard,
    id: &'a str,
}

impl Drop for Forget<'_> {
    fn drop(&mut self) {
        self.board.state.lock().pending.remove(self.id);
    }
}
