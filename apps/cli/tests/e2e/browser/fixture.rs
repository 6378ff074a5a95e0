//! Real Storybooks to run on.

use std::{
    fs,
    path::Path,
    process::Command,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use serde_json::{Value, json};

use crate::support::{Folder, repository, run};

pub(super) const INTERNAL: &str = "apps/internal-storybook";
pub(super) const VERDICTS: &str = "crates/storybook-browser/tests/verdicts";
const STORYBOOK_SCRIPT: &str = "node_modules/storybook/dist/bin/dispatcher.js";

/// A browser and a dev server fill a small machine, so these tests take turns.
pub(crate) fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A copy of a project of this repository, with the packages of the internal Storybook.
pub(super) fn project(path: &str) -> Folder {
    let (folder, internal) =
        (Folder::with(&[(".gitignore", "node_modules\n")]), repository(INTERNAL));
    assert!(
        internal.join(STORYBOOK_SCRIPT).is_file(),
        "`cargo xtask test` installs the packages of {INTERNAL}"
    );
    for part in ["node_modules", "package.json", "vite.config.ts"] {
        copy(&internal.join(part), &folder.path().join(part));
    }
    for part in [".storybook", "src"] {
        copy(&repository(path).join(part), &folder.path().join(part));
    }
    folder
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        let names = from.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let is_cache = |name: &std::ffi::OsString| {
            from.ends_with("node_modules") && name.to_string_lossy().starts_with('.')
        };
        names
            .filter(|name| !is_cache(name))
            .for_each(|name| copy(&from.join(&name), &to.join(&name)));
    // Packages are many and are never written to, so they are linked where the file system allows.
    } else if !from.iter().any(|part| part == "node_modules") || fs::hard_link(from, to).is_err() {
        fs::copy(from, to).unwrap();
    }
}

/// Storybook's own command in `project`.
pub(super) fn storybook(project: &Folder) -> Command {
    let mut command = Command::new("node");
    command
        .arg(STORYBOOK_SCRIPT)
        .current_dir(project.path())
        .env("STORYBOOK_DISABLE_TELEMETRY", "1");
    command
}

/// The static build of the internal Storybook, shared by the tests that hold it at one time.
pub(crate) fn built() -> Arc<Folder> {
    static BUILT: Mutex<Weak<Folder>> = Mutex::new(Weak::new());
    let mut shared = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    shared.upgrade().unwrap_or_else(|| {
        let (project, output) = (project(INTERNAL), Arc::new(Folder::with(&[])));
        let build =
            run(storybook(&project).args(["build", "--quiet", "--output-dir"]).arg(output.path()));
        assert_eq!(build.code, 0, "{build:?}");
        *shared = Arc::downgrade(&output);
        output
    })
}

/// Arguments that select stories by id.
pub(super) fn stories(ids: &[&str]) -> Value {
    json!({"stories": ids.iter().map(|id| json!({"storyId": id})).collect::<Vec<_>>()})
}

#[track_caller]
pub(super) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
