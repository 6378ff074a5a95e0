//! Which files git sees as changed.

use std::{
    collections::{BTreeMap, HashSet},
    io,
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use itertools::Itertools;
use storybook_catalog::text::shorten;
use storybook_mcp::ToolError;
use storybook_source::repository_of;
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
    let repository = repository_of(project).ok_or_else(|| {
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

/// The commit that [`changed_files`] compares with.
pub(super) async fn base(project: &Path, since: Option<&str>) -> Option<String> {
    let Some(since) = since else { return Some("HEAD".into()) };
    let arguments = ["merge-base", "--end-of-options", since, "HEAD"];
    Some(git(repository_of(project)?, &arguments).await.ok()?.trim().into())
}

/// What `file` held at a commit.
pub(super) async fn text_at(project: &Path, commit: &str, file: &Path) -> Option<String> {
    let repository = repository_of(project)?;
    let path = file.strip_prefix(repository).ok()?.iter().map(|part| part.display()).join("/");
    git(repository, &["cat-file", "blob", &format!("{commit}:{path}")]).await.ok()
}

/// Tracked files, set against a commit.
pub(super) struct Comparison {
    pub(super) commit: String,
    pub(super) same: Vec<PathBuf>,
    pub(super) different: Vec<PathBuf>,
}

/// Compares `files` with the commit that was checked out at `time`, if the reflog tells which.
pub(super) async fn compare_with_past(
    project: &Path,
    files: &[PathBuf],
    time: SystemTime,
) -> Option<Comparison> {
    let repository = repository_of(project)?;
    // The reflog counts whole seconds, and a commit in the same one may have come later.
    let then = format!("HEAD@{{{}}}", time.duration_since(UNIX_EPOCH).ok()?.as_secs() - 1);
    let commit = git(repository, &["rev-parse", "--verify", &then]).await.ok()?.trim().to_owned();
    let diff = ["diff-tree", "-r", "--name-only", "-z", &commit, "HEAD"];
    let (committed, listed, uncommitted) = tokio::join!(
        git(repository, &diff),
        git(repository, &["ls-files", "-v", "-z"]),
        changed_files(project, None),
    );
    let (committed, listed, uncommitted) = (committed.ok()?, listed.ok()?, uncommitted.ok()?);
    let committed: HashSet<_> = committed.split('\0').map(|path| repository.join(path)).collect();
    let wanted: HashSet<_> = files.iter().collect();
    // Other letters mark files whose edits git has been told to overlook.
    let tracked = listed.split('\0').filter_map(|line| line.strip_prefix("H "));
    let (different, same) = (tracked.map(|path| repository.join(path)))
        .filter(|file| wanted.contains(file))
        .partition(|file| committed.contains(file) || uncommitted.contains_key(file));
    Some(Comparison { commit, same, different })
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
