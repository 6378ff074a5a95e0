//! Unions and intersections.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::syntax::Keyword;

/// An intersection of unions with more branches than this is flattened into one object.
const MAX_BRANCHES: usize = 128;

impl<'a> Member<'a> {
    /// Takes the comment and default that it lacks from another declaration of the same member.
    pub(super) fn documented_by(self, other: Self) -> Self {
        // A prop that replaces a style prop seldom means the CSS property.
        let inherits = self.doc.is_empty() && !other.module.declares_style_props();
        Self {
            doc: if inherits { other.doc } else { self.doc },
            default: self.default.or(other.default),
            ..self
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn union(&self, types: impl IntoIterator<Item = Type<'a>>) -> Type<'a> {
        let (mut members, mut literals, mut others) =
            (Vec::new(), FxHashSet::default(), Vec::new());
        for whole in types {
            for &member in whole.members() {
                match member.literal_key() {
                    Some(key) => members.extend(literals.insert(key).then_some(member)),
                    None if others.iter().any(|known| member.same(*known)) => {}
                    None => {
                        others.push(member);
                        members.push(member);
                    }
                }
            }
        }
        match members[..] {
            [] => Type::NEVER,
            [only] => only,
            _ if members.iter().any(|member| member.is(Keyword::Any)) => Type::ANY,
            _ => Type::Union(self.slice(members)),
        }
    }

    pub(crate) fn intersect(&self, a: Type<'a>, b: Type<'a>) -> Type<'a> {
        let (left, right) = (a.members(), b.members());
        if let ([a], [b]) = (left, right) {
            return self.intersect_single(*a, *b);
        }
        let has_objects =
            |members: &[Type]| members.iter().any(|member| matches!(member, Type::Object(_)));
        if left.len() * right.len() > MAX_BRANCHES && has_objects(left) && has_objects(right) {
            return self
                .intersect_single(self.object(self.flatten(a)), self.object(self.flatten(b)));
        }
        let (literals, others) = b.split_literals();
        let pairs = left.iter().flat_map(|own| {
            let partners = match own.literal_key() {
                Some(key) if literals.contains(&key) => std::slice::from_ref(own),
                Some(_) => &others,
                None => right,
            };
            partners.iter().map(|other| (*own, *other))
        });
        let pairs = pairs.filter(|(a, b)| !self.contradict(*a, *b));
        self.union(pairs.map(|(a, b)| self.intersect_single(a, b)))
    }

    /// Whether two objects need different values for one discriminant.
    fn contradict(&self, a: Type<'a>, b: Type<'a>) -> bool {
        let (Type::Object(a), Type::Object(b)) = (a, b) else { return false };
        a.members.iter().filter_map(|own| Some((*own, self.own_member(b, own.name)?))).any(
            |(own, other)| {
                let is_tag = |member: &Member<'a>| {
                    self.force(member.value)
                        .members()
                        .iter()
                        .all(|it| it.is_literal() || it.is_nullish())
                };
                !(own.optional && other.optional)
                    && is_tag(&own)
                    && is_tag(&other)
                    && self
                        .intersect(self.force(own.value), self.force(other.value))
                        .is(Keyword::Never)
            },
        )
    }

    fn intersect_single(&self, a: Type<'a>, b: Type<'a>) -> Type<'a> {
        match (a, b) {
            (Type::Keyword(Keyword::Unknown), other) | (other, Type::Keyword(Keyword::Unknown)) => {
                other
            }
            (hole @ Type::Hole(_), _) | (_, hole @ Type::Hole(_)) => hole,
            _ if a.same(b) => a,
            (Type::Object(object), other) | (other, Type::Object(object))
                if !is_object_like(other) =>
            {
                match other {
                    _ if other.is_nullish() => Type::NEVER,
                    Type::Keyword(Keyword::String) if object.members.is_empty() => {
                        Type::Template(self.slice([Type::STRING]))
                    }
                    _ => other,
                }
            }
            (Type::Object(_), _)
            | (_, Type::Object(_))
            | (Type::Unresolved(_), Type::Unresolved(_)) => {
                self.object(self.merge(self.common(a), self.common(b), |a, b| {
                    // The project's own declaration says more than a library's.
                    let (first, second) =
                        if b.module.origin < a.module.origin { (b, a) } else { (a, b) };
                    let value = if std::ptr::eq(a.value, b.value) {
                        a.value
                    } else {
                        self.thunk(Source::Both(first.value, second.value))
                    };
                    Member {
                        value,
                        optional: a.optional && b.optional,
                        ..first.documented_by(second)
                    }
                }))
            }
            (unknown @ Type::Unresolved(_), _) | (_, unknown @ Type::Unresolved(_)) => unknown,
            _ if a.is(Keyword::Any) || b.is(Keyword::Any) => Type::ANY,
            _ if self.assignable(a, b) => a,
            _ if self.assignable(b, a) => b,
            (Type::Opaque(..), other) | (other, Type::Opaque(..)) => other,
            _ => Type::NEVER,
        }
    }

    pub(super) fn merge(
        &self,
        a: Object<'a>,
        b: Object<'a>,
        clash: impl Fn(Member<'a>, Member<'a>) -> Member<'a>,
    ) -> Object<'a> {
        let members = if a.members.is_empty() || b.members.is_empty() {
            self.join(a.members, b.members)
        } else {
            let mut members = a.members.to_vec();
            let places: FxHashMap<_, _> =
                members.iter().enumerate().map(|(at, member)| (member.name, at)).collect();
            for &member in b.members {
                match places.get(member.name) {
                    Some(&at) => members[at] = clash(members[at], member),
                    None => members.push(member),
                }
            }
            self.slice(members)
        };
        Object {
            members,
            indexes: self.join(a.indexes, b.indexes),
            calls: self.join(a.calls, b.calls),
            doms: self.join(a.doms, b.doms),
            gaps: self.join(a.gaps, b.gaps),
            origin: None,
        }
    }

    fn join<T: Copy>(&self, a: &'a [T], b: &'a [T]) -> &'a [T] {
        // Diamonds of interfaces would otherwise double these lists at each level.
        const MAX_JOINED: usize = 256;
        match (a, b) {
            ([], only) | (only, []) => only,
            _ => self.slice(a.iter().chain(b).copied().take(MAX_JOINED)),
        }
    }

    /// A type as an object. Of a union, that is what all its members have.
    pub(crate) fn common(&self, of: Type<'a>) -> Object<'a> {
        let gap = |reason: &'a str| Object { gaps: self.slice([reason]), ..Object::default() };
        match of {
            Type::Object(object) => *object,
            Type::Unresolved(reason) => gap(reason),
            Type::Opaque(name, _) => {
                gap(self.text(format!("the members of `{name}` are not known")))
            }
            Type::Keyword(Keyword::Any) => Object {
                indexes: self.slice([(Type::STRING, self.ready(Type::ANY))]),
                ..Object::default()
            },
            Type::Union(_) => {
                let (flat, branches) = (self.flatten(of), self.branches(of));
                let may_have = |branch: &Object<'a>, name| {
                    !branch.gaps.is_empty()
                        || !branch.indexes.is_empty()
                        || self.find_member(branch, name).is_some()
                };
                let shared = flat
                    .members
                    .iter()
                    .filter(|member| branches.iter().all(|branch| may_have(branch, member.name)));
                Object { members: self.slice(shared.copied()), ..flat }
            }
            _ => Object::default(),
        }
    }

    /// The objects that a union chooses between.
    pub(crate) fn branches(&self, of: Type<'a>) -> Vec<Object<'a>> {
        of.members()
            .iter()
            .filter(|member| !member.is_nullish())
            .map(|member| self.common(*member))
            .collect()
    }

    /// One object with the members of every branch, required where all of them require it.
    pub(crate) fn flatten(&self, of: Type<'a>) -> Object<'a> {
        let branches = self.branches(of);
        if let [only] = branches[..] {
            return only;
        }
        let mut by_name = indexmap::IndexMap::<&str, Vec<Member>>::new();
        for member in branches.iter().flat_map(|branch| branch.members) {
            by_name.entry(member.name).or_default().push(*member);
        }
        let members = by_name.into_values().map(|each| {
            let values = each
                .iter()
                .map(|it| it.value)
                .unique_by(|it| std::ptr::from_ref(*it))
                .collect_vec();
            let optional = each.len() < branches.len() || each.iter().any(|it| it.optional);
            // A branch that forbids a member seldom describes it.
            let is_forbidden = |it: &Member<'a>| {
                values.len() > 1 && self.force(it.value).members().iter().all(|it| it.is_nullish())
            };
            let ranked =
                each.iter().copied().sorted_by_key(|it| (it.module.origin, is_forbidden(it)));
            Member {
                value: self.either(&values),
                optional,
                ..ranked.reduce(Member::documented_by).unwrap_or(each[0])
            }
        });
        let rest = branches.iter().map(|branch| Object { members: &[], ..*branch });
        Object {
            members: self.slice(members),
            ..rest.reduce(|a, b| self.merge(a, b, |a, _| a)).unwrap_or_default()
        }
    }
}

fn is_object_like(other: Type) -> bool {
    matches!(
        other,
        Type::Object(_)
            | Type::Unresolved(_)
            | Type::Opaque(..)
            | Type::Keyword(Keyword::Any | Keyword::Object)
    )
}
