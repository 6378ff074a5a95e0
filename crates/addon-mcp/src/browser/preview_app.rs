//! The MCP App that shows the stories of `preview-stories` inside a client.

use askama::Template;
use futures::{FutureExt, future::BoxFuture};
use itertools::Itertools;
use serde_json::json;
use storybook_mcp::{
    Call, Resources, ToolError,
    rmcp::model::{MetaObject, Resource, ResourceContents},
};

pub(super) const URI: &str = "ui://preview-stories/preview.html";
/// The same page under Storybook 11's name for the tool.
const RENAMED_URI: &str = "ui://stories-preview/preview.html";
const MIME_TYPE: &str = "text/html;profile=mcp-app";

pub(super) struct PreviewApp;

#[derive(Template)]
#[template(path = "preview-app.html")]
struct Page;

impl Resources for PreviewApp {
    fn list<'a>(&'a self, _: &'a Call) -> BoxFuture<'a, Result<Vec<Resource>, ToolError>> {
        async { Ok(vec![Resource::new(URI, "Story preview").with_mime_type(MIME_TYPE)]) }.boxed()
    }

    fn read<'a>(
        &'a self,
        uri: &'a str,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Option<Vec<ResourceContents>>, ToolError>> {
        async move {
            if uri != URI && uri != RENAMED_URI {
                return Ok(None);
            }
            let meta = json!({"ui": {"prefersBorder": false, "csp": {"frameDomains": frame_domains(call)}}});
            let meta = MetaObject(meta.as_object().cloned().unwrap_or_default());
            Ok(Some(vec![ResourceContents::text(Page.render()?, uri).with_mime_type(MIME_TYPE).with_meta(meta)]))
        }
        .boxed()
    }
}

/// Clients read the page ahead of any call. A Storybook that we find or start has no port yet by then.
fn frame_domains(call: &Call) -> Vec<String> {
    let sources = call.context().all_sources();
    let known = sources.iter().filter_map(|source| source.url.clone()).chain(call.own_origin());
    let local = sources[0].url.is_none().then_some(["http://127.0.0.1:*", "http://localhost:*"]);
    known
        .map(|url| url.origin().ascii_serialization())
        .chain(local.into_iter().flatten().map(str::to_owned))
        .unique()
        .collect()
}
