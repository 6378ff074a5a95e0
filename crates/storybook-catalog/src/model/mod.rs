//! What every input is read into. An empty string means "not given".

mod api;
mod component;
mod curation;
mod index;

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

pub use api::{Alternative, Api, Inherited, Member, NamedType, Prop};
pub use component::{Component, Doc, DocTag, Story};
pub use curation::*;
pub use index::{EntryKind, IndexEntry};

/// Everything known about one Storybook, before it is indexed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Contents {
    /// Documented components. Shared, so that an edit rebuilds only those it touches.
    pub components: Vec<Arc<Component>>,
    /// Pages that belong to no component.
    pub docs: Vec<Arc<Doc>>,
    /// Storybook's own index: every story and page, documented or not.
    pub index: Vec<IndexEntry>,
    /// The framework package, such as `@storybook/react-vite`.
    pub framework: String,
    /// What is known of the library as a whole.
    pub library: Library,
    /// What could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

/// A file, or a part of one, that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// The file, relative to the source.
    pub file: String,
    /// One-based line and column.
    pub position: Option<(u32, u32)>,
    /// The cause and, where there is one, the fix.
    pub message: String,
}

impl Diagnostic {
    /// A problem with a file as a whole.
    pub fn new(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self { file: file.into(), position: None, message: message.into() }
    }

    /// The same problem at a one-based line and column.
    #[must_use]
    pub fn at(self, line: u32, column: u32) -> Self {
        Self { position: Some((line, column)), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
