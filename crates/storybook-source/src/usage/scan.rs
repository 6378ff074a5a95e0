//! The JSX elements in a script, with what each tag is bound to.

use std::{ops::Range, path::Path};

use itertools::Itertools;
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::SourceType;
use oxc_syntax::operator::UnaryOperator;
use rustc_hash::{FxHashMap, FxHashSet};
use storybook_catalog::{
    Literal,
    check::{Given, Usage},
};

use crate::syntax::{MAX_BRACKET_DEPTH, bracket_depth, parse};

pub(super) const MAX_FILE_BYTES: usize = 1 << 20;
/// Anyone may send code, and the parser may recurse at each byte and backtrack at each `<`.
const MAX_CODE_BYTES: usize = 100_000;
const MAX_CODE_ANGLES: usize = 5000;
/// Each level may double the time that the parser takes.
const MAX_TYPE_ARGUMENT_DEPTH: usize = 14;
/// Longer texts get a stack of their own, of which only the touched pages take memory.
const LONG_TEXT: usize = 16_000;
const LONG_TEXT_STACK: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Scan {
    pub elements: Vec<Element>,
    /// The lines on which TypeScript is told to report nothing.
    pub excused: Vec<Range<u32>>,
}

pub(super) struct Element {
    /// `["Card", "Header"]`
    pub tag: Vec<String>,
    pub binding: Binding,
    pub at: u32,
    pub usage: Usage,
    /// Where each of the usage's props is.
    places: Vec<u32>,
}

/// What the first name of a tag refers to.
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
    /// Where a prop is written, or else the tag.
    pub(super) fn place_of(&self, prop: &str) -> u32 {
        self.usage
            .props
            .iter()
            .position(|(name, _)| name == prop)
            .map_or(self.at, |at| self.places[at])
    }
}

/// Fails with the offset and the cause of a syntax error. Without a file, the text may be a fragment.
pub(super) fn scan(file: Option<&Path>, text: &str) -> Result<Scan, (u32, String)> {
    if file.is_some() && !text.contains("/>") && !text.contains("</") {
        return Ok(Scan::default());
    }
    if file.is_none()
        && (text.len() > MAX_CODE_BYTES || text.matches('<').count() > MAX_CODE_ANGLES)
    {
        let limit = format!("{} kB or {MAX_CODE_ANGLES} tags", MAX_CODE_BYTES / 1000);
        return Err((0, format!("The code is past the limit of {limit}; send it in parts")));
    }
    if file.is_none() && type_argument_depth(text) > MAX_TYPE_ARGUMENT_DEPTH {
        return Err((
            0,
            format!("Type arguments are nested more than {MAX_TYPE_ARGUMENT_DEPTH} deep"),
        ));
    }
    if bracket_depth(text) > MAX_BRACKET_DEPTH {
        return Err((0, format!("Brackets are nested more than {MAX_BRACKET_DEPTH} deep")));
    }
    let read = || if file.is_some() { module(text, None) } else { fragment(text) };
    if text.len() < LONG_TEXT {
        return read();
    }
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(LONG_TEXT_STACK).spawn_scoped(scope, read);
        let thread = thread.map_err(|error| (0, format!("It cannot be parsed: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The most `<` in one expression that follow an operand and are not closed.
fn type_argument_depth(text: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    for (before, byte) in text.bytes().filter(|byte| !byte.is_ascii_whitespace()).tuple_windows() {
        depth = match byte {
            b'<' if before.is_ascii_alphanumeric() || b")]".contains(&before) => depth + 1,
            b'>' => depth.saturating_sub(1),
            b';' | b'&' | b'|' => 0,
            _ => depth,
        };
        deepest = deepest.max(depth);
    }
    deepest
}

fn fragment(text: &str) -> Result<Scan, (u32, String)> {
    let blank =
        |line: &str| if line.starts_with("```") { " ".repeat(line.len()) } else { line.to_owned() };
    let text = text.split('\n').map(blank).collect::<Vec<_>>().join("\n");
    module(&text, None).or_else(|error| {
        // Siblings need a parent, and an element on the line after `const a = 1` is a comparison.
        let mut starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let start = starts.find(|&at| text[at..].trim_start_matches(' ').starts_with(['<', '{']));
        let wrapped =
            |at| module(&format!("{}{OPENING}{}\n</>", &text[..at], &text[at..]), Some(at as u32));
        start.and_then(|at| wrapped(at).ok()).ok_or(error)
    })
}

const OPENING: &str = ";<>";

/// `inserted` is where [`OPENING`] was put into the text.
fn module(text: &str, inserted: Option<u32>) -> Result<Scan, (u32, String)> {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, text, SourceType::tsx());
    // What the parser recovers from, such as a `return` outside a function, does not harm the tree.
    if let Some(error) = parsed.diagnostics.errors().next().filter(|_| parsed.panicked) {
        let at = error.labels.first().map_or(0, |label| label.offset());
        return Err((at, format!("Syntax error: {}", error.message.trim_end_matches('.'))));
    }
    let original = |at: u32| {
        if inserted.is_some_and(|start| at > start) { at - OPENING.len() as u32 } else { at }
    };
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
    let excused = parsed.program.comments.iter().filter_map(|comment| {
        let words = comment.content_span().source_text(text).trim_start_matches(['*', '/', ' ']);
        if words.starts_with("@ts-nocheck") {
            return Some(0..u32::MAX);
        }
        ["@ts-expect-error", "@ts-ignore"].iter().any(|it| words.starts_with(it)).then_some(())?;
        let mut lines = text[comment.span.end as usize..].split_inclusive('\n');
        let mut start = comment.span.end as usize + lines.next()?.len();
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("//");
        let line = lines.find(|line| {
            is_code(line) || {
                start += line.len();
                false
            }
        })?;
        Some(original(start as u32)..original((start + line.len()) as u32))
    });
    Ok(Scan { elements: visitor.elements, excused: excused.collect() })
}

/// The imports in some statements, by local name.
pub(super) fn imports_in(allocator: &Allocator, text: &str) -> FxHashMap<String, Import> {
    let is_small = text.len() < LONG_TEXT;
    imports(&parse(allocator, if is_small { text } else { "" }, SourceType::ts()).program)
}

fn imports(program: &Program<'_>) -> FxHashMap<String, Import> {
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
    Some(Element { tag, binding: Binding::Free, at: opening.span.start + 1, usage, places })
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
