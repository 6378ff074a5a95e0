//! The library as an embedder uses it: a tower Service, called in process.

mod caching;
mod embedding;
mod limits;
mod over_http;

use http::request::Builder;
use http_body_util::BodyExt;
use serde_json::{Value, json};
use storybook_mcp::StorybookMcpHandler;
use tower::ServiceExt;

const MANIFEST: &str = "manifests/components.json";

/// A manifest with one component.
fn manifest(name: &str) -> String {
    json!({"v": 0, "components": {"only": {"name": name}}}).to_string()
}

/// What the list shows for that manifest.
fn listing(name: &str) -> String {
    format!("# Components\n\n- {name} (only)")
}

fn post() -> Builder {
    http::Request::post("http://localhost/mcp").header("content-type", "application/json")
}

async fn send(handler: &StorybookMcpHandler, request: Builder, message: Value) -> Value {
    let response =
        handler.clone().oneshot(request.body(message.to_string()).unwrap()).await.unwrap();
    serde_json::from_slice(&response.into_body().collect().await.unwrap().to_bytes())
        .unwrap_or_default()
}

fn message(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

/// A tool's text: `Err` when it reports a failure.
async fn call(
    handler: &StorybookMcpHandler,
    request: Builder,
    tool: &str,
    arguments: Value,
) -> Result<String, String> {
    let response = send(
        handler,
        request,
        message("tools/call", json!({"name": tool, "arguments": arguments})),
    )
    .await;
    let text = response["result"]["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("{response}"))
        .to_owned();
    if response["result"]["isError"] == true { Err(text) } else { Ok(text) }
}

async fn list(handler: &StorybookMcpHandler, request: Builder) -> Result<String, String> {
    call(handler, request, "list-all-documentation", json!({})).await
}

/// Asks until the answer is as wanted, for changes that are seen once a cache has aged.
async fn list_until(
    handler: &StorybookMcpHandler,
    is_wanted: impl Fn(&Result<String, String>) -> bool,
) -> Result<String, String> {
    for _ in 0..1200 {
        let answer = list(handler, post()).await;
        if is_wanted(&answer) {
            return answer;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("the answer stayed {:?}", list(handler, post()).await)
}
