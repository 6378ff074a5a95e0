//! Lowers oxc's types.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{
    Conditional, Field, Interface, Keyword, Lowering, Mapped, Name, Reference, Shape, TypeKind,
    TypeNode, TypeParam,
};

type TypeArguments<'r, 'a> = Option<&'r TSTypeParameterInstantiation<'a>>;

impl Lowering<'_> {
    pub(super) fn type_node(&mut self, node: &TSType) -> TypeNode {
        let kind =
            self.nested(|this| this.type_kind(node)).unwrap_or(TypeKind::Keyword(Keyword::Any));
        TypeNode { span: node.span(), kind }
    }

    pub(super) fn annotation(&mut self, node: Option<&TSTypeAnnotation>) -> Option<TypeNode> {
        node.map(|node| self.type_node(&node.type_annotation))
    }

    pub(super) fn type_args(&mut self, args: TypeArguments) -> Box<[TypeNode]> {
        args.map(|args| self.type_nodes(&args.params)).unwrap_or_default()
    }

    pub(super) fn type_params(
        &mut self,
        params: Option<&TSTypeParameterDeclaration>,
    ) -> Box<[TypeParam]> {
        params.iter().flat_map(|list| &list.params).map(|param| self.type_param(param)).collect()
    }

    pub(super) fn interface(&mut self, node: &TSInterfaceDeclaration) -> Interface {
        let extends = node.extends.iter().map(|base| TypeNode {
            span: base.span,
            kind: TypeKind::Reference(
                self.reference(type_path(&base.type_name), base.type_arguments.as_deref()),
            ),
        });
        Interface {
            extends: extends.collect(),
            params: self.type_params(node.type_parameters.as_deref()),
            shape: self.shape(&node.body.body),
        }
    }

    pub(super) fn reference(&mut self, path: Vec<Name>, args: TypeArguments) -> Box<Reference> {
        Box::new(Reference { specifier: None, path: path.into(), args: self.type_args(args) })
    }

    fn type_nodes(&mut self, nodes: &[TSType]) -> Box<[TypeNode]> {
        nodes.iter().map(|node| self.type_node(node)).collect()
    }

    fn type_param(&mut self, param: &TSTypeParameter) -> TypeParam {
        TypeParam {
            name: param.name.name.as_str().into(),
            span: param.span,
            is_const: param.r#const,
            constraint: param.constraint.as_ref().map(|node| self.type_node(node)),
            default: param.default.as_ref().map(|node| self.type_node(node)),
        }
    }

    fn type_kind(&mut self, node: &TSType) -> TypeKind {
        match node {
            TSType::TSUnknownKeyword(_) => TypeKind::Keyword(Keyword::Unknown),
            TSType::TSNeverKeyword(_) => TypeKind::Keyword(Keyword::Never),
            TSType::TSStringKeyword(_) => TypeKind::Keyword(Keyword::String),
            TSType::TSNumberKeyword(_) => TypeKind::Keyword(Keyword::Number),
            TSType::TSBigIntKeyword(_) => TypeKind::Keyword(Keyword::BigInt),
            TSType::TSSymbolKeyword(_) => TypeKind::Keyword(Keyword::Symbol),
            TSType::TSObjectKeyword(_) => TypeKind::Keyword(Keyword::Object),
            TSType::TSNullKeyword(_) => TypeKind::Keyword(Keyword::Null),
            TSType::TSUndefinedKeyword(_) => TypeKind::Keyword(Keyword::Undefined),
            TSType::TSVoidKeyword(_) => TypeKind::Keyword(Keyword::Void),
            TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => TypeKind::Boolean,
            TSType::TSIntrinsicKeyword(_) => TypeKind::Intrinsic,
            TSType::TSLiteralType(node) => literal(&node.literal),
            TSType::TSTypeReference(node) => TypeKind::Reference(
                self.reference(type_path(&node.type_name), node.type_arguments.as_deref()),
            ),
            TSType::TSImportType(node) => TypeKind::Reference(self.import_type(node)),
            TSType::TSTypeQuery(node) => TypeKind::Query(match &node.expr_name {
                TSTypeQueryExprName::TSImportType(import) => self.import_type(import),
                name => self
                    .reference(type_path(name.to_ts_type_name()), node.type_arguments.as_deref()),
            }),
            TSType::TSInferType(node) => {
                let param = self.type_param(&node.type_parameter);
                let reference = self.reference(vec![param.name.clone()], None);
                self.infers.push(param);
                TypeKind::Reference(reference)
            }
            TSType::TSUnionType(node) => TypeKind::Union(self.type_nodes(&node.types)),
            TSType::TSIntersectionType(node) => {
                TypeKind::Intersection(self.type_nodes(&node.types))
            }
            TSType::TSArrayType(node) => TypeKind::Array(self.type_node(&node.element_type).into()),
            TSType::TSTupleType(node) => TypeKind::Tuple(
                node.element_types.iter().map(|item| self.tuple_element(item)).collect(),
            ),
            TSType::TSNamedTupleMember(node) => self.tuple_element(&node.element_type).kind,
            TSType::TSParenthesizedType(node) => self.type_node(&node.type_annotation).kind,
            TSType::TSTypeOperatorType(node) => {
                match (node.operator, self.type_node(&node.type_annotation)) {
                    (TSTypeOperatorOperator::Keyof, operand) => TypeKind::KeyOf(operand.into()),
                    (_, operand) => operand.kind,
                }
            }
            TSType::TSIndexedAccessType(node) => TypeKind::Indexed(
                [self.type_node(&node.object_type), self.type_node(&node.index_type)].into(),
            ),
            TSType::TSTypeLiteral(node) => TypeKind::Shape(self.shape(&node.members).into()),
            TSType::TSFunctionType(node) => callable(self.signature(
                node.type_parameters.as_deref(),
                &node.params,
                Some(&node.return_type),
            )),
            TSType::TSConstructorType(node) => {
                let call = self.signature(
                    node.type_parameters.as_deref(),
                    &node.params,
                    Some(&node.return_type),
                );
                callable(super::Function { constructs: true, ..call })
            }
            TSType::TSConditionalType(node) => TypeKind::Conditional(self.conditional(node).into()),
            TSType::TSMappedType(node) => TypeKind::Mapped(self.mapped(node).into()),
            TSType::TSTemplateLiteralType(node) => {
                let texts = node
                    .quasis
                    .iter()
                    .map(|text| TypeNode { span: text.span, kind: TypeKind::Str(cooked(text)) });
                TypeKind::Template(
                    itertools::interleave(texts, self.type_nodes(&node.types)).collect(),
                )
            }
            _ => TypeKind::Keyword(Keyword::Any),
        }
    }

    fn conditional(&mut self, node: &TSConditionalType) -> Conditional {
        let outer = self.infers.len();
        let extends = self.type_node(&node.extends_type);
        Conditional {
            extends,
            infers: self.infers.split_off(outer).into(),
            check: self.type_node(&node.check_type),
            then: self.type_node(&node.true_type),
            otherwise: self.type_node(&node.false_type),
        }
    }

    fn mapped(&mut self, node: &TSMappedType) -> Mapped {
        Mapped {
            key: node.key.name.as_str().into(),
            keys: self.type_node(&node.constraint),
            rename: node.name_type.as_ref().map(|name| self.type_node(name)),
            value: node
                .type_annotation
                .as_ref()
                .map_or(any(node.span), |value| self.type_node(value)),
            optional: node.optional.map(|modifier| modifier != TSMappedTypeModifierOperator::Minus),
        }
    }

    fn tuple_element(&mut self, element: &TSTupleElement) -> TypeNode {
        match element {
            TSTupleElement::TSOptionalType(node) => self.type_node(&node.type_annotation),
            TSTupleElement::TSRestType(node) => TypeNode {
                span: node.span,
                kind: TypeKind::Rest(self.type_node(&node.type_annotation).into()),
            },
            other => self.type_node(other.to_ts_type()),
        }
    }

    fn import_type(&mut self, node: &TSImportType) -> Box<Reference> {
        let mut path = Vec::new();
        let mut qualifier = node.qualifier.as_ref();
        while let Some(current) = qualifier {
            let (name, left) = match current {
                TSImportTypeQualifier::Identifier(name) => (&**name, None),
                TSImportTypeQualifier::QualifiedName(name) => (&name.right, Some(&name.left)),
            };
            path.insert(0, name.name.as_str().into());
            qualifier = left;
        }
        let mut reference = self.reference(path, node.type_arguments.as_deref());
        reference.specifier = Some(node.source.value.as_str().into());
        reference
    }

    fn shape(&mut self, members: &[TSSignature]) -> Shape {
        let mut shape = Shape { fields: Vec::with_capacity(members.len()), ..Shape::default() };
        for member in members {
            match member {
                TSSignature::TSPropertySignature(node) => {
                    let annotation = self.annotation(node.type_annotation.as_deref());
                    shape.fields.extend(self.field(
                        &node.key,
                        node.span,
                        node.optional,
                        annotation,
                    ));
                }
                TSSignature::TSMethodSignature(node) => {
                    let call = self.signature(
                        node.type_parameters.as_deref(),
                        &node.params,
                        node.return_type.as_deref(),
                    );
                    let name = node.key.static_name();
                    let earlier = shape
                        .fields
                        .last_mut()
                        .filter(|it| name.is_some_and(|name| it.name == name));
                    let annotation = match (node.kind, earlier.map(|it| &mut it.annotation.kind)) {
                        (TSMethodSignatureKind::Method, Some(TypeKind::Shape(overloads))) => {
                            overloads.calls.push(call);
                            continue;
                        }
                        (TSMethodSignatureKind::Method, _) => {
                            Some(TypeNode { span: node.span, kind: callable(call) })
                        }
                        (TSMethodSignatureKind::Get, _) => call.returns,
                        (TSMethodSignatureKind::Set, _) => continue,
                    };
                    shape.fields.extend(self.field(
                        &node.key,
                        node.span,
                        node.optional,
                        annotation,
                    ));
                }
                TSSignature::TSCallSignatureDeclaration(node) => {
                    shape.calls.push(self.signature(
                        node.type_parameters.as_deref(),
                        &node.params,
                        node.return_type.as_deref(),
                    ));
                }
                TSSignature::TSConstructSignatureDeclaration(node) => {
                    let call = self.signature(
                        node.type_parameters.as_deref(),
                        &node.params,
                        node.return_type.as_deref(),
                    );
                    shape.calls.push(super::Function { constructs: true, ..call });
                }
                TSSignature::TSIndexSignature(node) => shape.indexes.push([
                    self.type_node(&node.parameter.type_annotation.type_annotation),
                    self.type_node(&node.type_annotation.type_annotation),
                ]),
            }
        }
        shape
    }

    pub(super) fn field(
        &mut self,
        key: &PropertyKey,
        span: Span,
        optional: bool,
        annotation: Option<TypeNode>,
    ) -> Option<Field> {
        let (name, computed) = match key.static_name() {
            Some(name) => (name.as_ref().into(), None),
            None => (Name::default(), Some(self.expr(key.as_expression()?).into())),
        };
        Some(Field {
            name,
            computed,
            optional,
            numeric: matches!(key, PropertyKey::NumericLiteral(_)),
            doc: self.doc(span),
            annotation: annotation.unwrap_or(any(span)),
        })
    }
}

pub(super) fn cooked(text: &TemplateElement) -> Name {
    text.value.cooked.unwrap_or(text.value.raw).as_str().into()
}

pub(super) fn type_path(mut name: &TSTypeName) -> Vec<Name> {
    let mut path = Vec::new();
    while let TSTypeName::QualifiedName(qualified) = name {
        path.push(qualified.right.name.as_str().into());
        name = &qualified.left;
    }
    path.push(match name {
        TSTypeName::IdentifierReference(first) => first.name.as_str().into(),
        _ => "this".into(),
    });
    path.reverse();
    path
}

fn any(span: Span) -> TypeNode {
    TypeNode { span, kind: TypeKind::Keyword(Keyword::Any) }
}

fn callable(call: super::Function) -> TypeKind {
    TypeKind::Shape(Shape { calls: vec![call], ..Shape::default() }.into())
}

fn literal(node: &TSLiteral) -> TypeKind {
    match node {
        TSLiteral::BooleanLiteral(node) => TypeKind::Bool(node.value),
        TSLiteral::NumericLiteral(node) => TypeKind::Num(node.value),
        TSLiteral::StringLiteral(node) => TypeKind::Str(node.value.as_str().into()),
        TSLiteral::TemplateLiteral(node) => TypeKind::Str(node.quasis.iter().map(cooked).collect()),
        TSLiteral::UnaryExpression(node) => match &node.argument {
            Expression::NumericLiteral(number) => TypeKind::Num(-number.value),
            _ => TypeKind::Keyword(Keyword::BigInt),
        },
        TSLiteral::BigIntLiteral(_) => TypeKind::Keyword(Keyword::BigInt),
    }
}
