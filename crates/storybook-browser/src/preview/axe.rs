//! axe-core for Storybooks without addon-a11y.

use std::path::PathBuf;
use std::time::Duration;

use crate::Project;
use crate::process::Child;

const PACKAGE: &str = "axe-core@4.14.1";
const SCRIPT: &str = "axe-core/axe.min.js";
const INSTALL_TIMEOUT: Duration = Duration::from_secs(60);

/// The project's own copy, else one that npm installs into the user's cache once.
pub(crate) async fn find_axe(project: Option<&Project>) -> Result<String, String> {
    let script = match project.and_then(|project| project.installed_file(SCRIPT)) {
        Some(script) => Some(script),
        None => cached_or_installed().await,
    };
    script.and_then(|script| std::fs::read_to_string(script).ok()).ok_or_else(|| {
        "this Storybook has no addon-a11y and npm could not install axe-core. \
         Run `npx storybook add @storybook/addon-a11y`."
            .to_owned()
    })
}

async fn cached_or_installed() -> Option<PathBuf> {
    let cache = dirs::cache_dir()?.join("storybook-mcp");
    let script = cache.join(format!("{PACKAGE}.js"));
    if !script.is_file() {
        tracing::info!("installing {PACKAGE} with npm");
        std::fs::create_dir_all(&cache).ok()?;
        let staging = tempfile::tempdir_in(&cache).ok()?;
        let mut npm = Child::spawn(which::which("npm").ok()?, |command, _| {
            let quietly = [
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                "--no-update-notifier",
                "--prefer-offline",
            ];
            command.args(["install", PACKAGE, "--prefix", "."]).args(quietly).current_dir(&staging);
        })
        .ok()?;
        tokio::time::timeout(INSTALL_TIMEOUT, npm.finished()).await.ok()?;
        std::fs::rename(staging.path().join("node_modules").join(SCRIPT), &script).ok()?;
    }
    Some(script)
}
