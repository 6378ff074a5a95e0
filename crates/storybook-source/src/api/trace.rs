//! The way from a component's name to its implementation, through aliases and wrappers.

use indexmap::IndexMap;

use crate::{
    eval::{Declared, Entries, Evaluator, Signature, Symbol, Value},
    syntax::{DeclKind, ExprKind, Pattern, PatternField},
    workspace::Module,
};

const MAX_HOPS: usize = 24;

/// What was found on the way.
#[derive(Default)]
pub(crate) struct Trace<'a> {
    /// Outermost first.
    pub declarations: Vec<Declared<'a>>,
    pub function: Option<Signature<'a>>,
    /// The argument of Vue's `defineComponent`.
    pub options: Option<Value<'a>>,
    hops: usize,
}

impl<'a> Trace<'a> {
    pub(crate) fn of(
        evaluator: &Evaluator<'a>,
        value: Option<Value<'a>>,
        symbol: Symbol<'a>,
    ) -> Self {
        let mut trace = Self::default();
        match value {
            Some(value) => trace.value(evaluator, value),
            None => trace.symbol(evaluator, symbol),
        };
        trace
    }

    /// The single-file component that it ends at.
    pub(crate) fn file_component(&self) -> Option<&'a Module> {
        let last = self.declarations.last()?;
        std::ptr::eq(last.decls, &*last.scope.module.whole).then_some(last.scope.module)
    }

    /// The outermost JSDoc comment.
    pub(crate) fn doc(&self) -> &'a str {
        let is_value = |kind: &DeclKind| {
            matches!(kind, DeclKind::Variable { .. } | DeclKind::Function(_) | DeclKind::Class(_))
        };
        let mut docs = self.declarations.iter().flat_map(|declared| {
            declared
                .decls
                .iter()
                .filter(|decl| is_value(&decl.kind))
                .map(|decl| declared.scope.module.slice(decl.doc))
        });
        docs.find(|doc| !doc.is_empty()).unwrap_or_default()
    }

    /// A static property such as `propTypes`.
    pub(crate) fn assigned(&self, evaluator: &Evaluator<'a>, key: &str) -> Option<Value<'a>> {
        self.declarations
            .iter()
            .find_map(|declared| evaluator.entries_of(Symbol::Declared(*declared)).get(key))
    }

    /// The props that the function takes apart, each with its default.
    pub(crate) fn destructured(
        &self,
        evaluator: &Evaluator<'a>,
    ) -> IndexMap<&'a str, Option<Value<'a>>> {
        let mut found = IndexMap::new();
        let Some(Signature { function, scope }) = self.function else { return found };
        let (Some(param), Some(body)) = (function.params.first(), &function.body) else {
            return found;
        };
        let scope = evaluator.enter(scope, &body.block);
        let mut holders = Vec::new();
        let mut take = |pattern: &'a Pattern, holders: &mut Vec<&'a str>| match pattern {
            Pattern::Name(binding) => holders.push(&binding.name),
            Pattern::Object { fields, rest } => {
                holders.extend(rest.iter().map(|rest| rest.name.as_str()));
                for PatternField { key, default, .. } in fields {
                    found
                        .entry(key.as_str())
                        .or_insert(default.as_ref().map(|expr| Value { expr, scope }));
                }
            }
            Pattern::Other => {}
        };
        take(&param.pattern, &mut holders);
        for (pattern, source) in &body.block.destructurings {
            let source = Value { expr: source, scope };
            let is_held = |value: Value| matches!(&value.expr.uncast().kind, ExprKind::Identifier(name) if holders.contains(&name.as_str()));
            // Also `useDefaults(props)` and the like, which hand the props back.
            let passes_through = || match &evaluator.fold(source).expr.kind {
                ExprKind::Call(call) => {
                    call.callee.last_name().is_some_and(|name| name.contains("Props"))
                        && call.args.iter().any(|arg| is_held(source.at(arg)))
                }
                _ => false,
            };
            if is_held(source) || passes_through() {
                take(pattern, &mut holders);
            }
        }
        found
    }

    pub(crate) fn default_props(&self, evaluator: &Evaluator<'a>) -> Entries<'a> {
        self.assigned(evaluator, "defaultProps")
            .map(|value| evaluator.entries(value))
            .unwrap_or_default()
    }

    /// The `defaultVariants` of the style recipes that the function calls.
    pub(crate) fn default_variants(&self, evaluator: &Evaluator<'a>) -> Entries<'a> {
        let mut defaults = Entries::default();
        let Some((body, module)) =
            self.function.and_then(|it| Some((it.function.body.as_ref()?, it.scope.module)))
        else {
            return defaults;
        };
        for decl in &module.block.decls {
            if let DeclKind::Variable { init: Some(init), .. } = &decl.kind
                && let Some(config) = init.call_of(&["cva", "tv"]).and_then(|call| call.args.last())
                && module.slice(body.span).contains(&format!("{}(", decl.name))
                && let Some(variants) = evaluator
                    .get(Value { expr: config, scope: evaluator.top(module) }, "defaultVariants")
            {
                defaults.extend(evaluator.entries(variants));
            }
        }
        defaults
    }

    /// Whether the way ends at an implementation.
    fn symbol(&mut self, evaluator: &Evaluator<'a>, symbol: Symbol<'a>) -> bool {
        self.declarations.extend(symbol.declared());
        self.function = evaluator.function_of(symbol);
        let is_class = symbol
            .declared()
            .is_some_and(|it| it.decls.iter().any(|decl| matches!(decl.kind, DeclKind::Class(_))));
        self.function.is_some()
            || is_class
            || self.file_component().is_some()
            || evaluator.value_of(symbol).is_some_and(|value| self.value(evaluator, value))
    }

    fn value(&mut self, evaluator: &Evaluator<'a>, value: Value<'a>) -> bool {
        self.hops += 1;
        if self.hops > MAX_HOPS {
            return false;
        }
        if let Some(symbol) = evaluator.named(value) {
            return self.symbol(evaluator, symbol);
        }
        match &value.expr.kind {
            ExprKind::Function(function) => {
                self.function = Some(Signature { function, scope: value.scope })
            }
            ExprKind::Call(call) if call.callee.last_name() == Some("defineComponent") => {
                self.options = call.args.last().map(|options| value.at(options));
            }
            ExprKind::Call(call) => {
                let known = self.declarations.len();
                let returned = std::iter::once_with(|| evaluator.returned(call, value)).flatten();
                return call.args.iter().map(|arg| value.at(arg)).chain(returned).enumerate().any(
                    |(at, next)| {
                        let is_found = self.value(evaluator, next);
                        // `Object.assign(Root, parts)` is its first argument even where that is only declared.
                        let is_base = at == 0 && call.callee.last_name() == Some("assign");
                        if !is_found && !is_base {
                            self.declarations.truncate(known);
                        }
                        is_found || is_base
                    },
                );
            }
            _ => return evaluator.step(value).is_some_and(|next| self.value(evaluator, next)),
        }
        true
    }
}
