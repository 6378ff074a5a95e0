//! Which files each story file depends on at run time.

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Arc, LazyLock},
};

use path_clean::PathClean;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    syntax::{DeclKind, ExportTarget, Import},
    workspace::{FileId, Module, Workspace, is_installed},
};

/// How much of a file is in use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    /// An import passes through it on its way to another file.
    Passed,
    /// Something that it declares.
    Declared,
    /// All that it exports.
    Whole,
}

type Node = (FileId, Use);

/// The project's files, linked by their imports. An import from a barrel leads to the file that
/// declares the name, not to all that the barrel exports. Imports of types lead nowhere.
#[derive(Debug, Default)]
pub struct ImportGraph {
    paths: Vec<Arc<Path>>,
    nodes: FxHashMap<Arc<Path>, Vec<usize>>,
    imports: Vec<Vec<usize>>,
    importers: Vec<Vec<usize>>,
    /// The nodes of story files, and of the preview file.
    stories: FxHashMap<Arc<Path>, usize>,
    preview: Option<usize>,
}

/// The story files that depend on a file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Dependents {
    /// Each with its number of imports from the file, nearest first; 0 is the file itself.
    pub story_files: Vec<(Arc<Path>, u32)>,
    /// The file is the preview file or is imported by it, so every story depends on it.
    pub through_preview: bool,
}

impl ImportGraph {
    pub(crate) fn build(
        workspace: &Workspace,
        stories: &[FileId],
        preview: Option<FileId>,
    ) -> Self {
        let mut graph = Self::default();
        let mut places = FxHashMap::<Node, usize>::default();
        let mut place = |graph: &mut Self, node: Node, pending: &mut Vec<(Node, usize)>| {
            *places.entry(node).or_insert_with(|| {
                let (path, at) = (workspace.path(node.0), graph.paths.len());
                graph.paths.push(path.clone());
                graph.nodes.entry(path.clone()).or_default().push(at);
                graph.imports.push(Vec::new());
                graph.importers.push(Vec::new());
                pending.push((node, at));
                at
            })
        };
        let mut pending = Vec::new();
        for &story in stories {
            let at = place(&mut graph, (story, Use::Whole), &mut pending);
            graph.stories.insert(workspace.path(story).clone(), at);
        }
        graph.preview =
            preview.map(|preview| place(&mut graph, (preview, Use::Whole), &mut pending));
        while !pending.is_empty() {
            let round: Vec<_> = std::mem::take(&mut pending)
                .into_par_iter()
                .map(|(node, at)| (at, edges(workspace, node)))
                .collect();
            for (from, targets) in round {
                for target in targets {
                    let to = place(&mut graph, target, &mut pending);
                    graph.imports[from].push(to);
                    graph.importers[to].push(from);
                }
            }
        }
        graph
    }

    /// The story files that import `file`, directly or not. Paths are absolute, with links resolved.
    pub fn dependents(&self, file: &Path) -> Dependents {
        // An import of a file that has been deleted is kept as it is written.
        let stem = file.with_extension("");
        let spellings =
            [Some(file), Some(&stem), stem.parent().filter(|_| stem.ends_with("index"))];
        let starts =
            spellings.into_iter().flatten().filter_map(|path| self.nodes.get(path)).flatten();
        let distances = spread(&self.importers, starts.copied());
        let reached =
            distances.iter().filter(|(at, _)| self.stories.get(&self.paths[**at]) == Some(at));
        let mut story_files: Vec<_> =
            reached.map(|(at, distance)| (self.paths[*at].clone(), *distance)).collect();
        story_files.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        Dependents {
            story_files,
            through_preview: self.preview.is_some_and(|preview| distances.contains_key(&preview)),
        }
    }

    /// The files that a story file's stories run: itself, the preview file, and all that they import.
    pub fn dependencies(&self, story_file: &Path) -> Vec<Arc<Path>> {
        let starts = self.stories.get(story_file).copied().into_iter().chain(self.preview);
        let mut files: Vec<_> =
            spread(&self.imports, starts).into_keys().map(|at| self.paths[at].clone()).collect();
        files.sort();
        files.dedup();
        files
    }

    /// Every file that a story file or the preview file reaches.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.nodes.keys()
    }

    /// The story files.
    pub fn story_files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.stories.keys()
    }
}

/// The distance from the nearest start to each node that the edges reach.
fn spread(edges: &[Vec<usize>], starts: impl Iterator<Item = usize>) -> FxHashMap<usize, u32> {
    let mut distances: FxHashMap<_, _> = starts.map(|start| (start, 0)).collect();
    let mut queue: VecDeque<_> = distances.keys().map(|start| (*start, 0)).collect();
    while let Some((at, distance)) = queue.pop_front() {
        for &next in &edges[at] {
            distances.entry(next).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
}

fn edges(workspace: &Workspace, (file, usage): Node) -> FxHashSet<Node> {
    let module = workspace.module(file);
    let mut edges = Edges { workspace, found: FxHashSet::default() };
    module.bare_imports.iter().for_each(|specifier| edges.add(module, specifier, Use::Declared));
    if usage == Use::Passed {
        return edges.found;
    }
    module.dynamic_imports.iter().for_each(|specifier| edges.add(module, specifier, Use::Whole));
    for decl in &module.block.decls {
        if let DeclKind::Import(import) = &decl.kind {
            edges.import(module, import);
        }
    }
    if module.has_extension(&["css", "scss", "sass", "less", "pcss", "styl", "vue", "svelte"]) {
        edges.stylesheet(module);
    }
    if usage == Use::Whole {
        module.block.stars.iter().for_each(|specifier| edges.add(module, specifier, Use::Whole));
        for export in module.block.exports.values() {
            if let ExportTarget::From(import) = &export.target {
                edges.import(module, import);
            }
        }
    }
    edges.found
}

struct Edges<'w> {
    workspace: &'w Workspace,
    found: FxHashSet<Node>,
}

impl<'w> Edges<'w> {
    fn link(&self, from: &Module, specifier: &str) -> Option<FileId> {
        self.workspace
            .link(from, specifier)
            .filter(|file| !is_installed(self.workspace.path(*file)))
    }

    fn add(&mut self, from: &Module, specifier: &str, usage: Use) {
        let missing = || {
            let path =
                from.path.parent().filter(|_| specifier.starts_with('.'))?.join(specifier).clean();
            self.workspace
                .contains(&path)
                .then(|| self.workspace.id(&path))
                .filter(|_| !path.exists())
        };
        if let Some(file) = self.link(from, specifier).or_else(missing) {
            self.reach(file, usage);
        }
    }

    fn reach(&mut self, file: FileId, usage: Use) {
        self.found.insert((file, usage));
        // Hand-written declarations stand before the script that runs.
        let script = self.workspace.path(file).to_str().and_then(|path| path.strip_suffix(".d.ts"));
        let scripts = script
            .into_iter()
            .flat_map(|stem| ["js", "jsx"].map(|extension| format!("{stem}.{extension}")));
        self.found.extend(
            scripts
                .filter(|it| Path::new(it).is_file())
                .map(|it| (self.workspace.id(it.as_ref()), Use::Whole)),
        );
    }

    fn import(&mut self, mut from: &'w Module, mut import: &'w Import) {
        let mut seen = FxHashSet::default();
        'imports: while !import.type_only {
            let Some(name) = &import.name else {
                return self.add(from, &import.specifier, Use::Whole);
            };
            let Some(mut file) = self.link(from, &import.specifier) else {
                return self.add(from, &import.specifier, Use::Whole);
            };
            while seen.insert((file, name)) && !is_installed(self.workspace.path(file)) {
                let module = self.workspace.module(file);
                let export = module.block.exports.get(name);
                if export.is_some_and(|export| export.type_only) {
                    return;
                }
                let onward = export.and_then(|export| match &export.target {
                    ExportTarget::From(onward) => Some(onward),
                    ExportTarget::Local(local) => match module.block.named(local) {
                        [only] => {
                            if let DeclKind::Import(onward) = &only.kind {
                                Some(onward)
                            } else {
                                None
                            }
                        }
                        _ => None,
                    },
                });
                let starred =
                    export.is_none().then(|| self.workspace.stars(module).get(name)).flatten();
                match (onward, starred) {
                    (Some(onward), _) => {
                        self.reach(file, Use::Passed);
                        (from, import) = (module, onward);
                        continue 'imports;
                    }
                    (None, Some(next)) => {
                        self.reach(std::mem::replace(&mut file, *next), Use::Passed)
                    }
                    // A name that cannot be found may be in any file behind this one, such as a broken one.
                    (None, None) => {
                        return self.reach(
                            file,
                            if export.is_some() { Use::Declared } else { Use::Whole },
                        );
                    }
                }
            }
            return;
        }
    }

    fn stylesheet(&mut self, module: &Module) {
        static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?:@(?:import|use|forward|reference|config) +(?:\([a-z, ]+\) *)?(?:url\()?|composes:[^;]* from +|@value [^;]* from +|url\(|<style[^>]* src=)["']?([^"'()\n;]+)"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        for request in REQUEST.captures_iter(&module.text) {
            let request = request[1].trim().trim_start_matches('~');
            if request.contains(':') {
                continue;
            }
            let (folder, name) = request.rsplit_once('/').unwrap_or((".", request));
            let own = module
                .path
                .extension()
                .and_then(|it| it.to_str())
                .filter(|it| !["vue", "svelte"].contains(it))
                .unwrap_or("scss");
            // Sass leaves out the extension, the underscore of a partial, and `index`.
            let names = [
                format!("{name}.{own}"),
                format!("_{name}.{own}"),
                format!("_{name}"),
                format!("{name}/_index.{own}"),
                format!("{name}/index.{own}"),
                format!("{name}.css"),
                name.to_owned(),
            ];
            let prefixes: &[&str] = if folder.starts_with('.') { &[""] } else { &["./", ""] };
            let mut candidates = prefixes.iter().flat_map(|prefix| {
                names.iter().map(move |name| format!("{prefix}{folder}/{name}"))
            });
            self.found.extend(
                candidates
                    .find_map(|specifier| self.link(module, &specifier))
                    .map(|file| (file, Use::Whole)),
            );
        }
    }
}
