//! `asset://<hash>`: an asset's bytes for clients that cannot download its URL.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use design_hub::{Asset, Hub};
use futures::{FutureExt, future::BoxFuture};
use storybook_catalog::text::shorten;
use storybook_mcp::{
    Call, Resources, ToolError,
    rmcp::model::{Resource, ResourceContents, ResourceTemplate},
};

pub(super) const SCHEME: &str = "asset://";
const MAX_LISTED: usize = 100;

pub(super) struct Assets(pub(super) Arc<Hub>);

impl Resources for Assets {
    fn read<'a>(
        &'a self,
        uri: &'a str,
        _: &'a Call,
    ) -> BoxFuture<'a, Result<Option<Vec<ResourceContents>>, ToolError>> {
        async move {
            let Some(hash) = uri.strip_prefix(SCHEME) else { return Ok(None) };
            let hash = shorten(hash, 100).trim_end_matches('/').parse().map_err(ToolError::new)?;
            let (asset, bytes) = self.0.read_asset(hash).await?.ok_or_else(|| {
                ToolError::new(format!("The store has no {uri}. Export it again with get_code."))
            })?;
            let contents = ResourceContents::blob(STANDARD.encode(bytes), uri);
            Ok(Some(vec![contents.with_mime_type(asset.mime_type)]))
        }
        .boxed()
    }

    fn list<'a>(&'a self, _: &'a Call) -> BoxFuture<'a, Result<Vec<Resource>, ToolError>> {
        let describe = |Asset { hash, mime_type, size, .. }| {
            let resource = Resource::new(format!("{SCHEME}{hash}"), String::from(hash));
            resource.with_mime_type(mime_type).with_size(size)
        };
        async move { Ok(self.0.recent_assets(MAX_LISTED).await?.into_iter().map(describe).collect()) }
            .boxed()
    }

    fn templates(&self) -> Vec<ResourceTemplate> {
        let template = ResourceTemplate::new(format!("{SCHEME}{{id}}"), "design-asset");
        vec![template.with_description("An image or vector that was exported from Figma.")]
    }
}
