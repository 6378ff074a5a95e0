//! Tools, resources and prompts that are turned on and off together.

use std::borrow::Cow;

use futures::{
    FutureExt,
    future::{BoxFuture, ready},
};
use rmcp::model::{
    CompleteRequestParams, GetPromptResult, JsonObject, Prompt, Resource, ResourceContents,
    ResourceTemplate,
};

use crate::{Call, Tool, ToolError, tool::AnyTool};

/// A named group of tools, resources and prompts. Two of the same name become one.
pub struct Toolset {
    pub(crate) name: Cow<'static, str>,
    pub(crate) is_default: bool,
    pub(crate) is_public: bool,
    pub(crate) instructions: Vec<Cow<'static, str>>,
    pub(crate) tools: Vec<AnyTool>,
    pub(crate) resources: Vec<Box<dyn Resources>>,
    pub(crate) prompts: Vec<Box<dyn Prompts>>,
}

impl Toolset {
    /// An empty toolset that is on by default. The name is lower-case.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            is_default: true,
            is_public: false,
            instructions: Vec::new(),
            tools: Vec::new(),
            resources: Vec::new(),
            prompts: Vec::new(),
        }
    }

    /// Adds a tool. It takes the place of an earlier one of the same name.
    #[must_use]
    pub fn tool(mut self, tool: impl Tool) -> Self {
        self.add(AnyTool::new(tool));
        self
    }

    /// Adds resources.
    #[must_use]
    pub fn resources(mut self, resources: impl Resources) -> Self {
        self.resources.push(Box::new(resources));
        self
    }

    /// Adds prompts.
    #[must_use]
    pub fn prompts(mut self, prompts: impl Prompts) -> Self {
        self.prompts.push(Box::new(prompts));
        self
    }

    /// Adds to the server's instructions. Write tool names in their classic spelling.
    #[must_use]
    pub fn instructions(mut self, text: impl Into<Cow<'static, str>>) -> Self {
        self.instructions.push(text.into());
        self
    }

    /// Whether a request has it when neither the request nor the server's options say.
    #[must_use]
    pub fn on_by_default(self, is_default: bool) -> Self {
        Self { is_default, ..self }
    }

    /// Marks it as fit for strangers: it only reads, and only the published catalog.
    #[must_use]
    pub fn public(self) -> Self {
        Self { is_public: true, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.is_default |= other.is_default;
        self.is_public &= other.is_public;
        self.instructions.extend(other.instructions);
        other.tools.into_iter().for_each(|tool| self.add(tool));
        self.resources.extend(other.resources);
        self.prompts.extend(other.prompts);
    }

    fn add(&mut self, tool: AnyTool) {
        self.tools.retain(|earlier| earlier.spec.name != tool.spec.name);
        self.tools.push(tool);
    }
}

/// A family of MCP resources.
pub trait Resources: Send + Sync + 'static {
    /// The contents at `uri`, or `None` when the URI is not of this family.
    fn read<'a>(
        &'a self,
        uri: &'a str,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Option<Vec<ResourceContents>>, ToolError>>;

    /// The resources that exist now. The server pages them.
    fn list<'a>(&'a self, _call: &'a Call) -> BoxFuture<'a, Result<Vec<Resource>, ToolError>> {
        ready(Ok(Vec::new())).boxed()
    }

    /// Its URI templates.
    fn templates(&self) -> Vec<ResourceTemplate> {
        Vec::new()
    }

    /// Values for a variable of one of its templates. Empty for any other reference.
    fn complete<'a>(
        &'a self,
        _request: &'a CompleteRequestParams,
        _call: &'a Call,
    ) -> BoxFuture<'a, Result<Vec<String>, ToolError>> {
        ready(Ok(Vec::new())).boxed()
    }
}

/// A family of MCP prompts.
pub trait Prompts: Send + Sync + 'static {
    /// The prompts.
    fn list(&self) -> Vec<Prompt>;

    /// The messages of one that [`Prompts::list`] names.
    fn get<'a>(
        &'a self,
        name: &'a str,
        arguments: JsonObject,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<GetPromptResult, ToolError>>;
}
