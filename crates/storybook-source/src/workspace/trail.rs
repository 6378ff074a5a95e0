//! What results depend on, and which of them outlast a change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Changes, FileId, Origin, Workspace};
use crate::syntax::Name;

/// What a result was computed from. It holds for as long as all of this does.
#[derive(Default)]
pub(crate) struct Trail {
    pub files: FxHashSet<FileId>,
    pub links: FxHashMap<(FileId, Name), Option<FileId>>,
    pub stars: FxHashMap<(FileId, Name), Option<FileId>>,
    /// Subpaths of the package that holds the file.
    pub entries: FxHashMap<(FileId, String), Option<FileId>>,
}

impl Trail {
    pub(crate) fn extend(&mut self, other: &Self) {
        self.files.extend(&other.files);
        self.links.extend(other.links.clone());
        self.stars.extend(other.stars.clone());
        self.entries.extend(other.entries.clone());
    }
}

/// A union of strings, and what it was computed from.
pub(crate) struct Choices {
    pub strings: Vec<Name>,
    pub trail: Trail,
}

impl Workspace {
    /// Forgets what the changes made stale. Gives the edited files, and whether any import or
    /// export may now lead somewhere else.
    pub(crate) fn apply(&mut self, changes: &Changes) -> (FxHashSet<FileId>, bool) {
        let mut relinked = changes.layout;
        let edited: FxHashSet<_> = changes.files.iter().map(|path| self.id(path)).collect();
        for id in &edited {
            let Some(old) = self.slots.get_mut(id.0).and_then(|slot| slot.module.take()) else {
                continue;
            };
            let new = &self.module(*id).block;
            relinked |=
                old.block.stars != new.stars || !old.block.exports.keys().eq(new.exports.keys());
        }
        if relinked {
            self.forget_links(changes.layout);
        }
        let mut known = std::mem::take(self.known_choices.get_mut());
        known.retain(|_, choices| self.holds(&choices.trail, &edited, relinked));
        self.known_choices = known.into();
        (edited, relinked)
    }

    pub(super) fn forget_links(&mut self, resolutions_too: bool) {
        if resolutions_too {
            self.resolver.forget();
        }
        for index in 0..self.slots.count() {
            let module = self.slots.get_mut(index).and_then(|slot| slot.module.get_mut());
            let Some(module) = module.filter(|module| module.origin == Origin::Project) else {
                continue;
            };
            module.stars.take();
            if resolutions_too {
                module.links.get_mut().clear();
            }
        }
    }

    /// Whether what was computed from `trail` outlasts what [`Self::apply`] reported.
    pub(crate) fn holds(&self, trail: &Trail, edited: &FxHashSet<FileId>, relinked: bool) -> bool {
        trail.files.is_disjoint(edited) && (!relinked || self.still_leads(trail))
    }

    fn still_leads(&self, trail: &Trail) -> bool {
        trail
            .links
            .iter()
            .all(|((from, specifier), to)| self.link(self.module(*from), specifier) == *to)
            && trail.stars.iter().all(|((barrel, name), to)| {
                self.stars(self.module(*barrel)).get(name) == to.as_ref()
            })
            && trail.entries.iter().all(|((file, subpath), to)| self.entry(*file, subpath) == *to)
    }
}
