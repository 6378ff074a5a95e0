//! How an agent names a story: by its id, or by its file and export.

use itertools::Itertools;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use storybook_catalog::{
    Catalog, EntryKind, IndexEntry, ids,
    render::problems,
    text::{nearest, one_line, path_segments, shorten},
};

const SUGGESTIONS: usize = 5;

// The doc comments of the fields are what agents read, so there are few.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Selector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) story_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) absolute_story_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) export_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub(crate) explicit_story_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) props: Option<Map<String, Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) globals: Option<Map<String, Value>>,
}

/// The schema of a [`Selector`] for a tool that takes no overrides.
pub(crate) fn without_overrides(generator: &mut SchemaGenerator) -> Schema {
    let mut selector = Selector::json_schema(generator);
    if let Some(Value::Object(fields)) = selector.get_mut("properties") {
        fields.retain(|name, _| name != "props" && name != "globals");
    }
    json_schema!({"type": "array", "items": selector})
}

impl Selector {
    pub(crate) fn id(id: String) -> Self {
        Self { story_id: Some(id), ..Self::default() }
    }

    /// The entry that it names, or why there is none and what is nearest.
    pub(crate) fn resolve<'a>(&self, catalog: &'a Catalog) -> Result<&'a IndexEntry, String> {
        let found = match (
            self.story_id.as_deref().filter(|id| !id.is_empty()),
            &self.absolute_story_path,
            &self.export_name,
        ) {
            (Some(id), ..) => by_id(catalog, id.trim()),
            (None, Some(path), Some(export)) => self.by_export(catalog, path, export),
            _ => {
                return Err(
                    "Name a story by `storyId`, or by `absoluteStoryPath` and `exportName`."
                        .to_owned(),
                );
            }
        };
        found.map_err(|miss| {
            format!("{}\n{}", one_line(&miss), problems(&catalog.diagnostics)).trim_end().to_owned()
        })
    }

    fn by_export<'a>(
        &self,
        catalog: &'a Catalog,
        path: &str,
        export: &str,
    ) -> Result<&'a IndexEntry, String> {
        let stories = stories_in_file(catalog, path)?;
        let default_name = ids::story_name_from_export(export);
        let id_end = format!("--{}", ids::sanitize(&default_name));
        let signs: [&dyn Fn(&IndexEntry) -> bool; 4] = [
            &|story| story.export_name == export,
            &|story| story.id.ends_with(&id_end),
            &|story| Some(&story.name) == self.explicit_story_name.as_ref(),
            &|story| story.name == default_name,
        ];
        signs.iter().find_map(|sign| stories.iter().copied().find(|story| sign(story))).ok_or_else(
            || {
                let known = stories.iter().map(|story| &story.id).join(", ");
                format!(
                    "{} exports no story {:?}. Its stories: {}",
                    stories[0].import_path,
                    shorten(export, 100),
                    shorten(&known, 600)
                )
            },
        )
    }
}

fn by_id<'a>(catalog: &'a Catalog, id: &str) -> Result<&'a IndexEntry, String> {
    catalog.index_entry(id).or_else(|| catalog.index_entry(&id.to_lowercase())).ok_or_else(|| {
        let (component, name) = id.split_once("--").unwrap_or((id, ""));
        let owners = catalog.suggest(component);
        let owner = catalog
            .component(component)
            .map(|component| &*component.id)
            .or(owners.first().map(|entry| entry.id()))
            .or(Some(component));
        let siblings = catalog
            .index
            .iter()
            .filter(|entry| entry.kind == EntryKind::Story && Some(entry.component_id()) == owner);
        let near = nearest(name, siblings.clone(), |entry| &entry.name, SUGGESTIONS)
            .into_iter()
            .chain(siblings);
        let near = near
            .chain(nearest(id, &catalog.index, |entry| &entry.id, SUGGESTIONS))
            .map(|entry| &entry.id)
            .unique()
            .take(SUGGESTIONS)
            .join(", ");
        let hint = if near.is_empty() {
            "A component's documentation lists its story ids.".to_owned()
        } else {
            format!("Closest: {near}")
        };
        format!("Story not found: {:?}. {hint}", shorten(id, 200))
    })
}

/// The stories of the file that `path` names. The index has paths relative to wherever Storybook
/// ran, so the file is the one whose path shares its whole tail with `path`. Never empty.
fn stories_in_file<'a>(catalog: &'a Catalog, path: &str) -> Result<Vec<&'a IndexEntry>, String> {
    let tail =
        |path| path_segments(path).into_iter().skip_while(|segment| *segment == "..").collect_vec();
    let wanted = tail(path);
    let stories = || catalog.index.iter().filter(|entry| entry.kind == EntryKind::Story);
    let files = stories().map(|story| &*story.import_path).unique().collect_vec();
    let shared = |file: &&'a str| {
        let file = tail(file);
        let shared = file.len().min(wanted.len());
        (shared > 0 && (wanted.ends_with(&file) || file.ends_with(&wanted)))
            .then_some((shared, file.len() == wanted.len()))
    };
    match files.iter().filter(|file| shared(file).is_some()).max_set_by_key(|file| shared(file))[..]
    {
        [file] => Ok(stories().filter(|story| story.import_path == *file).collect()),
        [] => {
            let name = |path| tail(path).pop().unwrap_or_default();
            let near = nearest(name(path), &files, |file| name(file), 3).into_iter().join(", ");
            let hint = if near.is_empty() {
                "Check the `stories` globs in .storybook/main.".to_owned()
            } else {
                format!("Closest: {near}")
            };
            Err(format!("No stories are indexed for {:?}. {hint}", shorten(path, 300)))
        }
        ref several => Err(format!(
            "{:?} could be {}. Give more of the path.",
            shorten(path, 300),
            several.iter().take(SUGGESTIONS).join(" or ")
        )),
    }
}
