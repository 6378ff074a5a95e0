//! An MDX page: its `<Meta>` and its imports.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::{
    syntax::{Block, Syntax, sfc},
    workspace::Module,
};

#[derive(Default)]
pub(crate) struct Page {
    pub title: Option<String>,
    pub name: Option<String>,
    pub id: Option<String>,
    pub summary: String,
    pub tags: Vec<String>,
    pub is_template: bool,
    /// The specifier of the story file that it belongs to.
    pub of: Option<String>,
    pub imports: Vec<String>,
}

impl Page {
    pub(crate) fn read(module: &Module) -> Result<Self, String> {
        let text = outside_code(&module.text);
        let script = script_of(&text);
        let specifier = |name: &str| script.import(name).map(|it| it.specifier.to_string());
        let imports = script.imports().map(|(_, it)| it.specifier.to_string()).unique().collect();
        let starts_line = |tag: &sfc::Tag| {
            text[..tag.range.start]
                .rsplit('\n')
                .next()
                .is_none_or(|before| before.trim().is_empty())
        };
        // With text after it, even a `;`, it is part of a paragraph, where Storybook does not look.
        let ends_line = |tag: &sfc::Tag| {
            text[tag.range.end..]
                .trim_start_matches(' ')
                .chars()
                .next()
                .is_none_or(|next| "\n<{".contains(next))
        };
        let Some(meta) = sfc::tags(&text, "Meta").filter(ends_line).find(starts_line) else {
            return Ok(Self { imports, ..Self::default() });
        };
        let owned = |name| meta.text(name).map(str::to_owned);
        let of = meta.raw("of").map(|code| code.trim_matches(['{', '}', ' ', '\n']));
        Ok(Self {
            title: owned("title"),
            name: owned("name"),
            id: owned("id"),
            summary: owned("summary").unwrap_or_default(),
            tags: meta
                .raw("tags")
                .unwrap_or_default()
                .split(['"', '\''])
                .skip(1)
                .step_by(2)
                .map(str::to_owned)
                .collect(),
            is_template: meta.raw("isTemplate").is_some_and(|value| !value.contains("false")),
            of: of
                .map(|name| {
                    specifier(name).ok_or(format!("`{name}` in `<Meta of>` is not imported"))
                })
                .transpose()?,
            imports,
        })
    }
}

/// The text without fenced code and `{/* comments */}`.
fn outside_code(text: &str) -> String {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\{/\*.*?\*/\}").expect("the pattern is valid"));
    let mut fence = None;
    let mut lines = text.lines().filter(|line| {
        let line = line.trim_start();
        let marker = ['`', '~']
            .into_iter()
            .map(|mark| &line[..line.len() - line.trim_start_matches(mark).len()])
            .find(|it| it.len() >= 3);
        let was_outside = fence.is_none();
        fence = match (fence, marker) {
            (Some(open), Some(close)) if close.starts_with(open) => None,
            (None, Some(open)) if !line[open.len()..].contains('`') => Some(open),
            (open, _) => open,
        };
        was_outside && fence.is_none()
    });
    COMMENT.replace_all(&lines.join("\n"), "").into_owned()
}

/// The paragraphs that are import statements.
fn script_of(text: &str) -> Block {
    let mut script = Block::default();
    for paragraph in text
        .split("\n\n")
        .map(str::trim_start)
        .filter(|it| it.starts_with("import ") || it.starts_with("import{"))
    {
        script.decls.extend(Syntax::parse("page.tsx".as_ref(), paragraph.to_owned()).block.decls);
    }
    script.decls.sort_by(|a, b| a.name.cmp(&b.name));
    script
}
