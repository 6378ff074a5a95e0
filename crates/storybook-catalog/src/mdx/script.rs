//! The little that reading a page needs to know about the JavaScript in it.

use std::sync::LazyLock;

use regex::Regex;

/// Whether every bracket, template and comment that the code opens is closed.
pub(super) fn is_complete(code: &str) -> bool {
    let mut depth = 0_i32;
    let mut rest = code;
    while let Some(at) = rest.find(['(', '[', '{', ')', ']', '}', '`', '"', '\'', '/', '\\']) {
        let (mark, after) = (rest.as_bytes()[at], &rest[at + 1..]);
        let skip = match mark {
            b'(' | b'[' | b'{' => {
                depth += 1;
                Some(0)
            }
            b')' | b']' | b'}' => {
                depth -= 1;
                Some(0)
            }
            b'`' => closing_quote(after, '`'),
            b'/' if after.starts_with('*') => after.find("*/").map(|end| end + 2),
            b'/' => Some(0),
            b'\\' => Some(after.ceil_char_boundary(1)),
            // An apostrophe in JSX text follows a letter; a string's opening quote does not.
            _ if rest[..at].ends_with(char::is_alphanumeric) => Some(0),
            quote => closing_quote(after, char::from(quote)).or(Some(0)),
        };
        let Some(skip) = skip else { return false };
        rest = &after[skip..];
    }
    depth <= 0
}

/// The offset just past the quote that ends a string. Only a template can span lines.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let end = text.find(|c| {
        let ends = !escaped && (c == quote || c == '\n' && quote != '`');
        escaped = c == '\\' && !escaped;
        ends
    })?;
    text[end..].starts_with(quote).then_some(end + 1)
}

/// The text of an expression that is one string or template literal.
pub(super) fn string_value(code: &str) -> Option<String> {
    let code = code.trim().trim_start_matches("dedent");
    let quote = code.chars().next().filter(|c| ['`', '"', '\''].contains(c))?;
    (closing_quote(&code[1..], quote)? == code.len() - 1).then_some(())?;

    let mut text = String::new();
    let mut characters = code[1..code.len() - 1].chars();
    while let Some(character) = characters.next() {
        match (character, characters.clone().next()) {
            ('\\', Some(escaped)) if "n`\"'$\\".contains(escaped) => {
                text.push(if escaped == 'n' { '\n' } else { escaped });
                characters.next();
            }
            _ => text.push(character),
        }
    }
    Some(text)
}

/// Whether an expression shows nothing: it is empty or a comment.
pub(super) fn is_blank(code: &str) -> bool {
    let code = code.trim();
    code.is_empty() || code.starts_with("/*") && code.ends_with("*/") || code.starts_with("//")
}

/// Each imported name with the module it comes from.
pub(super) fn imports(code: &str) -> impl Iterator<Item = (&str, &str)> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"import ([^'";]+)from *['"]([^'"]+)['"]"#).expect("the pattern is valid")
    });
    IMPORT.captures_iter(code).flat_map(|found| {
        let (_, [names, module]) = found.extract();
        let bindings =
            names.split([',', '{', '}']).filter_map(|binding| binding.split_whitespace().last());
        bindings.map(move |name| (name, module))
    })
}
