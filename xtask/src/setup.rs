//! Installs what tests and benchmarks need. Programs that are already on PATH are used as they are.

use std::path::Path;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use crate::{files_named, root};

/// What Storybook 11 needs.
const NODE: (u32, u32) = (22, 12);
const BROWSERS: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

pub(crate) fn everything(sh: &Shell) -> Result<()> {
    node(sh)?;
    conda(sh, "go", "go-nocgo")?;
    conda(sh, "weed", "seaweedfs")?;
    debian(sh, "nginx", "nginx")?;
    if cfg!(target_os = "linux") && !BROWSERS.iter().any(|browser| is_on_path(sh, browser)) {
        debian(sh, "chromium", "chromium")?;
    }
    // Benchmarks install their own peers when they run.
    let is_for_tests = |file: &std::path::PathBuf| !file.starts_with(root().join("xtask/bench"));
    for lock in files_named(sh, "package-lock.json")?.into_iter().filter(is_for_tests) {
        npm_packages(sh, lock.parent().context("a file has a folder")?)?;
    }
    files_named(sh, "requirements.txt")?
        .into_iter()
        .filter(is_for_tests)
        .try_for_each(|file| python_packages(sh, &file))
}

/// Puts a recent enough Node on the shell's PATH.
pub(crate) fn node(sh: &Shell) -> Result<()> {
    let version = cmd!(sh, "node --version").quiet().read().unwrap_or_default();
    let mut numbers =
        version.trim_start_matches('v').split('.').map(|number| number.parse().unwrap_or(0));
    if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < NODE {
        install_conda(sh, "node", "nodejs=22")?;
    }
    Ok(())
}

/// Puts a program from conda-forge on the shell's PATH.
pub(crate) fn conda(sh: &Shell, program: &str, package: &str) -> Result<()> {
    if is_on_path(sh, program) { Ok(()) } else { install_conda(sh, program, package) }
}

fn install_conda(sh: &Shell, program: &str, package: &str) -> Result<()> {
    let prefix = root().join("target/tools").join(program);
    if !prefix.join("bin").join(program).exists() {
        if !is_on_path(sh, "micromamba") {
            bail!(
                "The tests need `{program}` ({package}). Install it, or install micromamba and this command fetches it from conda-forge."
            );
        }
        cmd!(
            sh,
            "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge {package}"
        )
        .run()?;
    }
    put_on_path(sh, &prefix)
}

/// Puts the program of a crate on the shell's PATH.
pub(crate) fn crate_binary(sh: &Shell, name: &str) -> Result<()> {
    let prefix = root().join("target/tools").join(name);
    put_on_path(sh, &prefix)?;
    if !is_on_path(sh, name) {
        cmd!(sh, "cargo install --quiet --locked --debug --root {prefix} {name}").run()?;
    }
    Ok(())
}

fn put_on_path(sh: &Shell, prefix: &Path) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    sh.set_var(
        "PATH",
        std::env::join_paths(
            std::iter::once(prefix.join("bin")).chain(std::env::split_paths(&path)),
        )?,
    );
    Ok(())
}

/// Installs a program from Debian's packages.
pub(crate) fn debian(sh: &Shell, program: &str, package: &str) -> Result<()> {
    if is_on_path(sh, program) {
        return Ok(());
    }
    if !is_on_path(sh, "apt-get") {
        bail!("This needs `{program}` on PATH. Install it with your system's package manager.");
    }
    let elevate = if cmd!(sh, "id -u").quiet().read()? == "0" { "env" } else { "sudo" };
    cmd!(sh, "{elevate} apt-get update -qq").run()?;
    Ok(cmd!(sh, "{elevate} DEBIAN_FRONTEND=noninteractive apt-get install -y -qq {package}")
        .ignore_stdout()
        .run()?)
}

/// `npm ci`, unless the folder already has what its lock file says.
pub(crate) fn npm_packages(sh: &Shell, folder: &Path) -> Result<()> {
    let _folder = sh.push_dir(folder);
    unless_current(sh, "package-lock.json", "node_modules", || {
        Ok(cmd!(sh, "npm ci --no-audit --no-fund --loglevel error").run()?)
    })
}

/// A `.venv` beside the requirements file.
fn python_packages(sh: &Shell, requirements: &Path) -> Result<()> {
    let _folder = sh.push_dir(requirements.parent().context("a file has a folder")?);
    unless_current(sh, "requirements.txt", ".venv", || {
        cmd!(sh, "python3 -m venv .venv").run()?;
        let pip = sh.current_dir().join(if cfg!(windows) {
            ".venv/Scripts/pip"
        } else {
            ".venv/bin/pip"
        });
        Ok(cmd!(sh, "{pip} install --quiet --requirement requirements.txt").run()?)
    })
}

fn unless_current(
    sh: &Shell,
    list: &str,
    installed: &str,
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let (wanted, stamp) = (sh.read_file(list)?, format!("{installed}/.installed-from"));
    if sh.read_file(&stamp).ok().as_ref() != Some(&wanted) {
        install()?;
        sh.write_file(stamp, wanted)?;
    }
    Ok(())
}

fn is_on_path(sh: &Shell, program: &str) -> bool {
    let path = sh.var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| {
        folder.join(program).with_extension(std::env::consts::EXE_EXTENSION).is_file()
    })
}
