//! From declarations in many files to tokens with a resolved value for each theme.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ThemeValue, Token, TokenKind, Tokens, css, w3c};
use crate::{Diagnostic, text::fold};

/// References are followed this deep, which also ends a cycle.
const MAX_DEPTH: usize = 24;
/// A value that would grow past this keeps its references.
const MAX_VALUE_BYTES: usize = 2000;
/// So do all further values of a theme, once those before them add up to this.
const MAX_THEME_BYTES: usize = 4 << 20;
const MAX_THEMES: usize = 32;
const MAX_TOKENS: usize = 20_000;

/// One value that a file gives a name.
#[derive(Debug, Clone, Default)]
pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) theme: String,
    pub(super) value: String,
    pub(super) declared_type: String,
    pub(super) description: String,
    pub(super) deprecated: Option<String>,
}

/// Collects the tokens of several files. For one name and theme, the last declaration wins.
#[derive(Debug, Default)]
pub struct TokenReader {
    declared: IndexMap<String, Vec<Declaration>, FxBuildHasher>,
    /// With how many declarations each has.
    files: IndexMap<String, usize>,
    diagnostics: Vec<Diagnostic>,
}

impl TokenReader {
    /// Adds a CSS, SCSS or Less file.
    pub fn stylesheet(&mut self, path: &str, text: &str) {
        let found = css::read(path, text.trim_start_matches('\u{feff}'));
        if found.is_too_deep {
            let skipped = format!("rules nested more than {} deep are not read.", css::MAX_DEPTH);
            self.problem(Diagnostic::new(path, skipped));
        }
        self.add(path, found.declarations);
    }

    /// Adds a design-token file.
    fn token_file(&mut self, path: &str, text: &str) {
        match w3c::read(path, text) {
            Ok(declarations) => self.add(path, declarations),
            Err(problem) => self.problem(problem),
        }
    }

    /// Adds a file of either sort, by its extension.
    pub fn file(&mut self, path: &str, text: &str) {
        if [".json", ".tokens"].iter().any(|extension| path.to_lowercase().ends_with(extension)) {
            self.token_file(path, text);
        } else {
            self.stylesheet(path, text);
        }
    }

    /// Notes a file that could not be read.
    pub fn problem(&mut self, problem: Diagnostic) {
        self.diagnostics.push(problem);
    }

    fn add(&mut self, path: &str, declarations: Vec<Declaration>) {
        if !declarations.is_empty() {
            *self.files.entry(path.to_owned()).or_default() += declarations.len();
        }
        for declaration in declarations {
            self.declared.entry(declaration.name.clone()).or_default().push(declaration);
        }
    }

    /// Exports from design tools write `{Values.16}` for the token `values.16`.
    fn respell_aliases(&mut self) {
        let spellings = self.declared.keys().cloned().into_group_map_by(|name| name.to_lowercase());
        for Declaration { value, .. } in self.declared.values_mut().flatten() {
            let alias = value.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            if let Some([name]) =
                alias.and_then(|it| spellings.get(&it.to_lowercase())).map(Vec::as_slice)
            {
                *value = format!("{{{name}}}");
            }
        }
    }

    /// The tokens, with their references resolved.
    pub fn finish(mut self) -> Tokens {
        if self.declared.len() > MAX_TOKENS {
            self.problem(too_many(self.declared.len(), MAX_TOKENS, "tokens"));
            self.declared.truncate(MAX_TOKENS);
        }
        self.respell_aliases();
        let declarations = || self.declared.values().flatten();
        let switches = declarations().any(|it| it.value.contains("light-dark(")).then_some("dark");
        let named = declarations().map(|it| &*it.theme);
        let mut themes = std::iter::once("").chain(named).chain(switches).unique().collect_vec();
        if themes.len() > MAX_THEMES {
            self.diagnostics.push(too_many(themes.len(), MAX_THEMES, "themes"));
            themes.truncate(MAX_THEMES);
        }
        let mut resolvers = themes
            .iter()
            .map(|theme| Resolver {
                declared: &self.declared,
                theme,
                known: FxHashMap::default(),
                room: MAX_THEME_BYTES,
                met_a_limit: false,
            })
            .collect_vec();
        let mut tokens =
            self.declared.iter().map(|(name, own)| token(name, own, &mut resolvers)).collect_vec();
        if resolvers.iter().any(|resolver| resolver.met_a_limit) {
            let kept =
                "some values keep their references, as they are too deep or too long to resolve.";
            self.diagnostics.push(Diagnostic::new("tokens", kept));
        }
        merge_twins(&mut tokens);
        self.files.sort_by(|_, a, _, b| b.cmp(a));
        Tokens { tokens, files: self.files.into_keys().collect(), diagnostics: self.diagnostics }
    }
}

fn too_many(count: usize, limit: usize, what: &str) -> Diagnostic {
    Diagnostic::new("tokens", format!("only the first {limit} of {count} {what} are read."))
}

fn token<'a>(name: &'a str, declarations: &[Declaration], resolvers: &mut [Resolver<'a>]) -> Token {
    let mut values: Vec<ThemeValue> = Vec::new();
    for resolver in resolvers {
        let Some(written) = resolver.written(name) else { continue };
        let value = resolver.value(name, 0).unwrap_or_else(|| written.to_owned());
        let alias = reference(written)
            .filter(|it| it.span == (0..written.len()) && resolver.declared.contains_key(it.name));
        if values.first().is_none_or(|first| !first.theme.is_empty() || first.value != value) {
            let alias = alias.map(|it| it.name.to_owned()).unwrap_or_default();
            values.push(ThemeValue { theme: resolver.theme.to_owned(), value, alias });
        }
    }
    let first = |field: fn(&Declaration) -> &str| {
        declarations.iter().map(field).find(|text| !text.is_empty()).unwrap_or_default()
    };
    Token {
        name: name.to_owned(),
        kind: TokenKind::of(
            name,
            first(|it| &it.declared_type),
            values.first().map_or("", |it| &it.value),
        ),
        values,
        description: first(|it| &it.description).to_owned(),
        deprecated: declarations.iter().find_map(|it| it.deprecated.clone()),
    }
}

/// A stylesheet that is built from a token file repeats it. Code writes the stylesheet's name.
fn merge_twins(tokens: &mut Vec<Token>) {
    let is_property = |token: &Token| token.name.starts_with("--");
    let properties = tokens.iter().enumerate().filter(|(_, token)| is_property(token));
    let properties = properties.flat_map(|(at, token)| {
        let unprefixed = token.name.trim_start_matches('-').split_once('-').map(|(_, rest)| rest);
        unprefixed.into_iter().chain([&*token.name]).map(move |name| (fold(name), at))
    });
    let properties = properties.into_group_map();
    for at in 0..tokens.len() {
        if !is_property(&tokens[at])
            && let Some(&[twin]) = properties.get(&fold(&tokens[at].name)).map(Vec::as_slice)
        {
            let Token { description, deprecated, .. } = std::mem::take(&mut tokens[at]);
            let twin = &mut tokens[twin];
            twin.deprecated = twin.deprecated.take().or(deprecated);
            if twin.description.is_empty() {
                twin.description = description;
            }
        }
    }
    tokens.retain(|token| !token.values.is_empty());
}

struct Resolver<'a> {
    declared: &'a IndexMap<String, Vec<Declaration>, FxBuildHasher>,
    theme: &'a str,
    /// `None` while a name is being resolved, and for one that cannot be.
    known: FxHashMap<&'a str, Option<String>>,
    room: usize,
    met_a_limit: bool,
}

impl<'a> Resolver<'a> {
    fn written(&self, name: &str) -> Option<&'a str> {
        let declarations = self.declared.get(name)?;
        // `dark compact` builds on `dark`. Without a default, the light theme is it.
        let mut themes =
            std::iter::once(self.theme).chain(self.theme.split(' ')).chain(["", "light"]);
        themes.find_map(|theme| Some(&*declarations.iter().rfind(|it| it.theme == theme)?.value))
    }

    fn value(&mut self, name: &'a str, depth: usize) -> Option<String> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let written = self.written(name)?;
        self.known.insert(name, None);
        let value = self.expand(written, depth);
        let room = self.room.checked_sub(value.as_ref().map_or(0, String::len));
        self.room = room.or_else(|| self.give_up())?;
        self.known.insert(name, value.clone());
        value
    }

    fn give_up<T>(&mut self) -> Option<T> {
        self.met_a_limit = true;
        None
    }

    fn expand(&mut self, mut rest: &'a str, depth: usize) -> Option<String> {
        if depth > MAX_DEPTH || rest.len() > MAX_VALUE_BYTES {
            // A long value without references, such as an inline image, loses nothing.
            return if depth == 0 && reference(rest).is_none() { None } else { self.give_up() };
        }
        let mut text = String::new();
        while let Some(Reference { span, function, name, second }) = reference(rest) {
            let value = match (function, second) {
                ("light-dark", Some(dark)) if self.theme.contains("dark") => {
                    self.expand(dark, depth + 1)
                }
                ("light-dark", _) => self.expand(name, depth + 1),
                _ => self.value(name, depth + 1).or_else(|| self.expand(second?, depth + 1)),
            };
            text.push_str(&rest[..span.start]);
            text.push_str(value.as_deref().unwrap_or(&rest[span.clone()]));
            if text.len() > MAX_VALUE_BYTES {
                return self.give_up();
            }
            rest = &rest[span.end..];
        }
        Some(text + rest)
    }
}

/// `var(name, second)`, `light-dark(name, second)` or `{name}`.
struct Reference<'a> {
    span: Range<usize>,
    function: &'static str,
    name: &'a str,
    second: Option<&'a str>,
}

fn reference(text: &str) -> Option<Reference<'_>> {
    let openings = ["var(", "light-dark(", "{"].into_iter();
    let (start, opening) =
        openings.filter_map(|opening| Some((text.find(opening)?, opening))).min()?;
    let inside = start + opening.len();
    let (mut depth, mut comma) = (0, None);
    for (at, byte) in text.bytes().enumerate().skip(inside) {
        match byte {
            b'(' | b'{' => depth += 1,
            b',' if depth == 0 => comma = comma.or(Some(at)),
            b')' | b'}' if depth > 0 => depth -= 1,
            b')' | b'}' => {
                return Some(Reference {
                    span: start..at + 1,
                    function: opening.trim_end_matches('('),
                    name: text[inside..comma.unwrap_or(at)].trim(),
                    second: comma.map(|comma| text[comma + 1..at].trim()),
                });
            }
            _ => {}
        }
    }
    None
}
