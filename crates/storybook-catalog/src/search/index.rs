//! Builds the inverted index: for each term, how strongly it stands for each entry.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{terms, vocabulary};
use crate::{
    Catalog, Component, Doc,
    catalog::Key,
    text::{fold, title_leaf, words},
};

pub(super) type Term = u32;

/// Last words of a name that say nothing about what the component is.
const NAME_ENDINGS: [&str; 11] = [
    "base",
    "component",
    "deprecated",
    "legacy",
    "new",
    "next",
    "primitive",
    "root",
    "v1",
    "v2",
    "v3",
];

/// Last words that leave the meaning to the words before them, as in `TextareaField`.
const FRAME_WORDS: [&str; 14] = [
    "bar",
    "block",
    "box",
    "container",
    "content",
    "control",
    "field",
    "group",
    "input",
    "layout",
    "panel",
    "provider",
    "view",
    "wrapper",
];

/// How much a word counts, by where it stands.
mod weight {
    pub(super) const NAME: f32 = 5.0;
    pub(super) const SYNONYM: f32 = 2.6;
    pub(super) const PURPOSE: f32 = 2.2;
    pub(super) const SUMMARY: f32 = 2.0;
    pub(super) const KIN: f32 = 1.2;
    pub(super) const PART: f32 = 1.5;
    pub(super) const GROUP: f32 = 0.8;
    pub(super) const DESCRIPTION: f32 = 0.9;
    pub(super) const MEMBER: f32 = 0.7;
    pub(super) const DETAIL: f32 = 0.3;
}

/// A name that an entry answers to, and how surely.
#[derive(Debug)]
pub(super) struct Alias {
    pub(super) terms: Vec<Term>,
    pub(super) weight: f32,
}

#[derive(Debug)]
pub(super) struct Indexed {
    pub(super) key: Key,
    pub(super) aliases: Vec<Alias>,
    /// Below 1 for entries that are seldom what is meant.
    pub(super) prior: f32,
}

#[derive(Debug, Default)]
pub(crate) struct SearchIndex {
    pub(super) entries: Vec<Indexed>,
    pub(super) stems: FxHashMap<String, Term>,
    /// Words as they were written, lower-cased: typos are nearer to these than to stems.
    pub(super) spellings: FxHashMap<String, Term>,
    pub(super) related: FxHashMap<Term, Vec<Term>>,
    pub(super) postings: Vec<Vec<(u32, f32)>>,
}

struct Builder<'a> {
    index: SearchIndex,
    seen: FxHashMap<&'a str, Option<Term>>,
    concepts: Vec<vocabulary::Concept>,
    concepts_by_name: FxHashMap<String, Vec<usize>>,
    prefix: Option<&'a str>,
    weights: FxHashMap<Term, f32>,
    aliases: Vec<Alias>,
}

impl SearchIndex {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        let concepts = vocabulary::concepts().collect_vec();
        let names = concepts.iter().enumerate().flat_map(|(at, concept)| {
            let keys =
                concept.names.iter().flat_map(|name| name_keys(&name.split(' ').collect_vec()));
            keys.map(move |key| (key, at))
        });
        let mut builder = Builder {
            index: Self::default(),
            seen: FxHashMap::default(),
            concepts_by_name: names.unique().into_group_map().into_iter().collect(),
            concepts,
            prefix: catalog.name_prefix(),
            weights: FxHashMap::default(),
            aliases: Vec::new(),
        };
        // A word of the vocabulary is no typo, even where nothing in this library has it.
        builder.terms(words(vocabulary::TEXT));
        for line in vocabulary::THESAURUS.lines() {
            let terms = builder.terms(line.split(' '));
            for &term in &terms {
                builder
                    .index
                    .related
                    .entry(term)
                    .or_default()
                    .extend(terms.iter().filter(|other| **other != term));
            }
        }
        for (at, component) in catalog.components.iter().enumerate() {
            builder.component(component);
            builder.finish(Key::Component(at), prior(component));
        }
        for (at, doc) in catalog.docs.iter().enumerate() {
            builder.doc(doc);
            builder.finish(Key::Doc(at), 0.7);
        }
        builder.index
    }
}

/// Whether its stories are about one side of a component, as `Table/Sorting` is.
fn is_aspect(component: &Component) -> bool {
    let name = fold(component.name.split('.').next().unwrap_or_default());
    let mut titles = component
        .title
        .rsplit('/')
        .map(fold)
        .map(|title| title.len() > 2 && name.ends_with(&title));
    titles.next() == Some(false) && titles.any(|is_named| is_named)
}

/// A deprecated component, or a demo page without props, is seldom the one to use.
fn prior(component: &Component) -> f32 {
    let group = component.title.to_lowercase();
    let group = group.rsplit_once('/').map_or("", |(group, _)| group);
    let is_aside = ["example", "pattern", "internal", "demo", "test", "recipe", "template"]
        .iter()
        .any(|word| group.contains(word));
    let is_retired = component.deprecated.is_some()
        || ["deprecated", "legacy"].iter().any(|word| component.id.contains(word));
    [
        (is_retired, 0.75),
        (is_aspect(component), 0.85),
        (is_aside, 0.75),
        (component.api.is_empty(), 0.92),
    ]
    .iter()
    .map(|&(applies, factor)| if applies { factor } else { 1.0 })
    .product()
}

/// What two names share when they differ only in spacing, word order or word endings.
fn name_keys(parts: &[&str]) -> [String; 2] {
    let stem = |word: &str| terms::stem(word).unwrap_or_else(|| word.to_lowercase());
    [stem(&parts.concat()), parts.iter().map(|part| stem(part)).sorted().collect()]
}

impl<'a> Builder<'a> {
    fn component(&mut self, component: &'a Component) {
        self.name(&component.name, 1.0);
        let leaf = title_leaf(&component.title);
        if fold(leaf) != fold(&component.name) {
            self.name(leaf, if is_aspect(component) { 0.5 } else { 1.0 });
        }
        self.field(weight::NAME, [&*component.api.selector]);
        for keyword in &component.curation.keywords {
            self.alias(keyword, 0.9, weight::NAME);
        }
        let groups = if component.title.is_empty() { &component.id } else { &component.title };
        self.field(weight::GROUP, [&**groups, &component.curation.category]);
        let opening = component.description.split(". ").next().unwrap_or_default();
        let page_opening =
            component.docs.first().map_or("", |doc| crate::mdx::opening_paragraph(&doc.content));
        self.field(
            weight::SUMMARY,
            [if component.summary.is_empty() {
                opening
            } else {
                component.summary.split(". ").next().unwrap_or_default()
            }],
        );
        self.field(
            weight::DESCRIPTION,
            [&*component.description, &component.summary, page_opening],
        );
        self.field(weight::PART, component.subcomponents.iter().map(|part| &*part.name));

        let api = &component.api;
        let parts_props = component.subcomponents.iter().flat_map(|part| &part.api.props);
        let members = || api.events.iter().chain(&api.slots).chain(&api.css_parts);
        self.field(
            weight::MEMBER,
            api.props
                .iter()
                .chain(parts_props)
                .map(|prop| &*prop.name)
                .chain(members().map(|member| &*member.name)),
        );
        self.field(weight::MEMBER, component.stories.iter().map(|story| &*story.name));
        let literals = api
            .props
            .iter()
            .map(|prop| &*prop.type_text)
            .filter(|text| text.starts_with(['"', '\'']));
        let comments = api
            .props
            .iter()
            .map(|prop| &*prop.description)
            .chain(members().map(|member| &*member.description));
        let stories =
            component.stories.iter().flat_map(|story| [&*story.summary, &story.description]);
        self.field(weight::DETAIL, literals.chain(comments).chain(stories));
        self.field(weight::DETAIL, component.docs.iter().flat_map(|doc| prose(&doc.content)));
    }

    fn doc(&mut self, doc: &'a Doc) {
        self.alias(
            title_leaf(if doc.title.is_empty() { &doc.name } else { &doc.title }),
            1.0,
            weight::NAME,
        );
        self.field(weight::GROUP, [&*doc.title]);
        self.field(weight::SUMMARY, [&*doc.summary]);
        self.field(weight::PART, prose(&doc.content).filter(|line| line.starts_with('#')));
        self.field(weight::MEMBER, prose(&doc.content));
    }

    fn name(&mut self, name: &'a str, sureness: f32) {
        let mut parts = words(name).collect_vec();
        if parts.len() > 1
            && self.prefix.is_some_and(|prefix| parts[0].eq_ignore_ascii_case(prefix))
        {
            self.field(weight::NAME, [parts.remove(0)]);
        }
        while let [_, .., last] = parts[..]
            && NAME_ENDINGS.contains(&&*last.to_lowercase())
        {
            self.field(weight::MEMBER, parts.pop());
        }
        self.add_alias(&parts, sureness, weight::NAME * sureness);
        // `IconButton` is a kind of button, but less so than `Button` is, and `TableRow` is less of a table still.
        let is_known = |builder: &Self, span: &[&str]| {
            name_keys(span).iter().find_map(|key| builder.concepts_by_name.get(key)).cloned()
        };
        let head = (0..parts.len()).find_map(|skipped| {
            Some((is_known(self, &parts[skipped..])?, if skipped == 0 { 1.0 } else { 0.5 }))
        });
        let start = (1..parts.len()).rev().find_map(|kept| {
            let is_only_a_frame =
                parts[kept..].iter().all(|part| FRAME_WORDS.contains(&&*part.to_lowercase()));
            Some((is_known(self, &parts[..kept])?, if is_only_a_frame { 0.85 } else { 0.35 }))
        });
        for (concepts, share) in head.into_iter().chain(start) {
            concepts.into_iter().for_each(|concept| self.concept(concept, share * sureness));
        }
    }

    fn concept(&mut self, at: usize, share: f32) {
        let vocabulary::Concept { names, kin, purpose } = &self.concepts[at];
        let (names, kin, purpose) = (names.clone(), kin.clone(), *purpose);
        let own_name = names[0];
        for name in names {
            // Half of a two-word synonym says little by itself.
            let halves = if name.contains(' ') { 0.6 } else { 1.0 };
            self.alias(name, 0.8 * share, weight::SYNONYM * share * halves);
        }
        // Kinship goes both ways, and to every name of the other kind.
        let is_kin = |other: &&vocabulary::Concept| {
            other.names.iter().take(2).any(|name| kin.contains(name))
                || other.kin.contains(&own_name)
        };
        let others = self
            .concepts
            .iter()
            .filter(is_kin)
            .flat_map(|other| other.names.iter().take(4).copied());
        for name in others.chain(kin.iter().copied()).unique().collect_vec() {
            self.alias(
                name,
                0.3 * share,
                weight::KIN * share * if name.contains(' ') { 0.5 } else { 1.0 },
            );
        }
        for term in self.terms(words(purpose)) {
            self.raise(term, weight::PURPOSE * share);
        }
    }

    fn alias(&mut self, name: &'a str, sureness: f32, weight: f32) {
        self.add_alias(&words(name).collect_vec(), sureness, weight);
    }

    fn add_alias(&mut self, parts: &[&'a str], sureness: f32, weight: f32) {
        let terms = self.terms(parts.iter().copied());
        terms.iter().for_each(|&term| self.raise(term, weight));
        // People also write the name as one word.
        if parts.len() > 1
            && let Some(joined) = self.intern(&parts.concat())
        {
            self.raise(joined, weight);
            self.aliases.push(Alias { terms: vec![joined], weight: sureness });
        }
        self.aliases.push(Alias { terms, weight: sureness });
    }

    fn raise(&mut self, term: Term, weight: f32) {
        let known = self.weights.entry(term).or_default();
        *known = known.max(weight);
    }

    /// Adds text whose words count less the more of them there are.
    fn field(&mut self, weight: f32, texts: impl IntoIterator<Item = &'a str>) {
        let terms = self.terms(texts.into_iter().flat_map(words));
        let dilution = (terms.len() as f32 / 20.0).max(1.0).powf(0.35);
        for term in terms {
            *self.weights.entry(term).or_default() += weight / dilution;
        }
    }

    fn terms(&mut self, words: impl Iterator<Item = &'a str>) -> Vec<Term> {
        let mut terms = Vec::new();
        for word in words {
            let term = self.seen.get(word).copied().unwrap_or_else(|| {
                let term = self.intern(word);
                self.seen.insert(word, term);
                term
            });
            terms.extend(term);
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn intern(&mut self, word: &str) -> Option<Term> {
        let next = self.index.stems.len() as Term;
        let term = *self.index.stems.entry(terms::stem(word)?).or_insert(next);
        self.index.postings.resize_with(self.index.stems.len(), Vec::new);
        self.index.spellings.insert(word.to_lowercase(), term);
        Some(term)
    }

    fn finish(&mut self, key: Key, prior: f32) {
        let entry = self.index.entries.len() as u32;
        for (term, weight) in self.weights.drain() {
            self.index.postings[term as usize].push((entry, weight));
        }
        self.index.entries.push(Indexed { key, aliases: std::mem::take(&mut self.aliases), prior });
    }
}

/// The lines of a page that are not imports or markup.
fn prose(mdx: &str) -> impl Iterator<Item = &str> {
    mdx.lines().map(str::trim).filter(|line| {
        !line.starts_with("import ") && !line.ends_with("/>") && !line.contains("=\"")
    })
}
