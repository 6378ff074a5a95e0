//! One file, parsed.

pub(crate) mod jsdoc;
mod lower;
mod lower_expr;
mod lower_type;
pub(crate) mod mentions;
pub(crate) mod sfc;
mod tree;

use std::{borrow::Cow, path::Path};

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::{SourceType, Span};

use lower::Lowering;
pub(crate) use tree::*;

/// Brackets nested deeper than this are refused, since the parser recurses.
pub(crate) const MAX_BRACKET_DEPTH: i32 = 1000;

/// What is kept of a file.
#[derive(Default)]
pub(crate) struct Syntax {
    pub text: String,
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
        let Some((script, source_type)) = script_of(path, &text) else {
            return Self { text, ..Self::default() };
        };
        if bracket_depth(&script) > MAX_BRACKET_DEPTH {
            return Self::unreadable(format!(
                "brackets are nested more than {MAX_BRACKET_DEPTH} deep"
            ));
        }
        let allocator = Allocator::default();
        let parsed = parse(&allocator, &script, source_type);
        let error = parsed.diagnostics.errors().next().map(|error| SyntaxError {
            offset: error.labels.first().map(|label| label.offset()),
            message: format!("syntax error: {}", error.message),
        });
        let mut lowering = Lowering::new(&parsed.program.comments);
        let block = lowering.block(&parsed.program.body, true);
        let requests = parsed
            .module_record
            .dynamic_imports
            .iter()
            .map(|it| it.module_request.source_text(&script));
        let quotes = ['"', '\'', '`'];
        let dynamic_imports = requests
            .filter_map(|code| Some(code.strip_prefix(quotes)?.strip_suffix(quotes)?.into()))
            .collect();
        let bare_imports = lowering.bare_imports;
        let is_component = matches!(script, Cow::Owned(_));
        let whole = Vec::from_iter(is_component.then(|| {
            Decl {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                span: Span::default(),
                doc: parsed
                    .program
                    .comments
                    .iter()
                    .find(|it| it.is_jsdoc() && it.span.source_text(&script).contains("@component"))
                    .map(|it| it.span)
                    .unwrap_or_default(),
                kind: DeclKind::Variable { annotation: None, init: None },
            }
        }));
        Self { whole, block, bare_imports, dynamic_imports, error, text }
    }

    pub(crate) fn unreadable(message: String) -> Self {
        Self { error: Some(SyntaxError { offset: None, message }), ..Self::default() }
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// The one-based line and column of a byte offset.
    pub(crate) fn position(&self, offset: u32) -> (u32, u32) {
        let before = self.text.get(..offset as usize).unwrap_or(&self.text);
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() as u32 + 1, line.chars().count() as u32 + 1)
    }
}

/// The file's JavaScript or TypeScript, at the offsets that it has in the file.
fn script_of<'t>(path: &Path, text: &'t str) -> Option<(Cow<'t, str>, SourceType)> {
    match path.extension()?.to_str()? {
        "vue" | "svelte" => {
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
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    Parser::new(allocator, script, source_type).with_options(options).parse()
}

/// Whether `code` is valid TSX or TypeScript.
pub(crate) fn parses(code: &str) -> bool {
    let allocator = Allocator::default();
    [SourceType::tsx(), SourceType::ts()]
        .into_iter()
        .any(|kind| !parse(&allocator, code, kind).diagnostics.has_errors())
}

pub(crate) fn bracket_depth(script: &str) -> i32 {
    let mut depth = 0;
    let depths = script.bytes().map(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{'))
            - i32::from(matches!(byte, b')' | b']' | b'}'));
        depth
    });
    depths.max().unwrap_or(0)
}
