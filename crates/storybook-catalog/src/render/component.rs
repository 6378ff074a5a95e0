//! The pages of components, stories and docs.

use itertools::Itertools;

use super::{Blocks, api, fenced};
use crate::{
    Catalog, Component, Doc, Entry, Story, mdx,
    text::{counted, first_sentence, one_line, path_segments},
};

/// How many stories get their code shown, and how many bytes of it in all.
struct Examples {
    count: usize,
    bytes: usize,
}

/// Everything about a component, most useful first.
pub(crate) fn component(catalog: &Catalog, component: &Component) -> String {
    let mut out = outline(catalog, component);
    // Where the props are unknown, examples are all there is to go by.
    let examples = if component.api.is_empty() {
        Examples { count: 8, bytes: 6000 }
    } else {
        Examples { count: 3, bytes: 3000 }
    };
    let shown = write_examples(&mut out, component, &examples);
    let others =
        component.stories.iter().filter(|story| !shown.contains(&&*story.id)).collect_vec();
    if !others.is_empty() {
        out.heading(
            if shown.is_empty() { 2 } else { 3 },
            if shown.is_empty() { "Stories" } else { "Other Stories" },
        );
        out.push(others.into_iter().map(story_line).join("\n"));
    }
    let pages = component
        .docs
        .iter()
        .map(|doc| (doc, page_body(catalog, doc, Some(component), 3)))
        .collect_vec();
    if !pages.is_empty() {
        out.heading(2, "Docs");
    }
    for (doc, body) in pages {
        out.heading(3, format_args!("{} ({})", doc.name, doc.id));
        out.push(body);
    }
    api::write_long_unions(&mut out);
    out.text
}

/// A component's API and one example, for a reply that holds several components.
pub fn component_brief(catalog: &Catalog, component: &Component) -> String {
    let mut out = outline(catalog, component);
    let shown = write_examples(&mut out, component, &Examples { count: 1, bytes: 1000 });
    let left_out = [
        (component.stories.len() - shown.len(), "more story", "more stories"),
        (component.docs.len(), "docs page", "docs pages"),
        (out.long_unions.len(), "full list of values", "full lists of values"),
    ];
    let left_out = left_out
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, one, many)| counted(*count, one, many))
        .join(" and ");
    if !left_out.is_empty() {
        out.push(format_args!("Ask for this id alone for {left_out}."));
    }
    out.text
}

/// One story with its imports and code.
pub fn story(component: &Component, story: &Story) -> String {
    let mut out = Blocks::default();
    out.push(format_args!(
        "# {} - {}\nStory ID: {}",
        one_line(&component.name),
        one_line(&story.name),
        one_line(&story.id)
    ));
    write_deprecation(&mut out, &component.deprecated);
    write_story(&mut out, story, &component.import, 1);
    if story.snippet.is_empty() && story.error.is_empty() {
        out.note("No code", "this source has no snippet for the story.");
    }
    out.text
}

/// A page by itself.
pub(crate) fn doc(catalog: &Catalog, doc: &Doc) -> String {
    let mut out = Blocks::default();
    out.push(format_args!("# {}\nID: {}", one_line(Entry::Doc(doc).label()), one_line(&doc.id)));
    let owner = doc.id.split_once("--").and_then(|(id, _)| catalog.component(id));
    out.push(page_body(catalog, doc, owner.map(|owner| &**owner), 1));
    out.text
}

fn page_body(catalog: &Catalog, doc: &Doc, owner: Option<&Component>, level: usize) -> String {
    let mut out = Blocks::default();
    if !doc.error.is_empty() {
        out.note("Not available", &doc.error);
    }
    out.prose(&mdx::to_markdown(catalog, doc, owner), level);
    out.text
}

fn outline(catalog: &Catalog, component: &Component) -> Blocks {
    let mut out = Blocks::default();
    out.push(format_args!("# {}\nID: {}", one_line(&component.name), one_line(&component.id)));
    write_part(&mut out, component, "", 2);
    let own_files = [&component.story_path, &component.source_path].map(|path| path_segments(path));
    for problem in catalog
        .diagnostics
        .iter()
        .filter(|problem| own_files.contains(&path_segments(&problem.file)))
        .take(3)
    {
        if !component.error.contains(&problem.message) {
            out.note("Problem", &problem.to_string());
        }
    }
    if !component.subcomponents.is_empty() {
        out.heading(2, "Subcomponents");
        write_subcomponents(&mut out, component);
    }
    out
}

fn write_subcomponents(out: &mut Blocks, parent: &Component) {
    for part in &parent.subcomponents {
        out.heading(3, &part.name);
        write_part(out, part, &parent.import, 4);
        write_subcomponents(out, part);
    }
}

fn write_part(out: &mut Blocks, component: &Component, known_import: &str, level: usize) {
    write_deprecation(out, &component.deprecated);
    out.prose(
        if component.description.is_empty() { &component.summary } else { &component.description },
        level,
    );
    if !known_import.contains(&component.import) {
        out.push(fenced("", &component.import));
    }
    if !component.api.selector.is_empty() {
        out.push(format_args!("Selector: `{}`", one_line(&component.api.selector)));
    }
    for tag in &component.tags {
        match &*tag.name {
            "example" if tag.text.contains("```") => {
                out.prose(&format!("**Example:**\n{}", tag.text), level)
            }
            "example" => out.push(format_args!("**Example:**\n{}", fenced("", &tag.text))),
            name => out.note(&one_line(name), &tag.text),
        }
    }
    api::write(out, &component.api, level);
    if !component.error.is_empty() {
        out.note(
            if component.api.is_empty() { "Props unknown" } else { "Problem" },
            &component.error,
        );
    } else if component.api.is_empty() && component.api.incomplete.is_empty() {
        out.push(if component.api.exhaustive {
            "Takes no props."
        } else {
            "No props are documented; it may still take some."
        });
    }
}

fn write_deprecation(out: &mut Blocks, deprecated: &Option<String>) {
    if let Some(advice) = deprecated {
        out.note("Deprecated", if advice.is_empty() { "no replacement is named." } else { advice });
    }
}

/// Gives the ids of the stories that it wrote.
fn write_examples<'a>(
    out: &mut Blocks,
    component: &'a Component,
    limit: &Examples,
) -> Vec<&'a str> {
    let mut room = limit.bytes;
    let fits = |story: &&Story| {
        let left =
            room.checked_sub(story.snippet.len() + story.imports.len() + story.description.len());
        room = left.unwrap_or(room);
        left.is_some()
    };
    let usable = component
        .stories
        .iter()
        .filter(|story| !story.snippet.is_empty() && story.deprecated.is_none());
    let shown = usable.filter(fits).take(limit.count).collect_vec();
    if !shown.is_empty() {
        out.heading(2, "Stories");
    }
    for story in &shown {
        out.heading(3, format_args!("{} ({})", story.name, story.id));
        write_story(out, story, "", 3);
    }
    shown.into_iter().map(|story| &*story.id).collect()
}

fn write_story(out: &mut Blocks, story: &Story, import: &str, level: usize) {
    write_deprecation(out, &story.deprecated);
    out.prose(
        if story.description.is_empty() { &story.summary } else { &story.description },
        level,
    );
    if !story.snippet.is_empty() {
        // A single-file component brings its own imports.
        let import = if story.snippet.starts_with("<script") { "" } else { import };
        let imports =
            [import, &story.imports].into_iter().filter(|text| !text.is_empty()).join("\n");
        out.push(fenced("", &format!("{imports}\n\n{}", story.snippet)));
    }
    if !story.error.is_empty() {
        out.note(if story.snippet.is_empty() { "No code" } else { "Problem" }, &story.error);
    }
}

fn story_line(story: &Story) -> String {
    let deprecated = if story.deprecated.is_some() { " [deprecated]" } else { "" };
    let summary = first_sentence(
        if story.summary.is_empty() { &story.description } else { &story.summary },
        90,
    );
    one_line(&format!(
        "- {} ({}){deprecated}{}{summary}",
        story.name,
        story.id,
        if summary.is_empty() { "" } else { ": " }
    ))
}
