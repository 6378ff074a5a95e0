//! A project as a source of catalogs that follows its files.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::BoxFuture;
use http::request::Parts;
use storybook_catalog::{Catalog, tokens::Tokens};
use storybook_mcp::{
    CatalogSource, ProjectTask, Snapshot, Source, SourceError, StorybookContext, empty_request,
};
use storybook_source::{ImportGraph, Location, Project, StorySpecifier};
use tokio::sync::{Mutex, OwnedMutexGuard};
use url::Url;

use super::watcher::Watcher;

/// Network drives and some container mounts report no events, so silence is trusted only this long.
const TRUST_SILENCE: Duration = Duration::from_millis(500);
const INDEX_TIMEOUT: Duration = Duration::from_secs(2);

/// A project whose every answer reflects the files as they are when it is asked.
pub struct LiveProject {
    location: Location,
    stories: Option<Vec<StorySpecifier>>,
    /// The index of the running Storybook, for when `stories` cannot be read statically.
    running: Option<StorybookContext>,
    state: Arc<Mutex<Option<State>>>,
}

struct State {
    project: Project,
    catalog: Arc<Catalog>,
    watcher: Watcher,
    checked: Instant,
    /// An event has been taken from the watcher and not yet acted on.
    is_stale: bool,
}

impl LiveProject {
    /// Starts reading at once, in the background. Call it inside a Tokio runtime.
    pub(super) fn start(
        location: Location,
        stories: Option<Vec<StorySpecifier>>,
        url: Option<&Url>,
    ) -> Arc<Self> {
        let index = url.and_then(|url| {
            Source::open(Source::LOCAL, url.join("index.json").ok()?.as_str()).ok()
        });
        let running = index.map(|index| StorybookContext::new().sources([index]));
        let live = Arc::new(Self { location, stories, running, state: Arc::default() });
        let early = live.clone();
        tokio::spawn(async move { early.catalog().await });
        live
    }

    /// Where it is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Its documentation.
    pub async fn catalog(&self) -> Result<Arc<Catalog>, SourceError> {
        let state = self.current().await?;
        state.as_ref().map(|state| state.catalog.clone()).ok_or_else(failed)
    }

    /// Its import graph: the same `Arc` until a file changes.
    pub async fn graph(&self) -> Result<Arc<ImportGraph>, SourceError> {
        self.with(|project, _| project.graph()).await
    }

    /// Runs `task`, which may block, on the project and its catalog.
    pub async fn with<T: Send + 'static>(
        &self,
        task: impl FnOnce(&Project, &Arc<Catalog>) -> T + Send + 'static,
    ) -> Result<T, SourceError> {
        let mut state = self.current().await?;
        let result = tokio::task::spawn_blocking(move || {
            let state = state.as_mut()?;
            let result = task(&state.project, &state.catalog);
            state.watcher.watch(state.project.directories());
            Some(result)
        });
        result.await.ok().flatten().ok_or_else(failed)
    }

    async fn current(&self) -> Result<OwnedMutexGuard<Option<State>>, SourceError> {
        let mut guard = self.state.clone().lock_owned().await;
        if let Some(state) = guard.as_mut() {
            state.is_stale |= !state.watcher.is_quiet() || state.checked.elapsed() > TRUST_SILENCE;
            if !state.is_stale {
                return Ok(guard);
            }
        }
        let (location, stories) = (self.location.clone(), self.stories.clone());
        let mut guard = blocking(guard, move |known| match known {
            Some(state) => state.update(Project::refresh),
            None => State::new(match stories {
                Some(stories) => Project::open_with_stories(location, stories),
                None => Project::open(location),
            }),
        })
        .await?;
        if let Some(running) = self
            .running
            .as_ref()
            .filter(|_| guard.as_ref().is_some_and(|it| it.project.needs_index()))
        {
            let request = empty_request();
            let fetched = tokio::time::timeout(
                INDEX_TIMEOUT,
                running.snapshot(&request, &running.all_sources()[0]),
            )
            .await;
            if let Ok(Ok(index)) = fetched
                && let Some(state) = guard.take()
            {
                guard = blocking(guard, move |_| {
                    state.update(|project| project.use_index(&index.catalog.index))
                })
                .await?;
            }
        }
        Ok(guard)
    }
}

/// Replaces the state off the async threads. After a panic there is none, and the next call starts afresh.
async fn blocking(
    mut guard: OwnedMutexGuard<Option<State>>,
    next: impl FnOnce(Option<State>) -> State + Send + 'static,
) -> Result<OwnedMutexGuard<Option<State>>, SourceError> {
    let task = tokio::task::spawn_blocking(move || {
        *guard = Some(next(guard.take()));
        guard
    });
    task.await.map_err(|_| failed())
}

fn failed() -> SourceError {
    SourceError::Other(
        "Reading the project failed unexpectedly; the server's log has the cause.".to_owned(),
    )
}

impl State {
    fn new(project: Project) -> Self {
        let catalog = Arc::new(Catalog::new(project.contents()));
        // Watching starts with the next call, which a one-off command never makes.
        Self { project, catalog, watcher: Watcher::new(), checked: Instant::now(), is_stale: false }
    }

    fn update(mut self, change: impl FnOnce(&mut Project) -> bool) -> Self {
        if change(&mut self.project) {
            self.catalog = Arc::new(Catalog::new(self.project.contents()));
        }
        self.watcher.watch(self.project.directories());
        Self { checked: Instant::now(), is_stale: false, ..self }
    }
}

impl CatalogSource for LiveProject {
    fn snapshot<'a>(
        &'a self,
        _: &'a Parts,
        _: &'a Source,
    ) -> BoxFuture<'a, Result<Snapshot, SourceError>> {
        Box::pin(async { Ok(Snapshot { catalog: self.catalog().await?, stale: None }) })
    }

    fn tokens<'a>(
        &'a self,
        _: &'a Parts,
        _: &'a Source,
    ) -> BoxFuture<'a, Result<Arc<Tokens>, SourceError>> {
        Box::pin(self.with(|project, _| project.tokens()))
    }

    fn with_project(&self, task: ProjectTask) -> BoxFuture<'_, Result<(), SourceError>> {
        Box::pin(self.with(|project, _| task(Some(project))))
    }
}
