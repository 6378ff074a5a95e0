use askama::Template;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::Catalog;
use storybook_mcp::{Call, Reply, Tool, ToolResult, ToolSpec};
use validator::Validate;

pub(super) struct StoryInstructions;

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {}

#[derive(Template)]
#[template(path = "story-instructions.md")]
struct Instructions<'a> {
    renderer: Renderer,
    /// The package that has `Meta` and `StoryObj`.
    package: &'a str,
    /// One of the project's own story files, to take its habits from.
    example: Option<&'a str>,
    call: &'a Call,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Renderer {
    React,
    Vue,
    Angular,
    Svelte,
    WebComponents,
    Other,
}

impl Tool for StoryInstructions {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get-storybook-story-instructions",
            "How to write stories",
            "How to write stories and their tests in this project.",
        )
    }

    async fn run(&self, _: Input, call: &Call) -> ToolResult {
        // The advice holds without a catalog; only its fit is lost.
        let catalog = call
            .main_source()
            .await
            .map(|loaded| loaded.catalog)
            .map_err(|error| call.note(error.to_string()))
            .ok();
        let catalog = catalog.as_deref();
        let framework = catalog.map_or("", |catalog| &catalog.framework);
        let is_package = framework.starts_with(['@', 's'])
            && framework.chars().all(|c| c.is_ascii_alphanumeric() || "@/-._".contains(c));
        let instructions = Instructions {
            renderer: catalog.map_or(Renderer::Other, Renderer::of),
            package: if is_package { framework } else { "<the `framework` of .storybook/main>" },
            example: catalog
                .and_then(|catalog| {
                    catalog.index.iter().rev().max_by_key(|entry| entry.has_tag("play-fn"))
                })
                .map(|entry| &*entry.import_path)
                .filter(|path| path.contains(".stories.")),
            call,
        };
        Ok(Reply::text(instructions.render()?.trim_end()))
    }
}

impl Renderer {
    fn of(catalog: &Catalog) -> Self {
        const SIGNS: [(&str, Renderer); 10] = [
            ("react", Renderer::React),
            ("next", Renderer::React),
            ("vue", Renderer::Vue),
            ("nuxt", Renderer::Vue),
            ("angular", Renderer::Angular),
            (".component.", Renderer::Angular),
            ("svelte", Renderer::Svelte),
            ("web-components", Renderer::WebComponents),
            (".tsx", Renderer::React),
            (".jsx", Renderer::React),
        ];
        let paths = catalog
            .components
            .iter()
            .flat_map(|component| [&component.source_path, &component.story_path]);
        let files = paths.filter_map(|path| path.rsplit('/').next());
        let endings = files.filter_map(|file| file.find('.').map(|dot| &file[dot..]));
        let sign_in = |text: &str| {
            SIGNS.iter().find(|(sign, _)| text.contains(sign)).map(|(_, renderer)| *renderer)
        };
        let has_elements =
            catalog.components.iter().any(|component| !component.api.selector.is_empty());
        std::iter::once(&*catalog.framework)
            .chain(endings)
            .find_map(sign_in)
            .unwrap_or(if has_elements { Self::WebComponents } else { Self::Other })
    }
}
