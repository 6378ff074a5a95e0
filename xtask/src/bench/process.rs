//! A server under measurement, and a client that adds next to nothing to it.

use std::{
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::{Value, json};

/// A server that takes longer to start or to answer is taken to hang.
const PATIENCE: Duration = Duration::from_secs(180);

/// An MCP server on loopback. It is stopped when dropped.
pub(crate) struct Server {
    child: Child,
    pub(super) url: String,
    launched: Instant,
    agent: ureq::Agent,
}

impl Server {
    /// Starts the command that `make` gives for a free port.
    pub(crate) fn start(make: impl FnOnce(&str) -> Command) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut command = make(&port.to_string());
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .timeout_recv_response(Some(PATIENCE))
            .timeout_recv_body(Some(PATIENCE))
            .max_idle_connections(128)
            .max_idle_connections_per_host(128);
        let launched = Instant::now();
        let child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("starting {command:?}"))?;
        let url = format!("http://127.0.0.1:{port}/mcp");
        Ok(Self { child, url, launched, agent: agent.build().into() })
    }

    pub(super) fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// The `result` of a request.
    pub(super) fn request(&self, method: &str, params: &Value) -> Result<Value> {
        let request = self
            .agent
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .content_type("application/json");
        let body = request.send(message(method, params))?.body_mut().read_to_string()?;
        let last_event = body.lines().rev().find_map(|line| line.strip_prefix("data:"));
        let mut response: Value = serde_json::from_str(last_event.unwrap_or(&body))?;
        ensure!(response["result"].is_object(), "{method} {params} gave {response}");
        Ok(response["result"].take())
    }

    /// The `result` of a tool call, which may be a tool error.
    pub(super) fn call(&self, tool: &str, arguments: &Value) -> Result<Value> {
        self.request("tools/call", &json!({"name": tool, "arguments": arguments}))
    }

    /// The text of a call that must succeed.
    pub(crate) fn text(&self, tool: &str, arguments: &Value) -> Result<String> {
        let result = self.call(tool, arguments)?;
        let text = text_of(&result);
        ensure!(result["isError"] != true, "{tool} failed: {text}");
        Ok(text)
    }

    /// Calls until the call succeeds, and gives the time since launch.
    pub(crate) fn first_answer(&mut self, tool: &str, arguments: &Value) -> Result<Duration> {
        self.retry(|server| server.text(tool, arguments))?;
        Ok(self.launched.elapsed())
    }

    /// Waits until it answers MCP requests.
    pub(super) fn listening(mut self) -> Result<Self> {
        self.retry(|server| server.request("ping", &json!({})))?;
        Ok(self)
    }

    /// Waits until it serves a page beside its endpoint.
    pub(super) fn serving(mut self, page: &str) -> Result<Self> {
        let url = self.url.replace("/mcp", &format!("/{page}"));
        self.retry(|server| Ok(server.agent.get(&url).call()?))?;
        Ok(self)
    }

    fn retry<T>(&mut self, attempt: impl Fn(&Self) -> Result<T>) -> Result<()> {
        while let Err(error) = attempt(self) {
            if self.child.try_wait()?.is_some() || self.launched.elapsed() > PATIENCE {
                bail!("the server gave no answer: {error:#}");
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// The most memory that the process has held, in MB. Linux only.
    pub(super) fn peak_memory(&self) -> Result<f64> {
        memory(self.child.id(), "VmHWM:")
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

/// A line of a process's status, in MB. Linux only.
pub(super) fn memory(process: u32, line: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let kibibytes = status
        .lines()
        .find_map(|it| it.strip_prefix(line)?.trim_end_matches("kB").trim().parse::<f64>().ok());
    Ok(kibibytes.with_context(|| format!("no {line}"))? * 1024.0 / 1e6)
}

pub(super) fn message(method: &str, params: &Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

pub(super) fn call_message(tool: &str, arguments: &Value) -> String {
    message("tools/call", &json!({"name": tool, "arguments": arguments}))
}

/// The parameters of `initialize`.
pub(super) fn hello() -> Value {
    json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}})
}

/// The text blocks of a tool's result.
pub(super) fn text_of(result: &Value) -> String {
    let blocks = result["content"].as_array().into_iter().flatten();
    blocks.filter_map(|block| block["text"].as_str()).join("\n")
}

pub(super) fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// The middle one of `runs` measurements.
pub(super) fn median(runs: usize, measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    middle(std::iter::repeat_with(measure).take(runs).try_collect()?)
}

pub(super) fn middle(mut values: Vec<f64>) -> Result<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().context("nothing was measured")
}
