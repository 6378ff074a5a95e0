//! An immutable, indexed snapshot of one Storybook.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    Component, Contents, Doc, Hit, IndexEntry, Lookup, Story, lookup::Names, render,
    search::SearchIndex, text::words,
};

/// [`Contents`] with its indexes. Each index and page is built on first use, then kept.
#[derive(Debug)]
pub struct Catalog {
    contents: Contents,
    by_id: FxHashMap<String, Key>,
    index_by_id: OnceLock<FxHashMap<String, usize>>,
    names: OnceLock<Names>,
    search: OnceLock<SearchIndex>,
    pages: FxHashMap<Key, OnceLock<String>>,
    listings: [OnceLock<String>; 2],
}

/// A component or page of a catalog.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entry<'a> {
    /// A component.
    Component(&'a Arc<Component>),
    /// A page, attached or not.
    Doc(&'a Doc),
}

impl<'a> Entry<'a> {
    /// The id that finds it.
    pub fn id(self) -> &'a str {
        match self {
            Self::Component(component) => &component.id,
            Self::Doc(doc) => &doc.id,
        }
    }

    /// What a list calls it.
    pub fn label(self) -> &'a str {
        match self {
            Self::Component(component) => &component.name,
            Self::Doc(doc) if doc.title.is_empty() => &doc.name,
            Self::Doc(doc) => &doc.title,
        }
    }
}

/// Where an entry stands in the contents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    Component(usize),
    Doc(usize),
    Attached(usize, usize),
}

impl Catalog {
    /// Indexes the contents.
    pub fn new(contents: Contents) -> Self {
        let mut by_id = FxHashMap::default();
        for (at, component) in contents.components.iter().enumerate() {
            by_id.entry(component.id.clone()).or_insert(Key::Component(at));
            for (page, doc) in component.docs.iter().enumerate() {
                by_id.entry(doc.id.clone()).or_insert(Key::Attached(at, page));
            }
        }
        for (at, doc) in contents.docs.iter().enumerate() {
            by_id.entry(doc.id.clone()).or_insert(Key::Doc(at));
        }
        Self {
            contents,
            pages: by_id.values().map(|&key| (key, OnceLock::new())).collect(),
            by_id,
            index_by_id: OnceLock::new(),
            names: OnceLock::new(),
            search: OnceLock::new(),
            listings: Default::default(),
        }
    }

    /// The component with exactly this id.
    pub fn component(&self, id: &str) -> Option<&Arc<Component>> {
        match self.by_id.get(id)? {
            Key::Component(at) => Some(&self.components[*at]),
            _ => None,
        }
    }

    /// The documented story with this id, in any case.
    pub fn story(&self, id: &str) -> Option<(&Arc<Component>, &Story)> {
        let id = id.trim().to_lowercase();
        let component = match self.lookup(&id) {
            Lookup::Found(Entry::Component(component)) => component,
            _ => return None,
        };
        Some((component, component.stories.iter().find(|story| story.id.to_lowercase() == id)?))
    }

    /// The story or page with exactly this id in Storybook's index, documented or not.
    pub fn index_entry(&self, id: &str) -> Option<&IndexEntry> {
        let positions = self.index_by_id.get_or_init(|| {
            self.index.iter().enumerate().map(|(at, entry)| (entry.id.clone(), at)).collect()
        });
        positions.get(id).map(|&at| &self.index[at])
    }

    /// Finds an entry by id, name, title or story id, in any case.
    pub fn lookup(&self, name: &str) -> Lookup<'_> {
        match self.by_id.get(name) {
            Some(&key) => Lookup::Found(self.entry(key)),
            None => self.names.get_or_init(|| Names::new(self)).find(self, name),
        }
    }

    /// The best entries for a name or a need in plain words.
    pub fn search(&self, query: &str, limit: usize) -> Vec<Hit<'_>> {
        self.search.get_or_init(|| SearchIndex::new(self)).search(self, query, limit)
    }

    /// The whole documentation of one of this catalog's entries, as Markdown.
    pub fn page(&self, entry: Entry<'_>) -> &str {
        let Some(&key) = self.by_id.get(entry.id()) else { return "" };
        self.pages[&key].get_or_init(|| match self.entry(key) {
            Entry::Component(component) => render::component(self, component),
            Entry::Doc(doc) => render::doc(self, doc),
        })
    }

    /// A line for each component and unattached page, as Markdown.
    pub fn listing(&self, with_stories: bool) -> &str {
        self.listings[usize::from(with_stories)].get_or_init(|| render::listing(self, with_stories))
    }

    /// The word that most components' names start with, as in `DsButton` and `DsCard`.
    pub fn name_prefix(&self) -> Option<&str> {
        let firsts = self.components.iter().filter_map(|component| words(&component.name).next());
        let groups = firsts.into_group_map_by(|word| word.to_lowercase()).into_values();
        let most = groups.max_by_key(|group| (group.len(), group[0]))?;
        (most.len() >= 3 && most.len() * 5 > self.components.len() * 2).then_some(most[0])
    }

    pub(crate) fn entry(&self, key: Key) -> Entry<'_> {
        match key {
            Key::Component(at) => Entry::Component(&self.components[at]),
            Key::Doc(at) => Entry::Doc(&self.docs[at]),
            Key::Attached(at, page) => Entry::Doc(&self.components[at].docs[page]),
        }
    }
}

impl Deref for Catalog {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}
