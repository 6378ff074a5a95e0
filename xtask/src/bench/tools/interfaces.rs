//! The four ways to call a tool, behind one face.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::calls::{Call, TOOLSETS};
use crate::bench::process::{Server, call_message, hello, message, milliseconds, text_of};

pub(super) trait Interface {
    /// Makes a call that must succeed, and gives its time in milliseconds and its text.
    fn time(&mut self, call: &Call) -> Result<(f64, String)>;
}

/// A process that answers each line with a line. It is asked to end by the end of its input.
struct Pipe {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Pipe {
    fn start(command: impl Into<Command>) -> Result<Self> {
        let mut command = command.into();
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no output")?);
        Ok(Self { child, output })
    }

    fn exchange(&mut self, lines: &str) -> Result<String> {
        self.child.stdin.as_mut().context("no input")?.write_all(lines.as_bytes())?;
        let mut answer = String::new();
        ensure!(self.output.read_line(&mut answer)? > 0, "the process ended");
        Ok(answer)
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

/// `Server::call` in an embedder's process, which does the timing.
pub(super) struct Library(Pipe);

impl Library {
    pub(super) fn start(sh: &Shell, timer: &Path) -> Result<Self> {
        Pipe::start(sh.cmd(timer).args(TOOLSETS.split(','))).map(Self)
    }
}

impl Interface for Library {
    fn time(&mut self, Call { tool, arguments, .. }: &Call) -> Result<(f64, String)> {
        let answer = self.0.exchange(&format!("{}\n", json!([tool, arguments])))?;
        let (seconds, is_error, text): (f64, bool, String) = serde_json::from_str(&answer)?;
        ensure!(!is_error, "{tool} failed: {text}");
        Ok((seconds * 1e3, text))
    }
}

pub(super) struct OverStdio(Pipe);

impl OverStdio {
    pub(super) fn start(sh: &Shell, binary: &Path) -> Result<Self> {
        let mut pipe = Pipe::start(cmd!(sh, "{binary} stdio --no-refs --toolsets {TOOLSETS}"))?;
        let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        pipe.exchange(&format!("{}\n{initialized}\n", message("initialize", &hello())))?;
        Ok(Self(pipe))
    }
}

impl Interface for OverStdio {
    fn time(&mut self, Call { tool, arguments, .. }: &Call) -> Result<(f64, String)> {
        let (line, started) = (call_message(tool, arguments) + "\n", Instant::now());
        let answer: Value = serde_json::from_str(&self.0.exchange(&line)?)?;
        let (time, result) = (milliseconds(started), &answer["result"]);
        ensure!(result.is_object() && result["isError"] != true, "{tool} gave {answer}");
        Ok((time, text_of(result)))
    }
}

pub(super) fn over_http(sh: &Shell, binary: &Path) -> Result<Server> {
    Server::start(|port| {
        cmd!(sh, "{binary} serve --no-refs --toolsets {TOOLSETS} --port {port}").into()
    })?
    .listening()
}

impl Interface for Server {
    fn time(&mut self, Call { tool, arguments, .. }: &Call) -> Result<(f64, String)> {
        let started = Instant::now();
        self.text(tool, arguments).map(|text| (milliseconds(started), text))
    }
}

/// A new process for each call, from launch to exit.
pub(super) struct CommandLine<'a>(pub(super) &'a Shell, pub(super) &'a Path);

impl Interface for CommandLine<'_> {
    fn time(&mut self, Call { toolset, tool, arguments }: &Call) -> Result<(f64, String)> {
        let (Self(sh, binary), json) = (self, arguments.to_string());
        let started = Instant::now();
        let ran = cmd!(sh, "{binary} call {tool} {json} --no-refs --toolsets {toolset}")
            .ignore_status()
            .output()?;
        let (time, text) = (milliseconds(started), String::from_utf8(ran.stdout)?);
        ensure!(ran.status.success(), "{tool} failed: {text}{}", String::from_utf8(ran.stderr)?);
        Ok((time, text))
    }
}
