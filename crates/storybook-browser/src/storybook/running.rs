//! Finds the dev servers that are already running for a project.
//!
//! A server counts only if it uses this very configuration folder. Whatever answers on port 6006 may be another
//! checkout, whose stories have the same ids and different code.

use std::ffi::OsString;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use url::Url;

use super::{Project, local_url};

/// What Storybook 10.5 and later write to `~/.storybook/instances`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Instance {
    pid: u32,
    cwd: PathBuf,
    config_dir: Option<PathBuf>,
}

/// The addresses at which a dev server of the project listens.
pub(super) fn addresses(project: &Project) -> Vec<Url> {
    let Ok(config_dir) = dunce::canonicalize(&project.config_dir) else { return Vec::new() };
    let pids: Vec<u32> = registered()
        .chain(in_process_table())
        .filter(|instance| {
            let theirs = instance
                .cwd
                .join(instance.config_dir.as_deref().unwrap_or(Path::new(".storybook")));
            dunce::canonicalize(theirs).is_ok_and(|theirs| theirs == config_dir)
        })
        .map(|instance| instance.pid)
        .collect();
    if pids.is_empty() {
        return Vec::new();
    }
    listeners::get_all()
        .unwrap_or_default()
        .into_iter()
        .filter(|listener| {
            listener.state == listeners::SocketState::Listen && pids.contains(&listener.process.pid)
        })
        .map(|listeners::Listener { mut socket, .. }| {
            if socket.ip().is_unspecified() {
                socket.set_ip(Ipv4Addr::LOCALHOST.into());
            }
            local_url(socket)
        })
        .collect()
}

fn registered() -> impl Iterator<Item = Instance> {
    let folder =
        dirs::home_dir().and_then(|home| home.join(".storybook/instances").read_dir().ok());
    folder
        .into_iter()
        .flatten()
        .filter_map(|file| serde_json::from_slice(&std::fs::read(file.ok()?.path()).ok()?).ok())
}

fn in_process_table() -> Vec<Instance> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let servers = system.processes().values().filter(|process| is_storybook_dev(process.cmd()));
    servers
        .filter_map(|process| {
            let cwd = process.cwd()?.to_owned();
            Some(Instance {
                pid: process.pid().as_u32(),
                cwd,
                config_dir: config_dir_flag(process.cmd()),
            })
        })
        .collect()
}

fn is_storybook_dev(command: &[OsString]) -> bool {
    command
        .windows(2)
        .any(|pair| pair[0].to_string_lossy().contains("storybook") && pair[1] == "dev")
}

fn config_dir_flag(command: &[OsString]) -> Option<PathBuf> {
    let separate = command.windows(2).find(|pair| pair[0] == "-c" || pair[0] == "--config-dir");
    let joined = || {
        command
            .iter()
            .find_map(|word| word.to_str()?.strip_prefix("--config-dir=").map(PathBuf::from))
    };
    separate.map(|pair| PathBuf::from(&pair[1])).or_else(joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str) -> Vec<OsString> {
        command.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn recognises_dev_servers_and_their_configuration() {
        assert!(is_storybook_dev(&words("node /app/node_modules/.bin/storybook dev -p 6006")));
        assert!(!is_storybook_dev(&words("node /app/node_modules/.bin/storybook build")));
        assert!(!is_storybook_dev(&words(
            "node /storybook-demo/node_modules/.bin/vite --mode dev"
        )));
        assert_eq!(config_dir_flag(&words("storybook dev -c .sb")), Some(".sb".into()));
        assert_eq!(config_dir_flag(&words("storybook dev --config-dir=.sb")), Some(".sb".into()));
        assert_eq!(config_dir_flag(&words("storybook dev -p 6006")), None);
    }
}
