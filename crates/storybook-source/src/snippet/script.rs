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
        Binding, Body, ExprKind, Function, Pattern, PatternField, literal,
        mentions::{Container, Mention, Role, Spread},
    },
    workspace::Module,
};

/// An arg that is used more than once is declared, not repeated, if it is longer than this.
const MAX_REPEATED: u32 = 40;

/// A render function's args, put where it uses them.
struct Inlined {
    edits: Vec<Edit>,
    /// Declarations for the uses that could not be replaced.
    constants: Vec<String>,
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

    fn inline(
        &mut self,
        Signature { function, scope }: Signature<'a>,
        span: Span,
        args: &Entries<'a>,
    ) -> Inlined {
        let mut inlined = Inlined { edits: Vec::new(), constants: Vec::new() };
        let mentions = mentions_in(scope.module, span);
        let mut rest = args.clone();
        let whole = match function.params.first().map(|param| &param.pattern) {
            Some(Pattern::Name(binding)) => Some(binding),
            Some(Pattern::Object { fields, rest: others }) => {
                for PatternField { key, binding, default } in fields {
                    let default = default.as_ref().map(|expr| Value { expr, scope });
                    let value = rest.known.shift_remove(key.as_str()).or(default);
                    if let Some(binding) = binding {
                        self.inline_one(binding, value, mentions, scope.module, &mut inlined);
                    }
                }
                others.as_ref()
            }
            _ => None,
        };
        if let Some(binding) = whole {
            self.inline_object(binding, &rest, mentions, scope, &mut inlined);
        }
        inlined.constants.extend(context_declarations(function, span, scope.module));
        inlined
    }

    /// An arg that the function takes apart from the others.
    fn inline_one(
        &mut self,
        binding: &Binding,
        value: Option<Value<'a>>,
        mentions: &[Mention],
        module: &Module,
        inlined: &mut Inlined,
    ) {
        let uses = mentions.iter().filter(|it| it.binding == binding.span).collect_vec();
        let is_short =
            value.is_none_or(|it| uses.len() == 1 || it.expr.span.size() <= MAX_REPEATED);
        let stands_alone = |it: &&Mention| it.container.is_some() && matches!(it.role, Role::Plain);
        if is_short && uses.iter().all(stands_alone) {
            inlined.edits.extend(uses.iter().map(|it| self.replace(it, it.span, value, module)));
        } else if !uses.is_empty() {
            let code = value.map_or("undefined".to_owned(), |value| self.value(value));
            inlined.constants.push(format!("const {} = {code};", binding.name));
        }
    }

    /// The args that the function holds under one name.
    fn inline_object(
        &mut self,
        binding: &Binding,
        args: &Entries<'a>,
        mentions: &[Mention],
        scope: Scope<'a>,
        inlined: &mut Inlined,
    ) {
        let module = scope.module;
        let uses = mentions.iter().filter(|it| it.binding == binding.span);
        // Args that are assigned to stay an object, so that every use sees the same.
        let is_held = uses.clone().any(|it| {
            matches!(it.role, Role::Plain) && module.text[it.span.end as usize..].starts_with('.')
        });
        let mut others = Vec::new();
        for mention in uses {
            match &mention.role {
                _ if is_held => others.push(mention),
                Role::Spread(spread) => inlined.edits.extend(self.spread(spread, args, scope)),
                Role::Member(key, span)
                    if args.unread.is_empty()
                        && (mention.container.is_some() || args.get(key).is_some()) =>
                {
                    inlined.edits.push(self.replace(mention, *span, args.get(key), module));
                }
                _ => others.push(mention),
            }
        }
        // The file may have a variable of that name as well.
        let suffix = if module.block.named(&binding.name).is_empty() { "" } else { "OfStory" };
        let name = format!("{}{suffix}", binding.name);
        if !others.is_empty() {
            inlined.constants.push(format!("const {name} = {};", self.object(args)));
        }
        inlined.edits.extend(others.iter().map(|it| in_place(it, &binding.name, name.clone())));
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
                format!("{{...{{ {}: {} }}}}", literal::key(name), self.value(value))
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

/// Declares what the code in `span` takes from a render function's second parameter.
fn context_declarations(function: &Function, span: Span, module: &Module) -> Vec<String> {
    let Some(context) = function.params.get(1) else { return Vec::new() };
    let context = Span::new(context.span.start, function.span.end);
    let uses = mentions_in(module, span).iter().filter(|it| context.contains_inclusive(it.binding));
    let names = uses.map(|it| module.slice(it.span)).unique();
    names
        .map(|name| format!("declare const {name}: any; // From Storybook's story context."))
        .collect()
}
