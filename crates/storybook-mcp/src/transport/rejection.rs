use http::{HeaderValue, Response, StatusCode, header};
use http_body_util::{BodyExt, Full};
use serde_json::json;

use super::{MAX_REQUEST_BYTES, McpBody};
use crate::UnknownToolset;

/// Why a request was refused before it reached a tool.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The `Host` is neither loopback nor allowed.
    #[error("Invalid host. Call this server as localhost, or allow the name with --allowed-host.")]
    Host,
    /// A web page of another site is calling.
    #[error("Invalid origin. Pages of other sites may not call this server.")]
    Origin,
    /// The bearer token is missing or wrong.
    #[error("This server needs its token, as `Authorization: Bearer <token>`.")]
    Token,
    /// Anything but POST, such as the GET that opens an event stream.
    #[error("Send MCP messages with POST. This server has no event stream to listen to.")]
    Method,
    /// The body is not declared as JSON.
    #[error("Content-Type must be application/json.")]
    ContentType,
    /// The body is past [`MAX_REQUEST_BYTES`].
    #[error("The request is larger than the limit of {} MiB.", MAX_REQUEST_BYTES >> 20)]
    TooLarge,
    /// The connection ended inside the body.
    #[error("The request's body was cut off. Send it again.")]
    BodyCutOff,
    /// A JSON-RPC batch.
    #[error("Batches are not supported. Send one message for each request.")]
    Batch,
    /// `X-MCP-Toolsets` names something else.
    #[error("X-MCP-Toolsets: {0}")]
    Toolset(#[from] UnknownToolset),
}

impl Rejection {
    /// A JSON-RPC error with the fitting HTTP status.
    pub fn into_response(self) -> Response<McpBody> {
        const INVALID_REQUEST: i32 = -32600;
        let body = json!({"jsonrpc": "2.0", "id": null, "error": {"code": INVALID_REQUEST, "message": self.to_string()}});
        let (status, hint) = match self {
            Self::Host | Self::Origin => (StatusCode::FORBIDDEN, None),
            Self::Token => (StatusCode::UNAUTHORIZED, Some((header::WWW_AUTHENTICATE, "Bearer"))),
            Self::Method => (StatusCode::METHOD_NOT_ALLOWED, Some((header::ALLOW, "POST"))),
            Self::ContentType => (StatusCode::UNSUPPORTED_MEDIA_TYPE, None),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, None),
            Self::BodyCutOff | Self::Batch | Self::Toolset(_) => (StatusCode::BAD_REQUEST, None),
        };
        let mut response = Response::new(Full::from(body.to_string()).boxed());
        *response.status_mut() = status;
        let headers = hint.into_iter().chain([(header::CONTENT_TYPE, "application/json")]);
        response
            .headers_mut()
            .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
