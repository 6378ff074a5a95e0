//! MDX as Markdown that a model can read: doc blocks resolved or dropped, HTML as Markdown.

mod blocks;
mod convert;
mod script;

use markdown::{Constructs, MdxSignal, ParseOptions, mdast::Node};

use crate::{Catalog, Component, Doc, text::counted};
use convert::Converter;

/// Past these a page is shown as its source, since parsing time grows faster than its size.
const MAX_BYTES: usize = 512 * 1024;
const MAX_NESTING: usize = 200;

pub(crate) fn to_markdown(catalog: &Catalog, doc: &Doc, owner: Option<&Component>) -> String {
    let source = doc.content.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let root = match parse(&source) {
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

fn parse(source: &str) -> Result<Node, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("it is larger than {} KiB", MAX_BYTES / 1024));
    }
    if nesting(source) > MAX_NESTING {
        return Err(format!("it nests deeper than {MAX_NESTING} levels"));
    }
    let whole_script = |code: &str| {
        if script::is_complete(code) {
            MdxSignal::Ok
        } else {
            MdxSignal::Eof("unclosed JavaScript".into(), Box::default(), Box::default())
        }
    };
    let options = |scripts_checked: bool| ParseOptions {
        constructs: Constructs {
            gfm_table: true,
            gfm_strikethrough: true,
            frontmatter: true,
            ..Constructs::mdx()
        },
        mdx_esm_parse: Some(Box::new(whole_script)),
        mdx_expression_parse: scripts_checked
            .then(|| Box::new(move |code: &str, _: &_| whole_script(code)) as _),
        ..ParseOptions::default()
    };
    // Our reading of JavaScript is rough; where it is wrong, counting braces may still be right.
    // The parser panics on some malformed lists and tags instead of returning its error.
    let attempt = || {
        markdown::to_mdast(source, &options(true))
            .or_else(|_| markdown::to_mdast(source, &options(false)))
    };
    match std::panic::catch_unwind(attempt) {
        Ok(parsed) => parsed.map_err(|error| format!("it does not parse ({error})")),
        Err(_) => Err("it does not parse".to_owned()),
    }
}

/// An upper estimate of how deep the page's tree is.
fn nesting(source: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    let mut fence = None;
    for line in source.lines() {
        fence = crate::render::fence_after(fence, line);
        if fence.is_some() {
            continue;
        }
        let margin = line.len()
            - line
                .trim_start_matches(|c: char| " \t>-+*.)".contains(c) || c.is_ascii_digit())
                .len();
        let is_rule = margin == line.len() && !line.contains('>');
        let inline = if is_rule { 0 } else { margin / 2 + line.matches(['*', '[']).count() / 4 };
        depth += line
            .as_bytes()
            .windows(2)
            .filter(|pair| pair[0] == b'<' && (pair[1].is_ascii_alphabetic() || pair[1] == b'>'))
            .count();
        deepest = deepest.max(depth + inline);
        depth = depth.saturating_sub(line.matches("</").count() + line.matches("/>").count());
    }
    deepest
}
