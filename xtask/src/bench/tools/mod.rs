//! Every tool through every interface, on a small project, a real one and one ten times its size.

mod calls;
mod interfaces;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use self::{
    calls::{Call, ENVIRONMENTS, RELAYED, about_the_button},
    interfaces::{CommandLine, Interface, Library, OverStdio, over_http},
};
use super::{
    example::{EXAMPLE_COMPONENTS, dev_server, installed_example},
    process::middle,
};

/// A call is repeated for this long, and at most so often.
const TIME_PER_CALL: Duration = Duration::from_millis(250);
const MAX_REPEATS: usize = 201;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A real project in git, with its packages installed and a Button. Test results are written into it
    project: PathBuf,
    /// Time only the tools whose name holds one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

pub(super) fn run(sh: &Shell, binary: &Path, arguments: Arguments) -> Result<()> {
    let (real, only) = (arguments.project.canonicalize()?, &arguments.only);
    let timer = binary.with_file_name("library-timer");
    ensure!(timer.is_file(), "{} is not built", timer.display());
    let hub = sh.create_temp_dir()?;
    sh.set_var("TEMPAD_MCP_RUNTIME_DIR", hub.path().join("run"));
    sh.set_var("TEMPAD_MCP_ASSET_DIR", hub.path().join("assets"));

    let small = installed_example(sh, 0)?;
    table(sh, binary, &timer, "The example", only)?;
    drop(small);
    sh.change_dir(&real);
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let components = table(sh, binary, &timer, &name, only)?;
    let _large = installed_example(sh, (components * 10).saturating_sub(EXAMPLE_COMPONENTS))?;
    table(sh, binary, &timer, "Generated", only).map(drop)
}

/// Prints the times for the project in the current folder, and gives its number of components.
fn table(sh: &Shell, binary: &Path, timer: &Path, name: &str, only: &[String]) -> Result<usize> {
    let manifest = manifest(sh, binary)?;
    let components = manifest["components"].as_object().map_or(0, |all| all.len());
    let mut calls = about_the_button(&manifest)?;
    let _storybook = dev_server(sh)?;
    prepare(sh, binary, &calls)?;
    calls.retain(|call| only.is_empty() || only.iter().any(|part| call.tool.contains(part)));

    let columns = [
        column(Library::start(sh, timer)?, &calls)?,
        column(OverStdio::start(sh, binary)?, &calls)?,
        column(over_http(sh, binary)?, &calls)?,
        column(CommandLine(sh, binary), &calls)?,
    ];
    println!("\n## {name}: {components} components\n");
    println!("| Tool | Library | stdio | HTTP | `call` | Bytes |\n|---|--:|--:|--:|--:|--:|");
    for (row, call) in calls.iter().enumerate() {
        let times = columns.iter().map(|column| two_digits(column[row].0)).join(" | ");
        println!("| `{}` | {times} | {} |", call.tool, columns[1][row].1);
    }
    Ok(components)
}

fn manifest(sh: &Shell, binary: &Path) -> Result<Value> {
    let scratch = sh.create_temp_dir()?;
    let out = scratch.path();
    cmd!(sh, "{binary} manifest --no-refs --out {out}").quiet().ignore_stderr().read()?;
    Ok(serde_json::from_str(&sh.read_file(out.join("manifests/components.json"))?)?)
}

/// Checks that no tool is left out, and records the results and deployments that some tools read.
fn prepare(sh: &Shell, binary: &Path, calls: &[Call]) -> Result<()> {
    let mut server = over_http(sh, binary)?;
    let listed = server.request("tools/list", &json!({}))?;
    for tool in listed["tools"].as_array().context("no tools are listed")? {
        let mut known = calls.iter().map(|call| call.tool).chain(RELAYED);
        ensure!(known.any(|name| tool["name"] == name), "{} has no call to time", tool["name"]);
    }
    server.time(calls.iter().find(|call| call.toolset == "test").context("no test is run")?)?;
    drop(server);
    for environment in ENVIRONMENTS {
        cmd!(sh, "{binary} scenarios record-deployment {environment} --no-refs").quiet().read()?;
    }
    Ok(())
}

/// Each call's median time after a first one, and the size of its text.
fn column(mut interface: impl Interface, calls: &[Call]) -> Result<Vec<(f64, usize)>> {
    let measure = |call| {
        let (_, text) = interface.time(call)?;
        let (started, mut times) = (Instant::now(), Vec::new());
        while times.len() < MAX_REPEATS && started.elapsed() < TIME_PER_CALL {
            times.push(interface.time(call)?.0);
        }
        Ok((middle(times)?, text.len()))
    };
    calls.iter().map(measure).collect()
}

fn two_digits(value: f64) -> String {
    let decimals = (1.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
