use std::{fs, path::Path};

use addon_mcp::{Finding, Health};
use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::{Outcome, exit_code, init::Client, print};
use crate::Options;

const DETAILS_SHOWN: usize = 10;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Print every finding with all its details, as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(Arguments { json }: Arguments, options: Options) -> Outcome {
    let mut findings = match options.start().await {
        Ok(addon) => addon.diagnose(options.browser.settings().browser.as_deref()).await,
        Err(error) => vec![Finding::new(Health::Error, "options", format!("{error:#}"))],
    };
    findings.push(agents());
    if json {
        print(&serde_json::to_string_pretty(&findings)?)?;
    } else {
        let width =
            findings.iter().map(|finding| finding.subject.chars().count()).max().unwrap_or(0);
        print(&findings.iter().map(|finding| lines(finding, width)).join("\n"))?;
    }
    Ok(exit_code(findings.iter().any(|finding| finding.health == Health::Error)))
}

fn agents() -> Finding {
    let mentions_us = |client: &&Client| {
        let settings = client
            .settings_file(Path::new("."))
            .ok()
            .and_then(|file| fs::read_to_string(file).ok());
        settings.is_some_and(|settings| settings.contains("storybook"))
    };
    match Client::value_variants().iter().filter(mentions_us).join(", ") {
        none if none.is_empty() => Finding::new(
            Health::Warning,
            "agents",
            "No agent's settings name a Storybook server. Run `storybook-mcp init`.",
        ),
        clients => Finding::new(Health::Ok, "agents", clients),
    }
}

fn lines(Finding { health, subject, summary, details }: &Finding, width: usize) -> String {
    let health = format!("{health:?}").to_lowercase();
    let more = (details.len() > DETAILS_SHOWN)
        .then(|| format!("{} more: see --json.", details.len() - DETAILS_SHOWN));
    let details = details
        .iter()
        .take(DETAILS_SHOWN)
        .chain(&more)
        .map(|detail| format!("\n{:9}- {detail}", ""))
        .join("");
    format!("{health:7}  {subject:width$}  {summary}{details}")
}
