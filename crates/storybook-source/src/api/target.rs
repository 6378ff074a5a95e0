//! A value that may be a component, and its documentation apart from any story.

use storybook_catalog::{Component, text::fold};

use super::Trace;
use crate::{
    eval::{Evaluator, Symbol, Value},
    imports,
    syntax::jsdoc::JsDoc,
    workspace::{Module, Origin},
};

#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub symbol: Symbol<'a>,
    /// The expression that gives it, where `symbol` has only its type.
    value: Option<Value<'a>>,
    /// The comment on the property that holds it.
    doc: &'a str,
}

impl<'a> Target<'a> {
    pub(crate) fn of(symbol: Symbol<'a>) -> Self {
        Self { symbol, value: None, doc: "" }
    }

    pub(crate) fn of_value(evaluator: &Evaluator<'a>, value: Value<'a>) -> Self {
        Self { value: Some(value), ..Self::of(evaluator.symbol_of(value.expr, value.scope)) }
    }

    /// Its capitalised members, such as `Header` in `Card.Header`.
    pub(crate) fn members(
        self,
        evaluator: &Evaluator<'a>,
    ) -> impl Iterator<Item = (&'a str, Self)> {
        let values = self
            .value
            .map_or_else(|| evaluator.entries_of(self.symbol), |value| evaluator.entries(value));
        let members = evaluator.flatten(evaluator.type_of_symbol(self.symbol)).members.iter();
        members.filter(|member| member.name.starts_with(char::is_uppercase)).map(move |member| {
            let symbol = evaluator.value_member(self.symbol, member.name);
            (member.name, Self { symbol, value: values.get(member.name), doc: member.doc })
        })
    }

    /// `user` is the file that names it.
    pub(crate) fn is_component(self, evaluator: &Evaluator<'a>, user: &'a Module) -> bool {
        evaluator.begin(user);
        let trace = Trace::of(evaluator, self.value, self.symbol);
        let is_callable =
            || !evaluator.flatten(evaluator.type_of_symbol(self.symbol)).calls.is_empty();
        trace.function.is_some() || trace.file_component().is_some() || is_callable()
    }

    /// All but its name and stories. An HTML attribute among `described` is listed like a prop.
    pub(crate) fn describe(
        self,
        evaluator: &Evaluator<'a>,
        user: &'a Module,
        described: &[&str],
    ) -> Component {
        evaluator.begin(user);
        let trace = Trace::of(evaluator, self.value, self.symbol);
        let in_project = trace
            .declarations
            .iter()
            .map(|it| it.scope.module)
            .rfind(|it| it.origin == Origin::Project);
        let home = trace.file_component().or(imports::home(evaluator, self.symbol)).or(in_project);
        evaluator.begin(home.filter(|it| it.origin == Origin::Project).unwrap_or(user));
        let mut component = Component {
            source_path: home
                .map(|home| evaluator.workspace.display(&home.path))
                .unwrap_or_default(),
            api: super::read(evaluator, self.symbol, &trace, described),
            ..Component::default()
        };
        add_doc(
            &mut component,
            JsDoc::parse(if trace.doc().is_empty() { self.doc } else { trace.doc() }),
        );
        component
    }
}

/// Adds what a JSDoc comment says about a component.
pub(crate) fn add_doc(component: &mut Component, mut doc: JsDoc) {
    add_text(&mut component.description, &doc.description);
    component.deprecated = doc.take(&["deprecated"]).or(component.deprecated.take());
    if let Some(summary) = doc.take(&["summary"]) {
        component.summary = summary;
    }
    // The same tag also brings types into JSDoc, as `@import { A } from "a"`.
    if let Some(import) = doc.take(&["import"]).filter(|text| text.starts_with("import")) {
        component.import = import;
    }
    doc.take(&[
        "param",
        "returns",
        "return",
        "type",
        "template",
        "component",
        "typeParam",
        "constructor",
    ]);
    component.tags.extend(doc.tags);
}

/// Joins two descriptions, unless one already says what the other does.
pub(crate) fn add_text(text: &mut String, more: &str) {
    let (known, new) = (fold(text), fold(more));
    if known.is_empty() || (new.len() > known.len() && new.contains(&known)) {
        more.clone_into(text);
    } else if !known.contains(&new) {
        *text = format!("{text}\n\n{more}");
    }
}
