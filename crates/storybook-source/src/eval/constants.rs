//! Constant lists, strings and paths.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::*;
use crate::syntax::{Call, DeclKind, Expr, ExprKind};

/// Lists and strings stop growing here, however often they are doubled.
const MAX_LENGTH: usize = 100_000;

impl<'a> Evaluator<'a> {
    /// An array's items. One that stands for a spread which cannot be read is left as that spread.
    pub(crate) fn items(&self, value: Value<'a>) -> Option<Vec<Value<'a>>> {
        let value = self.fold(value);
        let mut items = Vec::new();
        self.bounded(|| match &value.expr.kind {
            ExprKind::Array(list) => {
                for item in list {
                    let spread = if let ExprKind::Spread(list) = &item.kind {
                        self.items(value.at(list))
                    } else {
                        None
                    };
                    items.extend(spread.unwrap_or_else(|| vec![value.at(item)]));
                }
                (items.len() < MAX_LENGTH).then_some(items)
            }
            ExprKind::Choice(_) | ExprKind::Or(_) => self.items(self.choose(value)?),
            ExprKind::Call(call) => match (call.callee.last_name(), call.receiver()) {
                (Some("filter"), Some(list))
                    if call.args.first()?.last_name() == Some("Boolean") =>
                {
                    self.items(value.at(list))
                }
                (Some("concat"), Some(list)) => {
                    let parts = [list].into_iter().chain(&call.args).map(|part| value.at(part));
                    Some(
                        parts
                            .flat_map(|part| self.items(part).unwrap_or_else(|| vec![part]))
                            .take(MAX_LENGTH)
                            .collect(),
                    )
                }
                (Some(method @ ("map" | "flatMap")), Some(list)) => {
                    let callback = self.function(value.at(call.args.first()?))?;
                    for item in self.items(value.at(list))? {
                        let result = self.invoke(callback, &[item])?;
                        items.extend(
                            (method == "flatMap")
                                .then(|| self.items(result))
                                .flatten()
                                .unwrap_or_else(|| vec![result]),
                        );
                        if items.len() >= MAX_LENGTH {
                            return None;
                        }
                    }
                    Some(items)
                }
                _ => self.items(self.returned(call, value)?),
            },
            _ => None,
        })?
    }

    /// The side of `a ?? b` or `a ? b : c` that a dev server takes when no environment variable is set.
    fn choose(&self, value: Value<'a>) -> Option<Value<'a>> {
        let is_set = |test: &'a Expr| match &self.fold(value.at(test)).expr {
            Expr { kind: ExprKind::Bool(flag), .. } => Some(*flag),
            Expr { kind: ExprKind::Str(text), .. } => Some(!text.is_empty()),
            Expr { kind: ExprKind::Equals(sides, wanted), .. } => {
                let ["process", "env", variable] = sides[0].path()?[..] else { return None };
                Some((variable == "NODE_ENV" && sides[1].as_str()? == "development") == *wanted)
            }
            other => {
                matches!(other.path()?[..], ["process" | "import.meta", "env", _]).then_some(false)
            }
        };
        match &value.expr.kind {
            ExprKind::Or(sides) => Some(value.at(&sides[usize::from(!is_set(&sides[0])?)])),
            ExprKind::Choice(parts) => {
                Some(value.at(&parts[if is_set(&parts[0])? { 1 } else { 2 }]))
            }
            _ => None,
        }
    }

    /// The strings of an array; items that are something else are left out.
    pub(crate) fn strings(&self, value: Option<Value<'a>>) -> Vec<String> {
        value
            .and_then(|value| self.items(value))
            .into_iter()
            .flatten()
            .filter_map(|item| self.string(item))
            .collect()
    }

    pub(crate) fn string(&self, value: Value<'a>) -> Option<String> {
        let value = self.fold(value);
        let file = &value.scope.module.path;
        let joined = |parts: &'a [Expr]| {
            parts.iter().map(|part| self.string(value.at(part))).collect::<Option<String>>()
        };
        let text = self.bounded(|| match &value.expr.kind {
            ExprKind::Str(text) => Some(text.to_string()),
            ExprKind::Num(number) => Some(number.to_string()),
            ExprKind::Template(parts) => joined(parts),
            ExprKind::Add(parts) => joined(&parts[..]),
            ExprKind::Choice(_) | ExprKind::Or(_) => self.string(self.choose(value)?),
            ExprKind::Call(call) => self
                .path_call(call, value)
                .map(path_text)
                .or_else(|| self.string(self.returned(call, value)?)),
            ExprKind::Member(parts) if matches!(parts[1].as_str(), Some("pathname" | "href")) => {
                self.string(value.at(&parts[0]))
            }
            _ => match value.expr.path()?[..] {
                ["__dirname"] | ["import.meta", "dirname"] => {
                    Some(path_text(file.parent()?.to_owned()))
                }
                ["__filename"] | ["import.meta", "url" | "filename"] => {
                    Some(path_text(file.to_path_buf()))
                }
                _ => None,
            },
        });
        text.flatten().filter(|text| text.len() < MAX_LENGTH)
    }

    /// Node's functions for paths, which are known by name.
    fn path_call(&self, call: &'a Call, at: Value<'a>) -> Option<PathBuf> {
        let name = call.callee.last_name()?;
        let name = match at.scope.module.block.named(name).first().map(|decl| &decl.kind) {
            _ if call.receiver().is_some() => name,
            Some(DeclKind::Import(import)) if !import.specifier.starts_with('.') => {
                import.name.as_ref()?
            }
            None | Some(DeclKind::Destructured { .. }) => name,
            Some(_) => return None,
        };
        let args: Vec<_> =
            call.args.iter().map(|arg| self.string(at.at(arg))).collect::<Option<_>>()?;
        let is_on_path = call.receiver().is_none_or(|receiver| {
            matches!(receiver.last_name(), Some("path" | "posix" | "nodePath"))
        });
        Some(match (name, &args[..]) {
            ("join", _) if is_on_path => PathBuf::from(args.join("/")).clean(),
            ("resolve", _) if is_on_path => {
                args.iter().fold(self.workspace.root.clone(), |path, next| path.join(next)).clean()
            }
            ("dirname", [path]) => Path::new(path).parent()?.to_owned(),
            ("fileURLToPath" | "normalizePath", [path]) => path.into(),
            ("URL", [relative, base]) => Path::new(base).parent()?.join(relative).clean(),
            ("cwd", []) => self.workspace.root.clone(),
            _ => return None,
        })
    }
}

fn path_text(path: PathBuf) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
