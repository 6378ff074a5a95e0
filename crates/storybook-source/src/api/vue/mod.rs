//! The props, events and slots of a Vue or Svelte component.

mod runtime;

use itertools::Itertools;
use storybook_catalog::{Api, Member, Prop};

use super::{Printer, Trace, documented, prop, set_default};
use crate::{
    eval::{Entries, Evaluator, Source, Space, Type, Value},
    syntax::{Call, DeclKind, Expr, ExprKind, Pattern, TypeKind, sfc},
    workspace::Module,
};

pub(super) fn read<'a>(
    evaluator: &Evaluator<'a>,
    printer: &Printer<'_, 'a>,
    trace: &Trace<'a>,
) -> Api {
    let mut reader = Reader { evaluator, printer, api: Api::default() };
    let module = trace.file_component();
    let exported = module.and_then(|module| {
        let crate::syntax::ExportTarget::Local(name) = &module.block.exports.get("default")?.target
        else {
            return None;
        };
        evaluator.value_of(evaluator.lookup(evaluator.top(module), name, Space::Value))
    });
    if let Some(options) = trace.options.or(exported) {
        reader.options(options, 0);
    }
    if let Some(module) = module {
        reader
            .api
            .incomplete
            .extend(evaluator.workspace.diagnostic(module).map(|problem| problem.to_string()));
        if module.has_extension(&["svelte"]) {
            reader.svelte(module);
        } else {
            reader.setup(module);
        }
    }
    reader.api
}

struct Reader<'r, 'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    printer: &'r Printer<'e, 'a>,
    api: Api,
}

impl<'a> Reader<'_, '_, 'a> {
    fn options(&mut self, options: Value<'a>, depth: usize) {
        const MAX_MIXIN_DEPTH: usize = 4;
        let options = self.evaluator.entries(options);
        if let Some(props) = options.get("props") {
            self.runtime_props(props);
        }
        if let Some(emits) = options.get("emits") {
            self.runtime_events(emits);
        }
        let mixins =
            options.get("mixins").and_then(|list| self.evaluator.items(list)).unwrap_or_default();
        for mixin in
            mixins.into_iter().chain(options.get("extends")).filter(|_| depth < MAX_MIXIN_DEPTH)
        {
            self.options(mixin, depth + 1);
        }
    }

    /// The macros of `<script setup>`, and the slots of the template.
    fn setup(&mut self, module: &'a Module) {
        let (block, scope) = (&module.block, self.evaluator.top(module));
        let declared = block.decls.iter().filter_map(|decl| match &decl.kind {
            DeclKind::Variable { init, .. } => Some((init.as_ref()?, None, module.slice(decl.doc))),
            _ => None,
        });
        let destructured =
            block.destructurings.iter().map(|(pattern, init)| (init, Some(pattern), ""));
        let statements =
            declared.chain(destructured).chain(block.effects.iter().map(|call| (call, None, "")));
        for (expr, pattern, doc) in statements.sorted_by_key(|(expr, ..)| expr.span.start) {
            let at = Value { expr, scope };
            let with_defaults =
                expr.call_of(&["withDefaults"]).map(|call| &call.args[..]).unwrap_or_default();
            if let Some(call) = with_defaults.first().unwrap_or(expr).call_of(&["defineProps"]) {
                self.define_props(call, at);
                let defaults = with_defaults
                    .get(1)
                    .map(|it| self.evaluator.entries(at.at(it)))
                    .unwrap_or_default();
                self.apply_defaults(defaults, pattern, at);
            } else if let Some(call) = expr.call_of(&["defineEmits"]) {
                self.define_emits(call, at);
            } else if let Some(call) = expr.call_of(&["defineModel"]) {
                self.define_model(call, at, doc);
            } else if let Some(call) = expr.call_of(&["defineSlots"]) {
                self.define_slots(call, at);
            } else if let Some(call) = expr.call_of(&["defineExpose"]) {
                self.define_expose(call, at);
            }
        }
        self.template_slots(module);
        let generic = sfc::tags(&module.text, "script").find_map(|tag| tag.text("generic"));
        self.api.type_params = generic.map(|params| format!("<{params}>")).unwrap_or_default();
    }

    /// `let { ... }: Props = $props()`, or `export let`.
    fn svelte(&mut self, module: &'a Module) {
        let scope = self.evaluator.top(module);
        for (pattern, init) in module
            .block
            .destructurings
            .iter()
            .filter(|(_, init)| init.call_of(&["$props"]).is_some())
        {
            match &init.kind {
                ExprKind::As(_, annotation) => {
                    self.typed_props(self.evaluator.evaluate(annotation, scope))
                }
                _ => self
                    .api
                    .props
                    .extend(fields(pattern).iter().map(|field| documented(&field.key, ""))),
            }
            self.apply_defaults(Entries::default(), Some(pattern), Value { expr: init, scope });
        }
        for decl in module.block.exports.keys().flat_map(|name| module.block.named(name)) {
            if let (DeclKind::Variable { annotation, init }, true) =
                (&decl.kind, module.slice(decl.span).starts_with("let"))
            {
                let type_text = annotation
                    .as_ref()
                    .map(|it| self.printer.prop(self.evaluator.lazy(it, scope), true))
                    .unwrap_or_default();
                let mut prop = Prop {
                    type_text,
                    required: init.is_none(),
                    ..documented(&decl.name, module.slice(decl.doc))
                };
                init.iter()
                    .for_each(|expr| set_default(self.evaluator, &mut prop, Value { expr, scope }));
                self.api.props.push(prop);
            }
        }
        self.template_slots(module);
    }

    fn template_slots(&mut self, module: &Module) {
        for tag in sfc::tags(&module.text, "slot").filter(|tag| tag.raw(":name").is_none()) {
            let name = tag.text("name").unwrap_or("default");
            let comment = module.text[..tag.range.start]
                .trim_end()
                .strip_suffix("-->")
                .and_then(|it| it.rsplit_once("<!--"));
            let description =
                comment.and_then(|(_, text)| text.trim().strip_prefix("@slot")).unwrap_or_default();
            let bound =
                tag.attributes.iter().filter_map(|(name, _)| name.strip_prefix(':')).join(", ");
            if self.api.slots.iter().all(|slot| slot.name != name) {
                self.api.slots.push(member(
                    name,
                    description,
                    if bound.is_empty() { bound } else { format!("{{ {bound} }}") },
                ));
            }
        }
    }

    fn define_props(&mut self, call: &'a Call, at: Value<'a>) {
        match (call.type_args.first(), call.args.first()) {
            (Some(props), _) => self.typed_props(self.evaluator.evaluate(props, at.scope)),
            (None, Some(props)) => self.runtime_props(at.at(props)),
            (None, None) => {}
        }
    }

    fn typed_props(&mut self, props: Type<'a>) {
        let props = self.evaluator.flatten(props);
        self.api.props.extend(props.members.iter().map(|member| prop(self.printer, member)));
        self.api.incomplete.extend(props.gaps.iter().unique().map(ToString::to_string));
    }

    fn apply_defaults(
        &mut self,
        mut defaults: Entries<'a>,
        pattern: Option<&'a Pattern>,
        at: Value<'a>,
    ) {
        let written = pattern
            .into_iter()
            .flat_map(fields)
            .filter_map(|field| Some((field.key.as_str(), at.at(field.default.as_ref()?))));
        defaults.known.extend(written);
        for prop in &mut self.api.props {
            if let Some(default) = defaults.get(&prop.name) {
                prop.required = false;
                set_made_default(self.evaluator, prop, default);
            }
        }
    }

    fn define_model(&mut self, call: &'a Call, at: Value<'a>, doc: &str) {
        let name = call.args.first().and_then(Expr::as_str).unwrap_or("modelValue");
        let options = call.args.last().filter(|last| last.as_str().is_none());
        let mut prop = self.runtime_prop(name, doc, options.map(|options| at.at(options)));
        if let Some(value) = call.type_args.first() {
            prop.type_text = self.printer.prop(self.evaluator.lazy(value, at.scope), true);
        }
        let directive =
            if name == "modelValue" { "v-model".to_owned() } else { format!("v-model:{name}") };
        prop.description =
            format!("{} Bind with `{directive}`.", prop.description).trim().to_owned();
        let payload = if prop.type_text.is_empty() {
            String::new()
        } else {
            format!("[value: {}]", prop.type_text)
        };
        self.api.events.push(member(&format!("update:{name}"), "", payload));
        self.api.props.push(prop);
    }

    fn define_slots(&mut self, call: &'a Call, at: Value<'a>) {
        let evaluator = self.evaluator;
        let Some(slots) = call.type_args.first() else { return };
        for slot in evaluator.flatten(evaluator.evaluate(slots, at.scope)).members {
            let render = evaluator.flatten(evaluator.force(slot.value)).calls.first();
            let given = render
                .and_then(|it| Some(evaluator.param_type(it.function.params.first()?, it.scope)));
            let type_text = given.map(|it| self.printer.prop(it, true)).unwrap_or_default();
            self.api.slots.push(member(slot.name, slot.doc, type_text));
        }
    }

    /// Of what is exposed, the functions.
    fn define_expose(&mut self, call: &'a Call, at: Value<'a>) {
        let Some(exposed) = call.args.first() else { return };
        let Entries { known, docs, .. } = self.evaluator.entries(at.at(exposed));
        for (name, value) in known {
            let Some(method) = self.evaluator.function(value) else { continue };
            let params = format!("({})", self.printer.params(method, 0, 1));
            self.api.methods.push(member(name, docs.get(name).unwrap_or(&""), params));
        }
    }

    fn define_emits(&mut self, call: &'a Call, at: Value<'a>) {
        let Some(events) = call.type_args.first() else {
            return call.args.iter().for_each(|events| self.runtime_events(at.at(events)));
        };
        let events = self.evaluator.flatten(self.evaluator.evaluate(events, at.scope));
        self.api.incomplete.extend(events.gaps.iter().map(ToString::to_string));
        for event in events.members {
            let payload = match event.value.source {
                // As written, to keep the labels.
                Source::Node(node, scope) if matches!(node.kind, TypeKind::Tuple(_)) => {
                    self.printer.source(node, scope, 0)
                }
                _ => self.printer.prop(event.value, true),
            };
            self.api.events.push(member(event.name, event.doc, payload));
        }
        for call in events.calls {
            let Some(first) = call.function.params.first() else { continue };
            let names = self.evaluator.force(self.evaluator.param_type(first, call.scope));
            let payload = format!("[{}]", self.printer.params(*call, 1, 1));
            let doc = call.scope.module.slice(call.function.doc);
            let names = names.members().iter().filter_map(|name| self.evaluator.key_name(*name));
            self.api.events.extend(names.map(|name| member(name, doc, payload.clone())));
        }
    }
}

fn fields(pattern: &Pattern) -> &[crate::syntax::PatternField] {
    if let Pattern::Object { fields, .. } = pattern { fields } else { &[] }
}

/// Objects and arrays are given as functions that make them.
fn set_made_default<'a>(evaluator: &Evaluator<'a>, prop: &mut Prop, default: Value<'a>) {
    let takes_function = prop.accepts().function || prop.type_text == "Function";
    let made = evaluator
        .function(default)
        .filter(|_| !takes_function)
        .and_then(|maker| evaluator.invoke(maker, &[]));
    set_default(evaluator, prop, made.unwrap_or(default));
}

fn member(name: &str, comment: &str, type_text: String) -> Member {
    let Prop { name, description, deprecated, .. } = documented(name, comment);
    Member {
        name,
        type_text: if type_text == "[]" { String::new() } else { type_text },
        description,
        deprecated,
    }
}
