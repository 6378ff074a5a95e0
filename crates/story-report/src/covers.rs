//! From a file to the scenarios whose `covers` name it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::{Either, Itertools};
use path_clean::PathClean;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::project::{Project, STATE_DIR, relative};
use crate::reply::excerpt;

const GLOB_SYNTAX: [char; 4] = ['*', '?', '[', '{'];
const MAX_ALTERNATIVES: usize = 4096;
/// Directories that tools write to, whether or not the project's `.gitignore` says so.
const GENERATED: [&str; 5] =
    [".git", "node_modules", "__pycache__", ".executable-stories", STATE_DIR];

/// One spelling for a path or pattern: forward slashes, no `./`, no trailing slash.
pub(crate) fn normalize(path: &str) -> String {
    Path::new(&path.replace('\\', "/")).clean().to_string_lossy().replace('\\', "/")
}

pub(crate) fn is_glob(text: &str) -> bool {
    text.contains(GLOB_SYNTAX)
}

/// Refuses a glob whose braces stand for so many patterns that matching would never end.
pub(crate) fn check_globs<'a>(globs: impl IntoIterator<Item = &'a String>) -> Result<(), String> {
    let alternatives = |glob: &str| {
        let choices = glob.split('{').skip(1).map(|group| group.split(',').count());
        choices.fold(1, usize::saturating_mul)
    };
    match globs.into_iter().find(|glob| alternatives(glob) > MAX_ALTERNATIVES) {
        Some(glob) => Err(format!(
            "The glob {} stands for over {MAX_ALTERNATIVES} patterns. Use fewer braces.",
            excerpt(glob, 100)
        )),
        None => Ok(()),
    }
}

pub(crate) fn glob_matches(pattern: &str, path: &str) -> bool {
    let matches = |pattern: &str| fast_glob::glob_match(pattern, path);
    // A negation would match every other file, and `app/[id]/**` names a route's directory.
    !pattern.starts_with('!')
        && (matches(pattern) || pattern.contains('[') && matches(&pattern.replace('[', r"\[")))
}

/// The directories of `pattern` before its first wildcard.
pub(crate) fn fixed_prefix(pattern: &str) -> &str {
    let fixed = &pattern[..pattern.find(GLOB_SYNTAX).unwrap_or(pattern.len())];
    fixed.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// Every distinct `covers` entry of one report, each with its scenarios' rows.
#[derive(Default)]
pub(crate) struct Covers {
    pub patterns: IndexMap<String, Vec<usize>, FxBuildHasher>,
    /// Globs by their fixed prefix, so that a path is only tried against those above it.
    globs: FxHashMap<String, Vec<usize>>,
}

impl Covers {
    pub(crate) fn new<'a>(entries: impl Iterator<Item = (usize, &'a String)>) -> Self {
        let mut as_written = IndexMap::<&str, Vec<usize>, FxBuildHasher>::default();
        for (row, pattern) in entries.filter(|(_, pattern)| !pattern.is_empty()) {
            as_written.entry(pattern).or_default().push(row);
        }
        let mut covers = Self::default();
        for (pattern, rows) in as_written {
            covers.patterns.entry(normalize(pattern)).or_default().extend(rows);
        }
        for (position, pattern) in covers.patterns.keys().enumerate() {
            if is_glob(pattern) {
                covers.globs.entry(fixed_prefix(pattern).into()).or_default().push(position);
            }
        }
        covers
    }

    /// Positions in `patterns` of those that name `path` or a directory above it.
    pub(crate) fn matching<'a>(&'a self, path: &'a str) -> impl Iterator<Item = usize> + 'a {
        let directories = || path.match_indices('/').map(|(end, _)| &path[..end]);
        let literal =
            directories().chain([path, "."]).filter_map(|p| self.patterns.get_index_of(p));
        let globs = directories().chain([""]).filter_map(|directory| self.globs.get(directory));
        literal.chain(globs.flatten().copied().filter(move |&position| {
            self.patterns.get_index(position).is_some_and(|(glob, _)| glob_matches(glob, path))
        }))
    }

    /// Rows of the scenarios that cover `query`: a file, a directory or a glob.
    pub(crate) fn rows(&self, project: &Project, base: &Path, query: &str) -> Vec<usize> {
        let written = normalize(query);
        let from_root =
            project.resolve(&written).unwrap_or_else(|_| project.root.join(&written).clean());
        let mut paths = vec![relative(&from_root, base), written];
        paths.dedup();
        for query in paths.clone() {
            let is_directory = base.join(&query).is_dir();
            if is_directory || is_glob(&query) {
                let glob = if is_directory { normalize(&format!("{query}/**")) } else { query };
                let on_disk = walk(project, base, [fixed_prefix(&glob)]).files;
                let known = on_disk.into_iter().chain(self.patterns.keys().cloned());
                paths.extend(known.filter(|path| glob_matches(&glob, path)));
            }
        }
        let positions: FxHashSet<usize> =
            paths.iter().flat_map(|path| self.matching(path)).collect();
        positions.into_iter().flat_map(|position| self.patterns[position].iter().copied()).collect()
    }
}

#[derive(Default)]
pub(crate) struct Walk {
    /// Relative to the base.
    pub files: Vec<String>,
    /// Every directory that was read.
    pub directories: Vec<PathBuf>,
}

/// The source files below `directories`. Symlinks are not followed.
pub(crate) fn walk<'a>(
    project: &Project,
    base: &Path,
    directories: impl IntoIterator<Item = &'a str>,
) -> Walk {
    let wanted: FxHashSet<PathBuf> = (directories.into_iter())
        .map(|directory| base.join(directory).clean())
        .filter(|directory| project.contains(directory))
        .collect();
    let top =
        base.ancestors().find(|top| wanted.iter().all(|directory| directory.starts_with(top)));
    let Some(top) = top.filter(|_| !wanted.is_empty()) else { return Walk::default() };
    let on_the_way: FxHashSet<PathBuf> =
        wanted.iter().flat_map(|directory| directory.ancestors().map(Path::to_owned)).collect();
    let (directories, files) = ignore::WalkBuilder::new(top)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .filter_entry(move |entry| {
            let path = entry.path();
            !GENERATED.iter().any(|name| entry.file_name() == *name)
                && (path.ancestors().skip(1).any(|above| wanted.contains(above))
                    || on_the_way.contains(path))
        })
        .build()
        .flatten()
        .partition_map(|entry| match entry.file_type() {
            Some(kind) if kind.is_dir() => Either::Left(entry.into_path()),
            _ => Either::Right(relative(entry.path(), base)),
        });
    Walk { files, directories }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_real_globs() {
        for (pattern, path, expected) in [
            ("src/**/*.ts", "src/a.ts", true),
            ("src/**/*.ts", "src/x/y/a.ts", true),
            ("src/**/*.ts", "src/a.tsx", false),
            ("**/a.ts", "a.ts", true),
            ("src/*.ts", "src/x/a.ts", false),
            ("src/*.{ts,tsx}", "src/a.tsx", true),
            ("{src,lib}/a.ts", "lib/a.ts", true),
            ("?.ts", "a.ts", true),
            ("ab?.ts", "a.ts", false),
            ("src/[ab].ts", "src/b.ts", true),
            ("app/[id]/**", "app/[id]/page.tsx", true),
            ("app/(shop)/[...slug]/page.tsx", "app/(shop)/[...slug]/page.tsx", true),
            ("src/cart/", "src/cart/a.ts", true),
            ("src/cart", "src/cartography.ts", false),
            (r".\src\*.ts", "src/a.ts", true),
            ("src/A.ts", "src/a.ts", false),
            ("!src/*.ts", "lib/a.ts", false),
            ("src/{a", "src/a", false),
            ("", "a.ts", false),
        ] {
            let pattern = pattern.to_owned();
            let covers = Covers::new([(0, &pattern)].into_iter());
            assert_eq!(covers.matching(path).next().is_some(), expected, "{pattern} on {path}");
        }
    }
}
