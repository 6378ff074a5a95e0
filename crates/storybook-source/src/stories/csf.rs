//! A story file's meta and stories, in any version of Component Story Format.

use fancy_regex::Regex;
use itertools::Itertools;
use storybook_catalog::ids::{sanitize, story_id, story_name_from_export};

use crate::{
    eval::{Entries, Evaluator, Space, Symbol, Value},
    snippet::Render,
    syntax::{DeclKind, ExportTarget, Expr, ExprKind},
    workspace::Module,
};

pub(crate) struct Csf<'a> {
    pub module: &'a Module,
    pub meta: Entries<'a>,
    /// The JSDoc comment above the meta.
    pub doc: &'a str,
    pub title: String,
    /// What the ids of its stories start with.
    pub id: String,
    pub tags: Vec<String>,
    pub stories: Vec<CsfStory<'a>>,
}

pub(crate) struct CsfStory<'a> {
    pub export: &'a str,
    pub id: String,
    pub name: String,
    pub tags: Vec<String>,
    pub doc: &'a str,
    pub offset: u32,
    pub annotations: Entries<'a>,
    pub args: Entries<'a>,
    pub render: Render<'a>,
    /// Each `Story.test(name, ...)`: its id, name and tags.
    pub tests: Vec<(String, String, Vec<String>)>,
}

impl<'a> Csf<'a> {
    /// `make_title` gives the full title from the one that the file sets, if it sets one.
    pub(crate) fn read(
        evaluator: &Evaluator<'a>,
        module: &'a Module,
        make_title: impl Fn(Option<&str>) -> String,
    ) -> Result<Self, String> {
        let scope = evaluator.top(module);
        let is_meta =
            |init: &Expr| init.call_of(&["meta"]).is_some_and(|call| call.receiver().is_some());
        let factory = module.block.decls.iter().find(
            |it| matches!(&it.kind, DeclKind::Variable { init: Some(init), .. } if is_meta(init)),
        );
        let symbol = factory.map(|decl| evaluator.lookup(scope, &decl.name, Space::Value));
        let symbol = symbol
            .or_else(|| evaluator.export(module, "default", Space::Value))
            .ok_or("it has no default export, so it is not a story file")?;
        let meta = evaluator.entries_of(symbol);
        let title = meta
            .get("title")
            .map(|title| evaluator.string(title).ok_or("its title is not a plain string"))
            .transpose()?;
        let title = make_title(title.as_deref().filter(|title| !title.is_empty()));
        let id = sanitize(
            &meta.get("id").and_then(|id| evaluator.string(id)).unwrap_or_else(|| title.clone()),
        );
        if id.is_empty() {
            return Err(format!("its title `{title}` has no letters or digits"));
        }
        let mut tags = evaluator.strings(meta.get("tags"));
        tags.extend(meta.get("play").map(|_| "play-fn".to_owned()));
        let mut csf =
            Self { module, doc: doc_of(symbol), meta, title, id, tags, stories: Vec::new() };

        let filter =
            |key| csf.meta.get(key).map(|filter| Filter::read(evaluator, filter)).transpose();
        let (include, exclude) = (filter("includeStories")?, filter("excludeStories")?);
        for (name, export) in &module.block.exports {
            let is_special = export.type_only
                || ["default", "__namedExportsOrder", "__esModule"].contains(&name.as_str());
            if is_special
                || include.as_ref().is_some_and(|it| !it.matches(name))
                || exclude.as_ref().is_some_and(|it| it.matches(name))
            {
                continue;
            }
            let Some(symbol) = evaluator.export(module, name, Space::Value) else { continue };
            let is_own = symbol.declared().is_some_and(|it| it.scope.module.id == module.id)
                && matches!(export.target, ExportTarget::Local(_));
            let is_story = match evaluator.value_of(symbol) {
                _ if !is_own => true,
                Some(value) => {
                    factory.is_none() || value.expr.call_of(&["story", "extend"]).is_some()
                }
                None => factory.is_none() && evaluator.function_of(symbol).is_some(),
            };
            if is_story {
                csf.stories.push(csf.story(evaluator, name, symbol, is_own, export.span.start));
            }
        }
        let order = evaluator.strings(
            evaluator
                .export(module, "__namedExportsOrder", Space::Value)
                .and_then(|it| evaluator.value_of(it)),
        );
        csf.stories.sort_by_key(|story| order.iter().position(|name| name == story.export));
        Ok(csf)
    }

    fn story(
        &self,
        evaluator: &Evaluator<'a>,
        export: &'a str,
        symbol: Symbol<'a>,
        is_own: bool,
        offset: u32,
    ) -> CsfStory<'a> {
        let annotations = evaluator.entries_of(symbol);
        let value = evaluator.value_of(symbol);
        let layers = value.map(|value| extended(evaluator, value)).unwrap_or_default();
        // Storybook's index sees only what is written in the story itself, not what it spreads.
        let written = |key: &str| {
            let own = symbol.declared().filter(|_| is_own)?;
            annotations.get(key).filter(|it| {
                it.scope.module.id == self.module.id
                    && own.decls.iter().any(|decl| decl.span.contains_inclusive(it.expr.span))
            })
        };
        let inherited =
            |key: &'static str| layers.iter().filter_map(move |layer| evaluator.get(*layer, key));
        let from_export = story_name_from_export(export);
        let is_assigned = |key: &str| {
            symbol.declared().is_some_and(|it| {
                it.decls.iter().any(
                    |decl| matches!(&decl.kind, DeclKind::Assigned { key: own, .. } if own == key),
                )
            })
        };
        let name = written("storyName")
            .filter(|_| is_assigned("storyName"))
            .or(written("name").filter(|_| !is_assigned("name")))
            .and_then(|name| name.expr.as_str());
        let id = written("parameters").and_then(|it| evaluator.string(evaluator.get(it, "__id")?));
        let id = id.unwrap_or_else(|| story_id(&self.id, &from_export));
        let mut tags = inherited("tags")
            .chain(written("tags"))
            .flat_map(|tags| evaluator.strings(Some(tags)))
            .collect_vec();
        tags.extend(inherited("play").chain(written("play")).next().map(|_| "play-fn".to_owned()));

        let args = self.args(evaluator, inherited("args"), &annotations);
        CsfStory {
            export,
            name: name.map_or(from_export, str::to_owned),
            tests: self.tests(evaluator, export, &id),
            render: self.render(evaluator, symbol, &annotations),
            doc: doc_of(symbol),
            id,
            tags,
            offset,
            annotations,
            args,
        }
    }

    /// The meta's, those of the stories that it extends, then its own, through any `mapping`.
    fn args(
        &self,
        evaluator: &Evaluator<'a>,
        inherited: impl Iterator<Item = Value<'a>>,
        annotations: &Entries<'a>,
    ) -> Entries<'a> {
        let layers =
            self.meta.get("args").into_iter().chain(inherited).chain(annotations.get("args"));
        let mut args = Entries::default();
        layers.for_each(|layer| args.extend(evaluator.entries(layer)));
        for (name, value) in &mut args.known {
            let mapped = [annotations, &self.meta].into_iter().find_map(|owner| {
                let mapping = evaluator.get_path(owner.get("argTypes")?, &[name, "mapping"])?;
                let key = evaluator.string(*value).unwrap_or_else(|| value.code().to_owned());
                evaluator.get(mapping, &key)
            });
            *value = mapped.unwrap_or(*value);
        }
        args
    }

    fn render(
        &self,
        evaluator: &Evaluator<'a>,
        symbol: Symbol<'a>,
        annotations: &Entries<'a>,
    ) -> Render<'a> {
        let function = |value: Value<'a>| {
            let factory = value.expr.call_of(&["story"]).and_then(|call| call.args.first());
            evaluator.function(factory.map_or(value, |given| value.at(given)))
        };
        let declared = |value| function(value).map_or(Render::Other(value), Render::Function);
        let own = evaluator.function_of(symbol).or_else(|| function(evaluator.value_of(symbol)?));
        let is_unread =
            annotations.known.is_empty().then(|| annotations.unread.first().copied()).flatten();
        match (annotations.get("render"), own, is_unread) {
            (Some(render), ..) => declared(render),
            (None, Some(own), _) => Render::Function(own),
            (None, None, Some(unread)) => Render::Other(unread),
            (None, None, None) => self.meta.get("render").map_or(Render::Plain, declared),
        }
    }

    fn tests(
        &self,
        evaluator: &Evaluator<'a>,
        export: &str,
        story: &str,
    ) -> Vec<(String, String, Vec<String>)> {
        let calls = self.module.block.effects.iter().filter_map(|effect| effect.call_of(&["test"]));
        let own = calls.filter(|call| {
            call.args.len() >= 2 && call.receiver().and_then(Expr::last_name) == Some(export)
        });
        own.filter_map(|call| {
            let name = call.args[0].as_str()?;
            let options = Value { expr: &call.args[1], scope: evaluator.top(self.module) };
            Some((
                format!("{story}:{}", sanitize(name)),
                name.to_owned(),
                evaluator.strings(evaluator.get(options, "tags")),
            ))
        })
        .collect()
    }
}

/// The stories that `Base.extend(...)` builds on, the first of them first.
fn extended<'a>(evaluator: &Evaluator<'a>, story: Value<'a>) -> Vec<Value<'a>> {
    const MAX_BASES: usize = 32;
    let base = |story: &Value<'a>| {
        Some(evaluator.fold(story.at(story.expr.call_of(&["extend"])?.receiver()?)))
    };
    let mut bases = std::iter::successors(base(&story), base).take(MAX_BASES).collect_vec();
    bases.reverse();
    bases
}

fn doc_of(symbol: Symbol<'_>) -> &str {
    let Some(declared) = symbol.declared() else { return "" };
    let own = declared
        .decls
        .iter()
        .find(|decl| matches!(decl.kind, DeclKind::Variable { .. } | DeclKind::Function(_)));
    own.map_or("", |decl| declared.scope.module.slice(decl.doc))
}

/// `includeStories` or `excludeStories`.
enum Filter {
    Names(Vec<String>),
    Pattern(Regex),
}

impl Filter {
    fn read<'a>(evaluator: &Evaluator<'a>, filter: Value<'a>) -> Result<Self, String> {
        let filter = evaluator.fold(filter);
        let pattern =
            match (&filter.expr.kind, filter.code().get(1..).and_then(|it| it.rsplit_once('/'))) {
                (ExprKind::Array(_), _) => return Ok(Self::Names(evaluator.strings(Some(filter)))),
                (ExprKind::Regex, Some((pattern, flags))) => {
                    Some(format!("{}{pattern}", if flags.contains('i') { "(?i)" } else { "" }))
                }
                _ => evaluator.string(filter),
            };
        let regex = pattern.and_then(|pattern| Regex::new(&pattern).ok());
        regex
            .map(Self::Pattern)
            .ok_or_else(|| format!("`{}` is neither a list of names nor a pattern", filter.code()))
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Self::Names(names) => names.iter().any(|own| own == name),
            Self::Pattern(regex) => regex.is_match(name).unwrap_or(false),
        }
    }
}
