//! The part of a file's syntax that documentation needs. Unlike oxc's tree it is small, owned
//! and shareable between threads, so a file is parsed once and kept until it changes.

use indexmap::IndexMap;
use oxc_span::Span;
use rustc_hash::FxBuildHasher;

pub(crate) type Name = compact_str::CompactString;

/// The declarations of a file, a namespace or a function body.
#[derive(Default)]
pub(crate) struct Block {
    /// Sorted by name, then by position.
    pub decls: Vec<Decl>,
    pub destructurings: Vec<(Pattern, Expr)>,
    /// Assignments and, at the top level, calls that stand as statements.
    pub effects: Vec<Expr>,
    /// In source order.
    pub exports: IndexMap<Name, Export, FxBuildHasher>,
    /// The specifiers of `export * from`.
    pub stars: Vec<Name>,
}

impl Block {
    /// Without imports or exports, what a file declares is global.
    pub(crate) fn is_script(&self) -> bool {
        self.exports.is_empty() && self.imports().next().is_none()
    }

    /// Each import, with its local name.
    pub(crate) fn imports(&self) -> impl Iterator<Item = (&str, &Import)> {
        self.decls.iter().filter_map(|decl| Some((decl.name.as_str(), decl.import()?)))
    }

    /// The import that has this local name.
    pub(crate) fn import(&self, name: &str) -> Option<&Import> {
        self.named(name).iter().find_map(Decl::import)
    }

    /// Every declaration of `name`: overloads, merged interfaces, a type beside a value.
    pub(crate) fn named(&self, name: &str) -> &[Decl] {
        let rest = &self.decls[self.decls.partition_point(|decl| decl.name.as_str() < name)..];
        &rest[..rest.iter().take_while(|decl| decl.name == name).count()]
    }
}

/// The name under which `export = value` is kept.
pub(crate) const EXPORT_ASSIGNMENT: &str = "export=";

/// The name under which `declare global { ... }` is kept.
pub(crate) const GLOBAL_BLOCK: &str = "declare global";

pub(crate) struct Export {
    pub span: Span,
    pub type_only: bool,
    pub target: ExportTarget,
}

#[derive(PartialEq)]
pub(crate) enum ExportTarget {
    Local(Name),
    From(Import),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Import {
    pub specifier: Name,
    /// `None` for the whole namespace.
    pub name: Option<Name>,
    pub type_only: bool,
}

pub(crate) struct Decl {
    pub name: Name,
    /// The statement, without `export`.
    pub span: Span,
    /// The JSDoc comment; empty when there is none.
    pub doc: Span,
    pub kind: DeclKind,
}

impl Decl {
    fn import(&self) -> Option<&Import> {
        if let DeclKind::Import(import) = &self.kind { Some(import) } else { None }
    }
}

pub(crate) enum DeclKind {
    Import(Import),
    Variable {
        annotation: Option<Box<TypeNode>>,
        init: Option<Expr>,
    },
    /// Bound by the block's destructuring at `index`, to the property `key` if it is that simple.
    Destructured {
        index: usize,
        key: Option<Name>,
    },
    /// `name.key = value`
    Assigned {
        key: Name,
        value: Expr,
    },
    Function(Box<Function>),
    Class(Box<Class>),
    Interface(Box<Interface>),
    Alias {
        params: Box<[TypeParam]>,
        body: Box<TypeNode>,
    },
    Enum(Box<[(Name, Option<Expr>)]>),
    Namespace(Box<Block>),
}

pub(crate) struct Interface {
    pub params: Box<[TypeParam]>,
    pub extends: Box<[TypeNode]>,
    pub shape: Shape,
}

pub(crate) struct Class {
    pub instance: Interface,
    pub statics: Box<[Property]>,
}

pub(crate) struct TypeParam {
    pub name: Name,
    pub span: Span,
    /// `<const T>`
    pub is_const: bool,
    pub constraint: Option<TypeNode>,
    pub default: Option<TypeNode>,
}

pub(crate) struct TypeNode {
    pub span: Span,
    pub kind: TypeKind,
}

pub(crate) enum TypeKind {
    Keyword(Keyword),
    Boolean,
    Str(Name),
    Num(f64),
    Bool(bool),
    Reference(Box<Reference>),
    /// `typeof value`
    Query(Box<Reference>),
    Union(Box<[TypeNode]>),
    Intersection(Box<[TypeNode]>),
    Array(Box<TypeNode>),
    Tuple(Box<[TypeNode]>),
    /// `...T` in a tuple.
    Rest(Box<TypeNode>),
    /// An object or function type.
    Shape(Box<Shape>),
    KeyOf(Box<TypeNode>),
    Indexed(Box<[TypeNode; 2]>),
    Conditional(Box<Conditional>),
    Mapped(Box<Mapped>),
    /// A template literal's pieces, its text as `Str`.
    Template(Box<[TypeNode]>),
    /// Implemented by the evaluator, under the name of the alias.
    Intrinsic,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Keyword {
    Any,
    Unknown,
    Never,
    String,
    Number,
    BigInt,
    Symbol,
    Object,
    Null,
    Undefined,
    Void,
}

/// `A.B<C>` or `import("x").A.B<C>`.
pub(crate) struct Reference {
    pub specifier: Option<Name>,
    pub path: Box<[Name]>,
    pub args: Box<[TypeNode]>,
}

#[derive(Default)]
pub(crate) struct Shape {
    pub fields: Vec<Field>,
    pub calls: Vec<Function>,
    /// Key and value of each index signature.
    pub indexes: Vec<[TypeNode; 2]>,
}

pub(crate) struct Field {
    pub name: Name,
    pub optional: bool,
    /// The expression in `[KEY]: ...`, whose value is then the name.
    pub computed: Option<Box<Expr>>,
    /// Its key is written as a number.
    pub numeric: bool,
    pub doc: Span,
    pub annotation: TypeNode,
}

pub(crate) struct Conditional {
    pub check: TypeNode,
    pub extends: TypeNode,
    /// What `extends` declares with `infer`; there they stand as plain references.
    pub infers: Box<[TypeParam]>,
    pub then: TypeNode,
    pub otherwise: TypeNode,
}

pub(crate) struct Mapped {
    pub key: Name,
    pub keys: TypeNode,
    pub rename: Option<TypeNode>,
    pub value: TypeNode,
    /// `?` or `-?`.
    pub optional: Option<bool>,
}

pub(crate) struct Function {
    /// The parameter list.
    pub span: Span,
    /// The JSDoc comment of a call signature.
    pub doc: Span,
    pub type_params: Box<[TypeParam]>,
    pub params: Box<[Param]>,
    pub returns: Option<TypeNode>,
    pub constructs: bool,
    pub body: Option<Box<Body>>,
}

pub(crate) struct Body {
    pub span: Span,
    pub block: Block,
    /// What its last statement returns.
    pub result: Option<Expr>,
    /// The statements before that one; empty when it does nothing but return.
    pub steps: Span,
    /// Those statements only declare things, so `result` is all there is to know.
    pub is_plain: bool,
    pub is_async: bool,
    /// It is written as `name() {}`, so its code starts at the parameters.
    pub is_method: bool,
}

pub(crate) struct Param {
    pub span: Span,
    pub pattern: Pattern,
    pub annotation: Option<TypeNode>,
    pub default: Option<Box<Expr>>,
    pub optional: bool,
    pub rest: bool,
}

pub(crate) enum Pattern {
    Name(Binding),
    Object { fields: Box<[PatternField]>, rest: Option<Binding> },
    Other,
}

pub(crate) struct Binding {
    pub name: Name,
    pub span: Span,
}

pub(crate) struct PatternField {
    pub key: Name,
    /// `None` when the value is destructured further.
    pub binding: Option<Binding>,
    pub default: Option<Expr>,
}

pub(crate) struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

pub(crate) enum ExprKind {
    Str(Name),
    Num(f64),
    Bool(bool),
    Null,
    Regex,
    /// A template literal's pieces, its text as `Str`.
    Template(Box<[Expr]>),
    Identifier(Name),
    /// Object and key.
    Member(Box<[Expr; 2]>),
    Object(Box<[Property]>),
    Array(Box<[Expr]>),
    Spread(Box<Expr>),
    /// A call, a `new` or a tagged template.
    Call(Box<Call>),
    Function(Box<Function>),
    Class(Box<Class>),
    As(Box<Expr>, Box<TypeNode>),
    AsConst(Box<Expr>),
    Add(Box<[Expr; 2]>),
    /// `a === b`, or `a !== b` when the flag is off.
    Equals(Box<[Expr; 2]>, bool),
    /// `a || b` or `a ?? b`.
    Or(Box<[Expr; 2]>),
    /// Test, then, otherwise.
    Choice(Box<[Expr; 3]>),
    /// Target and value.
    Assign(Box<[Expr; 2]>),
    Jsx,
    Other,
}

pub(crate) struct Property {
    /// `None` for a spread.
    pub key: Option<Expr>,
    pub value: Expr,
    pub doc: Span,
}

pub(crate) struct Call {
    pub callee: Expr,
    pub type_args: Box<[TypeNode]>,
    pub args: Box<[Expr]>,
}

impl Keyword {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Unknown => "unknown",
            Self::Never => "never",
            Self::String => "string",
            Self::Number => "number",
            Self::BigInt => "bigint",
            Self::Symbol => "symbol",
            Self::Object => "object",
            Self::Null => "null",
            Self::Undefined => "undefined",
            Self::Void => "void",
        }
    }
}
