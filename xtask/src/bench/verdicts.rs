//! Whether each story of the verdict suite passes or fails as it does under addon-vitest.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::{
    example::{EXAMPLE, install_peers},
    generated::copy,
};
use crate::root;

const SUITE: &str = "crates/storybook-browser/tests/verdicts";

/// What addon-vitest made of a story.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Ending {
    Passed,
    Failed,
    /// It fails the run with an unhandled error, and names this story as the one that was running.
    Blamed,
    /// Run alone, the story gets no result of its own and the run fails.
    BrokeItsRun,
}

impl Ending {
    fn words(self) -> &'static str {
        match self {
            Self::Passed => "passes",
            Self::Failed => "fails",
            Self::Blamed => "fails the run with an unhandled error that names the story",
            Self::BrokeItsRun => "fails the run, before the story has a result",
        }
    }
}

pub(super) fn run(sh: &Shell, binary: &Path) -> Result<()> {
    let project = sh.create_temp_dir()?;
    copy(&root().join(SUITE), project.path())?;
    copy(&root().join(EXAMPLE).join("vite.config.ts"), &project.path().join("vite.config.ts"))?;
    install_peers(sh, project.path())?;
    let ours = cmd!(sh, "{binary} test --verbose").ignore_status().read()?;
    let passed =
        ours.split("## Passing Stories").nth(1).context("no story passed")?.lines().collect_vec();

    let mut pairs = Vec::new();
    for (file, stories) in tested_stories(sh, binary)? {
        let together = vitest(sh, &file, None)?;
        for (id, name) in stories {
            // Some stories end Vitest's whole run, and take their neighbours' results with them.
            let theirs = match together.get(&name) {
                Some(ending) => *ending,
                None => *vitest(sh, &file, Some(&name))?.get(&name).unwrap_or(&Ending::BrokeItsRun),
            };
            pairs.push(((theirs, passed.contains(&&*format!("- {id}"))), id));
        }
    }

    println!("| addon-vitest | storybook-mcp | Stories |\n|---|---|--:|");
    let mut different = Vec::new();
    for ((theirs, we_pass), ids) in pairs.into_iter().into_group_map().into_iter().sorted() {
        let ours = if we_pass { Ending::Passed } else { Ending::Failed };
        println!("| {} | {} | {} |", theirs.words(), ours.words(), ids.len());
        if (theirs == Ending::Passed) != we_pass {
            different.extend(ids);
        }
    }
    ensure!(different.is_empty(), "the verdicts differ for {}", different.join(", "));
    Ok(())
}

/// The ids and names of each file's stories.
fn tested_stories(sh: &Shell, binary: &Path) -> Result<HashMap<String, Vec<(String, String)>>> {
    cmd!(sh, "{binary} manifest --out manifests").run()?;
    let index: Value = serde_json::from_str(&sh.read_file("manifests/index.json")?)?;
    let entries = index["entries"].as_object().context("the index has no entries")?.values();
    let tested = entries
        .filter(|entry| entry["tags"].as_array().is_some_and(|tags| tags.contains(&json!("test"))));
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    Ok(tested
        .map(|entry| (text(&entry["importPath"]), (text(&entry["id"]), text(&entry["name"]))))
        .into_group_map())
}

/// The ending of each story of `file`, or of its one named story, that Vitest has a result for.
fn vitest(sh: &Shell, file: &str, story: Option<&str>) -> Result<HashMap<String, Ending>> {
    let only = story.map(|name| format!("--testNamePattern={name}$"));
    let command = cmd!(sh, "npx vitest run {file} {only...} --reporter ./reporter.js");
    let run_passed = command.quiet().ignore_status().output()?.status.success();
    let report = sh.read_file("verdicts.json").unwrap_or("{}".into());
    sh.remove_path("verdicts.json")?;
    let states: HashMap<String, String> = serde_json::from_str(&report)?;
    let ending = |(name, state): (String, String)| match &*state {
        "passed" => Some((name, Ending::Passed)),
        "failed" => Some((name, Ending::Failed)),
        "blamed" => Some((name, Ending::Blamed)),
        _ => None,
    };
    let mut endings: HashMap<_, _> = states.into_iter().filter_map(ending).collect();
    ensure!(!run_passed || !endings.is_empty(), "Vitest ran nothing in {file}");
    // A failed run that blames no story vouches for none.
    if !run_passed && endings.values().all(|ending| *ending == Ending::Passed) {
        endings.clear();
    }
    Ok(endings)
}
