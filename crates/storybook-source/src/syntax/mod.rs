//! One file, parsed.

mod expr;
pub(crate) mod jsdoc;
mod jsdoc_types;
pub(crate) mod literal;
pub(crate) mod loading;
mod lower;
mod lower_expr;
mod lower_type;
pub(crate) mod mentions;
pub(crate) mod sfc;
mod stack;
mod tree;

use std::{borrow::Cow, path::Path};

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::{SourceType, Span};

use lower::Lowering;
pub(crate) use stack::{THREADS, with_stack_for};
pub(crate) use tree::*;

/// What is kept of a file.
#[derive(Default)]
pub(crate) struct Syntax {
    pub text: String,
    /// The types in a JavaScript file's comments, as TypeScript. Spans past `text` lie in this.
    pub comment_types: String,
    pub block: Block,
    /// Specifiers that are imported for their effects alone.
    pub bare_imports: Vec<Name>,
    /// Specifiers of `import("...")`.
    pub dynamic_imports: Vec<Name>,
    /// For a single-file component, a declaration that stands for the file itself.
    pub whole: Vec<Decl>,
    pub error: Option<SyntaxError>,
}

pub(crate) struct SyntaxError {
    pub offset: Option<u32>,
    pub message: String,
}

impl Syntax {
    /// Parses scripts; of any other file only the text is kept.
    pub(crate) fn parse(path: &Path, mut text: String) -> Self {
        if path.extension().is_some_and(|extension| extension == "json") {
            text.insert_str(0, "export default ");
        }
        let lowered = script_of(path, &text).map(|(script, source_type)| {
            with_stack_for(&script, || Self::lower(path, &text, &script, source_type))
        });
        match lowered {
            Some(Err(limit)) => Self::unreadable(limit),
            Some(Ok(syntax)) => Self { text, ..syntax },
            None => Self { text, ..Self::default() },
        }
    }

    /// All but the text.
    fn lower(path: &Path, text: &str, script: &str, source_type: SourceType) -> Self {
        let allocator = Allocator::default();
        let ParserReturn { program, diagnostics, module_record, .. } =
            parse(&allocator, script, source_type);
        let error = diagnostics.errors().next().map(|error| SyntaxError {
            offset: error.labels.first().map(|label| label.offset()),
            message: format!("syntax error: {}", error.message),
        });
        let mut lowering = Lowering::new(&program.comments);
        let mut block = lowering.block(&program.body, true);
        let requests = module_record.dynamic_imports.iter();
        let dynamic_imports = requests
            .filter_map(|it| Some(literal::unquoted(it.module_request.source_text(script))?.into()))
            .collect();
        let is_component = is_single_file_component(path);
        let is_javascript = source_type.is_javascript() || (is_component && source_type.is_jsx());
        let comment_types = match is_javascript {
            true => jsdoc_types::add(text, &program.comments, &mut block),
            false => String::new(),
        };
        let whole = Vec::from_iter(is_component.then(|| {
            let mut docs = program.comments.iter().filter(|it| it.is_jsdoc()).map(|it| it.span);
            Decl {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                span: Span::default(),
                doc: docs
                    .find(|it| it.source_text(text).contains("@component"))
                    .unwrap_or_default(),
                kind: DeclKind::Variable { annotation: None, init: None },
            }
        }));
        let (bare_imports, text) = (lowering.bare_imports, String::new());
        Self { text, comment_types, block, bare_imports, dynamic_imports, whole, error }
    }

    pub(crate) fn unreadable(message: String) -> Self {
        Self { error: Some(SyntaxError { offset: None, message }), ..Self::default() }
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        let (start, end, length) = (span.start as usize, span.end as usize, self.text.len());
        let in_comment_types = || self.comment_types.get(start.checked_sub(length)?..end - length);
        self.text.get(start..end).or_else(in_comment_types).unwrap_or_default()
    }

    /// The one-based line and column of a byte offset.
    pub(crate) fn position(&self, offset: u32) -> (u32, u32) {
        let before = self.text.get(..offset as usize).unwrap_or(&self.text);
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() as u32 + 1, line.chars().count() as u32 + 1)
    }
}

fn is_single_file_component(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "vue" || extension == "svelte")
}

/// The file's JavaScript or TypeScript, at the offsets that it has in the file.
fn script_of<'t>(path: &Path, text: &'t str) -> Option<(Cow<'t, str>, SourceType)> {
    match path.extension()?.to_str()? {
        _ if is_single_file_component(path) => {
            let (script, has_jsx) = sfc::script(text);
            Some((script.into(), SourceType::ts().with_jsx(has_jsx).with_module(true)))
        }
        "json" => Some((text.into(), SourceType::mjs())),
        _ => {
            let source_type = SourceType::from_path(path).ok()?;
            Some((
                text.into(),
                if source_type.is_javascript() { source_type.with_jsx(true) } else { source_type },
            ))
        }
    }
}

pub(crate) fn parse<'a>(
    allocator: &'a Allocator,
    script: &'a str,
    source_type: SourceType,
) -> ParserReturn<'a> {
    let options = ParseOptions {
        preserve_parens: false,
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    Parser::new(allocator, script, source_type).with_options(options).parse()
}

/// Whether `code` is valid TSX or TypeScript.
pub(crate) fn parses(code: &str) -> bool {
    let parses_as = |kind| !parse(&Allocator::default(), code, kind).diagnostics.has_errors();
    with_stack_for(code, || parses_as(SourceType::tsx()) || parses_as(SourceType::ts())) == Ok(true)
}
