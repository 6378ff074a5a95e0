use std::{io::Write, path::PathBuf, time::Duration};

use addon_mcp::{
    BrowserSettings, Detail, Shard, TestOptions, TestReport, TestSelection, Verdict,
    describe_failure,
};
use anyhow::{Context, anyhow};
use atomic_write_file::AtomicWriteFile;
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Outcome, exit_code, print};
use crate::Options;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Only the story files whose path contains one of these, in any case
    files: Vec<String>,
    /// Only this story; may be repeated
    #[arg(long = "story", value_name = "ID")]
    stories: Vec<String>,
    /// Only the stories that uncommitted changes reach, or all changes since a git ref
    #[arg(long, value_name = "REF")]
    changed: Option<Option<String>>,
    /// Only this share of the story files, such as 2/3
    #[arg(long, value_name = "NUMBER/COUNT")]
    shard: Option<Shard>,
    /// Skip the accessibility checks
    #[arg(long)]
    no_a11y: bool,
    /// Load a new page for each story file, instead of cleaning and reusing one
    #[arg(long)]
    isolate: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List the stories that passed
    #[arg(long)]
    verbose: bool,
}

/// How every command that shows or tests stories runs the browser.
#[derive(Args)]
pub(crate) struct BrowserOptions {
    /// The Chrome, Chromium or Edge to use, in place of the one that is found
    #[arg(long, global = true, value_name = "PATH", env = "STORYBOOK_MCP_BROWSER")]
    browser: Option<PathBuf>,
    /// How many stories run at once [default: one for each core, from 2 to 8]
    #[arg(long, global = true, value_name = "COUNT", value_parser = value_parser!(u8).range(1..=64))]
    tabs: Option<u8>,
    /// How long one story may take
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 15, value_parser = value_parser!(u16).range(1..))]
    story_timeout: u16,
    /// How long an unused browser stays open
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    browser_idle: u32,
}

impl BrowserOptions {
    pub(crate) fn settings(&self) -> BrowserSettings {
        BrowserSettings {
            browser: self.browser.clone(),
            tabs: self.tabs.map_or(BrowserSettings::default().tabs, usize::from),
            story_timeout: Duration::from_secs(self.story_timeout.into()),
            idle_timeout: Duration::from_secs(self.browser_idle.into()),
        }
    }
}

pub(crate) async fn run(arguments: Arguments, options: Options) -> Outcome {
    let mut selection = TestSelection::default();
    (selection.files, selection.changed, selection.shard) =
        (arguments.files, arguments.changed, arguments.shard);
    if !arguments.stories.is_empty() {
        selection = selection.story_ids(arguments.stories);
    }
    let how = TestOptions { a11y: !arguments.no_a11y, isolate: arguments.isolate };
    let addon = options.start().await?;

    let bar = ProgressBar::new_spinner()
        .with_message("Opening Storybook")
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    let counting = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
    let report = addon.stage().test(&selection, &how, |result, total| {
        bar.set_style(counting.clone());
        bar.set_length(total as u64);
        bar.set_message(result.story.id.clone());
        bar.inc(1);
    });
    let report = report.await.map_err(|error| anyhow!("{error}"))?;
    drop(bar);
    addon.finish().await;

    print(
        &report
            .to_text(if arguments.verbose { Detail::Verbose } else { Detail::Minimal }, usize::MAX),
    )?;
    if let Some(path) = arguments.junit {
        write_junit(&report, &path).with_context(|| format!("Cannot write {}", path.display()))?;
    }
    Ok(exit_code(report.has_failed()))
}

fn write_junit(report: &TestReport, path: &std::path::Path) -> anyhow::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("It is not a file")?;
    std::fs::create_dir_all(folder)?;
    let mut file = AtomicWriteFile::open(&path)?;
    file.write_all(junit(report).to_string()?.as_bytes())?;
    Ok(file.commit()?)
}

/// One suite for each story file, and one of errors for what could not run.
fn junit(TestReport { run, not_run }: &TestReport) -> Report {
    let mut report = Report::new("storybook");
    report.set_timestamp(run.started_at).set_time(run.duration);
    for (file, results) in
        &run.stories.iter().chunk_by(|result| result.story.import_path.trim_start_matches("./"))
    {
        let mut suite = TestSuite::new(file);
        for result in results {
            let mut status = match result.verdict {
                Verdict::Passed => TestCaseStatus::success(),
                Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
                Verdict::Skipped => TestCaseStatus::skipped(),
            };
            if let Some(reason) = result.reason() {
                status.set_message(reason.lines().next().unwrap_or_default());
                status.set_description(
                    result
                        .failure
                        .as_ref()
                        .map_or(reason, |it| describe_failure(&result.story, it)),
                );
            }
            let mut case = TestCase::new(&result.story.id, status);
            case.set_classname(&result.story.title).set_time(result.duration);
            if !result.console_errors.is_empty() {
                case.set_system_err(result.console_errors.join("\n"));
            }
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    for problem in not_run {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(problem);
        let mut suite = TestSuite::new("selection");
        suite.add_test_case(TestCase::new("not run", status));
        report.add_test_suite(suite);
    }
    report
}
