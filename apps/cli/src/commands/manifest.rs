use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, bail, ensure};
use clap::Args;
use storybook_catalog::text::counted;
use storybook_mcp::provider::ObjectStoreProvider;

use super::{Outcome, print, replace_file};
use crate::Options;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The folder or s3://bucket/prefix for index.json and manifests/*.json
    #[arg(long, value_name = "DIR|URL")]
    out: PathBuf,
}

pub(crate) async fn run(Arguments { out }: Arguments, options: Options) -> Outcome {
    ensure!(
        options.locations()?.len() == 1,
        "A manifest describes one Storybook. Give one --source."
    );
    let addon = options.start().await?;
    let catalog = addon.catalog().await?;
    for problem in &catalog.diagnostics {
        eprintln!("warning: {problem}");
    }
    ensure!(
        !catalog.components.is_empty() || !catalog.docs.is_empty(),
        "Found no stories or pages, so nothing was written. Check `stories` in .storybook/main."
    );
    let files = addon.manifest_files().await?;
    match out.to_str().and_then(|out| out.split_once("://")) {
        Some(("s3", place)) => {
            // A branch called `fix#12` must not be published over `fix`.
            let url = format!("s3://{}", place.replace('#', "%23").replace('?', "%3F")).parse()?;
            let published = ObjectStoreProvider::s3(&url)?.publish(files).await;
            published.context("Cannot publish. Check the bucket's name and the AWS_* variables")?;
        }
        Some((scheme, _)) => bail!("Cannot write to {scheme}://. Give a folder or an s3:// URL."),
        None => {
            for (path, json) in files {
                let path = out.join(path);
                replace_file(&path, &json)
                    .with_context(|| format!("Cannot write {}", path.display()))?;
            }
        }
    }
    let components = counted(catalog.components.len(), "component", "components");
    print(&format!(
        "Wrote {components} and {} to {}",
        counted(catalog.docs.len(), "page", "pages"),
        out.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
