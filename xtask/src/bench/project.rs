//! Documentation from a project's source, beside addon-mcp in Storybook's dev server.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::json;
use xshell::Shell;

use super::{
    example::{EXAMPLE, example_with_peers, launch_dev_server, launch_ours},
    generated::{FIRST_COMPONENT, FOR_A_HUNDRED, generate},
    process::{Server, median},
};
use crate::root;

const COMPONENT: &str = "generated-accountcard";
const SHARED: &str = "src/components/Button/Button.tsx";

const MEASURES: [&str; 6] = [
    "Launch to first docs answer, ms",
    "Docs answer, warm, ms",
    "Save to fresh answer, ms",
    "Stories of the shared Button, ms",
    "Stories of the shared Button, kB",
    "Peak memory, MB",
];

pub(super) fn run(sh: &Shell, binary: &Path) -> Result<()> {
    let (ours, theirs) = (|| launch_ours(sh, binary), || launch_dev_server(sh));
    let _project = example_with_peers(sh, FOR_A_HUNDRED)?;
    let (peer, own) = (measure(sh, theirs)?, measure(sh, ours)?);
    println!("| Measure | addon-mcp 11.1.2 | storybook-mcp | Ratio |\n|---|--:|--:|--:|");
    for (name, (peer, own)) in MEASURES.iter().zip(peer.iter().zip(own)) {
        println!("| {name} | {peer:.1} | {own:.1} | {:.0}x |", peer / own);
    }

    println!(
        "\n| Generated components | {} |\n|--:|{}",
        MEASURES.join(" | "),
        "--:|".repeat(MEASURES.len())
    );
    for count in [100, 1000, 3000] {
        let project = sh.create_temp_dir()?;
        generate(&root().join(EXAMPLE), project.path(), count)?;
        sh.change_dir(project.path());
        println!(
            "| {count} | {} |",
            measure(sh, ours)?.map(|value| format!("{value:.1}")).join(" | ")
        );
    }
    Ok(())
}

fn measure(sh: &Shell, start: impl Fn() -> Result<Server>) -> Result<[f64; 6]> {
    let (show, find) = (json!({"id": COMPONENT}), json!({"componentPaths": [SHARED]}));
    let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
    // The first start fills caches on disk, which outlast a restart.
    start()?.first_answer("docs-show", &show)?;
    let launch = median(3, || start()?.first_answer("docs-show", &show).map(milliseconds))?;

    let mut server = start()?;
    server.first_answer("docs-show", &show)?;
    let timed = |tool, arguments| {
        let started = Instant::now();
        server.text(tool, arguments).map(|_| milliseconds(started.elapsed()))
    };
    let warm = median(21, || timed("docs-show", &show))?;
    let original = sh.read_file(FIRST_COMPONENT)?;
    let mut saves = 0;
    let fresh = median(7, || {
        saves += 1;
        let prop = format!("added{saves}");
        std::thread::sleep(Duration::from_millis(300));
        let started = Instant::now();
        sh.write_file(
            FIRST_COMPONENT,
            original.replace("  /** Names", &format!("  {prop}?: string;\n  /** Names")),
        )?;
        while !server.text("docs-show", &show)?.contains(&prop) {
            ensure!(started.elapsed().as_secs() < 60, "the save was never seen");
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(milliseconds(started.elapsed()))
    })?;
    sh.write_file(FIRST_COMPONENT, original)?;
    let memory = server.peak_memory()?;
    let reach = median(5, || timed("stories-find-by-component", &find))?;
    let reply = server.call("stories-find-by-component", &find)?.to_string();
    ensure!(reply.contains(COMPONENT), "no story imports {SHARED}: {reply}");
    Ok([launch, warm, fresh, reach, reply.len() as f64 / 1000.0, memory])
}
