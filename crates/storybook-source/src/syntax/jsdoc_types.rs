//! Types that JavaScript writes in JSDoc comments. They are rewritten as TypeScript, which is
//! lowered as if it stood at the end of the file.

use itertools::Itertools;
use oxc_allocator::Allocator;
use oxc_ast::Comment;
use oxc_span::SourceType;

use super::{
    Block, Decl, DeclKind, Expr, ExprKind, Function, Lowering, Pattern, TypeNode, jsdoc::JsDoc,
    literal::key, parse, parses, sfc,
};

/// With a declaration's place in its block, this names the alias that holds its type.
const TYPE_OF: &str = "$typeOf";

/// Adds the types in `comments` to `block`, and gives the code that their spans lie in.
pub(super) fn add(text: &str, comments: &[Comment], block: &mut Block) -> String {
    // PropTypes are checked when the code runs, so they are the likelier to be true.
    if text.contains("propTypes") {
        return String::new();
    }
    let docs = comments.iter().filter(|it| it.is_jsdoc()).map(|it| it.span.source_text(text));
    let mut code = docs
        .filter(|doc| doc.contains("@typedef") || doc.contains("@import"))
        .flat_map(definitions)
        .collect_vec();
    for (at, decl) in block.decls.iter_mut().enumerate() {
        code.extend(written_type(decl, text).map(|it| format!("type {TYPE_OF}{at} = {it};")));
    }
    if code.is_empty() {
        return String::new();
    }
    let code = code.join("\n");
    let (allocator, padded) = (Allocator::default(), " ".repeat(text.len()) + &code);
    let program = parse(&allocator, &padded, SourceType::ts()).program;
    let added = Lowering::new(&program.comments).block(&program.body, true);
    for decl in added.decls {
        match (decl.name.strip_prefix(TYPE_OF).and_then(|at| at.parse().ok()), decl.kind) {
            (Some(at), DeclKind::Alias { body, .. }) => annotate(block, at, body),
            (_, kind) => block.decls.push(Decl { kind, ..decl }),
        }
    }
    block.decls.sort_by(|a, b| a.name.cmp(&b.name));
    for (name, export) in added.exports {
        block.exports.entry(name).or_insert(export);
    }
    code
}

/// What follows `@param`, `@property`, `@typedef` or `@type`: `{type} [name=default] - prose`.
struct Typed {
    type_text: String,
    name: String,
    optional: bool,
    doc: String,
}

impl Typed {
    fn parse(tag: &str) -> Option<Self> {
        let (braces, rest) = tag.split_at(sfc::braces_length(tag)?);
        let written = braces[1..braces.len() - 1].trim();
        let rest = rest.trim_start();
        let bracketed = rest.strip_prefix('[').and_then(|inside| {
            inside.split_once("] ").or(inside.split_once("]\n")).or(inside.rsplit_once(']'))
        });
        let (name, prose) =
            bracketed.or(rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        let prose = prose.trim_start_matches([' ', '-']);
        let (name, doc) = match name.split_once('=') {
            Some((name, default)) => (name, format!("{prose}\n@default {}", default.trim())),
            None => (name, prose.to_owned()),
        };
        Some(Self {
            type_text: as_typescript(written.trim_end_matches('=')),
            name: name.trim().to_owned(),
            optional: bracketed.is_some() || written.ends_with('='),
            doc,
        })
    }

    fn is_any_object(&self) -> bool {
        self.type_text == "object"
    }
}

/// Closure's spellings are translated; anything else that is not TypeScript is `unknown`.
fn as_typescript(written: &str) -> String {
    let text = written.trim_start_matches(['?', '!']).replace(".<", "<");
    match text.as_str() {
        "*" => "any".to_owned(),
        "Object" | "String" | "Number" | "Boolean" => text.to_lowercase(),
        _ if text.starts_with("function") => "Function".to_owned(),
        _ if parses(&format!("let it: ({text});")) => text,
        _ => "unknown".to_owned(),
    }
}

/// An object type of the `fields` whose names are `prefix` and one word.
fn shape(fields: &[Typed], prefix: &str) -> String {
    let mut lines = fields.iter().filter_map(|Typed { type_text, name, optional, doc }| {
        let name = name.strip_prefix(prefix).filter(|it| !it.is_empty() && !it.contains('.'))?;
        Some(format!(
            "/** {doc} */ {}{}: {type_text};",
            key(name),
            if *optional { "?" } else { "" }
        ))
    });
    format!("{{\n{}\n}}", lines.join("\n"))
}

/// The statements that a comment's `@import` and `@typedef` tags stand for.
fn definitions(comment: &str) -> Vec<String> {
    let (mut statements, mut types) = (Vec::new(), Vec::<(Typed, Vec<Typed>)>::new());
    for tag in JsDoc::parse(comment).tags {
        match (tag.name.as_str(), Typed::parse(&tag.text), types.last_mut()) {
            ("import", ..) => statements.push(format!("import type {}", tag.text)),
            ("typedef", Some(named), _) => types.push((named, Vec::new())),
            ("property" | "prop", Some(field), Some((_, fields))) => fields.push(field),
            _ => {}
        }
    }
    statements.extend(types.into_iter().map(|(named, fields)| {
        let body = if fields.is_empty() { named.type_text } else { shape(&fields, "") };
        format!("export type {} = {body};", named.name)
    }));
    statements.retain(|statement| parses(statement));
    statements
}

/// The type that a declaration's comment gives to it or, for a component, to its props.
fn written_type(decl: &mut Decl, text: &str) -> Option<String> {
    let comment = Some(decl.doc.source_text(text)).filter(|it| it.contains('{'))?;
    let tags = JsDoc::parse(comment).tags;
    let typed = |name: &'static str| {
        tags.iter().filter(move |tag| tag.name == name).filter_map(|tag| Typed::parse(&tag.text))
    };
    let is_component = decl.name.starts_with(char::is_uppercase) || decl.name == "default";
    let is_variable = !matches!(decl.kind, DeclKind::Function(_));
    let Some(function) = function_of(&mut decl.kind) else {
        return Some(typed("type").next()?.type_text);
    };
    if let Some(whole) = typed("type").next().filter(|_| is_variable) {
        return Some(format!("Parameters<{}>[0]", whole.type_text));
    }
    let params = typed("param").collect_vec();
    let first = params.first().filter(|_| is_component)?;
    // Many comments list the props as if each were a parameter.
    let lists_props = matches!(&function.params.first()?.pattern, Pattern::Object { fields, .. }
        if fields.iter().any(|field| field.key == first.name));
    let prefix = format!("{}.", first.name);
    if lists_props {
        Some(shape(&params, ""))
    } else if params.iter().any(|param| param.name.starts_with(&prefix)) {
        Some(shape(&params, &prefix))
    } else {
        (!first.is_any_object()).then(|| first.type_text.clone())
    }
}

/// The function that a declaration is, or that it wraps in calls such as `memo`.
fn function_of(kind: &mut DeclKind) -> Option<&mut Function> {
    fn inside(expr: &mut Expr) -> Option<&mut Function> {
        match &mut expr.kind {
            ExprKind::Function(function) => Some(function),
            ExprKind::Call(call) if matches!(call.callee.last_name()?, "memo" | "forwardRef") => {
                inside(call.args.first_mut()?)
            }
            _ => None,
        }
    }
    match kind {
        DeclKind::Function(function) => Some(function),
        DeclKind::Variable { init, .. } => inside(init.as_mut()?),
        _ => None,
    }
}

/// Gives the declaration at a place in `block` what [`written_type`] found for it.
fn annotate(block: &mut Block, at: usize, written: Box<TypeNode>) {
    let Some(Decl { kind, .. }) = block.decls.get_mut(at) else { return };
    if let Some(function) = function_of(kind) {
        if let Some(props) = function.params.first_mut() {
            props.annotation.get_or_insert(*written);
        }
        return;
    }
    match kind {
        DeclKind::Variable { annotation, .. } => drop(annotation.get_or_insert(written)),
        DeclKind::Destructured { index, .. } => {
            let (_, init) = &mut block.destructurings[*index];
            if !matches!(init.kind, ExprKind::As(..)) {
                let span = init.span;
                let kind = std::mem::replace(&mut init.kind, ExprKind::Other);
                init.kind = ExprKind::As(Expr { span, kind }.into(), written);
            }
        }
        _ => {}
    }
}
