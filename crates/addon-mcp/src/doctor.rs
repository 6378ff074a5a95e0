//! What was found, what is wrong, and how to fix it. It starts no server and no browser.

use std::{collections::HashSet, path::Path};

use futures::future::join_all;
use http::{HeaderMap, request::Parts};
use itertools::Itertools;
use serde::Serialize;
use storybook_browser::{Error, Storybook, find_browser};
use storybook_catalog::{
    Catalog, EntryKind,
    text::{counted, one_line},
};
use storybook_mcp::{Source, StorybookContext, empty_request};
use url::Url;

use crate::{Addon, status::source_status};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// It works.
    Ok,
    /// Some answers are incomplete, or some tools cannot run.
    Warning,
    /// Something that was asked for does not work.
    Error,
}

/// The state of one part of the set-up.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    /// How much it matters.
    pub health: Health,
    /// The part, such as `browser`.
    pub subject: String,
    /// What was found and, if that is wrong, the fix.
    pub summary: String,
    /// One line for each file or component that is concerned.
    pub details: Vec<String>,
}

impl Finding {
    /// A finding without details.
    pub fn new(health: Health, subject: impl Into<String>, summary: impl ToString) -> Self {
        Self { health, subject: subject.into(), summary: summary.to_string(), details: Vec::new() }
    }

    /// A warning as soon as there is any detail.
    fn unless(subject: impl Into<String>, summary: String, details: Vec<String>) -> Self {
        let health = if details.is_empty() { Health::Ok } else { Health::Warning };
        Self { details, ..Self::new(health, subject, summary) }
    }
}

impl Addon {
    /// Looks at every source, the Storybook, and the browser that `browser` names or that would be found.
    pub async fn diagnose(&self, browser: Option<&Path>) -> Vec<Finding> {
        let (context, request) = (self.server.context(), empty_request());
        let catalog = self.catalog().await.ok();
        let mut findings = Vec::new();
        if let Some(project) = &self.project {
            let framework =
                catalog.iter().map(|catalog| &catalog.framework).find(|name| !name.is_empty());
            let framework = framework.map_or("framework unknown", String::as_str);
            findings.push(Finding::new(
                Health::Ok,
                "config",
                format!("{} ({framework})", project.location().config_dir.display()),
            ));
        }
        let sources =
            context.all_sources().iter().map(|source| source_findings(context, &request, source));
        findings.extend(join_all(sources).await.concat());

        if let Ok(stage) = self.stage.browser() {
            let url = context.all_sources()[0].url.clone();
            findings.push(storybook(stage.storybook(), url, catalog.as_deref(), &request).await);
            findings.push(match find_browser(browser) {
                Ok(path) => Finding::new(Health::Ok, "browser", path.display()),
                Err(error @ Error::NoBrowser) => Finding::new(
                    Health::Warning,
                    "browser",
                    format!("{error} Screenshots and tests need it."),
                ),
                Err(error) => Finding::new(Health::Error, "browser", one_line(&error.to_string())),
            });
        }
        findings.push(self.toolsets_finding());
        findings
    }

    fn toolsets_finding(&self) -> Finding {
        let defaults = self.server.selection(&HeaderMap::new()).into_iter();
        let (on, off): (Vec<_>, Vec<_>) = defaults
            .flat_map(|defaults| self.server.toolsets(defaults))
            .partition(|(_, is_on, _)| *is_on);
        let sized = |(name, _, tools): &(_, _, Vec<_>)| {
            format!("{name} ({})", counted(tools.len(), "tool", "tools"))
        };
        let mut summary = on.iter().map(sized).join(", ");
        if !off.is_empty() {
            let off = off.iter().map(|(name, ..)| name).join(", ");
            summary += &format!("; off until --toolsets names them: {off}");
        }
        Finding::new(Health::Ok, "toolsets", summary)
    }
}

async fn source_findings(
    context: &StorybookContext,
    request: &Parts,
    source: &Source,
) -> Vec<Finding> {
    let subject = format!("source {}", source.id);
    let catalog = match context.snapshot(request, source).await {
        Ok(snapshot) => snapshot.catalog,
        Err(error) => return vec![Finding::new(Health::Error, subject, error)],
    };
    let status = source_status(context, request, source).await;
    if catalog.components.is_empty() && catalog.docs.is_empty() {
        let summary = "No stories or pages. Check `stories` in the Storybook's main config.";
        return vec![Finding {
            details: status.problems,
            ..Finding::new(Health::Error, subject, summary)
        }];
    }
    vec![Finding::unless(subject, status.counts, status.problems), props(&catalog, source)]
}

fn props(catalog: &Catalog, source: &Source) -> Finding {
    let apis = || catalog.components.iter().map(|component| (&component.id, &component.api));
    let causes = apis()
        .flat_map(|(id, api)| api.incomplete.iter().map(move |cause| (cause, id)))
        .into_group_map();
    let mut details = causes
        .into_iter()
        .sorted_by_key(|(cause, ids)| (std::cmp::Reverse(ids.len()), *cause))
        .map(|(cause, ids)| format!("{cause} ({})", some_of(&ids)))
        .collect_vec();
    let unknown = apis()
        .filter(|(_, api)| !api.is_known() && api.incomplete.is_empty())
        .map(|(id, _)| id)
        .collect_vec();
    if !unknown.is_empty() {
        details.push(format!("No props are known ({}). Set `component` in the story file's meta, and give it typed props.", some_of(&unknown)));
    }
    let known = apis().filter(|(_, api)| api.is_known()).count();
    let summary = format!(
        "known for {known} of {}",
        counted(catalog.components.len(), "component", "components")
    );
    Finding::unless(format!("props {}", source.id), summary, details)
}

async fn storybook(
    storybook: &Storybook,
    url: Option<Url>,
    catalog: Option<&Catalog>,
    request: &Parts,
) -> Finding {
    const SUBJECT: &str = "storybook";
    let Some(project) = storybook.project() else {
        return match url {
            Some(url) => running_at(&url, None, request).await,
            None => Finding::new(Health::Ok, SUBJECT, "built; served on demand"),
        };
    };
    if let Some(url) = url.or(storybook.running_dev_server().await) {
        return running_at(&url, catalog, request).await;
    }
    let version = project.installed_file("storybook/package.json").and_then(|package| {
        let package: serde_json::Value =
            serde_json::from_slice(&std::fs::read(package).ok()?).ok()?;
        Some(package["version"].as_str()?.to_owned())
    });
    match version {
        Some(version) => Finding::new(
            Health::Ok,
            SUBJECT,
            format!("{version} is installed; started when a tool needs it"),
        ),
        None => Finding::new(
            Health::Warning,
            SUBJECT,
            Error::StorybookNotInstalled(project.dir.clone()),
        ),
    }
}

/// With `ours`, the stories that were read from source are compared with Storybook's own.
async fn running_at(url: &Url, ours: Option<&Catalog>, request: &Parts) -> Finding {
    let mut index = Source::new(Source::LOCAL).url(url.clone());
    index.entry = Some(storybook_catalog::read::STORY_INDEX.to_owned());
    let theirs = match StorybookContext::new().snapshot(request, &index).await {
        Ok(snapshot) => snapshot.catalog,
        Err(error) => {
            return Finding::new(
                Health::Error,
                "storybook",
                format!("Nothing usable at {url}. {error}"),
            );
        }
    };
    let stories = || theirs.index.iter().filter(|entry| entry.kind == EntryKind::Story);
    let missing = ours.map(|ours| {
        let known: HashSet<_> = ours.index.iter().map(|entry| &entry.id).collect();
        let files = stories()
            .filter(|entry| !known.contains(&entry.id))
            .map(|entry| &entry.import_path)
            .unique();
        files
            .map(|file| {
                format!("{file}: Storybook has stories from it that were not found in the source.")
            })
            .collect()
    });
    let summary =
        format!("running at {url} with {}", counted(stories().count(), "story", "stories"));
    Finding::unless("storybook", summary, missing.unwrap_or_default())
}

fn some_of(ids: &[&String]) -> String {
    const SHOWN: usize = 3;
    let more = ids
        .len()
        .checked_sub(SHOWN)
        .filter(|&more| more > 0)
        .map(|more| format!(" and {more} more"));
    format!("{}{}", ids.iter().take(SHOWN).join(", "), more.unwrap_or_default())
}
