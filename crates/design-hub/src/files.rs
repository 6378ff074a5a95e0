use std::{
    fs::DirBuilder,
    io::{self, Write},
    path::Path,
};

use serde::{Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

/// Between a file's name and the random end of its temporary name.
pub(crate) const TEMPORARY_MARK: &str = ".tmp.";

/// Creates a directory that only this user can enter, or accepts one that exists.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    #[cfg(unix)]
    refuse_another_users(path)?;
    Ok(())
}

/// Anyone can create our directory in a shared `/tmp` ahead of us, and so pose as the hub.
#[cfg(unix)]
fn refuse_another_users(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    let shared = std::env::temp_dir();
    let user = tempfile::tempfile_in(path)?.metadata()?.uid();
    for dir in path.ancestors().filter(|dir| dir.starts_with(&shared) && *dir != shared) {
        if ![user, 0].contains(&dir.symlink_metadata()?.uid()) {
            return Err(io::Error::other(format!("{} belongs to another user", dir.display())));
        }
    }
    Ok(())
}

/// Writes `bytes` beside `dir/name`, readable by this user alone and ready to be renamed.
pub(crate) fn stage(dir: &Path, name: &str, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Cleaners of the temporary directory remove ours while we run.
    if !dir.is_dir() {
        create_private_dir(dir)?;
    }
    let prefix = format!("{name}{TEMPORARY_MARK}");
    let mut file = tempfile::Builder::new().prefix(&prefix).tempfile_in(dir)?;
    file.write_all(bytes)?;
    Ok(file)
}

pub(crate) fn write_json(dir: &Path, name: &str, value: &impl Serialize) -> io::Result<()> {
    stage(dir, name, &serde_json::to_vec(value)?)?.persist(dir.join(name))?;
    Ok(())
}

pub(crate) fn read_json<T: DeserializeOwned>(dir: &Path, name: &str) -> io::Result<T> {
    Ok(serde_json::from_slice(&std::fs::read(dir.join(name))?)?)
}

/// Runs disk work off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down and is about to drop the caller.
        Err(Err(_)) => std::future::pending().await,
    }
}
