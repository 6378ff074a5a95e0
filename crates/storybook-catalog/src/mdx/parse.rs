//! A page's syntax tree, within limits: the parser's time grows with the square of some markup.

use std::{cell::Cell, rc::Rc};

use markdown::{Constructs, MdxSignal, ParseOptions, mdast::Node};

use super::script;

const MAX_BYTES: usize = 256 * 1024;
const MAX_MARKS: usize = 20_000;
const MAX_NESTING: usize = 100;
/// The parser has a script checked again from its start at every place where it might end.
const MAX_SCRIPT_BYTES_CHECKED: usize = 16 << 20;

/// The tree, or why there is none.
pub(super) fn tree(source: &str) -> Result<Node, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("it is larger than {} KiB", MAX_BYTES / 1024));
    }
    if marks(source) > MAX_MARKS {
        return Err(format!("it has more than {MAX_MARKS} lines and markup characters"));
    }
    // Our reading of JavaScript is rough; where it is wrong, counting braces may still be right.
    let attempt = || {
        markdown::to_mdast(source, &options(true))
            .or_else(|_| markdown::to_mdast(source, &options(false)))
    };
    // The parser panics on some malformed lists and tags instead of returning its error.
    let root = std::panic::catch_unwind(attempt)
        .map_err(|_| "it does not parse")?
        .map_err(|error| format!("it does not parse ({error})"))?;
    if !is_shallow(&root, MAX_NESTING) {
        dismantle(root);
        return Err(format!("it nests deeper than {MAX_NESTING} levels"));
    }
    Ok(root)
}

fn options(checks_expressions: bool) -> ParseOptions {
    let checked = Rc::new(Cell::new(0));
    let check = move |code: &str| {
        checked.set(checked.get() + code.len());
        if checked.get() > MAX_SCRIPT_BYTES_CHECKED {
            MdxSignal::Error("too much JavaScript".into(), 0, Box::default(), Box::default())
        } else if script::is_complete(code) {
            MdxSignal::Ok
        } else {
            MdxSignal::Eof("unclosed JavaScript".into(), Box::default(), Box::default())
        }
    };
    ParseOptions {
        constructs: Constructs {
            gfm_table: true,
            gfm_strikethrough: true,
            frontmatter: true,
            ..Constructs::mdx()
        },
        mdx_esm_parse: Some(Box::new(check.clone())),
        mdx_expression_parse: checks_expressions
            .then(|| Box::new(move |code: &str, _: &_| check(code)) as _),
        ..ParseOptions::default()
    }
}

/// How many characters could open or close something.
fn marks(source: &str) -> usize {
    let is_mark = |pair: &&[u8]| {
        b"*_[]<>{}|`~\r\n".contains(&pair[0])
            || b"-+.)".contains(&pair[0]) && b" \t".contains(&pair[1])
    };
    source.as_bytes().windows(2).filter(is_mark).count()
}

fn is_shallow(node: &Node, levels: usize) -> bool {
    node.children().into_iter().flatten().all(|child| levels > 0 && is_shallow(child, levels - 1))
}

/// Dropping a deep tree as it is would recurse as deep.
fn dismantle(root: Node) {
    let mut nodes = vec![root];
    while let Some(mut node) = nodes.pop() {
        nodes.extend(node.children_mut().map(std::mem::take).unwrap_or_default());
    }
}
