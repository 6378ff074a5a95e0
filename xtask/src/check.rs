//! Everything that can be checked without running a test.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{files_named, reference, root, setup};

pub(crate) fn everything(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    // The only file outside the workspace. Its targets are inside.
    cmd!(sh, "rustfmt --check --edition 2024 fuzz/main.rs").run()?;
    dependencies(sh)?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    // Someone who only hosts manifests builds the library without any feature.
    cmd!(sh, "cargo clippy --locked --package storybook-mcp -- --deny warnings").run()?;

    cmd!(sh, "cargo doc --quiet --locked --workspace --lib --no-deps")
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()?;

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

/// Every dependency is used, has a licence that deny.toml allows, and comes from crates.io.
fn dependencies(sh: &Shell) -> Result<()> {
    setup::conda(sh, "cargo-deny", "cargo-deny=0.19")?;
    setup::conda(sh, "cargo-machete", "cargo-machete=0.9")?;
    cmd!(sh, "cargo-deny --locked check licenses bans sources").run()?;
    // Started by `cargo run`, it would take its own name for a folder to search.
    Ok(cmd!(sh, "cargo-machete").env_remove("CARGO").run()?)
}
