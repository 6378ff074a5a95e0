//! Installs what a release would publish, outside the checkout, and has it do the main job.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Cmd, Shell, cmd};

use crate::{bench::process::Server, dist::NPM, root, setup};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const EXAMPLE: &str = "apps/internal-storybook";
/// A line of the example's Button that only its source can tell.
const PROP: &str = "variant?:";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Channel {
    /// The tarballs in target/dist, in a real Storybook: as a command and as an addon
    Npm,
    /// `cargo install --git` of the last commit, and the crates as `cargo package` makes them
    Cargo,
}

pub(crate) fn run(sh: &Shell, channel: Channel) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let project = scratch.path().join("design system");
    let _example = sh.push_dir(EXAMPLE);
    for file in cmd!(sh, "git ls-files -z").quiet().read()?.split_terminator('\0') {
        sh.write_file(project.join(file), sh.read_binary_file(file)?)?;
    }
    let _project = sh.push_dir(&project);
    match channel {
        Channel::Npm => npm(sh),
        Channel::Cargo => cargo(sh, scratch.path()),
    }
}

fn npm(sh: &Shell) -> Result<()> {
    setup::node(sh)?;
    let is_current = |file: &PathBuf| file.to_string_lossy().ends_with(&format!("-{VERSION}.tgz"));
    let tarballs = sh
        .read_dir(root().join("target/dist"))
        .unwrap_or_default()
        .into_iter()
        .filter(is_current)
        .collect_vec();
    ensure!(tarballs.len() == 2, "Run `cargo xtask dist` first.");
    cmd!(sh, "{NPM} install --save-dev --ignore-scripts --no-audit --no-fund --loglevel error {tarballs...}").run()?;
    documents_button(cmd!(sh, "node node_modules/storybook-mcp-rs/bin.cjs"))?;
    cmd!(sh, "{NPM} exec --no -- storybook-mcp --version").run()?;

    let main = sh.read_file(".storybook/main.ts")?;
    sh.write_file(
        ".storybook/main.ts",
        main.replace("addons: [", "addons: ['storybook-mcp-rs', "),
    )?;
    let package: Value =
        serde_json::from_str(&sh.read_file("node_modules/storybook/package.json")?)?;
    let storybook = package["bin"].as_str().context("Storybook has no command")?;
    let mut server = Server::start(|port| {
        cmd!(sh, "node node_modules/storybook/{storybook} dev --ci --no-version-updates --exact-port --host 127.0.0.1 --port {port}").into()
    })?;
    let button = json!({"id": "Button"});
    server.first_answer("get-documentation", &button)?;
    check(&server.text("get-documentation", &button)?)
}

fn cargo(sh: &Shell, scratch: &Path) -> Result<()> {
    // One unoptimised build of the dependencies serves both installs.
    let _target = sh.push_env("CARGO_TARGET_DIR", scratch.join("target"));
    let _build = sh.push_env("CARGO_BUILD_BUILD_DIR", scratch.join("target"));
    let _no_symbols = sh.push_env("CARGO_PROFILE_DEV_DEBUG", "false");
    let (checkout, from_git, from_crates) = (root(), scratch.join("git"), scratch.join("crates"));
    let url = format!("file://{}", checkout.display());
    cmd!(
        sh,
        "cargo install --quiet --debug --locked --git {url} --root {from_git} storybook-mcp-cli"
    )
    .run()?;
    documents_button(sh.cmd(from_git.join("bin/storybook-mcp")))?;

    cmd!(sh, "cargo package --quiet --manifest-path {checkout}/Cargo.toml --workspace --exclude xtask --exclude tempad-double --exclude fuzz-targets --exclude library-timer --no-verify --allow-dirty").run()?;
    let unpacked = sh.create_dir(scratch.join("unpacked"))?;
    let mut patches = Vec::new();
    for archive in sh.read_dir(scratch.join("target/package"))? {
        let file = archive.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = file.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        cmd!(sh, "tar --extract --file {archive} --directory {unpacked}").quiet().run()?;
        // In place of the registry, where this version is not yet.
        patches.push(format!(
            "--config=patch.crates-io.{name}.path={:?}",
            unpacked.join(format!("{name}-{VERSION}"))
        ));
    }
    let cli = unpacked.join(format!("storybook-mcp-cli-{VERSION}"));
    cmd!(sh, "cargo install --quiet --debug --path {cli} --root {from_crates} {patches...}")
        .quiet()
        .run()?;
    documents_button(sh.cmd(from_crates.join("bin/storybook-mcp")))
}

fn documents_button(binary: Cmd<'_>) -> Result<()> {
    check(&binary.args(["call", "get-documentation", r#"{"id": "Button"}"#]).read()?)
}

fn check(documentation: &str) -> Result<()> {
    ensure!(documentation.contains(PROP), "Button's props are missing from:\n{documentation}");
    println!("ok: Button is documented with its props");
    Ok(())
}
