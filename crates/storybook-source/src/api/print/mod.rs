//! Types as text: choices spelt out, object types by name with their shapes listed beside.

mod evaluated;

use std::{cell::RefCell, sync::LazyLock};

use indexmap::IndexMap;
use itertools::Itertools;
use regex::{Captures, Regex};
use storybook_catalog::{NamedType, text::one_line};

use crate::{
    eval::{Declared, Evaluator, Lazy, Scope, Source, Space, Symbol, Type},
    syntax::{DeclKind, Reference, TypeKind, TypeNode, TypeParam},
    workspace::Origin,
};

const MAX_NAMED_TYPES: usize = 12;
/// Inside another type, an alias of more choices than this keeps its name.
const MAX_NESTED_CHOICES: usize = 8;
/// A package's type is shown only if it is this short.
const MAX_INSTALLED_DEFINITION: usize = 300;
/// Aliases and members followed for one prop.
const MAX_STEPS: u32 = 2000;

const CSS_WIDE: [&str; 6] = [
    "\"-moz-initial\"",
    "\"inherit\"",
    "\"initial\"",
    "\"revert\"",
    "\"revert-layer\"",
    "\"unset\"",
];

/// One member of a union, and whether it needs parentheses beside others.
type Choice = (String, bool);

pub(crate) struct Printer<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    named: RefCell<IndexMap<String, Declared<'a>>>,
    enums: RefCell<IndexMap<&'a str, IndexMap<&'a str, String>>>,
    free: RefCell<IndexMap<&'a str, (&'a TypeParam, Scope<'a>)>>,
    steps: std::cell::Cell<u32>,
}

impl<'e, 'a> Printer<'e, 'a> {
    pub(crate) fn new(evaluator: &'e Evaluator<'a>) -> Self {
        Self {
            evaluator,
            named: RefCell::default(),
            enums: RefCell::default(),
            free: RefCell::default(),
            steps: 0.into(),
        }
    }

    /// A prop's type, without the `undefined` that `?` already says.
    pub(crate) fn prop(&self, lazy: Lazy<'a>, optional: bool) -> String {
        self.steps.set(0);
        match (self.member_type(lazy, optional, 0), lazy.source) {
            // Props are forbidden with a plain `never`. A computed one may be the evaluator's doing.
            (text, Source::Node(node, scope))
                if text == "never"
                    && scope.module.origin != Origin::Prelude
                    && matches!(&node.kind, TypeKind::Reference(it) if !it.args.is_empty()) =>
            {
                self.source(node, scope, 0)
            }
            (text, _) => text,
        }
    }

    /// The type parameters that the printed types mention, and the shapes of the types they name.
    pub(crate) fn finish(self) -> (String, Vec<NamedType>) {
        let params = self
            .free
            .borrow()
            .values()
            .map(|(param, scope)| one_line(scope.module.slice(param.span)))
            .join(", ");
        // Printing a constraint notes the types that it names.
        for (param, scope) in self.free.take().into_values() {
            self.steps.set(0);
            if let Some(constraint) = &param.constraint {
                self.text(self.evaluator.lazy(constraint, scope), 1);
            }
        }
        let mut types = Vec::new();
        for at in 0..MAX_NAMED_TYPES {
            let Some((name, declared)) =
                self.named.borrow().get_index(at).map(|(name, it)| (name.clone(), *it))
            else {
                break;
            };
            self.steps.set(0);
            types.extend(self.definition(name, declared));
        }
        types.extend(self.enums.into_inner().into_iter().map(|(name, members)| NamedType {
            name: name.to_owned(),
            definition: format!(
                "enum {{ {} }}",
                members.iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
            ),
        }));
        (if params.is_empty() { params } else { format!("<{params}>") }, types)
    }

    fn definition(&self, name: String, declared: Declared<'a>) -> Option<NamedType> {
        let (params, body) = declared.decls.iter().find_map(|decl| match &decl.kind {
            DeclKind::Alias { params, body } => Some((params, Some(body))),
            DeclKind::Interface(interface) => Some((&interface.params, None)),
            _ => None,
        })?;
        let (scope, free) = self.evaluator.leave_free(params, declared.scope);
        let lazy = match body {
            Some(body) => self.evaluator.lazy(body, scope),
            None => self.evaluator.ready(
                self.evaluator.instantiate(Symbol::Declared(declared), self.evaluator.slice(free)),
            ),
        };
        let noted = self.named.borrow().len();
        let definition = self.text(lazy, 0);
        if declared.scope.module.origin == Origin::Installed {
            self.named.borrow_mut().truncate(noted);
            if definition.len() > MAX_INSTALLED_DEFINITION {
                return None;
            }
        }
        let name = if params.is_empty() {
            name
        } else {
            format!("{name}<{}>", params.iter().map(|it| &it.name).join(", "))
        };
        (definition != name).then_some(NamedType { name, definition })
    }

    fn member_type(&self, lazy: Lazy<'a>, optional: bool, nesting: u32) -> String {
        let mut choices = self.choices(lazy, nesting);
        choices.retain(|(text, _)| !optional || text != "undefined");
        join(choices).0
    }

    fn text(&self, lazy: Lazy<'a>, nesting: u32) -> String {
        join(self.choices(lazy, nesting)).0
    }

    /// Text that can stand before `[]` or beside `&`.
    fn operand(&self, lazy: Lazy<'a>, nesting: u32) -> String {
        parenthesized(join(self.choices(lazy, nesting)))
    }

    fn choices(&self, lazy: Lazy<'a>, nesting: u32) -> Vec<Choice> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_STEPS {
            return plain("unknown");
        }
        let evaluated = || self.evaluated(self.evaluator.force(lazy), nesting);
        match lazy.source {
            Source::Free(param, scope) => {
                self.free.borrow_mut().entry(&param.name).or_insert((param, scope));
                plain(&param.name)
            }
            Source::Either(each) => {
                each.iter().flat_map(|lazy| self.choices(lazy, nesting)).collect()
            }
            Source::Defined(whole) => self
                .choices(whole, nesting)
                .into_iter()
                .filter(|(it, _)| it != "undefined")
                .collect(),
            // The value would hold only the default of a type parameter, and not all that it may be.
            Source::Both(own, other) if self.evaluator.is_generic(lazy) => {
                let is_limited =
                    self.evaluator.is_generic(own) && !self.evaluator.is_generic(other);
                self.choices(if is_limited { other } else { own }, nesting)
            }
            Source::Both(own, _) if !is_simple(self.evaluator.force(lazy)) => {
                self.choices(own, nesting)
            }
            Source::Node(node, scope) => {
                self.written(lazy, node, scope, nesting).unwrap_or_else(evaluated)
            }
            _ => evaluated(),
        }
    }

    /// The text that follows from how a type is written, where that says more than its value.
    fn written(
        &self,
        lazy: Lazy<'a>,
        node: &'a TypeNode,
        scope: Scope<'a>,
        nesting: u32,
    ) -> Option<Vec<Choice>> {
        let evaluator = self.evaluator;
        match &node.kind {
            TypeKind::Union(members) => {
                return Some(
                    members
                        .iter()
                        .flat_map(|it| self.choices(evaluator.lazy(it, scope), nesting))
                        .collect(),
                );
            }
            TypeKind::Intersection(parts) if !is_simple(evaluator.force(lazy)) => {
                return Some(vec![(
                    parts
                        .iter()
                        .map(|it| self.operand(evaluator.lazy(it, scope), nesting + 1))
                        .join(" & "),
                    false,
                )]);
            }
            TypeKind::Reference(reference) => {
                return self.reference(lazy, reference, scope, nesting);
            }
            TypeKind::Indexed(parts) => {
                let key = evaluator.key_name(evaluator.evaluate(&parts[1], scope));
                let member = |key| {
                    let from_package =
                        evaluator.package_member(&parts[0], scope, key).map(|it| it.value);
                    from_package
                        .or_else(|| evaluator.property(evaluator.evaluate(&parts[0], scope), key))
                };
                if let Some(member) = key.and_then(member) {
                    return Some(self.choices(member, nesting));
                }
            }
            TypeKind::Array(_) | TypeKind::Shape(_) | TypeKind::Tuple(_) => return None,
            _ => {}
        }
        let is_unknown = |it: &Type| matches!(it, Type::Unresolved(_) | Type::DomKeys(_));
        let is_unsettled =
            evaluator.is_generic(lazy) || evaluator.force(lazy).members().iter().any(is_unknown);
        let is_loose = matches!(node.kind, TypeKind::Conditional(_) | TypeKind::KeyOf(_));
        (is_unsettled && scope.module.origin != Origin::Prelude)
            .then(|| vec![(self.source(node, scope, nesting), is_loose)])
    }

    /// A type as it is written, with type arguments in place of their parameters.
    pub(crate) fn source(&self, node: &'a TypeNode, scope: Scope<'a>, nesting: u32) -> String {
        static WORD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?s)/\*.*?\*/|//[^\n]*|"[^"]*"|'[^']*'|[A-Z][0-9A-Za-z_]*"#)
                .expect("the pattern is valid")
        });
        one_line(&WORD.replace_all(scope.module.slice(node.span), |found: &Captures| {
            let word = &found[0];
            match self.evaluator.lookup(scope, self.evaluator.text(word), Space::Type) {
                Symbol::Bound(bound) => self.operand(bound, nesting + 1),
                _ if word.starts_with('/') => String::new(),
                _ => word.to_owned(),
            }
        }))
    }

    fn reference(
        &self,
        lazy: Lazy<'a>,
        reference: &'a Reference,
        scope: Scope<'a>,
        nesting: u32,
    ) -> Option<Vec<Choice>> {
        let evaluator = self.evaluator;
        let args = evaluator.lazies(&reference.args, scope);
        let name = reference
            .path
            .iter()
            .skip(usize::from(reference.path.len() > 1 && reference.path[0] == "React"))
            .join(".");
        let declared = match evaluator.resolve(reference, scope) {
            Symbol::Bound(bound) => return Some(self.choices(bound, nesting)),
            Symbol::Declared(declared) => declared,
            _ => return Some(plain(self.applied(&name, args, nesting))),
        };
        let origin = declared.scope.module.origin;
        for decl in declared.decls {
            let DeclKind::Alias { params, body } = &decl.kind else {
                if matches!(decl.kind, DeclKind::Enum(_)) {
                    return None;
                }
                continue;
            };
            let whole = evaluator.force(lazy);
            let members = whole.members();
            let is_many = members.len() > MAX_NESTED_CHOICES;
            // Such as a CSS property's hundreds of keywords, which any string may replace.
            let is_catalogue = is_many
                && origin != Origin::Project
                && members.iter().any(|it| matches!(it, Type::Template(_)));
            if is_catalogue || (is_many && nesting > 0) {
                break;
            }
            let is_settled = !evaluator.is_generic(lazy);
            let has_choices =
                nesting == 0 && is_settled && members.iter().any(|it| it.is_literal());
            let is_private =
                scope.module.origin == Origin::Prelude && !matches!(&*decl.name, "ElementType");
            if (is_settled && is_simple(whole))
                || (origin == Origin::Prelude && (has_choices || is_private))
            {
                return None;
            }
            let is_thin = match &body.kind {
                TypeKind::Array(_) => origin == Origin::Prelude,
                TypeKind::Shape(shape) => {
                    origin == Origin::Project
                        && nesting == 0
                        && shape.fields.is_empty()
                        && shape.calls.len() == 1
                }
                _ => false,
            };
            if has_choices || is_thin {
                return Some(self.choices(
                    evaluator.lazy(body, evaluator.apply(params, args, declared.scope)),
                    nesting,
                ));
            }
            if origin == Origin::Prelude && decl.name == "NonNullable" && !args.is_empty() {
                let mut choices = self.choices(args[0], nesting);
                choices.retain(|(text, _)| text != "null" && text != "undefined");
                return Some(choices);
            }
        }
        let is_well_known =
            || declared.scope.module.path.iter().any(|part| part == "@types" || part == "csstype");
        if origin == Origin::Project || (origin == Origin::Installed && !is_well_known()) {
            self.named.borrow_mut().entry(name.clone()).or_insert(declared);
        }
        Some(plain(self.applied(&name, args, nesting)))
    }

    fn applied(&self, name: &str, args: &[Lazy<'a>], nesting: u32) -> String {
        if args.is_empty() {
            return name.to_owned();
        }
        format!("{name}<{}>", args.iter().map(|arg| self.text(arg, nesting + 1)).join(", "))
    }
}

fn is_simple(whole: Type) -> bool {
    whole.members().iter().all(|member| member.is_primitive())
}

fn plain(text: impl ToString) -> Vec<Choice> {
    vec![(text.to_string(), false)]
}

fn parenthesized((text, is_loose): Choice) -> String {
    if is_loose { format!("({text})") } else { text }
}

fn join(choices: Vec<Choice>) -> Choice {
    let has = |wanted: &str| choices.iter().any(|(text, _)| text == wanted);
    let is_boolean = has("boolean") || (has("true") && has("false"));
    // Every CSS property takes these, and beside `string` they say nothing.
    let is_css = has("string") && has(CSS_WIDE[0]);
    let telling = choices
        .into_iter()
        .filter(|(text, _)| text != "never" && !(is_css && CSS_WIDE.contains(&text.as_str())));
    let merged = telling.map(|(text, is_loose)| match text.as_str() {
        "true" | "false" if is_boolean => ("boolean".to_owned(), false),
        _ => (text, is_loose),
    });
    match merged.unique().exactly_one() {
        Ok(only) => only,
        Err(all) => match all.map(parenthesized).join(" | ") {
            none if none.is_empty() => ("never".to_owned(), false),
            text => (text, true),
        },
    }
}
