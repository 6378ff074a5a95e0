//! Benchmarks. Each runs the release binary and its peers side by side, and prints a Markdown table.

mod design;
mod docs;
pub(crate) mod process;
mod scenarios;
mod search;

use anyhow::Result;
use clap::Subcommand;
use xshell::Shell;

#[derive(Subcommand)]
pub(crate) enum Benchmark {
    /// Published manifests, beside @storybook/mcp (the default)
    Docs(docs::Arguments),
    /// How often search finds the right component
    Search(search::Arguments),
    /// Scenario queries, beside reading and parsing the report in Node
    Scenarios(scenarios::Arguments),
    /// The design hub's latency and memory
    Design(design::Arguments),
}

pub(crate) fn run(sh: &Shell, benchmark: Option<Benchmark>) -> Result<()> {
    crate::setup::node(sh)?;
    let binary = crate::build_binary(sh, "release")?;
    match benchmark.unwrap_or(Benchmark::Docs(docs::Arguments::default())) {
        Benchmark::Design(arguments) => design::run(sh, &binary, arguments),
        Benchmark::Search(arguments) => search::run(sh, &binary, arguments),
        Benchmark::Docs(arguments) => docs::run(sh, &binary, arguments),
        Benchmark::Scenarios(arguments) => scenarios::run(sh, &binary, arguments),
    }
}
