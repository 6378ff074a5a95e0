//! Prompts that ask for common screens, from the components that the catalog really has.

mod dashboard;
mod form;
mod kit;
mod table;

use futures::{FutureExt, future::BoxFuture};
use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::Value;
use storybook_catalog::text::one_line;

use crate::{Call, Prompts, ToolError};
use kit::Kit;

const MAX_ARGUMENT_BYTES: usize = 2000;

pub(super) struct Scaffolds;

struct Scaffold {
    name: &'static str,
    description: &'static str,
    /// Name, description and default. One without a default is required.
    arguments: &'static [(&'static str, &'static str, Option<&'static str>)],
    /// The request, and then its steps.
    write: fn(&Arguments, &mut Kit<'_>) -> Result<Vec<String>, ToolError>,
}

const SCAFFOLDS: [Scaffold; 3] = [form::FORM, table::TABLE, dashboard::DASHBOARD];

/// Every argument of a scaffold, with defaults filled in.
struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    fn read(scaffold: &Scaffold, given: &JsonObject) -> Result<Self, ToolError> {
        let read = |&(name, description, default): &(&'static str, &str, Option<&str>)| {
            let text = given.get(name).and_then(Value::as_str).map(one_line);
            match text
                .filter(|text| !text.trim_matches([',', ' ']).is_empty())
                .or(default.map(str::to_owned))
            {
                Some(text) if text.len() <= MAX_ARGUMENT_BYTES => Ok((name, text)),
                Some(_) => Err(ToolError::new(format!(
                    "`{name}` is longer than {MAX_ARGUMENT_BYTES} bytes."
                ))),
                None => Err(ToolError::new(format!("`{name}` is required: {description}"))),
            }
        };
        scaffold.arguments.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    fn text(&self, name: &str) -> &str {
        self.0.iter().find(|(own, _)| *own == name).map_or("", |(_, text)| text)
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.text(name).split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    /// A list of `name:type`.
    fn typed<'a>(
        &'a self,
        name: &str,
        default: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.list(name).map(move |item| match item.split_once(':').unwrap_or((item, "")) {
            (name, kind) if kind.trim().is_empty() => (name.trim(), default),
            (name, kind) => (name.trim(), kind.trim()),
        })
    }
}

impl Prompts for Scaffolds {
    fn list(&self) -> Vec<Prompt> {
        let prompt = |scaffold: &Scaffold| {
            let arguments = scaffold.arguments.iter().map(|&(name, description, default)| {
                PromptArgument::new(name)
                    .with_description(description)
                    .with_required(default.is_none())
            });
            Prompt::new(scaffold.name, Some(scaffold.description), Some(arguments.collect()))
        };
        SCAFFOLDS.iter().map(prompt).collect()
    }

    fn get<'a>(
        &'a self,
        name: &'a str,
        arguments: JsonObject,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<GetPromptResult, ToolError>> {
        async move {
            let scaffold = SCAFFOLDS
                .iter()
                .find(|it| it.name == name)
                .ok_or_else(|| ToolError::new("There is no such prompt."))?;
            let arguments = Arguments::read(scaffold, &arguments)?;
            let sources = call.sources(None).await?;
            let mut kit = Kit::new(&sources);
            let mut steps = (scaffold.write)(&arguments, &mut kit)?;
            let checker = if call.has_tool("check-usage") { "check-usage" } else { "check_props" };
            steps.push(
                "Write TypeScript, indented by 2 spaces, with the component as the default export."
                    .to_owned(),
            );
            steps.push(format!(
                "Use only the imports and props below, then verify your code with {checker}."
            ));
            let text = format!("{}\n\n{}", steps.join("\n- "), kit.reference());
            Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text.trim_end())]))
        }
        .boxed()
    }
}
