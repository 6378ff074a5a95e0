//! One test process: bounded in time and output, and gone with all its children afterwards.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tethered_process::Tethered;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

use super::launcher::Invocation;

/// Kept from each end of each output stream.
const KEPT_BYTES: usize = 256 << 10;
/// How long output may stay open after the runner exits, held by something that outlived it.
const DRAIN: Duration = Duration::from_secs(1);

pub(super) struct Finished {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Why the process did not start, or was stopped.
    pub aborted: Option<String>,
}

pub(super) fn timeout_message(timeout: Duration) -> String {
    format!(
        "Timed out after {timeout:?} and was stopped. Pass a larger timeoutMs if it needs longer."
    )
}

pub(super) async fn run(
    invocation: &Invocation,
    directory: &Path,
    raw_run: &Path,
    timeout: Duration,
) -> Finished {
    let (mut stdout, mut stderr) = (Capture::default(), Capture::default());
    let supervise = async {
        let runner = Tethered::spawn(command(invocation, directory, raw_run));
        let mut runner = Runner(runner.map_err(|error| {
            format!("Could not start {}: {error}. Is it installed and on PATH?", invocation.program)
        })?);
        let output =
            futures::future::join(stdout.read(runner.0.stdout()), stderr.read(runner.0.stderr()));
        let mut output = std::pin::pin!(futures::future::maybe_done(output));
        let exit = async {
            let mut exit = std::pin::pin!(runner.0.wait());
            tokio::select! { status = &mut exit => status, () = &mut output => exit.await }
        };
        let status = tokio::time::timeout(timeout, exit).await;
        drop(runner);
        tokio::time::timeout(DRAIN, output).await.ok();
        status.map_err(|_| timeout_message(timeout))?.map_err(|error| error.to_string())
    };
    let status = supervise.await;
    let mut stderr = stderr.into_text();
    stderr.extend(status.as_ref().err().map(String::as_str));
    let exit_code = status.as_ref().ok().and_then(|status| status.code());
    Finished { exit_code, stdout: stdout.into_text(), stderr, aborted: status.err() }
}

fn command(invocation: &Invocation, directory: &Path, raw_run: &Path) -> Command {
    let mut command = Command::new(&invocation.program);
    command.args(&invocation.args).current_dir(directory);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env("EXECUTABLE_STORIES_OUTPUT", raw_run).env("EXECUTABLE_STORIES_QUIET", "1");
    // Summaries are read from the output, so it should be plain and in English.
    command.env("NO_COLOR", "1").env_remove("FORCE_COLOR").env("DOTNET_CLI_UI_LANGUAGE", "en");
    // Playwright would otherwise serve its report after a failure, until interrupted.
    command.env("PLAYWRIGHT_HTML_OPEN", "never");
    command
}

/// Gets no time to wind down when dropped: it could overwrite the report once that is restored.
struct Runner(Tethered);

impl Drop for Runner {
    fn drop(&mut self) {
        self.0.kill();
    }
}

/// The start and the end of a stream.
#[derive(Default)]
struct Capture {
    bytes: Vec<u8>,
    dropped: usize,
}

impl Capture {
    async fn read(&mut self, stream: Option<impl AsyncRead + Unpin>) {
        let Some(mut stream) = stream else { return };
        while stream.read_buf(&mut self.bytes).await.is_ok_and(|read| read > 0) {
            if self.bytes.len() > 3 * KEPT_BYTES {
                self.dropped += self.bytes.drain(KEPT_BYTES..self.bytes.len() - KEPT_BYTES).len();
            }
        }
    }

    fn into_text(self) -> String {
        let coloured = String::from_utf8_lossy(&self.bytes);
        let mut text = anstream::adapter::strip_str(&coloured).to_string();
        if self.dropped > 0 {
            text += &format!("\n[{} more bytes from the middle were not kept]\n", self.dropped);
        }
        text
    }
}
