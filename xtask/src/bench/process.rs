//! A server under measurement, and a client that adds next to nothing to it.

use std::{
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::{Value, json};

/// An MCP server on loopback. It is stopped when dropped.
pub(crate) struct Server {
    child: Child,
    pub(super) url: String,
    pub(super) launched: Instant,
    agent: ureq::Agent,
}

impl Server {
    /// Starts the command that `make` gives for a free port.
    pub(crate) fn start(make: impl FnOnce(&str) -> Command) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut command = make(&port.to_string());
        let agent = ureq::Agent::config_builder().proxy(None).build().into();
        let launched = Instant::now();
        let child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("starting {command:?}"))?;
        Ok(Self { child, url: format!("http://127.0.0.1:{port}/mcp"), launched, agent })
    }

    /// The `result` of a tool call, which may be a tool error.
    pub(super) fn call(&self, tool: &str, arguments: &Value) -> Result<Value> {
        let request = self
            .agent
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .content_type("application/json");
        let body = request.send(call_message(tool, arguments))?.body_mut().read_to_string()?;
        let last_event = body.lines().rev().find_map(|line| line.strip_prefix("data:"));
        let mut response: Value = serde_json::from_str(last_event.unwrap_or(&body))?;
        ensure!(response["result"].is_object(), "{tool} gave {response}");
        Ok(response["result"].take())
    }

    /// The text of a call that must succeed.
    pub(crate) fn text(&self, tool: &str, arguments: &Value) -> Result<String> {
        let result = self.call(tool, arguments)?;
        let text = result["content"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|block| block["text"].as_str())
            .join("\n");
        ensure!(result["isError"] != true, "{tool} failed: {text}");
        Ok(text)
    }

    /// Calls until the call succeeds, and gives the time since launch.
    pub(crate) fn first_answer(&mut self, tool: &str, arguments: &Value) -> Result<Duration> {
        while let Err(error) = self.text(tool, arguments) {
            if self.child.try_wait()?.is_some()
                || self.launched.elapsed() > Duration::from_secs(120)
            {
                bail!("the server gave no answer: {error:#}");
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(self.launched.elapsed())
    }

    /// The most memory that the process has held, in MB. Linux only.
    pub(super) fn peak_memory(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kibibytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        Ok(kibibytes.context("no VmHWM")? * 1024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Asked to stop, it also stops what it started.
        if cfg!(windows) || Command::new("kill").arg(self.child.id().to_string()).status().is_err()
        {
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}

pub(super) fn call_message(tool: &str, arguments: &Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}).to_string()
}

/// The middle one of `runs` measurements.
pub(super) fn median(runs: usize, measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let values: Vec<f64> = std::iter::repeat_with(measure).take(runs).try_collect()?;
    values.into_iter().sorted_by(f64::total_cmp).nth(runs / 2).context("nothing was measured")
}
