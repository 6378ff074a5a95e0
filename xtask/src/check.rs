//! Everything that can be checked without running a test.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{files_named, reference, root};

pub(crate) fn everything(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    // Someone who only hosts manifests builds the library without any feature.
    cmd!(sh, "cargo clippy --locked --package storybook-mcp -- --deny warnings").run()?;

    let tools = root().join("xtask/lint/node_modules/.bin");
    let (oxlint, tsc) = (tools.join("oxlint"), tools.join("tsc"));
    cmd!(sh, "{oxlint} --deny-warnings").run()?;
    cmd!(sh, "{tsc} --project xtask/lint").run()?;
    for lock in files_named(sh, "package-lock.json")? {
        let _folder = sh.push_dir(lock.with_file_name(""));
        if sh.path_exists("node_modules") {
            cmd!(sh, "npm run --silent --if-present typecheck").run()?;
        }
    }
    reference::check(sh)
}
