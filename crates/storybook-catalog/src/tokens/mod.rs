//! Design tokens, from CSS custom properties and W3C design-token files.
//!
//! ```
//! use storybook_catalog::tokens::{Measure, TokenReader};
//!
//! let mut reader = TokenReader::default();
//! reader.stylesheet("tokens.css", ":root { --blue: #00f; --link: var(--blue) } .dark { --blue: #88f }");
//! let tokens = reader.finish();
//!
//! assert_eq!(tokens.get("--link").unwrap().value_in("dark"), Some("#88f"));
//! let nearest = tokens.nearest(&Measure::parse("rgb(0 0 255)").unwrap());
//! assert!(nearest[0].is_exact());
//! ```

mod css;
mod kind;
mod measure;
pub mod page;
mod render;
mod resolve;
mod selector;
#[cfg(test)]
mod tests;
mod w3c;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, model::is_default, read::JsonFile, text::fold};
pub use kind::TokenKind;
pub use measure::Measure;
pub use resolve::TokenReader;

/// Where `storybook-mcp manifest` writes the tokens, from the Storybook's root.
pub const TOKENS_MANIFEST: &str = "manifests/tokens.json";

/// The tokens of one Storybook. As JSON, this is the file at [`TOKENS_MANIFEST`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// In the order of their first declaration.
    pub tokens: Vec<Token>,
    /// The files that declare them, the fullest first.
    #[serde(default)]
    pub files: Vec<String>,
    /// What could not be read.
    #[serde(default)]
    pub diagnostics: Vec<Diagnostic>,
}

/// A named value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Token {
    /// `--color-primary` from a stylesheet, `color.primary` from a token file.
    pub name: String,
    /// What it is for.
    pub kind: TokenKind,
    /// The default theme's value first, then that of each theme in which it differs.
    pub values: Vec<ThemeValue>,
    /// Its comment.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// Set when deprecated; holds the advice, which may be empty.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
}

/// A token's value in one theme.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ThemeValue {
    /// Such as `dark`. Empty for the default theme.
    #[serde(skip_serializing_if = "is_default")]
    pub theme: String,
    /// As CSS, with every reference that can be resolved replaced.
    pub value: String,
    /// The token that it is declared as, when it is just another name for one.
    #[serde(skip_serializing_if = "is_default")]
    pub alias: String,
}

impl Token {
    /// Its value in `theme`, which is the default one unless that theme changes it.
    pub fn value_in(&self, theme: &str) -> Option<&str> {
        let find = |theme: &str| self.values.iter().find(|value| value.theme == theme);
        find(theme).or_else(|| find("")).map(|value| &*value.value)
    }
}

/// A token whose value is near one that was asked for.
#[derive(Debug, Clone, Copy)]
pub struct Near<'a> {
    /// The token.
    pub token: &'a Token,
    /// Its nearest value.
    pub value: &'a ThemeValue,
    /// See [`Measure::distance`].
    pub distance: f64,
}

impl Near<'_> {
    /// Whether the two values are the same, however they are written.
    pub fn is_exact(&self) -> bool {
        self.distance == 0.0
    }
}

impl Tokens {
    /// Reads the file at [`TOKENS_MANIFEST`].
    pub fn from_manifest(bytes: &[u8]) -> Result<Self, Diagnostic> {
        JsonFile::new(TOKENS_MANIFEST, bytes)?.parse()
    }

    /// The token of this name in any spelling: `color/primary` finds `--color-primary`.
    pub fn get(&self, name: &str) -> Option<&Token> {
        let folded = fold(name);
        let exact = self.tokens.iter().find(|token| token.name == name);
        exact.or_else(|| self.tokens.iter().find(|token| fold(&token.name) == folded))
    }

    /// Every token with a value of the same sort, nearest first. At equal distance current tokens
    /// come before deprecated ones, and the default theme before the others.
    pub fn nearest(&self, wanted: &Measure) -> Vec<Near<'_>> {
        let near = self.tokens.iter().filter_map(|token| {
            let values = token.values.iter().filter_map(|value| {
                Some(Near {
                    token,
                    value,
                    distance: wanted.distance(&Measure::parse(&value.value)?)?,
                })
            });
            values.min_by(|a, b| a.distance.total_cmp(&b.distance))
        });
        let rank =
            |near: &Near<'_>| (near.token.deprecated.is_some(), !near.value.theme.is_empty());
        near.sorted_by(|a, b| a.distance.total_cmp(&b.distance).then(rank(a).cmp(&rank(b))))
            .collect()
    }

    /// The themes besides the default one.
    pub fn themes(&self) -> Vec<&str> {
        let themes = self.tokens.iter().flat_map(|token| &token.values).map(|value| &*value.theme);
        themes.filter(|theme| !theme.is_empty()).unique().collect()
    }
}
