//! Bare MCP clients for both transports.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio as Pipe},
    sync::Mutex,
    time::Duration,
};

use itertools::Itertools;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};

/// A tool's result.
#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) is_error: bool,
    pub(crate) result: Value,
}

pub(crate) trait Mcp {
    /// The whole JSON-RPC response.
    fn request(&self, method: &str, params: Value) -> Value;

    fn call(&self, tool: &str, arguments: Value) -> Answer {
        let response = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let result = response.get("result").unwrap_or_else(|| panic!("{response}")).clone();
        let text = result["content"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|block| block["text"].as_str())
            .join("\n");
        Answer { text, is_error: result["isError"] == true, result }
    }

    /// The text of a call that must succeed.
    fn text(&self, tool: &str, arguments: Value) -> String {
        let answer = self.call(tool, arguments);
        assert!(!answer.is_error, "{tool} failed: {}", answer.text);
        answer.text
    }

    /// The text of a call that must fail.
    fn error(&self, tool: &str, arguments: Value) -> String {
        let answer = self.call(tool, arguments);
        assert!(answer.is_error, "{tool} did not fail: {}", answer.text);
        answer.text
    }

    fn tool_names(&self) -> Vec<String> {
        let response = self.request("tools/list", json!({}));
        response["result"]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }
}

fn message(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

/// `storybook-mcp serve` on a free port. It is stopped when dropped.
pub(crate) struct Served {
    pub(crate) child: Child,
    /// The endpoint, such as `http://127.0.0.1:40000/mcp`.
    pub(crate) url: String,
    /// Sent with every message.
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) http: Client,
    /// What it logged until it was ready.
    pub(crate) startup: Vec<String>,
}

impl Served {
    /// `command` is the binary with any common options.
    pub(crate) fn start(command: &mut Command) -> Self {
        Self::start_with(command, &[])
    }

    /// With options of `serve` itself.
    pub(crate) fn start_with(command: &mut Command, options: &[&str]) -> Self {
        Self::spawn(command.args(["serve", "--port", "0"]).args(options))
    }

    /// Any command that says where it serves.
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut child = command.stderr(Pipe::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok)
            .inspect(|line| eprintln!("{line}"));
        let mut startup = Vec::new();
        let url = log
            .by_ref()
            .inspect(|line| startup.push(line.clone()))
            .find_map(|line| line.strip_prefix("Serving MCP at ").map(str::to_owned))
            .expect("the server did not start");
        std::thread::spawn(move || log.for_each(drop));
        let http = Client::builder().no_proxy().timeout(Duration::from_secs(300)).build().unwrap();
        Self { child, url, headers: Vec::new(), http, startup }
    }

    /// The URL of another path on the same port.
    pub(crate) fn at(&self, path: &str) -> String {
        format!("{}{path}", self.url.splitn(4, '/').take(3).join("/"))
    }

    pub(crate) fn post(&self) -> RequestBuilder {
        let request =
            self.http.post(&self.url).header("accept", "application/json, text/event-stream");
        self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }
}

impl Mcp for Served {
    fn request(&self, method: &str, params: Value) -> Value {
        let body = self.post().json(&message(method, params)).send().unwrap().text().unwrap();
        let last_event = body.lines().rev().find_map(|line| line.strip_prefix("data:"));
        serde_json::from_str(last_event.unwrap_or(&body))
            .unwrap_or_else(|_| panic!("not JSON: {body}"))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Asked to stop, it also stops what it started.
        if self.child.try_wait().is_ok_and(|status| status.is_none())
            && Command::new("kill").arg(self.child.id().to_string()).status().is_err()
        {
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}

/// `storybook-mcp stdio`, initialized. Its input is closed when it is dropped.
pub(crate) struct Stdio {
    pub(crate) child: Child,
    output: Mutex<BufReader<ChildStdout>>,
}

impl Stdio {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child =
            command.arg("stdio").stdin(Pipe::piped()).stdout(Pipe::piped()).spawn().unwrap();
        let output = Mutex::new(BufReader::new(child.stdout.take().unwrap()));
        let client = Self { child, output };
        client.request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        client
    }

    pub(crate) fn send(&self, line: &str) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The next message, which may be a notification.
    pub(crate) fn receive(&self) -> Value {
        let mut line = String::new();
        self.output.lock().unwrap().read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line:?}"))
    }
}

impl Mcp for Stdio {
    fn request(&self, method: &str, params: Value) -> Value {
        self.send(&message(method, params).to_string());
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
