//! The JSX elements in a script, with what each tag is bound to.

use std::{ops::Range, path::Path};

use oxc_allocator::Allocator;
use oxc_ast::{Comment, ast::*};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::ParserReturn;
use oxc_span::SourceType;
use oxc_syntax::operator::UnaryOperator;
use rustc_hash::{FxHashMap, FxHashSet};
use storybook_catalog::{
    Literal,
    check::{Given, Usage},
};

use super::limits;
use crate::syntax::{parse, with_stack_for};

/// The offset and the cause of something that cannot be parsed.
pub(super) type Fault = (u32, String);
/// By local name.
pub(super) type Imports = FxHashMap<String, Import>;

#[derive(Default)]
pub(super) struct Scan {
    pub elements: Vec<Element>,
    /// The lines on which TypeScript is told to report nothing.
    pub excused: Vec<Range<u32>>,
    /// The first syntax error that the parser went on after.
    pub error: Option<Fault>,
}

#[derive(Clone)]
pub(super) struct Element {
    /// `["Card", "Header"]`
    pub tag: Vec<String>,
    pub binding: Binding,
    pub at: u32,
    pub usage: Usage,
    /// Where each of the usage's props is.
    pub places: Vec<u32>,
    /// The events that a template listens to.
    pub events: Vec<String>,
}

/// What the first name of a tag refers to.
#[derive(Clone)]
pub(super) enum Binding {
    Imported(Import),
    /// Declared in the same file.
    Local,
    /// Declared nowhere.
    Free,
}

#[derive(Clone)]
pub(super) struct Import {
    pub specifier: String,
    /// `None` for the whole namespace.
    pub name: Option<String>,
    pub at: u32,
}

impl Element {
    pub(super) fn import(&self) -> Option<&Import> {
        if let Binding::Imported(import) = &self.binding { Some(import) } else { None }
    }

    /// Where it is imported, or else the tag.
    pub(super) fn import_place(&self) -> u32 {
        self.import().map_or(self.at, |import| import.at)
    }

    /// Where a prop is written, or else the tag.
    pub(super) fn place_of(&self, prop: &str) -> u32 {
        self.usage
            .props
            .iter()
            .position(|(name, _)| name == prop)
            .map_or(self.at, |at| self.places[at])
    }
}

/// Without a file, the text may be a fragment.
pub(super) fn scan(file: Option<&Path>, text: &str) -> Result<Scan, Fault> {
    if file.is_some() && !text.contains("/>") && !text.contains("</") {
        return Ok(Scan::default());
    }
    with_stack_for(text, || if file.is_some() { module(text, None) } else { fragment(text) })
        .map_err(too_much)?
}

fn fragment(text: &str) -> Result<Scan, Fault> {
    let blank =
        |line: &str| if line.starts_with("```") { " ".repeat(line.len()) } else { line.to_owned() };
    let text = text.split('\n').map(blank).collect::<Vec<_>>().join("\n");
    let is_clean = |scan: &Scan| scan.error.is_none();
    let whole = module(&text, None);
    if whole.as_ref().is_ok_and(is_clean) {
        return whole;
    }
    // Siblings need a parent, and an element on the line after `const a = 1` is a comparison.
    let mut starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let start = starts.find(|&at| text[at..].trim_start_matches(' ').starts_with(['<', '{']));
    let wrapped =
        |at| module(&format!("{}{OPENING}{}\n</>", &text[..at], &text[at..]), Some(at as u32));
    match start.and_then(|at| wrapped(at).ok()) {
        Some(wrapped) if is_clean(&wrapped) || whole.is_err() => Ok(wrapped),
        _ => whole,
    }
}

const OPENING: &str = ";<>";

/// `inserted` is where [`OPENING`] was put into the text.
fn module(text: &str, inserted: Option<u32>) -> Result<Scan, Fault> {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, text, SourceType::tsx());
    let original = |at: u32| match inserted {
        Some(start) if at > start => at.saturating_sub(OPENING.len() as u32),
        _ => at,
    };
    let error = first_error(&parsed).map(|(at, cause)| (original(at), cause));
    if let (Some(error), true) = (&error, parsed.panicked) {
        return Err(error.clone());
    }
    let mut visitor = Visitor::default();
    visitor.visit_program(&parsed.program);
    let imports = imports(&parsed.program);
    for element in &mut visitor.elements {
        // A name that is also declared anywhere else in the file may be shadowed.
        element.binding = match imports.get(&element.tag[0]) {
            _ if visitor.declared.contains(&*element.tag[0]) => Binding::Local,
            Some(import) => Binding::Imported(import.clone()),
            None => Binding::Free,
        };
        element.places.iter_mut().chain([&mut element.at]).for_each(|at| *at = original(*at));
    }
    let excused = parsed.program.comments.iter().filter_map(|comment| excused_by(comment, text));
    let excused = excused.map(|lines| original(lines.start)..original(lines.end)).collect();
    Ok(Scan { elements: visitor.elements, excused, error })
}

fn first_error(parsed: &ParserReturn) -> Option<Fault> {
    let error = parsed.diagnostics.errors().next()?;
    let at = error.labels.first().map_or(0, |label| label.offset());
    Some((at, format!("Syntax error: {}", error.message.trim_end_matches('.'))))
}

/// What the script of a single-file component imports, and what it declares.
pub(super) fn names_in_script(
    script: &str,
    has_jsx: bool,
) -> Result<(Imports, FxHashSet<String>), Fault> {
    let read = || {
        let allocator = Allocator::default();
        let parsed =
            parse(&allocator, script, SourceType::ts().with_jsx(has_jsx).with_module(true));
        if let Some(error) = first_error(&parsed).filter(|_| parsed.panicked) {
            return Err(error);
        }
        let mut visitor = Visitor::default();
        visitor.visit_program(&parsed.program);
        Ok((imports(&parsed.program), visitor.declared.into_iter().map(str::to_owned).collect()))
    };
    with_stack_for(script, read).map_err(too_much)?
}

fn too_much(limit: String) -> Fault {
    (0, format!("Too much to parse: {limit}"))
}

/// The part of `text` in which a comment tells TypeScript to report nothing.
fn excused_by(comment: &Comment, text: &str) -> Option<Range<u32>> {
    let words = comment.content_span().source_text(text).trim_start_matches(['*', '/', ' ']);
    if words.starts_with("@ts-nocheck") {
        return Some(0..u32::MAX);
    }
    if !words.starts_with("@ts-expect-error") && !words.starts_with("@ts-ignore") {
        return None;
    }
    let lines = text[comment.span.end as usize..].split_inclusive('\n');
    let placed = lines.scan(comment.span.end, |end, line| {
        let start = std::mem::replace(end, *end + line.len() as u32);
        Some((start..*end, line.trim()))
    });
    let (place, _) =
        placed.skip(1).find(|(_, line)| !line.is_empty() && !line.starts_with("//"))?;
    Some(place)
}

/// The imports in some statements, by local name.
pub(super) fn imports_in(text: &str) -> Imports {
    let read = || imports(&parse(&Allocator::default(), text, SourceType::ts()).program);
    let is_within_limits = limits::excess(text).is_none();
    is_within_limits.then(|| with_stack_for(text, read).ok()).flatten().unwrap_or_default()
}

fn imports(program: &Program<'_>) -> Imports {
    let mut found = FxHashMap::default();
    for statement in &program.body {
        let Statement::ImportDeclaration(declaration) = statement else { continue };
        for specifier in declaration.specifiers.iter().flatten() {
            let (name, at) = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    (Some(it.imported.name().to_string()), it.span.start)
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => {
                    (Some("default".to_owned()), it.span.start)
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => (None, it.span.start),
            };
            found.insert(
                specifier.local().name.to_string(),
                Import { specifier: declaration.source.value.to_string(), name, at },
            );
        }
    }
    found
}

#[derive(Default)]
struct Visitor<'a> {
    elements: Vec<Element>,
    declared: FxHashSet<&'a str>,
}

impl<'a> Visit<'a> for Visitor<'a> {
    fn visit_import_declaration(&mut self, _: &ImportDeclaration<'a>) {}

    fn visit_binding_identifier(&mut self, identifier: &BindingIdentifier<'a>) {
        self.declared.insert(identifier.name.as_str());
    }

    fn visit_jsx_element(&mut self, element: &JSXElement<'a>) {
        self.elements.extend(read(element));
        walk::walk_jsx_element(self, element);
    }
}

fn read(element: &JSXElement<'_>) -> Option<Element> {
    let opening = &element.opening_element;
    let tag = match &opening.name {
        JSXElementName::IdentifierReference(_) | JSXElementName::MemberExpression(_) => {
            opening.name.to_string()
        }
        JSXElementName::Identifier(custom) if custom.name.contains('-') => custom.name.to_string(),
        _ => return None,
    };
    let is_content = |child: &JSXChild<'_>| match child {
        JSXChild::Text(text) => !text.value.trim().is_empty() || !text.value.contains('\n'),
        JSXChild::ExpressionContainer(braces) => braces.expression.is_expression(),
        _ => true,
    };
    let mut usage =
        Usage { has_children: element.children.iter().any(is_content), ..Usage::default() };
    let mut places = Vec::new();
    for item in &opening.attributes {
        let JSXAttributeItem::Attribute(attribute) = item else {
            usage.has_spread = true;
            continue;
        };
        let JSXAttributeName::Identifier(name) = &attribute.name else { continue };
        usage.props.push((name.name.to_string(), attribute_value(attribute.value.as_ref())));
        places.push(attribute.span.start);
    }
    let tag = tag.split('.').map(str::to_owned).collect();
    Some(Element {
        tag,
        binding: Binding::Free,
        at: opening.span.start + 1,
        usage,
        places,
        events: Vec::new(),
    })
}

fn attribute_value(value: Option<&JSXAttributeValue<'_>>) -> Given {
    match value {
        None => Given::Literal(Literal::Boolean(true)),
        Some(JSXAttributeValue::StringLiteral(text)) => Given::string(text.value.as_str()),
        Some(JSXAttributeValue::Element(_) | JSXAttributeValue::Fragment(_)) => Given::Element,
        Some(JSXAttributeValue::ExpressionContainer(braces)) => {
            braces.expression.as_expression().map_or(Given::Dynamic, given)
        }
    }
}

/// `null` counts as computed, since it fits any type in a project without `strictNullChecks`.
fn given(expression: &Expression<'_>) -> Given {
    match expression {
        Expression::StringLiteral(text) => Given::string(text.value.as_str()),
        Expression::TemplateLiteral(template) => {
            template.single_quasi().map_or(Given::Dynamic, |text| Given::string(text.as_str()))
        }
        Expression::NumericLiteral(number) => Given::Literal(Literal::Number(number.value)),
        Expression::UnaryExpression(unary) => match (unary.operator, &unary.argument) {
            (UnaryOperator::UnaryNegation, Expression::NumericLiteral(number)) => {
                Given::Literal(Literal::Number(-number.value))
            }
            _ => Given::Dynamic,
        },
        Expression::Identifier(name) if name.name == "undefined" => Given::Undefined,
        Expression::BooleanLiteral(flag) => Given::Literal(Literal::Boolean(flag.value)),
        Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_) => {
            Given::Function
        }
        Expression::ArrayExpression(_) => Given::Array,
        Expression::ObjectExpression(_) => Given::Object,
        Expression::JSXElement(_) | Expression::JSXFragment(_) => Given::Element,
        _ => Given::Dynamic,
    }
}
