//! How much a check takes on. Anyone may send code, and the parser cannot be interrupted.

use itertools::Itertools;

pub(super) const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_CODE_BYTES: usize = 100_000;
/// The parser may read the rest of the code again at each `<`.
const MAX_CODE_ANGLES: usize = 5000;
/// The parser reads some types twice, so each level of these may double its time.
const MAX_RETRIED_DEPTH: usize = 14;

/// The limit that some code is past.
pub(super) fn excess(code: &str) -> Option<String> {
    if code.len() > MAX_CODE_BYTES || code.matches('<').count() > MAX_CODE_ANGLES {
        let limit = format!("{} kB or {MAX_CODE_ANGLES} tags", MAX_CODE_BYTES / 1000);
        return Some(format!("The code is past the limit of {limit}; send it in parts"));
    }
    (type_argument_depth(code).max(pattern_depth(code)) > MAX_RETRIED_DEPTH).then(|| {
        format!("Type arguments or patterns are nested more than {MAX_RETRIED_DEPTH} deep")
    })
}

/// Each byte that is no white space, with the one before it.
fn pairs(code: &str) -> impl Iterator<Item = (u8, u8)> {
    code.bytes().filter(|byte| !byte.is_ascii_whitespace()).tuple_windows()
}

/// The most `<` in one expression that follow an operand and are not closed.
fn type_argument_depth(code: &str) -> usize {
    let depths = pairs(code).scan(0_usize, |depth, (before, byte)| {
        *depth = match byte {
            b'<' if before.is_ascii_alphanumeric() || b")]".contains(&before) => *depth + 1,
            b'>' => depth.saturating_sub(1),
            b';' | b'&' | b'|' => 0,
            _ => *depth,
        };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// The most open brackets that start as a parameter or a computed key does: `({`, `([`, `(a =`,
/// `(a:` or `{[`. Only through these can a type hold an expression, and that another type.
fn pattern_depth(code: &str) -> usize {
    let (mut open, mut depth, mut deepest) = (Vec::new(), 0, 0);
    let mut follows_parenthesis = false;
    for (before, byte) in pairs(code) {
        let is_name = before.is_ascii_alphanumeric() || b"_$".contains(&before);
        follows_parenthesis = before == b'(' || (follows_parenthesis && is_name);
        let is_pattern = follows_parenthesis || (before, byte) == (b'{', b'[');
        match (byte, open.last_mut()) {
            (b'(', _) => open.push(false),
            (b'{' | b'[', _) => {
                open.push(is_pattern);
                depth += usize::from(is_pattern);
            }
            (b'=' | b':', Some(counted @ false)) if follows_parenthesis => {
                *counted = true;
                depth += 1;
            }
            (b')' | b'}' | b']', _) => depth -= usize::from(open.pop() == Some(true)),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
