use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;

use super::{Outcome, exit_code, print};
use crate::Options;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Files, or folders to search for .tsx, .jsx, .js and .vue files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print an array of {file, line, column, severity, component, prop, message}
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(Arguments { paths, json }: Arguments, options: Options) -> Outcome {
    let addon = options.start().await?;
    let (report, notes) =
        addon.server().check_paths(paths).await.map_err(|error| anyhow!("{error}"))?;
    if json {
        print(&serde_json::to_string_pretty(&report.problems)?)?;
    } else {
        report.problems.iter().try_for_each(|problem| print(&problem.to_string()))?;
    }
    for line in notes
        .into_iter()
        .chain([report.not_checked(), report.summary()])
        .filter(|line| !line.is_empty())
    {
        eprintln!("{line}");
    }
    Ok(exit_code(report.errors() > 0))
}
