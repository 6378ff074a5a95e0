//! Loopback listeners, and HTTP on them within the protocol's limits.

use std::{io, net::Ipv4Addr, sync::Arc, time::Duration};

use axum::{
    Json,
    extract::Request,
    http::{HeaderMap, StatusCode, header, uri::Authority},
    response::{IntoResponse, Response},
};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    task::JoinSet,
};

const MAX_CONNECTIONS: usize = 128;
const MAX_HEADERS: usize = 32;
/// For a request's headers, and for an idle connection's next request.
const HEADER_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Listener {
    socket: TcpListener,
    pub(crate) port: u16,
}

impl Listener {
    pub(crate) async fn bind(port: u16) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        Ok(Self { port: socket.local_addr()?.port(), socket })
    }

    /// Runs `handle` on each connection. Dropping the future closes them all.
    pub(crate) async fn accept<F>(self, handle: impl Fn(TcpStream) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut connections = JoinSet::new();
        loop {
            match self.socket.accept().await {
                Ok((stream, _)) => {
                    // Only latency depends on it.
                    let _ = stream.set_nodelay(true);
                    connections.spawn(handle(stream));
                }
                Err(error) => {
                    tracing::warn!("the design hub could not accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
            while connections.try_join_next().is_some() {}
        }
    }

    pub(crate) async fn serve_http<F>(self, handle: impl Fn(Request) -> F + Clone + Send + 'static)
    where
        F: Future<Output = Response> + Send + 'static,
    {
        let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        self.accept(move |stream| {
            let slot = slots.clone().try_acquire_owned();
            let (admitted, handle) = (slot.is_ok(), handle.clone());
            let service = service_fn(move |request: Request<_>| {
                let response = admitted.then(|| handle(request.map(axum::body::Body::new)));
                async {
                    Ok::<_, io::Error>(match response {
                        Some(response) => response.await,
                        None => refusal(StatusCode::TOO_MANY_REQUESTS, "Too many connections."),
                    })
                }
            });
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIMEOUT)
                .max_headers(MAX_HEADERS)
                .keep_alive(admitted)
                .serve_connection(TokioIo::new(stream), service)
                .with_upgrades();
            async move {
                if let Err(error) = connection.await {
                    tracing::debug!("a connection to the design hub ended: {error}");
                }
                drop(slot);
            }
        })
        .await;
    }
}

pub(crate) fn refusal(status: StatusCode, reason: &str) -> Response {
    (status, Json(serde_json::json!({ "error": reason }))).into_response()
}

/// Any other name in `Host` is a web page's domain that was pointed at this machine.
pub(crate) fn is_for_loopback(headers: &HeaderMap) -> bool {
    let authority = headers.get(header::HOST).map(|host| Authority::try_from(host.as_bytes()));
    authority.and_then(Result::ok).is_some_and(|authority| {
        authority.host() == "127.0.0.1" || authority.host().eq_ignore_ascii_case("localhost")
    })
}

pub(crate) fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
