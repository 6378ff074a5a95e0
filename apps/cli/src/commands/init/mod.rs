//! Connects coding agents to this project: an entry in each one's MCP settings, or a skill.

mod client;
mod launch;
mod settings;

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use url::Url;

use super::{Outcome, print, replace_file};
use crate::{Options, options::web_url};
pub(super) use client::Client;
use launch::{Launch, Paths};
use settings::Wanted;

const SKILL: &str = include_str!("SKILL.md");

#[derive(Args)]
pub(crate) struct Arguments {
    /// The agents to set up. By default, those that already have settings in this folder
    #[arg(long, value_enum, value_name = "NAMES", value_delimiter = ',')]
    client: Vec<Client>,
    /// Connect to a server that runs at this URL, such as http://localhost:6006/mcp, instead of starting one
    #[arg(long, value_parser = web_url)]
    url: Option<Url>,
    /// The entry's name
    #[arg(long, default_value = "storybook")]
    name: String,
    /// Also write a skill that uses the command line
    #[arg(long)]
    skill: bool,
    /// Write the skill and no MCP entry
    #[arg(long, conflicts_with = "url")]
    skill_only: bool,
    /// Replace an entry or skill of the same name that says something else
    #[arg(long)]
    force: bool,
}

/// A file as it is, and as it should be.
struct Change {
    path: PathBuf,
    before: String,
    after: String,
}

pub(crate) fn run(arguments: Arguments, options: &Options) -> Outcome {
    let project = dunce::canonicalize(".")?;
    let mut changes = Vec::new();
    let clients = arguments.clients(&project)?;
    for &client in clients.iter().filter(|_| !arguments.skill_only) {
        let entry = match &arguments.url {
            Some(url) => client.http_entry(url)?,
            None => {
                client.stdio_entry(Launch::new(&project, client.paths(), options)?.with("stdio"))
            }
        };
        let wanted = Wanted { name: &arguments.name, entry: &entry, replaces: arguments.force };
        let edit = |text: &str| wanted.added_to(text, client.format());
        changes.push(Change::plan(client.settings_file(&project)?, &project, edit)?);
    }
    if arguments.skill || arguments.skill_only {
        let skill = SKILL.replace(
            "$STORYBOOK_MCP",
            &Launch::new(&project, Paths::Relative, options)?.for_a_shell()?,
        );
        let folders: Vec<_> = clients.iter().map(|client| client.skills_folder()).try_collect()?;
        for folder in folders.into_iter().unique() {
            let edit = |text: &str| {
                ensure!(
                    text.is_empty() || text == skill || arguments.force,
                    "A different skill is there. Pass --force to replace it."
                );
                Ok(skill.clone())
            };
            changes.push(Change::plan(
                project.join(folder).join("storybook/SKILL.md"),
                &project,
                edit,
            )?);
        }
    }
    // Every file was understood before the first is written.
    for change in changes {
        let shown = change.path.strip_prefix(&project).unwrap_or(&change.path).display();
        if change.before == change.after {
            print(&format!("{shown} is up to date."))?;
        } else {
            replace_file(&change.path, &change.after)
                .with_context(|| format!("Cannot write {shown}"))?;
            print(&format!("Wrote {shown}."))?;
        }
    }
    print("Restart the agent, and approve the server or trust the folder if it asks.")?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn clients(&self, project: &Path) -> Result<Vec<Client>> {
        let all = Client::value_variants().iter().copied();
        let clients = if self.client.is_empty() {
            all.clone().filter(|client| client.is_used_in(project)).collect_vec()
        } else {
            self.client.iter().copied().unique().collect()
        };
        if clients.is_empty() {
            bail!(
                "No agent has settings in this folder yet. Name yours with --client: {}.",
                all.format(", ")
            );
        }
        Ok(clients)
    }
}

impl Change {
    fn plan(
        path: PathBuf,
        project: &Path,
        edit: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Self> {
        let plan = || {
            // A link is written through. One that came with a repository must not lead out of it.
            let (existing, real) = path
                .ancestors()
                .find_map(|place| Some((place, dunce::canonicalize(place).ok()?)))
                .context("Its drive does not exist")?;
            let is_home = dirs::home_dir().is_some_and(|home| home == project);
            ensure!(
                is_home || !path.starts_with(project) || real.starts_with(project),
                "It is a link that leaves this folder. Edit it by hand."
            );
            let real: PathBuf =
                real.components().chain(path.strip_prefix(existing)?.components()).collect();
            let before = match fs::read_to_string(&real) {
                Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
                read => read?,
            };
            Ok(Self { after: edit(&before)?, before, path: real })
        };
        plan().with_context(|| format!("Nothing was written, because of {}", path.display()))
    }
}
