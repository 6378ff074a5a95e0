//! Props as `argTypes` describes them.

use indexmap::IndexMap;
use itertools::Itertools;
use storybook_catalog::Prop;

use super::csf::Csf;
use crate::{
    eval::{Evaluator, Value},
    syntax::{ExprKind, literal::quoted},
};

/// From the meta and then its stories. A later one only adds a description that is missing.
pub(super) fn read<'a>(evaluator: &Evaluator<'a>, csf: &Csf<'a>) -> Vec<Prop> {
    let owners = [&csf.meta].into_iter().chain(csf.stories.iter().map(|story| &story.annotations));
    let written = owners.filter_map(|owner| owner.get("argTypes"));
    let mut props = IndexMap::<&str, Prop>::new();
    for (name, arg_type) in written.flat_map(|it| evaluator.entries(it).known) {
        let Some(prop) = prop(evaluator, name, arg_type) else { continue };
        let known = props.entry(name).or_insert_with(|| prop.clone());
        if known.description.is_empty() {
            known.description = prop.description;
        }
    }
    props.into_values().collect()
}

/// `None` for one that is hidden from the table of controls.
fn prop<'a>(evaluator: &Evaluator<'a>, name: &str, arg_type: Value<'a>) -> Option<Prop> {
    let fields = evaluator.entries(arg_type);
    let field = |path: &[&str]| evaluator.get_path(fields.get(path[0])?, &path[1..]);
    let text = |path: &[&str]| evaluator.string(field(path)?);
    if field(&["table", "disable"]).is_some_and(|it| matches!(it.expr.kind, ExprKind::Bool(true))) {
        return None;
    }
    let choices = evaluator.strings(field(&["options"])).iter().map(quoted).join(" | ");
    let of_control = || {
        let control = text(&["control"]).or_else(|| text(&["control", "type"]))?;
        match control.as_str() {
            "text" | "color" => Some("string".to_owned()),
            "boolean" | "number" => Some(control),
            _ => None,
        }
    };
    let type_text = Some(choices)
        .filter(|it| !it.is_empty())
        .or_else(|| text(&["table", "type", "summary"]))
        .or_else(of_control);
    Some(Prop {
        name: name.to_owned(),
        type_text: type_text.unwrap_or_default(),
        default: text(&["table", "defaultValue", "summary"]).unwrap_or_default(),
        description: text(&["description"]).unwrap_or_default().trim().to_owned(),
        ..Prop::default()
    })
}
