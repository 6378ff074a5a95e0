//! What a tool can reach while it answers.

use std::sync::Arc;

use futures::future::join_all;
use http::request::Parts;
use itertools::Itertools;
use parking_lot::Mutex;
use rmcp::{
    Peer, RoleServer,
    model::{ProgressNotificationParam, ProgressToken},
};
use storybook_catalog::{Catalog, text::shorten};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::ToolError;
use crate::{OwnOrigin, Selection, Server, Source, StorybookContext};

/// One call of a tool, or one read of a resource or prompt.
pub struct Call {
    server: Server,
    context: StorybookContext,
    request: Parts,
    pub(crate) selection: Selection,
    pub(crate) cancellation: CancellationToken,
    pub(crate) progress: Option<(Peer<RoleServer>, ProgressToken)>,
    notes: Mutex<Vec<String>>,
}

/// A source with its current catalog.
#[derive(Debug, Clone)]
pub struct Loaded<'a> {
    /// The source.
    pub source: &'a Source,
    /// Its catalog.
    pub catalog: Arc<Catalog>,
}

impl Call {
    pub(crate) fn new(server: Server, request: Parts, selection: Selection) -> Self {
        let context =
            request.extensions.get::<StorybookContext>().unwrap_or(server.context()).clone();
        Self {
            server,
            context,
            request,
            selection,
            cancellation: CancellationToken::new(),
            progress: None,
            notes: Mutex::default(),
        }
    }

    /// The context in force: the request's own, or else the server's.
    pub fn context(&self) -> &StorybookContext {
        &self.context
    }

    /// The HTTP request. Over stdio and on the command line it is empty.
    pub fn request(&self) -> &Parts {
        &self.request
    }

    /// The origin and base path that the request came to, when its host was vetted.
    pub fn own_origin(&self) -> Option<Url> {
        self.request.extensions.get::<OwnOrigin>()?.url(&self.request)
    }

    /// Whether strangers can call. If so, no file that a caller names may be read.
    pub fn is_public(&self) -> bool {
        self.server.is_public()
    }

    /// A tool's classic name as this server lists it, for replies that point to another tool.
    pub fn tool_name<'a>(&self, classic: &'a str) -> &'a str {
        self.server.tool_names().spell(classic)
    }

    /// Whether the caller has this tool.
    pub fn has_tool(&self, classic: &str) -> bool {
        self.server.has_tool(self.selection, classic)
    }

    /// Cancelled when the client cancels or leaves, for work outside the tool's own future.
    pub fn cancellation(&self) -> &CancellationToken {
        &self.cancellation
    }

    /// Tells the client how far the call is, if it asked to be told.
    pub async fn progress(&self, done: usize, total: Option<usize>, message: &str) {
        let Some((peer, token)) = &self.progress else { return };
        let mut progress = ProgressNotificationParam::new(token.clone(), done as f64);
        progress.total = total.map(|total| total as f64);
        progress.message = Some(message.to_owned());
        if let Err(error) = peer.notify_progress(progress).await {
            tracing::debug!(%error, "progress was not delivered");
        }
    }

    /// Adds a line to the end of the reply, whatever that turns out to be.
    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), self.notes.lock());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The first source: the project's own Storybook, where there is one.
    pub async fn main_source(&self) -> Result<Loaded<'_>, ToolError> {
        self.load(&self.context.all_sources()[0]).await
    }

    /// The source with this id, or else all that answer. One that does not is named in the reply.
    pub async fn sources(&self, storybook_id: Option<&str>) -> Result<Vec<Loaded<'_>>, ToolError> {
        let all = self.context.all_sources();
        match (storybook_id.map(str::trim).filter(|id| !id.is_empty()), all) {
            (Some(id), _) => {
                let source = all
                    .iter()
                    .find(|source| source.id == id)
                    .or_else(|| all.iter().find(|source| source.id.eq_ignore_ascii_case(id)));
                let known = || all.iter().map(|source| &source.id).join(", ");
                let source = source.ok_or_else(|| {
                    ToolError::new(format!(
                        "Unknown storybookId {:?}. Use one of: {}.",
                        shorten(id, 100),
                        known()
                    ))
                })?;
                Ok(vec![self.load(source).await?])
            }
            (None, [only]) => Ok(vec![self.load(only).await?]),
            (None, _) => {
                let (loaded, failed): (Vec<_>, Vec<_>) =
                    join_all(all.iter().map(|source| self.load(source)))
                        .await
                        .into_iter()
                        .partition_result();
                if loaded.is_empty() {
                    return Err(ToolError::new(failed.iter().join("\n")));
                }
                failed.iter().for_each(|error| self.note(format!("Left out: {error}")));
                Ok(loaded)
            }
        }
    }

    /// Whether more than one source is served, so that replies must say which they mean.
    pub fn is_composed(&self) -> bool {
        self.context.all_sources().len() > 1
    }

    /// Whether this is the first source, the only one that may be a running project.
    pub fn is_main(&self, source: &Source) -> bool {
        source.id == self.context.all_sources()[0].id
    }

    pub(crate) fn is_over_http(&self) -> bool {
        !self.request.headers.is_empty()
    }

    pub(crate) fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock())
    }

    async fn load<'a>(&self, source: &'a Source) -> Result<Loaded<'a>, ToolError> {
        let which =
            || if self.is_composed() { format!("Source `{}`: ", source.id) } else { String::new() };
        let snapshot = self
            .context
            .snapshot(&self.request, source)
            .await
            .map_err(|error| ToolError::new(format!("{}{error}", which())))?;
        if let Some(cause) = snapshot.stale {
            self.note(format!("{}This is the last good copy and may be stale. {cause}", which()));
        }
        Ok(Loaded { source, catalog: snapshot.catalog })
    }
}
