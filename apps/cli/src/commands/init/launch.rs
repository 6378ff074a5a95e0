//! The command that starts this program again, with the options that `init` was given.

use std::{
    env,
    path::{Component, Path},
};

use anyhow::{Result, ensure};
use clap::{Args, Command, CommandFactory, parser::ValueSource};
use itertools::Itertools;
use storybook_mcp::Source;

use crate::{Cli, Options};

const PACKAGE: &str = "storybook-mcp-rs";
const NPM_LAUNCHER: &str = "node_modules/storybook-mcp-rs/bin.cjs";

/// How a path in the project is written. Settings in a repository must work in everybody's clone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Paths {
    Relative,
    InWorkspaceFolder,
    /// For apps that start in no project, and without the shell's PATH.
    Absolute,
}

pub(super) struct Launch {
    pub(super) command: String,
    pub(super) args: Vec<String>,
}

impl Launch {
    pub(super) fn new(project: &Path, paths: Paths, options: &Options) -> Result<Self> {
        let mut launch = Self::program(project, paths)?;
        let locations = options.locations()?;
        for &(id, location) in &locations {
            let location = if location.contains("://") {
                location.to_owned()
            } else {
                ensure!(Path::new(location).exists(), "The source {location} does not exist.");
                paths.write(project, Path::new(location))
            };
            if id != Source::LOCAL {
                launch.args.extend(["--source".to_owned(), format!("{id}={location}")]);
            } else if location != "." || locations.len() > 1 {
                launch.args.extend(["--source".to_owned(), location]);
            }
        }
        launch.args.extend(other_options()?);
        Ok(launch)
    }

    pub(super) fn with(mut self, subcommand: &str) -> Self {
        self.args.push(subcommand.to_owned());
        self
    }

    pub(super) fn for_a_shell(&self) -> Result<String> {
        Ok(shlex::try_join([&self.command].into_iter().chain(&self.args).map(String::as_str))?)
    }

    fn program(project: &Path, paths: Paths) -> Result<Self> {
        let binary = dunce::canonicalize(env::current_exe()?)?;
        let is_on_path = || {
            which::which(env!("CARGO_BIN_NAME"))
                .is_ok_and(|found| dunce::canonicalize(found).is_ok_and(|found| found == binary))
        };
        let words = if binary.iter().any(|folder| folder == "_npx") {
            // npx's cache may be emptied at any time.
            let shell = if cfg!(windows) { &["cmd", "/c"][..] } else { &[] };
            let package = format!("{PACKAGE}@{}", env!("CARGO_PKG_VERSION"));
            [shell, &["npx", "--yes", &package]].concat().into_iter().map(str::to_owned).collect()
        } else if project.join(NPM_LAUNCHER).is_file() && paths != Paths::Absolute {
            vec!["node".to_owned(), paths.write(project, Path::new(NPM_LAUNCHER))]
        } else if paths != Paths::Absolute && is_on_path() {
            vec![env!("CARGO_BIN_NAME").to_owned()]
        } else {
            vec![binary.display().to_string()]
        };
        Ok(Self { command: words[0].clone(), args: words[1..].to_vec() })
    }
}

impl Paths {
    fn write(self, project: &Path, path: &Path) -> String {
        let path = path.strip_prefix(project).unwrap_or(path);
        let parts = || {
            path.components()
                .filter(|part| *part != Component::CurDir)
                .map(|part| part.as_os_str().to_string_lossy())
        };
        match self {
            _ if path.is_absolute() => path.display().to_string(),
            Self::Absolute => project
                .join(path)
                .components()
                .collect::<std::path::PathBuf>()
                .display()
                .to_string(),
            Self::InWorkspaceFolder => {
                ["${workspaceFolder}".into()].into_iter().chain(parts()).join("/")
            }
            Self::Relative => [".".into()].into_iter().chain(parts()).join("/"),
        }
    }
}

/// Every common option on this command line but the sources, whichever options there are.
fn other_options() -> Result<Vec<String>> {
    let given = Cli::command().get_matches();
    let mut words = Vec::new();
    for option in Options::augment_args(Command::default()).get_arguments() {
        let (id, Some(flag)) = (option.get_id().as_str(), option.get_long()) else { continue };
        if id == "source" || given.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        ensure!(
            id != "source_header",
            "Credentials do not belong in a settings file. Set STORYBOOK_MCP_SOURCE_HEADERS where the agent runs."
        );
        if option.get_action().takes_values() {
            words.extend(
                given
                    .get_raw(id)
                    .into_iter()
                    .flatten()
                    .map(|value| format!("--{flag}={}", value.display())),
            );
        } else {
            words.push(format!("--{flag}"));
        }
    }
    Ok(words)
}
