//! What the `catalog` toolset gets from the Storybook that the addon runs.

use std::sync::Arc;

use futures::future::BoxFuture;
use itertools::Itertools;
use storybook_catalog::{AxeReport, Component};
use storybook_mcp::{ToolError, catalog::LiveStorybook};
use url::Url;

use crate::browser::Stage;

pub(crate) struct Live(pub(crate) Arc<Stage>);

impl LiveStorybook for Live {
    fn url(&self) -> BoxFuture<'_, Result<Option<Url>, ToolError>> {
        Box::pin(async {
            let Ok(browser) = self.0.browser() else { return Ok(None) };
            Ok(Some(browser.storybook().url().await?))
        })
    }

    fn axe_report(&self, component: &Component) -> Option<AxeReport> {
        let results = self.0.browser().ok()?.latest_results();
        let results = component.stories.iter().filter_map(|story| results.get(&story.id));
        let audits =
            results.filter_map(|result| Some((result, result.a11y.as_ref()?))).collect_vec();
        let failed = audits.iter().filter(|(_, audit)| !audit.violations.is_empty()).count();
        let violations = audits.iter().flat_map(|(result, audit)| {
            audit.violations.iter().map(|it| {
                format!("{} ({}) in {}: {}", it.rule, it.impact, result.story.id, it.help)
            })
        });
        // A report is only as fresh as its oldest part.
        let oldest = audits.iter().map(|(result, _)| result.finished_at).min()?;
        Some(AxeReport {
            passed: audits.len() - failed,
            failed,
            violations: violations.collect(),
            run_at: oldest.format("%Y-%m-%dT%H:%M:%S%.3fZ").to_string(),
        })
    }
}
