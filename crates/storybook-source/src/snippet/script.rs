//! Snippets in JSX, or in whatever else a render function returns.

use itertools::Itertools;
use oxc_span::Span;

use super::{
    excerpt::{Edit, Excerpt, in_place, mentions_in},
    layout,
};
use crate::{
    eval::{Entries, Scope, Signature, Value},
    syntax::{
        Binding, Body, ExprKind, Pattern,
        mentions::{Container, Mention, Role, Spread},
    },
    workspace::Module,
};

/// An arg that is used more than once is declared, not repeated, if it is longer than this.
const MAX_REPEATED: u32 = 40;

/// A render function's args, put where it uses them.
pub(super) struct Inlined {
    pub edits: Vec<Edit>,
    /// Declarations for the uses that could not be replaced.
    pub constants: Vec<String>,
}

impl<'a> Excerpt<'_, 'a> {
    /// `<Tag ...args>`
    pub(super) fn element(&mut self, tag: &str, args: &Entries<'a>) -> String {
        let attributes = self.attributes(args, |name| name != "children");
        layout::element(
            tag,
            &attributes,
            args.get("children").map(|children| self.children(children)).as_deref(),
        )
    }

    /// The body of a render function: its markup alone, or a component named `name`.
    pub(super) fn render(
        &mut self,
        name: &str,
        render: Signature<'a>,
        body: &'a Body,
        args: &Entries<'a>,
    ) -> String {
        let span = body
            .result
            .as_ref()
            .filter(|_| body.steps.is_empty())
            .map_or(body.span, |result| result.span);
        let Inlined { edits, constants } = self.inline(render, span, args);
        let code = self.cut(render.scope, span, edits);
        let code = match &body.result {
            Some(result) if span == result.span && matches!(result.kind, ExprKind::Object(_)) => {
                format!("({code})")
            }
            Some(result) if span == result.span => code,
            _ => {
                let is_taken = self.declares(name) || self.subject.name == name;
                format!(
                    "{}function {name}{}() {code}",
                    if body.is_async { "async " } else { "" },
                    if is_taken { "Example" } else { "" }
                )
            }
        };
        constants.into_iter().chain([code]).join("\n")
    }

    pub(super) fn inline(
        &mut self,
        Signature { function, scope }: Signature<'a>,
        span: Span,
        args: &Entries<'a>,
    ) -> Inlined {
        let mut inlined = Inlined { edits: Vec::new(), constants: Vec::new() };
        let module = scope.module;
        let uses = |binding: &Binding| {
            mentions_in(module, span).iter().filter(|it| it.binding == binding.span).collect_vec()
        };
        let mut rest = args.clone();
        let whole = match function.params.first().map(|param| &param.pattern) {
            Some(Pattern::Name(binding)) => Some(binding),
            Some(Pattern::Object { fields, rest: others }) => {
                for field in fields {
                    let value = rest
                        .known
                        .shift_remove(field.key.as_str())
                        .or(field.default.as_ref().map(|expr| Value { expr, scope }));
                    let Some(binding) = &field.binding else { continue };
                    let uses = uses(binding);
                    let is_short = value.is_none_or(|value| {
                        uses.len() == 1 || value.expr.span.size() <= MAX_REPEATED
                    });
                    if is_short
                        && uses
                            .iter()
                            .all(|it| it.container.is_some() && matches!(it.role, Role::Plain))
                    {
                        inlined
                            .edits
                            .extend(uses.iter().map(|it| self.replace(it, it.span, value, module)));
                    } else if !uses.is_empty() {
                        let code = value.map_or("undefined".to_owned(), |value| self.value(value));
                        inlined.constants.push(format!("const {} = {code};", binding.name));
                    }
                }
                others.as_ref()
            }
            _ => None,
        };
        if let Some(binding) = whole {
            let mut others = Vec::new();
            // Args that are assigned to stay an object, so that every use sees the same.
            let is_held = uses(binding).iter().any(|it| {
                matches!(it.role, Role::Plain)
                    && module.text[it.span.end as usize..].starts_with('.')
            });
            for mention in uses(binding) {
                match &mention.role {
                    _ if is_held => others.push(mention),
                    Role::Spread(spread) => inlined.edits.extend(self.spread(spread, &rest, scope)),
                    Role::Member(key, span)
                        if rest.unread.is_empty()
                            && (mention.container.is_some() || rest.get(key).is_some()) =>
                    {
                        inlined.edits.push(self.replace(mention, *span, rest.get(key), module));
                    }
                    _ => others.push(mention),
                }
            }
            // The file may have a variable of that name as well.
            let name = format!(
                "{}{}",
                binding.name,
                if module.block.named(&binding.name).is_empty() { "" } else { "OfStory" }
            );
            if !others.is_empty() {
                inlined.constants.push(format!("const {name} = {};", self.object(&rest)));
            }
            inlined.edits.extend(
                others.into_iter().map(|mention| in_place(mention, &binding.name, name.clone())),
            );
        }
        let is_context = |it: &&Mention| {
            let is_param = function.span.contains_inclusive(it.binding)
                && !span.contains_inclusive(it.binding);
            is_param
                && function
                    .params
                    .get(1)
                    .is_some_and(|context| it.binding.start >= context.span.start)
        };
        let context = mentions_in(module, span)
            .iter()
            .filter(is_context)
            .map(|it| module.slice(it.span))
            .unique();
        inlined.constants.extend(
            context.map(|name| {
                format!("declare const {name}: any; // From Storybook's story context.")
            }),
        );
        inlined
    }

    /// Puts an arg in place of the code at `span` that reads it.
    pub(super) fn replace(
        &mut self,
        mention: &Mention,
        span: Span,
        value: Option<Value<'a>>,
        module: &Module,
    ) -> Edit {
        match (mention.container, value) {
            (Some(Container::Attribute(braces, attribute)), Some(value)) => {
                let name = module
                    .slice(Span::new(attribute.start, braces.start))
                    .trim_end_matches(['=', ' ']);
                (attribute, self.attribute(name, value).unwrap_or_default())
            }
            (Some(Container::Child(braces)), Some(value)) => (braces, self.children(value)),
            (Some(Container::Call(statement)), Some(value)) if self.is_spy(value) => {
                (statement, String::new())
            }
            (
                Some(
                    Container::Attribute(_, whole)
                    | Container::Child(whole)
                    | Container::Call(whole),
                ),
                None,
            ) => (whole, String::new()),
            (_, value) => (
                span,
                value.map_or("undefined".to_owned(), |value| {
                    let code = self.value(value);
                    let is_number_with_member = code.starts_with(|it: char| it.is_ascii_digit())
                        && module.text[span.end as usize..].starts_with('.');
                    if is_number_with_member {
                        format!("({code})")
                    } else {
                        layout::operand(self.simplest(value).expr, code)
                    }
                }),
            ),
        }
    }

    fn spread(&mut self, spread: &Spread, args: &Entries<'a>, scope: Scope<'a>) -> Vec<Edit> {
        let module = scope.module;
        let (before, after): (Vec<_>, Vec<_>) =
            spread.siblings.iter().partition(|(_, span)| span.start < spread.attribute.start);
        let is_kept =
            |name: &str| name != "children" && after.iter().all(|(later, _)| later != name);
        let attributes = self.attributes(args, is_kept);
        let starts_line = module.text[..spread.attribute.start as usize]
            .trim_end_matches([' ', '\t'])
            .ends_with('\n');
        let mut edits = vec![(spread.attribute, layout::attributes(&attributes, starts_line))];
        let overridden = before.into_iter().filter(|(name, _)| {
            args.get(name).is_some_and(|value| !self.is_spy(value)) && is_kept(name)
        });
        edits.extend(overridden.map(|(_, span)| (*span, String::new())));
        if let Some(children) = args
            .get("children")
            .filter(|_| !spread.has_children && after.iter().all(|(name, _)| name != "children"))
        {
            let (content, end) = (layout::children(&self.children(children)), spread.opening.end);
            edits.push(
                match module
                    .slice(spread.opening)
                    .strip_suffix("/>")
                    .filter(|_| spread.self_closing)
                {
                    Some(open) => {
                        let start = spread.opening.start + open.trim_end_matches(' ').len() as u32;
                        let start = if open.trim_end_matches(' ').ends_with('\n') {
                            end - 2
                        } else {
                            start
                        };
                        let tag = self.cut(scope, spread.tag, Vec::new());
                        (Span::new(start, end), format!(">{content}</{tag}>"))
                    }
                    None => (Span::empty(end), content),
                },
            );
        }
        edits
    }

    fn attributes(&mut self, args: &Entries<'a>, is_kept: impl Fn(&str) -> bool) -> Vec<String> {
        let mut attributes = args
            .unread
            .iter()
            .map(|spread| format!("{{...{}}}", self.value(*spread)))
            .collect_vec();
        for (name, value) in args.known.iter().filter(|(name, _)| is_kept(name)) {
            attributes.extend(self.attribute(name, *value));
        }
        attributes
    }

    fn attribute(&mut self, name: &str, value: Value<'a>) -> Option<String> {
        if self.is_left_out(name, value) {
            return None;
        }
        let is_name = name.starts_with(|it: char| !it.is_numeric() && it != '-')
            && name.chars().all(|it| it.is_alphanumeric() || "_$-".contains(it));
        Some(match &self.simplest(value).expr.kind {
            _ if !is_name => {
                format!("{{...{{ {}: {} }}}}", crate::api::print::key(name), self.value(value))
            }
            ExprKind::Bool(true) => name.to_owned(),
            ExprKind::Str(text) if !text.contains(['"', '\n', '&']) => format!("{name}=\"{text}\""),
            _ => format!("{name}={{{}}}", self.value(value)),
        })
    }

    /// An arg that is `undefined`, or a spy on a prop that is not required.
    pub(super) fn is_left_out(&self, name: &str, value: Value<'a>) -> bool {
        value.code() == "undefined"
            || (self.is_spy(value)
                && !self.subject.required.iter().any(|required| required == name))
    }

    fn children(&mut self, value: Value<'a>) -> String {
        match &self.simplest(value).expr.kind {
            ExprKind::Str(text)
                if text.trim() == text && !text.contains(['{', '}', '<', '>', '\n', '&']) =>
            {
                text.to_string()
            }
            ExprKind::Jsx => {
                let code = self.value(value);
                let inside_fragment =
                    code.strip_prefix("<>").and_then(|rest| rest.strip_suffix("</>"));
                inside_fragment.map(layout::dedent).unwrap_or(code)
            }
            _ => format!("{{{}}}", self.value(value)),
        }
    }
}
