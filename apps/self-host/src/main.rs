//! The library over manifests on S3, as a plain server or on AWS Lambda.

mod lambda;
mod routes;
mod server;
mod settings;
mod shelf;
mod usage;

use std::sync::Arc;

use clap::Parser;
use storybook_mcp::telemetry::Telemetry;
use tracing_subscriber::{filter::Targets, prelude::*};

use settings::Settings;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFAULT_LOG: &str = "warn,rmcp=off,storybook_mcp_self_host=info";

fn main() -> anyhow::Result<()> {
    let settings = Settings::parse();
    let telemetry = Arc::new(Telemetry::from_env()?);
    let levels: Targets = std::env::var("RUST_LOG").as_deref().unwrap_or(DEFAULT_LOG).parse()?;
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(false);
    tracing_subscriber::registry().with(log.with_filter(levels)).with(telemetry.layer()).init();

    let runtime = tokio::runtime::Runtime::new()?;
    if std::env::var_os("AWS_LAMBDA_RUNTIME_API").is_some() {
        runtime.block_on(lambda::run(settings, &telemetry))
    } else {
        runtime.block_on(server::run(settings))
    }
}
