//! `get-storybook-story-instructions`

use std::sync::Arc;

use askama::Template;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::{Catalog, EntryKind, render::inline_code};
use storybook_mcp::{Call, Reply, Tool, ToolResult, ToolSpec};
use storybook_source::{OwnPackage, Project};
use validator::Validate;

use crate::project::LiveProject;

const GLOBS_SHOWN: usize = 6;

pub(super) struct StoryInstructions(pub(super) Option<Arc<LiveProject>>);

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
    conventions: Conventions,
    /// Storybook 8 or earlier, which keeps its types and test helpers elsewhere.
    is_old: bool,
    call: &'a Call,
}

/// What only a project's source tells.
#[derive(Default)]
struct Conventions {
    /// Ready Markdown.
    globs: String,
    version: Option<u32>,
    own_package: Option<OwnPackage>,
}

impl Conventions {
    fn of(project: &Project, catalog: &Arc<Catalog>) -> Self {
        let globs = project.story_globs();
        let globs = globs.iter().filter(|glob| !glob.ends_with(".mdx")).collect_vec();
        let more =
            (globs.len() > GLOBS_SHOWN).then(|| "another glob in .storybook/main".to_owned());
        Self {
            globs: globs
                .iter()
                .take(GLOBS_SHOWN)
                .map(|it| inline_code(it))
                .chain(more)
                .join(" or "),
            version: project.storybook_version(),
            own_package: project.own_package(catalog),
        }
    }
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
        let conventions = match &self.0 {
            Some(project) => project.with(Conventions::of).await.unwrap_or_default(),
            None => Conventions::default(),
        };
        let is_old = conventions.version.is_some_and(|major| major < 9);
        let renderer = catalog.map_or(Renderer::Other, Renderer::of);
        let package = renderer.package().filter(|_| is_old).or(is_package.then_some(framework));
        let instructions = Instructions {
            conventions,
            is_old,
            renderer,
            package: package.unwrap_or("<the `framework` of .storybook/main>"),
            example: catalog
                .and_then(|catalog| {
                    catalog
                        .index
                        .iter()
                        .filter(|it| it.kind == EntryKind::Story)
                        .rev()
                        .max_by_key(|entry| entry.has_tag("play-fn"))
                })
                .map(|entry| &*entry.import_path)
                .filter(|path| path.contains(".stor")),
            call,
        };
        Ok(Reply::text(instructions.render()?.trim_end()))
    }
}

impl Renderer {
    fn package(self) -> Option<&'static str> {
        Some(match self {
            Self::React => "@storybook/react",
            Self::Vue => "@storybook/vue3",
            Self::Angular => "@storybook/angular",
            Self::Svelte => "@storybook/svelte",
            Self::WebComponents => "@storybook/web-components",
            Self::Other => return None,
        })
    }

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
