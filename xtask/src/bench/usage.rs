//! `check` beside `tsc --noEmit`, and the share of planted mistakes that it catches.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde_json::Value;
use xshell::{Cmd, Shell, cmd};

use super::process::median;
use crate::{root, setup};

const PEERS: &str = "xtask/bench/checks";

#[derive(Args)]
pub(crate) struct Arguments {
    /// A project with its packages installed
    #[arg(default_value = "apps/internal-storybook")]
    project: PathBuf,
    /// From the project. Its folder is what both tools check
    #[arg(long, default_value = "tsconfig.json")]
    tsconfig: PathBuf,
    /// Count planted mistakes in a copy, instead of timing
    #[arg(long)]
    plant: bool,
    /// With --plant, also check against these published manifests
    #[arg(long, value_name = "FOLDER")]
    manifests: Option<PathBuf>,
}

pub(super) fn run(sh: &Shell, binary: &Path, arguments: Arguments) -> Result<()> {
    setup::npm_packages(sh, &root().join(PEERS))?;
    let project = arguments.project.canonicalize().context("opening the project")?;
    if arguments.plant {
        plant(sh, binary, &project, &arguments)
    } else {
        time(sh, binary, &project, &arguments.tsconfig)
    }
}

fn time(sh: &Shell, binary: &Path, project: &Path, tsconfig: &Path) -> Result<()> {
    let tsconfig = project.join(tsconfig);
    let folder = tsconfig.parent().context("a file has a folder")?;
    let seconds = |runs, command: Cmd<'_>| {
        let command = command.quiet().ignore_status();
        median(runs, || {
            let start = Instant::now();
            let output = command.output()?.stdout;
            // After an error in its options, tsc checks nothing.
            ensure!(!output.starts_with(b"error TS"), "{}", String::from_utf8_lossy(&output));
            Ok(start.elapsed().as_secs_f64())
        })
    };
    let check = || cmd!(sh, "{binary} check --source {project} {folder}");
    let log = check().ignore_status().ignore_stdout().read_stderr()?;
    let ours = seconds(7, check())?;
    println!(
        "{}\n\n| Tool | Seconds | Ratio |\n|---|--:|--:|",
        log.lines().last().unwrap_or_default()
    );
    println!("| storybook-mcp check | {ours:.3} | |");
    for version in ["5", "7"] {
        let tsc = root().join(PEERS).join(format!("node_modules/typescript-{version}/bin/tsc"));
        let theirs = seconds(
            1,
            cmd!(
                sh,
                "node {tsc} --noEmit --incremental false --composite false --project {tsconfig}"
            ),
        )?;
        println!("| TypeScript {version} | {theirs:.2} | {:.0}x |", theirs / ours);
    }
    Ok(())
}

fn plant(sh: &Shell, binary: &Path, original: &Path, arguments: &Arguments) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let folder = scratch.path().canonicalize()?;
    let (project, own_manifests, empty) =
        (folder.join("project"), folder.join("manifests"), sh.create_dir(folder.join("empty"))?);
    cmd!(sh, "cp -a {original} {project}").quiet().run()?;
    cmd!(sh, "{binary} manifest --source {project} --out {own_manifests}").quiet().output()?;
    let mut sources = vec![("Source", project.clone()), ("Our manifest", own_manifests)];
    sources.extend(
        arguments
            .manifests
            .as_deref()
            .map(Path::canonicalize)
            .transpose()?
            .map(|it| ("Published manifest", it)),
    );

    let tsconfig = project.join(&arguments.tsconfig);
    let checked = tsconfig.parent().context("a file has a folder")?;
    // From an empty folder, a check against manifests can follow no import on disk.
    let errors = |source: &Path| -> Result<Vec<Value>> {
        let _elsewhere = sh.push_dir(&empty);
        let json = cmd!(sh, "{binary} check --json --source {source} {checked}")
            .ignore_status()
            .ignore_stderr()
            .read()?;
        Ok(serde_json::from_str::<Vec<Value>>(&json)?
            .into_iter()
            .filter(|it| it["severity"] == "error")
            .collect())
    };
    let before: Vec<_> = sources.iter().map(|(_, source)| errors(source)).try_collect()?;
    let planted: Vec<Value> =
        serde_json::from_str(&cmd!(sh, "node {PEERS}/plant.mjs {tsconfig}").read()?)?;
    let after: Vec<_> = sources.iter().map(|(_, source)| errors(source)).try_collect()?;

    let mut kinds = BTreeMap::<&str, Vec<&Value>>::new();
    planted
        .iter()
        .for_each(|it| kinds.entry(it["kind"].as_str().unwrap_or_default()).or_default().push(it));
    println!(
        "| Caught | Planted | {} |\n|---|--:|{}",
        sources.iter().map(|(name, _)| name).join(" | "),
        "--:|".repeat(sources.len())
    );
    for (kind, mistakes) in kinds.into_iter().chain([("All", planted.iter().collect())]) {
        let caught = |errors: &Vec<Value>| {
            mistakes.iter().filter(|it| errors.iter().any(|error| is_within(error, it))).count()
        };
        println!("| {kind} | {} | {} |", mistakes.len(), after.iter().map(caught).join(" | "));
    }
    println!("| Errors before planting | | {} |", before.iter().map(Vec::len).join(" | "));
    Ok(())
}

fn is_within(error: &Value, mistake: &Value) -> bool {
    let place = |key: &str| (mistake[key][0].as_u64(), mistake[key][1].as_u64());
    error["file"] == mistake["file"]
        && (place("start")..place("end"))
            .contains(&(error["line"].as_u64(), error["column"].as_u64()))
}
