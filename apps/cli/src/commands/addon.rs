//! `serve` as the npm package starts it inside `storybook dev`.

use std::{
    io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use addon_mcp::{
    Ref,
    storybook_source::{Location, StorySpecifier},
};
use anyhow::Context;
use serde::Deserialize;

use super::{Outcome, serve};
use crate::Options;

/// What only a running Storybook knows: the first line of standard input.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Handover {
    config_dir: PathBuf,
    stories: Vec<Stories>,
    refs: Vec<Ref>,
    /// As `--source-header` takes them. On the command line, other users could read them.
    headers: Vec<String>,
}

/// One entry of `stories`, in either of Storybook's forms.
#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Stories {
    Glob(String),
    Folder { directory: String, files: Option<String>, title_prefix: Option<String> },
}

impl Stories {
    fn into_specifier(self, config_dir: &Path) -> StorySpecifier {
        let (directory, files, title_prefix) = match self {
            Self::Glob(glob) => return StorySpecifier::parse(&glob, config_dir),
            Self::Folder { directory, files, title_prefix } => (directory, files, title_prefix),
        };
        StorySpecifier {
            directory: directory.into(),
            files: files.unwrap_or_else(|| StorySpecifier::parse(".", config_dir).files),
            title_prefix: title_prefix.unwrap_or_default(),
        }
    }
}

pub(crate) async fn run(arguments: serve::Arguments, mut options: Options) -> Outcome {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let handover: Handover =
        serde_json::from_str(&line).context("Cannot read what Storybook handed over")?;
    let location = Location {
        root: dunce::canonicalize(".")?,
        config_dir: dunce::canonicalize(handover.config_dir)?,
    };
    let stories = handover
        .stories
        .into_iter()
        .map(|stories| stories.into_specifier(&location.config_dir))
        .collect();
    options.project = Some((location, stories));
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
