//! The browser and the dev server as child processes, whose last lines say why one did not start.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::process::Stdio;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use regex::Regex;
use tempfile::TempDir;
use tethered_process::Tethered;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::Command;
use tokio::task::JoinSet;

const KEPT_LINES: usize = 40;
const LINE_BYTES: u64 = 500;

/// Blank lines and stack frames, which would crowd out the cause of a failure.
static NOISE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[│\s]*(at |\((file|node):|$)").expect("the pattern is valid"));

/// A process and its descendants, which end when this is dropped.
pub(crate) struct Child {
    process: Tethered,
    output: Arc<Mutex<VecDeque<String>>>,
    readers: JoinSet<()>,
}

impl Child {
    /// Starts `program`. `configure` is also given a folder that is removed with the process.
    pub(crate) fn spawn(
        program: impl AsRef<OsStr>,
        configure: impl FnOnce(&mut Command, &std::path::Path),
    ) -> io::Result<Self> {
        let scratch = TempDir::with_prefix("storybook-mcp-")?;
        let mut command = Command::new(program);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        configure(&mut command, scratch.path());
        let mut process = Tethered::spawn_with_scratch(command, scratch)?;

        let output = Arc::default();
        let mut readers = JoinSet::new();
        readers.spawn(keep_last_lines(
            process.stdout().expect("stdout is piped"),
            Arc::clone(&output),
        ));
        readers.spawn(keep_last_lines(
            process.stderr().expect("stderr is piped"),
            Arc::clone(&output),
        ));
        Ok(Self { process, output, readers })
    }

    pub(crate) fn has_exited(&mut self) -> bool {
        self.process.has_exited()
    }

    /// Waits until the process has printed all that it will.
    pub(crate) async fn finished(&mut self) {
        while self.readers.join_next().await.is_some() {}
    }

    /// What a process that failed printed last, once its output has had a moment to arrive.
    pub(crate) async fn last_words(mut self) -> String {
        let _ = tokio::time::timeout(Duration::from_secs(1), self.finished()).await;
        self.output()
    }

    /// The last lines that the process printed.
    pub(crate) fn output(&self) -> String {
        self.output.lock().iter().join("\n")
    }
}

async fn keep_last_lines(stream: impl AsyncRead + Unpin, lines: Arc<Mutex<VecDeque<String>>>) {
    let mut stream = BufReader::new(stream);
    let mut line = Vec::new();
    while matches!((&mut stream).take(LINE_BYTES).read_until(b'\n', &mut line).await, Ok(1..)) {
        let text = strip_ansi_escapes::strip_str(String::from_utf8_lossy(&line));
        line.clear();
        if NOISE.is_match(&text) {
            continue;
        }
        let mut lines = lines.lock();
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        lines.push_back(text.trim_end().to_owned());
    }
}
