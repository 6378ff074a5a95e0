//! Benchmarks. Each runs the release binary and its peers side by side, and prints a Markdown table.

mod docs;
mod process;

use anyhow::Result;
use clap::Subcommand;
use xshell::Shell;

#[derive(Subcommand)]
pub(crate) enum Benchmark {
    /// Published manifests, beside @storybook/mcp (the default)
    Docs(docs::Arguments),
}

pub(crate) fn run(sh: &Shell, benchmark: Option<Benchmark>) -> Result<()> {
    crate::setup::node(sh)?;
    let binary = crate::build_binary(sh, "release")?;
    match benchmark.unwrap_or(Benchmark::Docs(docs::Arguments::default())) {
        Benchmark::Docs(arguments) => docs::run(sh, &binary, arguments),
    }
}
