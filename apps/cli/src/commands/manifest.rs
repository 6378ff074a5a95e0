use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use clap::Args;
use storybook_catalog::text::counted;

use super::{Outcome, print};
use crate::Options;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The folder for index.json and manifests/*.json
    #[arg(long, value_name = "DIR")]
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
    for (path, json) in addon.manifest_files().await? {
        let path = out.join(path);
        replace(&path, &json).with_context(|| format!("Cannot write {}", path.display()))?;
    }
    let components = counted(catalog.components.len(), "component", "components");
    print(&format!(
        "Wrote {components} and {} to {}",
        counted(catalog.docs.len(), "page", "pages"),
        out.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// A server that reads the folder sees the old file or the new one, never a part.
fn replace(path: &Path, content: &str) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Made like any other file, since a temporary one would be unreadable to a web server's user.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(content.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
