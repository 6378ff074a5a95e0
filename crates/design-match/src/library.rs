//! The components that an instance can become, found by name.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use storybook_catalog::{Catalog, Component, other_names, text::fold};

use crate::{
    Confidence,
    imports::Import,
    slots::Slots,
    words::{lists, singular, version, words},
};

/// A longer name is a sentence, and only its start is read.
const MAX_WORDS: usize = 12;
/// Words in a Figma name that say nothing about what it is.
const FILLER: &str = "component default new desktop mobile web main master";
const PARTS: &str = "header footer body content item title label text row cell icon";
/// What follows these in `Icon/Search` names a picture, not a component.
const PICTURES: &str = "icon ic logo illustration flag emoji";

/// A component or subcomponent.
pub(crate) struct Target<'a> {
    pub(crate) catalog: &'a Catalog,
    /// The component whose page documents it.
    pub(crate) home: &'a Component,
    pub(crate) component: &'a Component,
    slots: OnceCell<Slots>,
}

impl Target<'_> {
    pub(crate) fn import(&self) -> Option<Import> {
        let Component { name, import, api, .. } = self.component;
        // An element is defined by importing a module, which need not bind its name.
        let whole = || {
            (!api.selector.is_empty() && !import.is_empty()).then(|| Import::Other(import.clone()))
        };
        Import::of(name, import).or_else(|| Import::of(name, &self.home.import)).or_else(whole)
    }

    pub(crate) fn slots(&self) -> &Slots {
        self.slots.get_or_init(|| Slots::of(self.component, self.home))
    }

    fn version(&self) -> u32 {
        words(&self.component.name).iter().find_map(|word| version(word)).unwrap_or(1)
    }
}

/// A component that a Figma name may mean.
pub(crate) struct Candidate<'a> {
    pub(crate) target: &'a Target<'a>,
    /// The most that the name alone allows.
    pub(crate) confidence: Confidence,
    pub(crate) is_synonym: bool,
    /// Words beside the component's name. Unless they turn out to be props, it is something else.
    pub(crate) qualifiers: Vec<String>,
    /// The parts after a slash, as in `Button/Primary` and `Table/Cell`.
    pub(crate) details: Vec<String>,
    /// Whether it is named `Icon/…`, so that the details name the picture.
    pub(crate) is_picture: bool,
    /// Among equally sure candidates, the greatest wins.
    pub(crate) rank: Rank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    words_covered: usize,
    same_version: bool,
    current: bool,
    likeness: Likeness,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Synonym,
    /// The same words in another order or number.
    Loose,
    Title,
    Name,
}

pub(crate) struct Library<'a> {
    pub(crate) catalogs: &'a [&'a Catalog],
    targets: Vec<Target<'a>>,
    by_name: FxHashMap<String, Vec<(usize, Likeness)>>,
    /// Words that most names of a catalog start with, such as `ds`.
    prefixes: Vec<String>,
}

struct Word {
    text: String,
    segment: usize,
}

impl<'a> Library<'a> {
    pub(crate) fn new(catalogs: &'a [&'a Catalog]) -> Self {
        let mut library = Self {
            catalogs,
            targets: Vec::new(),
            by_name: Default::default(),
            prefixes: Vec::new(),
        };
        for &catalog in catalogs {
            let components = || catalog.components.iter();
            library.prefixes.extend(common_prefix(components().map(|it| &*it.name)));
            library.prefixes.extend(common_prefix(components().map(|it| &*it.api.selector)));
            for home in components() {
                for component in [&**home].into_iter().chain(&home.subcomponents) {
                    library.add(Target { catalog, home, component, slots: OnceCell::new() });
                }
            }
        }
        library
    }

    fn add(&mut self, target: Target<'a>) {
        let Target { home, component, .. } = target;
        let own = self.bare_words(&component.name);
        let mut name = own.clone();
        if !std::ptr::eq(home, component) && !fold(&component.name).starts_with(&fold(&home.name)) {
            // `Header` under `Card` is a card's header, and no other.
            name = [self.bare_words(&home.name), name].concat();
        }
        let stem = match &name[..] {
            [stem @ .., last] if !stem.is_empty() && lists("root component new", last) => stem,
            all => all,
        };
        let mut names = vec![
            (name.clone(), Likeness::Name),
            (self.bare_words(&component.api.selector), Likeness::Name),
            (stem.to_vec(), Likeness::Title),
        ];
        if !is_part(&own) {
            names.push((own, Likeness::Title));
        }
        let title = component.title.split('/').collect_vec();
        for from in 0..title.len() {
            let words = self.bare_words(&title[from..].join(" "));
            // A page such as `Form/Select` may document some other component.
            let is_its_own = words.concat().ends_with(&stem.concat());
            if is_its_own || !is_part(&words) {
                names.push((words, if is_its_own { Likeness::Title } else { Likeness::Loose }));
            }
        }
        names.extend(component.curation.keywords.iter().map(|it| (words(it), Likeness::Synonym)));
        for (words, likeness) in names.into_iter().filter(|(words, _)| !words.is_empty()) {
            for (key, most) in keys(&words) {
                self.by_name.entry(key).or_default().push((self.targets.len(), likeness.min(most)));
            }
        }
        self.targets.push(target);
    }

    /// A name's words without the library's prefix and without a version.
    fn bare_words(&self, name: &str) -> Vec<String> {
        let mut words = words(name);
        words.retain(|word| version(word).is_none());
        if words.len() > 1 && self.prefixes.contains(&words[0]) {
            words.remove(0);
        }
        words
    }

    /// The component with this id, name or title.
    pub(crate) fn named(&'a self, name: &str) -> Vec<&'a Target<'a>> {
        let name = fold(name);
        let ways: [fn(&Component) -> &str; 3] = [|it| &it.id, |it| &it.name, |it| &it.title];
        let by = |way: fn(&Component) -> &str| {
            self.targets.iter().filter(|target| fold(way(target.component)) == name).collect_vec()
        };
        ways.into_iter().map(by).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Every reading of a Figma name. `house_prefix` is a word that the design's names start with.
    pub(crate) fn candidates(
        &'a self,
        name: &str,
        house_prefix: Option<&str>,
    ) -> Vec<Candidate<'a>> {
        let segments = name.split('/').enumerate();
        let mut all = segments
            .flat_map(|(segment, part)| {
                words(part).into_iter().map(move |text| Word { text, segment })
            })
            .take(MAX_WORDS)
            .collect_vec();
        let wanted_version = all.iter().find_map(|word| version(&word.text));
        all.retain(|word| version(&word.text).is_none());
        if all.len() > 1 && self.prefixes.contains(&all[0].text) {
            all.remove(0);
        }
        let text = |words: &[Word]| words.iter().map(|word| word.text.clone()).collect_vec();
        // `OTPInput` is a kind of its own, while `ACMEInput` is somebody's input.
        let has_acronym = name.chars().take(3).all(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && other_names(&text(&all).concat()).next().is_none();
        let is_picture = all.first().is_some_and(|word| lists(PICTURES, singular(&word.text)))
            && all.get(1).is_some_and(|word| word.segment > 0);

        let mut candidates = Vec::new();
        for (start, end) in (0..=all.len()).tuple_combinations() {
            if is_picture && start > 0 {
                break;
            }
            let segments = all[start].segment..=all[end - 1].segment;
            let span = text(&all[start..end]);
            for (target, likeness) in self.lookup(&span) {
                let mut confidence = Confidence::High;
                let (mut qualifiers, mut details) = (Vec::new(), Vec::new());
                for (at, word) in
                    all.iter().enumerate().filter(|(at, _)| !(start..end).contains(at))
                {
                    if lists(FILLER, &word.text) || is_filed_under(target, &word.text) {
                        continue;
                    }
                    match (at, segments.contains(&word.segment)) {
                        (0, _) if house_prefix == Some(&word.text) => {}
                        (0, true) if has_acronym => confidence = Confidence::Low,
                        (_, true) => qualifiers.push(word.text.clone()),
                        (_, false) if at >= end => details.push(word.text.clone()),
                        (_, false) if is_part(&span) => qualifiers.push(word.text.clone()),
                        // A folder, as in `Forms/Checkbox`.
                        (_, false) => confidence = confidence.min(Confidence::Medium),
                    }
                }
                if likeness <= Likeness::Loose {
                    confidence = confidence.min(Confidence::Medium);
                }
                let rank = Rank {
                    words_covered: end - start,
                    same_version: wanted_version == Some(target.version()),
                    current: target.component.deprecated.is_none(),
                    likeness,
                };
                let is_synonym = likeness == Likeness::Synonym;
                candidates.push(Candidate {
                    target,
                    confidence,
                    is_synonym,
                    qualifiers,
                    details,
                    is_picture,
                    rank,
                });
            }
        }
        candidates
    }

    fn lookup(&'a self, words: &[String]) -> Vec<(&'a Target<'a>, Likeness)> {
        let synonyms = other_names(&words.concat()).map(|name| (fold(name), Likeness::Synonym));
        let found = keys(words).into_iter().chain(synonyms).flat_map(|(key, most)| {
            let entries = self.by_name.get(&key).into_iter().flatten();
            entries.map(move |&(at, likeness)| (at, likeness.min(most)))
        });
        let best = found.sorted().rev().dedup_by(|a, b| a.0 == b.0);
        best.map(|(at, likeness)| (&self.targets[at], likeness)).collect()
    }
}

/// What a name is indexed under, each with the most that a hit on it can mean.
fn keys(words: &[String]) -> [(String, Likeness); 2] {
    let loose = words.iter().map(|word| singular(word)).sorted().join(" ");
    [(words.concat(), Likeness::Name), (format!("~{loose}"), Likeness::Loose)]
}

/// Whether a name says only which piece of something it is. `Modal/Header` is not the `Header`.
pub(crate) fn is_part(words: &[String]) -> bool {
    matches!(words, [word] if lists(PARTS, word))
}

fn is_filed_under(target: &Target, word: &str) -> bool {
    let folders = target.home.title.rsplit_once('/').map_or("", |(folders, _)| folders);
    let own = words(&target.home.name).pop().unwrap_or_default();
    folders.split('/').chain([&*own]).any(|it| singular(&fold(it)) == singular(word))
}

/// The word that most of these names start with, unless it names a kind of component.
pub(crate) fn common_prefix<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    let names = names.filter(|name| !name.is_empty()).unique().map(words).collect_vec();
    let firsts = names.iter().filter(|words| words.len() > 1).map(|words| &words[0]).counts();
    let (word, _) = firsts.into_iter().find(|&(_, count)| count > 1 && count * 2 > names.len())?;
    other_names(singular(word)).next().is_none().then(|| word.clone())
}
