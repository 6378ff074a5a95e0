//! The files that let others serve a Storybook without its source.

use serde_json::json;
use storybook_catalog::{Contents, tokens::TOKENS_MANIFEST, write::write_storybook};
use storybook_mcp::{SourceError, empty_request};

use crate::Addon;

impl Addon {
    /// The main source's tokens, index and manifests, as paths and JSON text, in the order to write them.
    pub async fn manifest_files(&self) -> Result<Vec<(&'static str, String)>, SourceError> {
        let mut contents = Contents::clone(&*self.catalog().await?);
        if let Some(project) = &self.project {
            contents.library.exports =
                project.with(|project, catalog| project.exports(catalog)).await?;
        }
        let context = self.server.context();
        let tokens = context.tokens(&empty_request(), &context.all_sources()[0]).await?;
        Ok([(TOKENS_MANIFEST, json!(tokens).to_string())]
            .into_iter()
            .chain(write_storybook(&contents))
            .collect())
    }
}
