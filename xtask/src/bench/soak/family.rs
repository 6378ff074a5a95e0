//! The processes that a server has started. Linux only.

use std::{fs, process::Command};

use anyhow::{Result, ensure};

/// A process, told from a later one of the same id by when it started.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Process {
    pub(super) id: u32,
    parent: u32,
    started: String,
    pub(super) command: String,
}

impl Process {
    fn read(id: u32) -> Option<Self> {
        let status = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields: Vec<_> = status.rsplit_once(") ")?.1.split(' ').collect();
        let command = fs::read_to_string(format!("/proc/{id}/cmdline")).ok()?.replace('\0', " ");
        let (parent, started) = (fields[1].parse().ok()?, fields[19].to_owned());
        (fields[0] != "Z").then_some(Self { id, parent, started, command })
    }

    pub(super) fn is_alive(&self) -> bool {
        Self::read(self.id).is_some_and(|now| now.started == self.started)
    }

    pub(super) fn kill(&self) -> Result<()> {
        let killed = Command::new("kill").args(["-KILL", &self.id.to_string()]).status()?;
        ensure!(killed.success(), "could not kill {}", self.command);
        Ok(())
    }
}

/// The live processes below `root`, parents before their children.
pub(super) fn descendants(root: u32) -> Result<Vec<Process>> {
    let ids = fs::read_dir("/proc")?.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
    let all: Vec<_> = ids.filter_map(Process::read).collect();
    let (mut found, mut parents) = (Vec::new(), vec![root]);
    while let Some(parent) = parents.pop() {
        for child in all.iter().filter(|process| process.parent == parent) {
            parents.push(child.id);
            found.push(child.clone());
        }
    }
    Ok(found)
}
