use serde::{Deserialize, Serialize};

use super::is_default;

/// One entry of Storybook's `index.json`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct IndexEntry {
    /// A story or a page.
    #[serde(rename = "type")]
    pub kind: EntryKind,
    /// Storybook's id.
    pub id: String,
    /// The display name.
    pub name: String,
    /// The title, such as `Forms/Button`.
    pub title: String,
    /// The story or MDX file, relative to where Storybook runs: `./src/Button.stories.tsx`.
    pub import_path: String,
    /// The story's export. Older indexes leave it out.
    #[serde(skip_serializing_if = "is_default")]
    pub export_name: String,
    /// The file of the story's component.
    #[serde(skip_serializing_if = "is_default")]
    pub component_path: String,
    /// For a page, the story files that it imports.
    #[serde(skip_serializing_if = "is_default")]
    pub stories_imports: Vec<String>,
    /// Tags after project, file and story tags are combined.
    pub tags: Vec<String>,
}

impl IndexEntry {
    /// Whether the entry carries `tag`.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// The id up to `--`, which is its component's id.
    pub fn component_id(&self) -> &str {
        self.id.split_once("--").map_or(&self.id, |(component, _)| component)
    }
}

/// What an index entry is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A story.
    #[default]
    Story,
    /// An MDX or autodocs page.
    Docs,
}
