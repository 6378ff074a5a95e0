//! The files that a check is asked for.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use path_clean::PathClean;

use crate::workspace::walk;

const SCRIPTS: [&str; 4] = ["tsx", "jsx", "js", "mjs"];
/// These use components too, so a report says that it passed them over.
const TEMPLATES: [&str; 4] = ["vue", "svelte", "astro", "mdx"];

/// Why paths cannot be checked.
#[derive(Debug, thiserror::Error)]
pub enum PathError {
    /// A path names nothing.
    #[error("Cannot open {0}: {1}.")]
    Open(String, std::io::Error),
    /// A path leaves the repository.
    #[error("{0} is outside the repository, so it is not read. Pass its text as `code`.")]
    Outside(String),
    /// The paths hold no file of a kind that is checked.
    #[error("Nothing was checked: there is no JSX file, nor a Vue file for a Vue library, at {0}.")]
    Empty(String),
    /// The checker may read no file at all.
    #[error("This server reads no files. Pass the text as `code`.")]
    NoFiles,
}

#[derive(Default)]
pub(super) struct Found {
    /// Absolute and sorted.
    pub scripts: Vec<PathBuf>,
    pub other_kinds: Vec<String>,
}

pub(super) fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn find(paths: &[PathBuf], with_vue: bool) -> Result<Found, PathError> {
    let mut found = Found::default();
    for path in paths {
        let start = dunce::canonicalize(path)
            .map_err(|error| PathError::Open(path.display().to_string(), error))?;
        for file in walk(&start) {
            let extension = extension(&file);
            if SCRIPTS.contains(&&*extension) || (with_vue && extension == "vue") {
                found.scripts.push(file);
            } else if TEMPLATES.contains(&&*extension) || file == start {
                found.other_kinds.push(format!(".{extension}"));
            }
        }
    }
    found.scripts.sort();
    found.scripts.dedup();
    // A hook passes every staged file, and one without JSX is no reason to fail.
    if found.scripts.is_empty() && !paths.iter().all(|path| path.is_file()) {
        return Err(PathError::Empty(paths.iter().map(|path| path.display()).join(", ")));
    }
    Ok(found)
}

/// The real path, if it is inside `boundary`. Of one outside, not even its existence is told.
pub(super) fn confine(path: &str, root: &Path, boundary: &Path) -> Result<PathBuf, PathError> {
    let shown = || storybook_catalog::text::shorten(path, 200).into_owned();
    let from_root = root.join(path);
    let real = dunce::canonicalize(&from_root).or_else(|error| {
        dunce::canonicalize(path).ok().filter(|real| real.starts_with(boundary)).ok_or(error)
    });
    match real {
        Ok(real) if real.starts_with(boundary) => Ok(real),
        Err(error) if from_root.clean().starts_with(boundary) => {
            Err(PathError::Open(shown(), error))
        }
        _ => Err(PathError::Outside(shown())),
    }
}
