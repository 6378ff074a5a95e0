//! The types of values.

use indexmap::IndexMap;

use super::*;
use crate::syntax::{Call, Class, DeclKind, Expr, ExprKind, Function, Keyword, Pattern, Property};
use crate::workspace::Origin;

impl<'a> Evaluator<'a> {
    pub(crate) fn type_of(&self, expr: &'a Expr, scope: Scope<'a>, literals: Literals) -> Type<'a> {
        self.bounded(|| self.type_of_kind(expr, scope, literals)).unwrap_or(Type::TOO_COMPLEX)
    }

    pub(crate) fn lazy_value(&self, expr: &'a Expr, scope: Scope<'a>) -> Lazy<'a> {
        self.thunk(Source::Expr(expr, scope, Literals::Keep))
    }

    fn type_of_kind(&self, expr: &'a Expr, scope: Scope<'a>, literals: Literals) -> Type<'a> {
        let inside = if literals == Literals::Keep { literals } else { Literals::Widen };
        let part = |expr| self.thunk(Source::Expr(expr, scope, inside));
        let widen = literals == Literals::Widen;
        match &expr.kind {
            ExprKind::Str(_) | ExprKind::Template(_) if widen => Type::STRING,
            ExprKind::Num(_) if widen => Type::NUMBER,
            ExprKind::Bool(_) if widen => self.boolean(),
            ExprKind::Str(text) => Type::Str(text),
            ExprKind::Num(number) => Type::Num(*number),
            ExprKind::Bool(flag) => Type::Bool(*flag),
            ExprKind::Null => Type::Keyword(Keyword::Null),
            ExprKind::Equals(..) => self.boolean(),
            ExprKind::Regex => Type::Opaque("RegExp", &[]),
            ExprKind::Jsx => Type::Opaque("ReactElement", &[]),
            ExprKind::Template(pieces) => {
                self.template(pieces.iter().map(|it| self.type_of(it, scope, literals)).collect())
            }
            ExprKind::Identifier(name) if name == "undefined" => Type::UNDEFINED,
            ExprKind::Identifier(_) | ExprKind::Member(_) => {
                self.type_of_symbol(self.symbol_of(expr, scope))
            }
            ExprKind::Object(properties) => {
                self.object(self.object_literal(properties, scope, inside))
            }
            ExprKind::Array(items) => {
                let list = self.tuple(items.iter().map(|item| match &item.kind {
                    ExprKind::Spread(list) => (part(list), true),
                    _ => (part(item), false),
                }));
                if inside == Literals::Widen {
                    Type::Array(self.ready(self.index(list, Type::NUMBER)))
                } else {
                    list
                }
            }
            ExprKind::Call(call) => self.call(call, scope),
            ExprKind::Function(function) => self.object(Object {
                calls: self.slice([Signature { function, scope }]),
                ..Object::default()
            }),
            ExprKind::Class(class) => self.class(class, scope),
            ExprKind::As(_, target) => self.evaluate(target, scope),
            ExprKind::AsConst(inner) => self.type_of(inner, scope, Literals::Keep),
            ExprKind::Or(sides) => {
                self.union(sides.iter().map(|side| self.type_of(side, scope, literals)))
            }
            ExprKind::Choice(parts) => {
                self.union(parts[1..].iter().map(|side| self.type_of(side, scope, literals)))
            }
            ExprKind::Add(_) | ExprKind::Spread(_) | ExprKind::Assign(_) | ExprKind::Other => {
                Type::Unresolved("a value is computed at run time")
            }
        }
    }

    /// What an identifier or a chain of members refers to.
    pub(crate) fn symbol_of(&self, expr: &'a Expr, scope: Scope<'a>) -> Symbol<'a> {
        match &expr.kind {
            ExprKind::Identifier(name) => self.lookup(scope, name, Space::Value),
            ExprKind::Member(parts) => {
                let (owner, key) = (
                    self.symbol_of(&parts[0], scope),
                    self.type_of(&parts[1], scope, Literals::Keep),
                );
                match self.key_name(key) {
                    Some(key) => self.value_member(owner, key),
                    None => Symbol::Bound(self.ready(self.index(self.type_of_symbol(owner), key))),
                }
            }
            _ => Symbol::Bound(self.lazy_value(expr, scope)),
        }
    }

    pub(crate) fn value_member(&self, owner: Symbol<'a>, key: &'a str) -> Symbol<'a> {
        if let Symbol::Namespace { .. } | Symbol::Global(_) | Symbol::Missing(_) = owner {
            return self.member(owner, key, Space::Value);
        }
        owner
            .declared()
            .and_then(|declared| self.nested(declared, key, Space::Value))
            .unwrap_or_else(|| {
                let whole = self.type_of_symbol(owner);
                Symbol::Bound(
                    self.property(whole, key)
                        .unwrap_or_else(|| self.ready(self.index(whole, Type::Str(key)))),
                )
            })
    }

    pub(crate) fn type_of_symbol(&self, symbol: Symbol<'a>) -> Type<'a> {
        match symbol {
            Symbol::Bound(bound) => self.force(bound),
            Symbol::Declared(declared) => {
                self.once(declared, Space::Value, || self.declared_value(declared))
            }
            Symbol::Global(name) => self.unresolved(format!("the type of `{name}` is not known")),
            Symbol::Missing(reason) => Type::Unresolved(reason),
            Symbol::Namespace { from, specifier } => {
                let Some(module) = self.link(from, specifier) else {
                    return self.unresolved(format!("`{specifier}` cannot be found"));
                };
                let members = self.export_names(module).into_iter().filter_map(|name| {
                    let value =
                        self.thunk(Source::Value(self.export(module, name, Space::Value)?));
                    Some(Member::new(name, value, module, Default::default()))
                });
                self.object(Object { members: self.slice(members), ..Object::default() })
            }
        }
    }

    fn declared_value(&self, declared: Declared<'a>) -> Type<'a> {
        let Declared { decls, scope } = declared;
        let member = |name, value, doc| Member::new(name, value, scope.module, doc);
        let (mut whole, mut members, mut calls) = (None, Vec::new(), Vec::new());
        for decl in decls {
            match &decl.kind {
                DeclKind::Variable { annotation: Some(annotation), .. } => {
                    whole = Some(self.evaluate(annotation, scope))
                }
                DeclKind::Variable { init: Some(init), .. } => {
                    // Untyped code cannot say `as const`, yet its lists of choices are meant so.
                    let is_typed = scope.module.has_extension(&["ts", "tsx", "mts", "json"]);
                    whole = Some(self.type_of(
                        init,
                        scope,
                        if is_typed { Literals::KeepOutermost } else { Literals::Keep },
                    ));
                }
                DeclKind::Destructured { index, key: Some(key) } => {
                    let owner = self.symbol_of(&scope.block().destructurings[*index].1, scope);
                    whole = Some(self.type_of_symbol(self.value_member(owner, key)));
                }
                DeclKind::Variable { .. } | DeclKind::Destructured { .. } => {
                    whole =
                        Some(self.unresolved(format!("the type of `{}` is not known", decl.name)));
                }
                DeclKind::Class(class) => whole = Some(self.class(class, scope)),
                // An implementation is hidden by the overloads before it.
                DeclKind::Function(function) if function.body.is_none() || calls.is_empty() => {
                    calls.push(Signature { function, scope })
                }
                DeclKind::Assigned { key, value } => {
                    members.push(member(key, self.lazy_value(value, scope), decl.doc))
                }
                DeclKind::Enum(list) => members.extend(
                    self.enum_members(&decl.name, list, scope)
                        .map(|(name, value)| member(name, self.ready(value), Default::default())),
                ),
                DeclKind::Namespace(block) => {
                    members.extend(block.exports.keys().filter_map(|name| {
                        let value =
                            self.thunk(Source::Value(self.nested(declared, name, Space::Value)?));
                        Some(member(name, value, Default::default()))
                    }))
                }
                _ => {}
            }
        }
        let added =
            Object { members: self.slice(members), calls: self.slice(calls), ..Object::default() };
        match whole {
            Some(whole) if added.members.is_empty() => whole,
            Some(whole @ Type::Union(_)) => whole,
            Some(whole) => {
                self.object(self.merge(self.common(whole), added, |_, assigned| assigned))
            }
            None => self.object(added),
        }
    }

    fn class(&self, class: &'a Class, scope: Scope<'a>) -> Type<'a> {
        let (_, params) = self.leave_free(&class.instance.params, scope);
        let instance = self.ready(self.interface(&class.instance, &params, scope));
        let constructor = self.instantiate(
            self.lookup(self.top(self.workspace.standard_library()), "ClassOf", Space::Type),
            self.slice([instance]),
        );
        self.intersect(
            constructor,
            self.object(self.object_literal(&class.statics, scope, Literals::Keep)),
        )
    }

    fn object_literal(
        &self,
        properties: &'a [Property],
        scope: Scope<'a>,
        literals: Literals,
    ) -> Object<'a> {
        let (mut members, mut rest) = (IndexMap::new(), Object::default());
        for Property { key, value, doc } in properties {
            let value = self.thunk(Source::Expr(value, scope, literals));
            let other = match key.as_ref().map(|key| self.type_of(key, scope, Literals::Keep)) {
                Some(key) => match self.key_name(key) {
                    Some(name) => {
                        let member = Member {
                            numeric: matches!(key, Type::Num(_)),
                            ..Member::new(name, value, scope.module, *doc)
                        };
                        members.insert(name, member);
                        continue;
                    }
                    None => {
                        Object { indexes: self.slice([(Type::STRING, value)]), ..Object::default() }
                    }
                },
                None => self.flatten(self.force(value)),
            };
            members.extend(other.members.iter().map(|member| (member.name, *member)));
            rest = self.merge(rest, Object { members: &[], calls: &[], ..other }, |a, _| a);
        }
        Object { members: self.slice(members.into_values()), ..rest }
    }

    fn call(&self, call: &'a Call, scope: Scope<'a>) -> Type<'a> {
        let callee = self.type_of(&call.callee, scope, Literals::Keep);
        let args: Vec<_> = call.args.iter().map(|arg| self.lazy_value(arg, scope)).collect();
        let explicit = self.lazies(&call.type_args, scope);
        let (mut first, overloads) = (None, self.common(callee).calls);
        for signature in overloads {
            let (result, fits) = self.try_call(*signature, explicit, &args);
            if overloads.len() == 1 || (fits && !self.has_excess(*signature, call)) {
                return self.force(result);
            }
            first = first.or(Some(result));
        }
        match (first, self.common(callee).gaps) {
            (Some(result), _) => self.force(result),
            (None, [reason, ..]) => Type::Unresolved(reason),
            (None, []) => self.unresolved(format!(
                "what `{}` returns is not known",
                call.callee.last_name().unwrap_or("a call")
            )),
        }
    }

    /// Whether an object literal among the arguments has a key that the signature does not know.
    fn has_excess(&self, Signature { function, scope }: Signature<'a>, call: &'a Call) -> bool {
        let (scope, _) = self.with_holes(&function.type_params, scope, false);
        function.params.iter().zip(&call.args).any(|(param, arg)| {
            let (ExprKind::Object(given), Type::Object(wanted)) =
                (&arg.uncast().kind, self.force(self.param_type(param, scope)))
            else {
                return false;
            };
            let is_closed =
                wanted.indexes.is_empty() && wanted.gaps.is_empty() && wanted.doms.is_empty();
            let mut keys = given.iter().filter_map(|property| property.key.as_ref()?.as_str());
            is_closed && !self.is_prelude(scope) && keys.any(|key| wanted.member(key).is_none())
        })
    }

    /// The preludes declare only the options that matter to props.
    fn is_prelude(&self, scope: Scope<'a>) -> bool {
        scope.module.origin == Origin::Prelude
    }

    /// The result of a call, and whether the arguments suit the signature.
    fn try_call(
        &self,
        Signature { function, scope }: Signature<'a>,
        explicit: &[Lazy<'a>],
        args: &[Lazy<'a>],
    ) -> (Lazy<'a>, bool) {
        let (probing, holes) = self.with_holes(&function.type_params, scope, false);
        holes.iter().zip(explicit).for_each(|(hole, given)| hole.found.set(Some(given)));
        let outer = self.unknown_source.take();
        let takes_rest = function.params.last().is_some_and(|param| param.rest);
        let mut fits =
            explicit.len() <= holes.len() && (takes_rest || args.len() <= function.params.len());
        for (at, param) in function.params.iter().enumerate() {
            let given = match param.rest {
                true => Some(self.ready(Type::Tuple(self.slice(args.iter().skip(at).copied())))),
                false => args.get(at).copied(),
            };
            fits &= given.map_or(param.optional, |given| {
                self.relate(given, self.param_type(param, probing))
            });
        }
        let unknown = self
            .unknown_source
            .replace(outer)
            .filter(|_| explicit.is_empty())
            .map(|it| self.ready(it));
        let mut inner = scope;
        for (at, (param, hole)) in function.type_params.iter().zip(holes).enumerate() {
            // Once any type argument is written, the rest take their defaults.
            let found = hole
                .found
                .get()
                .filter(|_| explicit.is_empty() || at < explicit.len() || self.is_prelude(scope))
                .map(|found| self.inferred(param, found, args));
            inner = self.bind(
                inner,
                Space::Type,
                &param.name,
                found.or(unknown).unwrap_or_else(|| self.fallback(param, inner)),
            );
        }
        let declared = inner;
        for (param, given) in function.params.iter().zip(args) {
            if let Pattern::Name(binding) = &param.pattern {
                let value = param
                    .annotation
                    .as_ref()
                    .map_or(*given, |annotation| self.lazy(annotation, declared));
                inner = self.bind(inner, Space::Value, &binding.name, value);
            }
        }
        (self.result(function, inner), fits)
    }

    /// `createContext(false)` holds any boolean, unless the parameter asks to keep its literals.
    fn inferred(&self, param: &TypeParam, found: Lazy<'a>, args: &[Lazy<'a>]) -> Lazy<'a> {
        let widens = param.constraint.is_none()
            && !param.is_const
            && args.iter().any(|arg| std::ptr::eq(*arg, found));
        match found.source {
            Source::Expr(expr, scope, _) if widens => {
                self.thunk(Source::Expr(expr, scope, Literals::Widen))
            }
            _ => found,
        }
    }

    /// What a function returns: as declared, or else the type of its last `return`.
    pub(crate) fn result(&self, function: &'a Function, scope: Scope<'a>) -> Lazy<'a> {
        match (&function.returns, &function.body) {
            (Some(returns), _) => self.lazy(returns, scope),
            (None, Some(body)) => match &body.result {
                Some(result) => self.thunk(Source::Expr(
                    result,
                    self.enter(scope, &body.block),
                    Literals::KeepOutermost,
                )),
                None => self.ready(Type::Unresolved("what a function returns is not declared")),
            },
            (None, None) => self.ready(Type::ANY),
        }
    }
}
