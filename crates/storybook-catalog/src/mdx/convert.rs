//! Writes a page's syntax tree as Markdown.

use itertools::Itertools;
use markdown::mdast::Node;
use rustc_hash::FxHashMap;

use super::{blocks::Element, script};
use crate::{
    Catalog, Component, Doc,
    render::{fenced, inline_code},
    text::one_line,
};

#[derive(Debug, PartialEq)]
pub(super) enum Piece {
    /// Joins the inline pieces around it in one paragraph.
    Inline(String),
    Block(String),
    Heading(usize, String),
}

pub(super) struct Converter<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) doc: &'a Doc,
    pub(super) owner: Option<&'a Component>,
    pub(super) imports: FxHashMap<String, String>,
    /// How many parts only a browser can fill in.
    pub(super) computed: usize,
}

impl<'a> Converter<'a> {
    pub(super) fn new(catalog: &'a Catalog, doc: &'a Doc, owner: Option<&'a Component>) -> Self {
        Self { catalog, doc, owner, imports: FxHashMap::default(), computed: 0 }
    }

    pub(super) fn page(&mut self, root: &Node) -> String {
        let mut kept: Vec<Piece> = Vec::new();
        // From the end, so that a heading sees whether anything is left under it.
        for piece in paragraphs(self.node(root)).into_iter().rev() {
            let is_bare = match (&piece, kept.last()) {
                (Piece::Heading(level, _), Some(Piece::Heading(next, _))) => next <= level,
                (Piece::Heading(..), None) => true,
                _ => false,
            };
            if !is_bare {
                kept.push(piece);
            }
        }
        kept.reverse();
        join(kept)
    }

    pub(super) fn pieces(&mut self, nodes: &[Node]) -> Vec<Piece> {
        nodes.iter().flat_map(|node| self.node(node)).collect()
    }

    pub(super) fn text(&mut self, nodes: &[Node]) -> String {
        join(paragraphs(self.pieces(nodes)))
    }

    pub(super) fn line(&mut self, nodes: &[Node]) -> String {
        one_line(&self.text(nodes))
    }

    pub(super) fn wrapped(&mut self, mark: &str, nodes: &[Node]) -> Piece {
        let text = self.line(nodes);
        Piece::Inline(if text.is_empty() { text } else { format!("{mark}{text}{mark}") })
    }

    pub(super) fn link(&mut self, nodes: &[Node], url: &str) -> Piece {
        let text = self.line(nodes);
        // A link within Storybook is worth its id, which the documentation tools take.
        let url = ["path=/docs/", "path=/story/"]
            .iter()
            .find_map(|route| url.split_once(route))
            .map_or(url, |(_, id)| id);
        Piece::Inline(if text.is_empty() || text == url || url.is_empty() || url.starts_with('#') {
            text
        } else {
            format!("[{text}]({url})")
        })
    }

    pub(super) fn left_out(&mut self) -> Vec<Piece> {
        self.computed += 1;
        Vec::new()
    }

    fn node(&mut self, node: &Node) -> Vec<Piece> {
        let children = node.children().map_or(&[][..], Vec::as_slice);
        if let Some(element) = Element::of(node) {
            let pieces = self.element(element);
            return if matches!(node, Node::MdxJsxFlowElement(_)) {
                paragraphs(pieces)
            } else {
                pieces
            };
        }
        let piece = match node {
            Node::MdxjsEsm(esm) => {
                self.imports.extend(
                    script::imports(&esm.value)
                        .map(|(name, module)| (name.to_owned(), module.to_owned())),
                );
                return Vec::new();
            }
            Node::MdxFlowExpression(expression) => {
                return paragraphs(self.expression(&expression.value));
            }
            Node::MdxTextExpression(expression) => return self.expression(&expression.value),
            Node::Paragraph(_) => return paragraphs(self.pieces(children)),
            Node::Heading(heading) => Piece::Heading(heading.depth.into(), self.line(children)),
            Node::Text(text) => Piece::Inline(text.value.clone()),
            Node::Break(_) => Piece::Inline("\n".to_owned()),
            Node::InlineCode(code) => Piece::Inline(inline_code(&code.value)),
            Node::Code(code) => {
                Piece::Block(fenced(code.lang.as_deref().unwrap_or_default(), &code.value))
            }
            Node::Strong(_) => self.wrapped("**", children),
            Node::Emphasis(_) => self.wrapped("*", children),
            Node::Delete(_) => self.wrapped("~~", children),
            Node::Link(link) => self.link(children, &link.url),
            Node::Image(image) if !image.alt.is_empty() => {
                Piece::Inline(format!("(image: {})", image.alt))
            }
            Node::Definition(definition) => {
                Piece::Block(format!("[{}]: {}", definition.identifier, definition.url))
            }
            Node::Blockquote(_) => {
                Piece::Block(self.text(children).lines().map(|line| format!("> {line}")).join("\n"))
            }
            Node::List(items) => list(
                children.iter().map(|item| self.text(std::slice::from_ref(item))).collect(),
                items.start,
            ),
            Node::Table(_) => {
                let cells = |row: &Node| {
                    row.children()
                        .into_iter()
                        .flatten()
                        .map(|cell| self.line(std::slice::from_ref(cell)))
                        .collect()
                };
                table(children.iter().map(cells).collect())
            }
            _ => return self.pieces(children),
        };
        vec![piece]
    }

    fn expression(&mut self, code: &str) -> Vec<Piece> {
        match script::string_value(code) {
            Some(text) => vec![Piece::Inline(text)],
            None if script::is_blank(code) => Vec::new(),
            None => self.left_out(),
        }
    }
}

/// Joins runs of inline pieces into blocks, and drops what is empty.
fn paragraphs(pieces: Vec<Piece>) -> Vec<Piece> {
    let joined = pieces.into_iter().coalesce(|before, after| match (before, after) {
        (Piece::Inline(before), Piece::Inline(after)) => Ok(Piece::Inline(before + &after)),
        pair => Err(pair),
    });
    let kept = joined.filter_map(|piece| match piece {
        Piece::Inline(text) | Piece::Block(text) => {
            text.contains(char::is_alphanumeric).then(|| Piece::Block(text.trim().to_owned()))
        }
        Piece::Heading(level, text) => (!text.is_empty()).then_some(Piece::Heading(level, text)),
    });
    kept.collect()
}

fn join(pieces: Vec<Piece>) -> String {
    let text = |piece| match piece {
        Piece::Inline(text) | Piece::Block(text) => text,
        Piece::Heading(level, text) => format!("{} {text}", "#".repeat(level)),
    };
    pieces.into_iter().map(text).join("\n\n")
}

pub(super) fn list(items: Vec<String>, first_number: Option<u32>) -> Piece {
    let item = |(at, text): (usize, &String)| {
        let marker =
            first_number.map_or("- ".to_owned(), |first| format!("{}. ", first as usize + at));
        let text = if text.contains("```") { text.clone() } else { text.replace("\n\n", "\n") };
        let indent = " ".repeat(marker.len());
        let lines = text
            .lines()
            .map(|line| if line.is_empty() { String::new() } else { format!("{indent}{line}") });
        format!("{marker}{}", { lines }.join("\n").trim_start())
    };
    Piece::Block(items.iter().filter(|text| !text.is_empty()).enumerate().map(item).join("\n"))
}

/// The first row is the head. With no head, rows of one filled cell say nothing.
pub(super) fn table(rows: Vec<Vec<String>>) -> Piece {
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
    let Some((head, body)) = rows
        .split_first()
        .filter(|(head, _)| filled(head) > 0 || rows.iter().any(|row| filled(row) > 1))
    else {
        return Piece::Block(String::new());
    };
    let line = |row: &Vec<String>| {
        format!("| {} |", row.iter().map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let rule = format!("|{}", "-|".repeat(head.len()));
    Piece::Block(
        [line(head), rule]
            .into_iter()
            .chain(body.iter().filter(|row| filled(row) > 0).map(line))
            .join("\n"),
    )
}
