//! The routes and their limits, the same for the server and for Lambda.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use percent_encoding::percent_decode_str;
use storybook_mcp::{Access, AccessLayer, Server, StorybookContext, StorybookMcpHandler};
use tokio::sync::{OnceCell, Semaphore};

use crate::{
    Settings,
    shelf::{Miss, Shelf},
};

pub(crate) struct Host {
    shelf: Shelf,
    handler: StorybookMcpHandler,
    /// Who may ask for the health routes: a load balancer has no token.
    probes: Access,
    requests: Semaphore,
    timeout: Duration,
    /// Set once. Replicas serve their last good copy in an outage, so it must not take them all out.
    has_reached_store: OnceCell<()>,
    is_draining: AtomicBool,
}

impl Host {
    pub(crate) fn new(settings: &Settings, is_exposed: bool) -> anyhow::Result<Arc<Self>> {
        let names = settings.allowed_host.iter().map(|name| name.trim());
        let probes = names.fold(Access::default().allow_ip_addresses(), Access::allow_host);
        let access =
            settings.token(is_exposed)?.into_iter().fold(probes.clone(), Access::bearer_token);
        // Each request brings its own context.
        let server = Server::builder(StorybookContext::new()).public(true).build()?;
        Ok(Arc::new(Self {
            shelf: Shelf::new(settings)?,
            handler: StorybookMcpHandler::new(server).access(access),
            probes,
            requests: Semaphore::new(settings.max_requests.into()),
            timeout: Duration::from_secs(settings.timeout_seconds.into()),
            has_reached_store: OnceCell::new(),
            is_draining: AtomicBool::new(false),
        }))
    }

    pub(crate) fn router(self: &Arc<Self>) -> Router {
        Router::new()
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(readiness))
            .route_layer(AccessLayer::new(self.probes.clone()))
            // A name can hold slashes, as a branch's does, which no route pattern allows.
            .fallback(limited)
            .with_state(self.clone())
    }

    /// From now on `/readyz` fails, and everything else still works.
    pub(crate) fn drain(&self) {
        self.is_draining.store(true, Relaxed);
    }

    async fn mcp(&self, request: Request) -> Response {
        let (mut request, body) = request.into_parts();
        // Before the store is touched, so that a stranger cannot learn which names exist.
        if let Err(rejection) = self.handler.admit(&mut request) {
            return rejection.into_response().map(Body::new);
        }
        let path = percent_decode_str(request.uri.path()).decode_utf8_lossy();
        let Some(folder) = path.trim_end_matches('/').strip_suffix("/mcp") else {
            return (
                StatusCode::NOT_FOUND,
                "MCP is at /mcp, or at /NAME/mcp for a folder of the bucket.\n",
            )
                .into_response();
        };
        let name = folder.strip_prefix('/').unwrap_or(folder);
        let context = match self.shelf.find(name, &request).await {
            Ok(context) => context,
            Err(Miss::Store(error)) => return try_again(&error.to_string()),
            Err(Miss::NotPublished) => {
                let message = "No Storybook is published here. Check the name, or run `storybook-mcp manifest --out s3://BUCKET/PREFIX/NAME`.\n";
                return (StatusCode::NOT_FOUND, message).into_response();
            }
        };
        request.extensions.insert(context);
        self.handler.handle(Request::from_parts(request, body)).await.map(Body::new)
    }
}

async fn limited(State(host): State<Arc<Host>>, request: Request) -> Response {
    let Ok(_running) = host.requests.try_acquire() else {
        return try_again("This replica is at its limit of requests.");
    };
    tokio::time::timeout(host.timeout, host.mcp(request)).await.unwrap_or_else(|_| {
        let message =
            format!("The request took longer than the limit of {} s.\n", host.timeout.as_secs());
        (StatusCode::GATEWAY_TIMEOUT, message).into_response()
    })
}

fn try_again(cause: &str) -> Response {
    (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "1")], format!("{cause} Try again.\n"))
        .into_response()
}

async fn readiness(State(host): State<Arc<Host>>) -> (StatusCode, &'static str) {
    if host.is_draining.load(Relaxed) {
        return (StatusCode::SERVICE_UNAVAILABLE, "stopping\n");
    }
    match host.has_reached_store.get_or_try_init(|| host.shelf.check()).await {
        Ok(()) => (StatusCode::OK, "ready\n"),
        Err(error) => {
            tracing::warn!("not ready: {error:#}");
            (StatusCode::SERVICE_UNAVAILABLE, "The store cannot be read; the log has the cause.\n")
        }
    }
}
