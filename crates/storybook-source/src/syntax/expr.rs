//! Questions that are often asked of an expression.

use super::{Call, Expr, ExprKind};

impl Expr {
    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Str(text) => Some(text),
            _ => None,
        }
    }

    /// `b` for both `b` and `a.b`.
    pub(crate) fn last_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Identifier(name) => Some(name),
            ExprKind::Member(parts) => parts[1].as_str(),
            _ => None,
        }
    }

    /// `["a", "b"]` for `a.b`.
    pub(crate) fn path(&self) -> Option<Vec<&str>> {
        match &self.uncast().kind {
            ExprKind::Identifier(name) => Some(vec![name]),
            ExprKind::Member(parts) => {
                let mut path = parts[0].path()?;
                path.push(parts[1].as_str()?);
                Some(path)
            }
            _ => None,
        }
    }

    /// The expression without its `as` clauses.
    pub(crate) fn uncast(&self) -> &Self {
        match &self.kind {
            ExprKind::As(inner, _) | ExprKind::AsConst(inner) => inner.uncast(),
            _ => self,
        }
    }

    /// The call, if this calls a function or method of one of these names.
    pub(crate) fn call_of(&self, names: &[&str]) -> Option<&Call> {
        match &self.uncast().kind {
            ExprKind::Call(call) if names.contains(&call.callee.last_name()?) => Some(call),
            _ => None,
        }
    }
}

impl Call {
    /// `a` in `a.b()`.
    pub(crate) fn receiver(&self) -> Option<&Expr> {
        match &self.callee.kind {
            ExprKind::Member(parts) => Some(&parts[0]),
            _ => None,
        }
    }
}
