//! A project's documentation, kept in step with its files.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, OnceLock},
};

use itertools::Itertools;
use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use storybook_catalog::{
    Component, Contents, Diagnostic, IndexEntry,
    read::{Files, STORY_INDEX, read_elements, read_storybook},
};

use crate::{
    ImportGraph, Location, StorySpecifier, StorybookRef,
    eval::{Space, with_evaluator},
    snippet::Markup,
    stories::{Match, Reading, assemble::assemble, config::Config},
    syntax::DeclKind,
    workspace::{FileId, Trail, Workspace, glob::Glob, is_installed},
};

/// Parsers recurse, so their threads get stacks that no file of a permitted size exhausts in
/// practice. Only the pages that are touched take memory.
pub(crate) static THREADS: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let builder = rayon::ThreadPoolBuilder::new()
        .stack_size(256 << 20)
        .thread_name(|index| format!("source-{index}"));
    builder.build().expect("threads can be started")
});

const BUILT_INDEX: &str = "storybook-static/index.json";

/// Where a name is declared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Declaration {
    /// The file: absolute, with links resolved.
    pub file: PathBuf,
    /// The name that it has there; `default` for an anonymous default export.
    pub name: String,
}

/// A Storybook project, read from its source.
pub struct Project {
    location: Location,
    given: Option<Vec<StorySpecifier>>,
    /// The files and titles in a running Storybook's index.
    indexed: Option<Vec<(String, String)>>,
    pub(crate) workspace: Workspace,
    pub(crate) config: Config,
    config_trail: Trail,
    readings: Vec<Reading>,
    problems: Vec<Diagnostic>,
    elements: Vec<Component>,
    element_files: Vec<PathBuf>,
    graph: OnceLock<Arc<ImportGraph>>,
    pub(crate) tokens: parking_lot::Mutex<Option<crate::tokens::KnownTokens>>,
}

impl Location {
    /// The Storybooks that it composes, without waiting for any story to be read.
    pub fn refs(&self) -> Vec<StorybookRef> {
        let read = || {
            with_evaluator(&Workspace::new(&self.root), |evaluator| {
                Config::read(evaluator, &self.config_dir)
            })
            .0
        };
        THREADS.install(read).refs
    }
}

impl Project {
    /// Reads a project. What cannot be read is in the diagnostics of its [`contents`](Self::contents).
    pub fn open(location: Location) -> Self {
        Self::load(location, None, None)
    }

    /// Reads a project with these `stories`, in place of those that its configuration lists.
    pub fn open_with_stories(location: Location, stories: Vec<StorySpecifier>) -> Self {
        Self::load(location, Some(stories), None)
    }

    fn load(
        location: Location,
        given: Option<Vec<StorySpecifier>>,
        indexed: Option<Vec<(String, String)>>,
    ) -> Self {
        THREADS.install(|| {
            let mut workspace = Workspace::new(&location.root);
            let (config, config_trail) = with_evaluator(&workspace, |evaluator| {
                Config::read(evaluator, &location.config_dir)
            });
            workspace.configure(config.aliases.clone(), config.tsconfig.clone());
            let mut project = Self {
                location,
                given,
                indexed,
                workspace,
                config,
                config_trail,
                readings: Vec::new(),
                problems: Vec::new(),
                elements: Vec::new(),
                element_files: Vec::new(),
                graph: OnceLock::new(),
                tokens: Default::default(),
            };
            let matches = project.find_files();
            project.read(matches, |_, _| false);
            project
        })
    }

    /// Where it is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Everything that is known about it.
    pub fn contents(&self) -> Contents {
        let mut contents = assemble(&self.readings, &self.config, self.elements.clone());
        let all = self
            .problems
            .iter()
            .cloned()
            .chain(contents.diagnostics)
            .chain(self.workspace.diagnostics().sorted_by(|a, b| a.file.cmp(&b.file)));
        contents.diagnostics = all.unique_by(ToString::to_string).collect();
        let file = contents.components.first().map_or("package.json", |it| &it.story_path);
        if let Some(package) = self.workspace.package_of(&self.location.root.join(file).clean()) {
            contents.library.name = package.name.clone();
            contents.library.version = package.json["version"].as_str().unwrap_or_default().into();
        }
        contents
    }

    /// Reads again whatever has changed on disk, and what depends on it. Says whether anything had.
    pub fn refresh(&mut self) -> bool {
        THREADS.install(|| {
            let changes = self.workspace.disk.changes();
            if changes.files.is_empty() && !changes.layout {
                return false;
            }
            let (edited, relinked) = self.workspace.apply(&changes);
            let is_reconfigured = (relinked || !self.config_trail.files.is_disjoint(&edited)) && {
                let (config, trail) = with_evaluator(&self.workspace, |evaluator| {
                    Config::read(evaluator, &self.location.config_dir)
                });
                self.config_trail = trail;
                config != self.config
            };
            if changes.settings || is_reconfigured {
                *self = Self::load(self.location.clone(), self.given.take(), self.indexed.take());
                return true;
            }
            self.graph.take();
            let is_rematched = changes.layout
                || changes
                    .files
                    .iter()
                    .any(|file| self.element_files.contains(file) || file.ends_with(BUILT_INDEX));
            let matches = if is_rematched {
                self.find_files()
            } else {
                self.readings.iter().map(|it| it.source.clone()).collect()
            };
            self.read(matches, |workspace, trail| {
                trail.files.is_disjoint(&edited) && (!relinked || workspace.still_leads(trail))
            });
            true
        })
    }

    /// The folders in which a change would matter to [`refresh`](Self::refresh).
    pub fn directories(&self) -> Vec<PathBuf> {
        self.workspace.disk.directories()
    }

    /// The import graph. It is the same `Arc` until a file changes.
    pub fn graph(&self) -> Arc<ImportGraph> {
        let build = || {
            // A story file that does not parse for the moment is still a story file.
            let files = self.readings.iter().map(|reading| reading.source.file);
            let stories = files
                .filter(|file| !self.workspace.module(*file).has_extension(&["mdx"]))
                .collect_vec();
            Arc::new(
                THREADS
                    .install(|| ImportGraph::build(&self.workspace, &stories, self.config.preview)),
            )
        };
        self.graph.get_or_init(build).clone()
    }

    /// A story's file, and the one-based line of its export.
    pub fn story_position(&self, story_id: &str) -> Option<(PathBuf, u32)> {
        self.readings.iter().find_map(|reading| {
            let (_, line) = reading.stories()?.lines.iter().find(|(id, _)| id == story_id)?;
            Some((self.workspace.path(reading.source.file).to_path_buf(), *line))
        })
    }

    /// Follows `import { name } from specifier` in the file `from`, which need not exist, through
    /// any barrels. The name of a default import is `default`.
    pub fn resolve_import(&self, from: &Path, specifier: &str, name: &str) -> Option<Declaration> {
        THREADS.install(|| {
            let file = self.workspace.resolve(&self.location.root.join(from), specifier)?;
            let (found, _) = with_evaluator(&self.workspace, |evaluator| {
                let symbol =
                    evaluator.export(evaluator.module(file), evaluator.text(name), Space::Value)?;
                let name = symbol.declared().map_or("*", |declared| declared.name()).to_owned();
                Some(Declaration {
                    file: crate::imports::home(evaluator, symbol)?.path.to_path_buf(),
                    name,
                })
            });
            found
        })
    }

    /// A path as the index and the components spell it: `./src/Button.tsx`.
    pub fn display_path(&self, path: &Path) -> String {
        self.workspace.display(path)
    }

    /// The file or folder at a path from the project's root, if it exists and is in its repository.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        dunce::canonicalize(self.location.root.join(path))
            .ok()
            .filter(|path| self.workspace.contains(path))
    }

    /// Whether part of `stories` needs running, so that some stories may be missing.
    pub fn needs_index(&self) -> bool {
        self.given.is_none() && !self.config.unread.is_empty()
    }

    /// Takes the story files that `stories` does not reveal from a running Storybook's index.
    /// Says whether that changed anything.
    pub fn use_index(&mut self, index: &[IndexEntry]) -> bool {
        let files = Some(files_of(index));
        let is_news = files != self.indexed;
        if is_news {
            self.indexed = files;
            self.graph.take();
            let matches = self.find_files();
            THREADS.install(|| self.read(matches, |_, _| true));
        }
        is_news
    }

    /// The files in the index of the running Storybook, or else of a built one.
    fn indexed_files(&mut self) -> Vec<Match> {
        let workspace = &self.workspace;
        let files = self.indexed.clone().unwrap_or_else(|| {
            let mut built = Files::default();
            built.insert(STORY_INDEX, workspace.disk.read(&self.location.root.join(BUILT_INDEX)).unwrap_or_default().into_bytes());
            let index = read_storybook(&built).map(|contents| contents.index);
            let advice = match index {
                Ok(_) => format!("so its files are those in {BUILT_INDEX}, and newer ones are missing"),
                Err(_) => "so its stories are missing. Give a running Storybook as --storybook-url, or build one into storybook-static".to_owned(),
            };
            let advised = |problem: &Diagnostic| Diagnostic { message: format!("{}, {advice}", problem.message), ..problem.clone() };
            self.problems.extend(self.config.unread.iter().map(advised));
            files_of(&index.unwrap_or_default())
        });
        let matches = files.into_iter().filter_map(|(path, title)| {
            let file = self.locate(&path).filter(|file| file.is_file())?;
            Some(Match {
                file: workspace.id(&file),
                path,
                title_prefix: String::new(),
                indexed_title: Some(title),
            })
        });
        matches.collect()
    }

    fn find_files(&mut self) -> Vec<Match> {
        let workspace = &self.workspace;
        let main = workspace.display(&self.location.config_dir);
        self.problems.clear();
        let mut matches = Vec::new();
        for StorySpecifier { directory, files, title_prefix } in
            self.given.as_ref().unwrap_or(&self.config.specifiers)
        {
            let directory = self.location.config_dir.join(directory).clean();
            match Glob::new(files) {
                Ok(_) if !workspace.may_read(&directory) => {
                    self.problems.push(Diagnostic::new(
                        &main,
                        format!(
                            "{} is outside the repository, so it is not read",
                            directory.display()
                        ),
                    ));
                }
                Ok(glob) => {
                    matches.extend(glob.find(&workspace.disk, &directory).into_iter().map(|path| {
                        Match {
                            file: workspace.id(&directory.join(&path)),
                            title_prefix: title_prefix.clone(),
                            indexed_title: None,
                            path,
                        }
                    }))
                }
                Err(message) => self.problems.push(Diagnostic::new(&main, message)),
            }
        }
        if self.needs_index() {
            matches.extend(self.indexed_files());
        }
        self.read_elements();
        matches.into_iter().unique_by(|found| found.file).collect()
    }

    /// The Custom Elements Manifests or the Compodoc file.
    fn read_elements(&mut self) {
        let (workspace, root) = (&self.workspace, &self.location.root);
        let name = match self.config.markup() {
            Some(Markup::Html) => "custom-elements.json",
            Some(Markup::Angular) => "documentation.json",
            _ => return,
        };
        let imported =
            self.config.preview.map(|preview| workspace.module(preview)).into_iter().flat_map(
                |preview| {
                    let specifiers = preview.block.decls.iter().filter_map(|it| {
                        if let DeclKind::Import(it) = &it.kind { Some(&it.specifier) } else { None }
                    });
                    specifiers.filter(|it| it.ends_with(name)).filter_map(|it| {
                        Some(workspace.path(workspace.link(preview, it)?).to_path_buf())
                    })
                },
            );
        let declared = workspace
            .package_of(&root.join(name))
            .and_then(|it| Some(it.directory.join(it.json["customElements"].as_str()?).clean()));
        let usual =
            [root.join(name), root.join("dist").join(name), self.location.config_dir.join(name)];
        let readable =
            |path: &PathBuf| dunce::canonicalize(path).is_ok_and(|path| workspace.may_read(&path));
        self.element_files = imported.filter(readable).collect();
        if self.element_files.is_empty() {
            self.element_files.extend(declared.into_iter().chain(usual).find(readable));
        }
        self.elements.clear();
        for path in &self.element_files {
            match workspace.disk.read(path) {
                Ok(text) => self.elements.extend(read_elements(
                    &workspace.display(path),
                    text.as_bytes(),
                    &mut self.problems,
                )),
                Err(error) => self.problems.push(Diagnostic::new(
                    workspace.display(path),
                    format!("cannot be read: {error}"),
                )),
            }
        }
        if self.element_files.is_empty() {
            self.problems.push(Diagnostic::new(
                name,
                "is missing, so components have no API. Generate it in the project's root",
            ));
        }
    }

    /// Reads the matched files, but for those whose earlier reading still holds.
    fn read(&mut self, matches: Vec<Match>, holds: impl Fn(&Workspace, &Trail) -> bool + Sync) {
        let workspace = &self.workspace;
        let kept = std::mem::take(&mut self.readings)
            .into_par_iter()
            .filter(|reading| holds(workspace, &reading.trail));
        let mut kept: FxHashMap<FileId, Reading> =
            kept.map(|reading| (reading.source.file, reading)).collect();
        let work = matches
            .into_iter()
            .map(|found| kept.remove(&found.file).filter(|it| it.source == found).ok_or(found))
            .collect_vec();

        let imported = work.par_iter().filter_map(|it| it.as_ref().err()).flat_map_iter(|found| {
            let module = workspace.module(found.file);
            module.block.decls.iter().filter_map(|decl| match &decl.kind {
                DeclKind::Import(import) if !import.specifier.contains("storybook") => {
                    workspace.link(module, &import.specifier)
                }
                _ => None,
            })
        });
        let imported: FxHashSet<_> = imported.collect();
        workspace.preload(
            imported.into_iter().filter(|file| !is_installed(workspace.path(*file))).collect(),
        );
        self.readings = work
            .into_par_iter()
            .map(|it| it.unwrap_or_else(|found| Reading::of(workspace, &self.config, found)))
            .collect();
    }
}

/// Each file of an index, with its title.
fn files_of(index: &[IndexEntry]) -> Vec<(String, String)> {
    index
        .iter()
        .unique_by(|entry| &entry.import_path)
        .map(|entry| (entry.import_path.clone(), entry.title.clone()))
        .collect()
}
