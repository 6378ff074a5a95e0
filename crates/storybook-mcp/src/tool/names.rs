//! The two spellings of tool names.

/// Each tool that Storybook renamed: the classic name, then the new one.
const RENAMED: [(&str, &str); 8] = [
    ("list-all-documentation", "docs-list"),
    // Before `get-documentation`, which it starts with.
    ("get-documentation-for-story", "docs-show-story"),
    ("get-documentation", "docs-show"),
    ("preview-stories", "stories-preview"),
    ("get-changed-stories", "stories-changed"),
    ("get-stories-by-component", "stories-find-by-component"),
    ("display-review", "review-create"),
    ("run-story-tests", "test-run"),
];

/// Which spelling of tool names is listed. Both can always be called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ToolNames {
    /// `list-all-documentation`, `get-documentation`, `run-story-tests`, ...
    #[default]
    Classic,
    /// `docs-list`, `docs-show`, `test-run`, ...
    Storybook11,
}

impl ToolNames {
    /// A classic name in this spelling.
    pub fn spell(self, classic: &str) -> &str {
        let renamed = RENAMED.iter().find(|(old, _)| self == Self::Storybook11 && *old == classic);
        renamed.map_or(classic, |(_, new)| new)
    }

    /// Our own prose with every classic name in this spelling.
    pub fn respell(self, text: &str) -> String {
        RENAMED.iter().fold(text.to_owned(), |text, (old, _)| text.replace(old, self.spell(old)))
    }

    /// A name in either spelling as the classic one.
    pub(crate) fn classic(name: &str) -> &str {
        RENAMED.iter().find(|(_, new)| *new == name).map_or(name, |(old, _)| old)
    }
}
