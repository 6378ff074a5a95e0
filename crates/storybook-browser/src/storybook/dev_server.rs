//! Starts the project's own `storybook dev`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;
use url::Url;

use super::{Project, local_url, serves_preview};
use crate::process::Child;
use crate::{Error, Result};

const START_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) struct DevServer {
    pub(super) url: Url,
    pub(super) process: Child,
}

impl DevServer {
    /// Starts the server on a free port. It answers only after [`Self::wait_until_ready`].
    pub(super) fn spawn(project: &Project) -> Result<Self> {
        let script = storybook_script(project)
            .ok_or_else(|| Error::StorybookNotInstalled(project.dir.clone()))?;
        let node = which::which("node")
            .map_err(|_| Error::StorybookStart("Node.js is not on PATH.".into()))?;
        let address: SocketAddr = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        tracing::info!("starting Storybook on port {}", address.port());
        let process = Child::spawn(node, |command, _| {
            command
                .arg(script)
                .args(["dev", "--ci", "--quiet", "--disable-telemetry", "--no-version-updates"])
                .args([
                    "--host",
                    "127.0.0.1",
                    "--port",
                    &address.port().to_string(),
                    "--config-dir",
                ])
                .arg(&project.config_dir)
                .current_dir(&project.dir)
                .env("NO_COLOR", "1");
        })?;
        Ok(Self { url: local_url(address), process })
    }

    pub(super) async fn wait_until_ready(&mut self, http: &reqwest::Client) -> bool {
        let started = Instant::now();
        while !self.process.has_exited() && started.elapsed() < START_TIMEOUT {
            if serves_preview(http, &self.url).await {
                return true;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        false
    }
}

/// The file behind the `storybook` command. Running it with Node needs no shell and no package manager.
fn storybook_script(project: &Project) -> Option<PathBuf> {
    let manifest = project.installed_file("storybook/package.json")?;
    let package: Value = serde_json::from_slice(&std::fs::read(&manifest).ok()?).ok()?;
    let bin = package["bin"].as_str().or(package["bin"]["storybook"].as_str())?;
    Some(manifest.with_file_name(bin))
}
