//! One tab with Storybook's preview in it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use storybook_catalog::IndexEntry;
use tokio::time::timeout;
use url::Url;

use super::document::{Document, LOAD_TIMEOUT};
use super::saves::Saves;
use super::{
    Failure, Outcome, Overrides, Phase, Pool, Target, Viewport, Wanted, driver, source_map,
};
use crate::chromium::{Chromium, Page};
use crate::{Error, Result, Storybook};

/// How long a dev server gets to announce the new file or dependency that an import missed.
const CATCH_UP_TIME: Duration = Duration::from_secs(3);
/// As in addon-vitest.
const DEFAULT_VIEWPORT: Viewport = Viewport { width: 1200, height: 900 };

#[derive(Deserialize)]
struct Cleanup {
    leftovers: Vec<String>,
    outdated: bool,
    linked: Vec<PathBuf>,
}

pub(crate) struct Tab {
    page: Arc<Page>,
    storybook: Arc<Storybook>,
    saves: Arc<Saves>,
    story_timeout: Duration,
    document: Option<Document>,
    /// The story whose file was imported last into the document.
    last_story: Option<IndexEntry>,
    viewport: Option<Viewport>,
    transient_failure: bool,
    lost: bool,
}

impl Tab {
    pub(super) async fn open(chromium: Arc<Chromium>, pool: &Pool) -> Result<Self> {
        let page = Arc::new(Page::open(chromium).await?);
        driver::install(&page).await?;
        Ok(Self {
            page,
            storybook: Arc::clone(&pool.storybook),
            saves: Arc::clone(&pool.saves),
            story_timeout: pool.settings.story_timeout,
            document: None,
            last_story: None,
            viewport: None,
            transient_failure: false,
            lost: false,
        })
    }

    pub(crate) fn page(&self) -> &Page {
        &self.page
    }

    /// Whether the tab crashed, or holds a story that cannot be stopped.
    pub(crate) fn is_lost(&self) -> bool {
        self.lost || !self.page.is_alive()
    }

    /// The Storybook in the tab, and the story whose file it imported last.
    pub(super) fn last_shown(&self) -> Option<(&Url, &IndexEntry)> {
        self.document.as_ref().map(|document| &document.url).zip(self.last_story.as_ref())
    }

    pub(super) fn last_showed(&self, story: &IndexEntry) -> bool {
        self.last_story.as_ref().is_some_and(|last| last.import_path == story.import_path)
    }

    /// Whether its preview is loaded, and holds no story file.
    pub(super) fn is_blank(&self) -> bool {
        self.document.as_ref().is_some_and(Document::is_current) && self.last_story.is_none()
    }

    /// Whether the tab will do without a reload.
    pub(super) fn suits(&self, target: &Target, wanted: Wanted<'_>) -> bool {
        self.document.as_ref().is_some_and(|document| {
            let is_pristine =
                document.files_begun == 0 && (self.is_blank() || self.last_showed(wanted.story));
            document.serves(target) && (is_pristine || !wanted.pristine)
        })
    }

    /// Has the document reloaded before another file uses it.
    pub(crate) fn retire(&mut self) {
        if let Some(document) = &mut self.document {
            document.is_reusable = false;
        }
    }

    /// Makes the tab suit, by a reload if it must.
    pub(super) async fn prepare(
        &mut self,
        target: &Target,
        wanted: Wanted<'_>,
        pool: &Pool,
    ) -> Result<()> {
        if let (true, Some(document)) = (self.is_blank(), &mut self.document) {
            document.hear_of(target.saved_at).await;
        }
        if self.suits(target, wanted) { Ok(()) } else { self.reload(target, pool).await }
    }

    /// Loads a new document with empty storage.
    pub(super) async fn reload(&mut self, target: &Target, pool: &Pool) -> Result<()> {
        self.last_story = None;
        pool.saves.served(target.saved_at).await;
        if let Some(old) = self.document.take() {
            let storage =
                json!({ "origin": old.url.origin().ascii_serialization(), "storageTypes": "all" });
            self.page.send("Storage.clearDataForOrigin", storage).await?;
        }
        self.resize(DEFAULT_VIEWPORT).await?;
        self.document = Some(Document::load(&self.page, target, pool).await?);
        Ok(())
    }

    /// Imports the story's file into a blank tab, ahead of need.
    pub(super) async fn import_ahead(&mut self, story: IndexEntry) {
        let overrides = Overrides::default();
        let imported = timeout(self.story_timeout, self.import(&story, &overrides)).await;
        self.lost = imported.is_err();
        if !matches!(imported, Ok(Ok(Some(_)))) {
            self.retire();
        }
        self.last_story = Some(story);
    }

    pub(super) fn begin_file(&mut self, story: &IndexEntry) {
        let holds_another_file = self.last_story.is_some() && !self.last_showed(story);
        if let Some(document) = &mut self.document {
            document.files_begun = document.files_begun.max(holds_another_file.into()) + 1;
        }
        self.last_story = Some(story.clone());
    }

    /// Removes what the file's stories left behind. Returns whether the dev server has reported a change.
    pub(super) async fn end_file(&mut self) -> bool {
        if self.is_lost() {
            return false;
        }
        let Ok(Ok(cleanup)) =
            timeout(self.story_timeout, self.call::<Cleanup>("endFile", json!([]))).await
        else {
            self.lost = true;
            return false;
        };
        if !cleanup.leftovers.is_empty() || cleanup.outdated {
            let file = self.last_story.as_ref().map(|story| &story.import_path);
            tracing::debug!(file, ?cleanup.leftovers, cleanup.outdated, "the page will be reloaded");
            self.retire();
        }
        self.saves.link(cleanup.linked);
        cleanup.outdated
    }

    /// Whether the failure just seen may not be the story's fault, and should be confirmed in a new document: an
    /// earlier file can leave state in a shared module, a dev server can be behind, and the whole browser can be killed.
    /// A timeout is too dear to repeat.
    pub(crate) async fn doubts(&mut self, phase: Option<Phase>) -> bool {
        self.retire();
        if self.transient_failure {
            let _ = timeout(CATCH_UP_TIME, self.call::<()>("whenOutdated", json!([]))).await;
            return true;
        }
        let is_shared = self.document.as_ref().is_some_and(|document| document.files_begun > 1);
        !self.page.browser_is_alive() || (is_shared && phase != Some(Phase::Timeout))
    }

    /// Renders the story and runs its play function and hooks. The story stays on the page.
    pub(crate) async fn show(&mut self, story: &IndexEntry, overrides: &Overrides) -> Outcome {
        let shown = async {
            let Ok(imported) = timeout(LOAD_TIMEOUT, self.import(story, overrides)).await else {
                self.lost = true;
                return Ok(failed(
                    Phase::Import,
                    format!("The file did not load in {} s.", LOAD_TIMEOUT.as_secs()),
                ));
            };
            let Some(viewport) = imported? else { return self.call("outcome", json!([])).await };
            self.resize(overrides.viewport.unwrap_or(viewport)).await?;
            self.within_story_timeout(self.call("render", json!([]))).await
        };
        let outcome = shown.await;
        self.conclude(outcome).await
    }

    /// Waits for fonts, images and layout, and says how the story is doing by then.
    pub(crate) async fn settle(&mut self) -> Outcome {
        let outcome = self.within_story_timeout(self.call("settle", json!([]))).await;
        self.conclude(outcome).await
    }

    /// Unmounts the story and undoes its hooks. Returns what went wrong in that.
    pub(crate) async fn end_story(&mut self) -> Option<Failure> {
        let outcome = self.within_story_timeout(self.call("endStory", json!([]))).await;
        self.conclude(outcome).await.failure
    }

    /// Gives up on `work` if the page has stopped answering.
    pub(crate) async fn within_limit<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(self.story_timeout, work)
            .await
            .map_err(|_| Error::Protocol("the page stopped answering".into()))?
    }

    /// Checks the story on the page with our own copy of axe.
    pub(crate) async fn audit(&mut self, axe_script: &str) -> Outcome {
        let audited = async {
            if !self.call::<bool>("hasAxe", json!([])).await? {
                self.page.evaluate::<()>(&format!("{axe_script}\n;undefined")).await?;
            }
            self.within_story_timeout(self.call("audit", json!([]))).await
        };
        let outcome = audited.await;
        self.conclude(outcome).await
    }

    /// The viewport that the story asks for, or none if it cannot be imported.
    async fn import(&self, story: &IndexEntry, overrides: &Overrides) -> Result<Option<Viewport>> {
        self.call("importStory", json!([story, overrides])).await
    }

    async fn within_story_timeout(
        &mut self,
        work: impl Future<Output = Result<Outcome>>,
    ) -> Result<Outcome> {
        if let Ok(outcome) = timeout(self.story_timeout, work).await {
            return outcome;
        }
        self.lost = true;
        let message = format!("The story did not finish in {} s", self.story_timeout.as_secs_f32());
        // A page that is stuck in a loop cannot say how far it got.
        let progress =
            timeout(Duration::from_secs(1), self.call("abandon", json!([message]))).await;
        progress.unwrap_or_else(|_| {
            Ok(failed(Phase::Timeout, format!("{message}, and blocks the page.")))
        })
    }

    async fn conclude(&mut self, outcome: Result<Outcome>) -> Outcome {
        let mut outcome = outcome.unwrap_or_else(|error| {
            self.lost = true;
            match error {
                Error::Protocol(text)
                    if text.contains("navigated") || text.contains("context was destroyed") =>
                {
                    failed(Phase::Navigation, "The story left the page.".into())
                }
                other => failed(Phase::Crash, other.to_string()),
            }
        });
        self.transient_failure = outcome.transient;
        if let (Some(failure), Some(document)) = (&mut outcome.failure, &self.document) {
            // The story may still be running, and Storybook reloads the page to stop such a story.
            self.lost |= failure.phase == Phase::Navigation;
            if let Some(project) = self.storybook.project() {
                failure.message =
                    failure.message.replace(&format!("{}/", project.dir.display()), "");
            }
            failure.places =
                source_map::places(&self.storybook, &document.url, &failure.stack).await;
        }
        outcome
    }

    async fn resize(&mut self, viewport: Viewport) -> Result<()> {
        if self.viewport.replace(viewport) == Some(viewport) {
            return Ok(());
        }
        self.page.resize(viewport.width, viewport.height).await
    }

    /// Calls a function of the driver with a JSON array of arguments.
    pub(crate) fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        driver::call(&self.page, function, arguments)
    }
}

fn failed(phase: Phase, message: String) -> Outcome {
    Outcome { failure: Some(Failure::new(phase, message)), ..Outcome::default() }
}
