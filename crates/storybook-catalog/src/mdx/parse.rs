//! A page's syntax tree, within limits: the parser's time grows with the square of some markup.

use std::{cell::Cell, rc::Rc, thread};

use markdown::{Constructs, MdxSignal, ParseOptions, mdast::Node};

use super::script;

const MAX_BYTES: usize = 256 * 1024;
const MAX_MARKS: usize = 20_000;
const MAX_NESTING: usize = 100;
/// Until its depth is known, a tree is walked and dropped by recursion: at most a level for each mark.
const STACK_BYTES: usize = MAX_MARKS * 2048;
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
    let too_deep = || format!("it nests deeper than {MAX_NESTING} levels");
    if source.lines().any(|line| containers(line) > MAX_NESTING) {
        return Err(too_deep());
    }
    let parse = || {
        // Our reading of JavaScript is rough; where it is wrong, counting braces may still be right.
        let root = markdown::to_mdast(source, &options(true))
            .or_else(|_| markdown::to_mdast(source, &options(false)))
            .map_err(|error| format!("it does not parse ({error})"))?;
        if is_shallow(&root, MAX_NESTING) { Ok(root) } else { Err(too_deep()) }
    };
    thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, parse);
        // The parser panics on some malformed lists and tags instead of returning its error.
        let parsed = parser.map_err(|error| format!("its parser did not start ({error})"))?.join();
        parsed.map_err(|_| "it does not parse")?
    })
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

/// At most how many lists and quotes the line opens. These are the parser's slowest.
fn containers(line: &str) -> usize {
    let margin = line.split(|c: char| !" \t>-+*.)".contains(c) && !c.is_ascii_digit()).next();
    let margin = margin.unwrap_or_default();
    margin.split_whitespace().count() + margin.matches('>').count()
}

fn is_shallow(node: &Node, levels: usize) -> bool {
    node.children().into_iter().flatten().all(|child| levels > 0 && is_shallow(child, levels - 1))
}
