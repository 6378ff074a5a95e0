//! A story file's component, with its API, parts and snippets.

mod parts;

use std::sync::Arc;

use itertools::Itertools;
use storybook_catalog::{
    Api, Component, Prop, Story,
    text::{fold, title_leaf},
};

use super::{
    arg_types,
    csf::{Csf, CsfStory},
};
use crate::{
    api::{Target, add_doc, add_text},
    eval::{Evaluator, Space, Symbol, Value},
    imports::{self, Line},
    snippet::{self, Markup, Subject},
    syntax::jsdoc::JsDoc,
    workspace::{FileId, Origin},
};

pub(crate) use parts::MAX_PARTS;

/// A declaration by its file and name, or an element by its tag.
pub(crate) type Identity = (Option<FileId>, String);

pub(crate) struct Documented {
    pub component: Arc<Component>,
    /// Those of its parts that are listed only because the stories use them.
    pub companions: Vec<String>,
    /// The declaration that the file names as its component.
    pub identity: Option<Identity>,
    /// What `argTypes` says, for a component whose own API cannot be read.
    pub arg_types: Vec<Prop>,
}

/// A component as the story file names it.
#[derive(Clone)]
struct Named<'a> {
    path: Vec<&'a str>,
    target: Target<'a>,
}

pub(crate) fn document<'a>(
    evaluator: &Evaluator<'a>,
    csf: &Csf<'a>,
    shown: &[&CsfStory<'a>],
    markup: Option<Markup>,
) -> Documented {
    let reader = Reader { evaluator, csf };
    let declared = csf.meta.get("component");
    let selector = declared.and_then(|it| evaluator.string(it)).unwrap_or_default();
    let named = match declared {
        Some(_) if !selector.is_empty() => None,
        Some(value) => Some(reader.named(value)),
        None => reader.named_by_title(),
    };
    let arg_types = arg_types::read(evaluator, csf);
    let described = arg_types
        .iter()
        .filter(|it| !it.description.is_empty())
        .map(|it| it.name.as_str())
        .collect_vec();
    let mut subject = reader.subject(named.as_ref(), selector, markup);
    let mut component = match &named {
        Some(named) => reader.describe(named, &subject, &described),
        None => Component { name: subject.selector.clone(), ..Component::default() },
    };
    let companions = match markup {
        None | Some(Markup::Vue) => reader.add_parts(&mut component, named.as_ref(), &subject),
        Some(Markup::Angular | Markup::Html) => Vec::new(),
    };
    if named.as_ref().is_some_and(|named| named.path.len() == 1) {
        use_exported_name(&mut component, &mut subject);
    }
    if markup == Some(Markup::Angular) {
        subject.selector = named
            .as_ref()
            .and_then(|named| angular_selector(named.target.symbol))
            .unwrap_or_default();
    }
    let identity = named.as_ref().filter(|_| declared.is_some()).and_then(|it| reader.identity(it));
    let is_element = named.is_none() && subject.selector.contains('-');
    let identity = identity.or(is_element.then(|| (None, subject.selector.clone())));
    if is_element {
        component.import = reader.element_import(&subject.selector).unwrap_or_default();
    }
    if component.name.is_empty() {
        // `Radio Group` is likely a component's name, and `Getting started` is not.
        let words = title_leaf(&csf.title).split_whitespace().collect_vec();
        let is_name = words.iter().all(|word| word.starts_with(char::is_uppercase));
        component.name = words.join(if is_name { "" } else { " " });
    }
    reader.add_meta(&mut component, &arg_types);
    subject.name.clone_from(&component.name);
    let required = component.api.props.iter().filter(|prop| prop.required);
    subject.required = required.map(|prop| prop.name.clone()).collect();
    component.stories = shown.iter().map(|story| reader.story(story, &subject)).collect();
    Documented { component: component.into(), companions, identity, arg_types }
}

/// For a story file that imports its component under another name, because it declares that name
/// itself. Its snippets then bring their own import.
fn use_exported_name(component: &mut Component, subject: &mut Subject) {
    let is_renamed = |line: &mut Line| {
        line.name.as_ref().is_some_and(|it| it.starts_with(char::is_uppercase) && *it != line.local)
    };
    let Some(line) = subject.import.take_if(is_renamed) else { return };
    component.name = line.name.clone().unwrap_or_default();
    if component.import == imports::render([&line]) {
        component.import = imports::render([&Line { local: component.name.clone(), ..line }]);
    }
}

struct Reader<'r, 'a> {
    evaluator: &'r Evaluator<'a>,
    csf: &'r Csf<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn named(&self, value: Value<'a>) -> Named<'a> {
        self.evaluator.begin(self.csf.module);
        // A cast in a story file is there to please Storybook's types, not to describe the component.
        let value = value.at(value.expr.uncast());
        let path = value
            .expr
            .path()
            .filter(|_| value.scope.module.id == self.csf.module.id)
            .unwrap_or_default();
        Named { path, target: Target::of_value(self.evaluator, value) }
    }

    /// The imported component that a file without `component` is titled after.
    fn named_by_title(&self) -> Option<Named<'a>> {
        let module = self.csf.module;
        let stem = module.path.file_name()?.to_str()?.split('.').next()?;
        [fold(title_leaf(&self.csf.title)), fold(stem)].into_iter().find_map(|wanted| {
            let (name, _) = module.block.imports().find(|(name, import)| {
                let is_it =
                    |name: &str| name.starts_with(char::is_uppercase) && fold(name) == wanted;
                !import.type_only && (is_it(name) || import.name.as_deref().is_some_and(is_it))
            })?;
            let symbol = self.evaluator.lookup(self.evaluator.top(module), name, Space::Value);
            Some(Named { path: vec![name], target: Target::of(symbol) })
        })
    }

    fn subject(
        &self,
        named: Option<&Named<'a>>,
        selector: String,
        markup: Option<Markup>,
    ) -> Subject<'a> {
        let (file, component) = (self.csf.module, self.csf.meta.get("component"));
        let (mut import, mut alias) = (named.and_then(|named| self.import(named)), None);
        // Consumers know it by its exported name, whatever the story file calls it.
        if let (Some(line), Some(named)) = (&mut import, named)
            && let Some(exported) =
                line.name.clone().filter(|it| it.starts_with(char::is_uppercase))
            && file.block.named(&exported).is_empty()
        {
            (alias, line.local) = (Some(named.path[0]), exported);
        }
        let (name, required) = Default::default();
        Subject { file, component, name, selector, import, alias, required, markup }
    }

    fn identity(&self, named: &Named<'a>) -> Option<Identity> {
        let (root, members) = named.path.split_first()?;
        let top = self.evaluator.top(self.csf.module);
        let root = self.evaluator.lookup(top, root, Space::Value).declared()?;
        Some((Some(root.scope.module.id), [root.name()].iter().chain(members).join(".")))
    }

    fn import(&self, named: &Named<'a>) -> Option<Line> {
        let (module, local) = (self.csf.module, named.path.first()?);
        Some(imports::for_consumer(self.evaluator, module, module.block.import(local)?, local))
    }

    /// The import that defines an element: of its class, or of an entry point for its effect.
    fn element_import(&self, tag: &str) -> Option<String> {
        let (evaluator, module) = (self.evaluator, self.csf.module);
        let for_effect =
            module.bare_imports.iter().filter(|it| !it.ends_with("ss")).filter_map(|specifier| {
                let file = evaluator
                    .link(module, specifier)
                    .filter(|file| file.origin == Origin::Project)?;
                let package =
                    evaluator.workspace.package_of(&file.path).filter(|it| it.is_importable())?;
                let is_entry = |subpath: &String| {
                    evaluator.entry(file, subpath).is_some_and(|entry| entry.id == file.id)
                };
                let subpath = package.subpaths_for(&file.path).into_iter().find(is_entry)?;
                Some(format!("import \"{}{}\";", package.name, &subpath[1..]))
            });
        Some(for_effect.collect_vec().join("\n")).filter(|lines| !lines.is_empty()).or_else(|| {
            let class = module.block.decls.iter().find(|decl| fold(&decl.name) == fold(tag))?;
            let symbol = evaluator.lookup(evaluator.top(module), &class.name, Space::Value);
            Some(imports::render(
                &self.import(&Named { path: vec![&class.name], target: Target::of(symbol) }),
            ))
        })
    }

    fn describe(&self, named: &Named<'a>, subject: &Subject<'a>, described: &[&str]) -> Component {
        let root =
            named.path.first().map(|root| subject.renamed(self.csf.module, root).unwrap_or(root));
        let is_subject =
            subject.import.as_ref().is_some_and(|line| Some(line.local.as_str()) == root);
        let import = if is_subject { subject.import.clone() } else { self.import(named) };
        let mut component = named.target.describe(self.evaluator, self.csf.module, described);
        component.name = root.into_iter().chain(named.path.iter().skip(1).copied()).join(".");
        if component.import.is_empty() {
            component.import = imports::render(&import);
        }
        // Elements and Angular components are described by their manifests.
        if subject.markup.is_some_and(|markup| markup != Markup::Vue) {
            component.api = Api::default();
        }
        component
    }

    /// Adds what the story file says about the component.
    fn add_meta(&self, component: &mut Component, arg_types: &[Prop]) {
        let Csf { id, title, module, meta, doc, .. } = self.csf;
        (component.id, component.title) = (id.clone(), title.clone());
        component.story_path = self.evaluator.workspace.display(&module.path);
        add_doc(component, JsDoc::parse(doc));
        add_text(
            &mut component.description,
            &self.description(meta.get("parameters"), "component"),
        );
        for prop in &mut component.api.props {
            if let Some(arg_type) = arg_types.iter().find(|it| it.name == prop.name) {
                add_text(&mut prop.description, &arg_type.description);
            }
        }
    }

    fn description(&self, parameters: Option<Value<'a>>, of: &str) -> String {
        let value =
            parameters.and_then(|it| self.evaluator.get_path(it, &["docs", "description", of]));
        snippet::dedent(&value.and_then(|it| self.evaluator.string(it)).unwrap_or_default())
    }

    fn story(&self, story: &CsfStory<'a>, subject: &Subject<'a>) -> Story {
        self.evaluator.begin(self.csf.module);
        let mut doc = JsDoc::parse(story.doc);
        add_text(
            &mut doc.description,
            &self.description(story.annotations.get("parameters"), "story"),
        );
        let mut documented = Story {
            id: story.id.clone(),
            name: story.name.clone(),
            summary: doc.take(&["summary"]).unwrap_or_default(),
            deprecated: doc.take(&["deprecated"]),
            description: doc.description,
            ..Story::default()
        };
        match snippet::write(self.evaluator, subject, story.export, story.render, &story.args) {
            Ok(snippet) => {
                (documented.imports, documented.snippet) = (snippet.imports, snippet.code)
            }
            Err(reason) => documented.error = reason,
        }
        documented
    }
}

/// The element in the `selector` of the decorator above a class.
fn angular_selector(symbol: Symbol) -> Option<String> {
    let declared = symbol.declared()?;
    let module = declared.scope.module;
    let before = &module.text[..declared.decls[0].span.end as usize];
    let after = before.rsplit_once("@Component")?.1.split_once("selector")?.1;
    let selector = after.split(['\'', '"', '`']).nth(1)?;
    Some(selector.split([',', '[']).next()?.trim().to_owned()).filter(|element| !element.is_empty())
}
