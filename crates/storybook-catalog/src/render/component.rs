//! The pages of components, stories and docs.

use std::{collections::HashSet, sync::Arc};

use itertools::Itertools;

use super::{Blocks, Said, api, fenced, inline_code, page};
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
    let mut out = outline(catalog, component, Said::default());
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
    let is_sibling =
        |other: &&Arc<Component>| other.id != component.id && other.is_same_as(component);
    let siblings = catalog.components.iter().filter(is_sibling).map(|it| &it.id).join(", ");
    if !siblings.is_empty() {
        out.push(format_args!("More stories under the ids {}.", one_line(&siblings)));
    }
    write_pages(&mut out, catalog, component);
    out.write_appendix();
    out.text
}

/// The attached pages: whole while they fit, and otherwise their start.
fn write_pages(out: &mut Blocks, catalog: &Catalog, component: &Component) {
    const ALL_BYTES: usize = 4000;
    const START_BYTES: usize = 800;
    if !component.docs.is_empty() {
        out.heading(2, "Docs");
    }
    let mut room = ALL_BYTES;
    for doc in &component.docs {
        out.heading(3, format_args!("{} ({})", doc.name, doc.id));
        let body = page_body(catalog, doc, Some(component), 3);
        let budget = if body.len() <= room { room } else { START_BYTES };
        let Ok(start) = page(&body, budget, 1) else { continue };
        room = room.saturating_sub(start.text.len());
        out.push(start.text);
        if start.count > 1 {
            let size = body.len().div_ceil(1000);
            out.push(format_args!("… Ask for {} to read all {size} kB.", one_line(&doc.id)));
        }
    }
}

/// Components in brief, for one reply: what an earlier one says, a later one refers to.
#[derive(Debug, Default)]
pub struct Briefs(Said);

impl Briefs {
    /// A component's API and one example.
    pub fn next(&mut self, catalog: &Catalog, component: &Component) -> String {
        let mut out = outline(catalog, component, std::mem::take(&mut self.0));
        let shown = write_examples(&mut out, component, &Examples { count: 1, bytes: 1000 });
        let counts = [
            (component.stories.len() - shown.len(), "more story", "more stories"),
            (component.docs.len(), "docs page", "docs pages"),
        ];
        let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
        let left_out = counts
            .map(|(count, one, many)| counted(count, one, many))
            .chain((!out.appendix.is_empty()).then(|| "All values".to_owned()))
            .join(", ");
        if !left_out.is_empty() {
            out.push(format_args!("Ask for this id alone for {left_out}."));
        }
        self.0 = out.said;
        out.text
    }
}

/// One component's API and one example, which stand alone.
pub fn component_brief(catalog: &Catalog, component: &Component) -> String {
    Briefs::default().next(catalog, component)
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
    write_story(&mut out, story, &story.snippet, &component.import, 1);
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

fn outline(catalog: &Catalog, component: &Component, said: Said) -> Blocks {
    let mut out = Blocks { said, ..Blocks::default() };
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
    let description =
        if component.description.is_empty() { &component.summary } else { &component.description };
    if description.trim() != component.name {
        out.prose(description, level);
    }
    if !known_import.contains(&component.import) {
        out.push(fenced("", &component.import));
    }
    if !component.api.selector.is_empty() {
        out.push(format_args!("Selector: {}", inline_code(&component.api.selector)));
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
    api::write(out, &component.name, &component.api, level);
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
    let size = |story: &&Story| story.snippet.len() + story.imports.len() + story.description.len();
    let mut room = limit.bytes;
    let fits = |story: &&Story| {
        let left = room.checked_sub(size(story));
        room = left.unwrap_or(room);
        left.is_some()
    };
    let usable = component
        .stories
        .iter()
        .filter(|story| !story.snippet.is_empty() && story.deprecated.is_none());
    // Stories that differ only in their play function have the same code.
    let mut shown =
        usable.clone().unique_by(|it| &it.snippet).filter(fits).take(limit.count).collect_vec();
    if shown.is_empty() {
        // One example is worth half as much again.
        shown.extend(usable.min_by_key(size).filter(|story| size(story) <= limit.bytes * 3 / 2));
    }
    if !shown.is_empty() {
        out.heading(2, "Stories");
    }
    let mut helpers = HashSet::new();
    for story in &shown {
        out.heading(3, format_args!("{} ({})", story.name, story.id));
        write_story(out, story, &without_repeats(&story.snippet, &mut helpers), "", 3);
    }
    shown.into_iter().map(|story| &*story.id).collect()
}

/// The code with a comment in place of each long declaration that an earlier example has.
fn without_repeats<'a>(snippet: &'a str, helpers: &mut HashSet<&'a str>) -> String {
    const LONG_BYTES: usize = 80;
    let is_top_level = |&at: &usize| !snippet[at + 2..].starts_with(char::is_whitespace);
    let ends = snippet.match_indices("\n\n").map(|(at, _)| at).filter(is_top_level);
    let (mut code, mut start) = (String::new(), 0);
    for end in ends {
        let statement = &snippet[start..end];
        let name = (["const ", "function "].iter().find_map(|it| statement.strip_prefix(it)))
            .and_then(|rest| rest.split([' ', ':', '(', '<']).next())
            .filter(|name| name.starts_with(char::is_alphabetic));
        let is_one = statement.ends_with([';', '}'])
            && statement.lines().skip(1).all(|line| !line.starts_with(char::is_alphabetic));
        match name.filter(|_| is_one && statement.len() > LONG_BYTES && !helpers.insert(statement))
        {
            Some(name) => code += &format!("// {name}: as above\n"),
            None => code += &snippet[start..end + 2],
        }
        start = end + 2;
    }
    code + &snippet[start..]
}

fn write_story(out: &mut Blocks, story: &Story, code: &str, import: &str, level: usize) {
    write_deprecation(out, &story.deprecated);
    out.prose(
        if story.description.is_empty() { &story.summary } else { &story.description },
        level,
    );
    if !story.snippet.is_empty() {
        // A single-file component brings its own imports.
        let import = if story.snippet.starts_with("<script") { "" } else { import };
        let imports = merged_imports(import.lines().chain(story.imports.lines()));
        out.push(fenced("", &format!("{imports}\n\n{code}")));
    }
    if !story.error.is_empty() {
        out.note(if story.snippet.is_empty() { "No code" } else { "Problem" }, &story.error);
    }
}

/// The lines, with the named imports of one module in one statement.
fn merged_imports<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let named = |line: &'t str| line.strip_prefix("import { ")?.split_once(" } from ");
    let lines = lines.map(|line| (line, named(line))).collect_vec();
    let mut names =
        lines.iter().filter_map(|(_, it)| it.map(|(names, from)| (from, names))).into_group_map();
    let mut merged = lines.iter().filter_map(|(line, named)| {
        let Some((_, from)) = named else { return Some((*line).to_owned()) };
        let names = names.remove(from)?.iter().flat_map(|it| it.split(", ")).unique().join(", ");
        Some(format!("import {{ {names} }} from {from}"))
    });
    merged.join("\n")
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
