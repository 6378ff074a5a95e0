//! Searches folders once, without observing them.

use std::path::{Path, PathBuf};

const BUILT: [&str; 3] = ["node_modules", "storybook-static", "dist"];

/// The files at a path that git does not ignore and no build wrote. Links are not followed.
pub(crate) fn walk(start: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = ignore::WalkBuilder::new(start);
    walk.require_git(false).git_global(false).parents(super::repository_of(start).is_some());
    walk.filter_entry(|entry| {
        entry.depth() == 0 || !BUILT.iter().any(|name| entry.file_name() == *name)
    });
    walk.build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
}
