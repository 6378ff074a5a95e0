//! Streamable HTTP. No request depends on an earlier one, so any replica can answer any call.

mod access;
mod cancellation;
mod own_origin;
mod plain_call;
mod rejection;

use std::{
    borrow::Cow,
    convert::Infallible,
    sync::Arc,
    task::{Context, Poll},
};

use bytes::Bytes;
use futures::{FutureExt, future::BoxFuture};
use http::{HeaderValue, Method, Request, Response, StatusCode, header, request::Parts};
use http_body::Body;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited, combinators::BoxBody};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde::Deserialize;

pub use access::{Access, AccessLayer, AccessService};
pub(crate) use cancellation::InFlight;
pub use own_origin::OwnOrigin;
pub use rejection::Rejection;

use crate::{Call, Server};
use cancellation::SESSION_HEADER;
use plain_call::PlainCall;

/// The largest request body.
pub const MAX_REQUEST_BYTES: usize = 4 * 1024 * 1024;

/// The body of the handler's responses.
pub type McpBody = BoxBody<Bytes, Infallible>;

/// Marks a request whose client cannot read an event stream, and so gets no progress.
#[derive(Debug, Clone, Copy)]
pub(crate) struct JsonOnly;

/// Answers MCP requests over HTTP. A [`tower::Service`] for any request body.
#[derive(Clone)]
pub struct StorybookMcpHandler(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    server: Server,
    access: Access,
    endpoint: Option<Arc<str>>,
    rmcp: StreamableHttpService<Server, NeverSessionManager>,
}

impl StorybookMcpHandler {
    /// The handler for a server with toolsets or options of your own.
    pub fn new(server: Server) -> Self {
        // `Access` checks Host and Origin before rmcp sees a request.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_REQUEST_BYTES)
            .disable_allowed_hosts();
        let shared = server.clone();
        let rmcp = StreamableHttpService::new(
            move || Ok(shared.clone()),
            Arc::new(NeverSessionManager::default()),
            config,
        );
        Self(Arc::new(Inner { server, access: Access::default(), endpoint: None, rmcp }))
    }

    /// Who may call, in place of loopback only.
    #[must_use]
    pub fn access(mut self, access: Access) -> Self {
        Arc::make_mut(&mut self.0).access = access;
        self
    }

    /// The handler's path below the Storybook's root, such as `/api/mcp`. By default it is taken
    /// to be the last segment of the request's path.
    #[must_use]
    pub fn endpoint(mut self, path: &str) -> Self {
        Arc::make_mut(&mut self.0).endpoint = Some(path.into());
        self
    }

    /// The server behind it.
    pub fn server(&self) -> &Server {
        &self.0.server
    }

    /// Checks Host, Origin and token, and notes the request's [`OwnOrigin`] in its extensions.
    pub fn admit(&self, request: &mut Parts) -> Result<(), Rejection> {
        if self.0.access.check(&request.uri, &request.headers)?.is_own_origin {
            request.extensions.insert(OwnOrigin::new(self.0.endpoint.clone()));
        }
        Ok(())
    }

    /// Answers one request.
    pub async fn handle<B>(&self, request: Request<B>) -> Response<McpBody>
    where
        B: Body<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
    {
        self.answer(request).await.unwrap_or_else(Rejection::into_response)
    }

    async fn answer<B>(&self, request: Request<B>) -> Result<Response<McpBody>, Rejection>
    where
        B: Body<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
    {
        let (mut request, body) = request.into_parts();
        self.admit(&mut request)?;
        match request.method {
            Method::POST => {}
            // There is no session to end, and no other origin to allow.
            Method::DELETE | Method::OPTIONS => return Ok(status_only(StatusCode::NO_CONTENT)),
            _ => return Err(Rejection::Method),
        }
        let server = &self.0.server;
        let selection = server.selection(&request.headers)?;
        negotiate_content(&mut request)?;
        let body = read_body(body).await?;

        if let Some(mut plain) = PlainCall::read(&request.headers, &body) {
            let call = Call::new(server.clone(), request, selection);
            let _on_disconnect = call.cancellation.clone().drop_guard();
            let arguments = std::mem::take(&mut plain.params.arguments);
            return Ok(plain.respond(
                server.run_request(plain.id.clone(), plain.params.name, arguments, &call).await,
            ));
        }
        let is_initialize = match serde_json::from_slice::<Envelope<'_>>(&body)
            .ok()
            .and_then(|envelope| envelope.method)
            .as_deref()
        {
            Some("notifications/cancelled") => {
                server.in_flight().cancel(&request.headers, &body);
                false
            }
            method => method == Some("initialize"),
        };
        let mut response =
            Box::pin(self.0.rmcp.handle(Request::from_parts(request, Full::new(body)))).await;
        if is_initialize && response.status().is_success() {
            response.headers_mut().insert(SESSION_HEADER, cancellation::new_session_id());
        }
        Ok(response)
    }
}

impl<B> tower::Service<Request<B>> for StorybookMcpHandler
where
    B: Body<Data: Send, Error: Into<Box<dyn std::error::Error + Send + Sync>>> + Send + 'static,
{
    type Response = Response<McpBody>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let handler = self.clone();
        async move { Ok(handler.handle(request).await) }.boxed()
    }
}

impl std::fmt::Debug for StorybookMcpHandler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("StorybookMcpHandler")
            .field("server", &self.0.server)
            .finish_non_exhaustive()
    }
}

#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    method: Option<Cow<'a, str>>,
}

fn negotiate_content(request: &mut Parts) -> Result<(), Rejection> {
    let text =
        |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let media_type = text(header::CONTENT_TYPE).split(';').next().unwrap_or_default();
    if !media_type.trim().eq_ignore_ascii_case("application/json") {
        return Err(Rejection::ContentType);
    }
    // rmcp insists on both types, which curl and many simple clients do not send.
    if !text(header::ACCEPT).contains("text/event-stream") {
        request.extensions.insert(JsonOnly);
    }
    request
        .headers
        .insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    Ok(())
}

async fn read_body<B>(body: B) -> Result<Bytes, Rejection>
where
    B: Body<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
{
    let body = match Limited::new(body, MAX_REQUEST_BYTES).collect().await {
        Ok(body) => body.to_bytes(),
        Err(error) if error.is::<LengthLimitError>() => return Err(Rejection::TooLarge),
        Err(_) => return Err(Rejection::BodyCutOff),
    };
    if body.trim_ascii_start().starts_with(b"[")
        && serde_json::from_slice::<serde::de::IgnoredAny>(&body).is_ok()
    {
        return Err(Rejection::Batch);
    }
    Ok(body)
}

fn status_only(status: StatusCode) -> Response<McpBody> {
    let mut response = Response::new(McpBody::default());
    *response.status_mut() = status;
    response
}
