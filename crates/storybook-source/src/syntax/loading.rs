//! What a script does while it loads, which the lowered tree does not keep.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, SourceType, Span};
use oxc_syntax::scope::ScopeFlags;

use super::{Name, parse, with_stack_for};

/// One name of an `export ... from`, or an `export * from`.
#[derive(PartialEq)]
pub(crate) struct Reexport {
    /// `None` for `export *`.
    pub name: Option<Name>,
    pub specifier: Name,
    pub type_only: bool,
}

/// A piece of a script as it is written, with its meaning if it is a re-export.
type Piece = (String, Option<Reexport>);

/// The re-exports that `after` has beyond `before`, if it differs in nothing else.
pub(crate) fn added_reexports(path: &Path, before: &str, after: &str) -> Option<Vec<Reexport>> {
    let mut kept = inspect(path, before, pieces)?.into_iter().peekable();
    let added = inspect(path, after, pieces)?.into_iter();
    let added = added.filter(|piece| kept.next_if_eq(piece).is_none());
    let added = added.map(|(_, reexport)| reexport).collect::<Option<Vec<_>>>()?;
    (kept.next().is_none() && !added.is_empty()).then_some(added)
}

/// What a script's code outside its functions refers to.
#[derive(Default)]
pub(crate) struct Eager {
    pub reads: Vec<Name>,
    /// The name that each call starts from; `None` where it starts from something else.
    pub calls: Vec<Option<Name>>,
}

impl Eager {
    pub(crate) fn of(path: &Path, text: &str) -> Option<Self> {
        inspect(path, text, |program| {
            let mut eager = Self::default();
            eager.visit_program(program);
            eager
        })
    }
}

impl<'a> Visit<'a> for Eager {
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.reads.push(it.name.as_str().into());
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.calls.extend(callee(it).map(first_name));
        walk::walk_expression(self, it);
    }
}

fn callee<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e Expression<'a>> {
    match expression {
        Expression::CallExpression(it) => Some(&it.callee),
        Expression::NewExpression(it) => Some(&it.callee),
        Expression::TaggedTemplateExpression(it) => Some(&it.tag),
        _ => None,
    }
}

/// `styled`, of `styled.div.attrs(...)`.
fn first_name(mut expression: &Expression) -> Option<Name> {
    loop {
        expression = match expression {
            Expression::Identifier(it) => return Some(it.name.as_str().into()),
            Expression::StaticMemberExpression(it) => &it.object,
            other => callee(other)?,
        };
    }
}

/// `None` unless `text` is a script that parses.
fn inspect<T: Send>(path: &Path, text: &str, look: fn(&Program) -> T) -> Option<T> {
    let kind = SourceType::from_path(path).ok()?;
    let kind = if kind.is_javascript() { kind.with_jsx(true) } else { kind };
    let read = || {
        let allocator = Allocator::default();
        let parsed = parse(&allocator, text, kind);
        (!parsed.diagnostics.has_errors()).then(|| look(&parsed.program))
    };
    with_stack_for(text, read).ok()?
}

fn pieces(program: &Program) -> Vec<Piece> {
    let text = |span: Span| span.source_text(program.source_text);
    // A comment may be a pragma.
    let remarks = program.comments.iter().map(|it| it.span);
    let remarks = remarks.chain(program.directives.iter().map(|it| it.span));
    let mut pieces: Vec<Piece> = remarks.map(|span| (text(span).into(), None)).collect();
    for statement in &program.body {
        let written = text(statement.span());
        let reexport = |name: Option<&ModuleExportName>, source: &StringLiteral, type_only| {
            let name = name.map(|name| name.name().as_str().into());
            Some(Reexport { name, specifier: source.value.as_str().into(), type_only })
        };
        match statement {
            Statement::ExportAllDeclaration(it) => pieces.push((
                written.into(),
                reexport(it.exported.as_ref(), &it.source, it.export_kind.is_type()),
            )),
            Statement::ExportFromDeclaration(it) if !it.specifiers.is_empty() => {
                let attributes = text(Span::new(it.source.span.end, it.span.end));
                pieces.extend(it.specifiers.iter().map(|item| {
                    let type_only = it.export_kind.is_type() || item.export_kind.is_type();
                    let written = [text(item.span), attributes].concat();
                    (written, reexport(Some(&item.exported), &it.source, type_only))
                }));
            }
            _ => pieces.push((written.into(), None)),
        }
    }
    pieces
}
