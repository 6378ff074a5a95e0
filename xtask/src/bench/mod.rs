//! Benchmarks. Each runs the release binary and its peers side by side, and prints a Markdown table.

mod browser;
mod design;
mod docs;
mod example;
mod generated;
pub(crate) mod process;
mod project;
mod scenarios;
mod search;
mod soak;
mod tools;
mod usage;
mod verdicts;
mod whole_loop;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use xshell::{Shell, cmd};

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
    /// Every tool through the library, stdio, HTTP and `call`, on three sizes of project
    Tools(tools::Arguments),
    /// The calls, bytes and time of one whole task, beside addon-mcp
    Loop,
    /// Ten minutes of load and faults
    Soak(soak::Arguments),
}

pub(crate) fn run(sh: &Shell, benchmark: Option<Benchmark>, binary: Option<PathBuf>) -> Result<()> {
    crate::setup::node(sh)?;
    let binary = match binary {
        Some(binary) => binary.canonicalize()?,
        None => {
            // The `tools` benchmark looks for its embedder beside the binary.
            cmd!(sh, "cargo build --release -p storybook-mcp-cli -p library-timer").run()?;
            crate::build_binary(sh, "release")?
        }
    };
    match benchmark.unwrap_or(Benchmark::Docs(docs::Arguments::default())) {
        Benchmark::Usage(arguments) => usage::run(sh, &binary, arguments),
        Benchmark::Tools(arguments) => tools::run(sh, &binary, arguments),
        Benchmark::Loop => whole_loop::run(sh, &binary),
        Benchmark::Soak(arguments) => soak::run(sh, &binary, arguments),
        Benchmark::Browser => browser::run(sh, &binary),
        Benchmark::Verdicts => verdicts::run(sh, &binary),
        Benchmark::Design(arguments) => design::run(sh, &binary, arguments),
        Benchmark::Project => project::run(sh, &binary),
        Benchmark::Search(arguments) => search::run(sh, &binary, arguments),
        Benchmark::Docs(arguments) => docs::run(sh, &binary, arguments),
        Benchmark::Scenarios(arguments) => scenarios::run(sh, &binary, arguments),
    }
}
