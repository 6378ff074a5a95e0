//! Which values a prop's type text admits.

use std::fmt;

/// A literal member of a union.
#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    /// `"primary"`
    String(String),
    /// `2`
    Number(f64),
    /// `true`
    Boolean(bool),
}

impl fmt::Display for Literal {
    /// As code writes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::String(text) => write!(f, "{}", serde_json::Value::from(text.as_str())),
            Self::Number(number) => write!(f, "{number}"),
            Self::Boolean(flag) => write!(f, "{flag}"),
        }
    }
}

/// The members of a type's outermost union, sorted into kinds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Accepts {
    /// Literal members, in order.
    pub literals: Vec<Literal>,
    /// Any string.
    pub string: bool,
    /// Any number.
    pub number: bool,
    /// Either boolean.
    pub boolean: bool,
    /// `null`.
    pub null: bool,
    /// A function.
    pub function: bool,
    /// An array or tuple.
    pub array: bool,
    /// Some member is not understood, so any value may be right.
    pub unknown: bool,
}

impl Accepts {
    /// Reads TypeScript type text.
    pub fn of(type_text: &str) -> Self {
        let mut accepts = Self::default();
        for member in union_members(type_text) {
            accepts.add(member);
        }
        accepts
    }

    /// Whether the literals are all that it admits, `null` and `undefined` aside.
    pub fn is_closed(&self) -> bool {
        let open = self.string || self.number || self.boolean || self.function || self.array;
        !self.literals.is_empty() && !open && !self.unknown
    }

    fn add(&mut self, member: &str) {
        if let Some(literals) = extracted(member) {
            return self.literals.extend(literals);
        }
        match member {
            "undefined" | "never" => {}
            "null" => self.null = true,
            "string" | "string & {}" | "(string & {})" => self.string = true,
            "number" => self.number = true,
            "boolean" => self.boolean = true,
            "true" | "false" => self.literals.push(Literal::Boolean(member == "true")),
            _ => match literal(member) {
                Some(literal) => self.literals.push(literal),
                None if is_function(member) => self.function = true,
                None if is_array(member) => self.array = true,
                None => self.unknown = true,
            },
        }
    }
}

fn literal(text: &str) -> Option<Literal> {
    let first = text.chars().next()?;
    if first == '-' || first.is_ascii_digit() {
        return text.parse().ok().filter(|n: &f64| n.is_finite()).map(Literal::Number);
    }
    if first == '"' {
        return serde_json::from_str(text).ok().map(Literal::String);
    }
    let inner = text.strip_prefix('\'')?.strip_suffix('\'')?;
    (!inner.contains(['\'', '\\'])).then(|| Literal::String(inner.to_owned()))
}

/// The literals of `Extract<Size, "sm" | "md">`, which are the most that it can admit.
fn extracted(text: &str) -> Option<Vec<Literal>> {
    let arguments = text.strip_prefix("Extract<")?.strip_suffix('>')?;
    let (comma, _) = outermost(arguments).find(|&(_, c)| c == ',')?;
    union_members(&arguments[comma + 1..]).into_iter().map(literal).collect()
}

fn is_function(text: &str) -> bool {
    let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let has_arrow = |text: &str| outermost(text).any(|(at, _)| text[at..].starts_with("=>"));
    (text.starts_with(['(', '<']) && has_arrow(text))
        || bare.is_some_and(|bare| bare.starts_with(['(', '<']) && has_arrow(bare))
}

fn is_array(text: &str) -> bool {
    let plain = outermost(text).all(|(_, c)| c != '&' && c != '?');
    let generic = text.starts_with("Array<") || text.starts_with("ReadonlyArray<");
    plain && (text.ends_with("[]") || (generic && text.ends_with('>')))
}

/// Splits at each `|` outside brackets and strings. A function's return type stays whole.
pub(crate) fn union_members(text: &str) -> Vec<&str> {
    let text = text.trim().trim_start_matches('|');
    let mut members = Vec::new();
    let mut start = 0;
    for (at, character) in outermost(text) {
        if text[at..].starts_with("=>") {
            break;
        }
        // A conditional type's branches are not members of a union.
        if character == '?' {
            return vec![text];
        }
        if character == '|' {
            members.push(text[start..at].trim());
            start = at + 1;
        }
    }
    members.push(text[start..].trim());
    members
}

/// The characters that are in no bracket and no string.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote, mut previous) = (0_usize, None, ' ');
    text.char_indices().filter(move |&(_, character)| {
        let escaped = previous == '\\';
        let after_equals = previous == '=';
        previous = if escaped { ' ' } else { character };
        match (quote, character) {
            (Some(open), _) if open == character && !escaped => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(character),
            (None, '>') if after_equals => {}
            (None, '(' | '[' | '{' | '<') => depth += 1,
            (None, ')' | ']' | '}' | '>') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0,
        }
        false
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_unions_are_closed() {
        let accepts = Accepts::of(r#"| 'sm' | "a|b" | 2 | undefined"#);
        let shown: Vec<_> = accepts.literals.iter().map(ToString::to_string).collect();
        assert_eq!(shown, [r#""sm""#, r#""a|b""#, "2"]);
        assert!(accepts.is_closed());
    }

    #[test]
    fn extracting_literals_gives_those_literals() {
        assert_eq!(Accepts::of("Extract<Scale<A, B>, 'sm' | 2>"), Accepts::of("'sm' | 2"));
        assert!(Accepts::of("Extract<Size, 'sm' | Other>").unknown);
    }

    #[test]
    fn what_is_not_understood_stays_open() {
        for text in ["", "Size", "'a' | Size", "T extends 1 ? 'a' | 'b' : 'c'", "`${number}px`"] {
            assert!(Accepts::of(text).unknown, "{text}");
        }
        assert!(!Accepts::of("'a' | (string & {})").is_closed());
    }

    #[test]
    fn a_return_type_is_not_a_member() {
        let function = Accepts { function: true, ..Accepts::default() };
        assert_eq!(Accepts::of("(v: 'a' | 'b') => 'c' | 'd'"), function);
        assert_eq!(Accepts::of("(() => void) | undefined"), function);
        assert_eq!(Accepts::of("('a' | 'b')[]"), Accepts { array: true, ..Accepts::default() });
    }
}
