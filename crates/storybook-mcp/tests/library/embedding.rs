use std::sync::Arc;

use serde_json::{Value, json};
use storybook_mcp::{
    Call, REPLY_BUDGET, Reply, Server, StorybookContext, StorybookMcpHandler, Tool, ToolResult,
    ToolSpec, Toolset, create_storybook_mcp_handler, provider::ProviderError,
};
use tokio::sync::{Notify, mpsc};

use crate::{MANIFEST, call, list, listing, manifest, message, post, send};

fn context() -> StorybookContext {
    StorybookContext::new().manifest_provider(|_, path: String, _| async move {
        if path == MANIFEST { Ok(manifest("Knob")) } else { Err(ProviderError::NotFound) }
    })
}

fn initialize() -> Value {
    message(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "agent", "version": "1"}}),
    )
}

#[tokio::test]
async fn callbacks_hear_of_sessions_lists_and_lookups() {
    let (events, mut heard) = mpsc::unbounded_channel();
    let tell = move |event: String| std::future::ready(events.send(event));
    let (on_session, on_list, on_get) = (tell.clone(), tell.clone(), tell);
    let handler = create_storybook_mcp_handler(
        context()
            .on_session_initialize(move |event| on_session(event.client_name))
            .on_list_all_documentation(move |event| {
                on_list(event.catalogs[0].1.components[0].name.clone())
            })
            .on_get_documentation(move |event| on_get(format!("{} {:?}", event.id, event.found))),
    );
    send(&handler, post(), initialize()).await;
    list(&handler, post()).await.unwrap();
    call(&handler, post(), "docs-show", json!({"ids": ["knob", "nope"]})).await.unwrap();
    for event in ["agent", "Knob", r#"knob Some(("local", "only"))"#, "nope None"] {
        assert_eq!(heard.recv().await.unwrap(), event);
    }
}

#[tokio::test]
async fn a_callback_that_fails_panics_or_hangs_does_not_fail_the_call() {
    let handler = create_storybook_mcp_handler(
        context()
            .on_session_initialize(|_| async { Err("the collector is down") })
            .on_list_all_documentation(|_| -> std::future::Ready<()> {
                panic!("a fault in the embedder's code")
            })
            .on_get_documentation(|_| std::future::pending::<()>()),
    );
    assert_eq!(
        send(&handler, post(), initialize()).await["result"]["serverInfo"]["name"],
        "storybook-mcp"
    );
    assert_eq!(list(&handler, post()).await, Ok(listing("Knob")));
    assert!(
        call(&handler, post(), "docs-show", json!({"id": "only"}))
            .await
            .unwrap()
            .starts_with("# Knob")
    );
}

#[derive(serde::Deserialize, schemars::JsonSchema, validator::Validate)]
#[serde(rename_all = "camelCase")]
struct Input {
    action: Option<Action>,
    #[validate(range(max = 99_999))]
    reply_size: Option<usize>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
enum Action {
    /// Documented variants make a schema of alternatives.
    Panic,
    Wait,
}

struct Mine(Arc<Notify>);

impl Tool for Mine {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new("mine", "Mine", "A tool of the embedder's.").writes()
    }

    async fn run(&self, input: Input, _: &Call) -> ToolResult {
        match input.action {
            Some(Action::Panic) => panic!("a fault in the embedder's code"),
            Some(Action::Wait) => {
                self.0.notify_one();
                std::future::pending().await
            }
            None => Ok(Reply::text("é".repeat(input.reply_size.unwrap_or(1)))),
        }
    }
}

fn with_own_tool(started: Arc<Notify>) -> StorybookMcpHandler {
    let server = Server::builder(context())
        .toolset(Toolset::new("team").on_by_default(false).tool(Mine(started)))
        .without_toolset("docs");
    StorybookMcpHandler::new(server.build().unwrap())
}

fn team() -> http::request::Builder {
    post().header("x-mcp-toolsets", "team, docs")
}

#[tokio::test]
async fn an_embedders_tool_gets_a_plain_schema_and_every_guard() {
    let handler = with_own_tool(Arc::default());
    let tools =
        send(&handler, team(), message("tools/list", json!({}))).await["result"]["tools"].take();
    assert_eq!(tools.as_array().unwrap().len(), 1, "a header cannot bring back what was ruled out");
    assert_eq!(
        tools[0]["inputSchema"],
        json!({"type": "object", "properties": {"action": {"type": "string", "enum": ["Wait", "Panic"]}, "replySize": {"type": "integer", "maximum": 99_999}}})
    );

    let mine = |arguments| call(&handler, team(), "mine", arguments);
    assert!(
        call(&handler, post(), "mine", json!({}))
            .await
            .unwrap_err()
            .contains("`team` toolset, which is off")
    );
    assert_eq!(mine(json!({"action": null})).await.unwrap(), "é");
    assert_eq!(
        mine(json!({"replySize": 100_000})).await.unwrap_err(),
        "Invalid arguments: replySize: must be at most 99999."
    );
    assert_eq!(
        mine(json!({"size": 1})).await.unwrap_err(),
        "Invalid arguments: unknown `size`. This tool takes action, replySize."
    );
    assert!(mine(json!({"action": "Panic"})).await.unwrap_err().contains("a fault of its own"));
    let long = mine(json!({"replySize": 50_000})).await.unwrap();
    assert!(long.len() <= REPLY_BUDGET && long.contains("more bytes are left out"));
}

#[tokio::test]
async fn only_its_own_client_can_cancel_a_call() {
    let started = Arc::new(Notify::new());
    let handler = with_own_tool(started.clone());
    let session = |id| team().header("mcp-session-id", id);
    let cancel = || json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let wait = |id| {
        let (handler, request) = (handler.clone(), session(id));
        tokio::spawn(
            async move { call(&handler, request, "mine", json!({"action": "Wait"})).await },
        )
    };
    let first = wait("first");
    started.notified().await;
    let second = wait("second");
    started.notified().await;

    send(&handler, session("second"), cancel()).await;
    assert_eq!(second.await.unwrap(), Err("The call was cancelled.".to_owned()));
    assert!(!first.is_finished());
}

#[tokio::test]
async fn a_call_gets_the_same_answer_whether_or_not_it_asks_for_progress() {
    const STATELESS: &str = "2026-07-28";
    let handler = create_storybook_mcp_handler(context());
    let stateless = json!({"io.modelcontextprotocol/protocolVersion": STATELESS, "io.modelcontextprotocol/clientCapabilities": {}});
    let no_capabilities = json!({"io.modelcontextprotocol/protocolVersion": STATELESS});
    let mut answered = 0;
    for meta in [json!({}), stateless, no_capabilities] {
        for version in [None, Some("2025-06-18"), Some(STATELESS), Some("1999-01-01")] {
            for (name, id) in [
                (None, "Knob"),
                (Some("docs-show"), "Knob"),
                (Some("docs-show"), "nope"),
                (Some("other"), "Knob"),
            ] {
                let ask = |meta: Value| {
                    let headers = [
                        ("mcp-protocol-version", version),
                        ("mcp-name", name),
                        ("mcp-method", name.and(Some("tools/call"))),
                    ];
                    let request = headers
                        .iter()
                        .filter_map(|(name, value)| Some((*name, (*value)?)))
                        .fold(post(), |request, (name, value)| request.header(name, value));
                    send(
                        &handler,
                        request,
                        message(
                            "tools/call",
                            json!({"name": "docs-show", "arguments": {"id": id}, "_meta": meta}),
                        ),
                    )
                };
                // With a progress token the request goes through rmcp, and without one it need not.
                let mut with_token = meta.clone();
                with_token["progressToken"] = json!(1);
                let answer = ask(meta.clone()).await;
                assert_eq!(answer, ask(with_token).await, "{meta} {version:?} {name:?}");
                answered += usize::from(answer["result"].is_object());
            }
        }
    }
    assert_eq!(answered, 10);
}
