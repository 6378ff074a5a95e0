//! The client's side of OAuth. Only a call that is for a private source alone is answered with 401,
//! so that such a source never locks the others.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    response::{IntoResponse, Response},
    routing::get,
};
use futures::future::join_all;
use http::{Method, StatusCode, header, request::Parts};
use serde_json::{Value, json};
use storybook_mcp::{MAX_REQUEST_BYTES, Rejection, StorybookContext, StorybookMcpHandler};
use url::Url;

use super::remote::{Audience, Refusal, Remote};
use crate::layer::requested_url;

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

pub(crate) struct SignIn {
    remotes: Vec<Arc<Remote>>,
    audience: Arc<Audience>,
    /// There is no other source, so that every message is for this one.
    is_alone: bool,
}

impl SignIn {
    pub(super) fn new(remotes: Vec<Arc<Remote>>, audience: Arc<Audience>, is_alone: bool) -> Self {
        Self { remotes, audience, is_alone }
    }

    /// The metadata, at both places where clients look for it.
    pub(crate) fn routes(self: &Arc<Self>, endpoint: &str) -> Router {
        let metadata = get(metadata).with_state((self.clone(), Arc::from(endpoint)));
        Router::new()
            .route(METADATA_PATH, metadata.clone())
            .route(&format!("{METADATA_PATH}/{{*endpoint}}"), metadata)
    }

    pub(crate) async fn handle(&self, handler: &StorybookMcpHandler, request: Request) -> Response {
        let (mut request, body) = request.into_parts();
        if let Err(rejection) = handler.admit(&mut request) {
            return rejection.into_response().map(Body::new);
        }
        let Ok(body) = to_bytes(body, MAX_REQUEST_BYTES).await else {
            return Rejection::TooLarge.into_response().map(Body::new);
        };
        if let Some(remote) = self.addressee(&request, &body)
            && let Err(Refusal::SignIn) = remote.read(&request).await
            && let Some(endpoint) = requested_url(&request)
        {
            return challenge(remote, &request, &endpoint);
        }
        handler.handle(Request::from_parts(request, Body::from(body))).await.map(Body::new)
    }

    fn addressee(&self, request: &Parts, body: &[u8]) -> Option<&Remote> {
        if request.method != Method::POST || request.extensions.get::<StorybookContext>().is_some()
        {
            return None;
        }
        if self.is_alone {
            return self.remotes.first().map(|remote| &**remote);
        }
        let message: Value = serde_json::from_slice(body).ok()?;
        let id = message["params"]["arguments"]["storybookId"].as_str()?.trim();
        self.remotes
            .iter()
            .map(|remote| &**remote)
            .find(|remote| remote.id().eq_ignore_ascii_case(id))
    }
}

fn challenge(remote: &Remote, request: &Parts, endpoint: &Url) -> Response {
    let error = if request.headers.contains_key(header::AUTHORIZATION) {
        "invalid_token"
    } else {
        "unauthorized"
    };
    let mut metadata = endpoint.clone();
    let base = endpoint.path().strip_suffix(request.uri.path()).unwrap_or_default();
    metadata.set_path(&format!("{base}{METADATA_PATH}"));
    let challenge = format!("Bearer error=\"{error}\", resource_metadata=\"{metadata}\"");
    let body = json!({"error": error, "error_description": format!("Sign in to read the Storybook `{}`.", remote.id())});
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)], Json(body)).into_response()
}

async fn metadata(
    State((sign_in, endpoint)): State<(Arc<SignIn>, Arc<str>)>,
    request: Parts,
) -> Response {
    if sign_in.audience.get().is_none() {
        join_all(sign_in.remotes.iter().map(|remote| remote.read(&request))).await;
    }
    let Some(((_, protection), mut resource)) = sign_in.audience.get().zip(requested_url(&request))
    else {
        return (StatusCode::NOT_FOUND, "No source of this server needs a sign-in.")
            .into_response();
    };
    let base = resource.path().split_once(METADATA_PATH).unwrap_or_default().0;
    resource.set_path(&format!("{base}{endpoint}"));
    let mut metadata = json!({
        "resource": resource.as_str(),
        "authorization_servers": protection.authorization_servers,
        "bearer_methods_supported": ["header"],
    });
    if !protection.scopes_supported.is_empty() {
        metadata["scopes_supported"] = json!(protection.scopes_supported);
    }
    Json(metadata).into_response()
}
