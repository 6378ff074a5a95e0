//! The hub over real sockets, against a strict double of the extension.

mod assets;
mod calls;
mod connecting;
mod sharing;
mod store;

use std::{ops::Deref, time::Duration};

use design_hub::{Config, Hub};
use tempad_double::Extension;
use tempfile::TempDir;

const OTHER_ORIGIN: &str = "chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
/// Longer than any test runs.
const NEVER: Duration = Duration::from_secs(3600);

/// A hub on a free port, with directories of its own.
struct Bed {
    hub: Hub,
    port: u16,
    config: Config,
    dir: TempDir,
}

fn config_in(dir: &TempDir) -> Config {
    Config {
        ports: vec![0],
        tool_timeout: NEVER,
        auto_activate_grace: NEVER,
        startup_wait: Duration::ZERO,
        runtime_dir: dir.path().join("run"),
        asset_dir: dir.path().join("déjà vu"),
        ..Config::default()
    }
}

impl Bed {
    async fn new() -> Self {
        Self::with(|_| {}).await
    }

    async fn with(change: impl FnOnce(&mut Config)) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut config = config_in(&dir);
        change(&mut config);
        Self::start(config, dir).await
    }

    async fn start(config: Config, dir: TempDir) -> Self {
        let hub = Hub::start(config.clone()).await.unwrap();
        Self { port: hub.status().await.unwrap().port, hub, config, dir }
    }

    /// Stops the hub, lets `meanwhile` at its files, and starts another on the same assets.
    async fn restart(self, meanwhile: impl FnOnce(&Config)) -> Self {
        let Self { hub, mut config, dir, .. } = self;
        drop(hub);
        meanwhile(&config);
        config.runtime_dir.push("next");
        Self::start(config, dir).await
    }

    async fn extension(&self) -> Extension {
        Extension::connect_active(self.port).await
    }

    fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.config.asset_dir).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.contains(".json"));
        names.sort();
        names
    }
}

impl Deref for Bed {
    type Target = Hub;

    fn deref(&self) -> &Hub {
        &self.hub
    }
}

async fn eventually(mut condition: impl AsyncFnMut() -> bool) {
    for _ in 0..3000 {
        if condition().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("the condition never held");
}
