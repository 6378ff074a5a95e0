//! Several Storybooks as one, over sites that these tests put on loopback.

mod private;
mod refs;

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use serde_json::json;

struct Site {
    _runtime: tokio::runtime::Runtime,
    url: String,
    requests: Arc<Mutex<Vec<Parts>>>,
}

impl Site {
    /// `answer` gets each request and the site's own URL.
    fn start(answer: impl Fn(&Parts, &str) -> Response + Send + Sync + 'static) -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (answer, log, own) = (Arc::new(answer), requests.clone(), url.clone());
        let site = Router::new().fallback(async move |request: Parts| {
            log.lock().unwrap().push(request.clone());
            answer(&request, &own)
        });
        runtime.spawn(async { axum::serve(listener, site).await });
        Self { _runtime: runtime, url, requests }
    }

    fn public(component: &'static str) -> Self {
        Self::start(move |request, _| storybook(request, "", component))
    }

    fn has_seen(&self, header: &str) -> bool {
        let requests = self.requests.lock().unwrap();
        assert!(!requests.is_empty(), "nobody asked {}", self.url);
        requests.iter().any(|request| request.headers.contains_key(header))
    }
}

/// A Storybook below `base` with one component, which has one story, a `tone` and a design token.
fn storybook(request: &Parts, base: &str, component: &str) -> Response {
    let id = component.to_lowercase();
    let tone = json!({"required": false, "type": {"name": "enum", "value": [{"value": "\"calm\""}, {"value": "\"loud\""}]}});
    let manifest = json!({"v": 0, "components": {&id: {
        "name": component,
        "import": format!("import {{ {component} }} from \"@remote/{id}\";"),
        "reactDocgenTypescript": {"props": {"tone": tone}},
        "stories": [{"id": format!("{id}--basic"), "name": "Basic", "snippet": format!("<{component} />")}],
    }}});
    match request.uri.path().strip_prefix(base) {
        Some("/manifests/components.json") => manifest.to_string().into_response(),
        Some("/tokens.json") => json!({id: {"gap": {"$value": "4px"}}}).to_string().into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
