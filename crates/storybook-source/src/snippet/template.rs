//! Snippets in markup: Vue and Angular templates, and custom elements.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use storybook_catalog::text::{fold, one_line};

use super::{Markup, excerpt::Excerpt, layout};
use crate::{
    eval::{Entries, Signature, Value},
    imports,
    syntax::{ExprKind, literal, sfc},
};

impl<'a> Excerpt<'_, 'a> {
    /// `<tag ...args>` for a story without a render function.
    pub(super) fn markup_element(
        &mut self,
        tag: &str,
        args: &Entries<'a>,
        markup: Markup,
    ) -> String {
        let mut args = args.clone();
        let slot = args
            .known
            .shift_remove("default")
            .or(args.known.shift_remove("default-slot"))
            .and_then(|content| self.evaluator.string(content));
        let content = slot.or((markup != Markup::Vue).then(String::new));
        let element = layout::element(tag, &self.bindings(&args, markup), content.as_deref());
        self.document(&element, Vec::new(), markup)
    }

    /// The snippet of a render function that returns `{ template, ... }`.
    pub(super) fn template(
        &mut self,
        render: Signature<'a>,
        result: Value<'a>,
        args: &Entries<'a>,
        markup: Markup,
    ) -> Option<String> {
        static SPREAD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"v-bind=["'](?:args|\$props)["']|\{\{ *args\.([A-Za-z0-9_]+) *\}\}"#)
                .expect("the pattern is valid")
        });
        let evaluator = self.evaluator;
        let options = evaluator.entries(result);
        let template = self.template_text(options.get("template")?, args, markup)?;
        let mut unbound = args.clone();
        unbound.known.retain(|name, _| {
            let model = if *name == "modelValue" {
                "v-model=".to_owned()
            } else {
                format!("v-model:{name}=")
            };
            !template.contains(&model)
        });
        let template = SPREAD.replace_all(&template, |found: &Captures| match found.get(1) {
            Some(key) => args
                .get(key.as_str())
                .and_then(|it| evaluator.string(it))
                .unwrap_or_else(|| found[0].to_owned()),
            None => self.bindings(&unbound, markup).join(" "),
        });
        let template = layout::dedent(&template).replace(" >", ">");
        let script = self.template_script(render, &options, &template, args, markup);
        Some(self.document(&template, script, markup))
    }

    /// The statements that give a template the names that it uses.
    fn template_script(
        &mut self,
        render: Signature<'a>,
        options: &Entries<'a>,
        template: &str,
        args: &Entries<'a>,
        markup: Markup,
    ) -> Vec<String> {
        let evaluator = self.evaluator;
        let is_used = |name: &str| {
            template.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
        };

        let mut script = Vec::new();
        let mut exposed = Entries::default();
        let setup = options.get("setup").and_then(|setup| evaluator.function(setup));
        let mut needs_args = is_used("args");
        for Signature { function, scope } in [Some(render), setup].into_iter().flatten() {
            let Some(body) = &function.body else { continue };
            if !body.steps.is_empty() {
                let steps = self.cut(scope, body.steps, Vec::new());
                needs_args |= steps.contains("args");
                script.push(steps);
            }
        }
        let data = options.get("data").and_then(|data| evaluator.function(data));
        for Signature { function, scope } in [setup, data].into_iter().flatten() {
            let result = function.body.as_ref().and_then(|body| body.result.as_ref());
            exposed.extend(
                result.map(|expr| evaluator.entries(Value { expr, scope })).unwrap_or_default(),
            );
        }
        for key in ["components", "methods", "props"] {
            exposed
                .extend(options.get(key).map(|value| evaluator.entries(value)).unwrap_or_default());
        }
        // Args that are handed to the template one by one.
        if markup == Markup::Angular || exposed.unread.iter().any(|it| it.code() == "args") {
            exposed.known.extend(args.known.iter().map(|(name, value)| (*name, *value)));
        }
        // A template may write `SyAlert` as `<sy-alert>`.
        let is_tag =
            |name: &str| sfc::template_tags(template).any(|tag| fold(tag.name) == fold(name));
        for (name, value) in exposed
            .known
            .iter()
            .filter(|(name, _)| **name != "args" && (is_used(name) || is_tag(name)))
        {
            let code = self.value(*value);
            script.extend(
                (code != *name && literal::key(name) == *name)
                    .then(|| format!("const {name} = {code};")),
            );
        }
        if needs_args {
            script.insert(0, format!("const args = {};", self.object(args)));
        }
        script
    }

    fn template_text(
        &mut self,
        template: Value<'a>,
        args: &Entries<'a>,
        markup: Markup,
    ) -> Option<String> {
        let evaluator = self.evaluator;
        let template = evaluator.fold(template);
        let pieces = match &template.expr.kind {
            ExprKind::Template(pieces) => pieces,
            // A tag such as `html` only marks the text for editors.
            ExprKind::Call(call) if call.callee.last_name() == Some("html") => {
                return self.template_text(template.at(call.args.first()?), args, markup);
            }
            _ => return evaluator.string(template),
        };
        let mut pieces = pieces.iter().map(|piece| {
            let arg = piece
                .path()
                .and_then(|path| if let ["args", name] = path[..] { args.get(name) } else { None });
            evaluator.string(arg.unwrap_or(template.at(piece))).unwrap_or_else(|| {
                match (piece.call_of(&["argsToTemplate"]), arg) {
                    (Some(_), _) => self.bindings(args, markup).join(" "),
                    (None, Some(arg)) => self.value(arg),
                    (None, None) => format!("${{{}}}", template.at(piece).code()),
                }
            })
        });
        Some(pieces.join(""))
    }

    fn bindings(&mut self, args: &Entries<'a>, markup: Markup) -> Vec<String> {
        let mut bindings = Vec::new();
        for (name, value) in &args.known {
            if self.is_spy(*value) || self.is_left_out(name, *value) {
                continue;
            }
            let quoted = |text: &str| format!("\"{}\"", text.replace('"', "&quot;"));
            let folded = &self.simplest(*value).expr.kind;
            let mut code = || {
                let code = one_line(&self.value(*value));
                quoted(&if code.contains('\'') { code } else { code.replace('"', "'") })
            };
            bindings.extend(match (folded, markup) {
                (ExprKind::Str(text), _) => Some(format!("{name}={}", quoted(text))),
                (ExprKind::Bool(true), Markup::Vue | Markup::Html) => Some((*name).to_owned()),
                (ExprKind::Bool(false) | ExprKind::Null, Markup::Html) => None,
                (_, Markup::Vue) => Some(format!(":{name}={}", code())),
                (_, Markup::Angular) => Some(format!("[{name}]={}", code())),
                (_, Markup::Html) => Some(format!("{name}={}", code())),
            });
        }
        bindings
    }

    /// The template with the script that it needs.
    fn document(&mut self, template: &str, script: Vec<String>, markup: Markup) -> String {
        let script = self.take_declarations().into_iter().chain(script).join("\n");
        match markup {
            Markup::Vue
                if script.is_empty()
                    && self.imports.is_empty()
                    && self.subject.import.is_none() =>
            {
                format!("<template>\n{}\n</template>", layout::indent(template))
            }
            Markup::Vue => {
                let imports = imports::render(
                    self.subject.import.iter().chain(&std::mem::take(&mut self.imports)),
                );
                let script = format!("{imports}\n\n{script}");
                format!(
                    "<script setup lang=\"ts\">\n{}\n</script>\n\n<template>\n{}\n</template>",
                    script.trim(),
                    layout::indent(template)
                )
            }
            _ if script.is_empty() => template.to_owned(),
            _ => format!("<!-- With:\n{}\n-->\n{template}", layout::indent(&script)),
        }
    }
}
