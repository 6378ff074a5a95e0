//! A stand-in for the module with which Vite's dev server imports story files.
//!
//! Storybook makes that module from its index. So while one story file does not parse, the module is missing and no
//! story at all can be shown.

use std::{convert::Infallible, path::Path};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use url::Url;

use crate::{Result, chromium::Page};

const MODULE: &str = "storybook-stories.js";

/// Whether a preview failed to load for want of the module.
pub(super) fn is_missing(problem: &str) -> bool {
    problem.contains(MODULE)
}

/// Runs `load` while requests for the module are answered with one that imports any file below `project_dir`.
pub(super) async fn standing_in<T>(
    page: &Page,
    project_dir: &Path,
    load: impl Future<Output = Result<T>>,
) -> Result<T> {
    let folder = Url::from_directory_path(project_dir)
        .map(|url| format!("/@fs{}", url.path()))
        .unwrap_or_default();
    let code =
        format!("export const importFn = (file) => import({} + encodeURI(file));", json!(folder));
    let mut events = page.events();
    page.send("Fetch.enable", json!({"patterns": [{"urlPattern": format!("*{MODULE}*")}]})).await?;
    let answering = async {
        while let Some(event) = events.recv().await {
            if event.method == "Fetch.requestPaused" {
                let response = json!({
                    "requestId": event.params["requestId"],
                    "responseCode": 200,
                    "responseHeaders": [{"name": "Content-Type", "value": "text/javascript"}],
                    "body": BASE64_STANDARD.encode(&code),
                });
                drop(page.send("Fetch.fulfillRequest", response));
            }
        }
        std::future::pending::<Infallible>().await
    };
    let loaded = tokio::select! {
        loaded = load => loaded,
        never = answering => match never {},
    };
    page.send("Fetch.disable", json!({})).await?;
    loaded
}
