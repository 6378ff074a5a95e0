//! Story tests beside addon-mcp's `test-run`, which runs Vitest.

use std::{
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::{
    example::{dev_server, example_with_peers, launch_ours},
    generated::{FIRST_COMPONENT, FOR_A_HUNDRED},
    process::{Server, median, milliseconds},
};

const STORY: &str = "generated-accountcard--opening";
/// How long an agent takes, at the least, to read a reply and write an edit.
const THINKING: Duration = Duration::from_secs(2);

pub(super) fn run(sh: &Shell, binary: &Path) -> Result<()> {
    let _project = example_with_peers(sh, FOR_A_HUNDRED)?;

    // Each side has a dev server to itself, so that neither compiles a file for the other.
    let start = |is_ours: bool| -> Result<Vec<Server>> {
        let mut storybook = dev_server(sh)?;
        storybook.first_answer("stories-preview", &json!({"stories": [{"storyId": STORY}]}))?;
        if !is_ours {
            return Ok(vec![storybook]);
        }
        let mut ours = launch_ours(sh, binary)?;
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
    let with_a_save = |before: Duration, after: Duration| {
        median(5, || {
            sleep(before);
            sh.write_file(FIRST_COMPONENT, sh.read_file(FIRST_COMPONENT)? + "// Edited.\n")?;
            sleep(after);
            time(server, &one, 1)
        })
    };
    let served =
        cmd!(sh, "grep -rhE '^export const' src --include=*.stories.tsx").quiet().read()?;
    Ok(vec![
        ("First call, Storybook already up", time(server, &one, 1)?),
        ("One story, warm", median(15, || time(server, &one, 1))?),
        ("One story, 2 s after a save", with_a_save(Duration::ZERO, THINKING)?),
        ("One story, right after a save", with_a_save(THINKING, Duration::ZERO)?),
        (
            "The same, with no pause since the last run",
            with_a_save(Duration::ZERO, Duration::ZERO)?,
        ),
        ("All stories", time(server, &json!({}), served.lines().count())?),
    ])
}

/// Milliseconds for a run in which exactly `count` stories must pass.
fn time(server: &Server, arguments: &Value, count: usize) -> Result<f64> {
    let started = Instant::now();
    let text = server.text("test-run", arguments)?;
    let elapsed = milliseconds(started);
    ensure!(text.contains(&format!("Passed: {count} ")), "expected {count} passes:\n{text}");
    Ok(elapsed)
}
