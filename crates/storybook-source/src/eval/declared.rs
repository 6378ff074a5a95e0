//! The types that declarations stand for.

use super::*;
use crate::syntax::{DeclKind, Expr, ExprKind, Interface, Keyword, Name, TypeKind};
use crate::workspace::Choices;

impl<'a> Evaluator<'a> {
    /// The type that `symbol` names, given these type arguments.
    pub(crate) fn instantiate(&self, symbol: Symbol<'a>, args: &'a [Lazy<'a>]) -> Type<'a> {
        match symbol {
            Symbol::Bound(bound) => self.force(bound),
            Symbol::Global(name) => Type::Opaque(name, args),
            Symbol::Missing(reason) => Type::Unresolved(reason),
            Symbol::Namespace { specifier, .. } => {
                self.unresolved(format!("`{specifier}` has no readable types"))
            }
            Symbol::Declared(declared) if args.is_empty() => {
                self.once(declared, Space::Type, || self.shared_type(declared))
            }
            Symbol::Declared(declared) => self.declared_type(declared, args),
        }
    }

    pub(super) fn once(
        &self,
        declared: Declared<'a>,
        space: Space,
        compute: impl FnOnce() -> Type<'a>,
    ) -> Type<'a> {
        if !declared.scope.is_top_level() {
            return compute();
        }
        let key = (declared.decls.as_ptr(), space);
        let known = self.known.borrow().get(&key).copied();
        match known {
            Some(Some(known)) => known,
            Some(None) => self.unresolved(format!("`{}` refers to itself", declared.name())),
            None => {
                self.known.borrow_mut().insert(key, None);
                let result = compute();
                self.known.borrow_mut().insert(key, Some(result));
                result
            }
        }
    }

    /// A declaration without type arguments. If it is a costly union of strings, every evaluator gets it.
    fn shared_type(&self, declared: Declared<'a>) -> Type<'a> {
        const COSTLY: u32 = 2000;
        let key = (declared.scope.module.id, declared.decls[0].name.clone());
        let shared = &self.workspace.known_choices;
        let known =
            declared.scope.is_top_level().then(|| shared.lock().get(&key).cloned()).flatten();
        if let Some(known) = known {
            self.trail.borrow_mut().extend(&known.trail);
            return Type::Union(
                self.slice(known.strings.iter().map(|it| Type::Str(self.text(it)))),
            );
        }
        let before = self.steps.get();
        let result = self.declared_type(declared, &[]);
        if self.steps.get().saturating_sub(before) > COSTLY
            && declared.scope.is_top_level()
            && strings_of(result).is_some()
        {
            // Once more alone, to learn what this type depends on and nothing else.
            let (strings, trail) = with_evaluator(self.workspace, |alone| {
                let module = alone.module(key.0);
                alone.begin(module);
                strings_of(alone.declared_type(
                    Declared { decls: module.block.named(&key.1), scope: alone.top(module) },
                    &[],
                ))
            });
            shared.lock().extend(strings.map(|strings| (key, Choices { strings, trail }.into())));
        }
        result
    }

    fn declared_type(&self, declared: Declared<'a>, args: &'a [Lazy<'a>]) -> Type<'a> {
        let Declared { decls, scope } = declared;
        let parts = decls.iter().filter_map(|decl| match &decl.kind {
            DeclKind::Alias { body, .. } if matches!(body.kind, TypeKind::Intrinsic) => {
                Some(self.intrinsic(&decl.name, args))
            }
            DeclKind::Alias { params, body } => {
                Some(self.evaluate(body, self.apply(params, args, scope)))
            }
            DeclKind::Interface(interface) => {
                Some(self.augmented(declared, self.interface(interface, args, scope), args))
            }
            DeclKind::Class(class) => Some(self.interface(&class.instance, args, scope)),
            DeclKind::Enum(members) => {
                Some(self.union(self.enum_members(&decl.name, members, scope).map(|(_, it)| it)))
            }
            _ => None,
        });
        match parts.reduce(|a, b| self.intersect(a, b)).unwrap_or(Type::ANY) {
            Type::Object(object) => {
                let is_own = |member: &Member| {
                    member.owner.is_empty() && member.module.id == scope.module.id
                };
                let owned = object.members.iter().map(|it| {
                    if is_own(it) { Member { owner: declared.name(), ..*it } } else { *it }
                });
                let members = if object.members.iter().any(is_own) {
                    self.slice(owned)
                } else {
                    object.members
                };
                self.object(Object {
                    members,
                    origin: Some((self.arena.alloc(declared), args)),
                    ..*object
                })
            }
            other => other,
        }
    }

    /// Binds type parameters to their arguments, or else to their defaults.
    pub(crate) fn apply(
        &self,
        params: &'a [TypeParam],
        args: &[Lazy<'a>],
        scope: Scope<'a>,
    ) -> Scope<'a> {
        params.iter().enumerate().fold(scope, |scope, (at, param)| {
            let bound = args.get(at).copied().unwrap_or_else(|| self.fallback(param, scope));
            self.bind(scope, Space::Type, &param.name, bound)
        })
    }

    pub(super) fn fallback(&self, param: &'a TypeParam, scope: Scope<'a>) -> Lazy<'a> {
        let written = param.default.as_ref().or(param.constraint.as_ref());
        written.map_or_else(
            || self.ready(Type::Keyword(Keyword::Unknown)),
            |node| self.lazy(node, scope),
        )
    }

    /// Binds type parameters as free: they keep their names, and stand for what they most likely are.
    pub(crate) fn leave_free(
        &self,
        params: &'a [TypeParam],
        scope: Scope<'a>,
    ) -> (Scope<'a>, Vec<Lazy<'a>>) {
        let mut free = Vec::new();
        let scope = params.iter().fold(scope, |scope, param| {
            free.push(self.thunk(Source::Free(param, scope)));
            self.bind(scope, Space::Type, &param.name, free[free.len() - 1])
        });
        (scope, free)
    }

    pub(super) fn interface(
        &self,
        interface: &'a Interface,
        args: &[Lazy<'a>],
        scope: Scope<'a>,
    ) -> Type<'a> {
        let scope = self.apply(&interface.params, args, scope);
        let own = self.shape(&interface.shape, scope);
        let bases = interface
            .extends
            .iter()
            .map(|base| self.common(self.as_props(self.evaluate(base, scope))));
        self.object(
            bases.fold(own, |own, base| self.merge(own, base, |own, base| own.documented_by(base))),
        )
    }

    /// Working code does not take its props from `never`, so the evaluator must have gone astray.
    pub(crate) fn as_props(&self, props: Type<'a>) -> Type<'a> {
        if props.is(Keyword::Never) {
            Type::Unresolved("a type is too intricate to evaluate")
        } else {
            props
        }
    }

    pub(super) fn enum_members(
        &self,
        owner: &'a str,
        members: &'a [(Name, Option<Expr>)],
        scope: Scope<'a>,
    ) -> impl Iterator<Item = (&'a str, Type<'a>)> {
        let mut next = 0.0;
        members.iter().map(move |(name, initializer)| {
            let value = match initializer {
                Some(Expr { kind: ExprKind::Other, .. }) => Type::NUMBER,
                Some(expr) => self.type_of(expr, scope, Literals::Keep),
                None => Type::Num(next),
            };
            if let Type::Num(number) = value {
                next = number + 1.0;
            }
            (name.as_str(), Type::EnumMember(self.arena.alloc(EnumMember { owner, name, value })))
        })
    }

    /// The aliases that the preludes declare as `intrinsic`.
    fn intrinsic(&self, name: &'a str, args: &'a [Lazy<'a>]) -> Type<'a> {
        let arg = |at: usize| args.get(at).map_or(Type::ANY, |arg| self.force(arg));
        let text = |at: usize| if let Type::Str(text) = arg(at) { text } else { "" };
        let recase = |change: fn(&str) -> String, only_first: bool| {
            self.union(arg(0).members().iter().map(|member| match member {
                Type::Str(text) => {
                    let (head, tail) = text.split_at(if only_first {
                        text.chars().next().map_or(0, char::len_utf8)
                    } else {
                        text.len()
                    });
                    Type::Str(self.text(change(head) + tail))
                }
                other => *other,
            }))
        };
        match name {
            "Omit" => self.omit(arg(0), arg(1)),
            "Pick" => self.pick(arg(0), arg(1)),
            "Exclude" => self.exclude(arg(0), arg(1)),
            "Uppercase" | "Capitalize" => recase(str::to_uppercase, name == "Capitalize"),
            "Lowercase" | "Uncapitalize" => recase(str::to_lowercase, name == "Uncapitalize"),
            "Dom" => self.with_added_attributes(Dom {
                element: text(0),
                interface: text(1),
                omitted: &[],
            }),
            "WithDefaults" => {
                let (props, defaults) = (self.common(arg(0)), self.common(arg(1)));
                let members = props.members.iter().map(|it| Member {
                    default: defaults.member(it.name).map(|it| it.value),
                    ..*it
                });
                self.object(Object { members: self.slice(members), ..props })
            }
            _ => Type::Opaque(name, args),
        }
    }
}

fn strings_of(whole: Type) -> Option<Vec<Name>> {
    let Type::Union(members) = whole else { return None };
    members
        .iter()
        .map(|member| if let Type::Str(text) = member { Some((*text).into()) } else { None })
        .collect()
}
