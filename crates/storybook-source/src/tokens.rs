//! A project's design tokens: from the stylesheets that its stories load, and from token files.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use indexmap::IndexSet;
use itertools::Itertools;
use path_clean::PathClean;
use regex::Regex;
use storybook_catalog::{
    Diagnostic,
    tokens::{TokenReader, Tokens, page::stylesheet_imports},
};

use crate::{
    ImportGraph, Project,
    syntax::THREADS,
    workspace::{Module, is_installed, read_text, walk},
};

/// Nothing watches for a new file that no story imports, so folders are searched again this often.
const SEARCH_AGE: Duration = Duration::from_secs(1);

static STYLESHEET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\.(css|pcss|scss|less)$"));
static ABOUT_TOKENS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)token|theme|variables|vars|palette|colou?rs"));
static TOKEN_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\.tokens$|(^|[/._-])tokens(\.\w+)?\.json$|(^|[/-])tokens/.*\.json$")
});
static NOT_TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(^|/)(package(-lock)?|[jt]sconfig[^/]*|project|\$[^/]*)\.json$|(^|/)(_*(tests?|fixtures|mocks)_*|examples?|locales|manifests)/",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Tokens, with what they were read from.
pub(crate) struct KnownTokens {
    graph: Arc<ImportGraph>,
    found: Vec<PathBuf>,
    searched: Instant,
    tokens: Arc<Tokens>,
}

impl Project {
    /// Its design tokens. They are read on first use, and again after a change.
    pub fn tokens(&self) -> Arc<Tokens> {
        let graph = self.graph();
        let mut known = self.tokens.lock();
        let (found, searched) = match &*known {
            Some(known) if known.searched.elapsed() < SEARCH_AGE => {
                (known.found.clone(), known.searched)
            }
            _ => (self.search(&graph), Instant::now()),
        };
        let tokens = match known.take() {
            Some(known) if Arc::ptr_eq(&known.graph, &graph) && known.found == found => {
                known.tokens
            }
            _ => Arc::new(THREADS.install(|| self.read_tokens(&graph, &found))),
        };
        known.insert(KnownTokens { graph, found, searched, tokens }).tokens.clone()
    }

    /// Stylesheets and token files in the project, and in the packages that its stories reach.
    fn search(&self, graph: &ImportGraph) -> Vec<PathBuf> {
        let root = &self.workspace.root;
        let packages = graph
            .files()
            .filter(|file| !file.starts_with(root))
            .filter_map(|file| self.workspace.package_of(file));
        let folders =
            packages.map(|it| it.directory.clone()).filter(|folder| !root.starts_with(folder));
        let folders = folders.chain([root.clone(), self.location().config_dir.clone()]).unique();
        let is_wanted = |file: &PathBuf| {
            let name = self.workspace.display(file);
            (STYLESHEET.is_match(&name) || TOKEN_FILE.is_match(&name))
                && !NOT_TOKENS.is_match(&name)
        };
        folders.flat_map(|folder| walk(&folder)).filter(is_wanted).sorted().dedup().collect()
    }

    fn read_tokens(&self, graph: &ImportGraph, found: &[PathBuf]) -> Tokens {
        let workspace = &self.workspace;
        let is_stylesheet = |file: &Path| STYLESHEET.is_match(&file.to_string_lossy());
        let reached = graph.files().sorted().collect_vec();
        let mut loaded = IndexSet::new();
        for file in &reached {
            self.add_installed(workspace.module(workspace.id(file)), &mut loaded);
        }
        loaded.extend(
            reached.iter().filter(|file| is_stylesheet(file)).map(|file| file.to_path_buf()),
        );
        // What the preview file imports comes last in the cascade, in its order.
        for file in self
            .config
            .preview
            .iter()
            .flat_map(|preview| self.stylesheets_of(workspace.module(*preview)))
        {
            loaded.shift_remove(&file);
            loaded.insert(file);
        }
        let read = |is_wanted: &dyn Fn(&Path) -> bool| {
            let mut reader = TokenReader::default();
            let others = found.iter().filter(|file| !loaded.contains(*file) && is_wanted(file));
            for file in others.chain(&loaded) {
                let name = workspace.display(file);
                let name = name
                    .rsplit("node_modules/")
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("./");
                match if is_installed(file) { read_text(file) } else { workspace.disk.read(file) } {
                    Ok(text) => reader.file(name, &text),
                    Err(error) => {
                        reader.problem(Diagnostic::new(name, format!("cannot be read: {error}")))
                    }
                }
            }
            reader.finish()
        };
        // A stylesheet that no story loads may be another app's, unless its name says otherwise.
        let likely = read(&|file| ABOUT_TOKENS.is_match(&workspace.display(file)));
        if likely.tokens.is_empty() { read(&|_| true) } else { likely }
    }

    fn stylesheets_of(&self, module: &Module) -> Vec<PathBuf> {
        let named = module.block.imports().map(|(_, import)| &import.specifier);
        let named = named.filter(|specifier| specifier.contains("css"));
        let mut specifiers =
            module.bare_imports.iter().chain(named).map(ToString::to_string).collect_vec();
        if STYLESHEET.is_match(&module.path.to_string_lossy()) {
            specifiers.extend(stylesheet_imports(&module.text));
        }
        // Tailwind's defaults are no decision of the team's.
        let files = specifiers
            .iter()
            .filter(|specifier| !specifier.starts_with("tailwindcss"))
            .filter_map(|specifier| {
                let beside =
                    dunce::canonicalize(module.path.with_file_name(specifier).clean()).ok();
                let beside = beside.filter(|file| {
                    is_installed(&module.path) && is_installed(file) && file.is_file()
                });
                beside.or_else(|| {
                    Some(
                        self.workspace
                            .path(self.workspace.link(module, specifier.trim_start_matches('~'))?)
                            .to_path_buf(),
                    )
                })
            });
        files.filter(|file| STYLESHEET.is_match(&file.to_string_lossy())).collect()
    }

    /// Packages' stylesheets that a file loads. A widget's own variables are left out.
    fn add_installed(&self, module: &Module, loaded: &mut IndexSet<PathBuf>) {
        let is_preview = self.config.preview == Some(module.id);
        let is_wanted = |file: &PathBuf| {
            let name = file.to_string_lossy();
            is_installed(file)
                && (is_preview
                    || ABOUT_TOKENS
                        .is_match(name.rsplit("node_modules").next().unwrap_or_default()))
        };
        let mut pending =
            self.stylesheets_of(module).into_iter().filter(is_wanted).rev().collect_vec();
        while let Some(file) = pending.pop() {
            if loaded.insert(file.clone()) {
                let text = read_text(&file).unwrap_or_default();
                let beside = stylesheet_imports(&text)
                    .filter_map(|link| dunce::canonicalize(file.with_file_name(link)).ok());
                pending.extend(
                    beside.filter(|file| is_installed(file)).collect_vec().into_iter().rev(),
                );
            }
        }
    }
}
