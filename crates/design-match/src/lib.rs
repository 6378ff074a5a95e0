//! Matches the instances and variables of a Figma design to a Storybook's components and tokens.
//! Pure: no I/O, no async, no MCP.
//!
//! The TemPad Dev extension sends names and nothing that identifies a component, so every match
//! comes with a confidence, and what is in doubt is left unmatched.

mod imports;
mod instances;
mod library;
mod markup;
mod pins;
mod props;
mod report;
mod slots;
mod snippet;
mod variables;
mod verify;
mod words;

use std::fmt;

pub use markup::{Design, MarkupError};
pub use pins::Pins;
pub use report::{Codebase, report};

/// How far a match can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Confidence {
    Low,
    Medium,
    High,
    Pinned,
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Pinned => "pinned",
        })
    }
}
