//! A project's documentation, kept in step with its files.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use itertools::Itertools;
use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use storybook_catalog::{Contents, IndexEntry};

use crate::{
    Dependents, ImportGraph, Location, StorySpecifier, StorybookRef,
    discover::{Discovered, Discovery, IndexedFiles, files_of},
    eval::with_evaluator,
    stories::{Reading, assemble::assemble, config::Config},
    syntax::{ExportTarget, THREADS},
    workspace::{FileId, Trail, Workspace, is_declaration_file, is_installed},
};

/// A Storybook project, read from its source.
pub struct Project {
    location: Location,
    pub(crate) given: Option<Vec<StorySpecifier>>,
    /// The files and titles in a running Storybook's index.
    indexed: Option<IndexedFiles>,
    pub(crate) workspace: Workspace,
    pub(crate) config: Config,
    config_trail: Trail,
    readings: Vec<Reading>,
    discovered: Discovered,
    graph: OnceLock<Arc<ImportGraph>>,
    story_lines: OnceLock<FxHashMap<String, (FileId, u32)>>,
    pub(crate) added_attributes: OnceLock<FxHashSet<String>>,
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
        indexed: Option<IndexedFiles>,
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
                discovered: Discovered::default(),
                graph: OnceLock::new(),
                story_lines: OnceLock::new(),
                added_attributes: OnceLock::new(),
                tokens: Default::default(),
            };
            project.discover();
            project.read(|_, _| false);
            project
        })
    }

    /// Where it is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Everything that is known about it.
    pub fn contents(&self) -> Contents {
        let mut contents = assemble(&self.readings, &self.config, self.discovered.elements.clone());
        let trails = self.readings.iter().map(|reading| &reading.trail).chain([&self.config_trail]);
        let all = self.discovered.problems.iter().cloned().chain(contents.diagnostics).chain(
            THREADS.install(|| {
                self.workspace.diagnostics(trails.flat_map(|trail| trail.files.iter().copied()))
            }),
        );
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
            if changes.layout || changes.files.iter().any(|file| is_declaration_file(file)) {
                self.added_attributes.take();
            }
            if changes.layout
                || changes.files.iter().any(|file| self.discovered.read_from.contains(file))
            {
                self.discover();
            }
            self.read(|workspace, trail| workspace.holds(trail, &edited, relinked));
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

    /// Whether `file` is in the import graph and has an `export ... from`.
    pub fn has_reexports(&self, file: &Path) -> bool {
        self.graph().contains(file) && {
            let block = &self.workspace.module(self.workspace.id(file)).block;
            let mut targets = block.exports.values().map(|export| &export.target);
            !block.stars.is_empty() || targets.any(|it| matches!(it, ExportTarget::From(_)))
        }
    }

    /// The story files that use what `file` re-exports beyond its text `before`. `None` if anything
    /// else differs, or if loading the additions could disturb the file's other importers.
    pub fn users_of_added_exports(&self, file: &Path, before: &str) -> Option<Dependents> {
        let (graph, before) = (self.graph(), before.replace("\r\n", "\n"));
        THREADS.install(|| graph.users_of_added_exports(&self.workspace, file, &before))
    }

    /// A story's file, and the one-based line of its export.
    pub fn story_position(&self, story_id: &str) -> Option<(PathBuf, u32)> {
        let lines = self.story_lines.get_or_init(|| {
            let files = self.readings.iter().filter_map(|it| Some((it.source.file, it.stories()?)));
            let each = files.flat_map(|(file, stories)| {
                stories.lines.iter().map(move |(id, line)| (id.clone(), (file, *line)))
            });
            each.collect()
        });
        let (file, line) = lines.get(story_id)?;
        Some((self.workspace.path(*file).to_path_buf(), *line))
    }

    /// A path as the index and the components spell it: `./src/Button.tsx`.
    pub fn display_path(&self, path: &Path) -> String {
        self.workspace.display(path)
    }

    /// The file or folder at a path from the project's root, if it exists and is in its repository.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        self.workspace.locate(path)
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
            THREADS.install(|| {
                self.discover();
                self.read(|_, _| true);
            });
        }
        is_news
    }

    fn discover(&mut self) {
        let discovery = Discovery::new(&self.workspace, &self.location, &self.config);
        self.discovered = discovery.run(self.given.as_deref(), self.indexed.as_ref());
        if self.workspace.ambient != self.discovered.ambient {
            self.workspace.ambient.clone_from(&self.discovered.ambient);
            self.workspace.known_choices.get_mut().clear();
            self.readings.clear();
        }
    }

    /// Reads the matched files, but for those whose earlier reading still holds.
    fn read(&mut self, holds: impl Fn(&Workspace, &Trail) -> bool + Sync) {
        self.graph.take();
        self.story_lines.take();
        let workspace = &self.workspace;
        let kept = std::mem::take(&mut self.readings)
            .into_par_iter()
            .filter(|reading| holds(workspace, &reading.trail));
        let mut kept: FxHashMap<FileId, Reading> =
            kept.map(|reading| (reading.source.file, reading)).collect();
        let work = self
            .discovered
            .matches
            .iter()
            .cloned()
            .map(|found| kept.remove(&found.file).filter(|it| it.source == found).ok_or(found))
            .collect_vec();

        let imported = work.par_iter().filter_map(|it| it.as_ref().err()).flat_map_iter(|found| {
            let module = workspace.module(found.file);
            let specifiers = module.block.imports().map(|(_, import)| &import.specifier);
            specifiers
                .filter(|it| !it.contains("storybook"))
                .filter_map(|it| workspace.link(module, it))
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
