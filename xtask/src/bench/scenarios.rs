//! Scenario queries, beside the least that executable-stories-mcp does on every call: read and
//! parse the report in Node.

use std::{
    path::Path,
    time::{Instant, UNIX_EPOCH},
};

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::process::{Server, median, milliseconds};

const REPORT: &str = "reports/index.story-report.json";
const PER_FEATURE: usize = 20;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The size of the generated report
    #[arg(long, default_value_t = 20_000)]
    scenarios: usize,
}

pub(super) fn run(sh: &Shell, binary: &Path, Arguments { scenarios }: Arguments) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let project = scratch.path();
    let features = scenarios.div_ceil(PER_FEATURE);
    for feature in 0..features {
        for file in ["index.ts", "model.ts", "view.tsx"] {
            sh.write_file(
                project.join(format!("src/area-{}/part-{feature}/{file}", feature / 25)),
                "export {};\n",
            )?;
        }
    }
    let file = project.join(REPORT);
    sh.write_file(&file, format!("{:#}", report(features, 50)?))?;
    sh.write_file(project.join("baseline.json"), format!("{:#}", report(features, 60)?))?;

    let peer: f64 =
        cmd!(sh, "node xtask/bench/scenarios/read-and-parse.mjs {file}").read()?.parse()?;
    let mut server =
        Server::start(|port| cmd!(sh, "{binary} serve --source {project} --port {port}").into())?;
    let first = server.first_answer("get_failing_scenarios", &json!({}))?;
    let megabytes = file.metadata()?.len() as f64 / 1e6;
    println!("{scenarios} scenarios, {megabytes:.1} MB. Node reads and parses it in {peer:.2} ms.");
    println!(
        "Launch to first answer: {first:.0?}.\n\n| Call | Median, ms | Ratio |\n|---|--:|--:|"
    );
    let last = features * PER_FEATURE - 1;
    let baseline = json!({"baselineReportPath": "baseline.json"});
    for (tool, case, arguments) in [
        ("list_scenarios", "", json!({})),
        (
            "list_scenarios",
            ", filtered",
            json!({"statuses": ["failed"], "tags": ["area-0"], "sourceFiles": ["part-1"]}),
        ),
        ("get_scenario", ", by title", json!({"idOrTitle": title(last)})),
        ("get_scenario", ", a miss", json!({"idOrTitle": "customer completes stepp 17"})),
        ("get_failing_scenarios", "", json!({})),
        (
            "get_scenarios_for_paths",
            "",
            json!({"paths": ["src/area-0/part-0/model.ts", "src/area-3/part-80/view.tsx"]}),
        ),
        ("get_feature_summary", "", json!({})),
        ("get_scenario_index", "", json!({})),
        ("get_behavior_manifest", "", json!({})),
        ("get_behavior_diff", "", baseline.clone()),
        ("get_trajectory", "", json!({})),
        ("get_loop_status", "", json!({})),
        ("get_loop_status", ", with a baseline", baseline),
    ] {
        let time = median(51, || {
            let start = Instant::now();
            server.text(tool, &arguments)?;
            Ok(milliseconds(start))
        })?;
        println!("| `{tool}`{case} | {time:.2} | {:.0}x |", peer / time);
    }
    println!("\nPeak memory, with the baseline: {:.0} MB.", server.peak_memory()?);
    Ok(())
}

fn title(scenario: usize) -> String {
    format!("A customer completes step {scenario} of the checkout")
}

/// A run that has just ended, in which one of every `failure_interval` scenarios failed.
fn report(features: usize, failure_interval: usize) -> Result<Value> {
    let feature = |feature: usize| {
        let directory = format!("src/area-{}/part-{feature}", feature / 25);
        let scenario = |number: usize| {
            let id = format!(
                "feature-part-{feature}--a-customer-completes-step-{number}-of-the-checkout"
            );
            let status = if number.is_multiple_of(failure_interval) { "failed" } else { "passed" };
            let steps = ["Given", "When", "Then"].iter().enumerate().map(|(index, keyword)| {
                json!({
                    "id": format!("{id}--step-{index}"), "index": index, "keyword": keyword, "text": "the cart holds two items",
                    "status": status, "durationMs": 1.5, "docEntries": [],
                })
            });
            json!({
                "id": id, "title": title(number), "status": status, "durationMs": 4.5, "tags": [format!("area-{}", feature / 25)],
                "retry": 0, "retries": 0, "covers": [format!("{directory}/**/*.{{ts,tsx}}")], "sourceLine": 1,
                "docEntries": [], "steps": steps.collect::<Value>(), "attachments": [],
            })
        };
        json!({
            "id": format!("feature-part-{feature}"), "title": format!("Part {feature}"),
            "sourceFile": format!("tests/part-{feature}.story.test.ts"),
            "scenarios": (feature * PER_FEATURE..(feature + 1) * PER_FEATURE).map(scenario).collect::<Value>(),
        })
    };
    let now = UNIX_EPOCH.elapsed()?.as_secs_f64() * 1e3;
    Ok(json!({
        "schemaVersion": "1.0", "runId": "run", "startedAtMs": now, "finishedAtMs": now, "projectRoot": ".",
        "features": (0..features).map(feature).collect::<Value>(),
    }))
}
