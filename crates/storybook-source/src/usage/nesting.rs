//! Whether the tags of a Vue template pair up, as Vue's compiler demands.

use storybook_catalog::text::shorten;

use super::scan::Fault;
use crate::syntax::sfc::{self, Mark, Tag};

/// These have no content, and need no end tag.
const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

/// The first end tag that closes nothing, or element that is never closed.
pub(super) fn first_fault(text: &str) -> Option<Fault> {
    let has_blocks =
        text.lines().any(|line| line.starts_with("<template") || line.starts_with("<script"));
    // Pug, and custom blocks such as `<docs>`, hold no HTML.
    let is_foreign = |block: &Tag| {
        has_blocks
            && (block.name != "template" || block.text("lang").is_some_and(|it| it != "html"))
    };
    let mut open = Vec::<Tag>::new();
    for mark in sfc::template_marks(text) {
        let is_ignored = open.first().is_some_and(is_foreign);
        match mark {
            Mark::Start(tag) => {
                let is_empty = VOID.contains(&tag.name) || text[..tag.range.end].ends_with("/>");
                open.extend((!is_empty && !is_ignored).then_some(tag));
            }
            Mark::End(name, at) => {
                let is_closed = |tag: &Tag| tag.name.eq_ignore_ascii_case(name);
                if open.pop_if(|tag| is_closed(tag)).is_none()
                    && !is_ignored
                    && !VOID.contains(&name)
                {
                    return Some(match open.last() {
                        Some(last) if open.iter().any(is_closed) => unclosed(last),
                        last => stray(name, at, last),
                    });
                }
            }
        }
    }
    open.last().map(unclosed)
}

fn unclosed(tag: &Tag) -> Fault {
    (tag.range.start as u32 + 1, format!("`<{}>` has no end tag", shorten(tag.name, 60)))
}

fn stray(name: &str, at: usize, open: Option<&Tag>) -> Fault {
    let advice = open.map(|tag| format!("; the open element is `<{}>`", shorten(tag.name, 60)));
    (at as u32, format!("`</{}>` closes nothing{}", shorten(name, 60), advice.unwrap_or_default()))
}
