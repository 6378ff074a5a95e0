//! Props and events that are declared as values: `{ size: { type: String } }`.

use itertools::Itertools;
use storybook_catalog::Prop;

use super::{Reader, documented, member, set_made_default};
use crate::{
    eval::{Entries, Lazy, Literals, Type, Value},
    syntax::{ExprKind, literal::quoted},
};

impl<'a> Reader<'_, '_, 'a> {
    pub(super) fn runtime_props(&mut self, props: Value<'a>) {
        if self.evaluator.items(props).is_some() {
            return self.api.props.extend(
                self.evaluator.strings(Some(props)).iter().map(|name| documented(name, "")),
            );
        }
        let entries = self.evaluator.entries(props);
        for (name, option) in &entries.known {
            let prop =
                self.runtime_prop(name, entries.docs.get(name).unwrap_or(&""), Some(*option));
            self.api.props.push(prop);
        }
        for declared in self.typed_rest(&entries) {
            let option = self.evaluator.force(declared.value);
            let value = self.made_by(
                self.evaluator
                    .property(option, "type")
                    .map_or(option, |it| self.evaluator.force(it)),
            );
            self.api.props.push(Prop {
                type_text: value.map(|value| self.printer.prop(value, true)).unwrap_or_default(),
                required: self
                    .evaluator
                    .property(option, "required")
                    .is_some_and(|it| self.evaluator.force(it).same(Type::Bool(true))),
                ..documented(declared.name, declared.doc)
            });
        }
    }

    /// The members that come from packages, of which only the types are there to read.
    fn typed_rest(&mut self, entries: &Entries<'a>) -> Vec<crate::eval::Member<'a>> {
        let mut members = Vec::new();
        for cause in &entries.causes {
            let rest = self.evaluator.flatten(self.evaluator.type_of(
                cause.expr,
                cause.scope,
                Literals::Keep,
            ));
            members.extend(rest.members.iter().filter(|member| entries.get(member.name).is_none()));
            if rest.members.is_empty() || !rest.gaps.is_empty() {
                self.api.incomplete.push(
                    rest.gaps.first().map_or_else(|| cause.needs_running(), ToString::to_string),
                );
            }
        }
        members
    }

    pub(super) fn runtime_prop(&self, name: &str, doc: &str, option: Option<Value<'a>>) -> Prop {
        let mut prop = documented(name, doc);
        let Some(option) = option else { return prop };
        let fields = self.evaluator.entries(option);
        let is_constructor =
            fields.known.is_empty() && !matches!(option.expr.kind, ExprKind::Object(_));
        let choices = self.evaluator.strings(fields.get("values"));
        if !choices.is_empty() {
            prop.type_text = choices.into_iter().map(quoted).join(" | ");
        } else if let Some(value) = fields
            .get("type")
            .or(is_constructor.then_some(option))
            .and_then(|it| self.constructed(it))
        {
            prop.type_text = self.printer.prop(value, true);
        }
        prop.required = fields
            .get("required")
            .is_some_and(|it| matches!(self.evaluator.fold(it).expr.kind, ExprKind::Bool(true)));
        if let Some(default) = fields.get("default") {
            set_made_default(self.evaluator, &mut prop, default);
        }
        prop
    }

    /// The type that a constructor, or a list of them, makes.
    fn constructed(&self, constructor: Value<'a>) -> Option<Lazy<'a>> {
        let evaluator = self.evaluator;
        // `definePropType<T>(Object)` says it all, even if its package is not installed.
        if let ExprKind::Call(call) = &constructor.expr.kind
            && let [made] = &call.type_args[..]
        {
            return Some(evaluator.lazy(made, constructor.scope));
        }
        self.made_by(evaluator.type_of(constructor.expr, constructor.scope, Literals::Keep))
    }

    fn made_by(&self, whole: Type<'a>) -> Option<Lazy<'a>> {
        let evaluator = self.evaluator;
        let each = if let Type::Tuple(items) = whole {
            items.iter().map(|it| evaluator.force(it)).collect()
        } else {
            vec![whole]
        };
        let made = each.into_iter().map(|it| {
            evaluator
                .common(it)
                .calls
                .first()
                .map(|call| evaluator.result(call.function, call.scope))
        });
        Some(evaluator.either(&made.collect::<Option<Vec<_>>>()?))
    }

    pub(super) fn runtime_events(&mut self, events: Value<'a>) {
        if self.evaluator.items(events).is_some() {
            return self.api.events.extend(
                self.evaluator
                    .strings(Some(events))
                    .iter()
                    .map(|name| member(name, "", String::new())),
            );
        }
        let entries = self.evaluator.entries(events);
        let rest = self.typed_rest(&entries);
        self.api
            .events
            .extend(rest.iter().map(|event| member(event.name, event.doc, String::new())));
        for (name, validator) in &entries.known {
            let payload = self
                .evaluator
                .function(*validator)
                .map(|call| format!("[{}]", self.printer.params(call, 0, 1)));
            self.api.events.push(member(
                name,
                entries.docs.get(name).unwrap_or(&""),
                payload.unwrap_or_default(),
            ));
        }
    }
}
