use std::{fmt::Write, sync::Arc};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use storybook_browser::{ElementDetails, Inspection, Query};
use storybook_catalog::{
    render::fenced,
    text::{counted, one_line, shorten},
};
use storybook_mcp::{Call, Reply, Tool, ToolError, ToolResult, ToolSpec};
use validator::Validate;

use super::{Stage, findings::describe_failure, scene::Window};
use crate::dev::selector::Selector;

const NARROW: &str = "; pass a `selector` to see one part";

pub(super) struct InspectStory(pub(super) Arc<Stage>);

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct Input {
    story_id: String,
    /// CSS selector: adds each match's box and computed styles.
    #[validate(length(max = 1000))]
    selector: Option<String>,
    /// Only these CSS properties.
    #[serde(default)]
    #[validate(length(max = 50))]
    styles: Vec<String>,
    props: Option<Map<String, Value>>,
    globals: Option<Map<String, Value>>,
    viewport: Option<String>,
    play: Option<bool>,
}

impl Tool for InspectStory {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "inspect-story",
            "Inspect a story",
            "A rendered story's accessibility tree, HTML, console and failed requests.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let window = Window::parse(input.viewport.as_deref())?;
        let query = Query {
            selector: input.selector.filter(|text| !text.trim().is_empty()),
            styles: input.styles,
        };
        if query.selector.is_none() && !query.styles.is_empty() {
            call.note("Ignored: `styles` needs a `selector`.");
        }
        let showing = self.0.open().await?;
        let story =
            Selector { props: input.props, globals: input.globals, ..Selector::id(input.story_id) };
        let scene = showing.scene(&story, &window, input.play).map_err(ToolError::new)?;
        let page = showing.visit.inspect(&scene, &query).await?;
        page.warnings.iter().for_each(|warning| call.note(warning));

        let failure = page.failure.as_ref().map(|failure| describe_failure(&scene.story, failure));
        let parts = [format!("# {}", scene.story.id)]
            .into_iter()
            .chain(failure)
            .chain(sections(&page, &query));
        Ok(Reply::text(parts.format("\n\n").to_string()).failed(!page.rendered))
    }
}

fn sections(page: &Inspection, query: &Query) -> Vec<String> {
    let mut sections = Vec::new();
    if page.rendered {
        if let Some(selector) = &query.selector {
            sections.push(format!(
                "## {}\n{}",
                one_line(selector),
                first_lines(&matches(page), 4000, "")
            ));
        }
        // With a match, the question was about that element.
        let (heading, budget) = if page.elements.is_empty() {
            let tree = first_lines(&page.accessibility_tree, 4500, NARROW);
            sections.push(format!("## Accessibility Tree\n{tree}"));
            ("HTML, without layout wrappers", 2500)
        } else {
            ("HTML", 5000)
        };
        let html = fenced("html", &first_lines(&page.html, budget, NARROW));
        sections.push(format!("## {heading}\n{html}"));
    }
    if page.console.is_empty() && page.failed_requests.is_empty() {
        sections.push("No console output and no failed request.".to_owned());
        return sections;
    }
    let messages = page
        .console
        .iter()
        .map(|message| (&message.level, one_line(&message.text)))
        .dedup_with_count();
    // Errors come first, so that they are not what gets left out.
    let console = messages.sorted_by_key(|(_, (level, _))| *level != "error").map(
        |(count, (level, text))| {
            format!(
                "- {level}{}: {}",
                if count > 1 { format!(" ({count} times)") } else { String::new() },
                shorten(&text, 400)
            )
        },
    );
    sections
        .push(format!("## Console\n{}", first_lines(&console.format("\n").to_string(), 2000, "")));
    let requests = page.failed_requests.iter().map(|request| format!("- {request}")).join("\n");
    sections.push(format!("## Failed Requests\n{}", first_lines(&requests, 1000, "")));
    sections
}

fn matches(page: &Inspection) -> String {
    let mut text = counted(page.matches, "match", "matches");
    if page.matches > page.elements.len() {
        let _ = write!(text, "; the first {}", page.elements.len());
    }
    text.push('.');
    for ElementDetails { tag, area: [x, y, width, height], styles } in &page.elements {
        let styles = styles.iter().map(|(name, value)| {
            format!("{name}: {}", if value.is_empty() { "(not set)" } else { value })
        });
        let _ = write!(
            text,
            "\n- {}\n  box: {width}x{height} at {x},{y}\n  {}",
            shorten(tag, 300),
            styles.format("; ")
        );
    }
    text
}

/// The whole lines that fit in `budget` bytes, and how many do not.
fn first_lines(text: &str, budget: usize, advice: &str) -> String {
    let text = text.trim_end();
    if text.len() <= budget {
        return if text.is_empty() { "None." } else { text }.to_owned();
    }
    let end = text.floor_char_boundary(budget);
    let (kept, rest) = text.split_at(text[..end].rfind('\n').unwrap_or(end));
    format!(
        "{kept}\n[at least {} left out{advice}]",
        counted(rest.trim().lines().count(), "line", "lines")
    )
}
