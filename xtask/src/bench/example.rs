//! Copies of the example Storybook to measure on, with or without our peers installed.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, TempDir, cmd};

use super::{
    generated::{copy, generate},
    process::Server,
};
use crate::root;

pub(super) const EXAMPLE: &str = "apps/internal-storybook";
pub(super) const EXAMPLE_COMPONENTS: usize = 14;
const PEERS: &str = "xtask/bench/browser";
const STORYBOOK: &str = "node_modules/storybook/dist/bin/dispatcher.js";

/// Moves into a copy with `extra` generated components, installed and committed. It lasts as long as the result.
pub(super) fn installed_example(sh: &Shell, extra: usize) -> Result<TempDir> {
    let project = sh.create_temp_dir()?;
    generate(&root().join(EXAMPLE), project.path(), extra)?;
    install(sh, project.path())?;
    commit(sh)?;
    Ok(project)
}

/// The same, with addon-mcp and addon-vitest in its Storybook.
pub(super) fn example_with_peers(sh: &Shell, extra: usize) -> Result<TempDir> {
    let project = sh.create_temp_dir()?;
    generate(&root().join(EXAMPLE), project.path(), extra)?;
    install_peers(sh, project.path())?;
    let addons = "addons: ['@storybook/addon-vitest', '@storybook/addon-mcp', ";
    let main = ".storybook/main.ts";
    sh.write_file(main, sh.read_file(main)?.replace("addons: [", addons))?;
    commit(sh)?;
    Ok(project)
}

/// Installs Storybook, addon-mcp and Vitest in `project`, and has both sides use the same browser.
pub(super) fn install_peers(sh: &Shell, project: &Path) -> Result<()> {
    copy(&root().join(PEERS), project)?;
    if sh.var_os("STORYBOOK_MCP_BROWSER").is_none() {
        let chromium =
            cmd!(sh, "which chromium").read().context("set STORYBOOK_MCP_BROWSER to a browser")?;
        sh.set_var("STORYBOOK_MCP_BROWSER", chromium);
    }
    install(sh, project)
}

fn install(sh: &Shell, project: &Path) -> Result<()> {
    sh.change_dir(project);
    cmd!(sh, "npm ci --no-audit --no-fund --loglevel error").quiet().read()?;
    Ok(())
}

fn commit(sh: &Shell) -> Result<()> {
    sh.write_file(".gitignore", "node_modules\n")?;
    cmd!(sh, "git init --quiet").quiet().run()?;
    cmd!(sh, "git add .").quiet().run()?;
    let author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"];
    Ok(cmd!(sh, "git {author...} commit --quiet --message Start").quiet().run()?)
}

/// Launches `storybook dev` in the current folder.
pub(super) fn launch_dev_server(sh: &Shell) -> Result<Server> {
    let folder = sh.current_dir();
    let mut scripts = folder.ancestors().map(|folder| folder.join(STORYBOOK));
    let script = scripts.find(|file| file.is_file()).context("Storybook is not installed")?;
    Server::start(|port| {
        cmd!(sh, "node {script} dev --ci --quiet --host 127.0.0.1 --port {port}").into()
    })
}

/// The same, once it serves its preview.
pub(super) fn dev_server(sh: &Shell) -> Result<Server> {
    launch_dev_server(sh)?.serving("iframe.html")
}

/// Launches our server in the current folder, with default flags.
pub(super) fn launch_ours(sh: &Shell, binary: &Path) -> Result<Server> {
    Server::start(|port| cmd!(sh, "{binary} serve --port {port}").into())
}
