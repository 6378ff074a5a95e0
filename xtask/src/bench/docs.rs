//! `get-documentation` on published manifests, beside `@storybook/mcp` holding them in memory.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::process::{Server, call_message, median};
use crate::{root, setup};

const PEER: &str = "xtask/bench/docs";

#[derive(Args, Default)]
pub(crate) struct Arguments {
    /// Built Storybooks with manifests. By default, those that our own `manifest` writes for the example
    folders: Vec<PathBuf>,
}

struct Figures {
    first_answer: f64,
    per_second: f64,
    memory: f64,
    list: f64,
    page: f64,
}

pub(super) fn run(sh: &Shell, binary: &Path, Arguments { mut folders }: Arguments) -> Result<()> {
    setup::debian(sh, "wrk", "wrk")?;
    setup::npm_packages(sh, &root().join(PEER))?;
    let scratch = sh.create_temp_dir()?;
    if folders.is_empty() {
        let example = scratch.path().join("example");
        cmd!(sh, "{binary} manifest --source apps/internal-storybook --out {example}").run()?;
        folders.push(example);
    }

    println!(
        "| Storybook | Measure | @storybook/mcp | storybook-mcp | Ratio |\n|---|---|--:|--:|--:|"
    );
    for folder in folders {
        let folder =
            folder.canonicalize().with_context(|| format!("opening {}", folder.display()))?;
        let manifest: Value =
            serde_json::from_str(&sh.read_file(folder.join("manifests/components.json"))?)?;
        let ids = manifest["components"]
            .as_object()
            .context("the manifest has no components")?
            .keys()
            .cloned()
            .collect_vec();
        let bodies = scratch.path().join("bodies");
        sh.write_file(
            &bodies,
            ids.iter().map(|id| call_message("docs-show", &json!({"id": id}))).join("\n"),
        )?;

        let theirs = measure(sh, &ids, &bodies, |port| {
            cmd!(sh, "node {PEER}/peer.mjs {folder} {port}").into()
        })?;
        let ours = measure(sh, &ids, &bodies, |port| {
            cmd!(sh, "{binary} serve --source {folder} --port {port}").into()
        })?;
        let name = format!(
            "{} ({} components)",
            folder.file_name().unwrap_or_default().display(),
            ids.len()
        );
        for (measure, theirs, ours, more_is_better) in [
            ("Requests/s", theirs.per_second, ours.per_second, true),
            ("Launch to first answer, ms", theirs.first_answer, ours.first_answer, false),
            ("Peak memory, MB", theirs.memory, ours.memory, false),
            ("First page of the list, bytes", theirs.list, ours.list, false),
            ("Mean reply, bytes", theirs.page, ours.page, false),
        ] {
            let ratio = if more_is_better { ours / theirs } else { theirs / ours };
            println!("| {name} | {measure} | {theirs:.0} | {ours:.0} | {ratio:.1}x |");
        }
    }
    Ok(())
}

fn measure(
    sh: &Shell,
    ids: &[String],
    bodies: &Path,
    command: impl Fn(&str) -> Command,
) -> Result<Figures> {
    let first = json!({"id": ids[0]});
    let first_answer = median(5, || {
        Ok(Server::start(&command)?.first_answer("docs-show", &first)?.as_secs_f64() * 1e3)
    })?;
    let mut server = Server::start(&command)?;
    server.first_answer("docs-show", &first)?;
    // This also shows that every request of the load gets a real answer.
    let pages: Vec<String> =
        ids.iter().map(|id| server.text("docs-show", &json!({"id": id}))).try_collect()?;
    let url = &server.url;
    let per_second = median(3, || {
        let report = cmd!(sh, "wrk --threads 1 --connections 16 --duration 3s --timeout 10s --script {PEER}/post.lua {url} -- {bodies}").read()?;
        ensure!(
            !report.contains("Non-2xx") && !report.contains("Socket errors"),
            "requests failed:\n{report}"
        );
        report
            .lines()
            .find_map(|line| line.strip_prefix("Requests/sec:")?.trim().parse().ok())
            .context("wrk gave no rate")
    })?;
    Ok(Figures {
        first_answer,
        per_second,
        list: server.text("docs-list", &json!({}))?.len() as f64,
        page: pages.iter().map(String::len).sum::<usize>() as f64 / pages.len() as f64,
        memory: server.peak_memory()?,
    })
}
