//! Which files git sees as changed.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use itertools::Itertools;
use storybook_catalog::text::shorten;
use storybook_mcp::ToolError;
use tethered_process::Tethered;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_OUTPUT: u64 = 32 << 20;

/// The files that differ from `HEAD`, or from its merge base with `since`, and whether each is new.
pub(super) async fn changed_files(
    project: &Path,
    since: Option<&str>,
) -> Result<BTreeMap<PathBuf, bool>, ToolError> {
    let repository = storybook_source::repository_of(project).ok_or_else(|| {
        ToolError::new("The project is not in a git repository, so its changes are unknown. Name the files that you edited to get-stories-by-component.")
    })?;
    let committed = async {
        let Some(since) = since else { return Ok(String::new()) };
        let range = format!("{since}...HEAD");
        let arguments = [
            "diff",
            "--name-status",
            "--no-renames",
            "--no-ext-diff",
            "-z",
            "--end-of-options",
            &range,
            "--",
        ];
        let advice = |cause| {
            format!(
                "Cannot compare with {:?}: {cause} Give a branch, tag or commit as `since`.",
                shorten(since, 100)
            )
        };
        git(repository, &arguments).await.map_err(advice)
    };
    let working =
        git(repository, &["status", "--porcelain", "--untracked-files=all", "--no-renames", "-z"]);
    let (committed, working) = tokio::try_join!(committed, working).map_err(ToolError::new)?;
    let mut files = BTreeMap::new();
    let uncommitted = working.split('\0').filter_map(|line| line.split_at_checked(3));
    for (status, path) in committed.split('\0').tuples().chain(uncommitted) {
        *files.entry(repository.join(path)).or_default() |=
            status.starts_with(['A', '?']) || status.starts_with(" A");
    }
    Ok(files)
}

async fn git(repository: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    // A repository's own configuration could otherwise name a program to run.
    command
        .args(["--no-optional-locks", "-c", "core.fsmonitor=false"])
        .args(arguments)
        .current_dir(repository);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let run = async {
        let mut git = Tethered::spawn(command)?;
        // Together, since git would wait for its warnings to be read.
        let (output, complaints) = tokio::try_join!(read(git.stdout()), read(git.stderr()))?;
        io::Result::Ok((git.wait().await?, output, complaints))
    };
    match tokio::time::timeout(TIMEOUT, run).await {
        Err(_) => Err(format!("git did not answer within {} s.", TIMEOUT.as_secs())),
        Ok(Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => {
            Err("git lists too many changed files; add build output to .gitignore.".to_owned())
        }
        Ok(Err(error)) => Err(format!("git could not be run: {error}.")),
        Ok(Ok((status, output, _))) if status.success() => Ok(output),
        Ok(Ok((.., complaints))) => Err(format!(
            "git says {:?}.",
            shorten(complaints.lines().next().unwrap_or_default(), 200)
        )),
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    let length =
        pipe.ok_or(io::ErrorKind::BrokenPipe)?.take(MAX_OUTPUT).read_to_end(&mut bytes).await?;
    match length as u64 {
        MAX_OUTPUT => Err(io::ErrorKind::FileTooLarge.into()),
        _ => Ok(String::from_utf8_lossy(&bytes).into_owned()),
    }
}
