//! Which stories there are now, from what Storybook serves and what its source says.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use storybook_catalog::{Catalog, Contents};
use url::Url;

use super::index::{INDEX_LAG, Served, with_unindexed};
use super::{Location, Storybook};
use crate::{Error, Result};

const INDEX_POLL: Duration = Duration::from_millis(200);

/// A Storybook's stories as of a save.
#[derive(Clone)]
pub(crate) struct Listing {
    pub(crate) url: Url,
    pub(crate) saved_at: SystemTime,
    /// It holds nothing but their index.
    pub(crate) stories: Arc<Catalog>,
    pub(crate) problem: Option<String>,
}

/// Lists stories. A dev server takes long to answer for a large project, so it is asked again only after a change.
#[derive(Default)]
pub(crate) struct Lister {
    /// The last listing, if it holds until the next save, with the source that it was made beside.
    settled: Mutex<Option<(Listing, Arc<Catalog>)>>,
}

impl Lister {
    pub(crate) async fn list(
        &self,
        storybook: &Storybook,
        source: Option<&Arc<Catalog>>,
        last_save: impl Future<Output = SystemTime>,
    ) -> Result<Listing> {
        let from_source = source.map_or(&[][..], |catalog| &catalog.index);
        let fetch_at = |url| async move {
            match Served::fetch(storybook, url).await? {
                Served { problem: Some(problem), .. } if from_source.is_empty() => {
                    Err(Error::Index(problem))
                }
                served => Ok(served),
            }
        };
        let fetch = || storybook.with_url(fetch_at);
        let asked_at = SystemTime::now();
        let (mut served, saved_at) = match self.settled_beside(source) {
            Some(earlier) => {
                let saved_at = last_save.await;
                if earlier.saved_at == saved_at && earlier.url == storybook.url().await? {
                    return Ok(earlier);
                }
                (fetch().await?, saved_at)
            }
            None => tokio::try_join!(fetch(), async { Ok(last_save.await) })?,
        };
        while storybook.project().is_some() && served.may_be_behind(from_source, saved_at) {
            tokio::time::sleep(INDEX_POLL).await;
            served = fetch().await?;
        }

        let is_up_to_date = served.problem.is_none() && asked_at >= saved_at + INDEX_LAG;
        // A server at a given address may be replaced unseen, and so may files that only it reads.
        let is_settled = is_up_to_date
            && matches!(storybook.location, Location::Project(_))
            && !served.has_other_files(from_source);
        let Served { url, stories, problem } = served;
        let index = if is_up_to_date { stories } else { with_unindexed(stories, from_source) };
        let stories = Arc::new(Catalog::new(Contents { index, ..Contents::default() }));
        let listing = Listing { url, saved_at, stories, problem };
        *self.settled.lock() =
            source.filter(|_| is_settled).map(|source| (listing.clone(), Arc::clone(source)));
        Ok(listing)
    }

    fn settled_beside(&self, source: Option<&Arc<Catalog>>) -> Option<Listing> {
        let (listing, beside) = self.settled.lock().clone()?;
        Arc::ptr_eq(&beside, source?).then_some(listing)
    }
}
