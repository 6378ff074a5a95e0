//! Each component's Markdown, each story's preview page, and the whole catalog as JSON.

use std::sync::Arc;

use futures::{FutureExt, future::BoxFuture};
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rmcp::model::{CompleteRequestParams, Reference, Resource, ResourceContents, ResourceTemplate};
use serde_json::{Value, json};
use storybook_catalog::{
    Lookup,
    text::{fold, one_line, shorten},
};

use super::{
    CatalogOptions, a11y,
    links::{DEFAULT_HEIGHT, Links},
    view::{self, View},
};
use crate::{Call, Resources, ToolError};

const MARKDOWN: &str = "text/markdown";
const HTML: &str = "text/html";
const JSON: &str = "application/json";

pub(super) struct ComponentResources(pub(super) Arc<CatalogOptions>);

impl ComponentResources {
    /// The text at a path under the scheme, with its type.
    async fn contents(
        &self,
        path: &str,
        call: &Call,
    ) -> Result<Option<(String, &'static str)>, ToolError> {
        let segments =
            path.split('/').map(|it| percent_decode_str(it).decode_utf8_lossy()).collect_vec();
        let sources = call.sources(None).await?;
        Ok(Some(match segments.iter().map(|it| &**it).collect_vec()[..] {
            ["index"] => {
                let library = &sources[0].catalog.library;
                let index = json!({
                    "schemaVersion": "1",
                    "library": {"name": view::package_name(&sources[0]), "version": library.version, "publishedAt": library.published_at},
                    "components": view::all(&sources).map(|view| self.index_entry(view, call)).collect_vec(),
                });
                (index.to_string(), JSON)
            }
            ["component", slug] => {
                (self.markdown(View::find(slug, &sources, call)?, call), MARKDOWN)
            }
            ["component", slug, "preview", id] => {
                let view = View::find(slug, &sources, call)?;
                let story =
                    view.owner.stories.iter().find(|story| story.id == id).ok_or_else(|| {
                        let ids = view.owner.stories.iter().map(|story| &story.id).join(", ");
                        ToolError::new(format!(
                            "{} has no story {:?}. It has: {}",
                            view.owner.name,
                            shorten(id, 100),
                            shorten(&ids, 2000)
                        ))
                    })?;
                (Links::live(view, &self.0, call).await?.page(story, DEFAULT_HEIGHT)?, HTML)
            }
            _ => return Ok(None),
        }))
    }

    fn index_entry(&self, view: View<'_>, call: &Call) -> Value {
        let stories =
            view.owner.stories.iter().map(|story| json!({"key": view.key(story), "id": story.id}));
        let mut entry = view.head();
        entry["props"] = view.props();
        entry["variants"] = view.variants();
        entry["examples"] = view.examples().map(|story| view.example(story, "propsJson")).collect();
        entry["a11y"] = a11y::section(view, &self.0, call);
        entry["source"] = json!({"path": view.owner.source_path});
        entry["storybook"] =
            json!({"titlePath": view.owner.title, "stories": stories.collect_vec()});
        entry
    }

    /// The page that `get-documentation` gives, with what the team wrote besides.
    fn markdown(&self, view: View<'_>, call: &Call) -> String {
        let page = match view.catalog.lookup(&view.owner.id) {
            Lookup::Found(entry) => view.catalog.page(entry),
            _ => "",
        };
        let curation = &view.owner.curation;
        let list = |label: &str, items: &[String]| {
            items.iter().map(|item| format!("- {label}: {}\n", one_line(item))).join("")
        };
        let axe = a11y::section(view, &self.0, call)["axeReport"]["summary"].take();
        format!(
            "{page}\n\n## Accessibility\n\n{}{}{}- {}\n\n## Storybook\n\n- Category: {}\n{}- <{}>\n",
            list("Built on", &curation.a11y.radix_primitives),
            list("It does", &curation.a11y.guarantees),
            list("You must", &curation.a11y.requirements),
            axe.as_str().unwrap_or("Never audited."),
            one_line(&view.category()),
            list("Peer dependency", &curation.peer_requirements),
            Links::new(view, call).component(),
        )
    }
}

impl Resources for ComponentResources {
    fn read<'a>(
        &'a self,
        uri: &'a str,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Option<Vec<ResourceContents>>, ToolError>> {
        async move {
            let Some(path) =
                uri.strip_prefix(&self.0.scheme).and_then(|rest| rest.strip_prefix("://"))
            else {
                return Ok(None);
            };
            let contents = self.contents(path, call).await?;
            Ok(contents
                .map(|(text, kind)| vec![ResourceContents::text(text, uri).with_mime_type(kind)]))
        }
        .boxed()
    }

    fn list<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Vec<Resource>, ToolError>> {
        async move {
            let sources = call.sources(None).await?;
            let mut resources = vec![
                Resource::new(format!("{}://index", self.0.scheme), "All components")
                    .with_mime_type(JSON),
            ];
            let mut previews = Vec::new();
            for view in view::all(&sources) {
                let (slug, name) = (view.slug(), &view.owner.name);
                resources.push(
                    Resource::new(self.0.component_uri(&slug), name).with_mime_type(MARKDOWN),
                );
                previews.extend(view.owner.stories.iter().map(|story| {
                    Resource::new(
                        self.0.preview_uri(&slug, story),
                        format!("{name}: {}", story.name),
                    )
                    .with_mime_type(HTML)
                }));
            }
            resources.append(&mut previews);
            Ok(resources)
        }
        .boxed()
    }

    fn templates(&self) -> Vec<ResourceTemplate> {
        let component = format!("{}://component/{{slug}}", self.0.scheme);
        vec![
            ResourceTemplate::new(&component, "Component documentation").with_mime_type(MARKDOWN),
            ResourceTemplate::new(format!("{component}/preview/{{storyId}}"), "Story preview")
                .with_mime_type(HTML),
        ]
    }

    fn complete<'a>(
        &'a self,
        request: &'a CompleteRequestParams,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Vec<String>, ToolError>> {
        async move {
            let is_ours =
                |uri: &str| self.templates().iter().any(|template| template.uri_template == uri);
            if !matches!(&request.r#ref, Reference::Resource(reference) if is_ours(&reference.uri))
            {
                return Ok(Vec::new());
            }
            let sources = call.sources(None).await?;
            let slug = request.context.as_ref().and_then(|context| context.get_argument("slug"));
            let views = view::all(&sources);
            let values = match &*request.argument.name {
                "slug" => views.map(|view| view.slug()).collect_vec(),
                "storyId" => {
                    let chosen = views
                        .filter(|view| slug.is_none_or(|slug| fold(slug) == fold(&view.slug())));
                    chosen
                        .flat_map(|view| &view.owner.stories)
                        .map(|story| story.id.clone())
                        .collect()
                }
                _ => Vec::new(),
            };
            let typed = fold(&request.argument.value);
            let matching = values
                .into_iter()
                .filter_map(|value| Some((fold(&value).find(&typed)? > 0, value)));
            Ok(matching
                .sorted_by_key(|(is_inside, _)| *is_inside)
                .map(|(_, value)| value)
                .collect())
        }
        .boxed()
    }
}
