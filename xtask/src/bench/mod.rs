//! Benchmarks. Each runs the release binary and its peers side by side, and prints a Markdown table.

mod catalog;
mod design;
mod docs;
pub(crate) mod process;
mod scenarios;
mod search;
mod usage;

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
    /// The usage check, beside tsc
    Usage(usage::Arguments),
    /// The catalog toolset, the usage check and tokens over stdio
    Catalog(catalog::Arguments),
}

pub(crate) fn run(sh: &Shell, benchmark: Option<Benchmark>) -> Result<()> {
    crate::setup::node(sh)?;
    let binary = crate::build_binary(sh, "release")?;
    match benchmark.unwrap_or(Benchmark::Docs(docs::Arguments::default())) {
        Benchmark::Usage(arguments) => usage::run(sh, &binary, arguments),
        Benchmark::Catalog(arguments) => catalog::run(&binary, arguments),
        Benchmark::Design(arguments) => design::run(sh, &binary, arguments),
        Benchmark::Search(arguments) => search::run(sh, &binary, arguments),
        Benchmark::Docs(arguments) => docs::run(sh, &binary, arguments),
        Benchmark::Scenarios(arguments) => scenarios::run(sh, &binary, arguments),
    }
}
