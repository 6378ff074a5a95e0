//! From a Figma variable to a design token: by name, and then by value.

use itertools::Itertools;
use serde_json::{Map, Value};
use storybook_catalog::{
    text::{fold, nearest},
    tokens::{Measure, Token, TokenKind, Tokens},
};

use crate::{
    Confidence::{self, High, Low, Medium, Pinned},
    Design, Pins,
    markup::Reference,
    words::{lists, singular, words},
};

const MAX_ALIASES: usize = 16;
const MAX_SUGGESTIONS: usize = 3;
/// In pixels, or for colours a few times what is just noticeable.
const NEAR: f64 = 8.0;
/// Words that so many names have that sharing them proves nothing.
const COMMON: &str = "color colour default base semantic global token";

pub(crate) struct TokenMatch<'a> {
    pub(crate) token: &'a Token,
    pub(crate) confidence: Confidence,
    /// What it rests on, and where the two disagree.
    pub(crate) basis: String,
}

pub(crate) struct TokenMatcher<'a> {
    design: &'a Design,
    figma: &'a Map<String, Value>,
    pins: &'a Pins,
    known: Vec<Known<'a>>,
    themes: Vec<&'a str>,
}

/// A token, prepared for many comparisons.
struct Known<'a> {
    token: &'a Token,
    words: Vec<String>,
    measures: Vec<Option<Measure>>,
}

/// A Figma variable's value in one of the code's themes.
struct Wanted<'a> {
    theme: &'a str,
    text: &'a str,
    measure: Option<Measure>,
}

impl<'a> TokenMatcher<'a> {
    pub(crate) fn new(
        design: &'a Design,
        figma: &'a Map<String, Value>,
        sets: &[&'a Tokens],
        pins: &'a Pins,
    ) -> Self {
        let tokens = sets.iter().flat_map(|set| &set.tokens).unique_by(|token| fold(&token.name));
        let known = tokens.map(|token| Known {
            token,
            words: name_words(&token.name),
            measures: token.values.iter().map(|value| Measure::parse(&value.value)).collect(),
        });
        let themes = sets.iter().flat_map(|set| set.themes()).unique().collect();
        Self { design, figma, pins, known: known.collect(), themes }
    }

    /// The code's theme for a mode such as `Collection=Dark` or `Collection:Dark`.
    pub(crate) fn theme(&self, mode: &str) -> Option<&'a str> {
        let mut own = words(mode.rsplit([':', '=']).next()?);
        own.retain(|word| !lists("mode theme", word));
        self.themes.iter().copied().find(|theme| fold(theme) == own.concat())
    }

    pub(crate) fn decide(
        &self,
        name: &str,
        reference: &'a Reference,
    ) -> Result<TokenMatch<'a>, String> {
        let wanted = self.values(name, reference);
        match self.pins.token(name) {
            Some(Some(pinned)) => {
                let known = self.known.iter().find(|known| fold(&known.token.name) == fold(pinned));
                let missing = || format!("it is pinned to `{pinned}`, which is not a token");
                return Ok(known.ok_or_else(missing)?.matched(Pinned, "", &wanted));
            }
            Some(None) => return Err("the overrides file says that it has none".into()),
            None if self.known.is_empty() => return Err("this Storybook has no tokens".into()),
            None => {}
        }
        let words = name_words(name);
        let kind = TokenKind::of(name, &reference.purpose, wanted.first().map_or("", |it| it.text));
        let rated =
            self.known.iter().filter_map(|known| Some((known, known.rate(&words, kind, &wanted)?)));
        let best = rated.max_set_by_key(|(known, (rank, ..))| {
            (*rank, known.token.deprecated.is_none(), known.token.kind == kind)
        });
        match best[..] {
            [(known, (_, confidence, basis))] => Ok(known.matched(confidence, basis, &wanted)),
            [] => Err(self.miss(name, kind, &wanted)),
            _ => {
                let names = best.iter().map(|(known, _)| &known.token.name);
                let rest = best.len().saturating_sub(MAX_SUGGESTIONS);
                let rest = if rest > 0 { format!(" or {rest} more") } else { String::new() };
                Err(format!("could be {}{rest}", names.take(MAX_SUGGESTIONS).join(" or ")))
            }
        }
    }

    /// Its values in those modes that the code has a theme for, the default theme first.
    fn values(&self, name: &str, reference: &'a Reference) -> Vec<Wanted<'a>> {
        let wanted = |theme, text: &'a str| Wanted { theme, text, measure: Measure::parse(text) };
        let modes = self.aliases(name, "").find_map(|value| value.as_object());
        let Some(modes) = modes else {
            let fallback = Some(reference.fallback.as_str()).filter(|text| !text.is_empty());
            let theme = self.design.modes.iter().find_map(|mode| self.theme(mode));
            return match self.literal(name, "") {
                Some(text) => vec![wanted("", text)],
                // A fallback is the value in the mode that the design is in.
                None => fallback
                    .map(|text| wanted(theme.unwrap_or_default(), text))
                    .into_iter()
                    .collect(),
            };
        };
        let (themed, others): (Vec<_>, Vec<_>) =
            modes.keys().partition(|mode| self.theme(mode).is_some());
        let is_plain = |mode: &&String| words(mode).iter().any(|word| lists("light default", word));
        let is_dark = |mode: &&String| words(mode).iter().any(|word| word == "dark");
        let default = others
            .iter()
            .copied()
            .find(is_plain)
            .or(others.iter().copied().find(|it| !is_dark(it)));
        let modes = default.into_iter().chain(themed);
        modes
            .filter_map(|mode| {
                Some(wanted(self.theme(mode).unwrap_or_default(), self.literal(name, mode)?))
            })
            .collect()
    }

    /// A variable's `value`, then that of the variable that it stands for, and so on.
    fn aliases(&self, name: &str, mode: &str) -> impl Iterator<Item = &'a Value> {
        let value_of = |name: &str| self.figma.get(name).map(|variable| &variable["value"]);
        std::iter::successors(value_of(name), move |value| value_of(in_mode(value, mode)?))
            .take(MAX_ALIASES)
    }

    fn literal(&self, name: &str, mode: &str) -> Option<&'a str> {
        in_mode(self.aliases(name, mode).last()?, mode).filter(|text| !text.starts_with("--"))
    }

    fn miss(&self, name: &str, kind: TokenKind, wanted: &[Wanted]) -> String {
        let value = wanted.first();
        let by_value = self.known.iter().filter(|known| known.is_for(kind)).filter_map(|known| {
            let distance = value?.measure?.distance(&known.value_in(value?.theme)?.1?)?;
            (distance <= NEAR).then_some((distance, known))
        });
        let by_value = by_value.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known);
        let by_name = nearest(name, &self.known, |known| &known.token.name, 1);
        let show = |known: &Known| {
            let shown = known.token.value_in(value.map_or("", |value| value.theme));
            format!("{} ({})", known.token.name, shown.unwrap_or("themed"))
        };
        let near = by_value.take(MAX_SUGGESTIONS - 1).chain(by_name).map(show).unique().join(", ");
        let near = if near.is_empty() { near } else { format!("; nearest: {near}") };
        match value {
            Some(value) => format!("no token has this name or the value {}{near}", value.text),
            None => format!("no token has this name, and its value is not known{near}"),
        }
    }
}

impl<'a> Known<'a> {
    /// How well it fits, if at all: a rank among the tokens, a confidence, and the basis of both.
    fn rate(
        &self,
        words: &[String],
        kind: TokenKind,
        wanted: &[Wanted],
    ) -> Option<((u8, usize), Confidence, &'static str)> {
        let agrees = !wanted.is_empty() && self.difference(wanted).is_none();
        let is_color = |kind| kind == TokenKind::Color;
        let is_of_its_sort = wanted.is_empty() || is_color(kind) == is_color(self.token.kind);
        let is_telling = |word: &&String| !lists(COMMON, word);
        // A library's prefix, or Figma's name for the collection, stands in front.
        let is_alike = words.iter().any(|word| is_telling(&word) && word.parse::<u32>().is_err())
            && (self.words.ends_with(words)
                || (self.words.len() > 1 && words.ends_with(&self.words)));
        let shared =
            words.iter().filter(is_telling).filter(|word| self.words.contains(word)).count();
        let fewest_extra = usize::MAX - self.words.len().abs_diff(words.len());
        let is_same =
            self.words.iter().flat_map(|w| w.chars()).eq(words.iter().flat_map(|w| w.chars()));
        Some(match (is_same && is_of_its_sort, agrees) {
            (true, true) => ((5, 0), High, "name and value"),
            (true, false) if wanted.is_empty() => ((5, 0), High, "name"),
            (true, false) => ((5, 0), Medium, "name"),
            (false, true) if is_alike => ((4, fewest_extra), High, "value, and a like name"),
            (false, true) if !self.is_for(kind) => return None,
            (false, true) if shared > 0 => ((3, shared), Medium, "value, and part of the name"),
            (false, true) if wanted.len() > 1 => ((2, 0), Medium, "value in each theme"),
            (false, true) => ((2, 0), Low, "value alone"),
            (false, false) if is_alike && wanted.is_empty() => {
                ((1, fewest_extra), Low, "a like name")
            }
            (false, false) => return None,
        })
    }

    /// 16px is a gap, a radius and a font size, and no token of one sort serves for another.
    fn is_for(&self, kind: TokenKind) -> bool {
        use TokenKind::{Size, Spacing};
        kind == self.token.kind
            || matches!((kind, self.token.kind), (Size, Spacing) | (Spacing, Size))
    }

    fn value_in(&self, theme: &str) -> Option<(&'a str, Option<Measure>)> {
        let position = |theme: &str| self.token.values.iter().position(|it| it.theme == theme);
        let at = position(theme).or_else(|| position(""))?;
        Some((&self.token.values[at].value, self.measures[at]))
    }

    /// The first of the wanted values that it does not have.
    fn difference<'w>(&self, wanted: &'w [Wanted<'w>]) -> Option<&'w Wanted<'w>> {
        wanted.iter().find(|wanted| {
            !self.value_in(wanted.theme).is_some_and(|(text, measure)| {
                match (wanted.measure, measure) {
                    // Figma's numbers have no unit of their own.
                    (Some(Measure::Length(a)), Some(Measure::Number(b)))
                    | (Some(Measure::Number(a)), Some(Measure::Length(b))) => a == b,
                    (Some(a), Some(b)) => a.distance(&b) == Some(0.0),
                    // Figma names one font, where CSS lists fallbacks after it.
                    (None, None) => text.split(',').next().map(fold) == Some(fold(wanted.text)),
                    _ => false,
                }
            })
        })
    }

    fn matched(&self, confidence: Confidence, basis: &str, wanted: &[Wanted]) -> TokenMatch<'a> {
        let difference = self.difference(wanted).map(|Wanted { theme, text, .. }| {
            let own = self.token.value_in(theme).unwrap_or("not set");
            let theme = if theme.is_empty() { String::new() } else { format!(" in {theme}") };
            format!("but it is {own}{theme}, and Figma has {text}")
        });
        let deprecation =
            self.token.deprecated.as_ref().map(|advice| format!("deprecated {advice}"));
        let parts = [Some(basis.to_owned()), difference, deprecation].into_iter().flatten();
        let basis =
            parts.map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()).join(", ");
        TokenMatch { token: self.token, confidence, basis }
    }
}

/// A variable's `value` is a string, or one for each mode.
fn in_mode<'v>(value: &'v Value, mode: &str) -> Option<&'v str> {
    let Some(modes) = value.as_object() else { return value.as_str() };
    // An alias may lead into another collection, whose modes have the same names or none of them.
    let same_name = modes.iter().find(|(own, _)| own.rsplit(':').next() == mode.rsplit(':').next());
    modes.get(mode).or(same_name.map(|(_, value)| value)).or(modes.values().next())?.as_str()
}

fn name_words(name: &str) -> Vec<String> {
    words(name).iter().map(|word| singular(word).replace("colour", "color")).collect()
}
