//! Lowers oxc's statements into a [`Block`].

use oxc_ast::{Comment, ast::*};
use oxc_span::{GetSpan, Span};

use super::{
    Binding, Block, Decl, DeclKind, EXPORT_ASSIGNMENT, Export, ExportTarget, Expr, ExprKind,
    GLOBAL_BLOCK, Import, Name, Pattern, TypeParam,
};

/// Syntax nested deeper than this is kept as "something else".
const MAX_NESTING: u32 = 96;

pub(super) struct Lowering<'s> {
    comments: &'s [Comment],
    depth: u32,
    /// The `infer` declarations of the conditional types being lowered.
    pub infers: Vec<TypeParam>,
    /// Specifiers that are imported for their effects alone.
    pub bare_imports: Vec<Name>,
}

impl<'s> Lowering<'s> {
    pub(super) fn new(comments: &'s [Comment]) -> Self {
        Self { comments, depth: 0, infers: Vec::new(), bare_imports: Vec::new() }
    }

    pub(super) fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let lowered = (self.depth < MAX_NESTING).then(|| lower(self));
        self.depth -= 1;
        lowered
    }

    /// The JSDoc comment before the node at `span`.
    pub(super) fn doc(&self, span: Span) -> Span {
        let before = &self.comments
            [..self.comments.partition_point(|comment| comment.span.start < span.start)];
        let mut attached =
            before.iter().rev().take_while(|comment| comment.attached_to == span.start);
        attached.find(|comment| comment.is_jsdoc()).map(|comment| comment.span).unwrap_or_default()
    }

    pub(super) fn block(&mut self, statements: &[Statement], top_level: bool) -> Block {
        let mut block = Block::default();
        self.nested(|this| {
            statements.iter().for_each(|statement| this.statement(statement, top_level, &mut block))
        });
        block.decls.sort_by(|a, b| a.name.cmp(&b.name));
        block.decls.shrink_to_fit();
        block
    }

    fn statement(&mut self, statement: &Statement, top_level: bool, block: &mut Block) {
        let span = statement.span();
        let doc = self.doc(span);
        match statement {
            Statement::ImportDeclaration(node) => self.import(node, block),
            Statement::ExportDeclaration(node) => {
                let first = block.decls.len();
                self.declaration(&node.declaration, doc, block);
                let names: Vec<_> =
                    block.decls[first..].iter().map(|decl| decl.name.clone()).collect();
                for name in names {
                    export(
                        block,
                        &name.clone(),
                        span,
                        node.declaration.is_type(),
                        ExportTarget::Local(name),
                    );
                }
            }
            Statement::ExportNamedDeclaration(node) => {
                for item in &node.specifiers {
                    let target = ExportTarget::Local(item.local.name().as_str().into());
                    let type_only = node.export_kind.is_type() || item.export_kind.is_type();
                    export(block, &item.exported.name(), item.span, type_only, target);
                }
            }
            Statement::ExportFromDeclaration(node) => {
                for item in &node.specifiers {
                    let type_only = node.export_kind.is_type() || item.export_kind.is_type();
                    let target = ExportTarget::From(import(
                        &node.source,
                        Some(&item.local.name()),
                        type_only,
                    ));
                    export(block, &item.exported.name(), item.span, type_only, target);
                }
            }
            Statement::ExportAllDeclaration(node) => {
                let whole = import(&node.source, None, node.export_kind.is_type());
                match &node.exported {
                    Some(name) => export(
                        block,
                        &name.name(),
                        span,
                        whole.type_only,
                        ExportTarget::From(whole),
                    ),
                    None => block.stars.push(whole.specifier),
                }
            }
            Statement::ExportDefaultDeclaration(node) => self.export_default(node, doc, block),
            Statement::TSExportAssignment(node) => {
                export_value(block, EXPORT_ASSIGNMENT, self.expr(&node.expression), span, doc);
            }
            Statement::ExpressionStatement(node) => {
                if top_level || matches!(node.expression, Expression::AssignmentExpression(_)) {
                    effect(block, self.expr(&node.expression), span, doc);
                }
            }
            // Bundlers strip `propTypes` that stand under a check of the environment.
            Statement::IfStatement(node) if top_level => {
                if let Statement::BlockStatement(body) = &node.consequent {
                    for statement in body
                        .body
                        .iter()
                        .filter(|it| matches!(it, Statement::ExpressionStatement(_)))
                    {
                        self.statement(statement, top_level, block);
                    }
                }
            }
            _ => {
                if let Some(declaration) = statement.as_declaration() {
                    self.declaration(declaration, doc, block);
                }
            }
        }
    }

    fn import(&mut self, node: &ImportDeclaration, block: &mut Block) {
        if node.specifiers.as_ref().is_none_or(|list| list.is_empty())
            && node.import_kind.is_value()
        {
            self.bare_imports.push(node.source.value.as_str().into());
        }
        for item in node.specifiers.iter().flatten() {
            let (name, kind) = match item {
                ImportDeclarationSpecifier::ImportSpecifier(item) => {
                    (Some(item.imported.name().as_str()), item.import_kind)
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    (Some("default"), node.import_kind)
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => (None, node.import_kind),
            };
            let kind = DeclKind::Import(import(
                &node.source,
                name,
                kind.is_type() || node.import_kind.is_type(),
            ));
            block.decls.push(Decl {
                name: item.local().name.as_str().into(),
                span: node.span,
                doc: Span::default(),
                kind,
            });
        }
    }

    fn export_default(&mut self, node: &ExportDefaultDeclaration, doc: Span, block: &mut Block) {
        let (id, kind) = match &node.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                (it.id.as_ref(), DeclKind::Function(self.function(it).into()))
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                (it.id.as_ref(), DeclKind::Class(self.class(it).into()))
            }
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                (Some(&it.id), DeclKind::Interface(self.interface(it).into()))
            }
            value => {
                return export_value(
                    block,
                    "default",
                    self.expr(value.to_expression()),
                    node.span,
                    doc,
                );
            }
        };
        let name = Name::from(id.map_or("default", |id| id.name.as_str()));
        export(block, "default", node.span, false, ExportTarget::Local(name.clone()));
        block.decls.push(Decl { name, span: node.declaration.span(), doc, kind });
    }

    fn declaration(&mut self, node: &Declaration, doc: Span, block: &mut Block) {
        let span = node.span();
        let kind = match node {
            Declaration::VariableDeclaration(node) => {
                return node
                    .declarations
                    .iter()
                    .for_each(|variable| self.variable(variable, span, doc, block));
            }
            Declaration::FunctionDeclaration(node) => {
                DeclKind::Function(self.function(node).into())
            }
            Declaration::ClassDeclaration(node) => DeclKind::Class(self.class(node).into()),
            Declaration::TSInterfaceDeclaration(node) => {
                DeclKind::Interface(self.interface(node).into())
            }
            Declaration::TSTypeAliasDeclaration(node) => DeclKind::Alias {
                params: self.type_params(node.type_parameters.as_deref()),
                body: self.type_node(&node.type_annotation).into(),
            },
            Declaration::TSEnumDeclaration(node) => {
                let members = node.body.members.iter().map(|member| {
                    (
                        member.id.static_name().as_str().into(),
                        member.initializer.as_ref().map(|value| self.expr(value)),
                    )
                });
                DeclKind::Enum(members.collect())
            }
            Declaration::TSNamespaceDeclaration(node) => match &node.body {
                TSNamespaceDeclarationBody::TSModuleBlock(body) => {
                    DeclKind::Namespace(self.block(&body.body, true).into())
                }
                TSNamespaceDeclarationBody::TSNamespaceDeclaration(_) => return,
            },
            Declaration::TSImportEqualsDeclaration(node) => match &node.module_reference {
                TSModuleReference::ExternalModuleReference(it) => {
                    DeclKind::Import(import(&it.expression, None, false))
                }
                _ => return,
            },
            // Kept under its quoted name, which no identifier can have.
            Declaration::TSExternalModuleDeclaration(node) => {
                let Some(body) = &node.body else { return };
                let kind = DeclKind::Namespace(self.block(&body.body, true).into());
                return block.decls.push(Decl {
                    name: format!("\"{}\"", node.id.value).into(),
                    span,
                    doc,
                    kind,
                });
            }
            Declaration::TSGlobalDeclaration(node) => {
                let kind = DeclKind::Namespace(self.block(&node.body.body, true).into());
                return block.decls.push(Decl { name: GLOBAL_BLOCK.into(), span, doc, kind });
            }
        };
        if let Some(id) = node.id() {
            block.decls.push(Decl { name: id.name.as_str().into(), span, doc, kind });
        }
    }

    fn variable(&mut self, node: &VariableDeclarator, span: Span, doc: Span, block: &mut Block) {
        let init = node.init.as_ref().map(|init| self.expr(init));
        let pattern = self.pattern(&node.id);
        if let Some(imports) = init.as_ref().and_then(|init| required(&pattern, init)) {
            let decl = |(name, it)| Decl { name, span, doc, kind: DeclKind::Import(it) };
            return block.decls.extend(imports.into_iter().map(decl));
        }
        match (pattern, init) {
            (Pattern::Name(binding), init) => {
                let annotation = self.annotation(node.type_annotation.as_deref()).map(Box::new);
                block.decls.push(Decl {
                    name: binding.name,
                    span,
                    doc,
                    kind: DeclKind::Variable { annotation, init },
                });
            }
            (pattern, Some(init)) => {
                let init = self.annotated(init, node.type_annotation.as_deref());
                let fields =
                    if let Pattern::Object { fields, .. } = &pattern { &fields[..] } else { &[] };
                for id in node.id.get_binding_identifiers() {
                    let field = fields
                        .iter()
                        .find(|field| field.binding.as_ref().is_some_and(|it| it.span == id.span));
                    let key = field.map(|field| field.key.clone());
                    let kind = DeclKind::Destructured { index: block.destructurings.len(), key };
                    block.decls.push(Decl { name: id.name.as_str().into(), span, doc, kind });
                }
                block.destructurings.push((pattern, init));
            }
            (_, None) => {}
        }
    }
}

fn import(source: &StringLiteral, name: Option<&str>, type_only: bool) -> Import {
    Import { specifier: source.value.as_str().into(), name: name.map(Name::from), type_only }
}

/// The imports, by local name, that `const pattern = require("...")` stands for.
fn required(pattern: &Pattern, init: &Expr) -> Option<Vec<(Name, Import)>> {
    let (call, member) = match &init.kind {
        ExprKind::Member(parts) => (&parts[0], Some(parts[1].as_str()?)),
        _ => (init, None),
    };
    let call = call.call_of(&["require"]).filter(|call| call.receiver().is_none())?;
    let specifier = call.args.first()?.as_str()?;
    let import = |local: &Binding, name: &str| {
        let (specifier, name) = (specifier.into(), Some(name.into()));
        (local.name.clone(), Import { specifier, name, type_only: false })
    };
    match (pattern, member) {
        (Pattern::Name(local), _) => Some(vec![import(local, member.unwrap_or("default"))]),
        (Pattern::Object { fields, rest: None }, None) => {
            fields.iter().map(|field| Some(import(field.binding.as_ref()?, &field.key))).collect()
        }
        _ => None,
    }
}

/// `module.exports = value`. An object's properties can be imported by name as well.
fn export_module(block: &mut Block, value: Expr, span: Span, doc: Span) {
    if let ExprKind::Object(properties) = &value.kind {
        for property in properties {
            let name = property.key.as_ref().and_then(Expr::as_str);
            if let (Some(name), ExprKind::Identifier(local)) = (name, &property.value.kind) {
                export(block, name, span, false, ExportTarget::Local(local.clone()));
            }
        }
    }
    export_value(block, "default", value, span, doc);
}

fn export(block: &mut Block, name: &str, span: Span, type_only: bool, target: ExportTarget) {
    // A value wins over a type of the same name.
    if block.exports.get(name).is_none_or(|earlier| earlier.type_only) {
        block.exports.insert(name.into(), Export { span, type_only, target });
    }
}

fn export_value(block: &mut Block, name: &str, value: Expr, span: Span, doc: Span) {
    if let ExprKind::Identifier(local) = value.kind {
        return export(block, name, span, false, ExportTarget::Local(local));
    }
    export(block, name, span, false, ExportTarget::Local(name.into()));
    let kind = DeclKind::Variable { annotation: None, init: Some(value) };
    block.decls.push(Decl { name: name.into(), span, doc, kind });
}

fn effect(block: &mut Block, expr: Expr, span: Span, doc: Span) {
    let target: Option<Vec<Name>> = match &expr.kind {
        ExprKind::Assign(parts) => {
            parts[0].path().map(|path| path.into_iter().map(Name::from).collect())
        }
        _ => None,
    };
    match (target.as_deref(), expr.kind) {
        (Some([name, key]), ExprKind::Assign(parts)) => {
            let [_, value] = *parts;
            if name == "module" && key == "exports" {
                return export_module(block, value, span, doc);
            }
            block.decls.push(Decl {
                name: name.clone(),
                span,
                doc,
                kind: DeclKind::Assigned { key: key.clone(), value },
            });
        }
        (_, kind) => block.effects.push(Expr { span: expr.span, kind }),
    }
}
