//! Looking at a story: pictures of it, and what is in the page.

mod album;
mod ax_tree;
mod inspect;
mod network;
mod picture;
mod screenshot;

use serde_json::{Map, Value};
use storybook_catalog::IndexEntry;

pub(crate) use self::album::Album;
pub use self::album::Comparison;
pub use self::inspect::{ElementDetails, Inspection, Query};
use self::network::Network;
pub use self::picture::Picture;
pub use self::screenshot::Photo;
use crate::preview::{Outcome, Overrides, Tab, Wanted};
use crate::{Phase, Result, Viewport, Visit};

/// How often a story is shown before its failure is believed, or its code is taken to have stopped changing.
const MAX_ATTEMPTS: usize = 4;

/// A story and the circumstances to show it in.
#[derive(Debug, Clone)]
pub struct Scene {
    /// The story.
    pub story: IndexEntry,
    /// Args that replace the story's own.
    pub args: Map<String, Value>,
    /// Globals that replace the project's and the story's own.
    pub globals: Map<String, Value>,
    /// The window, in place of the one that the story asks for.
    pub viewport: Option<Viewport>,
    /// Whether the play function runs first.
    pub play: bool,
}

impl Scene {
    /// The story as written, after its play function.
    pub fn new(story: IndexEntry) -> Self {
        Self { story, args: Map::new(), globals: Map::new(), viewport: None, play: true }
    }
}

/// A scene that has come to rest, and what was made of it. There is nothing to see if it did not render.
struct Sighting<T> {
    outcome: Outcome,
    failed_requests: Vec<String>,
    seen: Option<T>,
}

/// What to take from a page that shows a story.
trait Observer: Sync {
    type Seen: Send;

    fn observe(&self, tab: &Tab) -> impl Future<Output = Result<Self::Seen>> + Send;
}

impl Visit<'_> {
    /// Shows the scene, waits for its requests, fonts and layout, and hands the page to `observer`.
    async fn look<O: Observer>(&self, scene: &Scene, observer: &O) -> Result<Sighting<O::Seen>> {
        let Scene { story, args, globals, viewport, play } = scene.clone();
        let overrides = Overrides { args, globals, viewport, play, a11y: false };
        let mut attempts = 0;
        loop {
            attempts += 1;
            let mut tab = self.lease(Wanted { story: &story, pristine: attempts > 1 }).await?;
            let mut network = Network::record(tab.page(), self.url()).await?;
            let mut outcome = tab.show(&story, &overrides).await;
            let mut is_moving = true;
            while is_moving && is_on_screen(&outcome, &tab) {
                outcome = tab.settle().await;
                is_moving = network.await_pending().await;
            }
            let mut seen = None;
            if is_on_screen(&outcome, &tab) {
                seen = Some(tab.within_limit(observer.observe(&tab)).await?);
            }
            let failed_requests = network.stop(tab.page());
            let in_doubt = seen.is_none()
                && tab.doubts(outcome.failure.as_ref().map(|failure| failure.phase)).await;
            let code_changed = tab.release().await;
            if attempts == MAX_ATTEMPTS || !(in_doubt || code_changed) {
                return Ok(Sighting { outcome, failed_requests, seen });
            }
        }
    }
}

/// A story whose play function failed is still worth a look.
fn is_on_screen(outcome: &Outcome, tab: &Tab) -> bool {
    let phase = outcome.failure.as_ref().map(|failure| failure.phase);
    !tab.is_lost()
        && matches!(phase, None | Some(Phase::Play | Phase::AfterEach | Phase::Unhandled))
}
