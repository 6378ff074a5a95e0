//! The `storybook-mcp` command: flags and wiring only.

mod commands;
mod composition;
mod design_log;
mod options;

use std::{io::IsTerminal, process::ExitCode};

use clap::{Parser, Subcommand};
use storybook_mcp::telemetry::Telemetry;
use tracing_subscriber::{filter::Targets, prelude::*};

use options::Options;

// These systems' own allocators are slow with threads. glibc's is nearly as fast, in a quarter less memory.
#[cfg(any(target_env = "musl", windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A tool, check or test reported a failure.
const FAILED: u8 = 1;
/// The command could not do its work at all. Wrong flags get this from clap too.
const COULD_NOT_RUN: u8 = 2;

/// An MCP server for any Storybook: find components, get their true API, check, see and test them.
#[derive(Parser)]
#[command(name = "storybook-mcp", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP over Streamable HTTP, and a built Storybook beside it
    Serve(commands::serve::Arguments),
    /// Serve MCP on standard input and output
    Stdio(commands::scenarios::ApiPort),
    /// Call one tool and print its text
    Call(commands::call::Arguments),
    /// Check JSX and Vue templates for invented, missing and deprecated props and components
    Check(commands::check::Arguments),
    /// Write index.json and manifests, without building Storybook
    Manifest(commands::manifest::Arguments),
    /// Work with recorded test results
    #[command(subcommand)]
    Scenarios(commands::scenarios::Command),
    /// Test stories in a browser: render, play function and accessibility
    Test(commands::test::Arguments),
    /// Connect a coding agent to this project
    Init(commands::init::Arguments),
    /// Say what was found, what is wrong and how to fix it
    Doctor(commands::doctor::Arguments),
    /// Print a shell's completion script
    Completions(commands::completions::Arguments),
    #[command(hide = true)]
    Addon(commands::serve::Arguments),
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        // Clients of @tempad-dev/mcp expect 1 from a hub that cannot start.
        let is_hub = matches!(error.downcast_ref(), Some(addon_mcp::StartError::DesignHub(_)));
        ExitCode::from(if is_hub { FAILED } else { COULD_NOT_RUN })
    })
}

fn run(Cli { command, options }: Cli) -> anyhow::Result<ExitCode> {
    let telemetry =
        if options.no_telemetry { Telemetry::default() } else { Telemetry::from_env()? };
    let levels: Targets =
        std::env::var("RUST_LOG").as_deref().unwrap_or("warn,rmcp=off").parse()?;
    let log = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry()
        .with(log.with_filter(levels))
        .with(design_log::layer()?)
        .with(telemetry.layer())
        .init();

    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let work = match command {
            // It stops by itself on a signal, after the calls that are running.
            Command::Serve(arguments) => return commands::serve::run(arguments, options).await,
            Command::Addon(arguments) => return commands::addon::run(arguments, options).await,
            Command::Init(arguments) => return commands::init::run(arguments, &options),
            Command::Completions(arguments) => return commands::completions::run(arguments),
            Command::Doctor(arguments) => {
                commands::boxed(commands::doctor::run(arguments, options))
            }
            Command::Stdio(api) => commands::boxed(commands::stdio::run(api, options)),
            Command::Scenarios(command) => {
                commands::boxed(commands::scenarios::run(command, options))
            }
            Command::Test(arguments) => commands::boxed(commands::test::run(arguments, options)),
            Command::Manifest(arguments) => {
                commands::boxed(commands::manifest::run(arguments, options))
            }
            Command::Check(arguments) => commands::boxed(commands::check::run(arguments, options)),
            Command::Call(arguments) => commands::boxed(commands::call::run(arguments, options)),
        };
        commands::until_signal(work).await
    });
    // Dropping the tasks stops child processes; a blocked read of standard input is not waited for.
    runtime.shutdown_timeout(std::time::Duration::from_millis(200));
    outcome
}
