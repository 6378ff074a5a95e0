//! The binary as a Lambda function, with this test in the place of Lambda's runtime API.

use std::sync::{Arc, mpsc};

use axum::{
    Json, Router,
    routing::{get, post},
};
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc::unbounded_channel};

use crate::{
    Running, host, listing, publish,
    support::{S3, run},
    telemetry::Collector,
};

const HOST: &str = "function.lambda-url.test";

#[test]
fn every_kind_of_event_is_answered() {
    let (s3, collector) = (S3::start(), Collector::start());
    publish(&s3, "books", "root");
    publish(&s3, "books/main", "main");

    let (events, queue) = unbounded_channel::<Value>();
    let queue = Arc::new(Mutex::new(queue));
    let (respond, responses) = mpsc::channel();
    let next = async move || {
        let headers = [
            ("lambda-runtime-aws-request-id", "1"),
            ("lambda-runtime-deadline-ms", "9999999999999"),
        ];
        (headers, Json(queue.lock().await.recv().await))
    };
    let api = Router::new().route("/2018-06-01/runtime/invocation/next", get(next)).route(
        "/2018-06-01/runtime/invocation/1/{outcome}",
        post(async move |body: String| respond.send(body).unwrap()),
    );
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let mut function = host(&s3);
    function.env("AWS_LAMBDA_RUNTIME_API", listener.local_addr().unwrap().to_string()).envs([
        ("AWS_LAMBDA_FUNCTION_NAME", "storybook-mcp"),
        ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "256"),
        ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.endpoint),
    ]);
    runtime.spawn(async { axum::serve(listener, api).await });
    assert!(run(&mut function).stderr.contains("Set STORYBOOK_MCP_TOKEN"));
    let function = Running(function.env("STORYBOOK_MCP_TOKEN", "secret").spawn().unwrap());

    let invoke = |mut event: Value, token: &str| {
        event["headers"] = json!({"host": HOST, "content-type": "application/json", "authorization": format!("Bearer {token}")});
        event["body"] = json!(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "docs-list"}}).to_string());
        event["isBase64Encoded"] = json!(false);
        events.send(event).unwrap();
        serde_json::from_str::<Value>(
            &responses.recv_timeout(std::time::Duration::from_secs(120)).unwrap(),
        )
        .unwrap()
    };
    let http_api = |stage: &str, path: &str| json!({"version": "2.0", "rawPath": path, "requestContext": {"stage": stage, "timeEpoch": 0, "http": {"method": "POST", "path": path}}});
    let rest_api = |path: &str| json!({"httpMethod": "POST", "path": path, "requestContext": {"stage": "main", "httpMethod": "POST", "requestTimeEpoch": 0, "identity": {}}});
    let balancer = json!({"httpMethod": "POST", "path": "/main/mcp", "requestContext": {"elb": {"targetGroupArn": "arn"}}});
    for (event, release) in [
        (http_api("$default", "/mcp"), "root"),
        (http_api("$default", "/main/mcp"), "main"),
        (http_api("prod", "/prod/main/mcp"), "main"),
        (http_api("ma", "/main/mcp"), "main"),
        (rest_api("/mcp"), "root"),
        (rest_api("/main/mcp"), "main"),
        (balancer, "main"),
    ] {
        let response = invoke(event.clone(), "secret");
        assert_eq!(response["statusCode"], 200, "{event}: {response}");
        let body: Value = serde_json::from_str(response["body"].as_str().unwrap()).unwrap();
        assert_eq!(body["result"]["content"][0]["text"], listing(release), "{event}");
    }
    assert_eq!(invoke(http_api("$default", "/mcp"), "wrong")["statusCode"], 401);
    // Killed, as a frozen function is, it has still sent everything.
    drop(function);
    collector.expect("Metric", &["Str(list-all-documentation)", "Count: 7"]);
}
