//! The files that declare global types, or add to packages' interfaces.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Discovery;
use crate::workspace::Entry;

impl Discovery<'_> {
    /// Global declarations are looked for above the story files, where projects keep them.
    pub(super) fn find_ambient(&mut self) {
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
            for Entry { name, is_dir, .. } in workspace.disk.list(&folder).iter() {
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
}
