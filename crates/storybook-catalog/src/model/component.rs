use serde::{Deserialize, Serialize};

use super::{Api, Curation};

/// A component with its API, stories and pages.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Component {
    /// The part of its story ids before `--`. Empty for a subcomponent.
    pub id: String,
    /// The name as code writes it: `Button`, `Card.Header`, `my-element`.
    pub name: String,
    /// The story title, such as `Forms/Button`.
    pub title: String,
    /// Markdown.
    pub description: String,
    /// One line, from an `@summary` tag.
    pub summary: String,
    /// The import statement or statements that a consumer writes.
    pub import: String,
    /// The story file, as Storybook's index spells it (`./src/Button.stories.tsx`).
    pub story_path: String,
    /// The file that declares the component, spelt like `story_path`.
    pub source_path: String,
    /// Set when deprecated; holds the advice, which may be empty.
    pub deprecated: Option<String>,
    /// JSDoc tags that have no field of their own.
    pub tags: Vec<DocTag>,
    /// What it takes and gives.
    pub api: Api,
    /// Parts such as `Card.Header`.
    pub subcomponents: Vec<Component>,
    /// Documented stories, in file order.
    pub stories: Vec<Story>,
    /// Attached pages.
    pub docs: Vec<Doc>,
    /// Why its documentation could not be extracted.
    pub error: String,
    /// What the team wrote about it outside its source.
    pub curation: Curation,
}

impl Component {
    /// Whether both entries document one component, each from a story file of its own.
    pub fn is_same_as(&self, other: &Self) -> bool {
        !self.source_path.is_empty()
            && self.source_path == other.source_path
            && self.name == other.name
    }
}

/// A JSDoc tag such as `@since 2.0`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocTag {
    /// The name without `@`.
    pub name: String,
    /// The text after the name.
    pub text: String,
}

/// One documented story.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Story {
    /// Storybook's id, such as `forms-button--primary`.
    pub id: String,
    /// The display name.
    pub name: String,
    /// Markdown.
    pub description: String,
    /// One line, from an `@summary` tag.
    pub summary: String,
    /// Imports that the snippet needs besides its component's.
    pub imports: String,
    /// Code that renders the story.
    pub snippet: String,
    /// Set when deprecated; holds the advice, which may be empty.
    pub deprecated: Option<String>,
    /// Why there is no snippet.
    pub error: String,
}

/// An MDX page.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Doc {
    /// Storybook's id, such as `guides-theming--docs`.
    pub id: String,
    /// The entry's name, usually `Docs`.
    pub name: String,
    /// The title, such as `Guides/Theming`.
    pub title: String,
    /// The MDX file.
    pub path: String,
    /// One line, from `<Meta summary>`.
    pub summary: String,
    /// Raw MDX. It becomes Markdown when it is shown.
    pub content: String,
    /// Why it could not be read.
    pub error: String,
}
