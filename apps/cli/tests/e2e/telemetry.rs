use std::sync::{Arc, Mutex};

use axum::{Router, body::Bytes, http::Uri};
use serde_json::json;

use crate::support::{Mcp, Served, published};

const TRACE: &str = "0123456789abcdef0123456789abcdef";

/// The paths and bodies that a collector gets from a server that answers one call and stops.
fn exported(options: &[&str], variables: &[(&str, &str)]) -> Vec<(String, Bytes)> {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let received = Arc::new(Mutex::new(Vec::new()));
    let log = received.clone();
    let collector = Router::new().fallback(move |uri: Uri, body: Bytes| async move {
        log.lock().unwrap().push((uri.path().to_owned(), body))
    });
    runtime.spawn(async { axum::serve(listener, collector).await });

    let folder = published();
    let mut server = Served::start(
        folder
            .binary()
            .env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint)
            .envs(variables.iter().copied())
            .args(options),
    );
    server.headers = vec![("traceparent", format!("00-{TRACE}-0123456789abcdef-01"))];
    server.text("search-documentation", json!({"query": "a private need"}));
    drop(server);
    received.lock().unwrap().clone()
}

#[test]
fn spans_and_metrics_are_exported_without_arguments() {
    let exported = exported(&[], &[]);
    let has = |path: &str, part: &[u8]| {
        exported
            .iter()
            .any(|(at, body)| at == path && body.windows(part.len()).any(|window| window == part))
    };
    assert!(
        has("/v1/traces", b"search-documentation")
            && has("/v1/traces", &u128::from_str_radix(TRACE, 16).unwrap().to_be_bytes())
    );
    assert!(
        has("/v1/metrics", b"mcp.server.operation.duration")
            && has("/v1/metrics", b"search-documentation")
    );
    assert!(!has("/v1/traces", b"private need"));
}

#[test]
fn either_off_switch_sends_nothing() {
    assert_eq!(exported(&["--no-telemetry"], &[]), []);
    assert_eq!(exported(&[], &[("OTEL_SDK_DISABLED", "true")]), []);
}
