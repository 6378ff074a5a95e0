//! Runs the targets in fuzz/ under libFuzzer.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use xshell::{Shell, cmd};

use crate::{root, setup};

/// Files that seed a target besides those in fuzz/seeds. Of Rust files, the strings do.
const FIXTURES: [(&str, &str); 9] = [
    ("mdx", "*.mdx"),
    ("mdx", "crates/storybook-catalog/tests/*mdx.rs"),
    ("stylesheets", "*.css"),
    ("stylesheets", "crates/storybook-catalog/*tokens*.rs"),
    ("stories", "*.stories.?sx"),
    ("stories", "crates/storybook-source/tests/*.rs"),
    ("types", "crates/storybook-source/tests/*.rs"),
    ("usage", "apps/internal-storybook/src/*.tsx"),
    ("usage", "apps/cli/tests/e2e/checks/*.rs"),
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Folders of fuzz/seeds. Default: all
    targets: Vec<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// Run only this input
    #[arg(long)]
    input: Option<PathBuf>,
}

pub(crate) fn run(sh: &Shell, Arguments { mut targets, seconds, input }: Arguments) -> Result<()> {
    setup::crate_binary(sh, "cargo-fuzz")?;
    // The versions that we ship are the ones to fuzz.
    sh.copy_file("Cargo.lock", "fuzz/Cargo.lock")?;
    if targets.is_empty() {
        let folders = sh.read_dir("fuzz/seeds")?;
        targets.extend(folders.iter().filter_map(|it| Some(it.file_name()?.to_str()?.to_owned())));
    }
    let mut failed = Vec::new();
    for target in &targets {
        let seeds = format!("fuzz/seeds/{target}");
        ensure!(sh.path_exists(&seeds), "There is no {seeds}, so {target} is not a target.");
        let inputs = match &input {
            Some(input) => vec![std::path::absolute(input)?],
            None => vec![corpus(sh, target)?, root().join(seeds)],
        };
        let artifacts = sh.create_dir(format!("fuzz/artifacts/{target}"))?;
        let seconds = seconds.to_string();
        let fuzzing =
            cmd!(sh, "cargo fuzz run --sanitizer none --codegen-units 16 fuzz {inputs...} --")
                .args(["-timeout=10", "-max_len=8192", "-verbosity=0", "-print_final_stats=1"])
                .arg(format!("-max_total_time={seconds}"))
                .arg(format!("-artifact_prefix={}/", artifacts.display()));
        if fuzzing.env("FUZZ_TARGET", target).run().is_err() {
            failed.push(target);
        }
    }
    ensure!(failed.is_empty(), "These failed: {}. See fuzz/artifacts.", failed.iter().join(", "));
    Ok(())
}

/// The folder where libFuzzer keeps what it has learnt, with the fixtures added.
fn corpus(sh: &Shell, target: &str) -> Result<PathBuf> {
    let mut seeds = Vec::new();
    for (_, pattern) in FIXTURES.iter().filter(|(name, _)| *name == target) {
        for file in cmd!(sh, "git ls-files -z {pattern}").read()?.split_terminator('\0') {
            let text = sh.read_file(file)?;
            let is_rust = Path::new(file).extension().is_some_and(|it| it == "rs");
            seeds.extend(if is_rust { strings(&text) } else { vec![text] });
        }
    }
    let corpus = sh.create_dir(format!("fuzz/corpus/{target}"))?;
    for (number, seed) in seeds.iter().enumerate() {
        sh.write_file(corpus.join(format!("fixture-{number}")), seed)?;
    }
    Ok(corpus)
}

/// Roughly the longer string literals in Rust code. A wrong cut is only a poor seed.
fn strings(code: &str) -> Vec<String> {
    let raw = code.split("r#\"").filter_map(|rest| Some(rest.split_once("\"#")?.0.to_owned()));
    let code = code.replace("\\\"", "'").replace("\\n", "\n");
    raw.chain(code.split('"').map(str::to_owned)).filter(|text| text.len() > 40).collect()
}
