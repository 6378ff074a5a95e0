//! Benchmarks. Each runs the release binary and its peers side by side, and prints a Markdown table.

mod browser;
mod catalog;
mod design;
mod docs;
mod large_project;
pub(crate) mod process;
mod project;
mod scenarios;
mod search;
mod usage;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use xshell::Shell;

#[derive(Subcommand)]
pub(crate) enum Benchmark {
    /// Published manifests, beside @storybook/mcp (the default)
    Docs(docs::Arguments),
    /// Documentation from a project's source, beside addon-mcp
    Project,
    /// How often search finds the right component
    Search(search::Arguments),
    /// Scenario queries, beside reading and parsing the report in Node
    Scenarios(scenarios::Arguments),
    /// Story tests, beside addon-mcp and Vitest
    Browser,
    /// Whether each story's verdict is addon-vitest's
    Verdicts,
    /// The design hub's latency and memory
    Design(design::Arguments),
    /// The usage check, beside tsc
    Usage(usage::Arguments),
    /// The catalog toolset, the usage check and tokens over stdio
    Catalog(catalog::Arguments),
}

pub(crate) fn run(sh: &Shell, benchmark: Option<Benchmark>, binary: Option<PathBuf>) -> Result<()> {
    crate::setup::node(sh)?;
    let binary = match binary {
        Some(binary) => binary.canonicalize()?,
        None => crate::build_binary(sh, "release")?,
    };
    match benchmark.unwrap_or(Benchmark::Docs(docs::Arguments::default())) {
        Benchmark::Usage(arguments) => usage::run(sh, &binary, arguments),
        Benchmark::Catalog(arguments) => catalog::run(&binary, arguments),
        Benchmark::Browser => browser::speed(sh, &binary),
        Benchmark::Verdicts => browser::verdicts(sh, &binary),
        Benchmark::Design(arguments) => design::run(sh, &binary, arguments),
        Benchmark::Project => project::run(sh, &binary),
        Benchmark::Search(arguments) => search::run(sh, &binary, arguments),
        Benchmark::Docs(arguments) => docs::run(sh, &binary, arguments),
        Benchmark::Scenarios(arguments) => scenarios::run(sh, &binary, arguments),
    }
}
