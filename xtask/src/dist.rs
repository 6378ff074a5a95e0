//! The npm packages: the launcher with the Storybook addon, and one for each platform's binary.
//! Their version is written here, from Cargo.toml, so it cannot fall out of step.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::{build_binary, root, setup};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const PACKAGE: &str = "storybook-mcp-rs";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// As Node names them, with Rust's names for the same.
const SYSTEMS: [(&str, &str); 3] = [("darwin", "macos"), ("linux", "linux"), ("win32", "windows")];
const PROCESSORS: [(&str, &str); 2] = [("arm64", "aarch64"), ("x64", "x86_64")];

#[derive(Args)]
pub(crate) struct Arguments {
    /// Pack this binary instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Where the tarballs go
    #[arg(long, default_value = "target/dist")]
    out: PathBuf,
}

pub(crate) fn run(sh: &Shell, Arguments { binary, out }: Arguments) -> Result<()> {
    setup::node(sh)?;
    let binary = binary.map_or_else(|| build_binary(sh, "release"), Ok)?;
    let out = sh.create_dir(out)?;
    let source = root().join("npm").join(PACKAGE);
    let mut launcher: Value = serde_json::from_str(&sh.read_file(source.join("package.json"))?)?;
    for ((system, _), (processor, _)) in itertools::iproduct!(SYSTEMS, PROCESSORS) {
        launcher["optionalDependencies"][format!("{PACKAGE}-{system}-{processor}")] =
            json!(VERSION);
    }
    let files = sh
        .read_dir(&source)?
        .into_iter()
        .map(|file| (file.file_name().unwrap_or_default().into(), file));
    pack(sh, launcher, files.collect(), &out)?;

    let node_name = |names: &[(&'static str, &str)], ours| {
        let found = names.iter().find(|(_, rust)| *rust == ours);
        found.map(|(node, _)| *node).with_context(|| format!("There is no npm package for {ours}."))
    };
    let system = node_name(&SYSTEMS, std::env::consts::OS)?;
    let processor = node_name(&PROCESSORS, std::env::consts::ARCH)?;
    let name = format!("storybook-mcp{}", std::env::consts::EXE_SUFFIX);
    let platform = json!({
        "name": format!("{PACKAGE}-{system}-{processor}"),
        "description": format!("The {system} {processor} binary of {PACKAGE}"),
        "license": env!("CARGO_PKG_LICENSE"),
        "os": [system],
        "cpu": [processor],
        // Yarn keeps other packages zipped, where a binary cannot be run.
        "preferUnplugged": true,
    });
    pack(sh, platform, vec![(name.into(), binary)], &out)
}

/// `files`: each name in the package, with the file to copy there.
fn pack(sh: &Shell, mut manifest: Value, files: Vec<(PathBuf, PathBuf)>, out: &Path) -> Result<()> {
    let stage = sh.create_temp_dir()?;
    for (name, file) in files.into_iter().chain([("LICENSE".into(), root().join("LICENSE"))]) {
        sh.copy_file(file, stage.path().join(name))?;
    }
    manifest["version"] = json!(VERSION);
    // npm's provenance check compares this with where the workflow ran.
    if let (Ok(server), Ok(repository)) = (sh.var("GITHUB_SERVER_URL"), sh.var("GITHUB_REPOSITORY"))
    {
        manifest["repository"] =
            json!({"type": "git", "url": format!("git+{server}/{repository}.git")});
    }
    let _stage = sh.push_dir(stage.path());
    sh.write_file("package.json", format!("{manifest:#}\n"))?;
    let tarball = cmd!(sh, "{NPM} pack --silent --pack-destination {out}").quiet().read()?;
    println!("{}", out.join(tarball).display());
    Ok(())
}
