//! JSDoc comments.

use itertools::Itertools;
use storybook_catalog::{DocTag, jsdoc};

/// Tags that one-line comments put after their prose.
const TRAILING_TAGS: [&str; 2] = [" @default", " @deprecated"];

/// A comment's prose and tags.
#[derive(Default)]
pub(crate) struct JsDoc {
    pub description: String,
    pub tags: Vec<DocTag>,
}

impl JsDoc {
    /// Reads a whole `/** ... */` comment, or nothing from an empty string.
    pub(crate) fn parse(comment: &str) -> Self {
        let inner = comment.trim_start_matches("/*").trim_end_matches("*/").trim_end_matches('*');
        let lines = inner.lines().map(str::trim_start);
        let mut text = lines
            .map(|line| line.strip_prefix("* ").or(line.strip_prefix('*')).unwrap_or(line))
            .join("\n");
        for tag in TRAILING_TAGS {
            if text.contains(tag) {
                text = text.replace(tag, &tag.replace(' ', "\n"));
            }
        }
        let (description, tags) = jsdoc::split_tags(&text);
        let mut doc = Self { description, tags };
        if let Some(tagged) = doc.take(&["description", "desc"]) {
            doc.description = format!("{}\n\n{tagged}", doc.description).trim().to_owned();
        }
        doc
    }

    /// Removes the tags of these names and gives the text of the first.
    pub(crate) fn take(&mut self, names: &[&str]) -> Option<String> {
        jsdoc::take_tag(&mut self.tags, names)
    }
}
