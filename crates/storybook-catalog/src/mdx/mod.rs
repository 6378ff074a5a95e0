//! MDX as Markdown that a model can read: doc blocks resolved or dropped, HTML as Markdown.

mod blocks;
mod convert;
mod parse;
mod script;

use crate::{Catalog, Component, Doc, text::counted};
use convert::Converter;

pub(crate) fn to_markdown(catalog: &Catalog, doc: &Doc, owner: Option<&Component>) -> String {
    let source = doc.content.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let root = match parse::tree(&source) {
        Ok(root) => root,
        Err(why) => {
            return format!(
                "> Shown as MDX source, because {why}.\n\n{}",
                crate::render::fenced("mdx", &source)
            );
        }
    };
    let mut converter = Converter::new(catalog, doc, owner);
    let markdown = converter.page(&root);
    match converter.computed {
        0 => markdown,
        count => {
            let parts = counted(count, "part that is", "parts that are");
            format!("{markdown}\n\n> Left out: {parts} computed when the page renders.")
                .trim_start()
                .to_owned()
        }
    }
}

/// The first paragraph of plain prose, found without parsing the page.
pub(crate) fn opening_paragraph(mdx: &str) -> &str {
    let is_prose = |block: &&str| {
        block.starts_with(char::is_alphabetic)
            && !block.starts_with("import ")
            && !block.starts_with("export ")
            && !block.contains(['{', '<', '='])
    };
    let before_code = mdx.split("```").next().unwrap_or_default();
    let blocks = before_code.split("\n\n").flat_map(|block| block.split("\r\n\r\n"));
    let below_heading = |block| {
        if str::starts_with(block, '#') {
            str::split_once(block, '\n').map_or("", |(_, rest)| rest)
        } else {
            block
        }
    };
    blocks
        .map(|block| below_heading(block.trim_start_matches(['\r', '\n'])))
        .find(is_prose)
        .unwrap_or_default()
}
