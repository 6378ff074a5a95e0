//! A component in the toolset's terms: slug, category, variants and examples.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};
use storybook_catalog::{
    Catalog, Component, Entry, Inherited, Literal, Lookup, Prop, Story, render,
    text::{capitalized, first_sentence, fold, nearest, one_line, shorten, words},
};

use crate::{Call, Loaded, REPLY_BUDGET, Reply, Source, ToolError, ToolResult, docs::find};

/// What JSON may take of a reply, which leaves room for notes.
pub(super) const JSON_BUDGET: usize = REPLY_BUDGET - 1500;
const DESCRIPTION_BYTES: usize = 260;
const STORIES_NAMED: usize = 60;

/// A component, or a part of one, with where it is from.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) source: &'a Source,
    pub(super) catalog: &'a Catalog,
    /// The entry that has the stories and notes.
    pub(super) owner: &'a Component,
    /// The owner, or the subcomponent that was asked for.
    pub(super) component: &'a Component,
}

/// A component's line in a list.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row<'a> {
    name: &'a str,
    slug: String,
    category: String,
    description: String,
    variant_props: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) example_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deprecated: Option<String>,
}

pub(super) fn reply(value: &impl Serialize) -> ToolResult {
    Ok(Reply::json(serde_json::to_string(value)?))
}

/// Adds a sentence to the reply's `note`.
pub(super) fn add_note(reply: &mut Value, note: &str) {
    if !note.is_empty() {
        reply["note"] =
            format!("{} {note}", reply["note"].as_str().unwrap_or_default()).trim().into();
    }
}

/// Every component of every source.
pub(super) fn all<'a>(sources: &'a [Loaded<'a>]) -> impl Iterator<Item = View<'a>> + Clone {
    sources.iter().flat_map(|loaded| {
        loaded.catalog.components.iter().map(move |component| View::of(loaded, component))
    })
}

/// `@acme/ui@1.2.0`, or as much of that as is known.
pub(super) fn library_label(loaded: &Loaded<'_>) -> String {
    [package_name(loaded), &loaded.catalog.library.version]
        .into_iter()
        .filter(|part| !part.is_empty())
        .join("@")
}

pub(super) fn package_name<'a>(loaded: &'a Loaded<'_>) -> &'a str {
    let imported = || {
        let specifiers =
            loaded.catalog.components.iter().filter_map(|it| it.import.split(['"', '\'']).nth(1));
        let packages = specifiers
            .filter(|it| !it.starts_with(['.', '#', '~']) && !it.starts_with("@/"))
            .map(|it| {
                it.match_indices('/')
                    .nth(usize::from(it.starts_with('@')))
                    .map_or(it, |(at, _)| &it[..at])
            });
        packages
            .counts()
            .into_iter()
            .max_by_key(|&(name, count)| (count, name))
            .map(|(name, _)| name)
    };
    Some(&*loaded.catalog.library.name)
        .filter(|name| !name.is_empty())
        .or_else(imported)
        .unwrap_or(&loaded.source.title)
}

/// The values that a prop offers, when it is a choice among literals.
fn choices(prop: &Prop) -> Option<Vec<String>> {
    let literals =
        if prop.type_text.contains('|') { prop.accepts().literals } else { return None };
    let is_flag = literals.iter().all(|literal| matches!(literal, Literal::Boolean(_)));
    let text = |literal| match literal {
        Literal::String(text) => text,
        other => other.to_string(),
    };
    (literals.len() > 1 && !is_flag).then(|| literals.into_iter().map(text).unique().collect())
}

/// `...HTMLButtonAttributes`, as this toolset's format names a group of inherited props.
fn spread_name(group: &Inherited) -> String {
    let is_named_so = group.from.starts_with("HTML") && !group.from.starts_with("HTMLAttributes");
    match group.element.as_deref().filter(|_| !is_named_so) {
        Some(element) => format!("...HTML{}Attributes", capitalized(element)),
        None => format!("...{}", group.from),
    }
}

impl<'a> View<'a> {
    pub(super) fn of(loaded: &'a Loaded<'a>, component: &'a Component) -> Self {
        Self { source: loaded.source, catalog: &loaded.catalog, owner: component, component }
    }

    /// The component or subcomponent of this name, slug or id.
    pub(super) fn find(
        name: &str,
        sources: &'a [Loaded<'a>],
        call: &Call,
    ) -> Result<Self, ToolError> {
        let (loaded, Entry::Component(owner)) = find::entry(name, sources, call)? else {
            let tool = call.tool_name("get-documentation");
            return Err(ToolError::new(format!(
                "{:?} is a docs page, not a component. Read it with {tool}.",
                shorten(name, 100)
            )));
        };
        let name = fold(name);
        let part = owner
            .subcomponents
            .iter()
            .find(|part| fold(&part.name) == name && fold(&owner.name) != name);
        Ok(Self { component: part.unwrap_or(owner), ..Self::of(loaded, owner) })
    }

    /// The name in kebab-case, or the id where another component has that name too.
    pub(super) fn slug(&self) -> String {
        let slug = words(&self.component.name).join("-").to_lowercase();
        match self.catalog.lookup(&slug) {
            Lookup::Found(found) if found.id() == self.owner.id => slug,
            _ => self.owner.id.clone(),
        }
    }

    /// The group that its title puts it in, unless the team named one.
    pub(super) fn category(&self) -> String {
        match &*self.owner.curation.category {
            "" => {
                let is_group = |group: &&str| fold(group) != fold(&self.owner.name);
                self.owner
                    .title
                    .rsplit('/')
                    .skip(1)
                    .find(is_group)
                    .unwrap_or("uncategorized")
                    .trim()
                    .to_lowercase()
            }
            named => named.to_owned(),
        }
    }

    pub(super) fn row(&self) -> Row<'a> {
        let Component { name, description, summary, api, deprecated, .. } = self.component;
        let description = if summary.is_empty() { description } else { summary };
        Row {
            name,
            slug: self.slug(),
            category: self.category(),
            description: if description.len() <= DESCRIPTION_BYTES {
                one_line(description)
            } else {
                first_sentence(description, DESCRIPTION_BYTES)
            },
            variant_props: api
                .props
                .iter()
                .filter(|prop| choices(prop).is_some())
                .map(|prop| &*prop.name)
                .collect(),
            example_count: None,
            deprecated: deprecated
                .as_deref()
                .map(|advice| first_sentence(advice, DESCRIPTION_BYTES)),
        }
    }

    /// The fields that every description of a component starts with.
    pub(super) fn head(&self) -> Value {
        let Component { name, description, summary, deprecated, import, subcomponents, .. } =
            self.component;
        let mut head = json!({
            "name": name,
            "slug": self.slug(),
            "description": if description.is_empty() { summary } else { description },
            "category": self.category(),
            "peerRequirements": self.owner.curation.peer_requirements,
        });
        if !import.is_empty() {
            head["import"] = json!(import);
        }
        if let Some(advice) = deprecated {
            head["deprecated"] = json!(advice);
        }
        if !subcomponents.is_empty() {
            head["subcomponents"] = subcomponents.iter().map(|part| &*part.name).collect();
        }
        head
    }

    pub(super) fn props(&self) -> Value {
        let api = &self.component.api;
        let own = api.props.iter().map(|prop| {
            let mut value =
                json!({"name": prop.name, "type": prop.type_text, "required": prop.required});
            let texts = [("default", &prop.default), ("description", &prop.description)];
            let texts = texts.into_iter().filter(|(_, text)| !text.is_empty());
            for (key, text) in
                texts.chain(prop.deprecated.iter().map(|advice| ("deprecated", advice)))
            {
                value[key] = json!(text);
            }
            value
        });
        let spread =
            |group| json!({"name": spread_name(group), "type": "spreads", "required": false});
        let spreads = api.inherited.iter().map(spread);
        own.chain(spreads).collect()
    }

    /// Why the list of props is not all there is to know. Empty when it is.
    pub(super) fn props_caveat(&self) -> String {
        let Component { api, error, .. } = self.component;
        match (api.incomplete.is_empty(), api.is_empty() && !api.exhaustive) {
            (false, _) => format!("Props incomplete: {}.", api.incomplete.join("; ")),
            (true, true) => {
                format!("Its props are unknown; go by the examples. {error}").trim().to_owned()
            }
            (true, false) => String::new(),
        }
    }

    pub(super) fn variants(&self) -> Value {
        let variants = self.component.api.props.iter().filter_map(|prop| {
            let values = choices(prop)?;
            let default = prop.default.trim_matches(['"', '\'', '`']);
            Some(match values.iter().any(|value| value == default) {
                true => json!({"prop": prop.name, "values": values, "default": default}),
                false => json!({"prop": prop.name, "values": values}),
            })
        });
        variants.collect()
    }

    /// The stories that have code.
    pub(super) fn examples(&self) -> impl Iterator<Item = &'a Story> + Clone + use<'a> {
        self.owner.stories.iter().filter(|story| !story.snippet.is_empty())
    }

    /// The story's export.
    pub(super) fn key(&self, story: &Story) -> String {
        let export = self.catalog.index_entry(&story.id).map(|entry| &entry.export_name);
        export
            .filter(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| story.name.replace(' ', ""))
    }

    pub(super) fn keys(&self, stories: impl Iterator<Item = &'a Story>) -> Vec<String> {
        stories.map(|story| self.key(story)).collect()
    }

    /// `props_key` is the field for the props that it sets.
    pub(super) fn example(&self, story: &Story, props_key: &str) -> Value {
        let mut example =
            json!({"name": self.key(story), "storyId": story.id, "jsx": story.snippet});
        if !story.imports.is_empty() {
            example["imports"] = json!(story.imports);
        }
        if let Some(props) = self.owner.curation.example_props.get(&story.id) {
            example[props_key] = props.clone();
        }
        example
    }

    /// The story that `variant` names: exactly, else by a prop's value, else by part of its name.
    pub(super) fn choose(
        &self,
        variant: Option<&str>,
        stories: impl Iterator<Item = &'a Story> + Clone,
    ) -> Result<&'a Story, ToolError> {
        let name = &self.owner.name;
        let first = stories.clone().min_by_key(|story| story.deprecated.is_some());
        let first = first.ok_or_else(|| {
            ToolError::new(format!(
                "{name} has no examples. {}",
                render::problems(&self.catalog.diagnostics)
            ))
        })?;
        let Some(variant) = variant.map(str::trim).filter(|variant| !variant.is_empty()) else {
            return Ok(first);
        };
        let (folded, attribute) = (fold(variant), format!("=\"{}\"", variant.to_lowercase()));
        let sets_it = |story: &Story| {
            let props = self.owner.curation.example_props.get(&story.id).and_then(Value::as_object);
            props
                .into_iter()
                .flatten()
                .any(|(_, value)| value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(variant)))
                || story.snippet.to_lowercase().contains(&attribute)
        };
        let signs: [&dyn Fn(&Story) -> bool; 4] = [
            &|story| {
                story.id == variant
                    || [&self.key(story), &story.name].iter().any(|own| fold(own) == folded)
            },
            &|story| words(&story.name).any(|word| fold(word) == folded),
            &sets_it,
            &|story| !folded.is_empty() && fold(&story.name).contains(&folded),
        ];
        signs.iter().find_map(|sign| stories.clone().find(|story| sign(story))).ok_or_else(|| {
            let keys = self.keys(stories);
            let near = nearest(variant, &keys, |key| *key, 1)
                .pop()
                .map(|key| format!(" Did you mean {key}?"));
            let keys = keys.iter().take(STORIES_NAMED).join(", ");
            ToolError::new(format!(
                "No story of {name} matches {:?}.{} It has: {keys}.",
                shorten(variant, 100),
                near.unwrap_or_default()
            ))
        })
    }
}
