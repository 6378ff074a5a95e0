//! A tool: typed input, description and handler. Registered once, it feeds every interface.

mod call;
mod input;
mod names;
mod reply;
mod schema;

use std::borrow::Cow;

use futures::{FutureExt, future::BoxFuture};
use rmcp::model::{JsonObject, MetaObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use validator::Validate;

pub use call::{Call, Loaded};
pub use names::ToolNames;
pub use reply::{REPLY_BUDGET, Reply, ToolError, ToolResult};

/// One thing that an agent can call.
///
/// ```
/// use storybook_mcp::{Call, Reply, Server, StorybookContext, Tool, ToolResult, ToolSpec, Toolset};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema, validator::Validate)]
/// struct Input {
///     /// Start of the title.
///     #[validate(length(min = 1))]
///     group: String,
/// }
///
/// struct CountComponents;
///
/// impl Tool for CountComponents {
///     type Input = Input;
///
///     fn spec(&self) -> ToolSpec {
///         ToolSpec::new("count-components", "Count components", "How many components a group has.")
///     }
///
///     async fn run(&self, input: Input, call: &Call) -> ToolResult {
///         let catalog = call.main_source().await?.catalog;
///         let count = catalog.components.iter().filter(|c| c.title.starts_with(&input.group)).count();
///         Ok(Reply::text(count.to_string()))
///     }
/// }
///
/// let server = Server::builder(StorybookContext::new()).toolset(Toolset::new("team").tool(CountComponents)).build()?;
/// # Ok::<(), storybook_mcp::UnknownToolset>(())
/// ```
pub trait Tool: Send + Sync + 'static {
    /// The arguments. The schema is derived from this type, and doc comments become descriptions.
    type Input: DeserializeOwned + JsonSchema + Validate + Send;

    /// Its name and description.
    fn spec(&self) -> ToolSpec;

    /// Answers one call. The future is dropped when the client cancels or leaves.
    fn run(&self, input: Self::Input, call: &Call) -> impl Future<Output = ToolResult> + Send;
}

/// What clients are told about a tool.
#[derive(Debug, Clone)]
pub struct ToolSpec {
    pub(crate) name: Cow<'static, str>,
    title: Cow<'static, str>,
    description: Cow<'static, str>,
    annotations: ToolAnnotations,
    meta: Option<JsonObject>,
    pub(crate) budget: usize,
}

impl ToolSpec {
    /// A tool that only reads, and only from the server's own sources.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        title: impl Into<Cow<'static, str>>,
        description: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            description: description.into(),
            annotations: ToolAnnotations::new().read_only(true).open_world(false),
            meta: None,
            budget: REPLY_BUDGET,
        }
    }

    /// It runs or records something, but destroys nothing.
    #[must_use]
    pub fn writes(self) -> Self {
        Self { annotations: self.annotations.read_only(false).destructive(false), ..self }
    }

    /// It may overwrite or delete something.
    #[must_use]
    pub fn destructive(self) -> Self {
        Self { annotations: self.annotations.read_only(false).destructive(true), ..self }
    }

    /// It talks to something outside the project.
    #[must_use]
    pub fn open_world(self) -> Self {
        Self { annotations: self.annotations.open_world(true), ..self }
    }

    /// Adds a key to the tool's `_meta`.
    #[must_use]
    pub fn meta(mut self, key: &str, value: serde_json::Value) -> Self {
        self.meta.get_or_insert_default().insert(key.to_owned(), value);
        self
    }

    /// The most text that a reply may hold, in place of [`REPLY_BUDGET`].
    #[must_use]
    pub fn budget(self, bytes: usize) -> Self {
        Self { budget: bytes, ..self }
    }
}

/// A [`Tool`] behind one type, taking JSON.
pub(crate) struct AnyTool {
    pub(crate) spec: ToolSpec,
    schema: std::sync::LazyLock<std::sync::Arc<JsonObject>>,
    tool: Box<dyn RunJson>,
}

trait RunJson: Send + Sync {
    fn run_json<'a>(&'a self, arguments: JsonObject, call: &'a Call) -> BoxFuture<'a, ToolResult>;
}

impl<T: Tool> RunJson for T {
    fn run_json<'a>(&'a self, arguments: JsonObject, call: &'a Call) -> BoxFuture<'a, ToolResult> {
        async move { self.run(input::parse(arguments)?, call).await }.boxed()
    }
}

impl AnyTool {
    pub(crate) fn new<T: Tool>(tool: T) -> Self {
        Self {
            spec: tool.spec(),
            schema: std::sync::LazyLock::new(schema::of::<T::Input>),
            tool: Box::new(tool),
        }
    }

    /// Its entry in `tools/list`.
    pub(crate) fn describe(&self, names: ToolNames) -> rmcp::model::Tool {
        let ToolSpec { name, title, description, annotations, meta, .. } = self.spec.clone();
        let mut tool = rmcp::model::Tool::new(
            names.spell(&name).to_owned(),
            names.respell(&description),
            (*self.schema).clone(),
        );
        tool.meta = meta.map(MetaObject);
        tool.with_title(title).with_annotations(annotations)
    }

    pub(crate) async fn run(&self, mut arguments: JsonObject, call: &Call) -> ToolResult {
        // Models write `null` for what they mean to leave out.
        arguments.retain(|_, value| !value.is_null());
        if let Some(unknown) = input::take_unknown(&mut arguments, &self.schema) {
            // Without a misspelt filter, a tool that acts would act on everything.
            if self.spec.annotations.read_only_hint != Some(true) {
                return Err(ToolError::new(format!("Invalid arguments: {unknown}")));
            }
            call.note(format!("Ignored: {unknown}"));
        }
        self.tool.run_json(arguments, call).await
    }
}
