use std::{path::PathBuf, sync::Arc};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_catalog::Catalog;
use storybook_source::usage::{Checker, PathError, Reach, Report};
use validator::Validate;

use crate::{Call, Reply, Server, Tool, ToolError, ToolResult, ToolSpec};

pub(super) struct CheckUsage;

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// JSX, TSX or Vue, with or without imports.
    code: Option<String>,
    /// Or files and folders.
    #[serde(default)]
    #[validate(length(max = 500))]
    paths: Vec<String>,
    #[validate(range(min = 1))]
    page: Option<usize>,
}

impl Tool for CheckUsage {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "check-usage",
            "Check usage",
            "Find invented, missing or deprecated props, values and components in your JSX or Vue, with fixes.",
        )
    }

    async fn run(&self, Input { code, paths, page }: Input, call: &Call) -> ToolResult {
        let code = code.filter(|code| !code.trim().is_empty());
        if code.is_none() && paths.is_empty() {
            return Err(ToolError::new("Invalid arguments: give `code` or `paths`."));
        }
        let report = check(call, move |checker| {
            let files = if paths.is_empty() {
                Report::default()
            } else {
                checker.confined_paths(&paths)?
            };
            Ok(code.map(|code| checker.code(&code)).unwrap_or_default().join(files))
        })
        .await?;
        // What was not checked comes before a long list, so that it is on the first page.
        let parts = [report.summary(), report.not_checked(), report.problems.iter().join("\n")];
        Reply::paged(&parts.iter().filter(|part| !part.is_empty()).join("\n\n"), page)
    }
}

impl Server {
    /// Checks the JSX in files and folders, wherever they are, against every source's components.
    /// Beside the report come notes on sources that are stale or left out.
    pub async fn check_paths(
        &self,
        paths: Vec<PathBuf>,
    ) -> Result<(Report, Vec<String>), ToolError> {
        let call = self.direct_call();
        let report = check(&call, move |checker| checker.paths(&paths)).await?;
        Ok((report, call.take_notes()))
    }
}

async fn check(
    call: &Call,
    task: impl FnOnce(&Checker<'_>) -> Result<Report, PathError> + Send + 'static,
) -> Result<Report, ToolError> {
    let sources = call.sources(None).await?;
    let catalogs: Vec<Arc<Catalog>> = sources.iter().map(|loaded| loaded.catalog.clone()).collect();
    if call.is_public() {
        return for_a_stranger(move || {
            task(&Checker::new(&catalogs.iter().map(|it| &**it).collect_vec(), Reach::Nothing))
        })
        .await;
    }
    let (sender, outcome) = tokio::sync::oneshot::channel();
    let work =
        call.context().catalogs_of(sources[0].source).with_project(Box::new(move |project| {
            let here = std::env::current_dir().and_then(dunce::canonicalize).ok();
            // An import names a file too. A server that a desktop app starts in `/` has no project there.
            let reach = match (project, here.as_deref().filter(|here| here.parent().is_some())) {
                (Some(project), _) => Reach::Project(project),
                (None, Some(here)) => Reach::Folder(here),
                (None, None) => Reach::Nothing,
            };
            let _ = sender
                .send(task(&Checker::new(&catalogs.iter().map(|it| &**it).collect_vec(), reach)));
        }));
    work.await?;
    Ok(outcome.await??)
}

/// The parser cannot be interrupted, so strangers share one thread and hold no project: crafted code
/// can then stall other checks, but no other tool.
async fn for_a_stranger(
    check: impl FnOnce() -> Result<Report, PathError> + Send + 'static,
) -> Result<Report, ToolError> {
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(10);
    let running = async {
        let turn = TURN.lock().await;
        tokio::task::spawn_blocking(move || (check(), turn).0).await
    };
    let busy = |_| {
        ToolError::new(format!(
            "The check did not end within {} s. Send less code, or try again later.",
            PATIENCE.as_secs()
        ))
    };
    Ok(tokio::time::timeout(PATIENCE, running).await.map_err(busy)???)
}
