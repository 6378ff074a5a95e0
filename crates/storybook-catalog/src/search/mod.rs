//! Ranked search over components, props, stories and docs.

mod index;
mod terms;
pub(crate) mod vocabulary;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(crate) use index::SearchIndex;
use index::{Indexed, Term};

use crate::{Catalog, Component, Entry, Story, text::words};

const MAX_QUERY_WORDS: usize = 32;
/// Hits below this share of the best score are noise.
const CUT_OFF: f32 = 0.25;

/// The score from which one word counts as fully agreeing with an entry.
const STRONG_MATCH: f32 = 1.2;

/// An entry that fits a query.
#[derive(Debug, Clone)]
pub struct Hit<'a> {
    /// The component or page.
    pub entry: Entry<'a>,
    /// Higher is better.
    pub score: f32,
    /// Its props and subcomponents that the query names.
    pub members: Vec<&'a str>,
    /// Its stories that the query names.
    pub stories: Vec<&'a Story>,
}

/// The terms that one word of a query may mean, each with how surely.
type Readings = Vec<(Term, f32)>;

impl SearchIndex {
    pub(crate) fn search<'a>(
        &self,
        catalog: &'a Catalog,
        query: &str,
        limit: usize,
    ) -> Vec<Hit<'a>> {
        let query = self.read_query(query);
        let mut asked = FxHashMap::<Term, f32>::default();
        for &(term, sureness) in query.iter().flatten() {
            asked.entry(term).and_modify(|known| *known = known.max(sureness)).or_insert(sureness);
        }
        let scored = self.entries.iter().zip(self.scores(&query)).filter(|(_, score)| *score > 0.0);
        let best_first = |a: &(&Indexed, f32), b: &(&Indexed, f32)| b.1.total_cmp(&a.1);
        let mut namesakes: FxHashMap<&str, (Entry<'_>, f32)> = FxHashMap::default();
        let ranked = scored
            .map(|(entry, score)| {
                (entry, (score + self.name_bonus(entry, &asked, query.len())) * entry.prior)
            })
            .sorted_by(best_first)
            // Many story files about one component must not crowd out the others.
            .filter_map(|(indexed, score)| {
                let entry = catalog.entry(indexed.key);
                let (best, share) = namesakes.entry(entry.label()).or_insert((entry, 1.0));
                let is_repeat = matches!((*best, entry), (Entry::Component(a), Entry::Component(b)) if a.id != b.id && a.is_same_as(b));
                let score = score * *share;
                *share *= 0.8;
                (!is_repeat).then_some((indexed, score))
            })
            .k_smallest_by(limit, |a, b| best_first(a, b).then(a.0.key.cmp(&b.0.key)))
            .collect_vec();
        let floor = ranked.first().map_or(0.0, |(_, score)| score * CUT_OFF);
        let hit = |(indexed, score): (&Indexed, f32)| {
            let entry = catalog.entry(indexed.key);
            let (members, stories) = match entry {
                Entry::Component(component) => self.named_within(component, &asked),
                Entry::Doc(_) => Default::default(),
            };
            Hit { entry, score, members, stories }
        };
        ranked.into_iter().filter(|(_, score)| *score >= floor).map(hit).collect()
    }

    /// How well the query's words fit each entry, in the order of the entries.
    fn scores(&self, query: &[Readings]) -> impl Iterator<Item = f32> {
        let mut scores = vec![0.0_f32; self.entries.len()];
        let (mut best, mut agreeing) = (scores.clone(), scores.clone());
        for readings in query {
            best.fill(0.0);
            for &(term, sureness) in readings {
                let rarity = self.rarity(term);
                for &(entry, weight) in &self.postings[term as usize] {
                    let score = sureness * rarity * weight / (weight + 2.5);
                    best[entry as usize] = best[entry as usize].max(score);
                }
            }
            for ((score, agreeing), best) in scores.iter_mut().zip(&mut agreeing).zip(&best) {
                *score += best;
                *agreeing += (best / STRONG_MATCH).min(1.0);
            }
        }
        // Several words that agree on an entry beat one word that happens to be another's name.
        scores
            .into_iter()
            .zip(agreeing)
            .map(|(score, agreeing)| score * agreeing.max(1.0).powf(0.3))
    }

    fn read_query(&self, query: &str) -> Vec<Readings> {
        let written = words(query).take(MAX_QUERY_WORDS).map(str::to_lowercase).collect_vec();
        let known = |word: &str| self.stems.get(&terms::stem(word)?).copied();
        let read = |word: &String| {
            terms::stem(word)?;
            let sureness = if terms::is_vague(word) && written.len() > 2 { 0.4 } else { 1.0 };
            Some(
                known(word)
                    .map_or_else(|| self.misspelt(word), |term| self.with_related(term, sureness)),
            )
        };
        let mut readings: Vec<Option<Readings>> = written.iter().map(read).collect();
        // "check box" may mean `Checkbox`; the two words then share one term's worth.
        for (at, pair) in written.windows(2).enumerate() {
            if let Some(term) = known(&pair.concat()) {
                readings[at..=at + 1].iter_mut().flatten().for_each(|word| word.push((term, 0.7)));
            }
        }
        readings
            .into_iter()
            .flatten()
            .unique_by(|word| word.iter().map(|(term, _)| *term).collect_vec())
            .collect()
    }

    fn with_related(&self, term: Term, sureness: f32) -> Readings {
        let related =
            self.related.get(&term).into_iter().flatten().map(|&other| (other, 0.55 * sureness));
        std::iter::once((term, sureness)).chain(related).collect()
    }

    /// Known words that are a typo away from this one, or that it starts.
    fn misspelt(&self, word: &str) -> Readings {
        let allowed = match word.chars().count() {
            0..=2 => return Vec::new(),
            3 => 0,
            4..=7 => 1,
            _ => 2,
        };
        let reading = |(spelling, &term): (&String, &Term)| {
            let may_be_near = spelling.len().abs_diff(word.len()) <= allowed
                && spelling.bytes().take(2).any(|byte| word.as_bytes()[..2].contains(&byte));
            match may_be_near.then(|| strsim::osa_distance(word, spelling)) {
                Some(edits) if edits <= allowed => Some((term, 0.9 - 0.15 * edits as f32)),
                _ => spelling.starts_with(word).then_some((term, 0.6)),
            }
        };
        self.spellings.iter().filter_map(reading).sorted_by_key(|(term, _)| *term).collect()
    }

    /// A term that few entries have strongly tells more. Passing mentions hardly count.
    fn rarity(&self, term: Term) -> f32 {
        let holders: f32 =
            self.postings[term as usize].iter().map(|(_, weight)| (weight / 2.0).min(1.0)).sum();
        (1.0 + (self.entries.len() as f32 + 10.0) / (holders + 1.5)).ln()
    }

    /// A query that holds all of a name means that entry, the more so the less else it says.
    fn name_bonus(&self, entry: &Indexed, asked: &FxHashMap<Term, f32>, query_words: usize) -> f32 {
        let bonus = entry.aliases.iter().filter_map(|alias| {
            let mut found = alias
                .terms
                .iter()
                .map(|term| asked.get(term).map(|sureness| sureness * self.rarity(*term)));
            let total = found.try_fold(0.0, |total, term| Some(total + term?))?;
            let share = (alias.terms.len() as f32 / query_words as f32).min(1.0);
            Some(alias.weight * total * (0.12 + 0.6 * share))
        });
        bonus.fold(0.0, f32::max)
    }

    /// The members and stories whose names hold a word of the query that the component's name lacks.
    fn named_within<'a>(
        &self,
        component: &'a Component,
        asked: &FxHashMap<Term, f32>,
    ) -> (Vec<&'a str>, Vec<&'a Story>) {
        let terms = |name: &'a str| {
            words(name).filter_map(|word| self.spellings.get(&word.to_lowercase()).copied())
        };
        let own = terms(&component.name).collect_vec();
        let matches = |name: &'a str| {
            let is_asked = |term| asked.get(&term).is_some_and(|sureness| *sureness >= 0.6);
            let others = terms(name).filter(|term| !own.contains(term));
            // More than half of them.
            others.map(|term| if is_asked(term) { 1 } else { -1 }).sum::<i32>() > 0
        };
        let api = &component.api;
        let members = api
            .props
            .iter()
            .map(|prop| &*prop.name)
            .chain(api.events.iter().chain(&api.slots).map(|member| &*member.name));
        let members = members.chain(component.subcomponents.iter().map(|part| &*part.name));
        (
            members.filter(|name| matches(name)).take(4).collect(),
            component.stories.iter().filter(|story| matches(&story.name)).take(2).collect(),
        )
    }
}
