//! Child processes that end with their handle, or with us however we end.
//!
//! ```no_run
//! # async fn example() -> std::io::Result<()> {
//! let mut command = tokio::process::Command::new("git");
//! command.arg("status");
//! let status = tethered_process::Tethered::spawn(command)?.wait().await?;
//! # Ok(()) }
//! ```

use std::{io, process::ExitStatus};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tempfile::TempDir;
use tokio::process::{ChildStderr, ChildStdout, Command};

/// A process in a group (on Windows, a job) of its own.
///
/// When this is dropped or our process ends, the group is interrupted, and killed a second later.
/// On Windows it is killed at once.
pub struct Tethered {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    _watchdog: tokio::process::Child,
    _scratch: Option<TempDir>,
}

impl Tethered {
    /// Starts `command`. Call it inside a Tokio runtime.
    pub fn spawn(command: Command) -> io::Result<Self> {
        Self::start(command, None)
    }

    /// Starts `command`, and removes `scratch` when it has been ended.
    pub fn spawn_with_scratch(command: Command, scratch: TempDir) -> io::Result<Self> {
        Self::start(command, Some(scratch))
    }

    fn start(command: Command, scratch: Option<TempDir>) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut child = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            _watchdog: watchdog(child.id().expect("it has not been awaited"), scratch.as_ref())
                .inspect_err(|_| _ = child.start_kill())?,
            child,
            _scratch: scratch,
        })
    }

    /// Takes its standard output, if that was piped.
    pub fn stdout(&mut self) -> Option<ChildStdout> {
        self.child.stdout().take()
    }

    /// Takes its standard error, if that was piped.
    pub fn stderr(&mut self) -> Option<ChildStderr> {
        self.child.stderr().take()
    }

    /// Waits for the process itself, and not for what it leaves running.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    /// Whether the process itself has ended.
    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.inner_mut().try_wait(), Ok(None))
    }

    /// Kills the group now, and those of the process's descendants that have left it.
    pub fn kill(&mut self) {
        // Test runners start browsers and web servers in groups of their own. Nothing leaves a job.
        if let Some(id) = self.child.id().filter(|_| cfg!(unix))
            && let Ok(mut system) = System::new()
        {
            let ids_only = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, ids_only);
            let mut parents = vec![Pid::from_u32(id)];
            while let Some(parent) = parents.pop() {
                for child in system.processes().values().filter(|it| it.parent() == Some(parent)) {
                    parents.push(child.pid());
                    child.kill();
                }
            }
        }
        // The group may be gone already.
        _ = self.child.start_kill();
    }
}

/// Ends `group` when its own input closes. Unlike a destructor, that also happens if we are killed.
#[cfg(unix)]
fn watchdog(group: u32, scratch: Option<&TempDir>) -> io::Result<tokio::process::Child> {
    use std::process::Stdio;

    const SCRIPT: &str = r#"
        read -r _
        kill -s INT -- "-$0" && sleep 1 && kill -s KILL -- "-$0"
        [ $# = 0 ] || rm -rf -- "$1"
    "#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, &group.to_string()]).args(scratch.map(TempDir::path));
    // Outside our group, which Ctrl-C interrupts as a whole.
    command
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}

#[cfg(all(test, unix))]
mod tests {
    use std::{process::Stdio, time::Duration};

    use tokio::io::AsyncReadExt;

    use super::*;

    /// The output closes only when every process that holds it has ended.
    #[tokio::test]
    async fn dropping_it_ends_even_children_that_ignore_signals() {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "trap '' INT TERM; sleep 600 & echo; wait"]).stdout(Stdio::piped());
        let scratch = TempDir::new().unwrap();
        let folder = scratch.path().to_owned();
        let mut process = Tethered::spawn_with_scratch(command, scratch).unwrap();
        let mut output = process.stdout().unwrap();
        output.read_u8().await.unwrap();
        assert!(!process.has_exited() && folder.exists());
        drop(process);
        let end = tokio::time::timeout(Duration::from_secs(120), output.read_u8()).await;
        assert!(end.unwrap().is_err() && !folder.exists());
    }

    #[tokio::test]
    async fn a_missing_program_is_an_error() {
        let error = Tethered::spawn(Command::new("/no/such/program")).err().unwrap();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
    }
}
