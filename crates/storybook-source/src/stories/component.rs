//! A story file's component, with its API, parts and snippets.

use indexmap::IndexMap;
use itertools::Itertools;
use storybook_catalog::{
    Api, Component, Prop, Story,
    text::{fold, title_leaf},
};

use super::csf::{Csf, CsfStory};
use crate::{
    api::{Target, add_doc, add_text},
    eval::{Evaluator, Space, Symbol, Value},
    imports::{self, Line},
    snippet::{self, Markup, Subject},
    syntax::{DeclKind, ExprKind, jsdoc::JsDoc},
    workspace::{FileId, Origin},
};

const MAX_PARTS: usize = 32;

/// A declaration by its file and name, or an element by its tag.
pub(crate) type Identity = (Option<FileId>, String);

pub(crate) struct Documented {
    pub component: Component,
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
    let arg_types = reader.arg_types();
    let described = arg_types
        .iter()
        .filter(|it| !it.description.is_empty())
        .map(|it| it.name.as_str())
        .collect_vec();
    let mut subject = Subject {
        file: csf.module,
        component: declared,
        name: String::new(),
        selector,
        import: named.as_ref().and_then(|named| reader.import(named)),
        alias: None,
        required: Vec::new(),
        markup,
    };
    // Consumers know it by its exported name, whatever the story file calls it.
    if let (Some(line), Some(named)) = (&mut subject.import, &named)
        && let Some(exported) = line
            .name
            .clone()
            .filter(|name| name != "default" && name.starts_with(char::is_uppercase))
        && csf.module.block.named(&exported).is_empty()
    {
        (subject.alias, line.local) = (Some(named.path[0]), exported);
    }

    let mut component = match &named {
        Some(named) => reader.describe(named, &subject, &described),
        None => Component { name: subject.selector.clone(), ..Component::default() },
    };
    if let Some(named) = named.as_ref().filter(|_| markup.is_none_or(|it| it == Markup::Vue)) {
        let parts = reader.parts(named);
        let (described, rest) = parts.split_at(parts.len().min(MAX_PARTS));
        component.subcomponents =
            described.iter().map(|part| reader.describe(part, &subject, &[])).collect();
        if !rest.is_empty() {
            let text = rest.iter().map(|part| part.path.join(".")).join(", ");
            component.tags.push(storybook_catalog::DocTag {
                name: "More parts, not described".to_owned(),
                text,
            });
        }
    }
    if markup == Some(Markup::Angular) {
        subject.selector = named
            .as_ref()
            .and_then(|named| angular_selector(named.target.symbol))
            .unwrap_or_default();
    }
    let identity = named.as_ref().filter(|_| declared.is_some()).and_then(|named| {
        let root = evaluator
            .lookup(evaluator.top(csf.module), named.path.first()?, Space::Value)
            .declared()?;
        Some((Some(root.scope.module.id), [root.name()].iter().chain(&named.path[1..]).join(".")))
    });
    let is_element = named.is_none() && subject.selector.contains('-');
    let identity = identity.or(is_element.then(|| (None, subject.selector.clone())));
    if is_element {
        component.import = reader.element_import(&subject.selector).unwrap_or_default();
    }
    if component.name.is_empty() {
        component.name = title_leaf(&csf.title).split_whitespace().join("");
    }
    reader.add_meta(&mut component, &arg_types);
    subject.name.clone_from(&component.name);
    subject.required = component
        .api
        .props
        .iter()
        .filter(|prop| prop.required)
        .map(|prop| prop.name.clone())
        .collect();
    component.stories = shown.iter().map(|story| reader.story(story, &subject)).collect();
    Documented { component, identity, arg_types }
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
            let mut imported = module
                .block
                .decls
                .iter()
                .filter(|decl| matches!(&decl.kind, DeclKind::Import(it) if !it.type_only));
            let name = &imported
                .find(|decl| {
                    decl.name.starts_with(char::is_uppercase) && fold(&decl.name) == wanted
                })?
                .name;
            let symbol = self.evaluator.lookup(self.evaluator.top(module), name, Space::Value);
            Some(Named { path: vec![name], target: Target::of(symbol) })
        })
    }

    fn import(&self, named: &Named<'a>) -> Option<Line> {
        let local = named.path.first()?;
        self.csf.module.block.named(local).iter().find_map(|decl| match &decl.kind {
            DeclKind::Import(import) => {
                Some(imports::for_consumer(self.evaluator, self.csf.module, import, local))
            }
            _ => None,
        })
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

    /// `subcomponents`, the members of a compound, and components imported beside it that bear its name.
    fn parts(&self, whole: &Named<'a>) -> Vec<Named<'a>> {
        let (evaluator, module) = (self.evaluator, self.csf.module);
        let top = evaluator.top(module);
        let listed = self
            .csf
            .meta
            .get("subcomponents")
            .map(|it| evaluator.entries(it).known)
            .unwrap_or_default();
        let mut parts = listed
            .into_values()
            .map(|value| self.named(value))
            .filter(|it| !it.path.is_empty())
            .collect_vec();

        let owner = match whole.path[..] {
            [owner, "Root"] => Some((vec![owner], evaluator.lookup(top, owner, Space::Value))),
            [] => None,
            _ => Some((whole.path.clone(), whole.target.symbol)),
        };
        if let Some((path, owner)) = owner {
            let members = Target::of(owner).members(evaluator);
            parts.extend(
                members.map(|(name, target)| Named { path: [&path[..], &[name]].concat(), target }),
            );
        }
        if let ([name], Some(home)) =
            (&whole.path[..], imports::home(evaluator, whole.target.symbol))
        {
            let bears_name = |other: &str| {
                other.strip_prefix(name).is_some_and(|rest| rest.starts_with(char::is_uppercase))
            };
            for decl in module.block.decls.iter().filter(|decl| bears_name(&decl.name)) {
                let symbol = evaluator.lookup(top, &decl.name, Space::Value);
                if home.id != module.id
                    && imports::home(evaluator, symbol).is_some_and(|it| it.id == home.id)
                {
                    parts.push(Named { path: vec![&decl.name], target: Target::of(symbol) });
                }
            }
        }
        let distinct = parts
            .into_iter()
            .filter(|part| part.path != whole.path)
            .unique_by(|part| part.path.clone());
        distinct.filter(|part| part.target.is_component(evaluator, module)).collect()
    }

    /// Props as the `argTypes` of the meta and of its stories describe them.
    fn arg_types(&self) -> Vec<Prop> {
        let evaluator = self.evaluator;
        let mut props = IndexMap::<&str, Prop>::new();
        let owners = [&self.csf.meta]
            .into_iter()
            .chain(self.csf.stories.iter().map(|story| &story.annotations));
        for (name, arg_type) in owners
            .filter_map(|owner| owner.get("argTypes"))
            .flat_map(|it| evaluator.entries(it).known)
        {
            let fields = evaluator.entries(arg_type);
            let field = |path: &[&str]| evaluator.get_path(fields.get(path[0])?, &path[1..]);
            let text = |path: &[&str]| evaluator.string(field(path)?);
            if field(&["table", "disable"])
                .is_some_and(|it| matches!(it.expr.kind, ExprKind::Bool(true)))
            {
                continue;
            }
            let choices = evaluator
                .strings(field(&["options"]))
                .into_iter()
                .map(serde_json::Value::from)
                .join(" | ");
            let control =
                text(&["control"]).or_else(|| text(&["control", "type"])).and_then(|control| {
                    match control.as_str() {
                        "text" | "color" => Some("string".to_owned()),
                        "boolean" | "number" => Some(control),
                        _ => None,
                    }
                });
            let prop = props.entry(name).or_insert_with(|| Prop {
                name: name.to_owned(),
                type_text: Some(choices)
                    .filter(|it| !it.is_empty())
                    .or_else(|| text(&["table", "type", "summary"]))
                    .or(control)
                    .unwrap_or_default(),
                default: text(&["table", "defaultValue", "summary"]).unwrap_or_default(),
                ..Prop::default()
            });
            if prop.description.is_empty() {
                prop.description = text(&["description"]).unwrap_or_default().trim().to_owned();
            }
        }
        props.into_values().collect()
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
