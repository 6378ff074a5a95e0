//! The main source's Storybook in a browser, shared by every tool and command that shows or tests stories.

use std::{collections::HashSet, sync::Arc};

use futures::future::BoxFuture;
use parking_lot::Mutex;
use storybook_browser::{
    Location, Project, Settings, StoryBrowser, StoryResult, Storybook, TestOptions, TestRun, Visit,
};
use storybook_catalog::IndexEntry;
use storybook_mcp::{StorybookContext, ToolError};

use super::{TestReport, TestSelection};
use crate::{LiveProject, dev::selector::Selector};

const NO_STORYBOOK: &str = "There is no Storybook to show. Give a project or a built Storybook as --source, or a \
running one as --storybook-url.";

/// Awaited after each run, before its caller hears of it.
type Subscriber =
    Arc<dyn for<'a> Fn(&'a TestRun, &'a [IndexEntry]) -> BoxFuture<'a, ()> + Send + Sync>;

/// Runs the stories of the main source. Nothing is started before it is needed.
pub struct Stage {
    browser: Option<StoryBrowser>,
    project: Option<Arc<LiveProject>>,
    subscribers: Mutex<Vec<Subscriber>>,
}

/// A visit, in which to resolve selectors.
pub(crate) struct Showing<'a> {
    pub(crate) visit: Visit<'a>,
}

impl Stage {
    pub(crate) fn new(
        context: &StorybookContext,
        live: Option<Arc<LiveProject>>,
        settings: Settings,
    ) -> Arc<Self> {
        let main = &context.all_sources()[0];
        let place = live.as_deref().map(LiveProject::location);
        let project =
            place.map(|it| Project { dir: it.root.clone(), config_dir: it.config_dir.clone() });
        let built =
            main.directory.clone().filter(|directory| directory.join("iframe.html").is_file());
        let location = match (main.url.clone(), project) {
            (Some(url), project) => Some(Location::Url(url, project)),
            (None, Some(project)) => Some(Location::Project(project)),
            (None, None) => built.map(Location::Built),
        };
        let browser = location
            .map(|location| StoryBrowser::new(Arc::new(Storybook::new(location)), settings));
        Arc::new(Self { browser, project: live, subscribers: Mutex::default() })
    }

    pub(crate) fn has_storybook(&self) -> bool {
        self.browser.is_some()
    }

    pub(crate) fn browser(&self) -> Result<&StoryBrowser, ToolError> {
        self.browser.as_ref().ok_or_else(|| ToolError::new(NO_STORYBOOK))
    }

    /// Has `subscriber` told of every run that [`Self::test`] finishes, with all stories served then.
    pub fn subscribe(
        &self,
        subscriber: impl for<'a> Fn(&'a TestRun, &'a [IndexEntry]) -> BoxFuture<'a, ()>
        + Send
        + Sync
        + 'static,
    ) {
        self.subscribers.lock().push(Arc::new(subscriber));
    }

    /// The Storybook as it is now, with whatever has just been saved.
    pub(crate) async fn open(&self) -> Result<Showing<'_>, ToolError> {
        let browser = self.browser()?;
        // A project that cannot be read from source may still run.
        let from_source = match &self.project {
            Some(project) => project.catalog().await.ok(),
            None => None,
        };
        Ok(Showing { visit: browser.visit(from_source.as_ref()).await? })
    }

    pub(super) async fn changed_story_ids(
        &self,
        since: Option<&str>,
    ) -> Result<HashSet<String>, ToolError> {
        let project = self
            .project
            .as_ref()
            .ok_or_else(|| ToolError::new("`changed` needs a project as --source."))?;
        project.changed_story_ids(since).await
    }

    /// Tests the selected stories. `on_result` is given each result and the number of stories in all.
    pub async fn test(
        &self,
        selection: &TestSelection,
        options: &TestOptions,
        on_result: impl Fn(&StoryResult, usize) + Sync,
    ) -> Result<TestReport, ToolError> {
        let showing = self.open().await?;
        let (stories, not_run) = selection.apply(self, &showing).await?;
        let run = showing
            .visit
            .test(&stories, options, |result| on_result(result, stories.len()))
            .await?;
        let subscribers = self.subscribers.lock().clone();
        for subscriber in subscribers.iter().filter(|_| !stories.is_empty()) {
            subscriber(&run, showing.visit.stories()).await;
        }
        Ok(TestReport { run, not_run })
    }
}

impl Showing<'_> {
    /// The story that `selector` names, or why there is none.
    pub(crate) fn resolve(&self, selector: &Selector) -> Result<&IndexEntry, String> {
        selector.resolve(self.visit.catalog()).map_err(|miss| match self.visit.index_problem() {
            Some(problem) => format!("{miss}\nA story file does not parse:\n{problem}"),
            None => miss,
        })
    }
}
