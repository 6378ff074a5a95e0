//! Whitespace and brackets.

use itertools::Itertools;
use oxc_span::Span;

use super::excerpt::{Edit, NO_OP};
use crate::{
    syntax::{Expr, ExprKind},
    workspace::Module,
};

const LINE_WIDTH: usize = 80;

/// The text of `span` with its edits made, moved to the left margin.
pub(super) fn splice(module: &Module, span: Span, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(edited, _)| (edited.start, std::cmp::Reverse(edited.end)));
    let margin = format!("\n{}", margin(&module.text[..span.start as usize], module.slice(span)));
    let (mut code, mut at) = (String::new(), span.start);
    for (edited, text) in edits {
        if edited.start < at {
            continue;
        }
        code += &module.slice(Span::new(at, edited.start)).replace(&margin, "\n");
        at = edited.end;
        let stands_alone =
            module.text[at as usize..].trim_start().starts_with([',', ')', '}', ']', ';']);
        let text = if stands_alone && text == format!("({NO_OP})") { NO_OP } else { &text };
        if text.is_empty() {
            code.truncate(code.trim_end().len());
        }
        code += &text.replace(
            '\n',
            &format!("\n{}", indentation(code.rsplit('\n').next().unwrap_or_default())),
        );
    }
    code + &module.slice(Span::new(at, span.end.max(at))).replace(&margin, "\n")
}

/// The indentation of the line on which `code` starts.
fn margin<'t>(before: &'t str, code: &'t str) -> &'t str {
    let own = indentation(before.rsplit('\n').next().unwrap_or_default());
    // Markup that opens in the middle of a line is aligned with its closing tag.
    let last = code.rsplit_once('\n').map(|(_, last)| indentation(last));
    last.filter(|_| code.starts_with('<')).unwrap_or(own)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

pub(super) fn indent(code: &str) -> String {
    code.lines()
        .map(|line| if line.is_empty() { String::new() } else { format!("  {line}") })
        .join("\n")
}

/// Removes blank outer lines and the indentation that all the others share.
pub(crate) fn dedent(text: &str) -> String {
    let shared = text
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(|line| indentation(line).len())
        .min()
        .unwrap_or(0);
    let lines = text
        .lines()
        .enumerate()
        .map(|(at, line)| if at == 0 { line } else { line.get(shared..).unwrap_or_default() });
    lines.map(str::trim_end).join("\n").trim().to_owned()
}

fn fit_one_line(parts: &[String]) -> bool {
    parts.iter().map(|part| part.len() + 1).sum::<usize>() <= LINE_WIDTH
        && parts.iter().all(|part| !part.contains('\n'))
}

pub(super) fn object(parts: &[String]) -> String {
    match parts {
        [] => "{}".to_owned(),
        _ if fit_one_line(parts) => format!("{{ {} }}", parts.join(", ")),
        _ => format!("{{\n{},\n}}", indent(&parts.join(",\n"))),
    }
}

/// Attributes in place of one that stands at the start of its line, or else within it.
pub(super) fn attributes(parts: &[String], starts_line: bool) -> String {
    match starts_line {
        true => parts.join("\n"),
        false if fit_one_line(parts) => parts.join(" "),
        false => parts.join("\n").replace('\n', "\n  "),
    }
}

pub(super) fn children(content: &str) -> String {
    if fit_one_line(&[content.to_owned()]) {
        content.to_owned()
    } else {
        format!("\n{}\n", indent(content))
    }
}

/// An element; without `content` it closes itself.
pub(super) fn element(tag: &str, attributes: &[String], content: Option<&str>) -> String {
    let opening = match attributes {
        [] => format!("<{tag}"),
        _ if fit_one_line(attributes) => format!("<{tag} {}", attributes.join(" ")),
        _ => format!("<{tag}\n{}\n", indent(&attributes.join("\n"))),
    };
    match content {
        Some(content) => format!("{opening}>{}</{tag}>", children(content)),
        None if opening.ends_with('\n') => opening + "/>",
        None => opening + " />",
    }
}

/// Code that means the same wherever a name could stand.
pub(super) fn operand(expr: &Expr, code: String) -> String {
    let is_tight = match expr.kind {
        ExprKind::Str(_)
        | ExprKind::Template(_)
        | ExprKind::Bool(_)
        | ExprKind::Null
        | ExprKind::Identifier(_) => true,
        ExprKind::Member(_) | ExprKind::Array(_) | ExprKind::Call(_) | ExprKind::Jsx => true,
        ExprKind::Num(number) => number >= 0.0,
        _ => false,
    };
    if is_tight && code != NO_OP { code } else { format!("({code})") }
}
