//! Which files a project's stories and element manifests are in.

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
    read::{Files, STORY_INDEX, read_elements, read_storybook},
};

use crate::{
    Location, StorySpecifier,
    snippet::Markup,
    stories::{
        Match,
        config::{Config, DEFAULT_FILES},
    },
    syntax::DeclKind,
    workspace::{Entry, FileId, Workspace, glob::Glob},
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

    /// Global declarations are looked for above the story files, where projects keep them.
    fn find_ambient(&mut self) {
        const FOLDERS: [&str; 6] = ["src", "types", "@types", "typings", "theme", "themes"];
        let workspace = self.workspace;
        let stories =
            self.found.matches.iter().flat_map(|it| workspace.path(it.file).ancestors().skip(2));
        let above = stories
            .chain([self.location.root.as_path()])
            .unique()
            .filter(|it| workspace.contains(it));
        let (mut pending, mut seen) =
            (above.map(Path::to_owned).collect_vec(), FxHashSet::default());
        let mut candidates = Vec::new();
        while let Some(folder) = pending.pop() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            let is_theme = folder.ends_with("theme") || folder.ends_with("themes");
            for Entry { name, is_dir } in workspace.disk.list(&folder).iter() {
                let is_typescript = name.ends_with(".ts") || name.ends_with(".tsx");
                if *is_dir {
                    pending.extend(FOLDERS.contains(&name.as_str()).then(|| folder.join(name)));
                } else if name.ends_with(".d.ts")
                    || (is_typescript && (is_theme || name.starts_with("theme.")))
                {
                    candidates.push(folder.join(name));
                }
            }
        }
        candidates.sort();
        let declares = |path: &&PathBuf| {
            let module = workspace.module(workspace.id(path));
            module.block.is_script()
                || module.text.contains("declare global")
                || module.text.contains("declare module")
        };
        self.found.ambient =
            candidates.iter().filter(declares).map(|path| workspace.id(path)).collect();
        self.found.read_from.extend(candidates);
    }

    /// The Custom Elements Manifests or Compodoc files: those that the preview file imports, or
    /// else those of the project and of the packages that hold its stories.
    fn read_elements(&mut self) {
        let workspace = self.workspace;
        let (name, advice) = match self.config.markup() {
            Some(Markup::Html) => {
                ("custom-elements.json", "`npx @custom-elements-manifest/analyzer analyze`")
            }
            Some(Markup::Angular) => {
                ("documentation.json", "`npx @compodoc/compodoc -p tsconfig.json -e json -d .`")
            }
            _ => return,
        };
        let is_readable =
            |path: &PathBuf| dunce::canonicalize(path).is_ok_and(|path| workspace.may_read(&path));
        let imported = self
            .config
            .preview
            .map(|preview| workspace.module(preview))
            .into_iter()
            .flat_map(|preview| {
                preview.block.decls.iter().filter_map(move |decl| match &decl.kind {
                    DeclKind::Import(import) if import.specifier.ends_with(name) => Some(
                        workspace.path(workspace.link(preview, &import.specifier)?).to_path_buf(),
                    ),
                    _ => None,
                })
            });
        let mut files = imported.filter(is_readable).collect_vec();
        if files.is_empty() {
            let stories = self.found.matches.iter().map(|it| workspace.path(it.file).to_path_buf());
            let packages = [self.location.root.join(name)]
                .into_iter()
                .chain(stories)
                .filter_map(|it| workspace.package_of(&it));
            let places = packages.map(|it| {
                (it.directory.clone(), it.json["customElements"].as_str().map(str::to_owned))
            });
            let own = [&self.location.root, &self.location.config_dir]
                .map(|folder| (folder.clone(), None));
            files.extend(places.chain(own).unique().filter_map(|(folder, declared)| {
                let candidates = declared
                    .into_iter()
                    .chain([name.to_owned(), format!("dist/{name}")])
                    .map(|it| folder.join(it).clean());
                candidates
                    .inspect(|path| workspace.disk.observe_directory(path.parent().unwrap_or(path)))
                    .find(is_readable)
            }));
        }
        let Discovered { elements, problems, read_from, .. } = &mut self.found;
        if files.is_empty() && !self.config.framework.contains("/html") {
            problems.push(Diagnostic::new(
                name,
                format!("is missing, so components have no declared API. {advice} writes it"),
            ));
        }
        for path in files.into_iter().unique() {
            let shown = workspace.display(&path);
            match workspace.disk.read(&path) {
                Ok(text) => elements.extend(read_elements(&shown, text.as_bytes(), problems)),
                Err(error) => {
                    problems.push(Diagnostic::new(shown, format!("cannot be read: {error}")))
                }
            }
            read_from.push(path);
        }
        *elements = std::mem::take(elements)
            .into_iter()
            .unique_by(|it| (it.name.clone(), it.api.selector.clone()))
            .collect();
    }
}
