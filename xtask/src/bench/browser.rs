//! Story tests beside addon-mcp's `test-run`, which runs Vitest: their speed, and whether their verdicts agree.

use std::{path::Path, time::Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Shell, TempDir, cmd};

use super::{
    large_project::{copy, generate},
    process::{Server, median},
};
use crate::root;

const PEER: &str = "xtask/bench/browser";
pub(super) const INTERNAL: &str = "apps/internal-storybook";
const VERDICTS: &str = "crates/storybook-browser/tests/verdicts";
pub(super) const STORYBOOK: &str = "node_modules/storybook/dist/bin/dispatcher.js";
const EXTRA_COMPONENTS: usize = 92;
const STORY: &str = "generated-accountcard--opening";
pub(super) const ITS_COMPONENT: &str = "src/generated/AccountCard/AccountCard.tsx";

/// Installs Storybook, addon-mcp and Vitest in `project`, and has both sides use the same browser.
fn install_peers(sh: &Shell, project: &TempDir) -> Result<()> {
    copy(&root().join(PEER), project.path())?;
    sh.change_dir(project.path());
    cmd!(sh, "npm ci --no-audit --no-fund --loglevel error").run()?;
    if sh.var_os("STORYBOOK_MCP_BROWSER").is_none() {
        let chromium =
            cmd!(sh, "which chromium").read().context("set STORYBOOK_MCP_BROWSER to a browser")?;
        sh.set_var("STORYBOOK_MCP_BROWSER", chromium);
    }
    sh.set_var("STORYBOOK_DISABLE_TELEMETRY", "1");
    Ok(())
}

/// Moves into a large project whose Storybook has addon-mcp. It lasts as long as the result.
pub(super) fn project_with_peers(sh: &Shell) -> Result<TempDir> {
    let project = sh.create_temp_dir()?;
    generate(&root().join(INTERNAL), project.path(), EXTRA_COMPONENTS)?;
    install_peers(sh, &project)?;
    let addons = "addons: ['@storybook/addon-vitest', '@storybook/addon-mcp', ";
    sh.write_file(
        ".storybook/main.ts",
        sh.read_file(".storybook/main.ts")?.replace("addons: [", addons),
    )?;
    Ok(project)
}

pub(super) fn speed(sh: &Shell, binary: &Path) -> Result<()> {
    let _project = project_with_peers(sh)?;

    // Each side has a dev server to itself, so that neither compiles a file for the other.
    let start = |is_ours: bool| -> Result<Vec<Server>> {
        let mut storybook = Server::start(|port| {
            cmd!(sh, "node {STORYBOOK} dev --ci --quiet --host 127.0.0.1 --port {port}").into()
        })?;
        storybook.first_answer("stories-preview", &json!({"stories": [{"storyId": STORY}]}))?;
        if !is_ours {
            return Ok(vec![storybook]);
        }
        let mut ours = Server::start(|port| cmd!(sh, "{binary} serve --port {port}").into())?;
        ours.first_answer("docs-list", &json!({}))?;
        Ok(vec![ours, storybook])
    };
    let [theirs, ours] = [false, true].map(|is_ours| {
        // The first start fills Vite's caches on disk, which outlast a restart.
        time(&start(is_ours)?[0], &json!({"stories": [{"storyId": STORY}]}), 1)?;
        measure(sh, &start(is_ours)?[0])
    });

    println!("| Measure, ms | addon-mcp 11.1.2 | storybook-mcp | Ratio |\n|---|--:|--:|--:|");
    for ((name, theirs), (_, ours)) in theirs?.into_iter().zip(ours?) {
        println!("| {name} | {theirs:.0} | {ours:.0} | {:.1}x |", theirs / ours);
    }
    Ok(())
}

fn measure(sh: &Shell, server: &Server) -> Result<Vec<(&'static str, f64)>> {
    let one = json!({"stories": [{"storyId": STORY}]});
    let after_a_save = |pause: u64| {
        sh.write_file(ITS_COMPONENT, sh.read_file(ITS_COMPONENT)? + "// Edited.\n")?;
        std::thread::sleep(std::time::Duration::from_secs(pause));
        time(server, &one, 1)
    };
    let served =
        cmd!(sh, "grep -rhE '^export const' src --include=*.stories.tsx").quiet().read()?;
    Ok(vec![
        ("First call, Storybook already up", time(server, &one, 1)?),
        ("One story, warm", median(9, || time(server, &one, 1))?),
        ("One story, right after a save", median(3, || after_a_save(0))?),
        ("One story, 2 s after a save", median(3, || after_a_save(2))?),
        ("All stories", time(server, &json!({}), served.lines().count())?),
    ])
}

/// Milliseconds for a run in which exactly `count` stories must pass.
fn time(server: &Server, arguments: &Value, count: usize) -> Result<f64> {
    let started = Instant::now();
    let text = server.text("test-run", arguments)?;
    let elapsed = started.elapsed().as_secs_f64() * 1000.0;
    ensure!(text.contains(&format!("Passed: {count} ")), "expected {count} passes:\n{text}");
    Ok(elapsed)
}

/// Vitest is started once for each file, because some of these stories end its whole run.
pub(super) fn verdicts(sh: &Shell, binary: &Path) -> Result<()> {
    let project = sh.create_temp_dir()?;
    copy(&root().join(VERDICTS), project.path())?;
    copy(&root().join(INTERNAL).join("vite.config.ts"), &project.path().join("vite.config.ts"))?;
    install_peers(sh, &project)?;
    let ours = cmd!(sh, "{binary} test --verbose").ignore_status().read()?;
    let passed =
        ours.split("## Passing Stories").nth(1).context("no story passed")?.lines().collect_vec();
    cmd!(sh, "{binary} manifest --out manifests").run()?;
    let index: Value = serde_json::from_str(&sh.read_file("manifests/index.json")?)?;
    let entries = index["entries"].as_object().context("the index has no entries")?.values();
    let tested = entries
        .filter(|entry| entry["tags"].as_array().is_some_and(|tags| tags.contains(&json!("test"))));

    println!("| Story | addon-vitest | storybook-mcp |\n|---|---|---|");
    let mut same = 0;
    for (file, stories) in
        &tested.chunk_by(|entry| entry["importPath"].as_str().unwrap_or_default())
    {
        let vitest = cmd!(sh, "npx vitest run {file} --reporter json --outputFile report.json");
        let run_passed = vitest.quiet().ignore_status().output()?.status.success();
        let report: Value =
            serde_json::from_str(&sh.read_file("report.json").unwrap_or("null".into()))?;
        sh.remove_path("report.json")?;
        let tests =
            report["testResults"][0]["assertionResults"].as_array().cloned().unwrap_or_default();
        for story in stories {
            let id = story["id"].as_str().unwrap_or_default();
            let status = tests
                .iter()
                .find(|test| test["title"] == story["name"])
                .and_then(|test| test["status"].as_str());
            let theirs = match status {
                Some("passed") if !run_passed && report["numFailedTests"] == 0 => {
                    "passed, but the run fails"
                }
                Some(status @ ("passed" | "failed")) => status,
                _ if run_passed => "no result",
                _ => "no result, and the run fails",
            };
            let ours = if passed.contains(&&*format!("- {id}")) { "passed" } else { "failed" };
            if theirs == ours {
                same += 1;
            } else {
                println!("| {id} | {theirs} | {ours} |");
            }
        }
    }
    println!("\nThe other {same} stories have the same verdict.");
    Ok(())
}
