//! Which files git sees as changed.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use itertools::Itertools;
use storybook_catalog::text::shorten;
use storybook_mcp::ToolError;
use tokio::{io::AsyncReadExt, process::Command};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_OUTPUT: u64 = 32 << 20;

/// The files that differ from `HEAD`, or from its merge base with `since`, and whether each is new.
pub(super) async fn changed_files(
    project: &Path,
    since: Option<&str>,
) -> Result<BTreeMap<PathBuf, bool>, ToolError> {
    let repository = project.ancestors().find(|folder| folder.join(".git").exists()).ok_or_else(|| {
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
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let run = async {
        let mut child = command.spawn()?;
        let mut output = Vec::new();
        if let Some(stdout) = child.stdout.take() {
            stdout.take(MAX_OUTPUT).read_to_end(&mut output).await?;
        }
        std::io::Result::Ok((output, child.wait_with_output().await?))
    };
    match tokio::time::timeout(TIMEOUT, run).await {
        Err(_) => Err(format!("git did not answer within {} s.", TIMEOUT.as_secs())),
        Ok(Err(error)) => Err(format!("git could not be run: {error}.")),
        Ok(Ok((output, _))) if output.len() as u64 == MAX_OUTPUT => {
            Err("git lists too many changed files; add build output to .gitignore.".to_owned())
        }
        Ok(Ok((output, ended))) if ended.status.success() => {
            Ok(String::from_utf8_lossy(&output).into_owned())
        }
        Ok(Ok((_, ended))) => {
            let message = String::from_utf8_lossy(&ended.stderr);
            Err(format!("git says {:?}.", shorten(message.lines().next().unwrap_or_default(), 200)))
        }
    }
}
