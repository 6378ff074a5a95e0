//! The port that the extension probes, and the life of its socket.

use std::{error::Error, sync::Arc, time::Duration};

use axum::{
    extract::{
        FromRequestParts, Request, WebSocketUpgrade,
        ws::{CloseFrame, Message, WebSocket, close_code},
    },
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, sleep_until, timeout, timeout_at},
};
use tokio_tungstenite::tungstenite;
use tokio_util::sync::CancellationToken;

use crate::{
    Config,
    listener::{header_text, is_for_loopback, refusal},
    switchboard::{Line, Switchboard},
    wire::FromExtension,
};

const MAX_MESSAGE_BYTES: usize = 4 * 1024 * 1024;
/// The library clears its whole read buffer before each read.
const READ_BUFFER_BYTES: usize = 16 * 1024;
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Discovery {
    config: Arc<Config>,
    board: Arc<Switchboard>,
    seats: Arc<Semaphore>,
    stop: CancellationToken,
}

impl Discovery {
    pub(crate) fn new(
        config: Arc<Config>,
        board: Arc<Switchboard>,
        stop: CancellationToken,
    ) -> Self {
        Self { seats: Arc::new(Semaphore::new(config.max_extensions)), config, board, stop }
    }

    pub(crate) async fn handle(self, request: Request) -> Response {
        let (mut parts, _) = request.into_parts();
        if !parts.headers.contains_key(header::UPGRADE) {
            // The extension's probe passes on any answer.
            let status = StatusCode::UPGRADE_REQUIRED;
            return ([(header::UPGRADE, "websocket")], refusal(status, "Upgrade required."))
                .into_response();
        }
        let claimed = header_text(&parts.headers, header::ORIGIN);
        let origin = claimed.and_then(|origin| self.config.admit(origin));
        let addressed = parts.uri == "/" && is_for_loopback(&parts.headers);
        let Some(origin) = origin.filter(|_| addressed) else {
            tracing::warn!(origin = claimed, "the design hub refused a socket");
            return refusal(
                StatusCode::UNAUTHORIZED,
                "Only an allowed extension may connect to /.",
            );
        };
        let Ok(seat) = self.seats.clone().try_acquire_owned() else {
            return refusal(StatusCode::UNAUTHORIZED, "Too many extensions are connected.");
        };
        let upgrade = match WebSocketUpgrade::from_request_parts(&mut parts, &()).await {
            Ok(upgrade) => upgrade,
            Err(rejection) => return rejection.into_response(),
        };
        upgrade
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(MAX_MESSAGE_BYTES)
            .max_message_size(MAX_MESSAGE_BYTES)
            .on_upgrade(async move |mut socket| {
                let mut line = self.board.connect(origin);
                let farewell = self.converse(&mut socket, &mut line).await;
                drop((seat, line));
                if let Some((code, reason)) = farewell {
                    tracing::debug!("closing an extension's socket: {reason}");
                    let frame = CloseFrame { code, reason: reason.into() };
                    let _ = timeout(FAREWELL, socket.send(Message::Close(Some(frame)))).await;
                    // Closing on unread input resets the connection, which would lose the frame.
                    sleep(FAREWELL).await;
                }
            })
    }

    /// Runs until the socket ends, or until it should be closed with the returned code and reason.
    async fn converse(
        &self,
        socket: &mut WebSocket,
        line: &mut Line,
    ) -> Option<(u16, &'static str)> {
        let mut deadline = Instant::now() + self.config.ping_timeout;
        loop {
            tokio::select! {
                Some(frame) = line.outbox.recv() => {
                    timeout_at(deadline, socket.send(Message::text(frame))).await.ok()?.ok()?;
                }
                received = socket.recv() => {
                    deadline = Instant::now() + self.config.ping_timeout;
                    match received? {
                        Ok(Message::Text(text)) => act_on(&text, line),
                        Ok(Message::Binary(_)) => tracing::warn!("ignoring a binary frame"),
                        Ok(_) => {}
                        Err(error) => {
                            return is_too_large(&error).then_some((close_code::SIZE, "over 4 MiB"));
                        }
                    }
                }
                () = sleep_until(deadline) => return Some((close_code::POLICY, "no ping")),
                () = self.stop.cancelled() => return Some((close_code::AWAY, "hub stopped")),
            }
        }
    }
}

fn act_on(frame: &str, line: &Line) {
    match FromExtension::parse(frame) {
        Ok(FromExtension::Activate) => line.activate(),
        Ok(FromExtension::ToolResult { id, outcome }) => line.resolve(&id, outcome),
        Ok(FromExtension::Ping) => {}
        // The error itself may quote the frame, and with it an asset URL's secret.
        Err(error) => {
            let (kind, bytes) = (error.classify(), frame.len());
            tracing::warn!(?kind, bytes, "ignoring an invalid frame from the extension");
        }
    }
}

fn is_too_large(error: &axum::Error) -> bool {
    matches!(error.source().and_then(|e| e.downcast_ref()), Some(tungstenite::Error::Capacity(_)))
}
