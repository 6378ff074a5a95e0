//! Constant objects and functions: configuration, story annotations and args.

use indexmap::IndexMap;

use storybook_catalog::text::{one_line, shorten};

use super::*;
use crate::syntax::{Call, DeclKind, Expr, ExprKind, Function, Pattern, PatternField};

/// An expression where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub expr: &'a Expr,
    pub scope: Scope<'a>,
}

impl<'a> Value<'a> {
    pub(crate) fn code(self) -> &'a str {
        self.scope.module.slice(self.expr.span)
    }

    /// Says that it is not a constant.
    pub(crate) fn needs_running(self) -> String {
        format!("`{}` cannot be read without running it", shorten(&one_line(self.code()), 60))
    }

    /// Another expression in the same scope.
    pub(crate) fn at(self, expr: &'a Expr) -> Self {
        Self { expr, ..self }
    }
}

/// An object's properties, with its spreads carried out.
#[derive(Default, Clone)]
pub(crate) struct Entries<'a> {
    pub known: IndexMap<&'a str, Value<'a>>,
    /// The JSDoc comments of those that have one.
    pub docs: FxHashMap<&'a str, &'a str>,
    /// Spreads that cannot be read statically.
    pub unread: Vec<Value<'a>>,
    /// The innermost expressions that make them so, wherever those are written.
    pub causes: Vec<Value<'a>>,
}

impl<'a> Entries<'a> {
    pub(crate) fn get(&self, key: &str) -> Option<Value<'a>> {
        self.known.get(key).copied()
    }

    pub(crate) fn extend(&mut self, later: Self) {
        self.known.extend(later.known);
        self.docs.extend(later.docs);
        self.unread.extend(later.unread);
        self.causes.extend(later.causes);
    }
}

impl<'a> Evaluator<'a> {
    /// Follows names, members and casts to the expression that gives the value.
    pub(crate) fn fold(&self, value: Value<'a>) -> Value<'a> {
        self.bounded(|| self.step(value).map(|next| self.fold(next))).flatten().unwrap_or(value)
    }

    /// One step of [`Self::fold`].
    pub(crate) fn step(&self, value: Value<'a>) -> Option<Value<'a>> {
        match &value.expr.kind {
            ExprKind::As(inner, _) | ExprKind::AsConst(inner) => Some(value.at(inner)),
            ExprKind::Identifier(_) => self.value_of(self.named(value)?),
            ExprKind::Member(parts) => match self.named(value) {
                Some(symbol) => self.value_of(symbol),
                None => self.get(value.at(&parts[0]), &self.string(value.at(&parts[1]))?),
            },
            _ => None,
        }
    }

    /// The symbol of a name, or of a module's export.
    pub(crate) fn named(&self, value: Value<'a>) -> Option<Symbol<'a>> {
        match &value.expr.uncast().kind {
            ExprKind::Identifier(name) => Some(self.lookup(value.scope, name, Space::Value)),
            ExprKind::Member(parts) => match self.named(value.at(&parts[0]))? {
                owner @ Symbol::Namespace { .. } => {
                    Some(self.member(owner, parts[1].as_str()?, Space::Value))
                }
                owner => self.nested(owner.declared()?, parts[1].as_str()?, Space::Value),
            },
            _ => None,
        }
    }

    pub(crate) fn value_of(&self, symbol: Symbol<'a>) -> Option<Value<'a>> {
        match symbol {
            Symbol::Bound(Thunk { source: Source::Expr(expr, scope, _), .. }) => {
                Some(Value { expr, scope })
            }
            Symbol::Declared(Declared { decls, scope }) => {
                decls.iter().find_map(|decl| match &decl.kind {
                    DeclKind::Variable { init, .. } => Some(Value { expr: init.as_ref()?, scope }),
                    DeclKind::Destructured { index, key } => self.get(
                        Value { expr: &scope.block().destructurings[*index].1, scope },
                        key.as_ref()?,
                    ),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    pub(crate) fn get(&self, owner: Value<'a>, key: &str) -> Option<Value<'a>> {
        self.bounded(|| {
            if let Some(DeclKind::Enum(members)) =
                self.named(owner).and_then(Symbol::declared).map(|it| &it.decls[0].kind)
            {
                let scope = self.named(owner)?.declared()?.scope;
                return Some(Value {
                    expr: members.iter().find(|(name, _)| name == key)?.1.as_ref()?,
                    scope,
                });
            }
            if let Ok(at) = key.parse::<usize>()
                && let Some(items) = self.items(owner)
            {
                return items.get(at).copied();
            }
            // A story made by a factory keeps its annotations under these names.
            let is_factory =
                || self.fold(owner).expr.call_of(&["story", "extend", "meta"]).is_some();
            if matches!(key, "input" | "composed") && is_factory() {
                Some(owner)
            } else {
                self.entries(owner).get(key)
            }
        })?
    }

    /// `owner.a.b`
    pub(crate) fn get_path(&self, owner: Value<'a>, path: &[&str]) -> Option<Value<'a>> {
        path.iter().try_fold(owner, |owner, key| self.get(owner, key))
    }

    pub(crate) fn entries(&self, value: Value<'a>) -> Entries<'a> {
        let mut entries = Entries::default();
        if self.bounded(|| self.collect(value, &mut entries)) != Some(true) {
            entries.unread.push(value);
            if entries.causes.is_empty() {
                entries.causes.push(value);
            }
        }
        entries
    }

    /// The properties of a declared value, with those that are assigned to it afterwards.
    pub(crate) fn entries_of(&self, symbol: Symbol<'a>) -> Entries<'a> {
        let mut entries =
            self.value_of(symbol).map(|value| self.entries(value)).unwrap_or_default();
        let Some(Declared { decls, scope }) = symbol.declared() else { return entries };
        for decl in decls {
            match &decl.kind {
                DeclKind::Assigned { key, value } => {
                    entries.known.insert(key, Value { expr: value, scope });
                }
                DeclKind::Class(class) => {
                    self.collect_properties(&class.statics, scope, &mut entries)
                }
                _ => {}
            }
        }
        entries
    }

    fn collect(&self, value: Value<'a>, entries: &mut Entries<'a>) -> bool {
        match (&value.expr.kind, self.named(value)) {
            (_, Some(symbol @ Symbol::Declared(_))) => {
                let mut declared = self.entries_of(symbol);
                // What cannot be read is reported as it is written here, where its names mean something.
                let is_whole = std::mem::take(&mut declared.unread).is_empty();
                entries.extend(declared);
                return is_whole;
            }
            (ExprKind::Object(properties), _) => {
                self.collect_properties(properties, value.scope, entries)
            }
            (ExprKind::Function(_) | ExprKind::Null, _) => {}
            (ExprKind::Class(class), _) => {
                self.collect_properties(&class.statics, value.scope, entries)
            }
            (ExprKind::Call(call), _) => match (call.callee.last_name(), call.receiver()) {
                (Some("bind"), Some(_)) => {}
                (Some(method @ ("pick" | "omit")), _)
                    if let [whole, names @ ..] = &call.args[..] =>
                {
                    let names = names.iter().map(|it| value.at(it));
                    let names: Vec<_> = names
                        .flat_map(|it| self.string(it).into_iter().chain(self.strings(Some(it))))
                        .collect();
                    let mut whole = self.entries(value.at(whole));
                    whole
                        .known
                        .retain(|name, _| names.iter().any(|it| it == name) == (method == "pick"));
                    let is_whole = whole.unread.is_empty() && !names.is_empty();
                    entries.known.extend(whole.known);
                    entries.docs.extend(whole.docs);
                    return is_whole;
                }
                (Some("assign" | "freeze" | "story" | "meta" | "extend"), Some(receiver)) => {
                    let extends = call.callee.last_name() == Some("extend");
                    for part in extends.then_some(receiver).into_iter().chain(&call.args) {
                        entries.extend(self.entries(value.at(part)));
                    }
                }
                _ => {
                    let Some(mut returned) =
                        self.returned(call, value).map(|result| self.entries(result))
                    else {
                        return false;
                    };
                    let is_whole = std::mem::take(&mut returned.unread).is_empty();
                    entries.extend(returned);
                    return is_whole;
                }
            },
            _ => {
                return self.step(value).is_some_and(|next| {
                    self.bounded(|| self.collect(next, entries)) == Some(true)
                });
            }
        }
        true
    }

    fn collect_properties(
        &self,
        properties: &'a [crate::syntax::Property],
        scope: Scope<'a>,
        entries: &mut Entries<'a>,
    ) {
        for property in properties {
            let value = Value { expr: &property.value, scope };
            let Some(key) = &property.key else {
                entries.extend(self.entries(value));
                continue;
            };
            if let Some(key) = key.as_str().or_else(|| Some(self.text(self.string(value.at(key))?)))
            {
                entries.known.insert(key, value);
                entries.docs.extend(
                    (!property.doc.is_empty()).then(|| (key, scope.module.slice(property.doc))),
                );
            }
        }
    }

    /// The function that a value is, through names and `bind`.
    pub(crate) fn function(&self, value: Value<'a>) -> Option<Signature<'a>> {
        let value = self.fold(value);
        match (&value.expr.kind, value.expr.call_of(&["bind"])) {
            (ExprKind::Function(function), _) => Some(Signature { function, scope: value.scope }),
            (_, Some(bind)) => self.bounded(|| self.function(value.at(bind.receiver()?)))?,
            (ExprKind::Call(call), _) => {
                self.bounded(|| self.function(self.returned(call, value)?))?
            }
            _ => self.function_of(self.named(value)?),
        }
    }

    pub(crate) fn function_of(&self, symbol: Symbol<'a>) -> Option<Signature<'a>> {
        let Declared { decls, scope } = symbol.declared()?;
        decls.iter().find_map(|decl| match &decl.kind {
            DeclKind::Function(function) if function.body.is_some() => {
                Some(Signature { function, scope })
            }
            _ => None,
        })
    }

    /// What a call returns. A `defineSomething(options)` from a package gives its options back.
    pub(crate) fn returned(&self, call: &'a Call, at: Value<'a>) -> Option<Value<'a>> {
        let args: Vec<_> = call.args.iter().map(|arg| at.at(arg)).collect();
        let is_wrapper = |name: &str| name.starts_with("define") || name.starts_with("buildProp");
        if call.callee.last_name().is_some_and(is_wrapper) {
            return args.first().copied();
        }
        self.invoke(self.function(at.at(&call.callee))?, &args)
    }

    /// The expression that a function returns, if its body does no more than declare constants.
    pub(crate) fn invoke(
        &self,
        Signature { function, scope }: Signature<'a>,
        args: &[Value<'a>],
    ) -> Option<Value<'a>> {
        let Function { params, body, .. } = function;
        let body = body.as_ref().filter(|body| body.is_plain)?;
        let mut scope = scope;
        for (at, param) in params.iter().enumerate() {
            let written = |expr: Option<&'a Expr>, scope| expr.map(|expr| Value { expr, scope });
            let given = args.get(at).copied().or(written(param.default.as_deref(), scope));
            let bindings = match &param.pattern {
                Pattern::Name(binding) if !param.rest => vec![(binding, given)],
                Pattern::Object { fields, rest: None } => {
                    let value = |field: &'a PatternField| {
                        given
                            .and_then(|it| self.get(it, &field.key))
                            .or(written(field.default.as_ref(), scope))
                    };
                    fields
                        .iter()
                        .map(|field| Some((field.binding.as_ref()?, value(field))))
                        .collect::<Option<_>>()?
                }
                _ => return None,
            };
            for (binding, value) in bindings {
                let value = value.map_or_else(
                    || self.ready(Type::UNDEFINED),
                    |it| self.lazy_value(it.expr, it.scope),
                );
                scope = self.bind(scope, Space::Value, &binding.name, value);
            }
        }
        Some(Value { expr: body.result.as_ref()?, scope: self.enter(scope, &body.block) })
    }
}
