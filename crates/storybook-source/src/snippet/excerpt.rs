//! Cuts code out of a file, and gathers the imports and declarations that it needs.

use indexmap::IndexMap;
use itertools::Itertools;
use oxc_span::Span;

use super::{Subject, layout};
use crate::{
    eval::{Entries, Evaluator, Scope, Space, Symbol, Value},
    imports::{self, Line},
    syntax::{
        DeclKind, ExprKind, Import,
        literal::key,
        mentions::{Mention, Role},
    },
    workspace::{Module, is_installed},
};

/// A constant from a file that consumers cannot import is copied if it is this short.
const MAX_COPIED: u32 = 1500;
const MAX_INLINED: usize = 60;
const MAX_DEPTH: usize = 64;
/// The bytes that may be cut for one snippet. Values that mention themselves would double for ever.
const MAX_EFFORT: usize = 4 << 20;
const LEAST_EFFORT: usize = 100;
pub(super) const NO_OP: &str = "() => {}";

/// Text to put in place of a span.
pub(super) type Edit = (Span, String);

pub(super) struct Excerpt<'e, 'a> {
    pub evaluator: &'e Evaluator<'a>,
    pub subject: &'e Subject<'a>,
    pub imports: Vec<Line>,
    /// By name, each after those that it needs. `None` while it is being cut.
    declarations: IndexMap<&'a str, Option<String>>,
    depth: usize,
    effort: usize,
}

impl<'e, 'a> Excerpt<'e, 'a> {
    pub(super) fn new(evaluator: &'e Evaluator<'a>, subject: &'e Subject<'a>) -> Self {
        Self {
            evaluator,
            subject,
            imports: Vec::new(),
            declarations: IndexMap::new(),
            depth: 0,
            effort: 0,
        }
    }

    /// Whether a limit was reached, so that code is missing.
    pub(super) fn is_exhausted(&self) -> bool {
        self.effort > MAX_EFFORT
    }

    pub(super) fn take_declarations(&mut self) -> Vec<String> {
        self.declarations.values_mut().filter_map(Option::take).unique().collect()
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.declarations.contains_key(name)
    }

    /// Gives a value a name.
    pub(super) fn declare(&mut self, name: &'a str, value: Value<'a>) -> String {
        let code = format!("const {name} = {};", self.value(value));
        self.declarations.insert(name, Some(code));
        name.to_owned()
    }

    /// The code of a value; a constant that stands for a literal gives way to it.
    pub(super) fn value(&mut self, value: Value<'a>) -> String {
        let value = self.simplest(value);
        if self.is_spy(value) {
            return NO_OP.to_owned();
        }
        let code = self.cut(value.scope, value.expr.span, Vec::new());
        let body = if let ExprKind::Function(function) = &value.expr.kind {
            function.body.as_ref()
        } else {
            None
        };
        match body.filter(|body| body.is_method) {
            Some(body) => format!("{}function {code}", if body.is_async { "async " } else { "" }),
            None => code,
        }
    }

    pub(super) fn simplest(&self, value: Value<'a>) -> Value<'a> {
        if self.is_from_package(value) {
            return value;
        }
        let folded = self.evaluator.fold(value);
        let owner = if let ExprKind::Member(parts) = &value.expr.kind {
            self.evaluator.named(value.at(&parts[0]))
        } else {
            None
        };
        let is_enum = owner
            .and_then(Symbol::declared)
            .is_some_and(|it| matches!(it.decls[0].kind, DeclKind::Enum(_)));
        let is_literal = matches!(
            folded.expr.kind,
            ExprKind::Str(_) | ExprKind::Num(_) | ExprKind::Bool(_) | ExprKind::Null
        );
        // `Primary.args.items` would otherwise drag the whole story along.
        let is_of_story = value.expr.path().is_some_and(|path| path[1..].contains(&"args"));
        if (is_literal && !is_enum) || is_of_story { folded } else { value }
    }

    /// Such a name stays as it is, so its package, often thousands of icons, need not be read.
    fn is_from_package(&self, value: Value<'a>) -> bool {
        let module = value.scope.module;
        let Some(import) = value.expr.path().and_then(|path| module.block.import(path[0])) else {
            return false;
        };
        self.evaluator
            .link_id(module, &import.specifier)
            .is_none_or(|file| is_installed(self.evaluator.workspace.path(file)))
    }

    pub(super) fn is_spy(&self, value: Value<'a>) -> bool {
        if self.is_from_package(value) {
            return false;
        }
        let value = self.evaluator.fold(value);
        let mut expr = value.expr;
        while let Some(inner) = match &expr.kind {
            ExprKind::Call(call) => Some(&call.callee),
            ExprKind::Member(parts) => Some(&parts[0]),
            _ => None,
        } {
            expr = inner;
        }
        matches!((&value.expr.kind, &expr.kind), (ExprKind::Call(_), ExprKind::Identifier(name)) if makes_spies(value.scope.module, name))
    }

    /// An object literal with these entries.
    pub(super) fn object(&mut self, entries: &Entries<'a>) -> String {
        let mut parts =
            entries.unread.iter().map(|spread| format!("...{}", self.value(*spread))).collect_vec();
        parts.extend(
            entries
                .known
                .iter()
                .map(|(name, value)| format!("{}: {}", key(name), self.value(*value))),
        );
        layout::object(&parts)
    }

    /// The code in `span` with `edits` made, spies replaced, and what it mentions gathered.
    pub(super) fn cut(&mut self, scope: Scope<'a>, span: Span, mut edits: Vec<Edit>) -> String {
        let cost = if self.depth < MAX_DEPTH { span.size() as usize } else { MAX_EFFORT };
        self.effort += cost + LEAST_EFFORT;
        if self.is_exhausted() {
            return String::new();
        }
        self.depth += 1;
        for mention in mentions_in(scope.module, span) {
            let is_edited = edits.iter().any(|(edited, _)| edited.contains_inclusive(mention.span));
            if !is_edited && !span.contains_inclusive(mention.binding) {
                edits.extend(self.mention(scope, mention));
            }
        }
        self.depth -= 1;
        layout::splice(scope.module, span, edits)
    }

    fn mention(&mut self, scope: Scope<'a>, mention: &'a Mention) -> Option<Edit> {
        let (evaluator, module) = (self.evaluator, scope.module);
        let name = module.slice(mention.span);
        if !mention.top_level {
            // A parameter or constant of the factory that made the story.
            let symbol = evaluator.lookup(scope, name, Space::Value);
            let Some(given) = evaluator.value_of(symbol) else {
                return matches!(symbol, Symbol::Bound(_))
                    .then(|| in_place(mention, name, "undefined".to_owned()));
            };
            let code = self.value(given);
            return Some(in_place(mention, name, layout::operand(given.expr, code)));
        }
        match &mention.role {
            Role::Called(call) if makes_spies(module, name) => {
                return Some((*call, format!("({NO_OP})")));
            }
            Role::Statement(statement) if makes_spies(module, name) => {
                return Some((*statement, String::new()));
            }
            Role::Member(member, span) if member == "args" && module.id == self.subject.file.id => {
                let args =
                    evaluator.entries_of(evaluator.lookup(scope, name, Space::Value)).get("args");
                if let Some(args) = args {
                    return Some((*span, self.object(&evaluator.entries(args))));
                }
            }
            _ => {}
        }
        if let Some(renamed) = self.subject.renamed(module, name) {
            return Some(in_place(mention, name, renamed.to_owned()));
        }
        // A short literal or a spy reads best where it is used.
        let constant = mention
            .container
            .filter(|_| module.block.import(name).is_none())
            .and_then(|_| evaluator.value_of(evaluator.lookup(scope, name, Space::Value)));
        if let Some(value) = constant.filter(|it| it.code().len() <= MAX_INLINED)
            && (matches!(mention.role, Role::Plain | Role::Statement(_)))
            && (self.is_spy(value) || matches!(value.expr.kind, ExprKind::Str(_)))
        {
            return Some(self.replace(mention, mention.span, Some(value), module));
        }
        self.need(module, name);
        None
    }

    /// Makes a top-level name of `module` available to the snippet.
    pub(super) fn need(&mut self, module: &'a Module, name: &'a str) {
        if self.declarations.contains_key(name) {
            return;
        }
        self.declarations.insert(name, None);
        let scope = self.evaluator.top(module);
        let mut statements = Vec::new();
        for decl in module.block.named(name) {
            match &decl.kind {
                DeclKind::Import(import) => statements.extend(self.import(module, import, name)),
                DeclKind::Variable { init: Some(expr), .. }
                    if self.is_spy(Value { expr, scope }) =>
                {
                    statements.push(format!("const {name} = {NO_OP};"));
                }
                // Storybook's own types say nothing about the component, and would bring the meta along.
                DeclKind::Variable { annotation: Some(annotation), init: Some(expr) }
                    if module.slice(annotation.span).contains("Story") =>
                {
                    statements.push(format!(
                        "const {name} = {};",
                        self.cut(scope, expr.span, Vec::new())
                    ));
                }
                DeclKind::Assigned { key, .. }
                    if ["args", "argTypes", "parameters", "play", "displayName"]
                        .contains(&key.as_str()) => {}
                kind => {
                    let code = self.cut(scope, decl.span, Vec::new());
                    let is_closed = code.ends_with(';')
                        || matches!(
                            kind,
                            DeclKind::Function(_) | DeclKind::Class(_) | DeclKind::Interface(_)
                        );
                    statements.push(if is_closed { code } else { code + ";" });
                }
            }
        }
        self.declarations.shift_remove(name);
        self.declarations.insert(name, (!statements.is_empty()).then(|| statements.join("\n")));
    }

    /// Adds an import, or gives the declaration that replaces it.
    fn import(&mut self, module: &'a Module, import: &'a Import, local: &'a str) -> Option<String> {
        let line = imports::for_consumer(self.evaluator, module, import, local);
        let constant = (!line.is_public)
            .then(|| self.evaluator.value_of(self.evaluator.follow(module, import, Space::Value)))
            .flatten();
        let is_data = |value: &Value| {
            let is_plain = matches!(
                value.expr.uncast().kind,
                ExprKind::Str(_) | ExprKind::Num(_) | ExprKind::Array(_) | ExprKind::Object(_)
            );
            is_plain && value.expr.span.size() <= MAX_COPIED
        };
        let is_subject = self.subject.import.as_ref().is_some_and(|own| own.local == local);
        if let Some(value) = constant.filter(|value| !is_subject && is_data(value)) {
            return Some(format!(
                "const {local} = {};",
                self.cut(value.scope, value.expr.span, Vec::new())
            ));
        }
        self.imports.extend((!is_subject).then_some(line));
        None
    }
}

/// Puts `code` where `name` is mentioned.
pub(super) fn in_place(mention: &Mention, name: &str, code: String) -> Edit {
    let needs_key = matches!(mention.role, Role::Shorthand) && code != name;
    (mention.span, if needs_key { format!("{name}: {code}") } else { code })
}

pub(super) fn mentions_in(module: &Module, span: Span) -> &[Mention] {
    let all = module.mentions();
    &all[all.partition_point(|it| it.span.start < span.start)
        ..all.partition_point(|it| it.span.start < span.end)]
}

/// Whether `name` is Storybook's `fn` or `action`, under any alias.
fn makes_spies(module: &Module, name: &str) -> bool {
    module.block.import(name).is_some_and(|import| {
        import.specifier.contains("storybook")
            && matches!(
                import.name.as_deref(),
                Some("fn" | "action" | "actions" | "jest" | "linkTo")
            )
    })
}
