//! Operations on an object's keys: `keyof`, `T[K]`, `Pick`, `Omit` and `Exclude`.

use rustc_hash::FxHashSet;

use super::*;
use crate::{
    syntax::{DeclKind, Keyword, TypeKind},
    workspace::Origin,
};

impl<'a> Evaluator<'a> {
    /// The member name that a literal type stands for.
    pub(crate) fn key_name(&self, key: Type<'a>) -> Option<&'a str> {
        match key {
            Type::Str(text) => Some(text),
            Type::Num(number) => Some(self.text(number.to_string())),
            Type::EnumMember(member) => self.key_name(member.value),
            _ => None,
        }
    }

    pub(super) fn keys_of(&self, of: Type<'a>) -> Type<'a> {
        if of.is(Keyword::Any) {
            return self.union([Type::STRING, Type::NUMBER, Type::Keyword(Keyword::Symbol)]);
        }
        let object = self.common(of);
        let names = object.members.iter().map(|member| {
            if member.numeric {
                member.name.parse().map_or(Type::NUMBER, Type::Num)
            } else {
                Type::Str(member.name)
            }
        });
        let open =
            object.indexes.iter().map(|(key, _)| *key).chain(object.doms.iter().map(Type::DomKeys));
        self.union(
            names.chain(open).chain(object.gaps.iter().map(|reason| Type::Unresolved(reason))),
        )
    }

    /// A member, be it one of the DOM's attributes.
    pub(crate) fn find_member(&self, object: &Object<'a>, name: &str) -> Option<Member<'a>> {
        self.own_member(object, name)
            .or_else(|| object.doms.iter().find_map(|dom| self.dom_member(dom, name)))
    }

    pub(super) fn own_member(&self, object: &Object<'a>, name: &str) -> Option<Member<'a>> {
        const FEW: usize = 32;
        if object.members.len() <= FEW {
            return object.member(name).copied();
        }
        let mut tables = self.tables.borrow_mut();
        let table = tables.entry(std::ptr::from_ref(object.members));
        table
            .or_insert_with(|| object.members.iter().rev().map(|it| (it.name, it)).collect())
            .get(name)
            .map(|it| **it)
    }

    /// An attribute as React's own types declare it, if they are installed.
    pub(super) fn dom_member(&self, dom: &Dom<'a>, name: &str) -> Option<Member<'a>> {
        if dom.omitted.contains(&name) {
            return None;
        }
        let react = self.link(self.home.get()?, "react")?;
        let attributes = match (dom.interface, dom.element) {
            ("", "") => self.instantiate(self.export(react, "HTMLAttributes", Space::Type)?, &[]),
            ("", element) => {
                let elements = self.member(
                    self.export(react, "JSX", Space::Container)?,
                    "IntrinsicElements",
                    Space::Type,
                );
                self.force(self.property(self.instantiate(elements, &[]), element)?)
            }
            (interface, _) => self.instantiate(self.export(react, interface, Space::Type)?, &[]),
        };
        self.common(attributes).member(name).copied()
    }

    /// React's `CSSProperties` is a megabyte of types, read only when one of its members is wanted.
    fn spelt_out(&self, of: Type<'a>) -> Type<'a> {
        let Type::Opaque(name, _) = of else { return of };
        self.real_css(name).map_or(of, |real| self.instantiate(real, &[]))
    }

    /// The member in `Object["key"]`, where a package's interface declares it. This spares building
    /// the whole of one like `CSSProperties`, with its thousand members, for each story file.
    pub(crate) fn package_member(
        &self,
        object: &'a TypeNode,
        scope: Scope<'a>,
        name: &'a str,
    ) -> Option<Member<'a>> {
        let TypeKind::Reference(reference) = &object.kind else { return None };
        let declared = match self.resolve(reference, scope).declared()? {
            stand_in if stand_in.scope.module.origin == Origin::Prelude => {
                self.real_css(stand_in.name())?.declared()?
            }
            declared => declared,
        };
        let args = self.lazies(&reference.args, scope);
        let search = |decl: &'a Decl| match &decl.kind {
            DeclKind::Alias { params, body } => {
                self.package_member(body, self.apply(params, args, declared.scope), name)
            }
            DeclKind::Interface(interface) if declared.scope.module.origin == Origin::Installed => {
                let scope = self.apply(&interface.params, args, declared.scope);
                match interface.shape.fields.iter().find(|field| field.name == name) {
                    Some(field) => self.field(field, scope),
                    None => interface
                        .extends
                        .iter()
                        .find_map(|base| self.package_member(base, scope, name)),
                }
            }
            _ => None,
        };
        self.bounded(|| declared.decls.iter().find_map(search))?
    }

    fn real_css(&self, name: &'a str) -> Option<Symbol<'a>> {
        let home = self.home.get().filter(|_| name == "CSSProperties")?;
        self.export(self.link(home, "react")?, name, Space::Type)
    }

    /// The declared type of a member that every branch has.
    pub(crate) fn property(&self, of: Type<'a>, name: &str) -> Option<Lazy<'a>> {
        let each = of.members().iter().filter(|it| !it.is_nullish()).map(|branch| match branch {
            Type::Object(object) => self.find_member(object, name).map(|member| member.value),
            Type::Opaque(..) => {
                self.common(self.spelt_out(*branch)).member(name).map(|member| member.value)
            }
            Type::Tuple(items) => items.get(name.parse::<usize>().ok()?).copied(),
            _ => None,
        });
        each.collect::<Option<Vec<_>>>()
            .filter(|each| !each.is_empty())
            .map(|each| self.either(&each))
    }

    pub(crate) fn index(&self, of: Type<'a>, keys: Type<'a>) -> Type<'a> {
        let branches = of.members().iter().filter(|it| !it.is_nullish());
        self.union(
            branches.flat_map(|branch| {
                keys.members().iter().map(|key| self.index_single(*branch, *key))
            }),
        )
    }

    fn index_single(&self, of: Type<'a>, key: Type<'a>) -> Type<'a> {
        let name = self.key_name(key);
        match (of, name) {
            (Type::Unresolved(_) | Type::Keyword(Keyword::Any), _) => return of,
            _ if matches!(key, Type::Unresolved(_)) => return key,
            (Type::Tuple(items), Some("length")) => return Type::Num(items.len() as f64),
            (Type::Array(_), Some("length")) => return Type::NUMBER,
            (Type::Array(element), _) if self.assignable(key, Type::NUMBER) => {
                return self.force(element);
            }
            (Type::Tuple(items), None) => {
                return self.union(items.iter().map(|item| self.force(item)));
            }
            (Type::Opaque(..), Some(name)) if let Some(member) = self.property(of, name) => {
                return self.force(member);
            }
            (Type::Tuple(_), Some(name)) => {
                return self.property(of, name).map_or(Type::UNDEFINED, |item| self.force(item));
            }
            _ => {}
        }
        let object = self.common(of);
        if let Some(member) = name.and_then(|name| self.find_member(&object, name)) {
            return self.read(member);
        }
        match (object.indexes, object.gaps) {
            ([(_, value), ..], _) => self.force(value),
            (_, [reason, ..]) => Type::Unresolved(reason),
            _ if name.is_none() && object.doms.is_empty() => {
                self.union(object.members.iter().map(|it| self.force(it.value)))
            }
            _ => {
                self.unresolved(format!("the member `{}` cannot be found", name.unwrap_or("[key]")))
            }
        }
    }

    /// What reading a member gives.
    pub(super) fn read(&self, member: Member<'a>) -> Type<'a> {
        let value = self.force(member.value);
        if member.optional { self.union([value, Type::UNDEFINED]) } else { value }
    }

    fn key_names(&self, keys: Type<'a>) -> Vec<&'a str> {
        keys.members().iter().filter_map(|key| self.key_name(*key)).collect()
    }

    fn without(&self, dom: &Dom<'a>, keys: Type<'a>) -> Option<Dom<'a>> {
        let covers = |key: &Type| match key {
            Type::DomKeys(other) => {
                (other.element, other.interface) == (dom.element, dom.interface)
                    && other.omitted.is_empty()
            }
            other => other.is(Keyword::String),
        };
        let omitted = dom.omitted.iter().copied().chain(self.key_names(keys));
        (!keys.members().iter().any(covers)).then(|| Dom { omitted: self.slice(omitted), ..*dom })
    }

    pub(super) fn omit(&self, from: Type<'a>, keys: Type<'a>) -> Type<'a> {
        let object = self.common(from);
        let names: FxHashSet<_> = self.key_names(keys).into_iter().collect();
        let (unknown, patterns): (Vec<Type>, Vec<Type>) = keys
            .members()
            .iter()
            .filter(|key| !key.is_literal())
            .partition(|key| matches!(key, Type::Unresolved(_)));
        let is_omitted = |name: &'a str| {
            names.contains(name) || patterns.iter().any(|it| self.assignable(Type::Str(name), *it))
        };
        let gaps = object.gaps.iter().chain(unknown.iter().flat_map(|key| self.common(*key).gaps));
        self.object(Object {
            members: self
                .slice(object.members.iter().filter(|member| !is_omitted(member.name)).copied()),
            indexes: object.indexes,
            doms: self.slice(object.doms.iter().filter_map(|dom| self.without(dom, keys))),
            gaps: self.slice(gaps.copied()),
            ..Object::default()
        })
    }

    pub(super) fn pick(&self, from: Type<'a>, keys: Type<'a>) -> Type<'a> {
        let object = self.common(self.spelt_out(from));
        let (mut members, mut indexes, mut doms, mut gaps) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let is_open =
            !(object.gaps.is_empty() && object.doms.is_empty() && object.indexes.is_empty());
        for &key in keys.members() {
            match (self.key_name(key), key) {
                (Some(name), _) => members.extend(self.find_member(&object, name).or_else(|| {
                    gaps.extend(object.gaps);
                    let value = self.ready(self.index_single(from, key));
                    let unseen = Member::new(
                        name,
                        value,
                        self.workspace.standard_library(),
                        Default::default(),
                    );
                    is_open.then_some(Member { optional: true, ..unseen })
                })),
                (None, Type::DomKeys(dom)) => doms.push(*dom),
                (None, Type::Unresolved(reason)) => gaps.push(reason),
                (None, _) => indexes.extend(object.indexes),
            }
        }
        self.object_of(members, indexes, doms, gaps)
    }

    pub(super) fn exclude(&self, from: Type<'a>, unwanted: Type<'a>) -> Type<'a> {
        let known = self.union(
            unwanted.members().iter().copied().filter(|it| !matches!(it, Type::Unresolved(_))),
        );
        let (literals, others) = known.split_literals();
        let others = self.union(others);
        self.union(from.members().iter().filter_map(|&member| match member {
            Type::DomKeys(dom) => {
                self.without(dom, known).map(|dom| Type::DomKeys(self.arena.alloc(dom)))
            }
            Type::Unresolved(_) | Type::Keyword(Keyword::Any) | Type::Hole(_) => Some(member),
            _ if let Some(key) = member.literal_key() => {
                (!literals.contains(&key) && !self.assignable(member, others)).then_some(member)
            }
            _ => (!self.assignable(member, known)).then_some(member),
        }))
    }
}
