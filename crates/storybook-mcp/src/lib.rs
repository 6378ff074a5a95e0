//! An MCP server for any Storybook's documentation, as a [`tower::Service`].
//!
//! ```no_run
//! use storybook_mcp::{StorybookContext, create_storybook_mcp_handler, provider::DirectoryProvider};
//!
//! # async fn serve() -> std::io::Result<()> {
//! let handler = create_storybook_mcp_handler(
//!     StorybookContext::new()
//!         .manifest_provider(DirectoryProvider::new("storybook-static"))
//!         .on_get_documentation(|event| async move { println!("asked for {}", event.id) }),
//! );
//! let app = axum::Router::new().route_service("/mcp", handler);
//! axum::serve(tokio::net::TcpListener::bind("127.0.0.1:6007").await?, app).await
//! # }
//! ```
//!
//! [`Server`] takes your own [`Tool`]s, serves stdio, and fits into your own rmcp server.

mod callbacks;
pub mod catalog;
mod context;
mod docs;
mod manifests;
mod overlay;
pub mod provider;
mod server;
mod signal;
mod source;
#[cfg(feature = "otlp")]
pub mod telemetry;
mod tool;
mod toolset;
mod transport;

pub use callbacks::{
    CallbackOutcome, DocumentationListed, DocumentationRequested, SessionInitialized,
};
pub use context::{StorybookContext, empty_request};
pub use rmcp;
pub use server::{Selection, Server, ServerBuilder, TOOLSETS_HEADER, UnknownToolset};
pub use signal::stop_signal;
#[cfg(feature = "usage")]
pub use source::ProjectTask;
pub use source::{CatalogSource, InvalidSource, Snapshot, Source, SourceError};
pub use storybook_catalog;
pub use tool::{
    Call, Loaded, REPLY_BUDGET, Reply, Tool, ToolError, ToolNames, ToolResult, ToolSpec,
};
pub use toolset::{Prompts, Resources, Toolset};
pub use transport::{
    Access, AccessLayer, AccessService, MAX_REQUEST_BYTES, McpBody, OwnOrigin, Rejection,
    StorybookMcpHandler,
};

/// The handler for Streamable HTTP, with the default toolsets. It answers on any path that is
/// routed to it, and only to loopback hosts until [`StorybookMcpHandler::access`] allows more.
pub fn create_storybook_mcp_handler(context: StorybookContext) -> StorybookMcpHandler {
    StorybookMcpHandler::new(Server::new(context))
}
