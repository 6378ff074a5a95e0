//! What a tool answers.

use std::fmt;

use base64::{Engine, engine::general_purpose::STANDARD};
use itertools::Itertools;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;
use storybook_catalog::{
    render,
    text::{counted, one_line, shorten},
};

/// The most text in one reply, in bytes.
pub const REPLY_BUDGET: usize = 16_000;
/// What a page leaves of the budget for its footer and for notes.
const PAGE_MARGIN: usize = 1500;
const NOTES_BUDGET: usize = 1000;
/// However many notes there are, one that is shown is not cut shorter than this.
const SHORTEST_NOTE: usize = 190;

/// A reply, or an error for the agent to read.
pub type ToolResult = Result<Reply, ToolError>;

/// A tool's answer.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    result: CallToolResult,
    is_json: bool,
}

/// A failed call. Its text names the cause and the next step. Any error converts with `?`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolError(String);

impl ToolError {
    /// An error with this text.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<E: std::error::Error> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<ToolError> for Reply {
    fn from(error: ToolError) -> Self {
        Self::text(error.0).failed(true)
    }
}

impl Reply {
    /// One block of text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().with_text(text)
    }

    /// One block of JSON text. Notes go in a block of their own, so that it stays JSON.
    pub fn json(json: impl Into<String>) -> Self {
        Self { is_json: true, ..Self::text(json) }
    }

    /// One page of Markdown that may be long, for a tool that takes a `page` argument.
    pub fn paged(markdown: &str, page: Option<usize>) -> ToolResult {
        Self::paged_within(markdown, page, REPLY_BUDGET)
    }

    /// The same with a smaller budget, for a reply that has more than this text.
    pub fn paged_within(markdown: &str, page: Option<usize>, budget: usize) -> ToolResult {
        let number = page.unwrap_or(1);
        let page = render::page(markdown, budget.saturating_sub(PAGE_MARGIN), number).map_err(
            |count| {
                ToolError(format!(
                    "There is no page {number}: this reply has {}.",
                    counted(count, "page", "pages")
                ))
            },
        )?;
        let footer = match page.count {
            1 => return Ok(Self::text(page.text)),
            last if last == number => "the last.".to_owned(),
            _ => {
                let later = page.later_headings.iter().join(", ");
                let later = if later.is_empty() {
                    later
                } else {
                    format!(" Still to come: {}", shorten(&later, 300))
                };
                format!("repeat the call with \"page\": {} for more.{later}", number + 1)
            }
        };
        Ok(Self::text(format!("{}\n\nPage {number} of {}; {footer}", page.text, page.count)))
    }

    /// Adds a block of text.
    #[must_use]
    pub fn with_text(self, text: impl Into<String>) -> Self {
        self.with_content(ContentBlock::text(text))
    }

    /// Adds an image.
    #[must_use]
    pub fn with_image(self, bytes: &[u8], mime_type: &str) -> Self {
        self.with_content(ContentBlock::image(STANDARD.encode(bytes), mime_type))
    }

    /// Adds any block.
    #[must_use]
    pub fn with_content(mut self, block: ContentBlock) -> Self {
        self.result.content.push(block);
        self
    }

    /// Sets `structuredContent`. Whatever is in it must be in the text too.
    #[must_use]
    pub fn with_structured(mut self, value: Value) -> Self {
        self.result.structured_content = Some(value);
        self
    }

    /// Sets whether it reports a failure.
    #[must_use]
    pub fn failed(mut self, is_error: bool) -> Self {
        self.result.is_error = is_error.then_some(true);
        self
    }

    /// Whether it reports a failure.
    pub fn is_error(&self) -> bool {
        self.result.is_error == Some(true)
    }

    /// Its blocks of text, joined.
    pub fn to_text(&self) -> String {
        self.result
            .content
            .iter()
            .filter_map(ContentBlock::as_text)
            .map(|block| &block.text)
            .join("\n\n")
    }

    /// The reply as MCP has it.
    pub fn into_result(self) -> CallToolResult {
        self.result
    }

    /// Adds the call's notes, and holds a tool that overran its budget to it.
    pub(crate) fn finish(mut self, notes: &[String], budget: usize) -> Self {
        let notes = note_lines(notes);
        let mut room = budget.saturating_sub(notes.len() + 2);
        for block in &mut self.result.content {
            let ContentBlock::Text(block) = block else { continue };
            if block.text.len() > room {
                let kept = block.text.floor_char_boundary(room.saturating_sub(120));
                let mark = format!(
                    "\n[{} more bytes are left out, past the reply limit. Ask for less at a time.]",
                    block.text.len() - kept
                );
                block.text.replace_range(kept.., &mark);
            }
            room = room.saturating_sub(block.text.len());
        }
        match self.result.content.last_mut() {
            _ if notes.is_empty() => self,
            Some(ContentBlock::Text(last)) if !self.is_json => {
                last.text = format!("{}\n\n{notes}", last.text);
                self
            }
            _ => self.with_text(notes),
        }
    }
}

fn note_lines(notes: &[String]) -> String {
    let share = (NOTES_BUDGET / notes.len().max(1)).max(SHORTEST_NOTE);
    let (mut lines, mut bytes) = (Vec::new(), 0);
    for note in notes {
        let note = shorten(&one_line(note), share).into_owned();
        bytes += note.len();
        if bytes > NOTES_BUDGET {
            let more = counted(notes.len() - lines.len(), "more note", "more notes");
            lines.push(format!("> {more} did not fit. Ask for less, or for one storybookId."));
            break;
        }
        lines.push(format!("> {note}"));
    }
    lines.join("\n")
}
