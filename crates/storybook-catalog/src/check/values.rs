//! Whether a value fits a prop's type.

use std::fmt;

use itertools::Itertools;
use serde_json::Value;

use crate::{
    Accepts, Api, Literal, Prop,
    accepts::union_members,
    text::{nearest, one_line, shorten},
};

/// How many aliases are followed for one value, which also ends a cycle.
const MAX_ALIASES: usize = 32;
const TYPE_BYTES: usize = 240;

/// A prop's value, as far as it is known without running anything.
#[derive(Debug, Clone, PartialEq)]
pub enum Given {
    /// A string, number or boolean.
    Literal(Literal),
    /// `null`.
    Null,
    /// `undefined`. It counts as written, and chooses no alternative.
    Undefined,
    /// A function that is written in place.
    Function,
    /// An array that is written in place.
    Array,
    /// An object that is written in place.
    Object,
    /// A JSX element.
    Element,
    /// Anything that is computed.
    Dynamic,
}

impl Given {
    /// A string literal.
    pub fn string(text: impl Into<String>) -> Self {
        Self::Literal(Literal::String(text.into()))
    }

    /// How an attribute's value of this sort starts in JSX.
    pub(super) fn opening(&self) -> String {
        match self {
            Self::Literal(text @ Literal::String(_)) => text.to_string(),
            Self::Literal(_) | Self::Null | Self::Undefined => format!("{{{self}}}"),
            Self::Function => "{(".to_owned(),
            Self::Array => "{[".to_owned(),
            Self::Object => "{{".to_owned(),
            Self::Element => "{<".to_owned(),
            Self::Dynamic => "{".to_owned(),
        }
    }

    /// A value for `prop` from JSON. JSON has no functions or elements, so a string stands in for
    /// them: `"() => save()"` or `"save"` for a function, `"<Icon />"` for an element.
    pub fn from_json(value: &Value, api: &Api, prop: &str) -> Self {
        let given = match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Literal(Literal::Boolean(*flag)),
            Value::Number(number) => {
                number.as_f64().map_or(Self::Dynamic, |n| Self::Literal(Literal::Number(n)))
            }
            Value::String(text) => Self::string(text),
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        };
        let declared = api.props.iter().find(|own| own.name == prop);
        let takes = |given| declared.is_some_and(|prop| fit(api, prop, &given) == Fit::Yes);
        let is_code = match value {
            Value::String(text) => {
                takes(Self::Function) || (text.starts_with('<') && takes(Self::Element))
            }
            Value::Object(_) => takes(Self::Element),
            _ => false,
        };
        if is_code && !takes(given.clone()) { Self::Dynamic } else { given }
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Literal(literal) => return f.write_str(&shorten(&literal.to_string(), 80)),
            Self::Null => "null",
            Self::Undefined => "undefined",
            Self::Function => "a function",
            Self::Array => "an array",
            Self::Object => "an object",
            Self::Element => "an element",
            Self::Dynamic => "a computed value",
        })
    }
}

/// Ordered so that a union fits as well as its best member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

pub(super) fn fit(api: &Api, prop: &Prop, given: &Given) -> Fit {
    match given {
        Given::Dynamic => Fit::Unknown,
        Given::Undefined => Fit::Yes,
        _ if api.from_controls => Fit::Unknown,
        // Without `strictNullChecks` this compiles, and it means "not given".
        Given::Null if !prop.required => Fit::Yes,
        _ => union_fit(api, &prop.type_text, given, &mut 0),
    }
}

fn union_fit(api: &Api, text: &str, given: &Given, followed: &mut usize) -> Fit {
    let members = union_members(text).into_iter();
    members.map(|member| member_fit(api, member, given, followed)).max().unwrap_or(Fit::Unknown)
}

fn member_fit(api: &Api, member: &str, given: &Given, followed: &mut usize) -> Fit {
    let accepts = Accepts::of(member);
    if !accepts.unknown {
        return Fit::from(match given {
            Given::Literal(literal) => {
                accepts.literals.contains(literal)
                    || match literal {
                        Literal::String(_) => accepts.string,
                        Literal::Number(_) => accepts.number,
                        Literal::Boolean(_) => accepts.boolean,
                    }
            }
            Given::Null => accepts.null,
            Given::Function => accepts.function,
            Given::Array => accepts.array,
            Given::Object | Given::Element | Given::Undefined | Given::Dynamic => false,
        });
    }
    // For a type that is no primitive, only a primitive is surely wrong.
    let structure = |own: Given| match given {
        _ if *given == own => Fit::Yes,
        Given::Literal(_) | Given::Null => Fit::No,
        _ => Fit::Unknown,
    };
    // react-docgen writes `React.ReactNode` as `ReactReactNode`.
    let name = member.split('<').next().unwrap_or(member).trim_start_matches("React.");
    let name = name.strip_prefix("React").filter(|rest| rest.starts_with("React")).unwrap_or(name);
    let named = api.types.iter().find(|named| named.name.split('<').next() == Some(name));
    match (name, named) {
        _ if member.ends_with(']') || member.contains(" extends ") || member.contains('&') => {
            Fit::Unknown
        }
        (_, Some(named)) if *followed < MAX_ALIASES => {
            *followed += 1;
            union_fit(api, &named.definition, given, followed)
        }
        ("any" | "unknown", _) if api.exhaustive => Fit::Yes,
        ("ReactNode", _) if matches!(given, Given::Function | Given::Object) => Fit::Unknown,
        ("ReactNode", _) => Fit::Yes,
        ("ReactElement" | "JSX.Element", _) => structure(Given::Element),
        ("CSSProperties" | "Record" | "object", _) => structure(Given::Object),
        ("Function" | "ComponentType" | "FC", _) => structure(Given::Function),
        _ if name.ends_with("EventHandler") => structure(Given::Function),
        // A string has a `length`, and everything fits `{}`.
        _ if member.starts_with('{')
            && member.contains(':')
            && !member.contains("length")
            && !member.contains("toString") =>
        {
            structure(Given::Object)
        }
        _ => Fit::Unknown,
    }
}

pub(super) fn shown_type(prop: &Prop) -> String {
    let members =
        union_members(&prop.type_text).into_iter().filter(|member| *member != "undefined");
    shorten(&one_line(&{ members }.join(" | ")), TYPE_BYTES).into_owned()
}

/// Why `given` does not fit, with the value that was probably meant.
pub(super) fn complaint(component: &str, prop: &Prop, given: &Given) -> String {
    let name = &prop.name;
    let accepts = prop.accepts();
    if accepts == Accepts::default() {
        return format!("`{component}` does not allow `{name}`. Remove it.");
    }
    let fits = |literal: &Literal| {
        union_fit(&Api::default(), &prop.type_text, &Given::Literal(literal.clone()), &mut 0)
            == Fit::Yes
    };
    let meant = match given {
        Given::Literal(Literal::String(text)) => {
            let unquoted =
                text.parse().map(Literal::Boolean).or(text.parse().map(Literal::Number)).ok();
            let near = || nearest(text, accepts.literals.clone(), Literal::to_string, 1).pop();
            unquoted.filter(fits).or_else(near)
        }
        Given::Literal(other) => Some(Literal::String(other.to_string())).filter(fits),
        _ => None,
    };
    let advice = match meant {
        Some(literal @ Literal::String(_)) => format!(" Did you mean `{name}={literal}`?"),
        Some(literal) => format!(" Did you mean `{name}={{{literal}}}`?"),
        None => String::new(),
    };
    format!("`{name}` of `{component}` takes {}, not {given}.{advice}", shown_type(prop))
}
