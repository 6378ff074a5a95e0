//! Which files each story file depends on at run time.

mod additions;
mod edges;

use std::{collections::VecDeque, path::Path, sync::Arc};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    syntax::ExportTarget,
    workspace::{FileId, Workspace},
};
use additions::added_names;
use edges::edges;

/// How much of a file is in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    uses: Vec<Use>,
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
                graph.uses.push(node.1);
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
        self.dependents_of(starts.copied())
    }

    /// Those dependents of `file` that use what it re-exports beyond its text `before`.
    pub(crate) fn users_of_added_exports(
        &self,
        workspace: &Workspace,
        file: &Path,
        before: &str,
    ) -> Option<Dependents> {
        let whole = self.nodes.get(file)?.iter().filter(|at| self.uses[**at] == Use::Whole);
        let names = added_names(workspace, workspace.module(workspace.id(file)), before)?;
        // Going by name also finds those whose import an addition shadows or makes ambiguous.
        let asks_for_one = |path: &Path| {
            let block = &workspace.module(workspace.id(path)).block;
            let renamed = block.exports.iter().filter_map(|(name, it)| match &it.target {
                ExportTarget::From(import) if import.name.as_ref() != Some(name) => Some(import),
                _ => None,
            });
            let mut imports = block.imports().map(|(_, import)| import).chain(renamed);
            imports.any(|import| import.name.as_ref().is_some_and(|name| names.contains(name)))
        };
        let askers = self.nodes.iter().filter(|(path, _)| asks_for_one(path));
        let users = self.dependents_of(askers.flat_map(|(_, nodes)| nodes).chain(whole).copied());
        let files: FxHashSet<_> = users.story_files.iter().map(|(file, _)| file).collect();
        let mut dependents = self.dependents(file);
        dependents.story_files.retain(|(file, _)| files.contains(file));
        dependents.through_preview &= users.through_preview;
        Some(dependents)
    }

    fn dependents_of(&self, starts: impl Iterator<Item = usize>) -> Dependents {
        let distances = spread(&self.importers, starts);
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

    pub(crate) fn contains(&self, file: &Path) -> bool {
        self.nodes.contains_key(file)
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
