use std::{net::IpAddr, process::ExitCode};

use addon_mcp::{Addon, story_report::NewDeployment};
use anyhow::Context;
use clap::{Args, Subcommand};
use tokio::net::TcpListener;

use super::{Outcome, print};
use crate::Options;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Add the current test results to the deployment ledger
    RecordDeployment {
        /// Where they were deployed, such as staging
        #[arg(value_name = "ENV")]
        environment: String,
        /// The release's tag
        #[arg(long)]
        tag: Option<String>,
        /// The commit, if not the report's
        #[arg(long)]
        sha: Option<String>,
        /// A StoryReport or raw run, from the project's root
        #[arg(long, value_name = "PATH")]
        report: Option<String>,
        /// The ledger, in place of .executable-stories/deployments.json
        #[arg(long, value_name = "PATH")]
        ledger: Option<String>,
    },
}

pub(crate) async fn run(command: Command, options: Options) -> Outcome {
    let Command::RecordDeployment { environment, tag, sha, report, ledger } = command;
    let deployment = NewDeployment { environment: environment.clone(), tag, sha, report, ledger };
    let addon = options.start().await?;
    let scenarios = addon.scenarios().context("The scenarios toolset is ruled out")?;
    let recorded =
        scenarios.blocking(move |scenarios| scenarios.record_deployment(&deployment)).await?;
    print(&format!(
        "Recorded {environment} in {}. Scenarios: {}, failing: {}.",
        recorded.ledger, recorded.scenarios, recorded.failed
    ))?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Args)]
pub(crate) struct ApiPort {
    /// Also serve the scenarios HTTP API at the root of this port; 0 takes a free one
    #[arg(long, value_name = "PORT")]
    scenarios_port: Option<u16>,
}

impl ApiPort {
    /// Serves in the background until the process ends, if a port was given.
    pub(crate) async fn serve(&self, addon: &Addon, host: IpAddr) -> anyhow::Result<()> {
        let Some(port) = self.scenarios_port else { return Ok(()) };
        let api = addon.scenarios_api().context("--scenarios-port cannot be used with --public")?;
        let listener = TcpListener::bind((host, port)).await.with_context(|| {
            format!("Cannot listen on port {port}; choose another with --scenarios-port")
        })?;
        eprintln!("Serving the scenarios API at http://{}", listener.local_addr()?);
        tokio::spawn(axum::serve(listener, api).into_future());
        Ok(())
    }
}
