//! What a token is for.

use serde::{Deserialize, Serialize};

use super::Measure;
use crate::text::lowercase_words;

/// What a token is for.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum TokenKind {
    /// Colours and gradients.
    Color,
    /// Gaps, margins and paddings.
    Spacing,
    /// Any other length.
    Size,
    /// Corner radii.
    Radius,
    /// Borders and their widths.
    Border,
    /// Fonts, with their sizes, weights and line heights.
    Typography,
    /// Shadows.
    Shadow,
    /// Durations and easings.
    Motion,
    /// Stacking order.
    Layer,
    /// The rest.
    #[default]
    #[serde(other)]
    Other,
}

/// Words in a name, or a token file's `$type`, that tell the kind. The first row to match wins.
const WORDS: [(TokenKind, &[&str]); 9] = [
    (TokenKind::Shadow, &["shadow", "shadows", "elevation"]),
    (TokenKind::Radius, &["radius", "radii", "rounded", "corner"]),
    (
        TokenKind::Motion,
        &[
            "duration",
            "ease",
            "easing",
            "transition",
            "animate",
            "animation",
            "motion",
            "bezier",
            "delay",
        ],
    ),
    (TokenKind::Color, &["color", "colors", "colour", "gradient", "palette"]),
    (
        TokenKind::Typography,
        &["font", "fonts", "typography", "text", "leading", "tracking", "letter", "line", "weight"],
    ),
    (
        TokenKind::Spacing,
        &["space", "spacing", "spacer", "gap", "padding", "margin", "inset", "gutter"],
    ),
    (TokenKind::Border, &["border", "stroke", "outline"]),
    (TokenKind::Layer, &["z", "zindex", "layer"]),
    (TokenKind::Size, &["size", "sizing", "width", "height", "breakpoint", "dimension"]),
];

impl TokenKind {
    /// The kind that a name, a token file's `$type` (or nothing) and a value suggest.
    pub fn of(name: &str, declared_type: &str, value: &str) -> Self {
        let measure = Measure::parse(value);
        let is_color = ["color-mix(", "color(", "rgb", "hsl", "oklch("]
            .iter()
            .any(|start| value.starts_with(start) && value.ends_with(')'));
        let words = lowercase_words(&format!("{name} {declared_type}"));
        let by_name =
            WORDS.iter().find(|(_, signs)| words.iter().any(|word| signs.contains(&&**word)));
        match (measure, by_name.map(|(kind, _)| *kind)) {
            (Some(Measure::Color(_)), _) => Self::Color,
            (Some(Measure::Time(_)), _) => Self::Motion,
            _ if is_color || value.contains("gradient(") => Self::Color,
            (_, Some(kind)) => kind,
            (Some(Measure::Length(_)), None) => Self::Size,
            _ => Self::Other,
        }
    }

    /// The lower-case name, which a query can use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Spacing => "spacing",
            Self::Size => "size",
            Self::Radius => "radius",
            Self::Border => "border",
            Self::Typography => "typography",
            Self::Shadow => "shadow",
            Self::Motion => "motion",
            Self::Layer => "layer",
            Self::Other => "other",
        }
    }
}
