//! The same routes behind a function URL, API Gateway or an Application Load Balancer.

use std::convert::Infallible;

use axum::http::Uri;
use lambda_http::{Request, RequestExt, request::RequestContext};
use storybook_mcp::telemetry::Telemetry;
use tower::ServiceExt;

use crate::{Settings, routes::Host};

pub(crate) async fn run(mut settings: Settings, telemetry: &Telemetry) -> anyhow::Result<()> {
    // AWS routes by Host, and a function cannot be told its own URL before it exists.
    if settings.allowed_host.is_empty() {
        settings.allowed_host.push("*".to_owned());
    }
    let app = Host::new(&settings, true)?.router();
    let answer = |mut request: Request| async {
        if let Some(uri) = without_stage(&request) {
            *request.uri_mut() = uri;
        }
        let Ok(response) = app.clone().oneshot(request).await;
        // The process is frozen once it has answered.
        tokio::task::block_in_place(|| telemetry.flush());
        Ok::<_, Infallible>(response)
    };
    lambda_http::run(tower::service_fn(answer)).await.map_err(anyhow::Error::from_boxed)
}

/// API Gateway's stage stands first in the path, where it would be taken for a Storybook's name.
fn without_stage(request: &Request) -> Option<Uri> {
    let path = request.raw_http_path();
    match request.request_context_ref()? {
        RequestContext::ApiGatewayV1(_) => path.parse().ok(),
        RequestContext::ApiGatewayV2(context) => {
            let rest = path
                .strip_prefix('/')
                .zip(context.stage.as_deref())
                .and_then(|(path, stage)| path.strip_prefix(stage));
            rest.filter(|rest| rest.starts_with('/')).unwrap_or(path).parse().ok()
        }
        _ => None,
    }
}
