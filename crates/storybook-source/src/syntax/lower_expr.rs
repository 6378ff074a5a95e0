//! Lowers oxc's expressions, functions and classes.

use oxc_ast::ast::{self, *};
use oxc_span::{GetSpan, Span};

use super::{
    Binding, Block, Body, Call, Class, Expr, ExprKind, Function, Interface, Lowering, Name, Param,
    Pattern, PatternField, Property, Shape, TypeKind, TypeNode, lower_type::cooked,
};

impl Lowering<'_> {
    pub(super) fn expr(&mut self, node: &Expression) -> Expr {
        match node {
            Expression::TSSatisfiesExpression(node) => self.inner(&node.expression),
            Expression::TSNonNullExpression(node) => self.inner(&node.expression),
            Expression::TSInstantiationExpression(node) => self.inner(&node.expression),
            _ => Expr {
                span: node.span(),
                kind: self.nested(|this| this.expr_kind(node)).unwrap_or(ExprKind::Other),
            },
        }
    }

    fn inner(&mut self, node: &Expression) -> Expr {
        self.nested(|this| this.expr(node)).unwrap_or(other(node.span()))
    }

    fn pair(&mut self, left: &Expression, right: &Expression) -> Box<[Expr; 2]> {
        [self.expr(left), self.expr(right)].into()
    }

    fn expr_kind(&mut self, node: &Expression) -> ExprKind {
        match node {
            Expression::StringLiteral(node) => ExprKind::Str(node.value.as_str().into()),
            Expression::NumericLiteral(node) => ExprKind::Num(node.value),
            Expression::BooleanLiteral(node) => ExprKind::Bool(node.value),
            Expression::NullLiteral(_) => ExprKind::Null,
            Expression::RegExpLiteral(_) => ExprKind::Regex,
            Expression::Identifier(node) => ExprKind::Identifier(node.name.as_str().into()),
            Expression::ImportMeta(_) => ExprKind::Identifier("import.meta".into()),
            Expression::ThisExpression(_) => ExprKind::Identifier("this".into()),
            Expression::TemplateLiteral(node) => self.template(node),
            Expression::UnaryExpression(node) => match (node.operator.as_str(), &node.argument) {
                ("-", Expression::NumericLiteral(number)) => ExprKind::Num(-number.value),
                _ => ExprKind::Other,
            },
            Expression::ObjectExpression(node) => ExprKind::Object(
                node.properties.iter().map(|property| self.property(property)).collect(),
            ),
            Expression::ArrayExpression(node) => {
                ExprKind::Array(node.elements.iter().map(|item| self.item(item)).collect())
            }
            Expression::CallExpression(node) => {
                self.call(&node.callee, node.type_arguments.as_deref(), &node.arguments)
            }
            Expression::NewExpression(node) => {
                self.call(&node.callee, node.type_arguments.as_deref(), &node.arguments)
            }
            Expression::TaggedTemplateExpression(node) => ExprKind::Call(Box::new(Call {
                callee: self.expr(&node.tag),
                type_args: self.type_args(node.type_arguments.as_deref()),
                args: [Expr { span: node.quasi.span, kind: self.template(&node.quasi) }].into(),
            })),
            Expression::ChainExpression(node) => node
                .expression
                .as_member_expression()
                .map_or(ExprKind::Other, |member| self.member(member)),
            Expression::ArrowFunctionExpression(node) => {
                ExprKind::Function(self.arrow(node).into())
            }
            Expression::FunctionExpression(node) => ExprKind::Function(self.function(node).into()),
            Expression::ClassExpression(node) => ExprKind::Class(self.class(node).into()),
            Expression::TSAsExpression(node) => self.cast(&node.expression, &node.type_annotation),
            Expression::TSTypeAssertion(node) => self.cast(&node.expression, &node.type_annotation),
            Expression::AwaitExpression(node) => self.expr(&node.argument).kind,
            Expression::BinaryExpression(node) if node.operator.as_str() == "+" => {
                ExprKind::Add(self.pair(&node.left, &node.right))
            }
            Expression::BinaryExpression(node) if node.operator.is_equality() => ExprKind::Equals(
                self.pair(&node.left, &node.right),
                node.operator.as_str().starts_with('='),
            ),
            Expression::LogicalExpression(node) if !node.operator.is_and() => {
                ExprKind::Or(self.pair(&node.left, &node.right))
            }
            Expression::ConditionalExpression(node) => ExprKind::Choice(
                [self.expr(&node.test), self.expr(&node.consequent), self.expr(&node.alternate)]
                    .into(),
            ),
            Expression::AssignmentExpression(node) => match node.left.as_member_expression() {
                Some(target) => {
                    let target = Expr { span: target.span(), kind: self.member(target) };
                    ExprKind::Assign([target, self.expr(&node.right)].into())
                }
                None => ExprKind::Other,
            },
            Expression::JSXElement(_) | Expression::JSXFragment(_) => ExprKind::Jsx,
            _ => node.as_member_expression().map_or(ExprKind::Other, |member| self.member(member)),
        }
    }

    fn template(&mut self, node: &TemplateLiteral) -> ExprKind {
        if let [text] = &node.quasis[..] {
            return ExprKind::Str(cooked(text));
        }
        let texts = node
            .quasis
            .iter()
            .map(|text| Expr { span: text.span, kind: ExprKind::Str(cooked(text)) });
        ExprKind::Template(
            itertools::interleave(texts, node.expressions.iter().map(|value| self.expr(value)))
                .collect(),
        )
    }

    fn cast(&mut self, value: &Expression, target: &TSType) -> ExprKind {
        let value = self.expr(value).into();
        if target.is_const_type_reference() {
            ExprKind::AsConst(value)
        } else {
            ExprKind::As(value, self.type_node(target).into())
        }
    }

    /// A value with the type that its declaration gives it.
    pub(super) fn annotated(&mut self, value: Expr, annotation: Option<&TSTypeAnnotation>) -> Expr {
        match self.annotation(annotation) {
            Some(annotation) => {
                Expr { span: value.span, kind: ExprKind::As(value.into(), annotation.into()) }
            }
            None => value,
        }
    }

    fn member(&mut self, node: &MemberExpression) -> ExprKind {
        let key = match node {
            MemberExpression::ComputedMemberExpression(node) => self.expr(&node.expression),
            MemberExpression::StaticMemberExpression(node) => {
                string(node.property.span, &node.property.name)
            }
            MemberExpression::PrivateFieldExpression(_) => return ExprKind::Other,
        };
        ExprKind::Member([self.expr(node.object()), key].into())
    }

    fn call(
        &mut self,
        callee: &Expression,
        type_args: Option<&TSTypeParameterInstantiation>,
        args: &[Argument],
    ) -> ExprKind {
        let args = args.iter().map(|argument| match argument {
            Argument::SpreadElement(spread) => self.spread(spread),
            value => self.expr(value.to_expression()),
        });
        ExprKind::Call(Box::new(Call {
            args: args.collect(),
            callee: self.expr(callee),
            type_args: self.type_args(type_args),
        }))
    }

    fn item(&mut self, item: &ArrayExpressionElement) -> Expr {
        match item {
            ArrayExpressionElement::SpreadElement(spread) => self.spread(spread),
            ArrayExpressionElement::Elision(hole) => other(hole.span),
            value => self.expr(value.to_expression()),
        }
    }

    fn spread(&mut self, node: &SpreadElement) -> Expr {
        Expr { span: node.span, kind: ExprKind::Spread(self.expr(&node.argument).into()) }
    }

    fn key(&mut self, key: &PropertyKey) -> Expr {
        match (key, key.as_expression()) {
            (PropertyKey::StaticIdentifier(name), _) => string(name.span, &name.name),
            (_, Some(computed)) => self.expr(computed),
            _ => other(key.span()),
        }
    }

    fn property(&mut self, node: &ObjectPropertyKind) -> Property {
        let (key, value) = match node {
            ObjectPropertyKind::ObjectProperty(node) => (Some(self.key(&node.key)), &node.value),
            ObjectPropertyKind::SpreadProperty(node) => (None, &node.argument),
        };
        let mut value = self.expr(value);
        if let (ObjectPropertyKind::ObjectProperty(node), ExprKind::Function(function)) =
            (node, &mut value.kind)
        {
            function.body.iter_mut().for_each(|body| body.is_method = node.method);
        }
        Property { key, value, doc: self.doc(node.span()) }
    }

    pub(super) fn pattern(&mut self, node: &BindingPattern) -> Pattern {
        let BindingPattern::ObjectPattern(object) = node else {
            return binding(node).map_or(Pattern::Other, Pattern::Name);
        };
        let fields = object.properties.iter().filter_map(|property| {
            let (target, default) = match &property.value {
                BindingPattern::AssignmentPattern(node) => {
                    (&node.left, Some(self.expr(&node.right)))
                }
                target => (target, None),
            };
            Some(PatternField {
                key: property.key.static_name()?.as_ref().into(),
                binding: binding(target),
                default,
            })
        });
        Pattern::Object {
            fields: fields.collect(),
            rest: object.rest.as_ref().and_then(|rest| binding(&rest.argument)),
        }
    }

    pub(super) fn signature(
        &mut self,
        type_params: Option<&TSTypeParameterDeclaration>,
        list: &FormalParameters,
        returns: Option<&TSTypeAnnotation>,
    ) -> Function {
        let named = list.items.iter().map(|param| {
            (
                &param.pattern,
                &param.type_annotation,
                param.initializer.as_deref(),
                param.optional,
                false,
            )
        });
        let rest = list
            .rest
            .iter()
            .map(|param| (&param.rest.argument, &param.type_annotation, None, true, true));
        let params =
            named.chain(rest).map(|(pattern, annotation, default, optional, rest)| Param {
                span: pattern.span(),
                pattern: self.pattern(pattern),
                annotation: self.annotation(annotation.as_deref()),
                default: default.map(|value| self.expr(value).into()),
                optional: optional || default.is_some(),
                rest,
            });
        Function {
            params: params.collect(),
            span: list.span,
            doc: self.doc(list.span),
            type_params: self.type_params(type_params),
            returns: self.annotation(returns),
            constructs: false,
            body: None,
        }
    }

    pub(super) fn function(&mut self, node: &ast::Function) -> Function {
        let body = node.body.as_ref().map(|body| self.body(body, node.r#async).into());
        Function {
            body,
            ..self.signature(
                node.type_parameters.as_deref(),
                &node.params,
                node.return_type.as_deref(),
            )
        }
    }

    fn arrow(&mut self, node: &ArrowFunctionExpression) -> Function {
        let body = match &node.body {
            ArrowFunctionBody::FunctionBody(body) => self.body(body, node.r#async),
            result => Body {
                span: result.span(),
                block: Block::default(),
                result: Some(self.expr(result.to_expression())),
                steps: Span::default(),
                is_plain: true,
                is_async: node.r#async,
                is_method: false,
            },
        };
        let signature = self.signature(
            node.type_parameters.as_deref(),
            &node.params,
            node.return_type.as_deref(),
        );
        Function { body: Some(body.into()), ..signature }
    }

    fn body(&mut self, node: &FunctionBody, is_async: bool) -> Body {
        let (result, steps) = match node.statements.split_last() {
            Some((Statement::ReturnStatement(last), steps)) => (last.argument.as_ref(), steps),
            _ => (None, &node.statements[..]),
        };
        Body {
            span: node.span,
            block: self.block(steps, false),
            result: result.map(|result| self.expr(result)),
            steps: steps.iter().map(GetSpan::span).reduce(Span::merge).unwrap_or_default(),
            is_plain: steps.iter().all(Statement::is_declaration),
            is_async,
            is_method: false,
        }
    }

    pub(super) fn class(&mut self, node: &ast::Class) -> Class {
        let (mut shape, mut statics) = (Shape::default(), Vec::new());
        for element in &node.body.body {
            let ClassElement::PropertyDefinition(field) = element else { continue };
            if !field.r#static {
                let annotation = self.annotation(field.type_annotation.as_deref());
                shape.fields.extend(self.field(&field.key, field.span, field.optional, annotation));
            } else if field.value.is_some() || field.type_annotation.is_some() {
                let value = field.value.as_ref().map_or(other(field.span), |it| self.expr(it));
                let value = self.annotated(value, field.type_annotation.as_deref());
                statics.push(Property {
                    key: Some(self.key(&field.key)),
                    value,
                    doc: self.doc(field.span),
                });
            }
        }
        let base = node.heritage.as_ref().and_then(|base| {
            let path = self.expr(&base.expression).path()?.into_iter().map(Name::from).collect();
            let reference = self.reference(path, base.type_arguments.as_deref());
            Some(TypeNode { span: base.expression.span(), kind: TypeKind::Reference(reference) })
        });
        let params = self.type_params(node.type_parameters.as_deref());
        Class {
            instance: Interface { params, extends: base.into_iter().collect(), shape },
            statics: statics.into(),
        }
    }
}

fn binding(node: &BindingPattern) -> Option<Binding> {
    match node {
        BindingPattern::BindingIdentifier(id) => {
            Some(Binding { name: id.name.as_str().into(), span: id.span })
        }
        _ => None,
    }
}

fn string(span: Span, text: &str) -> Expr {
    Expr { span, kind: ExprKind::Str(text.into()) }
}

fn other(span: Span) -> Expr {
    Expr { span, kind: ExprKind::Other }
}
