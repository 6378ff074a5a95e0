//! Code that renders a story and can be pasted into an application.

mod excerpt;
mod layout;
mod script;
mod template;

use itertools::Itertools;

use crate::{
    eval::{Entries, Evaluator, Signature, Value},
    imports::{self, Line},
    syntax::{self, ExprKind},
    workspace::Module,
};
use excerpt::Excerpt;
pub(crate) use layout::dedent;

/// The template language of a framework that does not use JSX.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    Vue,
    Angular,
    Html,
}

impl Markup {
    pub(crate) fn of(framework: &str) -> Option<Self> {
        let kinds = [
            ("vue", Self::Vue),
            ("nuxt", Self::Vue),
            ("angular", Self::Angular),
            ("web-components", Self::Html),
            ("/html", Self::Html),
        ];
        kinds.into_iter().find(|(name, _)| framework.contains(name)).map(|(_, markup)| markup)
    }
}

/// The component that a story file is about.
pub(crate) struct Subject<'a> {
    pub file: &'a Module,
    pub component: Option<Value<'a>>,
    pub name: String,
    /// Its tag in markup, where that is not its name.
    pub selector: String,
    pub import: Option<Line>,
    /// The story file's name for it, if snippets use the exported name in place of that.
    pub alias: Option<&'a str>,
    pub required: Vec<String>,
    pub markup: Option<Markup>,
}

impl Subject<'_> {
    /// What snippets call a name of `module`, if that is something else.
    pub(crate) fn renamed(&self, module: &Module, name: &str) -> Option<&str> {
        self.import
            .as_ref()
            .filter(|_| module.id == self.file.id && self.alias == Some(name))
            .map(|line| line.local.as_str())
    }
}

/// How a story renders.
#[derive(Clone, Copy)]
pub(crate) enum Render<'a> {
    /// Its component with its args.
    Plain,
    Function(Signature<'a>),
    /// Something that is not written as a function.
    Other(Value<'a>),
}

pub(crate) struct Snippet {
    pub imports: String,
    pub code: String,
}

/// The snippet of the story exported as `name`, or why there is none.
pub(crate) fn write<'a>(
    evaluator: &Evaluator<'a>,
    subject: &Subject<'a>,
    name: &str,
    render: Render<'a>,
    args: &Entries<'a>,
) -> Result<Snippet, String> {
    let mut excerpt = Excerpt::new(evaluator, subject);
    // The `template(args)` of web component helpers renders the element with its args.
    let render = match render {
        Render::Function(it)
            if subject.markup == Some(Markup::Html)
                && !subject.selector.is_empty()
                && is_helper_template(it) =>
        {
            Render::Plain
        }
        other => other,
    };
    let (code, is_script) = match (render, subject.markup) {
        (Render::Function(render), markup) => {
            let body = render.function.body.as_ref().ok_or("its render function has no body")?;
            let result = body.result.as_ref().map(|expr| Value { expr, scope: render.scope });
            match markup
                .zip(result)
                .and_then(|(markup, result)| excerpt.template(render, result, args, markup))
            {
                Some(template) => (template, false),
                // Angular renders the component itself when it is given only props.
                None if markup == Some(Markup::Angular) => {
                    (excerpt.markup_element(&subject.selector, args, Markup::Angular), false)
                }
                None => (excerpt.render(&function_name(name), render, body, args), true),
            }
        }
        (Render::Other(value), None)
            if value.expr.path().is_some_and(|path| path[0].starts_with(char::is_uppercase)) =>
        {
            let tag = excerpt.value(value);
            (excerpt.element(&tag, args), true)
        }
        (Render::Other(value), _) => {
            return Err(value.needs_running());
        }
        (Render::Plain, markup) => {
            let component =
                subject.component.ok_or("it has neither a component nor a render function")?;
            let component = component.at(component.expr.uncast());
            let tag = match (&component.expr.kind, component.expr.path()) {
                _ if !subject.selector.is_empty() => subject.selector.clone(),
                (ExprKind::Str(tag), _) => tag.to_string(),
                (_, Some(_)) => excerpt.cut(component.scope, component.expr.span, Vec::new()),
                (_, None) => excerpt.declare("Component", component),
            };
            match markup {
                Some(markup) => (excerpt.markup_element(&tag, args, markup), false),
                None => (excerpt.element(&tag, args), true),
            }
        }
    };
    let code = excerpt.take_declarations().into_iter().chain([code]).join("\n\n");
    if excerpt.is_exhausted() || (is_script && !syntax::parses(&code)) {
        return Err("its code cannot be separated from its file".to_owned());
    }
    Ok(Snippet { imports: imports::render(&excerpt.imports), code })
}

/// Hooks may only be called in a function whose name is capitalised.
fn function_name(export: &str) -> String {
    let name: String = export.chars().filter(|it| it.is_alphanumeric()).collect();
    if name.starts_with(char::is_uppercase) { name } else { format!("Example{name}") }
}

fn is_helper_template(render: Signature) -> bool {
    let result = render.function.body.as_ref().and_then(|body| body.result.as_ref());
    result.and_then(|result| result.call_of(&["template"])).is_some_and(|call| call.args.len() == 1)
}
