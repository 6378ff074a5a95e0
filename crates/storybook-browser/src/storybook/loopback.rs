use std::io;
use std::net::Ipv4Addr;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{HOST, ORIGIN};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// Serves pages to browsers on this machine, on a free port, until it is dropped.
///
/// Requests with a foreign `Host` or `Origin` are refused, so that no web site can read the pages.
#[derive(Debug)]
pub struct LoopbackServer {
    url: Url,
    _task: AbortOnDropHandle<io::Result<()>>,
}

impl LoopbackServer {
    /// Starts serving `pages`.
    pub async fn start(pages: Router) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let guarded = pages.layer(middleware::from_fn_with_state(address.port(), refuse_strangers));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let task =
            AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, guarded).into_future()));
        Ok(Self { url: super::local_url(address), _task: task })
    }

    /// The address of the root page.
    pub fn url(&self) -> &Url {
        &self.url
    }
}

async fn refuse_strangers(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_ours = |authority: &[u8]| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|host| authority == format!("{host}:{port}").as_bytes())
    };
    let headers = request.headers();
    let host_is_ours = headers.get(HOST).is_some_and(|host| is_ours(host.as_bytes()));
    let origin_is_ours = headers
        .get(ORIGIN)
        .is_none_or(|origin| origin.as_bytes().strip_prefix(b"http://").is_some_and(is_ours));
    if host_is_ours && origin_is_ours {
        next.run(request).await
    } else {
        StatusCode::FORBIDDEN.into_response()
    }
}
