//! Chores: `cargo xtask --help`.

mod bench;
mod changeset;
mod check;
mod dist;
mod fuzz;
mod reference;
mod rehearse;
mod setup;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

/// Chores for this repository.
#[derive(Parser)]
enum Task {
    /// Install what the tests need, then run every check and every test
    Test {
        /// Skip the checks, and run only the tests whose name holds this
        filter: Option<String>,
    },
    /// Formatting, lints, types, licences, unused dependencies, and whether generated docs are current
    Check,
    /// Install Node, Chromium and the packages that tests use
    Setup,
    /// Write docs/tools.md from the tools themselves
    Reference,
    /// Describe a change for the changelog
    Changeset {
        /// How it changes the version
        bump: changeset::Bump,
        /// What changes for users
        summary: String,
    },
    /// Apply the changesets: raise the version and write CHANGELOG.md
    Version,
    /// Write this platform's npm tarballs
    Dist(dist::Arguments),
    /// Install what a release would publish, outside the checkout, and use it
    Rehearse { channel: rehearse::Channel },
    /// Measure the release binary beside its peers
    Bench {
        #[command(subcommand)]
        benchmark: Option<bench::Benchmark>,
        /// Measure this binary instead of building one
        #[arg(long, global = true)]
        binary: Option<PathBuf>,
    },
    /// Feed the readers and encoders random input
    Fuzz(fuzz::Arguments),
    /// Run a command with the tools of `setup` on its PATH
    Exec {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<String>,
    },
}

fn main() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    sh.set_var("STORYBOOK_DISABLE_TELEMETRY", "1");
    match Task::parse() {
        Task::Test { filter } => {
            setup::everything(&sh)?;
            if filter.is_none() {
                check::everything(&sh)?;
            }
            Ok(cmd!(sh, "cargo test --workspace --no-fail-fast {filter...}").run()?)
        }
        Task::Check => setup::everything(&sh).and_then(|()| check::everything(&sh)),
        Task::Setup => setup::everything(&sh),
        Task::Reference => reference::write(&sh),
        Task::Changeset { bump, summary } => changeset::add(&sh, bump, &summary),
        Task::Version => changeset::apply(&sh),
        Task::Dist(arguments) => dist::run(&sh, arguments),
        Task::Rehearse { channel } => rehearse::run(&sh, channel),
        Task::Bench { benchmark, binary } => bench::run(&sh, benchmark, binary),
        Task::Fuzz(arguments) => fuzz::run(&sh, arguments),
        Task::Exec { command } => {
            setup::everything(&sh)?;
            Ok(sh.cmd(&command[0]).args(&command[1..]).run()?)
        }
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// The files that git tracks, or would, whose name is `name`.
fn files_named(sh: &Shell, name: &str) -> Result<Vec<PathBuf>> {
    let pattern = format!(":(glob)**/{name}");
    let files =
        cmd!(sh, "git ls-files -z --cached --others --exclude-standard {pattern}").read()?;
    Ok(files.split_terminator('\0').map(|file| root().join(file)).collect())
}

/// Builds the `storybook-mcp` binary and gives its path.
fn build_binary(sh: &Shell, profile: &str) -> Result<PathBuf> {
    let messages = cmd!(sh, "cargo build --quiet --profile {profile} --bin storybook-mcp --message-format json-render-diagnostics").read()?;
    let executable = |line: &str| {
        Some(PathBuf::from(
            serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?,
        ))
    };
    messages
        .lines()
        .rev()
        .find_map(executable)
        .ok_or_else(|| anyhow::anyhow!("cargo built no binary"))
}
