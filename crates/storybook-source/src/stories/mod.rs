//! From Storybook's configuration to its index and components.

mod aliases;
mod arg_types;
pub(crate) mod assemble;
mod component;
pub(crate) mod config;
mod csf;
mod page;

use itertools::Itertools;
use storybook_catalog::{Diagnostic, Doc, EntryKind, IndexEntry, ids::story_id};

use crate::{
    eval::{Evaluator, with_evaluator},
    workspace::{FileId, Module, Trail, Workspace},
};
use component::Documented;
pub(crate) use component::MAX_PARTS;
use config::Config;
use csf::Csf;
use page::Page;

/// A file that `stories` matches.
#[derive(Clone, PartialEq)]
pub(crate) struct Match {
    pub file: FileId,
    /// Its path below the specifier's directory.
    pub path: String,
    pub title_prefix: String,
    /// Its whole title, when it is known from an index and not from a specifier.
    pub indexed_title: Option<String>,
}

impl Match {
    /// Storybook's rule: the given title, or else one made from the path, behind the prefix.
    fn title(&self, given: Option<&str>) -> String {
        if let Some(given) =
            self.indexed_title.as_deref().or(given.filter(|_| self.title_prefix.is_empty()))
        {
            return given.to_owned();
        }
        let mut parts = self
            .title_prefix
            .split('/')
            .chain(given.unwrap_or(&self.path).split('/'))
            .filter(|it| !it.is_empty())
            .collect_vec();
        if given.is_none()
            && let Some(file) = parts.pop()
        {
            let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
            let is_marker =
                |word: &str| ["story", "stories"].iter().any(|it| it.eq_ignore_ascii_case(word));
            let name = stem
                .rsplit_once('.')
                .filter(|(_, last)| is_marker(last))
                .map_or(stem, |(name, _)| name);
            match parts.last_mut() {
                Some(folder) if folder.to_lowercase() == name.to_lowercase() => *folder = name,
                Some(_) if is_marker(stem) || name.eq_ignore_ascii_case("index") => {}
                _ => parts.push(name),
            }
        }
        parts.join("/")
    }
}

/// What one matched file gives, and what that was computed from.
pub(crate) struct Reading {
    pub source: Match,
    pub trail: Trail,
    pub content: Result<Content, Diagnostic>,
}

pub(crate) enum Content {
    Stories(StoryFile),
    Page(PageFile),
}

pub(crate) struct StoryFile {
    pub id: String,
    pub title: String,
    /// The project's and the meta's, not yet combined.
    pub tags: Vec<String>,
    pub entries: Vec<IndexEntry>,
    /// Each story's id and one-based line.
    pub lines: Vec<(String, u32)>,
    /// `None` when none of its stories is to be documented.
    pub documented: Option<Documented>,
}

pub(crate) struct PageFile {
    page: Page,
    of: Option<FileId>,
    imports: Vec<FileId>,
    doc: Doc,
}

impl Reading {
    pub(crate) fn of(workspace: &Workspace, config: &Config, source: Match) -> Self {
        let (content, trail) = with_evaluator(workspace, |evaluator| {
            let module = evaluator.module(source.file);
            let content = match workspace.diagnostic(module) {
                Some(problem) => return Err(problem),
                None if module.has_extension(&["mdx"]) => {
                    read_page(evaluator, module).map(Content::Page)
                }
                None if module.has_extension(&["svelte", "vue", "md", "json"]) => {
                    Err("only an addon can index this kind of file, and addons are not run"
                        .to_owned())
                }
                None => read_stories(evaluator, module, config, &source).map(Content::Stories),
            };
            content.map_err(|message| Diagnostic::new(workspace.display(&module.path), message))
        });
        Self { source, trail, content }
    }

    pub(crate) fn stories(&self) -> Option<&StoryFile> {
        if let Ok(Content::Stories(file)) = &self.content { Some(file) } else { None }
    }
}

fn read_page<'a>(evaluator: &Evaluator<'a>, module: &'a Module) -> Result<PageFile, String> {
    let page = Page::read(module)?;
    let link = |specifier: &String| evaluator.link_id(module, specifier);
    let of = page
        .of
        .as_ref()
        .map(|of| link(of).ok_or(format!("`{of}`, which `<Meta of>` names, cannot be found")))
        .transpose()?;
    let path = evaluator.workspace.display(&module.path);
    let doc =
        Doc { path, summary: page.summary.clone(), content: module.text.clone(), ..Doc::default() };
    Ok(PageFile {
        imports: page.imports.iter().filter(|it| it.starts_with('.')).filter_map(link).collect(),
        of,
        doc,
        page,
    })
}

fn read_stories<'a>(
    evaluator: &Evaluator<'a>,
    module: &'a Module,
    config: &Config,
    source: &Match,
) -> Result<StoryFile, String> {
    let csf = Csf::read(evaluator, module, |given| source.title(given))?;
    let tags = [&config.tags[..], &csf.tags].concat();
    let base = IndexEntry {
        title: csf.title.clone(),
        import_path: evaluator.workspace.display(&module.path),
        ..IndexEntry::default()
    };
    let component_path = component_path(evaluator, &csf).unwrap_or_default();
    let (mut entries, mut shown) = (Vec::new(), Vec::new());
    for story in &csf.stories {
        let entry = IndexEntry {
            id: story.id.clone(),
            name: story.name.clone(),
            export_name: story.export.to_owned(),
            component_path: component_path.clone(),
            tags: combine_tags(tags.iter().chain(&story.tags)),
            ..base.clone()
        };
        shown.extend(entry.has_tag("manifest").then_some(story));
        let tests = story.tests.iter().map(|(id, name, own)| {
            let (before, after) = (["!autodocs".to_owned()], ["test-fn".to_owned()]);
            let tags = combine_tags(entry.tags.iter().chain(&before).chain(own).chain(&after));
            IndexEntry { id: id.clone(), name: name.clone(), tags, ..entry.clone() }
        });
        entries.extend([entry.clone()].into_iter().chain(tests));
    }
    if !entries.is_empty()
        && config.autodocs.unwrap_or_else(|| entries.iter().any(|entry| entry.has_tag("autodocs")))
    {
        let tags = combine_tags(tags.iter().chain(&["autodocs".to_owned()]));
        let name = config.docs_name.clone();
        entries.insert(
            0,
            IndexEntry { kind: EntryKind::Docs, id: story_id(&csf.id, &name), name, tags, ..base },
        );
    }
    let documented =
        (!shown.is_empty()).then(|| component::document(evaluator, &csf, &shown, config.markup()));
    let lines = csf
        .stories
        .iter()
        .map(|story| (story.id.clone(), module.position(story.offset).0))
        .collect();
    Ok(StoryFile { id: csf.id, title: csf.title, tags, entries, lines, documented })
}

/// The file that the story file imports its component from.
fn component_path<'a>(evaluator: &Evaluator<'a>, csf: &Csf<'a>) -> Option<String> {
    let [name] = csf.meta.get("component")?.expr.path()?[..] else { return None };
    let import = csf.module.block.import(name)?;
    let file = evaluator.link_id(csf.module, &import.specifier);
    Some(file.map_or_else(
        || import.specifier.to_string(),
        |file| evaluator.workspace.display(evaluator.workspace.path(file)),
    ))
}

/// Tags in order, where `!tag` takes an earlier `tag` away.
fn combine_tags<'t>(tags: impl IntoIterator<Item = &'t String>) -> Vec<String> {
    let mut combined: Vec<String> = Vec::new();
    for tag in tags {
        match tag.strip_prefix('!') {
            Some(removed) => combined.retain(|own| own != removed),
            None if combined.contains(tag) => {}
            None => combined.push(tag.clone()),
        }
    }
    combined
}
