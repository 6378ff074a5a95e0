use std::sync::Arc;

use axum::{
    Router,
    extract::Request,
    response::{IntoResponse, Redirect},
    routing::get,
};
use http::{HeaderMap, StatusCode};
use parking_lot::Mutex;
use serde_json::{Value, json};
use storybook_mcp::{
    Access, Source, StorybookContext, StorybookMcpHandler, create_storybook_mcp_handler,
};

use crate::{list, list_until, listing, manifest, message, post};

async fn serve(app: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, app).await });
    origin
}

/// A server that only counts who reached it.
async fn bystander() -> (String, Arc<Mutex<usize>>) {
    let visits = Arc::new(Mutex::new(0));
    let counted = visits.clone();
    (serve(Router::new().fallback(move || async move { *counted.lock() += 1 })).await, visits)
}

fn handler_for(url: &str) -> StorybookMcpHandler {
    create_storybook_mcp_handler(
        StorybookContext::new().sources([Source::open("local", url).unwrap()]),
    )
}

#[tokio::test]
async fn the_default_is_the_requests_own_origin_with_its_base_path() {
    let echo = |headers: HeaderMap| async move { manifest(headers["cookie"].to_str().unwrap()) };
    let storybook = Router::new()
        .route("/manifests/components.json", get(echo))
        .route_service("/mcp", create_storybook_mcp_handler(StorybookContext::new()));
    let origin = serve(Router::new().nest("/design", storybook)).await;
    for who in ["first", "second"] {
        let request =
            reqwest::Client::new().post(format!("{origin}/design/mcp")).header("cookie", who);
        let response: Value = request
            .json(&message("tools/call", json!({"name": "docs-list"})))
            .send()
            .await
            .unwrap()
            .json()
            .await
            .unwrap();
        assert_eq!(response["result"]["content"][0]["text"], listing(who));
    }
}

#[tokio::test]
async fn a_hosted_server_does_not_fetch_from_a_host_that_a_caller_made_up() {
    let (other, visits) = bystander().await;
    let handler = create_storybook_mcp_handler(StorybookContext::new())
        .access(Access::default().allow_host("design.test"));
    assert!(
        list(&handler, post().uri(format!("{other}/mcp")))
            .await
            .unwrap_err()
            .contains("no manifest provider is set")
    );
    assert_eq!(*visits.lock(), 0);
}

#[tokio::test]
async fn an_etag_is_revalidated_and_a_start_page_is_no_manifest() {
    let state = Arc::new(Mutex::new(("One", 0)));
    let shared = state.clone();
    let manifests = get(move |headers: HeaderMap| async move {
        let (name, not_modified) = &mut *shared.lock();
        if headers.get("if-none-match").is_some_and(|etag| etag == name) {
            *not_modified += 1;
            return StatusCode::NOT_MODIFIED.into_response();
        }
        ([("etag", *name)], manifest(name)).into_response()
    });
    let origin = serve(
        Router::new().route("/sb/manifests/components.json", manifests).fallback("<!doctype html>"),
    )
    .await;
    let handler = handler_for(&format!("{origin}/sb"));

    assert_eq!(list_until(&handler, |_| state.lock().1 > 0).await, Ok(listing("One")));
    state.lock().0 = "Two";
    assert_eq!(
        list_until(&handler, |answer| *answer != Ok(listing("One"))).await,
        Ok(listing("Two"))
    );
}

#[tokio::test]
async fn redirects_stay_within_the_source_and_errors_hold_no_credentials() {
    let (other, visits) = bystander().await;
    let app = Router::new()
        .route("/new/manifests/components.json", get(manifest("Moved")))
        .route(
            "/old/{*rest}",
            get(|request: Request| async move {
                Redirect::temporary(&request.uri().path().replace("old", "new"))
            }),
        )
        .route("/away/{*rest}", get(Redirect::temporary(&other)));
    let origin = serve(app).await;

    assert_eq!(list(&handler_for(&format!("{origin}/old/")), post()).await, Ok(listing("Moved")));
    let error = list(
        &handler_for(&format!("{}/away/?key=hunter2", origin.replace("//", "//me:hunter2@"))),
        post(),
    )
    .await
    .unwrap_err();
    assert!(
        error.contains(&format!("redirects to {other}")) && !error.contains("hunter2"),
        "{error}"
    );
    assert_eq!(*visits.lock(), 0);
}
