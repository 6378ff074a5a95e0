//! A bundler's `alias` settings, wherever in a file they are written.

use std::path::PathBuf;

use path_clean::PathClean;

use crate::{
    eval::{Evaluator, Scope, Value},
    syntax::{Block, DeclKind, Expr, ExprKind, Function},
    workspace::{Module, is_installed},
};

/// Each alias in `module`: a prefix, and the path that replaces it.
pub(super) fn find<'a>(evaluator: &Evaluator<'a>, module: &'a Module) -> Vec<(String, PathBuf)> {
    let mut search = AliasSearch { evaluator, found: Vec::new() };
    search.block(evaluator.top(module));
    search.found
}

struct AliasSearch<'s, 'a> {
    evaluator: &'s Evaluator<'a>,
    found: Vec<(String, PathBuf)>,
}

impl<'a> AliasSearch<'_, 'a> {
    fn block(&mut self, scope: Scope<'a>) {
        let Block { decls, effects, .. } = scope.block();
        for decl in decls {
            match &decl.kind {
                DeclKind::Variable { init: Some(expr), .. }
                | DeclKind::Assigned { value: expr, .. } => self.value(Value { expr, scope }),
                DeclKind::Function(function) => self.function(function, scope),
                _ => {}
            }
        }
        effects.iter().for_each(|expr| self.value(Value { expr, scope }));
    }

    fn function(&mut self, function: &'a Function, scope: Scope<'a>) {
        let Some(body) = &function.body else { return };
        let scope = self.evaluator.enter(scope, &body.block);
        self.block(scope);
        body.result.iter().for_each(|expr| self.value(Value { expr, scope }));
    }

    fn value(&mut self, value: Value<'a>) {
        match &value.expr.uncast().kind {
            ExprKind::Object(properties) => {
                for property in properties {
                    self.named(
                        property.key.as_ref().and_then(Expr::as_str),
                        value.at(&property.value),
                    );
                }
            }
            ExprKind::Assign(parts) => match parts[0].path().as_deref() {
                Some([.., "alias", name]) => {
                    self.add(Some((*name).to_owned()), Some(value.at(&parts[1])))
                }
                _ => self.named(parts[0].last_name(), value.at(&parts[1])),
            },
            ExprKind::Call(call) => call.args.iter().for_each(|arg| self.value(value.at(arg))),
            ExprKind::Function(function) => self.function(function, value.scope),
            _ => {}
        }
    }

    fn named(&mut self, name: Option<&str>, value: Value<'a>) {
        if name != Some("alias") {
            return self.value(value);
        }
        let evaluator = self.evaluator;
        for item in evaluator.items(value).unwrap_or_default() {
            self.add(
                evaluator.get(item, "find").and_then(|find| evaluator.string(find)),
                evaluator.get(item, "replacement"),
            );
        }
        for (find, replacement) in evaluator.entries(value).known {
            self.add(Some(find.to_owned()), Some(replacement));
        }
    }

    fn add(&mut self, find: Option<String>, replacement: Option<Value<'a>>) {
        let Some((find, replacement)) =
            find.zip(replacement.and_then(|it| self.evaluator.string(it)))
        else {
            return;
        };
        // Vite reads a leading slash as the project's root.
        let from_root =
            self.evaluator.workspace.root.join(replacement.trim_start_matches('/')).clean();
        let target = [from_root, replacement.into()]
            .into_iter()
            .find(|path: &PathBuf| path.is_absolute() && path.exists());
        self.found.extend(target.filter(|it| !is_installed(it)).map(|target| (find, target)));
    }
}
