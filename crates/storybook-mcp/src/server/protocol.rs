//! The server as rmcp sees it.

use http::request::Parts;
use itertools::Itertools;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CompleteRequestParams, CompleteResult,
        CompletionInfo, DiscoverResult, GetPromptRequestParams, GetPromptResponse, Implementation,
        InitializeRequestParams, InitializeResult, ListPromptsResult, ListResourceTemplatesResult,
        ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
        ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use storybook_catalog::text::shorten;

use super::{Selection, Server};
use crate::{Call, SessionInitialized, ToolError, empty_request, transport::JsonOnly};

const RESOURCES_PER_PAGE: usize = 250;

type Context = RequestContext<RoleServer>;

impl Server {
    fn begin(&self, mut context: Context) -> Result<Call, ErrorData> {
        let request = context.extensions.remove::<Parts>().unwrap_or_else(empty_request);
        let selection = self
            .selection(&request.headers)
            .map_err(|error| ErrorData::invalid_request(error.to_string(), None))?;
        let token = context
            .meta
            .get_progress_token()
            .filter(|_| request.extensions.get::<JsonOnly>().is_none());
        let mut call = Call::new(self.clone(), request, selection);
        call.cancellation = context.ct;
        call.progress = token.map(|token| (context.peer, token));
        Ok(call)
    }

    fn info(&self, selection: Selection) -> ServerConfig {
        // Capabilities are the same for every selection, since a client asks only once.
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_resources()
            .enable_prompts()
            .enable_completions()
            .build();
        let mut info = ServerConfig::new(capabilities);
        info.server_info = Implementation::new("storybook-mcp", env!("CARGO_PKG_VERSION"));
        info.instructions = Some(self.instructions(selection)).filter(|text| !text.is_empty());
        info
    }

    fn greet(&self, client: Implementation, context: Context) -> Result<ServerConfig, ErrorData> {
        let call = self.begin(context)?;
        call.context().callbacks().session.emit(|| SessionInitialized {
            request: call.request().clone(),
            client_name: client.name,
            client_version: client.version,
        });
        Ok(self.info(call.selection))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        // rmcp asks for this on every request.
        self.0.default_info.get_or_init(|| self.info(self.0.defaults)).clone()
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let protocol_version = self.negotiate_initialize(&request)?.protocol_version;
        let mut info = self.greet(request.client_info, context)?;
        info.protocol_version = protocol_version;
        Ok(info)
    }

    async fn discover(&self, context: Context) -> Result<DiscoverResult, ErrorData> {
        let info = self.greet(context.meta.client_info().unwrap_or_default(), context)?;
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.tools(self.begin(context)?.selection).unique_by(|tool| &tool.spec.name);
        Ok(ListToolsResult::with_all_items(tools.map(|tool| tool.describe(self.0.names)).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let id = context.id.clone();
        let call = self.begin(context)?;
        let reply =
            self.run_request(id, &request.name, request.arguments.unwrap_or_default(), &call).await;
        Ok(reply.into_result().into())
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let call = self.begin(context)?;
        let cursor =
            page.and_then(|page| page.cursor).map(|cursor| cursor.parse::<usize>()).transpose();
        let start = cursor
            .map_err(|_| {
                ErrorData::invalid_params("The cursor is not one that this server gave.", None)
            })?
            .unwrap_or(0);
        let mut all = Vec::new();
        for family in self.selected(call.selection).flat_map(|toolset| &toolset.resources) {
            all.extend(
                family
                    .list(&call)
                    .await
                    .map_err(|error| ErrorData::internal_error(error.to_string(), None))?,
            );
        }
        let end = start.saturating_add(RESOURCES_PER_PAGE);
        let next_cursor = (end < all.len()).then(|| end.to_string());
        let mut result = ListResourcesResult::with_all_items(
            all.into_iter().skip(start).take(RESOURCES_PER_PAGE).collect(),
        );
        result.next_cursor = next_cursor;
        Ok(result)
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let families =
            self.selected(self.begin(context)?.selection).flat_map(|toolset| &toolset.resources);
        Ok(ListResourceTemplatesResult::with_all_items(
            families.flat_map(|family| family.templates()).collect(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let call = self.begin(context)?;
        for family in self.selected(call.selection).flat_map(|toolset| &toolset.resources) {
            if let Some(contents) = family.read(&request.uri, &call).await.map_err(invalid)? {
                return Ok(ReadResourceResult::new(contents).into());
            }
        }
        let uri = shorten(&request.uri, 200);
        Err(ErrorData::invalid_params(
            format!("No resource at {uri}. resources/list names those there are."),
            Some(serde_json::json!({"uri": uri})),
        ))
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        context: Context,
    ) -> Result<CompleteResult, ErrorData> {
        let call = self.begin(context)?;
        let mut values = Vec::new();
        for family in self.selected(call.selection).flat_map(|toolset| &toolset.resources) {
            values.extend(family.complete(&request, &call).await.map_err(invalid)?);
        }
        let mut completion = CompletionInfo::default();
        completion.total = u32::try_from(values.len()).ok();
        completion.has_more = Some(values.len() > CompletionInfo::MAX_VALUES);
        values.truncate(CompletionInfo::MAX_VALUES);
        completion.values = values;
        Ok(CompleteResult::new(completion))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let families =
            self.selected(self.begin(context)?.selection).flat_map(|toolset| &toolset.prompts);
        Ok(ListPromptsResult::with_all_items(families.flat_map(|family| family.list()).collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let call = self.begin(context)?;
        let family = self
            .selected(call.selection)
            .flat_map(|toolset| &toolset.prompts)
            .find(|family| family.list().iter().any(|prompt| prompt.name == request.name))
            .ok_or_else(|| {
                ErrorData::invalid_params(
                    format!(
                        "No prompt {:?}. prompts/list names those there are.",
                        shorten(&request.name, 100)
                    ),
                    None,
                )
            })?;
        Ok(family
            .get(&request.name, request.arguments.unwrap_or_default(), &call)
            .await
            .map_err(invalid)?
            .into())
    }
}

fn invalid(error: ToolError) -> ErrorData {
    ErrorData::invalid_params(error.to_string(), None)
}
