//! The page that a browser gets at the endpoint.

use askama::Template;
use axum::{
    body::Body,
    response::{Html, IntoResponse, Response},
};
use futures::future::join_all;
use http::{StatusCode, header, request::Parts};
use storybook_catalog::text::counted;
use storybook_mcp::{Rejection, Source, StorybookContext, StorybookMcpHandler, rmcp::model::Tool};

use crate::layer::requested_url;

const PROBLEMS_SHOWN: usize = 1000;

#[derive(Template)]
#[template(path = "status.html")]
struct Status<'a> {
    url: String,
    client_config: String,
    sources: Vec<SourceStatus<'a>>,
    toolsets: Vec<(&'a str, bool, Vec<Tool>)>,
}

pub(crate) struct SourceStatus<'a> {
    source: &'a Source,
    /// `ok`, `stale` or `down`.
    state: &'static str,
    pub(crate) counts: String,
    pub(crate) problems: Vec<String>,
}

pub(crate) async fn page(handler: &StorybookMcpHandler, mut request: Parts) -> Response {
    let server = handler.server();
    let selection = match handler
        .admit(&mut request)
        .and_then(|()| server.selection(&request.headers).map_err(Rejection::from))
    {
        Ok(selection) => selection,
        Err(rejection) => return rejection.into_response().map(Body::new),
    };
    let context = request.extensions.get::<StorybookContext>().unwrap_or(server.context());
    let url = requested_url(&request).map(String::from).unwrap_or_default();
    let status = Status {
        client_config: format!(
            "{:#}",
            serde_json::json!({"mcpServers": {"storybook": {"type": "http", "url": url}}})
        ),
        url,
        sources: join_all(
            context.all_sources().iter().map(|source| source_status(context, &request, source)),
        )
        .await,
        toolsets: server.toolsets(selection).collect(),
    };
    match status.render() {
        Ok(html) => (
            [
                (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"),
                (header::CACHE_CONTROL, "no-store"),
            ],
            Html(html),
        )
            .into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

pub(crate) async fn source_status<'a>(
    context: &StorybookContext,
    request: &Parts,
    source: &'a Source,
) -> SourceStatus<'a> {
    let snapshot = match context.snapshot(request, source).await {
        Ok(snapshot) => snapshot,
        Err(error) => {
            return SourceStatus {
                source,
                state: "down",
                counts: String::new(),
                problems: vec![error.to_string()],
            };
        }
    };
    let catalog = &snapshot.catalog;
    let with_api = catalog.components.iter().filter(|component| component.api.is_known()).count();
    let stories = catalog.components.iter().map(|component| component.stories.len()).sum();
    let counts = format!(
        "{} ({with_api} with a known API), {}, {}",
        counted(catalog.components.len(), "component", "components"),
        counted(stories, "story", "stories"),
        counted(catalog.docs.len(), "docs page", "docs pages"),
    );
    let failed = catalog.components.iter().filter(|component| !component.error.is_empty());
    let mut problems: Vec<String> = (snapshot.stale.iter().map(ToString::to_string))
        .chain(catalog.diagnostics.iter().map(ToString::to_string))
        .chain(failed.map(|component| format!("{}: {}", component.id, component.error)))
        .collect();
    if problems.len() > PROBLEMS_SHOWN {
        let more = format!("… and {} more.", problems.len() - PROBLEMS_SHOWN);
        problems.splice(PROBLEMS_SHOWN.., [more]);
    }
    SourceStatus {
        source,
        state: if snapshot.stale.is_some() { "stale" } else { "ok" },
        counts,
        problems,
    }
}
