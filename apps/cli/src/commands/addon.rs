//! `serve` as the npm package starts it inside `storybook dev`.

use std::{io, process::ExitCode};

use addon_mcp::Ref;
use anyhow::Context;
use serde::Deserialize;

use super::{Outcome, serve};
use crate::Options;

/// What only a running Storybook knows: the first line of standard input.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Handover {
    refs: Vec<Ref>,
    /// As `--source-header` takes them. On the command line, other users could read them.
    headers: Vec<String>,
}

pub(crate) async fn run(arguments: serve::Arguments, mut options: Options) -> Outcome {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let handover: Handover =
        serde_json::from_str(&line).context("Cannot read what Storybook handed over")?;
    options.composition.refs = Some(handover.refs);
    options.composition.source_header.extend(handover.headers);

    // The pipe closes however Storybook ends, even when it is killed.
    let storybook_ended =
        tokio::task::spawn_blocking(|| io::copy(&mut io::stdin(), &mut io::sink()));
    tokio::select! {
        outcome = serve::run(arguments, options) => outcome,
        _ = storybook_ended => Ok(ExitCode::SUCCESS),
    }
}
