//! What the code of a story writes.

/// A snippet is searched no further than this many of a component's tags.
const MAX_TAGS: usize = 200;

/// Whether code has this tag, attribute or start of an attribute, and not just a longer name.
pub(crate) fn writes(code: &str, part: &str) -> bool {
    code.match_indices(part).any(|(at, _)| {
        (part.starts_with('<') || code[..at].ends_with(char::is_whitespace))
            && starts_with_whole(&code[at..], part)
    })
}

/// Whether code gives this attribute, or start of one, to the component. Where the component's
/// tag is not in the code, it goes by another name, so any tag counts.
pub(super) fn gives(code: &str, component: &str, attribute: &str) -> bool {
    let tag = format!("<{component}");
    let is_named = writes(code, &tag);
    let tags = code.match_indices('<').map(|(at, _)| &code[at..]);
    tags.filter(|rest| match is_named {
        true => starts_with_whole(rest, &tag),
        false => rest[1..].starts_with(char::is_alphabetic),
    })
    .take(MAX_TAGS)
    .any(|rest| has_attribute(rest, attribute))
}

/// Whether the tag that `code` starts with has the attribute, and not just the word in a value.
fn has_attribute(code: &str, attribute: &str) -> bool {
    let (mut angles, mut braces, mut quote) = (0, 0, None);
    for (at, character) in code.char_indices() {
        match character {
            _ if quote.is_some() => quote = quote.filter(|open| *open != character),
            '{' => braces += 1,
            '}' => braces -= 1,
            _ if braces > 0 => {}
            '"' | '\'' => quote = Some(character),
            '<' => angles += 1,
            '>' if angles == 1 => break,
            '>' => angles -= 1,
            ' ' | '\t' | '\n' if starts_with_whole(&code[at + 1..], attribute) => return true,
            _ => {}
        }
    }
    false
}

fn starts_with_whole(code: &str, part: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    code.strip_prefix(part)
        .is_some_and(|rest| !(part.ends_with(is_name) && rest.starts_with(is_name)))
}
