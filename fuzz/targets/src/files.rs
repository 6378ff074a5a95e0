//! Several files in one input.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Component, Path},
    time::SystemTime,
};

use tempfile::TempDir;

/// Paths and contents. A line `//- path` starts a file, and what precedes them all is `first`.
pub(crate) fn split<'a>(
    first: &'a str,
    input: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let mut parts = input.split("//- ");
    let unnamed = parts.next().filter(|text| !text.is_empty()).map(|text| (first, text));
    unnamed.into_iter().chain(parts.filter_map(|part| part.split_once('\n')))
}

/// The file at `path` in the input, or nothing.
pub(crate) fn find<'a>(input: &'a str, path: &str) -> &'a str {
    split("", input).find(|(name, _)| *name == path).map_or("", |(_, text)| text)
}

/// A repository of those of the files that can be written inside it.
pub(crate) fn repository<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    for (path, text) in [(".git/HEAD", "")].into_iter().chain(files) {
        if Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            let path = folder.path().join(path);
            _ = write(&path, text);
        }
    }
    folder
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = File::create(path)?;
    file.write_all(text.as_bytes())?;
    // Readers wait a moment for a file that has only just been written.
    file.set_modified(SystemTime::UNIX_EPOCH)
}
