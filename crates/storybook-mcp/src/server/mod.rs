//! The registry of toolsets, and the one path that every call takes.

mod builder;
mod protocol;
mod selection;

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, OnceLock},
};

use futures::FutureExt;
use itertools::Itertools;
use rmcp::{
    ServiceExt,
    model::{JsonObject, RequestId, ServerConfig},
    service::ServerInitializeError,
};
use storybook_catalog::text::{nearest, shorten};
use tracing::Instrument;

pub use builder::ServerBuilder;
pub use selection::{Selection, TOOLSETS_HEADER, UnknownToolset};

use crate::{
    Call, REPLY_BUDGET, Reply, StorybookContext, ToolError, ToolNames, Toolset, empty_request,
    tool::AnyTool, transport::InFlight,
};

/// The toolsets over one [`StorybookContext`]. Cheap to clone.
///
/// It is an [`rmcp::ServerHandler`], so your own rmcp server can pass requests on to it:
///
/// ```
/// use storybook_mcp::{Server, rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext}};
///
/// struct Mine {
///     storybook: Server,
/// }
///
/// impl ServerHandler for Mine {
///     async fn list_tools(&self, page: Option<PaginatedRequestParams>, context: RequestContext<RoleServer>) -> Result<ListToolsResult, ErrorData> {
///         self.storybook.list_tools(page, context).await
///     }
///
///     async fn call_tool(&self, call: CallToolRequestParams, context: RequestContext<RoleServer>) -> Result<CallToolResponse, ErrorData> {
///         self.storybook.call_tool(call, context).await
///     }
/// }
/// ```
#[derive(Clone)]
pub struct Server(Arc<Inner>);

struct Inner {
    context: StorybookContext,
    toolsets: Vec<Toolset>,
    defaults: Selection,
    names: ToolNames,
    is_public: bool,
    in_flight: InFlight,
    default_info: OnceLock<ServerConfig>,
}

impl Server {
    /// A server with the library's own toolsets.
    pub fn new(context: StorybookContext) -> Self {
        Self::builder(context).build().expect("no toolset was named")
    }

    /// Starts from the library's own toolsets.
    pub fn builder(context: StorybookContext) -> ServerBuilder {
        ServerBuilder::new(context)
    }

    /// The context of requests that bring none.
    pub fn context(&self) -> &StorybookContext {
        &self.0.context
    }

    /// The spelling that tools are listed under.
    pub fn tool_names(&self) -> ToolNames {
        self.0.names
    }

    /// Whether it serves strangers.
    pub fn is_public(&self) -> bool {
        self.0.is_public
    }

    /// Each toolset that a request can have: its name, whether `selection` has it, and its tools.
    pub fn toolsets(
        &self,
        selection: Selection,
    ) -> impl Iterator<Item = (&str, bool, Vec<rmcp::model::Tool>)> {
        self.0.toolsets.iter().enumerate().map(move |(at, toolset)| {
            (
                toolset.name(),
                selection.has(at),
                toolset.tools.iter().map(|tool| tool.describe(self.0.names)).collect(),
            )
        })
    }

    /// Calls a tool of any toolset directly, under either spelling of its name.
    ///
    /// ```
    /// # use storybook_mcp::{Server, StorybookContext, provider::ProviderError};
    /// # tokio::runtime::Runtime::new().unwrap().block_on(async {
    /// let server = Server::new(StorybookContext::new().manifest_provider(|_, path: String, _| async move {
    ///     let manifest = r#"{"v": 0, "components": {"button": {"name": "Button"}}}"#;
    ///     if path == "manifests/components.json" { Ok(manifest) } else { Err(ProviderError::NotFound) }
    /// }));
    /// let reply = server.call("docs-list", Default::default()).await;
    /// assert_eq!(reply.to_text(), "# Components\n\n- Button (button)");
    /// # });
    /// ```
    pub async fn call(&self, name: &str, arguments: JsonObject) -> Reply {
        self.run(name, arguments, &self.direct_call()).await
    }

    /// A call that comes from no client.
    pub(crate) fn direct_call(&self) -> Call {
        Call::new(self.clone(), empty_request(), Selection::ALL)
    }

    /// Starts to load every source now, so that the first call need not wait.
    pub fn warm_up(&self) {
        let context = self.0.context.clone();
        tokio::spawn(async move {
            let request = empty_request();
            let sources = context.all_sources();
            let snapshots = futures::future::join_all(
                sources.iter().map(|source| context.snapshot(&request, source)),
            )
            .await;
            for (source, error) in sources
                .iter()
                .zip(snapshots)
                .filter_map(|(source, snapshot)| Some((source, snapshot.err()?)))
            {
                tracing::warn!(source = source.id, "{error}");
            }
        });
    }

    /// Serves one client on standard input and output, until it closes them.
    pub async fn serve_stdio(self) -> std::io::Result<()> {
        match self.serve(rmcp::transport::io::stdio_pipes()).await {
            Ok(session) => session.waiting().await.map(drop).map_err(std::io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(std::io::Error::other(error)),
        }
    }

    pub(crate) fn has_tool(&self, selection: Selection, classic: &str) -> bool {
        self.tools(selection).any(|tool| tool.spec.name == classic)
    }

    pub(crate) fn in_flight(&self) -> &InFlight {
        &self.0.in_flight
    }

    fn selected(&self, selection: Selection) -> impl Iterator<Item = &Toolset> {
        self.0
            .toolsets
            .iter()
            .enumerate()
            .filter(move |(at, _)| selection.has(*at))
            .map(|(_, toolset)| toolset)
    }

    /// The selected tools. One that several toolsets share comes once for each.
    fn tools(&self, selection: Selection) -> impl Iterator<Item = &AnyTool> {
        self.selected(selection).flat_map(|toolset| &toolset.tools)
    }

    fn instructions(&self, selection: Selection) -> String {
        self.0
            .names
            .respell(&self.selected(selection).flat_map(|toolset| &toolset.instructions).join("\n"))
    }

    /// Runs a client's call, which that client can cancel by its id.
    pub(crate) async fn run_request(
        &self,
        id: RequestId,
        name: &str,
        arguments: JsonObject,
        call: &Call,
    ) -> Reply {
        let _cancellable =
            self.0.in_flight.register(&call.request().headers, id, call.cancellation());
        self.run(name, arguments, call).await
    }

    async fn run(&self, name: &str, arguments: JsonObject, call: &Call) -> Reply {
        let tool = match self.find(name, call) {
            Ok(tool) => tool,
            Err(error) => return Reply::from(error).finish(&[], REPLY_BUDGET),
        };
        let name = &*tool.spec.name;
        let span = tracing::info_span!("tools/call", tool = name, failed = tracing::field::Empty);
        #[cfg(feature = "otlp")]
        let observed = crate::telemetry::ToolCall::start(&span, name, call.request());

        let running =
            AssertUnwindSafe(tool.run(arguments, call)).catch_unwind().instrument(span.clone());
        let result = match call.cancellation.run_until_cancelled(running).await {
            Some(Ok(result)) => result,
            Some(Err(_)) => Err(ToolError::new(format!(
                "{name} failed on a fault of its own. The server's log has the place; please report it."
            ))),
            None => Err(ToolError::new("The call was cancelled.")),
        };
        let reply = result.unwrap_or_else(Reply::from).finish(&call.take_notes(), tool.spec.budget);
        span.record("failed", reply.is_error());
        #[cfg(feature = "otlp")]
        observed.end(reply.is_error());
        reply
    }

    fn find(&self, name: &str, call: &Call) -> Result<&AnyTool, ToolError> {
        let selection = call.selection;
        let is_it = |tool: &&AnyTool| tool.spec.name == ToolNames::classic(name);
        if let Some(tool) = self.tools(selection).find(is_it) {
            return Ok(tool);
        }
        if let Some(toolset) =
            self.0.toolsets.iter().find(|toolset| toolset.tools.iter().any(|tool| is_it(&tool)))
        {
            let toolset = toolset.name();
            let header = if call.is_over_http() { "the X-MCP-Toolsets header or " } else { "" };
            return Err(ToolError::new(format!(
                "Tool {name} is in the `{toolset}` toolset, which is off. Add `{toolset}` to {header}the server's --toolsets."
            )));
        }
        let names =
            || self.tools(selection).map(|tool| self.0.names.spell(&tool.spec.name)).unique();
        let near = nearest(name, names(), |name| *name, 3);
        let hint = if near.is_empty() {
            format!("The tools are: {}", names().join(", "))
        } else {
            format!("Closest: {}", near.join(", "))
        };
        Err(ToolError::new(format!("Tool {} not found. {hint}.", shorten(name, 100))))
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("context", &self.0.context).finish_non_exhaustive()
    }
}
