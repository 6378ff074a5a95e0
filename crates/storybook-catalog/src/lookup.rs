//! Finding one entry by whatever an agent calls it.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    Catalog, Component, Entry, Story,
    catalog::Key,
    check::writes,
    text::{fold, nearest, title_leaf},
};

const SUGGESTIONS: usize = 5;

/// The outcome of [`Catalog::lookup`].
#[derive(Debug, Clone, PartialEq)]
pub enum Lookup<'a> {
    /// One entry has that name.
    Found(Entry<'a>),
    /// Several have it.
    Ambiguous(Vec<Entry<'a>>),
    /// None has it; [`Catalog::suggest`] gives the nearest.
    Missing,
}

/// How an entry is called. An earlier way hides all later ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Id,
    Name,
    Title,
    Part,
    TitleLeaf,
    PageTitle,
}

/// Every name of every entry: ids lower-cased, the others folded.
#[derive(Debug, Default)]
pub(crate) struct Names {
    ids: FxHashMap<String, Key>,
    folded: FxHashMap<String, Vec<(Way, Key)>>,
}

impl Names {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        let mut names = Self::default();
        for (at, component) in catalog.components.iter().enumerate() {
            let key = Key::Component(at);
            names.add_id(&component.id, key);
            names.add(Way::Name, &component.name, key);
            names.add(Way::Name, &component.api.selector, key);
            names.add(Way::Title, &component.title, key);
            names.add(Way::TitleLeaf, title_leaf(&component.title), key);
            for part in &component.subcomponents {
                names.add(Way::Part, &part.name, key);
            }
            for (page, doc) in component.docs.iter().enumerate() {
                names.add_id(&doc.id, Key::Attached(at, page));
            }
            for story in &component.stories {
                names.ids.entry(story.id.to_lowercase()).or_insert(key);
                // Story files that show one component are merged, and each one's id leads to it.
                if let Some((file_id, _)) =
                    story.id.split_once("--").filter(|(id, _)| *id != component.id)
                {
                    names.ids.entry(file_id.to_lowercase()).or_insert(key);
                }
            }
        }
        for (at, doc) in catalog.docs.iter().enumerate() {
            names.add_id(&doc.id, Key::Doc(at));
            names.add(Way::PageTitle, &doc.title, Key::Doc(at));
            names.add(Way::PageTitle, title_leaf(&doc.title), Key::Doc(at));
        }
        // An autodocs page has no text of its own, so its id stands for the component.
        for entry in &catalog.index {
            if let Some(&key) = names.ids.get(entry.component_id()) {
                names.ids.entry(entry.id.to_lowercase()).or_insert(key);
            }
        }
        names
    }

    fn add_id(&mut self, id: &str, key: Key) {
        self.ids.insert(id.to_lowercase(), key);
        self.add(Way::Id, id, key);
    }

    fn add(&mut self, way: Way, name: &str, key: Key) {
        let name = fold(name);
        if !name.is_empty() {
            self.folded.entry(name).or_default().push((way, key));
        }
    }

    pub(crate) fn find<'a>(&self, catalog: &'a Catalog, name: &str) -> Lookup<'a> {
        if let Some(&key) = self.ids.get(&name.trim().to_lowercase()) {
            return Lookup::Found(catalog.entry(key));
        }
        let Some(matches) = self.folded.get(&fold(name)) else { return Lookup::Missing };
        let best = matches.iter().min_set_by_key(|(way, _)| *way);
        let entries = best.iter().map(|(_, key)| *key).unique().map(|key| catalog.entry(key));
        match entries.collect_vec().as_slice() {
            [only] => Lookup::Found(*only),
            several => home_of_one_component(several, &fold(name))
                .map_or_else(|| Lookup::Ambiguous(several.to_vec()), Lookup::Found),
        }
    }
}

/// When several story files show the same component, as their own or as a part with the `folded`
/// name: one that is titled after it, and the fullest.
fn home_of_one_component<'a>(entries: &[Entry<'a>], folded: &str) -> Option<Entry<'a>> {
    let shown = |owner: &'a Component| {
        let mut named = std::iter::once(owner).chain(&owner.subcomponents);
        named.find(|it| fold(&it.name) == folded).unwrap_or(owner)
    };
    let Some(Entry::Component(first)) = entries.first() else { return None };
    let components = entries.iter().map(|entry| match entry {
        Entry::Component(owner) if shown(owner).is_same_as(shown(first)) => Some(*owner),
        _ => None,
    });
    let home = components.collect::<Option<Vec<_>>>()?.into_iter().min_by_key(|it| {
        (fold(title_leaf(&it.title)) != fold(&it.name), Reverse(it.stories.len()))
    });
    home.map(Entry::Component)
}

impl Catalog {
    /// The stories whose code has this component as a tag: first those of entries that are named
    /// like it, then the shortest.
    pub fn stories_using(&self, name: &str) -> Vec<&Story> {
        if !name.starts_with(char::is_uppercase) {
            return Vec::new();
        }
        let (tag, folded) = (format!("<{name}"), fold(name));
        let stories = self.components.iter().flat_map(|component| {
            let using = component.stories.iter().filter(|story| writes(&story.snippet, &tag));
            using.map(move |story| (component, story))
        });
        let ranked = stories.sorted_by_cached_key(|(component, story)| {
            (!folded.contains(fold(&component.name).trim_end_matches('s')), story.snippet.len())
        });
        ranked.map(|(_, story)| story).collect()
    }

    /// The entries nearest to a name that was not found: by spelling, then by meaning.
    pub fn suggest(&self, name: &str) -> Vec<Entry<'_>> {
        let pages = self.docs.iter().map(|doc| Entry::Doc(doc));
        let entries = self.components.iter().map(Entry::Component).chain(pages);
        let name = name.split("--").next().unwrap_or(name);
        let by_label = nearest(name, entries.clone(), |entry| title_leaf(entry.label()), 3);
        let by_id = nearest(name, entries, |entry| entry.id(), 2);
        let by_meaning = self.search(name, 3).into_iter().map(|hit| hit.entry);
        let all = by_label.into_iter().chain(by_id).chain(by_meaning);
        all.unique_by(|entry| entry.id()).take(SUGGESTIONS).collect()
    }
}
