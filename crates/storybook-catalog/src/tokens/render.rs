//! Tokens as Markdown: an overview, those that words describe, or those nearest a value.

use itertools::Itertools;

use super::{Measure, Near, Token, Tokens};
use crate::{
    render::problems,
    text::{counted, lowercase_words, nearest, one_line, shorten},
};

/// With more bytes than this, the overview names groups instead of every token.
const OVERVIEW_BYTES: usize = 12_000;
const GROUPS_SHOWN: usize = 24;
const EXACT_SHOWN: usize = 40;
const NEAR_SHOWN: usize = 5;
const THEMES_SHOWN: usize = 6;

impl Tokens {
    /// The answer to a query, which may be empty, words, a value, or words and then a value.
    pub fn answer(&self, query: &str) -> String {
        let query = query.trim().trim_end_matches(';');
        let body = if query.is_empty() {
            self.overview()
        } else {
            self.by_value(query).unwrap_or_else(|| self.by_words(query))
        };
        [problems(&self.diagnostics), body].into_iter().filter(|part| !part.is_empty()).join("\n\n")
    }

    fn overview(&self) -> String {
        let themes = match self.themes() {
            themes if themes.is_empty() => String::new(),
            themes => format!(
                " The first value is the default; other themes: {}.",
                shorten(&themes.join(", "), 400)
            ),
        };
        let usage = if self.tokens.iter().any(|token| token.name.starts_with("--")) {
            " Write var(--name)."
        } else {
            ""
        };
        let count = counted(self.tokens.len(), "token", "tokens");
        let head = format!(
            "{count} from {}.{usage}{themes}",
            shorten(&one_line(&self.files.join(", ")), 300)
        );
        // No line is shorter than ten bytes.
        let all =
            (self.tokens.len() * 10 <= OVERVIEW_BYTES).then(|| by_kind(self.tokens.iter(), lines));
        match all.filter(|all| all.len() <= OVERVIEW_BYTES) {
            Some(all) => format!("{head}\n\n{all}"),
            None => format!(
                "{head}\nToo many to list. Query a kind, part of a name or a value.\n\n{}",
                by_kind(self.tokens.iter(), groups)
            ),
        }
    }

    fn by_value(&self, query: &str) -> Option<String> {
        // `blue` and `blue 500` are names, where tokens have them.
        let is_plain =
            |text: &str| text.chars().all(char::is_alphabetic) || text.parse::<f64>().is_ok();
        let (filter, written, wanted) = std::iter::once(("", query))
            .chain(query.split_once([' ', ':']))
            .chain(query.rsplit_once(' '))
            .find_map(|(filter, value)| Some((filter, value.trim(), Measure::parse(value)?)))?;
        if is_plain(written) && self.matching(query).next().is_some() {
            return None;
        }
        let mut near = self.nearest(&wanted);
        if let Measure::Number(number) = wanted {
            near.extend(self.nearest(&Measure::Length(number)));
            near.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        let asked = lowercase_words(filter);
        if near.iter().any(|it| score(it.token, &asked) > 0) {
            near.retain(|it| score(it.token, &asked) > 0);
        }
        let exact = near.iter().take_while(|it| it.is_exact()).count();
        let shown = |count: usize| near.iter().take(count).map(near_line).join("\n");
        let written = shorten(written, 100);
        Some(match exact {
            _ if near.is_empty() => format!("No token has a value of the same sort as {written}."),
            0 => format!("No token is exactly {written}. The nearest:\n{}", shown(NEAR_SHOWN)),
            1..=EXACT_SHOWN => format!("Exactly {written}:\n{}", shown(exact)),
            _ => format!(
                "Exactly {written} (the first {EXACT_SHOWN} of {exact}; put a word before the value to narrow):\n{}",
                shown(EXACT_SHOWN)
            ),
        })
    }

    /// The tokens that fit best: by whole words of the name where any does, else more loosely.
    fn matching(&self, query: &str) -> impl Iterator<Item = &Token> {
        let asked = lowercase_words(query.trim_start_matches("var("));
        let scored = self.tokens.iter().map(|token| (score(token, &asked), token));
        scored
            .filter(|(score, _)| *score > 0)
            .max_set_by_key(|(score, _)| *score)
            .into_iter()
            .map(|(_, token)| token)
    }

    fn by_words(&self, query: &str) -> String {
        let found = by_kind(self.matching(query), lines);
        if !found.is_empty() {
            return found;
        }
        let asked = lowercase_words(query);
        let partly = self
            .tokens
            .iter()
            .map(|token| (asked.chunks(1).filter(|word| score(token, word) > 0).count(), token));
        let partly = partly.filter(|(count, _)| *count > 0).max_set_by_key(|(count, _)| *count);
        let near = nearest(query, &self.tokens, |token| &token.name, NEAR_SHOWN);
        let near = near.into_iter().chain(partly.into_iter().map(|(_, token)| token));
        let near = near.unique_by(|token| &token.name).take(2 * NEAR_SHOWN).map(line).join("\n");
        let next = if near.is_empty() {
            "Call without a query for an overview.".to_owned()
        } else {
            format!("The closest:\n{near}")
        };
        format!("No token matches {:?}. {next}", shorten(query, 100))
    }
}

/// 2 when the name, kind or a theme has every word; 1 when it takes the description or value too.
fn score(token: &Token, asked: &[String]) -> u8 {
    let themes = token.values.iter().flat_map(|value| lowercase_words(&value.theme));
    let own = lowercase_words(&token.name)
        .into_iter()
        .chain(themes)
        .chain([token.kind.name().to_owned()])
        .collect_vec();
    let has = |word: &str| {
        let word = word.replace("colour", "color").replace("grey", "gray");
        own.iter().any(|own| {
            own.replace("grey", "gray").trim_end_matches('s') == word.trim_end_matches('s')
        })
    };
    if asked.iter().all(|word| has(word)) {
        return if asked.is_empty() { 0 } else { 2 };
    }
    let values = token.values.iter().map(|value| &value.value).join(" ");
    let rest = lowercase_words(&format!("{} {values}", token.description));
    let starts =
        |word: &String| word.len() > 2 && own.iter().chain(&rest).any(|own| own.starts_with(word));
    u8::from(asked.iter().all(|word| has(word) || starts(word)))
}

fn by_kind<'a>(tokens: impl Iterator<Item = &'a Token>, body: fn(&[&Token]) -> String) -> String {
    let kinds =
        tokens.into_group_map_by(|token| token.kind).into_iter().sorted_by_key(|(kind, _)| *kind);
    kinds
        .map(|(kind, tokens)| format!("## {} ({})\n{}", kind.name(), tokens.len(), body(&tokens)))
        .join("\n\n")
}

fn lines(tokens: &[&Token]) -> String {
    tokens.iter().copied().map(line).join("\n")
}

/// The names cut to the most segments that still give few groups: `--color-text-* (12)`.
fn groups(tokens: &[&Token]) -> String {
    let cut = |segments: usize| {
        let prefixes = tokens.iter().map(|token| {
            let ends =
                token.name.match_indices(['-', '.']).map(|(at, _)| at + 1).filter(|&end| end > 2);
            &token.name[..ends.take(segments).last().unwrap_or(token.name.len())]
        });
        let counts = prefixes.clone().counts();
        prefixes.unique().map(|prefix| (prefix, counts[prefix])).collect_vec()
    };
    let groups = (1..=4)
        .rev()
        .map(cut)
        .find(|groups| groups.len() <= 2 * GROUPS_SHOWN)
        .unwrap_or_else(|| cut(1));
    let shown = groups.iter().sorted_by_key(|(_, count)| usize::MAX - count).take(GROUPS_SHOWN);
    let shown = shown.map(|(prefix, count)| {
        let star = if prefix.ends_with(['-', '.']) { "*" } else { "" };
        format!("{}{star} ({count})", shorten(&one_line(prefix), 60))
    });
    let more = groups
        .len()
        .checked_sub(GROUPS_SHOWN)
        .filter(|more| *more > 0)
        .map(|more| format!("{more} more groups"));
    shown.chain(more).join(", ")
}

/// `--link: #00f = --blue | dark: #88f // Links in prose.`
fn line(token: &Token) -> String {
    let mut alias = "";
    let values = token.values.iter().take(THEMES_SHOWN).map(|it| {
        let theme = if it.theme.is_empty() { String::new() } else { format!("{}: ", it.theme) };
        let is_new = std::mem::replace(&mut alias, &it.alias) != it.alias && !it.alias.is_empty();
        let alias = if is_new { format!(" = {}", it.alias) } else { String::new() };
        format!("{theme}{}{alias}", shorten(&it.value, 300))
    });
    let more = token.values.len().checked_sub(THEMES_SHOWN).filter(|more| *more > 0);
    let values =
        values.chain(more.map(|more| counted(more, "more theme", "more themes"))).join(" | ");
    let deprecation =
        token.deprecated.as_ref().map(|advice| format!("@deprecated {advice}")).unwrap_or_default();
    let comment = format!("{deprecation} {}", shorten(&token.description, 160));
    let slashes = if comment.trim().is_empty() { "" } else { "//" };
    one_line(&format!("{}: {values} {slashes} {comment}", token.name))
}

fn near_line(near: &Near<'_>) -> String {
    let theme = if near.value.theme.is_empty() {
        String::new()
    } else {
        format!("[in {}] ", near.value.theme)
    };
    let distance = match Measure::parse(&near.value.value) {
        _ if near.is_exact() => String::new(),
        Some(Measure::Color(_)) if near.distance < 2.0 => "[looks the same] ".to_owned(),
        Some(Measure::Color(_)) if near.distance < 8.0 => "[close] ".to_owned(),
        Some(Measure::Color(_)) => "[visibly different] ".to_owned(),
        Some(Measure::Length(_)) => format!("[{}px off] ", near.distance),
        Some(Measure::Time(_)) => format!("[{}ms off] ", near.distance),
        _ => format!("[{} off] ", near.distance),
    };
    format!("{distance}{theme}{}", line(near.token))
}
