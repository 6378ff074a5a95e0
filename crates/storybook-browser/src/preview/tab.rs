//! One tab with Storybook's preview in it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use storybook_catalog::IndexEntry;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::saves::Saves;
use super::{
    Failure, Outcome, Overrides, Phase, Pool, Target, Viewport, Wanted, importer, source_map,
};
use crate::chromium::{Chromium, Page};
use crate::{Error, Result, Storybook};

/// Runs before the page's own scripts.
const DRIVER: &str = concat!(
    "if (window === top) { const driver = window.__storybookMcp = {};\n",
    include_str!("../page/builder.js"),
    include_str!("../page/leftovers.js"),
    include_str!("../page/stylesheets.js"),
    include_str!("../page/recorder.js"),
    include_str!("../page/a11y.js"),
    include_str!("../page/viewport.js"),
    include_str!("../page/story.js"),
    include_str!("../page/bounds.js"),
    include_str!("../page/inspect.js"),
    "}\n//# sourceURL=storybook-mcp-driver"
);

/// A cold dev server compiles and bundles on first request.
const LOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// How long a dev server gets to announce the new file or dependency that an import missed.
const CATCH_UP_TIME: Duration = Duration::from_secs(3);
const BOOT_ATTEMPTS: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Boot {
    problem: Option<String>,
    transient: bool,
    built_at: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
struct Cleanup {
    leftovers: Vec<String>,
    outdated: bool,
    linked: Vec<PathBuf>,
}

/// The document that a tab holds.
struct Document {
    url: Url,
    loaded_at: SystemTime,
    /// Ends when the dev server reports a change, or the document goes away.
    listener: AbortOnDropHandle<()>,
    /// How many times a file has been begun in it.
    files: usize,
    reusable: bool,
}

pub(crate) struct Tab {
    page: Page,
    storybook: Arc<Storybook>,
    saves: Arc<Saves>,
    story_timeout: Duration,
    document: Option<Document>,
    /// The story whose file was imported last.
    last_story: Option<IndexEntry>,
    imported_ahead: bool,
    viewport: Option<Viewport>,
    transient_failure: bool,
    lost: bool,
}

impl Tab {
    pub(super) async fn open(chromium: Arc<Chromium>, pool: &Pool) -> Result<Self> {
        let page = Page::open(chromium).await?;
        page.send("Page.addScriptToEvaluateOnNewDocument", json!({ "source": DRIVER })).await?;
        Ok(Self {
            page,
            storybook: Arc::clone(&pool.storybook),
            saves: Arc::clone(&pool.saves),
            story_timeout: pool.settings.story_timeout,
            document: None,
            last_story: None,
            imported_ahead: false,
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

    pub(super) fn last_showed(&self, story: &IndexEntry) -> bool {
        self.last_story.as_ref().is_some_and(|last| last.import_path == story.import_path)
    }

    /// Whether the tab will do without a reload.
    pub(super) fn suits(&self, target: &Target, wanted: Wanted<'_>) -> bool {
        self.document.as_ref().is_some_and(|document| {
            let is_pristine =
                document.files == 0 && (!self.imported_ahead || self.last_showed(wanted.story));
            let is_current =
                document.loaded_at > target.saved_at && !document.listener.is_finished();
            document.reusable
                && document.url == target.url
                && is_current
                && (is_pristine || !wanted.pristine)
        })
    }

    /// Has the document reloaded before another file uses it.
    fn retire(&mut self) {
        if let Some(document) = &mut self.document {
            document.reusable = false;
        }
    }

    /// Loads a new document with empty storage.
    pub(super) async fn reload(&mut self, target: &Target, pool: &Pool) -> Result<()> {
        self.saves.served(target.saved_at).await;
        let mut problem = String::new();
        for _ in 0..BOOT_ATTEMPTS {
            let loaded_at = SystemTime::now();
            let boot = timeout(LOAD_TIMEOUT, self.boot(&target.url)).await;
            match boot.map_err(|_| {
                Error::Preview(format!("It took over {} s.", LOAD_TIMEOUT.as_secs()))
            })? {
                Ok(Boot { problem: None, built_at, .. }) => {
                    *pool.built_at.lock() = built_at;
                    let (url, listener) = (target.url.clone(), self.listen_for_change());
                    self.document =
                        Some(Document { url, loaded_at, listener, files: 0, reusable: true });
                    return Ok(());
                }
                Ok(Boot { problem: Some(lasting), transient: false, .. }) => {
                    return Err(Error::Preview(lasting));
                }
                Ok(Boot { problem: Some(passing), .. }) | Err(Error::Protocol(passing)) => {
                    problem = passing
                }
                Err(error) => return Err(error),
            }
        }
        Err(Error::Preview(problem))
    }

    async fn boot(&mut self, url: &Url) -> Result<Boot> {
        self.imported_ahead = false;
        if let Some(old) = self.document.take() {
            let storage =
                json!({ "origin": old.url.origin().ascii_serialization(), "storageTypes": "all" });
            self.page.send("Storage.clearDataForOrigin", storage).await?;
        }
        self.resize(Viewport { width: 1200, height: 900 }).await?;
        let boot = self.navigate(url).await?;
        match (&boot.problem, self.storybook.project()) {
            (Some(problem), Some(project)) if importer::is_missing(problem) => {
                importer::standing_in(&self.page, &project.dir, self.navigate(url)).await
            }
            _ => Ok(boot),
        }
    }

    async fn navigate(&self, url: &Url) -> Result<Boot> {
        let navigation =
            self.page.send("Page.navigate", json!({ "url": format!("{url}iframe.html") })).await?;
        if let Some(error) = navigation["errorText"].as_str() {
            return Err(Error::Preview(error.to_owned()));
        }
        self.call("boot", json!([])).await
    }

    fn listen_for_change(&self) -> AbortOnDropHandle<()> {
        let (changed, saves) =
            (self.call::<()>("whenOutdated", json!([])), Arc::clone(&self.saves));
        AbortOnDropHandle::new(tokio::spawn(async move {
            if changed.await.is_ok() {
                saves.notice();
            }
        }))
    }

    /// Reloads an out-of-date document and imports its last story file again.
    pub(super) async fn refresh(&mut self, saved_at: SystemTime, pool: &Pool) -> Result<()> {
        let (Some(document), Some(story)) = (&self.document, self.last_story.clone()) else {
            return Ok(());
        };
        let target = Target { url: document.url.clone(), saved_at };
        if !self.suits(&target, Wanted { story: &story, pristine: false }) {
            self.reload(&target, pool).await?;
            self.imported_ahead = true;
            let imported =
                timeout(self.story_timeout, self.import(&story, &Overrides::default())).await;
            self.lost = imported.is_err();
            if !matches!(imported, Ok(Ok(Some(_)))) {
                self.retire();
            }
        }
        Ok(())
    }

    pub(super) fn begin_file(&mut self, story: &IndexEntry) {
        let holds_another_file =
            std::mem::take(&mut self.imported_ahead) && !self.last_showed(story);
        if let Some(document) = &mut self.document {
            document.files += 1 + usize::from(holds_another_file);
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
    /// earlier file can leave state in a shared module, and a dev server can be behind. A timeout is too dear to repeat.
    pub(crate) async fn doubts(&mut self, phase: Option<Phase>) -> bool {
        self.retire();
        if self.transient_failure {
            let _ = timeout(CATCH_UP_TIME, self.call::<()>("whenOutdated", json!([]))).await;
            return true;
        }
        phase != Some(Phase::Timeout)
            && self.document.as_ref().is_some_and(|document| document.files > 1)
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

    /// Unmounts the story and runs its cleanup.
    pub(crate) async fn end_story(&mut self) -> Outcome {
        let outcome = self.within_story_timeout(self.call("endStory", json!([]))).await;
        self.conclude(outcome).await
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
        self.page.evaluate(&format!("__storybookMcp.{function}(...{arguments})"))
    }
}

fn failed(phase: Phase, message: String) -> Outcome {
    Outcome { failure: Some(Failure::new(phase, message)), ..Outcome::default() }
}
