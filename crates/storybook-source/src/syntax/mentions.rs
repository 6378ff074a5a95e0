//! Where a file mentions its variables. Snippets are cut and spliced along these.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::{AstKind, ast::*};
use oxc_semantic::{AstNodes, NodeId, SemanticBuilder};
use oxc_span::{GetSpan, SourceType, Span};

use super::Name;

/// One use of a declared name.
pub(crate) struct Mention {
    pub span: Span,
    /// Where the name is declared.
    pub binding: Span,
    pub top_level: bool,
    pub role: Role,
    /// What holds nothing but this name, or this member of it.
    pub container: Option<Container>,
}

pub(crate) enum Role {
    Plain,
    /// `{ name }`
    Shorthand,
    /// `name.key`, and the span of that.
    Member(Name, Span),
    /// `name(...)` with any calls chained to it, and the span of that.
    Called(Span),
    /// The same as a statement of its own.
    Statement(Span),
    /// `<Tag {...name}>`
    Spread(Box<Spread>),
}

#[derive(Clone, Copy)]
pub(crate) enum Container {
    /// The spans of the braces and of the whole attribute.
    Attribute(Span, Span),
    Child(Span),
    /// A statement that does nothing but call it.
    Call(Span),
}

pub(crate) struct Spread {
    pub attribute: Span,
    pub tag: Span,
    pub opening: Span,
    pub self_closing: bool,
    pub has_children: bool,
    /// The attributes written beside it.
    pub siblings: Vec<(Name, Span)>,
}

/// Every mention in a file that is known to parse, in order.
pub(crate) fn find(path: &Path, text: &str) -> Vec<Mention> {
    let Some((script, source_type)) = super::script_of(path, text) else { return Vec::new() };
    super::with_stack_for(&script, || in_script(&script, source_type)).unwrap_or_default()
}

fn in_script(script: &str, source_type: SourceType) -> Vec<Mention> {
    let allocator = Allocator::default();
    let program = super::parse(&allocator, script, source_type).program;
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(&program).semantic;
    let (scoping, nodes) = (semantic.scoping(), semantic.nodes());
    let mut mentions = Vec::new();
    for symbol in scoping.symbol_ids() {
        let top_level = scoping.symbol_scope_id(symbol) == scoping.root_scope_id();
        for reference in scoping.get_resolved_references(symbol) {
            let node = reference.node_id();
            let role = role(nodes, node);
            let whole = if matches!(role, Role::Member(..)) { nodes.parent_id(node) } else { node };
            let (span, binding) = (nodes.kind(node).span(), scoping.symbol_span(symbol));
            mentions.push(Mention {
                span,
                binding,
                top_level,
                role,
                container: container(nodes, whole),
            });
        }
    }
    mentions.sort_by_key(|mention| mention.span.start);
    mentions
}

fn role(nodes: &AstNodes, node: NodeId) -> Role {
    let span = nodes.kind(node).span();
    match nodes.parent_kind(node) {
        AstKind::ObjectProperty(property) if property.shorthand => Role::Shorthand,
        AstKind::StaticMemberExpression(_) if is_assigned(nodes, nodes.parent_id(node)) => {
            Role::Plain
        }
        AstKind::StaticMemberExpression(member) => {
            Role::Member(member.property.name.as_str().into(), member.span)
        }
        AstKind::CallExpression(call) if call.callee.span() == span => {
            let chain = nodes.ancestor_kinds(node).take_while(|kind| {
                kind.span().start == span.start
                    && matches!(
                        kind,
                        AstKind::CallExpression(_) | AstKind::StaticMemberExpression(_)
                    )
            });
            let whole = chain.last().map_or(call.span, |kind| kind.span());
            let mut outer = nodes.ancestor_kinds(node).skip_while(|kind| {
                kind.span().start == span.start && !matches!(kind, AstKind::ExpressionStatement(_))
            });
            match (outer.next(), outer.next()) {
                (
                    Some(AstKind::ExpressionStatement(it)),
                    Some(AstKind::FunctionBody(_) | AstKind::BlockStatement(_)),
                ) if it.expression.span() == whole => Role::Statement(it.span),
                _ => Role::Called(whole),
            }
        }
        AstKind::JSXSpreadAttribute(attribute) => match nodes.ancestor_kinds(node).nth(2) {
            Some(AstKind::JSXElement(element)) => {
                Role::Spread(spread(attribute.span, element).into())
            }
            _ => Role::Plain,
        },
        _ => Role::Plain,
    }
}

fn is_assigned(nodes: &AstNodes, node: NodeId) -> bool {
    match nodes.parent_kind(node) {
        AstKind::AssignmentExpression(assignment) => {
            assignment.left.span() == nodes.kind(node).span()
        }
        parent => matches!(parent, AstKind::UpdateExpression(_)),
    }
}

fn spread(attribute: Span, element: &JSXElement) -> Spread {
    let opening = &element.opening_element;
    let siblings = opening.attributes.iter().filter_map(|item| {
        let attribute = item.as_attribute()?;
        Some((attribute.name.as_identifier()?.name.as_str().into(), attribute.span))
    });
    let is_blank =
        |child: &JSXChild| matches!(child, JSXChild::Text(text) if text.value.trim().is_empty());
    Spread {
        attribute,
        tag: opening.name.span(),
        opening: opening.span,
        self_closing: element.closing_element.is_none(),
        has_children: !element.children.iter().all(is_blank),
        siblings: siblings.collect(),
    }
}

fn container(nodes: &AstNodes, node: NodeId) -> Option<Container> {
    let mut ancestors = nodes.ancestor_kinds(node);
    let braces = match ancestors.next()? {
        AstKind::JSXExpressionContainer(braces) => braces,
        AstKind::CallExpression(call) if call.callee.span() == nodes.kind(node).span() => {
            let mut outer = ancestors.filter(|kind| !matches!(kind, AstKind::ChainExpression(_)));
            return match (outer.next()?, outer.next()?) {
                (
                    AstKind::ExpressionStatement(statement),
                    AstKind::FunctionBody(_) | AstKind::BlockStatement(_),
                ) => Some(Container::Call(statement.span)),
                _ => None,
            };
        }
        _ => return None,
    };
    Some(match ancestors.next()? {
        AstKind::JSXAttribute(attribute) => Container::Attribute(braces.span, attribute.span),
        _ => Container::Child(braces.span),
    })
}
