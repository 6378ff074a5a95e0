//! Choosing the component for an instance, or saying why there is none.

use std::cell::RefCell;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use storybook_catalog::{
    Entry,
    check::Finding,
    text::{fold, title_leaf},
};

use crate::{
    Confidence, Pins,
    library::{Candidate, Library, Target, common_prefix, is_part},
    markup::Instance,
    pins::ComponentPin,
    props::{Mapper, Usage},
    verify::verify,
    words::{is_main_text, words},
};

const MAX_SUGGESTIONS: usize = 3;

pub(crate) struct Matched<'a> {
    pub(crate) target: &'a Target<'a>,
    pub(crate) confidence: Confidence,
    /// Why the confidence is not higher.
    pub(crate) doubt: &'static str,
    pub(crate) usage: Usage,
}

/// A match, or the reason for none.
pub(crate) type Outcome<'a> = Result<Matched<'a>, String>;

struct Matcher<'a> {
    library: &'a Library<'a>,
    pins: &'a Pins,
    house_prefix: Option<String>,
    /// By name. Searching costs more than all the rest, and designs repeat their instances.
    suggestions: RefCell<FxHashMap<String, Vec<String>>>,
}

/// Instances that are alike in everything but their place.
pub(crate) struct Group<'a> {
    pub(crate) members: Vec<&'a Instance>,
    pub(crate) outcome: Outcome<'a>,
    /// What the usage checker still has to say, such as that a required prop is missing.
    pub(crate) findings: Vec<Finding>,
}

pub(crate) fn match_all<'a>(
    library: &'a Library<'a>,
    pins: &'a Pins,
    instances: &'a [Instance],
) -> Vec<Group<'a>> {
    let house_prefix = common_prefix(instances.iter().map(|instance| &*instance.name));
    let matcher = Matcher { library, pins, house_prefix, suggestions: RefCell::default() };
    let mut nested = vec![Vec::new(); instances.len()];
    for instance in instances {
        instance.parent.inspect(|&parent| nested[parent].push(instance));
    }
    let mut groups = IndexMap::<_, Group>::new();
    for (instance, nested) in instances.iter().zip(nested) {
        let texts = matcher.texts(instance, &nested);
        let parent = instance.parent.map(|parent| &*instances[parent].name);
        let has_nested = !nested.is_empty();
        let key = (&instance.name, &instance.properties, texts, parent, has_nested);
        let group = groups.entry(key).or_insert_with(|| {
            let mut outcome =
                matcher.decide(&Instance { texts: texts.clone(), ..instance.clone() }, parent);
            let findings =
                outcome.as_mut().map(|it| verify(it.target.component, &mut it.usage, has_nested));
            Group { members: Vec::new(), findings: findings.unwrap_or_default(), outcome }
        });
        group.members.push(instance);
    }
    groups.into_values().collect()
}

impl<'a> Matcher<'a> {
    /// Its own text, or else that of a part such as `_Button base`, which only Figma has.
    fn texts(&self, instance: &'a Instance, nested: &[&'a Instance]) -> &'a Vec<String> {
        let is_part = |part: &&&Instance| {
            (fold(&part.name).contains(&fold(&instance.name)) || is_main_text(&part.name))
                && !part.texts.is_empty()
                && self.decide(part, None).is_err()
        };
        let part =
            nested.iter().filter(|_| instance.texts.is_empty()).filter(is_part).exactly_one();
        &part.map_or(instance, |part| part).texts
    }

    fn decide(&self, instance: &Instance, parent: Option<&str>) -> Outcome<'a> {
        match self.pins.component(&instance.name) {
            Some(Some(pin)) => self.follow(pin, instance),
            Some(None) => Err("the overrides file says that it has none".into()),
            None => parent
                .and_then(|it| self.part_of(it, instance))
                .map_or_else(|| self.guess(instance), Ok),
        }
    }

    /// `Header` in `Card` is `Card.Header`, where there is one.
    fn part_of(&self, parent: &str, instance: &Instance) -> Option<Matched<'a>> {
        is_part(&words(&instance.name)).then_some(())?;
        let name = format!("{parent} {}", instance.name);
        let matched = self.guess(&Instance { name, ..instance.clone() }).ok()?;
        (matched.confidence == Confidence::High).then_some(Matched {
            confidence: Confidence::Medium,
            doubt: "named by what it is in",
            ..matched
        })
    }

    fn follow(&self, pin: &ComponentPin, instance: &Instance) -> Outcome<'a> {
        let name = pin.component();
        let target = match &distinct(self.library.named(name), |target| target)[..] {
            [target] => *target,
            [] => {
                let nearest = self.nearest(name, Vec::new());
                return Err(format!("it is pinned to `{name}`, which is not a component{nearest}"));
            }
            several => {
                let labels = several.iter().map(|target| label(target)).join(", ");
                return Err(format!("it is pinned to `{name}`; pin one of these ids: {labels}"));
            }
        };
        let mut mapper = Mapper::new(target.slots(), instance);
        mapper.map_properties(Some(pin));
        mapper.map_texts(&instance.texts);
        Ok(Matched { target, confidence: Confidence::Pinned, doubt: "", usage: mapper.usage })
    }

    fn guess(&self, instance: &Instance) -> Outcome<'a> {
        let candidates = self.library.candidates(&instance.name, self.house_prefix.as_deref());
        let weighed = candidates.iter().filter_map(|it| Some((it, weigh(it, instance)?)));
        let best = weighed.max_set_by_key(|(candidate, matched)| {
            let agreement = matched.usage.agreeing as isize - matched.usage.disagreeing as isize;
            (!candidate.is_synonym, matched.confidence, candidate.rank, agreement)
        });
        let mut best = distinct(best.into_iter().map(|(_, it)| it).collect(), |it| it.target);
        match best.len() {
            0 => {
                let partial = candidates.iter().sorted_by_key(|it| it.rank).rev();
                let partial = partial.map(|it| label(it.target)).collect();
                Err(format!("no such component{}", self.nearest(&instance.name, partial)))
            }
            1 => Ok(best.remove(0)),
            _ => Err(format!(
                "could be {}",
                best.iter().map(|it| label(it.target)).sorted().join(" or ")
            )),
        }
    }

    fn nearest(&self, name: &str, partial: Vec<String>) -> String {
        let mut suggestions = self.suggestions.borrow_mut();
        let labels = suggestions.entry(name.into()).or_insert_with(|| {
            let query = words(name).join(" ");
            let entries = self.library.catalogs.iter().flat_map(|catalog| catalog.suggest(&query));
            let components = entries.filter(|entry| matches!(entry, Entry::Component(_)));
            components.map(|entry| format!("{} (id: {})", entry.label(), entry.id())).collect()
        });
        let nearest = partial.iter().chain(&*labels).unique().take(MAX_SUGGESTIONS).join(", ");
        if nearest.is_empty() { nearest } else { format!("; nearest: {nearest}") }
    }
}

/// Tries a reading of the name against the instance's properties.
fn weigh<'a>(candidate: &Candidate<'a>, instance: &Instance) -> Option<Matched<'a>> {
    let mut mapper = Mapper::new(candidate.target.slots(), instance);
    mapper.map_properties(None);
    let Usage { agreeing, disagreeing, .. } = mapper.usage;
    // `SplitButton` is no `Button`, unless `Button` has a split variant.
    if !mapper.map_name_words(&candidate.qualifiers) {
        return None;
    }
    let has_stray_words = !mapper.map_name_words(&candidate.details);
    mapper.map_texts(&instance.texts);

    let is_at_odds = disagreeing > agreeing && !candidate.target.slots().all.is_empty();
    // `Table/Cell` is no `Table`, unless its properties say so.
    let is_a_part = has_stray_words && !candidate.is_picture && (agreeing == 0 || is_at_odds);
    if is_a_part || (candidate.is_synonym && (is_at_odds || has_stray_words)) {
        return None;
    }
    let lacks_props = is_at_odds && disagreeing > 1 && candidate.target.component.api.exhaustive;
    let limits = [
        (candidate.is_synonym && agreeing == 0, Confidence::Low, "only a synonym of its name"),
        (candidate.is_synonym, Confidence::Medium, "a synonym of its name, and properties agree"),
        (has_stray_words, Confidence::Low, "only part of the name agrees"),
        (lacks_props, Confidence::Medium, "most properties have no prop"),
        (!candidate.qualifiers.is_empty(), Confidence::Medium, "the name holds a variant"),
        (
            candidate.confidence < Confidence::High,
            candidate.confidence,
            "the names differ a little",
        ),
    ];
    let lowest = limits.into_iter().filter(|limit| limit.0).min_by_key(|limit| limit.1);
    let (_, confidence, doubt) = lowest.unwrap_or((true, Confidence::High, ""));
    Some(Matched { target: candidate.target, confidence, doubt, usage: mapper.usage })
}

/// Several story files may show one component. Keeps the one that documents it best.
fn distinct<'a, T>(items: Vec<T>, target: impl Fn(&T) -> &'a Target<'a>) -> Vec<T> {
    let merit = |item: &T| {
        let component = target(item).component;
        (title_leaf(&component.title) == component.name, component.api.props.len())
    };
    let identity = |item: &T| {
        let Target { catalog, component, .. } = target(item);
        (std::ptr::from_ref(*catalog), &component.name, target(item).import())
    };
    items.into_iter().sorted_by_key(merit).rev().unique_by(identity).collect()
}

fn label(target: &Target) -> String {
    format!("{} (id: {})", target.component.name, target.home.id)
}
