//! JSX in a page: Storybook's doc blocks, HTML, and the team's own components.

use itertools::Itertools;
use markdown::mdast::{AttributeContent, AttributeValue, Node};

use super::{
    convert::{Converter, Piece, list, table},
    script,
};
use crate::{
    Component, Story, ids,
    render::fenced,
    text::{one_line, path_segments},
};

/// Doc blocks whose content the component's page already has, and markup with nothing to read.
const DROPPED: &[&str] = &[
    "Meta",
    "Controls",
    "ArgTypes",
    "ArgsTable",
    "Props",
    "Primary",
    "Stories",
    "TableOfContents",
    "style",
    "script",
    "svg",
    "hr",
    "iframe",
    "video",
];
/// Attributes of unknown components that hold prose.
const PROSE_ATTRIBUTES: &[&str] =
    &["title", "heading", "name", "label", "subtitle", "caption", "description", "text"];

#[derive(Clone, Copy)]
pub(super) struct Element<'n> {
    name: &'n str,
    attributes: &'n [AttributeContent],
    children: &'n [Node],
}

impl<'n> Element<'n> {
    pub(super) fn of(node: &'n Node) -> Option<Self> {
        let (name, attributes, children) = match node {
            Node::MdxJsxFlowElement(element) => {
                (&element.name, &element.attributes, &element.children)
            }
            Node::MdxJsxTextElement(element) => {
                (&element.name, &element.attributes, &element.children)
            }
            _ => return None,
        };
        Some(Self { name: name.as_deref().unwrap_or_default(), attributes, children })
    }

    fn value(self, name: &str) -> Option<&'n AttributeValue> {
        self.attributes.iter().find_map(|attribute| match attribute {
            AttributeContent::Property(property) if property.name == name => {
                property.value.as_ref()
            }
            _ => None,
        })
    }

    fn string(self, name: &str) -> Option<String> {
        match self.value(name)? {
            AttributeValue::Literal(text) => Some(text.clone()),
            AttributeValue::Expression(code) => script::string_value(&code.value),
        }
    }

    fn code(self, name: &str) -> Option<&'n str> {
        match self.value(name)? {
            AttributeValue::Expression(code) => Some(code.value.trim()),
            AttributeValue::Literal(_) => None,
        }
    }

    /// The nearest descendants with one of these names.
    fn find_all(nodes: &'n [Node], names: &[&str]) -> Vec<Self> {
        let found = nodes.iter().flat_map(|node| match Self::of(node) {
            Some(element) if names.contains(&element.name) => vec![element],
            _ => Self::find_all(node.children().map_or(&[], Vec::as_slice), names),
        });
        found.collect()
    }
}

impl<'a> Converter<'a> {
    pub(super) fn element(&mut self, element: Element<'_>) -> Vec<Piece> {
        let Element { name, children, .. } = element;
        let piece = match name.rsplit('.').next().unwrap_or(name) {
            name if DROPPED.contains(&name) => return Vec::new(),
            "Title" | "Subtitle" | "Description" if children.is_empty() => return Vec::new(),
            "Canvas" | "Story" | "Source"
                if element.value("code").is_none() && element.value("of").is_some() =>
            {
                self.story_block(element)
            }
            "Source" => match element.string("code") {
                Some(code) => {
                    Piece::Block(fenced(&element.string("language").unwrap_or_default(), &code))
                }
                None => return self.left_out(),
            },
            "ColorItem" => {
                let texts =
                    ["title", "subtitle"].iter().filter_map(|name| element.string(name)).join(", ");
                Piece::Block(one_line(&format!(
                    "- {texts}: {}",
                    element.code("colors").unwrap_or_default()
                )))
            }
            "Title" | "h1" => Piece::Heading(1, self.line(children)),
            heading @ ("h2" | "h3" | "h4" | "h5" | "h6") => {
                Piece::Heading(usize::from(heading.as_bytes()[1] - b'0'), self.line(children))
            }
            "br" => Piece::Inline("\n".to_owned()),
            "b" | "strong" => self.wrapped("**", children),
            "i" | "em" => self.wrapped("*", children),
            "code" | "kbd" => self.wrapped("`", children),
            "pre" => Piece::Block(fenced("", self.text(children).trim_matches('`'))),
            "a" => self.link(children, &element.string("href").unwrap_or_default()),
            "img" => Piece::Inline(
                element
                    .string("alt")
                    .filter(|alt| !alt.is_empty())
                    .map(|alt| format!("(image: {alt})"))
                    .unwrap_or_default(),
            ),
            "ul" | "ol" | "table" => self.container(element),
            "span" | "small" | "sup" | "sub" | "" => return self.pieces(children),
            _ => return self.other(element),
        };
        vec![piece]
    }

    fn container(&mut self, element: Element<'_>) -> Piece {
        let rows = Element::find_all(element.children, &["li", "tr"]);
        if rows.is_empty() {
            return Piece::Block(self.text(element.children));
        }
        if element.name != "table" {
            return list(
                rows.iter().map(|item| self.text(item.children)).collect(),
                (element.name == "ol").then_some(1),
            );
        }
        let cells = |row: &Element<'_>| {
            Element::find_all(row.children, &["td", "th"])
                .iter()
                .map(|cell| self.line(cell.children))
                .collect()
        };
        table(rows.iter().map(cells).collect())
    }

    /// An element we know nothing about gives the prose in its attributes and children.
    fn other(&mut self, element: Element<'_>) -> Vec<Piece> {
        let is_component = element.name.starts_with(char::is_uppercase);
        let prose = PROSE_ATTRIBUTES
            .iter()
            .filter(|_| is_component)
            .filter_map(|name| element.string(name))
            .join(": ");
        let code = element.string("code").map(|code| fenced("", &code)).unwrap_or_default();
        if is_component && prose.is_empty() && code.is_empty() && element.children.is_empty() {
            return self.left_out();
        }
        let mut pieces = vec![Piece::Block(prose), Piece::Block(code)];
        pieces.retain(|piece| !is_component || *piece != Piece::Block(String::new()));
        pieces.extend(self.pieces(element.children));
        pieces
    }

    fn story_block(&mut self, element: Element<'_>) -> Piece {
        match element.code("of").and_then(|reference| self.story(reference)) {
            Some(story) if element.name == "Source" && !story.snippet.is_empty() => {
                Piece::Block(fenced("", &story.snippet))
            }
            Some(story) => Piece::Block(format!("Story: {}", story.id)),
            None => {
                self.left_out();
                Piece::Block(String::new())
            }
        }
    }

    /// The story that `ButtonStories.Primary`, or an imported `Primary`, names.
    fn story(&self, reference: &str) -> Option<&'a Story> {
        let (binding, export) = reference.split_once('.').unwrap_or((reference, reference));
        let component =
            self.imports.get(binding).and_then(|module| self.story_file(module)).or(self.owner)?;
        let id = ids::story_id(&component.id, &ids::story_name_from_export(export));
        component.stories.iter().find(|story| story.id == id)
    }

    fn story_file(&self, module: &str) -> Option<&'a Component> {
        let joined = format!("{}/../{module}", self.doc.path);
        let wanted = path_segments(&joined).join("/");
        let is_wanted = |component: &&'a std::sync::Arc<Component>| {
            let path = component.story_path.trim_start_matches("./");
            path == wanted || path.rsplit_once('.').is_some_and(|(stem, _)| stem == wanted)
        };
        self.catalog.components.iter().find(is_wanted).map(|component| &**component)
    }
}
