//! Starts a runner the way the project itself does.

use std::path::Path;

use serde_json::Value;

use crate::project::Project;
use crate::store;

/// A program and its arguments. No shell ever sees them.
#[derive(Debug)]
pub(super) struct Invocation {
    pub program: String,
    pub args: Vec<String>,
    /// Whether it selects only the wanted tests, so that "a test ran" means that they did.
    pub is_exact: bool,
}

impl Invocation {
    pub(super) fn new(program: impl Into<String>) -> Self {
        Self { program: program.into(), args: Vec::new(), is_exact: true }
    }

    pub(super) fn args<T: Into<String>>(mut self, args: impl IntoIterator<Item = T>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}

pub(super) fn package_json(directory: &Path) -> Option<Value> {
    serde_json::from_str(&store::read_text(&directory.join("package.json")).ok()?).ok()
}

/// `tool` from `node_modules`, through the nearest package manager. None of these installs it.
pub(super) fn node(project: &Project, directory: &Path, tool: &str) -> Invocation {
    const LOCK_FILES: [(&str, &str); 6] = [
        ("pnpm-lock.yaml", "pnpm"),
        ("pnpm-workspace.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
        ("package-lock.json", "npm"),
    ];
    let manager = project.upwards(directory).find_map(|directory| {
        let package = package_json(directory).unwrap_or_default();
        let declared = package["packageManager"].as_str().and_then(|spec| spec.split('@').next());
        let by_name = LOCK_FILES.iter().find(|(_, manager)| Some(*manager) == declared);
        by_name.or_else(|| LOCK_FILES.iter().find(|(file, _)| directory.join(file).exists()))
    });
    let shim = |name: &str| {
        Invocation::new(if cfg!(windows) { format!("{name}.cmd") } else { name.into() })
    };
    match manager.map(|(_, manager)| *manager) {
        Some("pnpm") => shim("pnpm").args(["exec", tool]),
        Some("yarn") => shim("yarn").args(["run", tool]),
        Some("bun") => Invocation::new("bun").args(["x", "--no-install", tool]),
        _ => shim("npm").args(["exec", "--no", "--", tool]),
    }
}

/// pytest from the nearest environment manager or virtual environment, else from `PATH`.
pub(super) fn pytest(project: &Project, directory: &Path) -> Invocation {
    const LOCK_FILES: [(&str, &str); 4] = [
        ("uv.lock", "uv"),
        ("poetry.lock", "poetry"),
        ("pdm.lock", "pdm"),
        ("Pipfile.lock", "pipenv"),
    ];
    const SCRIPT: &str = if cfg!(windows) { "Scripts/pytest.exe" } else { "bin/pytest" };
    let nearest = project.upwards(directory).find_map(|directory| {
        let manager = LOCK_FILES.iter().find(|(file, _)| directory.join(file).exists());
        manager.map(|(_, manager)| Invocation::new(*manager).args(["run", "pytest"])).or_else(
            || {
                let script = [".venv", "venv"]
                    .map(|venv| directory.join(venv).join(SCRIPT))
                    .into_iter()
                    .find(|s| s.exists())?;
                Some(Invocation::new(script.to_string_lossy()))
            },
        )
    });
    nearest.unwrap_or_else(|| Invocation::new("pytest"))
}
