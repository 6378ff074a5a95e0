//! Whether one type fits another. Inference is the same walk: a hole in the target keeps what it
//! is compared with.

use super::*;
use crate::syntax::{Keyword, Param, TypeKind};

/// Types that agree this many members deep are taken to agree.
const MAX_NESTING: u32 = 5;

impl<'a> Evaluator<'a> {
    pub(super) fn relate(&self, source: Lazy<'a>, target: Lazy<'a>) -> bool {
        self.relate_at(source, target, 0)
    }

    pub(crate) fn assignable(&self, source: Type<'a>, target: Type<'a>) -> bool {
        self.fits(source, target, 0)
    }

    fn relate_at(&self, source: Lazy<'a>, target: Lazy<'a>, nesting: u32) -> bool {
        match self.force(target) {
            Type::Hole(hole) => {
                hole.offer(source, |known| self.either(&[known, source]));
                true
            }
            Type::Keyword(Keyword::Any | Keyword::Unknown) => true,
            target => nesting > MAX_NESTING || self.fits(self.force(source), target, nesting),
        }
    }

    fn fits(&self, source: Type<'a>, target: Type<'a>, nesting: u32) -> bool {
        let deeper = |source, target| self.relate_at(source, target, nesting + 1);
        match (source, target) {
            (_, Type::Hole(_)) => self.relate(self.ready(source), self.ready(target)),
            (Type::Keyword(Keyword::Never), _) => true,
            (_, Type::Keyword(Keyword::Never)) => false,
            (Type::Keyword(Keyword::Any), _) => true,
            (Type::Unresolved(_), _) => {
                self.unknown_source.set(Some(source));
                true
            }
            (_, Type::Keyword(Keyword::Any | Keyword::Unknown) | Type::Unresolved(_)) => true,
            _ if source.same(target) => true,
            (_, Type::Union(choices)) => {
                let is_hole = |choice: &&Type| matches!(choice, Type::Hole(_));
                let fits_one = |member: &Type<'a>| {
                    choices
                        .iter()
                        .filter(|it| !is_hole(it))
                        .any(|it| self.fits(*member, *it, nesting))
                };
                let rest: Vec<_> =
                    source.members().iter().copied().filter(|member| !fits_one(member)).collect();
                rest.is_empty()
                    || choices
                        .iter()
                        .find(is_hole)
                        .is_some_and(|hole| self.fits(self.union(rest), *hole, nesting))
            }
            (Type::Union(members), _) => {
                every(members.iter().map(|member| self.fits(*member, target, nesting)))
            }
            (Type::EnumMember(member), _) => self.fits(member.value, target, nesting),
            (
                Type::Str(_) | Type::Template(_) | Type::DomKeys(_),
                Type::Keyword(Keyword::String),
            ) => true,
            (Type::Num(_), Type::Keyword(Keyword::Number)) => true,
            (Type::Keyword(Keyword::Undefined), Type::Keyword(Keyword::Void)) => true,
            (Type::Str(text), Type::Template(pieces)) => self.matches(text, pieces),
            (Type::Str(name), Type::DomKeys(dom)) => self.dom_member(dom, name).is_some(),
            (Type::DomKeys(_), Type::DomKeys(_)) => true,
            (_, Type::Keyword(Keyword::Object)) => !source.is_primitive(),
            (Type::Array(element), Type::Array(wanted)) => deeper(element, wanted),
            (Type::Tuple(items), Type::Array(wanted)) => deeper(self.either(items), wanted),
            (Type::Tuple(items), Type::Tuple(wanted)) => {
                items.len() == wanted.len()
                    && every(items.iter().zip(wanted).map(|(item, wanted)| deeper(item, wanted)))
            }
            (Type::Tuple(items), Type::Variadic(wanted, at)) if items.len() + 1 >= wanted.len() => {
                let spread = at..items.len() - (wanted.len() - at - 1);
                let rest = self.ready(Type::Tuple(&items[spread.clone()]));
                let grouped = items[..at]
                    .iter()
                    .copied()
                    .chain([rest])
                    .chain(items[spread.end..].iter().copied());
                every(grouped.zip(wanted).map(|(item, wanted)| deeper(item, wanted)))
            }
            (Type::Opaque(name, args), Type::Opaque(wanted, wanted_args)) => {
                name == wanted
                    && every(args.iter().zip(wanted_args).map(|(arg, wanted)| deeper(arg, wanted)))
            }
            (Type::Object(object), Type::Opaque("Function", _)) => !object.calls.is_empty(),
            (_, Type::Opaque("ReactNode", _)) => source.is_primitive(),
            (Type::Object(object), Type::Object(wanted)) => {
                self.bounded(|| self.object_fits(object, wanted, nesting)).unwrap_or(false)
            }
            (_, Type::Object(wanted)) => {
                let is_empty = wanted.members.is_empty()
                    && wanted.calls.is_empty()
                    && wanted.indexes.is_empty();
                is_empty && !source.is_nullish() && !source.is(Keyword::Unknown)
            }
            _ => false,
        }
    }

    fn object_fits(&self, object: &Object<'a>, wanted: &Object<'a>, nesting: u32) -> bool {
        let deeper = |source, target| self.relate_at(source, target, nesting + 1);
        if let (Some((declared, args)), Some((wanted_declared, wanted_args))) =
            (object.origin, wanted.origin)
            && declared.is(wanted_declared)
            && args.len() >= wanted_args.len()
            && every(args.iter().zip(wanted_args).map(|(arg, wanted)| deeper(arg, wanted)))
        {
            return true;
        }
        let mut shared = 0;
        let members =
            every(wanted.members.iter().map(
                |wanted| match self.find_member(object, wanted.name) {
                    Some(member) => {
                        shared += 1;
                        deeper(member.value, wanted.value) && (wanted.optional || !member.optional)
                    }
                    None => wanted.optional,
                },
            ));
        // An object that has none of a type's members does not fit it, though all be optional.
        let is_unrelated = shared == 0
            && !wanted.members.is_empty()
            && !object.members.is_empty()
            && wanted.calls.is_empty();
        let indexes = wanted.indexes.first().is_none_or(|(_, wanted)| {
            let values: Vec<_> = object
                .members
                .iter()
                .map(|it| it.value)
                .chain(object.indexes.iter().map(|it| it.1))
                .collect();
            deeper(self.either(&values), wanted)
        });
        let calls = wanted.calls.last().is_none_or(|wanted| {
            let own = object
                .calls
                .iter()
                .rfind(|call| call.function.constructs == wanted.function.constructs);
            own.is_some_and(|own| self.signature_fits(*own, *wanted, nesting + 1))
        });
        members && !is_unrelated && indexes && calls
    }

    /// Parameters are only inferred from; they never make a function unfit.
    fn signature_fits(&self, own: Signature<'a>, wanted: Signature<'a>, nesting: u32) -> bool {
        let (scope, _) = self.leave_free(&own.function.type_params, own.scope);
        let wanted_scope = self.apply(&wanted.function.type_params, &[], wanted.scope);
        // The idiom that tests two types for equality.
        if let (Some(a), Some(b)) = (equality_operand(own), equality_operand(wanted)) {
            let (a, b) = (self.evaluate(a, scope), self.evaluate(b, wanted_scope));
            return a.is(Keyword::Any) == b.is(Keyword::Any)
                && self.assignable(a, b)
                && self.assignable(b, a);
        }
        let params: Vec<_> =
            own.function.params.iter().map(|param| self.param_type(param, scope)).collect();
        for (at, param) in wanted.function.params.iter().enumerate() {
            let given = match param.rest {
                true => Some(self.ready(Type::Tuple(self.slice(params.iter().skip(at).copied())))),
                false => params.get(at).copied(),
            };
            if let Some(given) = given {
                let wanted = self.param_type(param, wanted_scope);
                match self.force(wanted) {
                    // What several functions take must suit them all: `UnionToIntersection`.
                    Type::Hole(hole) => {
                        hole.offer(given, |known| self.thunk(Source::Both(known, given)))
                    }
                    _ => _ = self.relate_at(given, wanted, nesting),
                }
            }
        }
        let result = self.result(own.function, scope);
        wanted.function.returns.as_ref().is_none_or(|returns| {
            let wanted = self.lazy(returns, wanted_scope);
            self.force(wanted).is(Keyword::Void) || self.relate_at(result, wanted, nesting)
        })
    }

    pub(crate) fn param_type(&self, param: &'a Param, scope: Scope<'a>) -> Lazy<'a> {
        match &param.annotation {
            Some(annotation) => self.lazy(annotation, scope),
            None => self.ready(Type::Unresolved(UNTYPED)),
        }
    }

    /// Whether a string has the form of a template literal. Each open piece takes as little as it can.
    fn matches(&self, text: &'a str, pieces: &[Type<'a>]) -> bool {
        let mut rest = text;
        let pieces: Vec<_> =
            pieces.iter().filter(|piece| !matches!(piece, Type::Str(""))).collect();
        for (at, piece) in pieces.iter().enumerate() {
            let length = match (piece, &pieces[at + 1..]) {
                (Type::Str(fixed), _) => rest.starts_with(fixed).then_some(fixed.len()),
                (_, []) => Some(rest.len()),
                (_, [Type::Str(last)]) => rest.strip_suffix(last).map(str::len),
                (_, [Type::Str(next), ..]) => rest.find(next),
                _ => rest.chars().next().map(char::len_utf8),
            };
            let Some((taken, after)) = length.map(|length| rest.split_at(length)) else {
                return false;
            };
            let fits = if piece.is(Keyword::Number) {
                taken.parse::<f64>().is_ok()
            } else {
                self.assignable(Type::Str(taken), **piece)
            };
            if !fits {
                return false;
            }
            rest = after;
        }
        rest.is_empty()
    }
}

/// Like `all`, but it goes on after a miss, so that every hole is filled.
fn every(results: impl Iterator<Item = bool>) -> bool {
    results.filter(|fits| !fits).count() == 0
}

impl<'a> Hole<'a> {
    fn offer(&self, candidate: Lazy<'a>, combine: impl FnOnce(Lazy<'a>) -> Lazy<'a>) {
        self.found.set(Some(match self.found.get() {
            Some(known) if self.gathers && !std::ptr::eq(known, candidate) => combine(known),
            known => known.unwrap_or(candidate),
        }));
    }
}

/// `X` in `<T>() => T extends X ? 1 : 2`.
fn equality_operand(call: Signature<'_>) -> Option<&TypeNode> {
    match &call.function.returns.as_ref()?.kind {
        TypeKind::Conditional(test)
            if call.function.params.is_empty() && call.function.type_params.len() == 1 =>
        {
            Some(&test.extends)
        }
        _ => None,
    }
}
