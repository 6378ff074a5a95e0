//! The layer that answers the MCP endpoint and passes everything else on.

use std::{
    convert::Infallible,
    sync::Arc,
    task::{Context, Poll},
};

use axum::{
    Router,
    body::Body,
    extract::{OriginalUri, Request},
    response::{IntoResponse, Response},
};
use futures::{FutureExt, future::BoxFuture};
use http::{Method, header, request::Parts};
use storybook_mcp::{AccessLayer, StorybookMcpHandler};
use tower::{Layer, Service, ServiceExt};
use url::Url;

use crate::{Addon, composition::SignIn, status};

/// Answers the addon's endpoint, and its other routes, in front of a router of yours.
#[derive(Clone)]
pub struct AddonMcpLayer(Arc<Shared>);

struct Shared {
    handler: StorybookMcpHandler,
    endpoint: String,
    /// Pages and APIs of the toolsets, behind the same checks as the endpoint.
    routes: Option<Router>,
    sign_in: Option<Arc<SignIn>>,
}

impl AddonMcpLayer {
    /// The layer for a started addon.
    pub fn new(addon: Addon) -> Self {
        let Addon { server, access, endpoint, routes, sign_in, .. } = addon;
        let routes =
            sign_in.iter().map(|sign_in| sign_in.routes(&endpoint)).fold(routes, Router::merge);
        let routes =
            routes.has_routes().then(|| routes.route_layer(AccessLayer::new(access.clone())));
        let handler = StorybookMcpHandler::new(server).access(access).endpoint(&endpoint);
        Self(Arc::new(Shared { handler, endpoint, routes, sign_in }))
    }
}

impl<S> Layer<S> for AddonMcpLayer
where
    S: Service<Request, Response: IntoResponse, Error = Infallible, Future: Send + 'static>
        + Clone
        + Send
        + Sync
        + 'static,
{
    type Service = AddonMcpService;

    fn layer(&self, inner: S) -> AddonMcpService {
        AddonMcpService {
            shared: self.0.clone(),
            rest: self.0.routes.clone().unwrap_or_default().fallback_service(inner),
        }
    }
}

/// The service that [`AddonMcpLayer`] makes.
#[derive(Clone)]
pub struct AddonMcpService {
    shared: Arc<Shared>,
    rest: Router,
}

impl Service<Request> for AddonMcpService {
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if request.uri().path().trim_end_matches('/') != self.shared.endpoint {
            return self.rest.clone().oneshot(request).boxed();
        }
        let shared = self.shared.clone();
        if is_from_browser(&request) {
            return async move { Ok(status::page(&shared.handler, request.into_parts().0).await) }
                .boxed();
        }
        async move {
            Ok(match &shared.sign_in {
                Some(sign_in) => sign_in.handle(&shared.handler, request).await,
                None => shared.handler.handle(request).await.map(Body::new),
            })
        }
        .boxed()
    }
}

fn is_from_browser(request: &Request) -> bool {
    request.method() == Method::GET
        && request
            .headers()
            .get(header::ACCEPT)
            .and_then(|accept| accept.to_str().ok())
            .is_some_and(|accept| accept.contains("text/html"))
}

/// The URL as the client wrote it, to be shown back to it. It is never fetched.
pub(crate) fn requested_url(request: &Parts) -> Option<Url> {
    let text = |name| request.headers.get(name).and_then(|value| value.to_str().ok());
    let uri = request.extensions.get::<OriginalUri>().map_or(&request.uri, |original| &original.0);
    let host = text("host").or(uri.authority().map(|authority| authority.as_str()))?;
    let scheme = if text("x-forwarded-proto").or(uri.scheme_str()) == Some("https") {
        "https"
    } else {
        "http"
    };
    Url::parse(&format!("{scheme}://{host}{}", uri.path())).ok()
}
