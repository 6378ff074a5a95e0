//! How often `search-documentation` has a right component among its first three hits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::process::Server;

const NEEDS: &str = "xtask/bench/search";

#[derive(Args)]
pub(crate) struct Arguments {
    /// Projects or built Storybooks, each as NAME=FOLDER, where xtask/bench/search has NAME.json
    #[arg(required = true)]
    libraries: Vec<String>,
}

pub(super) fn run(sh: &Shell, binary: &Path, arguments: Arguments) -> Result<()> {
    println!("| Library | Needs | Right first | Right in the top 3 |\n|---|--:|--:|--:|");
    for library in arguments.libraries {
        let (name, folder) = library.split_once('=').context("expected NAME=FOLDER")?;
        let needs: Vec<Value> = serde_json::from_str(
            &sh.read_file(PathBuf::from(NEEDS).join(format!("{name}.json")))?,
        )?;
        let mut server = Server::start(|port| {
            cmd!(sh, "{binary} serve --no-refs --toolsets docs --source {folder} --port {port}")
                .into()
        })?;
        server.first_answer("docs-list", &json!({}))?;
        let rank = |need: &Value| -> Result<Option<usize>> {
            let hits = server
                .text("search-documentation", &json!({"query": need["query"], "limit": 3}))?;
            let right = need["right"]
                .as_array()
                .context("a need has no `right`")?
                .iter()
                .filter_map(Value::as_str)
                .collect_vec();
            Ok(hits
                .lines()
                .filter(|line| line.starts_with("- "))
                .position(|hit| right.iter().any(|id| hit.contains(&format!(" ({id})")))))
        };
        let ranks: Vec<_> = needs.iter().map(rank).try_collect()?;
        let first = ranks.iter().filter(|rank| **rank == Some(0)).count();
        println!("| {name} | {} | {first} | {} |", needs.len(), ranks.iter().flatten().count());
    }
    Ok(())
}
