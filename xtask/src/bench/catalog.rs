//! Each tool of the `catalog` toolset, `check-usage` and `get-design-tokens`, through a real pipe.

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::process::call_message;

const CALLS: usize = 1000;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Any source with a Button and a Table
    #[arg(default_value = "apps/internal-storybook")]
    source: PathBuf,
}

pub(super) fn run(binary: &Path, Arguments { source }: Arguments) -> Result<()> {
    let mut server = Command::new(binary)
        .args([
            "stdio",
            "--toolsets",
            "docs,catalog",
            "--storybook-url",
            "http://localhost:6006",
            "--source",
        ])
        .arg(source)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = server.stdin.take().context("no input")?;
    let mut output = BufReader::new(server.stdout.take().context("no output")?);
    let mut exchange = move |message: &str| -> Result<String> {
        let mut line = String::new();
        input.write_all(message.as_bytes())?;
        output.read_line(&mut line)?;
        Ok(line)
    };
    let client = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client});
    exchange(&format!(
        "{hello}\n{}\n",
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
    ))?;

    println!("| Call | First, ms | p50, ms | p95, ms | Reply, bytes |\n|---|--:|--:|--:|--:|");
    let button = json!({"name": "Button"});
    for (tool, arguments) in [
        ("list_components", json!({})),
        ("list_components", json!({"category": "form"})),
        ("get_component", button.clone()),
        ("get_component", json!({"name": "Table"})),
        ("search_components", json!({"query": "form input"})),
        ("check_props", json!({"name": "Button", "props": {"variant": "destructive"}})),
        ("get_a11y_requirements", button.clone()),
        ("get_example", button.clone()),
        ("preview_component", button),
        ("check-usage", json!({"code": "<Button varaint=\"ghost\">Save</Button>"})),
        ("get-design-tokens", json!({"query": "#1a73e8"})),
    ] {
        let message = call_message(tool, &arguments) + "\n";
        let (mut times, mut line) = (Vec::new(), String::new());
        for _ in 0..CALLS {
            let start = Instant::now();
            line = exchange(&message)?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        let result = &serde_json::from_str::<Value>(&line)?["result"];
        ensure!(result.is_object() && result["isError"] != true, "{tool} gave {line}");
        let (first, bytes) = (times[0], result["content"][0]["text"].as_str().map_or(0, str::len));
        times.sort_by(f64::total_cmp);
        println!(
            "| `{tool} {arguments}` | {first:.1} | {:.2} | {:.2} | {bytes} |",
            times[CALLS / 2],
            times[CALLS * 95 / 100]
        );
    }
    drop(exchange);
    server.wait()?;
    Ok(())
}
