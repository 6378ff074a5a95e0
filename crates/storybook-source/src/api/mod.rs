//! What a component takes, read from its types.

mod inherited;
mod print;
mod react;
mod target;
mod trace;
mod vue;

use itertools::Itertools;
use storybook_catalog::{Api, Prop, text::one_line};

use crate::{
    eval::{Evaluator, Member, Symbol, Value},
    syntax::{ExprKind, jsdoc::JsDoc, literal::quoted},
};
use print::Printer;
pub(crate) use target::{Target, add_doc, add_text};
use trace::Trace;

/// Reads the API of the component that `symbol` names. An inherited HTML attribute is listed
/// like a prop if it is among `described`.
fn read<'a>(
    evaluator: &Evaluator<'a>,
    symbol: Symbol<'a>,
    trace: &Trace<'a>,
    described: &[&str],
) -> Api {
    let printer = Printer::new(evaluator);
    let mut api = if trace.file_component().is_some() || trace.options.is_some() {
        vue::read(evaluator, &printer, trace)
    } else {
        react::read(evaluator, &printer, symbol, trace, described)
    };
    let (type_params, types) = printer.finish();
    api.types = types;
    if api.type_params.is_empty() {
        api.type_params = type_params;
    }
    api
}

/// A prop from a member of a type.
fn prop<'a>(printer: &Printer<'_, 'a>, member: &Member<'a>) -> Prop {
    let mut prop = documented(member.name, member.doc);
    // MDN's article on a CSS property says nothing about the component.
    if member.module.declares_style_props() {
        prop.description.clear();
    }
    prop.type_text = printer.prop(member.value, member.optional);
    prop.required = !member.optional;
    // Comments write a string with either quotes, or with none.
    let as_string = quoted(prop.default.trim_matches(['\'', '"']));
    let is_choice =
        !prop.default.is_empty() && prop.type_text.split(" | ").any(|it| it == as_string);
    if is_choice || between(&prop.default, '\'').is_some() {
        prop.default = as_string;
    }
    if let Some(default) = member.default {
        prop.default = printer.prop(default, false);
    }
    prop
}

/// A prop with all that its JSDoc comment says.
fn documented(name: &str, comment: &str) -> Prop {
    let mut doc = JsDoc::parse(comment);
    let default = doc.take(&["default", "defaultValue", "defaultvalue"]).unwrap_or_default();
    let default = default.lines().next().unwrap_or_default();
    let deprecated = doc.take(&["deprecated"]);
    for (names, label) in
        [(&["internal", "private"][..], "Internal."), (&["experimental"], "Experimental.")]
    {
        let texts = names.iter().filter_map(|name| doc.take(&[name])).collect_vec();
        if !texts.is_empty() {
            // Further tags may follow on the same line.
            let words = texts
                .iter()
                .flat_map(|text| text.split_whitespace())
                .filter(|word| !word.starts_with('@'));
            let prose = std::mem::take(&mut doc.description);
            let parts = [label, &prose].into_iter().chain(words);
            doc.description = parts.filter(|part| !part.is_empty()).join(" ");
        }
    }
    Prop {
        name: name.to_owned(),
        default: between(default, '`').unwrap_or(default).to_owned(),
        description: doc.description,
        deprecated,
        ..Prop::default()
    }
}

/// The inside of a text that is one quotation.
fn between(text: &str, quote: char) -> Option<&str> {
    text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
}

/// Sets a default from code: a constant's value if that is a literal, else the code itself.
fn set_default<'a>(evaluator: &Evaluator<'a>, prop: &mut Prop, value: Value<'a>) {
    let is_enum_member = prop.type_text.split(" | ").any(|choice| choice == value.code());
    let folded = evaluator.fold(value);
    let default = match &folded.expr.kind {
        _ if is_enum_member => value.code().to_owned(),
        ExprKind::Str(text) => quoted(text),
        ExprKind::Num(_) | ExprKind::Bool(_) | ExprKind::Null => folded.code().to_owned(),
        _ => one_line(value.code()),
    };
    if default != "undefined" {
        prop.default = default;
    }
}
