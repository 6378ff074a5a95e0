//! One test process: bounded in time and output, and gone with all its children afterwards.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use regex::Regex;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::io::{AsyncRead, AsyncReadExt};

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
        let mut tree = Tree::spawn(invocation, directory, raw_run).map_err(|error| {
            format!("Could not start {}: {error}. Is it installed and on PATH?", invocation.program)
        })?;
        let (out, err) = (tree.runner.stdout().take(), tree.runner.stderr().take());
        let output = futures::future::join(stdout.read(out), stderr.read(err));
        let mut output = std::pin::pin!(futures::future::maybe_done(output));
        let exit = async {
            // The wrapper's own `wait` would also wait for whatever the runner left running.
            let mut exit = tree.runner.inner_mut().wait();
            tokio::select! { status = &mut exit => status, () = &mut output => exit.await }
        };
        let status = tokio::time::timeout(timeout, exit).await;
        drop(tree);
        tokio::time::timeout(DRAIN, output).await.ok();
        status.map_err(|_| timeout_message(timeout))?.map_err(|error| error.to_string())
    };
    let status = supervise.await;
    let mut stderr = stderr.into_text();
    stderr.extend(status.as_ref().err().map(String::as_str));
    let exit_code = status.as_ref().ok().and_then(|status| status.code());
    Finished { exit_code, stdout: stdout.into_text(), stderr, aborted: status.err() }
}

/// A runner in a process group or job of its own. Dropping it kills them all.
struct Tree {
    runner: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    _watchdog: Option<tokio::process::Child>,
}

impl Tree {
    fn spawn(invocation: &Invocation, directory: &Path, raw_run: &Path) -> io::Result<Self> {
        let mut command = CommandWrap::with_new(&invocation.program, |command| {
            command.args(&invocation.args).current_dir(directory);
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
            command.env("EXECUTABLE_STORIES_OUTPUT", raw_run).env("EXECUTABLE_STORIES_QUIET", "1");
            // Summaries are read from the output, so it should be plain and in English.
            command
                .env("NO_COLOR", "1")
                .env_remove("FORCE_COLOR")
                .env("DOTNET_CLI_UI_LANGUAGE", "en");
            // Playwright would otherwise serve its report after a failure, until interrupted.
            command.env("PLAYWRIGHT_HTML_OPEN", "never");
        });
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let runner = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            _watchdog: runner.id().and_then(|group| watchdog(group).ok()),
            runner,
        })
    }
}

/// Ends `group` when its input closes, which happens even if this process is killed outright.
#[cfg(unix)]
fn watchdog(group: u32) -> io::Result<tokio::process::Child> {
    let script = r#"read line; kill -s INT -- "-$0"; sleep 1; kill -s KILL -- "-$0""#;
    let mut command = tokio::process::Command::new("/bin/sh");
    command.args(["-c", script, &group.to_string()]).process_group(0).kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

impl Drop for Tree {
    fn drop(&mut self) {
        // Browsers and web servers are started in groups of their own. While the runner lives
        // they can still be found as its descendants.
        if let Some(runner) = self.runner.id().filter(|_| cfg!(unix))
            && let Ok(mut system) = System::new()
        {
            system.refresh_processes_specifics(
                ProcessesToUpdate::All,
                true,
                ProcessRefreshKind::nothing().without_tasks(),
            );
            let mut parents = vec![Pid::from_u32(runner)];
            while let Some(parent) = parents.pop() {
                for child in
                    system.processes().values().filter(|process| process.parent() == Some(parent))
                {
                    parents.push(child.pid());
                    child.kill();
                }
            }
        }
        self.runner.start_kill().ok();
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
        static COLOURS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("a valid pattern"));
        let mut text = COLOURS.replace_all(&String::from_utf8_lossy(&self.bytes), "").into_owned();
        if self.dropped > 0 {
            text += &format!("\n[{} more bytes from the middle were not kept]\n", self.dropped);
        }
        text
    }
}
