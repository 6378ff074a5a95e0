//! Finds a project's Storybook configuration.

use std::{
    fs,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use crate::stories::config::script_in;

/// How far below the given folder a monorepo's Storybook is looked for.
const MAX_DEPTH: usize = 4;

/// Folders that hold no project of the user's own.
const SKIPPED: [&str; 8] = [
    "node_modules",
    "dist",
    "build",
    "target",
    "fixtures",
    "__fixtures__",
    "storybook-static",
    "coverage",
];

/// Where a Storybook is configured. Both paths are absolute, with links resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// Where Storybook is run from. The paths in its index are relative to this.
    pub root: PathBuf,
    /// The folder that holds `main.ts`.
    pub config_dir: PathBuf,
}

/// Why no one Storybook was found.
#[derive(Debug, thiserror::Error)]
pub enum LocateError {
    /// There is none.
    #[error("There is no .storybook/main.* in {} or in the folders below it.", .0.display())]
    NotFound(PathBuf),
    /// There are several, with these roots.
    #[error(
        "There are {} Storybooks here. Choose one with {}, or serve several with --source ID=FOLDER for each.",
        .0.len(),
        .0.iter().map(|root| format!("--source {}", root.display())).join(" or ")
    )]
    Several(Vec<PathBuf>),
}

impl Location {
    /// The Storybook at `path`: a project, a monorepo with one, a configuration folder or its `main` file.
    pub fn find(path: &Path) -> Result<Self, LocateError> {
        let not_found = || LocateError::NotFound(path.to_owned());
        let start = dunce::canonicalize(path).map_err(|_| not_found())?;
        if start.is_file() {
            let config_dir =
                start.parent().filter(|folder| script_in(folder, "main").as_ref() == Some(&start));
            return config_dir.and_then(Self::of_config).ok_or_else(not_found);
        }
        let is_config =
            start.file_name().is_some_and(|name| name.to_string_lossy().contains("storybook"))
                && !start.join(".storybook").exists();
        if let Some(found) = is_config.then(|| Self::of_config(&start)).flatten() {
            return Ok(found);
        }
        let (mut found, mut level) = (Vec::new(), vec![start.clone()]);
        for depth in 0..=MAX_DEPTH {
            let (projects, others): (Vec<_>, Vec<_>) = level
                .into_iter()
                .partition(|it| script_in(&it.join(".storybook"), "main").is_some());
            found.extend(projects);
            if depth == 0 && !found.is_empty() {
                break;
            }
            level = others
                .iter()
                .filter(|_| depth < MAX_DEPTH)
                .flat_map(|folder| subfolders(folder))
                .collect();
        }
        match &found[..] {
            [] => Err(not_found()),
            [root] => Ok(Self { root: root.clone(), config_dir: root.join(".storybook") }),
            _ => Err(LocateError::Several(
                found
                    .iter()
                    .sorted()
                    .map(|root| path.join(root.strip_prefix(&start).unwrap_or(root)))
                    .collect(),
            )),
        }
    }

    fn of_config(config_dir: &Path) -> Option<Self> {
        script_in(config_dir, "main")?;
        let parent = config_dir.parent()?;
        let package =
            config_dir.ancestors().take(3).find(|folder| folder.join("package.json").is_file());
        let root = package.filter(|_| !config_dir.ends_with(".storybook")).unwrap_or(parent);
        Some(Self { root: root.to_owned(), config_dir: config_dir.to_owned() })
    }
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_searched = |name: &str| !name.starts_with('.') && !SKIPPED.contains(&name);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(move |it| {
            it.file_type().is_ok_and(|kind| kind.is_dir())
                && it.file_name().to_str().is_some_and(is_searched)
        })
        .map(|it| it.path())
}
