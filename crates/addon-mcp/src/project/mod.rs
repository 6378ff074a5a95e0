//! Sources that are projects: read from their source files, and followed as those change.

mod by_component;
mod changed;
mod edits;
mod git;
mod listing;
mod live;
mod watcher;

use std::{path::Path, sync::Arc};

use futures::future::BoxFuture;
use http::request::Parts;
use storybook_catalog::read::{OTHER_FILES, STORYBOOK_FILES};
use storybook_mcp::{CatalogSource, Snapshot, Source, SourceError, Toolset};
use storybook_source::{LocateError, Location, StorySpecifier};

pub use live::LiveProject;

/// A project as its own Storybook describes it, with `stories` if they are already resolved.
pub(crate) type Given = (Location, Option<Vec<StorySpecifier>>);

/// Has each source that is a project's folder read from source. Gives the main source's project.
pub(crate) fn attach(sources: &mut [Source], mut given: Option<Given>) -> Option<Arc<LiveProject>> {
    let mut main = None;
    for (at, source) in sources.iter_mut().enumerate() {
        let found =
            given.take().map(Ok).or_else(|| Some(locate(source)?.map(|location| (location, None))));
        let catalogs: Arc<dyn CatalogSource> = match found {
            Some(Ok((location, stories))) => {
                // A monorepo's root stays the source's folder, since state is kept there.
                if !source
                    .directory
                    .as_ref()
                    .is_some_and(|directory| location.root.starts_with(directory))
                {
                    source.directory = Some(location.root.clone());
                }
                source.entry = None;
                let project = LiveProject::start(location, stories, source.url.as_ref());
                main = main.or((at == 0).then(|| project.clone()));
                project
            }
            Some(Err(several @ LocateError::Several(_))) => {
                tracing::warn!("{several}");
                Arc::new(Unchosen(several.to_string()))
            }
            Some(Err(LocateError::NotFound(_))) | None => continue,
        };
        *source = source.clone().catalog_source(catalogs);
    }
    main
}

/// `None` for a source that is not on this machine, or that holds published files and no project.
fn locate(source: &Source) -> Option<Result<Location, LocateError>> {
    let directory = source.directory.as_ref()?;
    let has = |file: &&str| directory.join(file).is_file();
    let is_published = STORYBOOK_FILES.iter().chain(&OTHER_FILES).any(has)
        && !directory.join(".storybook").is_dir();
    match &source.entry {
        Some(entry) => Some(Location::find(&directory.join(entry))),
        None if is_published => None,
        None => {
            let here = std::env::current_dir().unwrap_or_default();
            let shown = directory
                .strip_prefix(&here)
                .map_or(directory.clone(), |rest| Path::new(".").join(rest));
            Some(Location::find(&shown))
        }
    }
}

/// A folder with several Storybooks. Every call says how to choose, since an agent sees no log.
struct Unchosen(String);

impl CatalogSource for Unchosen {
    fn snapshot<'a>(
        &'a self,
        _: &'a Parts,
        _: &'a Source,
    ) -> BoxFuture<'a, Result<Snapshot, SourceError>> {
        Box::pin(async { Err(SourceError::Other(self.0.clone())) })
    }
}

/// The tools of the `dev` toolset that need a project.
pub(crate) fn toolset(project: &Arc<LiveProject>) -> Toolset {
    Toolset::new("dev")
        .tool(changed::ChangedStories(project.clone()))
        .tool(by_component::StoriesByComponent(project.clone()))
}
