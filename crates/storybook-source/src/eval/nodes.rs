//! Evaluates the syntax of types.

use std::cell::Cell;

use super::*;
use crate::syntax::{Conditional, Field, Keyword, Mapped, Reference, Shape, TypeKind};

/// A template literal with more combinations than this stays a pattern.
const MAX_COMBINATIONS: usize = 5000;

impl<'a> Evaluator<'a> {
    pub(crate) fn evaluate(&self, node: &'a TypeNode, scope: Scope<'a>) -> Type<'a> {
        self.bounded(|| self.evaluate_kind(&node.kind, scope)).unwrap_or(Type::TOO_COMPLEX)
    }

    fn evaluate_kind(&self, kind: &'a TypeKind, scope: Scope<'a>) -> Type<'a> {
        let each = |nodes: &'a [TypeNode]| nodes.iter().map(move |node| self.evaluate(node, scope));
        match kind {
            TypeKind::Keyword(keyword) => Type::Keyword(*keyword),
            TypeKind::Boolean => self.boolean(),
            TypeKind::Str(text) => Type::Str(text),
            TypeKind::Num(number) => Type::Num(*number),
            TypeKind::Bool(flag) => Type::Bool(*flag),
            TypeKind::Reference(reference) => self
                .instantiate(self.resolve(reference, scope), self.lazies(&reference.args, scope)),
            TypeKind::Query(reference) => self.query(reference, scope),
            TypeKind::Union(members) => self.union(each(members)),
            TypeKind::Intersection(parts) => {
                each(parts).reduce(|a, b| self.intersect(a, b)).unwrap_or(Type::ANY)
            }
            TypeKind::Array(element) => Type::Array(self.lazy(element, scope)),
            TypeKind::Tuple(elements) => {
                self.tuple(elements.iter().map(|element| match &element.kind {
                    TypeKind::Rest(list) => (self.lazy(list, scope), true),
                    _ => (self.lazy(element, scope), false),
                }))
            }
            TypeKind::Rest(list) => self.evaluate(list, scope),
            TypeKind::Shape(shape) => self.object(self.shape(shape, scope)),
            TypeKind::KeyOf(operand) => self.keys_of(self.evaluate(operand, scope)),
            TypeKind::Indexed(parts) => {
                let key = self.evaluate(&parts[1], scope);
                let member =
                    self.key_name(key).and_then(|name| self.package_member(&parts[0], scope, name));
                member.map_or_else(
                    || self.index(self.evaluate(&parts[0], scope), key),
                    |member| self.read(member),
                )
            }
            TypeKind::Conditional(node) => {
                self.distribute(&node.check, scope, |check, scope| self.branch(node, check, scope))
            }
            TypeKind::Mapped(node) => self.mapped(node, scope),
            TypeKind::Template(pieces) => self.template(each(pieces).collect()),
            TypeKind::Intrinsic => Type::ANY,
        }
    }

    pub(crate) fn boolean(&self) -> Type<'a> {
        Type::Union(self.slice([Type::Bool(true), Type::Bool(false)]))
    }

    pub(crate) fn lazies(&self, nodes: &'a [TypeNode], scope: Scope<'a>) -> &'a [Lazy<'a>] {
        self.arena.alloc_slice_fill_iter(nodes.iter().map(|node| self.lazy(node, scope)))
    }

    /// From elements, and whether each is spread.
    pub(super) fn tuple(&self, elements: impl Iterator<Item = (Lazy<'a>, bool)>) -> Type<'a> {
        let (mut items, mut spreads) = (Vec::new(), Vec::new());
        for (element, is_spread) in elements {
            match is_spread.then(|| self.force(element)) {
                None => items.push(element),
                Some(Type::Tuple(spread)) if items.len() < MAX_COMBINATIONS => items.extend(spread),
                Some(_) => {
                    spreads.push(items.len());
                    items.push(element);
                }
            }
        }
        match spreads[..] {
            [] => Type::Tuple(self.slice(items)),
            [at] if items.iter().any(|item| matches!(self.force(item), Type::Hole(_))) => {
                Type::Variadic(self.slice(items), at)
            }
            _ => {
                spreads.into_iter().for_each(|at| {
                    items[at] = self.ready(self.index(self.force(items[at]), Type::NUMBER))
                });
                Type::Array(self.either(&items))
            }
        }
    }

    pub(super) fn field(&self, field: &'a Field, scope: Scope<'a>) -> Option<Member<'a>> {
        let name = match &field.computed {
            Some(key) => self.key_name(self.type_of(key, scope, Literals::Keep))?,
            None => &field.name,
        };
        let member =
            Member::new(name, self.lazy(&field.annotation, scope), scope.module, field.doc);
        Some(Member { optional: field.optional, numeric: field.numeric, ..member })
    }

    pub(super) fn shape(&self, shape: &'a Shape, scope: Scope<'a>) -> Object<'a> {
        let members = shape.fields.iter().filter_map(|field| self.field(field, scope));
        Object {
            members: self.slice(members),
            indexes: self.slice(
                shape
                    .indexes
                    .iter()
                    .map(|[key, value]| (self.evaluate(key, scope), self.lazy(value, scope))),
            ),
            calls: self.slice(shape.calls.iter().map(|function| Signature { function, scope })),
            ..Object::default()
        }
    }

    fn query(&self, reference: &'a Reference, scope: Scope<'a>) -> Type<'a> {
        let (start, path) = match &reference.specifier {
            Some(specifier) => {
                (Symbol::Namespace { from: scope.module, specifier }, &reference.path[..])
            }
            None => (self.lookup(scope, &reference.path[0], Space::Value), &reference.path[1..]),
        };
        self.type_of_symbol(path.iter().fold(start, |owner, key| self.value_member(owner, key)))
    }

    /// Runs `each` per member of a union that a bare type parameter stands for, or else once.
    fn distribute(
        &self,
        node: &'a TypeNode,
        scope: Scope<'a>,
        each: impl Fn(Lazy<'a>, Scope<'a>) -> Type<'a>,
    ) -> Type<'a> {
        if let TypeKind::Reference(reference) = &node.kind
            && let [name] = &reference.path[..]
            && let Symbol::Bound(bound) = self.resolve(reference, scope)
            && let whole = self.force(bound)
            && whole.members().len() != 1
        {
            return self.union(whole.members().iter().map(|member| {
                let member = self.ready(*member);
                each(member, self.bind(scope, Space::Type, name, member))
            }));
        }
        each(self.lazy(node, scope), scope)
    }

    fn branch(&self, node: &'a Conditional, check: Lazy<'a>, scope: Scope<'a>) -> Type<'a> {
        let (pattern_scope, holes) = self.with_holes(&node.infers, scope, true);
        let extends = self.lazy(&node.extends, pattern_scope);
        if let unknown @ Type::Unresolved(_) = self.force(extends) {
            return unknown;
        }
        let takes_anything = matches!(
            self.force(extends),
            Type::Keyword(Keyword::Any | Keyword::Unknown) | Type::Hole(_)
        );
        if !takes_anything
            && let unknown @ (Type::Unresolved(_) | Type::Hole(_)) = self.force(check)
        {
            return if matches!(unknown, Type::Hole(_)) { Type::ANY } else { unknown };
        }
        let outer = self.unknown_source.take();
        let fits = self.relate(check, extends);
        let unknown = self.unknown_source.replace(outer);
        if !fits {
            return self.evaluate(&node.otherwise, scope);
        }
        let is_any = !takes_anything && self.force(check).is(Keyword::Any);
        if let (Some(unknown), []) = (unknown, &holes[..])
            && matches!(self.force(check), Type::Tuple(_))
        {
            return unknown;
        }
        let mut inner = scope;
        for (param, hole) in node.infers.iter().zip(holes) {
            let found = hole.found.get().unwrap_or_else(|| {
                self.ready(unknown.unwrap_or(if is_any {
                    Type::ANY
                } else {
                    Type::Keyword(Keyword::Unknown)
                }))
            });
            if param
                .constraint
                .as_ref()
                .is_some_and(|constraint| !self.relate(found, self.lazy(constraint, scope)))
            {
                return self.evaluate(&node.otherwise, scope);
            }
            inner = self.bind(inner, Space::Type, &param.name, found);
        }
        let then = self.evaluate(&node.then, inner);
        if is_any { self.union([then, self.evaluate(&node.otherwise, scope)]) } else { then }
    }

    /// A scope in which these parameters are to be inferred, and where each one's type arrives.
    pub(super) fn with_holes(
        &self,
        params: &'a [TypeParam],
        mut scope: Scope<'a>,
        gathers: bool,
    ) -> (Scope<'a>, Vec<&'a Hole<'a>>) {
        let holes: Vec<&Hole> = params
            .iter()
            .map(|_| &*self.arena.alloc(Hole { found: Cell::new(None), gathers }))
            .collect();
        for (param, hole) in params.iter().zip(&holes) {
            scope = self.bind(scope, Space::Type, &param.name, self.ready(Type::Hole(hole)));
        }
        (scope, holes)
    }

    fn mapped(&self, node: &'a Mapped, scope: Scope<'a>) -> Type<'a> {
        let element = |key, scope| {
            self.lazy(&node.value, self.bind(scope, Space::Type, &node.key, self.ready(key)))
        };
        if let TypeKind::KeyOf(operand) = &node.keys.kind {
            return self.distribute(operand, scope, |source, scope| match self.force(source) {
                source @ (Type::Object(_) | Type::Union(_)) => {
                    self.map_keys(node, self.keys_of(source), self.common(source), scope)
                }
                Type::Hole(_) => Type::ANY,
                Type::Tuple(items) => Type::Tuple(
                    self.slice((0..items.len()).map(|at| element(Type::Num(at as f64), scope))),
                ),
                Type::Array(_) => Type::Array(element(Type::NUMBER, scope)),
                unchanged => unchanged,
            });
        }
        // As in `Pick`, a value of `T[Key]` brings its member's comment and `?` along.
        let source = match &node.value.kind {
            TypeKind::Indexed(parts) if scope.module.slice(parts[1].span) == node.key => {
                self.common(self.evaluate(&parts[0], scope))
            }
            _ => Object::default(),
        };
        self.map_keys(node, self.evaluate(&node.keys, scope), source, scope)
    }

    fn map_keys(
        &self,
        node: &'a Mapped,
        keys: Type<'a>,
        source: Object<'a>,
        scope: Scope<'a>,
    ) -> Type<'a> {
        let (mut members, mut indexes, mut doms, mut gaps) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &key in keys.members() {
            if let Type::DomKeys(dom) = key {
                doms.push(*dom);
                continue;
            }
            let inner = self.bind(scope, Space::Type, &node.key, self.ready(key));
            let value = match self.lazy(&node.value, inner) {
                value if node.optional == Some(false) => self.thunk(Source::Defined(value)),
                value => value,
            };
            let original = self.key_name(key).and_then(|name| self.find_member(&source, name));
            let renamed = node.rename.as_ref().map_or(key, |rename| self.evaluate(rename, inner));
            for &key in renamed.members() {
                match (self.key_name(key), key) {
                    (Some(name), _) => {
                        let original = original.unwrap_or(Member::new(
                            name,
                            value,
                            scope.module,
                            Default::default(),
                        ));
                        members.push(Member {
                            name,
                            value,
                            numeric: matches!(key, Type::Num(_)),
                            optional: node.optional.unwrap_or(original.optional),
                            ..original
                        });
                    }
                    (None, Type::Unresolved(reason)) => gaps.push(reason),
                    (None, _) => indexes.push((key, value)),
                }
            }
        }
        self.object_of(members, indexes, doms, gaps)
    }

    pub(super) fn template(&self, pieces: Vec<Type<'a>>) -> Type<'a> {
        let mut combinations: Vec<Vec<Type>> = vec![Vec::new()];
        for piece in &pieces {
            if combinations.len() * piece.members().len() > MAX_COMBINATIONS {
                return Type::Template(self.slice([Type::STRING]));
            }
            let longer = combinations
                .iter()
                .flat_map(|start| piece.members().iter().map(|next| self.append(start, *next)));
            combinations = longer.collect();
        }
        self.union(combinations.into_iter().map(|pieces| {
            match pieces[..] {
                [only @ Type::Str(_)] => only,
                _ => pieces
                    .iter()
                    .copied()
                    .find(|it| matches!(it, Type::Unresolved(_)))
                    .unwrap_or(Type::Template(self.slice(pieces))),
            }
        }))
    }

    fn append(&self, pieces: &[Type<'a>], next: Type<'a>) -> Vec<Type<'a>> {
        const MAX_LENGTH: usize = 1000;
        let mut pieces = pieces.to_vec();
        let text = match next {
            Type::Bool(flag) => Some(if flag { "true" } else { "false" }),
            _ => self.key_name(next),
        };
        match (pieces.last_mut(), text, next) {
            (Some(Type::Str(last)), Some(text), _) if last.len() < MAX_LENGTH => {
                *last = self.text(format!("{last}{text}"))
            }
            (_, Some(text), _) => pieces.push(Type::Str(text)),
            (_, None, Type::Template(_) | Type::DomKeys(_)) => pieces.push(Type::STRING),
            (_, None, _) => pieces.push(next),
        }
        pieces
    }
}
