//! Which files a project's stories and element manifests are in.

mod ambient;
mod elements;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use itertools::Itertools;
use path_clean::PathClean;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashSet;
use storybook_catalog::{
    Component, Diagnostic, IndexEntry,
    read::{Files, STORY_INDEX, read_storybook},
};

use crate::{
    Location, StorySpecifier,
    stories::{
        Match,
        config::{Config, DEFAULT_FILES},
    },
    workspace::{FileId, Workspace, glob::Glob},
};

const BUILT_INDEX: &str = "storybook-static/index.json";

/// Each file of an index, with its title.
pub(crate) type IndexedFiles = Vec<(String, String)>;

pub(crate) fn files_of(index: &[IndexEntry]) -> IndexedFiles {
    let files = index.iter().unique_by(|entry| &entry.import_path);
    files.map(|entry| (entry.import_path.clone(), entry.title.clone())).collect()
}

#[derive(Default)]
pub(crate) struct Discovered {
    pub matches: Vec<Match>,
    pub ambient: Vec<FileId>,
    pub elements: Vec<Component>,
    pub problems: Vec<Diagnostic>,
    /// The files whose content decided any of this.
    pub read_from: Vec<PathBuf>,
}

pub(crate) struct Discovery<'p> {
    workspace: &'p Workspace,
    location: &'p Location,
    config: &'p Config,
    found: Discovered,
}

impl<'p> Discovery<'p> {
    pub(crate) fn new(
        workspace: &'p Workspace,
        location: &'p Location,
        config: &'p Config,
    ) -> Self {
        Self { workspace, location, config, found: Discovered::default() }
    }

    /// `given` replaces the configuration's `stories`; `running` completes them where they need running.
    pub(crate) fn run(
        mut self,
        given: Option<&[StorySpecifier]>,
        running: Option<&IndexedFiles>,
    ) -> Discovered {
        given
            .unwrap_or(&self.config.specifiers)
            .iter()
            .for_each(|specifier| self.search(specifier));
        if given.is_none() && !self.config.unread.is_empty() {
            match running {
                Some(files) => self.add_indexed(files),
                None => self.make_up_for_unread(),
            }
        }
        self.found.matches =
            std::mem::take(&mut self.found.matches).into_iter().unique_by(|it| it.file).collect();
        let files = self.found.matches.par_iter();
        self.found
            .problems
            .par_extend(files.filter_map(|it| self.workspace.tsconfig_problem(it.file)));
        let folders =
            self.found.matches.iter().filter_map(|it| self.workspace.path(it.file).parent());
        self.found.problems.extend(self.workspace.package_problems(folders));
        self.find_ambient();
        self.read_elements();
        self.found
    }

    fn search(&mut self, StorySpecifier { directory, files, title_prefix }: &StorySpecifier) {
        let workspace = self.workspace;
        let directory = self.location.config_dir.join(directory).clean();
        let problem = match Glob::new(files) {
            Ok(_) if !workspace.may_read(&directory) => {
                format!("{} is outside the repository, so it is not read", directory.display())
            }
            Err(message) => message,
            Ok(glob) => {
                return self.found.matches.extend(
                    glob.find(&workspace.disk, &directory).into_iter().map(|path| Match {
                        file: workspace.id(&directory.join(&path)),
                        title_prefix: title_prefix.clone(),
                        indexed_title: None,
                        path,
                    }),
                );
            }
        };
        self.found
            .problems
            .push(Diagnostic::new(workspace.display(&self.location.config_dir), problem));
    }

    fn add_indexed(&mut self, files: &IndexedFiles) {
        self.found.matches.extend(files.iter().filter_map(|(path, title)| {
            let file =
                self.workspace.id(&self.workspace.locate(path).filter(|file| file.is_file())?);
            Some(Match {
                file,
                path: path.clone(),
                title_prefix: String::new(),
                indexed_title: Some(title.clone()),
            })
        }));
    }

    /// Takes the files in a built Storybook's index, or else those that look like stories.
    fn make_up_for_unread(&mut self) {
        let path = self.location.root.join(BUILT_INDEX);
        let mut built = Files::default();
        built.insert(STORY_INDEX, self.workspace.disk.read(&path).unwrap_or_default().into_bytes());
        self.found.read_from.push(path);
        let outcome = match read_storybook(&built) {
            Ok(built) => {
                self.add_indexed(&files_of(&built.index));
                format!("its files were taken from {BUILT_INDEX}, which lacks any newer ones")
            }
            Err(_) => {
                self.guess();
                "story files were found by their names, so some may be missing or have other ids"
                    .to_owned()
            }
        };
        let explained = |problem: &Diagnostic| Diagnostic {
            message: format!(
                "{}; {outcome}. A running Storybook as --storybook-url gives them exactly",
                problem.message
            ),
            ..problem.clone()
        };
        self.found.problems.extend(self.config.unread.iter().map(explained));
    }

    /// Tries the globs that stand anywhere in `main`, then the project's folder, then its repository.
    fn guess(&mut self) {
        static GLOB: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"["'`](\.[^"'`$\n]*\*[^"'`$\n]*(?:stor|mdx)[^"'`$\n]*)["'`]"#)
                .expect("the pattern is valid")
        });
        let main = self.config.main.map_or("", |main| &self.workspace.module(main).text);
        let written = GLOB
            .captures_iter(main)
            .map(|found| StorySpecifier::parse(&found[1], &self.location.config_dir))
            .collect();
        let anywhere = |directory: &Path| {
            vec![StorySpecifier {
                directory: directory.to_owned(),
                files: DEFAULT_FILES.to_owned(),
                title_prefix: String::new(),
            }]
        };
        let known = self.found.matches.len();
        for attempt in [written, anywhere(&self.location.root), anywhere(&self.workspace.disk.top)]
        {
            attempt.iter().for_each(|specifier| self.search(specifier));
            let mut guessed = self.found.matches.split_off(known);
            guessed.retain(|it| {
                !it.path.split('/').any(|folder| ["dist", "build", "esm", "cjs"].contains(&folder))
            });
            // A documentation site may keep MDX of its own in the same repository.
            guessed.retain(|it| {
                !it.path.ends_with(".mdx") || self.workspace.module(it.file).text.contains("<Meta")
            });
            let listed: FxHashSet<_> = self.found.matches.iter().map(|it| it.file).collect();
            self.found.matches.extend(guessed.into_iter().filter(|it| !listed.contains(&it.file)));
            if self.found.matches.len() > known {
                return;
            }
        }
    }
}
