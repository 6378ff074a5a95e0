//! Storybook's components and docs manifests, v0 (inline) and v1 (`$ref`).

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    Files, JsonFile,
    docgen::{ReactDocgen, VueDocgen},
    refs::Resolver,
};
use crate::{
    Component, Contents, Diagnostic, Doc, DocTag, Story, ids,
    jsdoc::{split_tags, take_tag},
    text::{one_line, shorten},
    write::{ComponentExtras, PLAIN_ERROR, StoryExtras},
};

/// A component's row, and what its `docgen` and `stories` references point at.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a component object")]
struct Row<'a> {
    id: Option<String>,
    name: Option<String>,
    path: Option<String>,
    description: Option<String>,
    summary: Option<String>,
    import: Option<String>,
    js_doc_tags: Option<Tags>,
    error: Option<Value>,
    api_description: Option<String>,
    renderer: Option<String>,
    react_docgen: Option<ReactDocgen>,
    react_docgen_typescript: Option<ReactDocgen>,
    react_component_meta: Option<ReactDocgen>,
    vue_component_meta: Option<VueDocgen>,
    docgen: Option<Reference>,
    #[serde(borrow)]
    stories: Option<&'a RawValue>,
    subcomponents: Option<&'a RawValue>,
    docs: Option<&'a RawValue>,
    storybook_mcp: Option<ComponentExtras>,
}

#[derive(Deserialize)]
struct Reference {
    #[serde(rename = "$ref")]
    target: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a story object")]
struct StoryRow {
    id: Option<String>,
    name: Option<String>,
    description: Option<String>,
    summary: Option<String>,
    snippet: Option<String>,
    js_doc_tags: Option<Tags>,
    error: Option<Value>,
    storybook_mcp: Option<StoryExtras>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a docs object")]
struct DocRow {
    id: Option<String>,
    name: Option<String>,
    title: Option<String>,
    path: Option<String>,
    summary: Option<String>,
    content: Option<String>,
    error: Option<Value>,
    mdx: Option<Reference>,
}

/// Tags by name: a list of texts, or from one engine a single text.
pub(super) type Tags = IndexMap<String, Value>;

pub(super) fn read_components<'a>(
    files: &'a Files,
    file: JsonFile<'a>,
    components: &'a RawValue,
    contents: &mut Contents,
) -> Result<(), Diagnostic> {
    let mut reader = Reader::new(files, contents);
    // One at a time, since a parsed row is many times the size of the component that it gives.
    for (key, row) in file.raw_members(components, &reader.contents.diagnostics)? {
        let Some(row) = file.entry(&key, row, &mut reader.contents.diagnostics) else { continue };
        let component = reader.component(file, key, row, true);
        reader.contents.components.push(Arc::new(component));
    }
    Ok(())
}

pub(super) fn read_docs<'a>(
    files: &'a Files,
    file: JsonFile<'a>,
    docs: &'a RawValue,
    contents: &mut Contents,
) -> Result<(), Diagnostic> {
    let docs = Reader::new(files, contents).docs(file, docs)?;
    contents.docs.extend(docs.into_iter().map(Arc::new));
    Ok(())
}

struct Reader<'a, 'c> {
    resolver: Resolver<'a>,
    contents: &'c mut Contents,
    depth: usize,
}

impl<'a, 'c> Reader<'a, 'c> {
    fn new(files: &'a Files, contents: &'c mut Contents) -> Self {
        Self { resolver: Resolver::new(files), contents, depth: 0 }
    }

    fn component(
        &mut self,
        file: JsonFile<'a>,
        key: String,
        mut row: Row<'a>,
        is_top: bool,
    ) -> Component {
        let known_problems = self.contents.diagnostics.len();
        let id = if is_top { row.id.take().unwrap_or_else(|| key.clone()) } else { String::new() };
        let mut parts_file = file;
        if let Some(reference) = row.docgen.take().filter(|_| is_top)
            && let Some((docgen_file, Some(docgen))) =
                self.follow::<Option<Row<'a>>>(file, &reference)
        {
            parts_file = docgen_file;
            row = row.over(docgen);
        }
        let stories = self.stories(file, &id, &mut row);
        let docs = row.docs.map(|docs| self.docs(file, docs));
        let docs = self.or_report(docs.transpose()).flatten().unwrap_or_default();
        let subcomponents =
            row.subcomponents.map(|parts| self.parts(parts_file, parts)).unwrap_or_default();
        if self.contents.framework.is_empty() {
            self.contents.framework = row.framework();
        }
        let mut component =
            Component { id, stories, docs, subcomponents, ..row.into_component(key, is_top) };
        if let Some(problem) = self.contents.diagnostics.get(known_problems) {
            component.error = format!("{} {problem}", component.error).trim().to_owned();
        }
        component
    }

    fn parts(&mut self, file: JsonFile<'a>, parts: &'a RawValue) -> Vec<Component> {
        const MAX_DEPTH: usize = 8;
        if self.depth == MAX_DEPTH {
            let message = format!("subcomponents nested deeper than {MAX_DEPTH} are left out.");
            self.contents.diagnostics.push(Diagnostic::new(file.path, message));
            return Vec::new();
        }
        let rows = file.members(parts, &mut self.contents.diagnostics);
        let rows = self.or_report(rows).unwrap_or_default();
        self.depth += 1;
        let parts =
            rows.into_iter().map(|(key, row)| self.component(file, key, row, false)).collect();
        self.depth -= 1;
        parts
    }

    fn stories(&mut self, mut file: JsonFile<'a>, id: &str, row: &mut Row<'a>) -> Vec<Story> {
        let is_list = |raw: &RawValue| raw.get().starts_with('[');
        let reference = row
            .stories
            .filter(|raw| !is_list(raw))
            .and_then(|raw| serde_json::from_str::<Reference>(raw.get()).ok());
        if let Some(reference) = reference {
            let Some((stories_file, Some(docs))) = self.follow::<Option<Row<'a>>>(file, &reference)
            else {
                return Vec::new();
            };
            file = stories_file;
            row.import = docs.import.or(row.import.take());
            row.path = row.path.take().or(docs.path);
            row.stories = docs.stories;
        }
        let diagnostics = &mut self.contents.diagnostics;
        let rows: Result<Vec<StoryRow>, _> = match row.stories {
            None => return Vec::new(),
            Some(raw) if is_list(raw) => file.items(raw, diagnostics),
            Some(raw) => file
                .members(raw, diagnostics)
                .map(|rows| rows.into_iter().map(|(_, row)| row).collect()),
        };
        self.or_report(rows).unwrap_or_default().into_iter().map(|row| row.into_story(id)).collect()
    }

    fn docs(&mut self, file: JsonFile<'a>, docs: &'a RawValue) -> Result<Vec<Doc>, Diagnostic> {
        let rows: Vec<(String, DocRow)> = file.members(docs, &mut self.contents.diagnostics)?;
        Ok(rows.into_iter().map(|(key, row)| self.doc(file, key, row)).collect())
    }

    fn doc(&mut self, file: JsonFile<'a>, key: String, row: DocRow) -> Doc {
        let mut error = error_text(row.error);
        let known = &self.contents.diagnostics;
        let page = match row.mdx.map(|it| self.resolver.follow(file, &it.target, known)) {
            None => DocRow::default(),
            Some(Ok((_, page))) => page,
            Some(Err(problem)) => {
                error = problem.to_string();
                self.contents.diagnostics.push(problem);
                DocRow::default()
            }
        };
        Doc {
            id: row.id.unwrap_or(key),
            name: row.name.or(page.name).unwrap_or_default(),
            title: row.title.or(page.title).unwrap_or_default(),
            path: row.path.or(page.path).unwrap_or_default(),
            summary: row.summary.or(page.summary).unwrap_or_default(),
            content: row.content.or(page.content).unwrap_or_default(),
            error: if error.is_empty() { error_text(page.error) } else { error },
        }
    }

    fn follow<T: Deserialize<'a>>(
        &mut self,
        from: JsonFile<'a>,
        reference: &Reference,
    ) -> Option<(JsonFile<'a>, T)> {
        let target = self.resolver.follow(from, &reference.target, &self.contents.diagnostics);
        self.or_report(target)
    }

    fn or_report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.contents.diagnostics.push(problem)).ok()
    }
}

impl<'a> Row<'a> {
    /// This manifest row laid over the docgen payload that it refers to.
    fn over(self, docgen: Self) -> Self {
        Self {
            name: self.name.or(docgen.name),
            description: self.description.or(docgen.description),
            summary: self.summary.or(docgen.summary),
            error: self.error.or(docgen.error),
            import: self.import.or(docgen.import),
            stories: self.stories,
            docs: self.docs,
            ..docgen
        }
    }

    fn framework(&self) -> String {
        let is_react = self.react_docgen.is_some()
            || self.react_docgen_typescript.is_some()
            || self.react_component_meta.is_some();
        let renderer = self.renderer.as_deref().or(is_react.then_some("react"));
        renderer.map(|renderer| format!("@storybook/{renderer}")).unwrap_or_default()
    }

    fn into_component(self, key: String, is_top: bool) -> Component {
        let mut tags = tag_list(self.js_doc_tags);
        let mut component = Component {
            name: self.name.unwrap_or(key),
            description: self.description.unwrap_or_default(),
            summary: self.summary.unwrap_or_default(),
            import: self.import.unwrap_or_default(),
            deprecated: take_tag(&mut tags, &["deprecated"]),
            error: error_text(self.error),
            ..Component::default()
        };
        if let Some(ComponentExtras { title, story_path, source_path, tags, curation, api }) =
            self.storybook_mcp
        {
            return Component { title, story_path, source_path, tags, curation, api, ..component };
        }
        *(if is_top { &mut component.story_path } else { &mut component.source_path }) =
            self.path.unwrap_or_default();
        // `component: Table<User>` makes Storybook name the entry with its type arguments.
        if let Some((name, _)) = component
            .name
            .split_once('<')
            .filter(|(name, _)| !name.is_empty() && component.name.ends_with('>'))
        {
            component.name = name.to_owned();
        }

        let react = [self.react_docgen, self.react_docgen_typescript, self.react_component_meta];
        if let Some(mut docgen) = react.into_iter().flatten().next() {
            let (prose, comment_tags) = split_tags(&docgen.description.take().unwrap_or_default());
            let more = tag_list(docgen.tags.take()).into_iter().chain(comment_tags);
            let new =
                more.filter(|tag| !tags.iter().any(|known| known.name == tag.name)).collect_vec();
            tags.extend(new);
            if component.description.is_empty() {
                component.description = prose;
            }
            component.source_path = docgen.file_path.take().unwrap_or(component.source_path);
            component.api = docgen.into_api();
        } else if let Some(docgen) = self.vue_component_meta {
            component.api = docgen.into_api();
        }
        component.api.markdown = self.api_description.unwrap_or_default();

        component.deprecated = component.deprecated.or(take_tag(&mut tags, &["deprecated"]));
        let summary = take_tag(&mut tags, &["summary"]);
        if component.summary.is_empty() {
            component.summary = summary.unwrap_or_default();
        }
        take_tag(&mut tags, &["import", "ignore", "desc", "description", "describe"]);
        Component { tags, ..component }
    }
}

impl StoryRow {
    fn into_story(self, component_id: &str) -> Story {
        let name = self.name.unwrap_or_default();
        let imports = self.storybook_mcp.unwrap_or_default().imports;
        let mut snippet = self.snippet.unwrap_or_default();
        if !imports.is_empty()
            && let Some(rest) = snippet.strip_prefix(&format!("{imports}\n\n"))
        {
            snippet = rest.to_owned();
        }
        Story {
            id: self.id.unwrap_or_else(|| {
                ids::story_id(component_id, &ids::story_name_from_export(&name))
            }),
            name,
            description: self.description.unwrap_or_default(),
            summary: self.summary.unwrap_or_default(),
            imports,
            snippet,
            deprecated: take_tag(&mut tag_list(self.js_doc_tags), &["deprecated"]),
            error: error_text(self.error),
        }
    }
}

pub(super) fn tag_list(tags: Option<Tags>) -> Vec<DocTag> {
    let mut list = Vec::new();
    for (name, value) in tags.into_iter().flatten() {
        let texts = match value {
            Value::Array(texts) if !texts.is_empty() => texts,
            single => vec![single],
        };
        list.extend(texts.iter().map(|text| DocTag {
            name: name.clone(),
            text: text.as_str().unwrap_or_default().to_owned(),
        }));
    }
    list
}

/// Storybook's messages go on with a code frame and the whole story file; the cause comes first.
fn error_text(error: Option<Value>) -> String {
    let Some(error) = error else { return String::new() };
    let message = error["message"].as_str().or(error.as_str()).unwrap_or_default();
    let name = error["name"].as_str().unwrap_or("Error");
    if name == PLAIN_ERROR {
        return message.to_owned();
    }
    let is_frame = |line: &str| {
        line.trim_start_matches(['>', ' '])
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .trim_start()
            .starts_with('|')
    };
    let cause =
        message.lines().skip_while(|line| line.trim().is_empty() || line.starts_with("File: "));
    let cause =
        one_line(&cause.take_while(|line| !line.trim().is_empty() && !is_frame(line)).join(" "));
    let text = match name {
        _ if cause.is_empty() => name.to_owned(),
        "Error" => cause,
        _ => format!("{name}: {cause}"),
    };
    shorten(text.trim(), 300).into_owned()
}
