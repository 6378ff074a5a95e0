//! What types evaluate to. Everything lives in the evaluator's arena and is `Copy`.

use std::cell::Cell;

use itertools::{Either, Itertools};
use oxc_span::Span;
use rustc_hash::FxHashSet;

use super::{Scope, Symbol};
use crate::{
    syntax::{Expr, Function, Keyword, TypeNode, TypeParam},
    workspace::Module,
};

#[derive(Clone, Copy)]
pub(crate) enum Type<'a> {
    Keyword(Keyword),
    Str(&'a str),
    Num(f64),
    Bool(bool),
    EnumMember(&'a EnumMember<'a>),
    /// A template literal with a piece that has endless values; also `string & {}`.
    Template(&'a [Type<'a>]),
    Union(&'a [Type<'a>]),
    Array(Lazy<'a>),
    Tuple(&'a [Lazy<'a>]),
    Object(&'a Object<'a>),
    /// The names of a group of DOM attributes.
    DomKeys(&'a Dom<'a>),
    /// Known by its name alone, like `Date` or `ReactNode`.
    Opaque(&'a str, &'a [Lazy<'a>]),
    /// Could not be worked out, for this reason.
    Unresolved(&'a str),
    /// A type being inferred. It takes the type that it is compared with.
    Hole(&'a Hole<'a>),
    /// A pattern such as `[infer Head, ...infer Rest]`, and the place of its spread element.
    Variadic(&'a [Lazy<'a>], usize),
}

pub(crate) struct Hole<'a> {
    pub found: Cell<Option<Lazy<'a>>>,
    /// An `infer` gathers all that it meets; a call's type parameter keeps the first.
    pub gathers: bool,
}

/// The reason given for a parameter that has no annotation.
pub(crate) const UNTYPED: &str = "its props have no declared type";

impl<'a> Type<'a> {
    pub(crate) const ANY: Self = Self::Keyword(Keyword::Any);
    pub(crate) const NEVER: Self = Self::Keyword(Keyword::Never);
    pub(crate) const STRING: Self = Self::Keyword(Keyword::String);
    pub(crate) const NUMBER: Self = Self::Keyword(Keyword::Number);
    pub(crate) const UNDEFINED: Self = Self::Keyword(Keyword::Undefined);
    pub(super) const TOO_COMPLEX: Self =
        Self::Unresolved("a type is too deeply nested to evaluate");

    /// The members of a union; none for `never`, and the type itself for any other.
    pub(crate) fn members(&self) -> &[Type<'a>] {
        match self {
            Self::Union(members) => members,
            Self::Keyword(Keyword::Never) => &[],
            single => std::slice::from_ref(single),
        }
    }

    pub(crate) fn is(self, keyword: Keyword) -> bool {
        matches!(self, Self::Keyword(own) if own == keyword)
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self, Self::Str(_) | Self::Num(_) | Self::Bool(_) | Self::EnumMember(_))
    }

    /// What a string or number is looked up by. Unions of thousands of them are common.
    pub(super) fn literal_key(self) -> Option<LiteralKey<'a>> {
        match self {
            Self::Str(text) => Some(LiteralKey::Str(text)),
            Self::Num(number) => Some(LiteralKey::Num(number.to_bits())),
            _ => None,
        }
    }

    /// Its strings and numbers, and its other members.
    pub(super) fn split_literals(self) -> (FxHashSet<LiteralKey<'a>>, Vec<Type<'a>>) {
        self.members()
            .iter()
            .partition_map(|it| it.literal_key().map_or(Either::Right(*it), Either::Left))
    }

    pub(crate) fn is_nullish(self) -> bool {
        matches!(self, Self::Keyword(Keyword::Null | Keyword::Undefined | Keyword::Void))
    }

    pub(crate) fn is_primitive(self) -> bool {
        self.is_literal() || matches!(self, Self::Keyword(_) | Self::Template(_))
    }

    /// Identity, as far as it can be told without evaluating further.
    pub(crate) fn same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Keyword(a), Self::Keyword(b)) => a == b,
            (Self::Str(a), Self::Str(b)) | (Self::Unresolved(a), Self::Unresolved(b)) => a == b,
            (Self::Num(a), Self::Num(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::EnumMember(a), Self::EnumMember(b)) => (a.owner, a.name) == (b.owner, b.name),
            (Self::Object(a), Self::Object(b)) => std::ptr::eq(a, b),
            (Self::Opaque(a, []), Self::Opaque(b, [])) => a == b,
            _ => false,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum LiteralKey<'a> {
    Str(&'a str),
    Num(u64),
}

pub(crate) struct EnumMember<'a> {
    pub owner: &'a str,
    pub name: &'a str,
    pub value: Type<'a>,
}

/// An object or function type. Intersections of them are merged into one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Object<'a> {
    pub members: &'a [Member<'a>],
    /// Key and value of each index signature.
    pub indexes: &'a [(Type<'a>, Lazy<'a>)],
    pub calls: &'a [Signature<'a>],
    pub doms: &'a [Dom<'a>],
    /// Why members may be missing.
    pub gaps: &'a [&'a str],
    /// The declaration that it instantiates, and with what.
    pub origin: Option<(&'a Declared<'a>, &'a [Lazy<'a>])>,
}

impl<'a> Object<'a> {
    pub(crate) fn member(&self, name: &str) -> Option<&'a Member<'a>> {
        self.members.iter().find(|member| member.name == name)
    }
}

/// The declarations of one name.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub decls: &'a [crate::syntax::Decl],
    pub scope: Scope<'a>,
}

impl<'a> Declared<'a> {
    pub(crate) fn name(&self) -> &'a str {
        &self.decls[0].name
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.decls, other.decls)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub name: &'a str,
    pub value: Lazy<'a>,
    pub optional: bool,
    /// Its key was written as a number.
    pub numeric: bool,
    pub default: Option<Lazy<'a>>,
    /// The JSDoc comment.
    pub doc: &'a str,
    pub module: &'a Module,
    /// The interface or alias that declares it, if any.
    pub owner: &'a str,
}

impl<'a> Member<'a> {
    pub(crate) fn new(name: &'a str, value: Lazy<'a>, module: &'a Module, doc: Span) -> Self {
        Self {
            name,
            value,
            optional: false,
            numeric: false,
            default: None,
            doc: module.slice(doc),
            module,
            owner: "",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    pub function: &'a Function,
    pub scope: Scope<'a>,
}

/// The attributes of an element, not spelt out.
#[derive(Clone, Copy)]
pub(crate) struct Dom<'a> {
    /// Empty for any element.
    pub element: &'a str,
    /// React's interface for them, when they were named by that.
    pub interface: &'a str,
    pub omitted: &'a [&'a str],
}

/// A type that is evaluated when it is first needed, and that remembers how it was written.
pub(crate) type Lazy<'a> = &'a Thunk<'a>;

pub(crate) struct Thunk<'a> {
    pub source: Source<'a>,
    pub(super) state: Cell<State<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Ready(Type<'a>),
    Node(&'a TypeNode, Scope<'a>),
    Expr(&'a Expr, Scope<'a>, Literals),
    Value(Symbol<'a>),
    Both(Lazy<'a>, Lazy<'a>),
    Either(&'a [Lazy<'a>]),
    /// Without `undefined`, as `-?` leaves it.
    Defined(Lazy<'a>),
    /// A type parameter that the component's user chooses.
    Free(&'a TypeParam, Scope<'a>),
}

/// Whether the literals in an expression keep their values as types.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Literals {
    Keep,
    /// A `const`'s own value is kept, but not those in its objects and arrays.
    KeepOutermost,
    Widen,
}

#[derive(Clone, Copy)]
pub(super) enum State<'a> {
    Waiting,
    Running,
    Done { result: Type<'a>, generic: bool },
}
