//! The files that have been read, and how they link to one another.

mod disk;
pub(crate) mod glob;
pub(crate) mod package;
mod resolver;
mod trail;
mod walk;

use std::{
    ops::Deref,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use storybook_catalog::Diagnostic;

use crate::syntax::{Name, Syntax, mentions::Mention};
pub(crate) use disk::{Changes, Disk, Entry, read_text};
use package::Package;
use resolver::Resolver;
pub(crate) use trail::{Choices, Trail};
pub(crate) use walk::walk;

/// Short declarations that stand in for the standard library and for packages whose real types
/// are too large or too intricate to be worth evaluating. What they lack comes from the real ones.
const PRELUDES: [(&[&str], &str); 6] = [
    (&[], include_str!("../prelude/lib.d.ts")),
    (&["react", "preact/compat", "react/jsx-runtime"], include_str!("../prelude/react.d.ts")),
    (
        &["class-variance-authority", "cva", "tailwind-variants", "tailwind-variants/lite"],
        include_str!("../prelude/variants.d.ts"),
    ),
    (&["prop-types"], include_str!("../prelude/prop-types.d.ts")),
    (&["styled-components", "@emotion/styled"], include_str!("../prelude/styled.d.ts")),
    (&["vue"], include_str!("../prelude/vue.d.ts")),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Project,
    Installed,
    Prelude,
}

/// A parsed file.
pub(crate) struct Module {
    pub id: FileId,
    pub path: Arc<Path>,
    pub origin: Origin,
    syntax: Syntax,
    mentions: OnceLock<Vec<Mention>>,
    links: Mutex<FxHashMap<Name, Option<FileId>>>,
    /// For each name that an `export *` provides, the file which that statement names.
    stars: OnceLock<FxHashMap<Name, FileId>>,
}

impl Deref for Module {
    type Target = Syntax;

    fn deref(&self) -> &Syntax {
        &self.syntax
    }
}

impl Module {
    pub(crate) fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| crate::syntax::mentions::find(&self.path, &self.text))
    }

    /// Whether it belongs to a package that makes every CSS property a prop.
    pub(crate) fn declares_style_props(&self) -> bool {
        const PACKAGES: [&str; 5] =
            ["styled-system", "csstype", "@mui/system", "@xstyled", "@pandacss"];
        let in_package = |path: &str| PACKAGES.iter().any(|name| path.contains(name));
        self.origin == Origin::Installed
            && self
                .path
                .to_string_lossy()
                .replace('\\', "/")
                .rsplit("node_modules")
                .next()
                .is_some_and(in_package)
    }

    pub(crate) fn has_extension(&self, extensions: &[&str]) -> bool {
        self.path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it))
    }
}

struct Slot {
    path: Arc<Path>,
    module: OnceLock<Module>,
}

pub(crate) struct Workspace {
    /// Where Storybook runs; paths are shown relative to it.
    pub root: PathBuf,
    /// The git repository, if there is one. Imports out of it are not followed.
    repository: Option<PathBuf>,
    pub disk: Disk,
    /// The files that declare global types or add to packages' interfaces.
    pub ambient: Vec<FileId>,
    /// Unions of strings that took long to work out, such as icon names, by their declaration.
    pub known_choices: Mutex<FxHashMap<(FileId, Name), Arc<Choices>>>,
    resolver: Resolver,
    slots: boxcar::Vec<Slot>,
    ids: Mutex<FxHashMap<Arc<Path>, FileId>>,
}

impl Workspace {
    pub(crate) fn new(root: &Path) -> Self {
        let repository = repository_of(root);
        let outermost_package =
            || root.ancestors().filter(|it| it.join("package.json").is_file()).last();
        let top = repository.or_else(outermost_package).unwrap_or(root);
        Self {
            root: root.to_owned(),
            repository: repository.map(Path::to_owned),
            disk: Disk::new(top.to_owned()),
            ambient: Vec::new(),
            known_choices: Mutex::default(),
            resolver: Resolver::new(root, top),
            slots: PRELUDES
                .iter()
                .map(|_| Slot { path: Path::new("prelude.d.ts").into(), module: OnceLock::new() })
                .collect(),
            ids: Mutex::default(),
        }
    }

    pub(crate) fn configure(&mut self, aliases: Vec<(String, PathBuf)>, tsconfig: Option<PathBuf>) {
        self.resolver.configure(aliases, tsconfig);
        self.forget_links(true);
    }

    pub(crate) fn id(&self, path: &Path) -> FileId {
        let mut ids = self.ids.lock();
        ids.get(path).copied().unwrap_or_else(|| {
            let id = FileId(self.slots.push(Slot { path: path.into(), module: OnceLock::new() }));
            ids.insert(self.slots[id.0].path.clone(), id);
            id
        })
    }

    pub(crate) fn path(&self, id: FileId) -> &Arc<Path> {
        &self.slots[id.0].path
    }

    pub(crate) fn module(&self, id: FileId) -> &Module {
        let slot = &self.slots[id.0];
        slot.module.get_or_init(|| {
            let path = slot.path.clone();
            let (origin, text) = match PRELUDES.get(id.0) {
                Some((_, text)) => (Origin::Prelude, Ok((*text).to_owned())),
                None if is_installed(&path) => (Origin::Installed, read_text(&path)),
                None if is_text(&path) => (Origin::Project, self.disk.read(&path)),
                None => (Origin::Project, Ok(String::new())),
            };
            let syntax = match text {
                Ok(text) => Syntax::parse(&path, text),
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => Syntax::default(),
                Err(error) => Syntax::unreadable(format!("cannot be read: {error}")),
            };
            Module {
                id,
                path,
                origin,
                syntax,
                mentions: OnceLock::new(),
                links: Mutex::default(),
                stars: OnceLock::new(),
            }
        })
    }

    pub(crate) fn standard_library(&self) -> &Module {
        self.module(FileId(0))
    }

    pub(crate) fn prelude(&self, specifier: &str) -> Option<&Module> {
        PRELUDES
            .iter()
            .position(|(names, _)| names.contains(&specifier))
            .map(|index| self.module(FileId(index)))
    }

    pub(crate) fn link(&self, from: &Module, specifier: &str) -> Option<FileId> {
        if let Some(known) = from.links.lock().get(specifier) {
            return *known;
        }
        let found =
            (from.origin != Origin::Prelude).then(|| self.resolve(&from.path, specifier)).flatten();
        from.links.lock().insert(specifier.into(), found);
        found
    }

    pub(crate) fn resolve(&self, from: &Path, specifier: &str) -> Option<FileId> {
        let path = self.resolver.resolve(&self.disk, from, specifier)?;
        // What a relative import leads to has its links resolved already.
        let is_readable = if specifier.starts_with('.') {
            self.is_permitted(&path)
        } else {
            self.may_read(&path)
        };
        is_readable.then(|| self.id(&path))
    }

    /// Whether a path, and what it leads to if there are links in it, is installed or in the repository.
    pub(crate) fn may_read(&self, path: &Path) -> bool {
        let leads_out = || dunce::canonicalize(path).is_ok_and(|real| !self.is_permitted(&real));
        is_installed(path) || (self.is_permitted(path) && !leads_out())
    }

    fn is_permitted(&self, path: &Path) -> bool {
        is_installed(path)
            || self.repository.as_ref().is_none_or(|repository| path.starts_with(repository))
    }

    /// The repository or, without one, the outermost package.
    pub(crate) fn top(&self) -> &Path {
        &self.disk.top
    }

    /// Whether a path is in the repository or, without one, in the outermost package.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        path.starts_with(&self.disk.top)
    }

    pub(crate) fn locate(&self, path: &str) -> Option<PathBuf> {
        dunce::canonicalize(self.root.join(path)).ok().filter(|path| self.contains(path))
    }

    pub(crate) fn tsconfig_problem(&self, file: FileId) -> Option<Diagnostic> {
        let cause = self
            .resolver
            .tsconfig_problem(self.path(file))?
            .replace(&*self.root.to_string_lossy(), ".");
        Some(Diagnostic::new("tsconfig.json", format!("its `paths` are not applied: {cause}")))
    }

    /// The `package.json` files in and above these folders that are not JSON.
    pub(crate) fn package_problems<'p>(
        &self,
        folders: impl Iterator<Item = &'p Path>,
    ) -> Vec<Diagnostic> {
        let folders = folders.flat_map(Path::ancestors).filter(|it| self.contains(it)).unique();
        let has_one =
            |folder: &&Path| self.disk.list(folder).iter().any(|it| it.name == "package.json");
        let problem = |file: PathBuf| {
            let error =
                serde_json::from_str::<serde::de::IgnoredAny>(&read_text(&file).ok()?).err()?;
            let message = "it is not valid JSON, so imports and import lines may be wrong";
            Some(
                Diagnostic::new(self.display(&file), message)
                    .at(error.line() as u32, error.column() as u32),
            )
        };
        folders.filter(has_one).filter_map(|folder| problem(folder.join("package.json"))).collect()
    }

    pub(crate) fn package_of(&self, path: &Path) -> Option<Arc<Package>> {
        self.resolver.package_of(&self.disk, path)
    }

    /// The source that `specifier` stands for, if it names the package that holds `from` and a
    /// bundler would look for it in that package's build output.
    pub(crate) fn source_behind_own_build(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let (name, subpath) = package::split_specifier(specifier);
        let own = self.package_of(from).filter(|own| own.name == name)?;
        let source = own.source_of(&self.disk, &subpath)?;
        let bundled = self.resolver.as_configured(&self.disk, from, specifier);
        bundled
            .is_none_or(|it| it != source && !it.starts_with(own.directory.join("src")))
            .then_some(source)
    }

    /// The source behind a subpath of the package that holds `file`.
    pub(crate) fn entry(&self, file: FileId, subpath: &str) -> Option<FileId> {
        let path = self.package_of(self.path(file))?.source_of(&self.disk, subpath)?;
        self.may_read(&path).then(|| self.id(&path))
    }

    /// The names that `module` re-exports with `export *`, and the file that each comes through.
    pub(crate) fn stars<'w>(&self, module: &'w Module) -> &'w FxHashMap<Name, FileId> {
        module.stars.get_or_init(|| {
            let mut names = FxHashMap::default();
            let mut seen = FxHashSet::from_iter([module.id]);
            for child in self.star_targets(module) {
                let mut pending = vec![child];
                while let Some(id) = pending.pop() {
                    if !seen.insert(id) {
                        continue;
                    }
                    let reached = self.module(id);
                    for name in reached.block.exports.keys().filter(|name| *name != "default") {
                        names.entry(name.clone()).or_insert(child);
                    }
                    pending.extend(self.star_targets(reached));
                }
            }
            names
        })
    }

    pub(crate) fn star_targets(&self, module: &Module) -> Vec<FileId> {
        module.block.stars.iter().filter_map(|specifier| self.link(module, specifier)).collect()
    }

    /// Parses these files and all that they `export *` from, in parallel. A barrel's table would
    /// otherwise be built by one thread while the others wait for it.
    pub(crate) fn preload(&self, mut files: Vec<FileId>) {
        let mut seen = FxHashSet::default();
        while !files.is_empty() {
            files.retain(|id| seen.insert(*id));
            let modules = files.par_iter().map(|id| self.module(*id));
            let specifiers = modules
                .flat_map(|module| module.block.stars.par_iter().map(move |it| (module, it)));
            files =
                specifiers.filter_map(|(module, specifier)| self.link(module, specifier)).collect();
        }
    }

    /// A path as Storybook's index spells it: `./src/a.ts`, `../b.ts`.
    pub(crate) fn display(&self, path: &Path) -> String {
        relative_path(path, &self.root)
    }

    pub(crate) fn diagnostic(&self, module: &Module) -> Option<Diagnostic> {
        let error = module.error.as_ref()?;
        let position = error.offset.map(|offset| module.position(offset));
        Some(Diagnostic { position, ..Diagnostic::new(self.display(&module.path), &error.message) })
    }

    /// The project's files among `files`, or behind their `export *`, that do not parse.
    pub(crate) fn diagnostics(&self, files: impl IntoIterator<Item = FileId>) -> Vec<Diagnostic> {
        let (mut pending, mut seen) = (Vec::from_iter(files), FxHashSet::default());
        let mut found = Vec::new();
        while let Some(file) = pending.pop() {
            if seen.insert(file) && !is_installed(self.path(file)) {
                found.extend(self.diagnostic(self.module(file)));
                pending.extend(self.star_targets(self.module(file)));
            }
        }
        found.sort_by(|a, b| a.file.cmp(&b.file));
        found
    }
}

/// The way from `folder` to `path`, with slashes and a leading `./` or `../`.
pub(crate) fn relative_path(path: &Path, folder: &Path) -> String {
    let relative = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
    let text = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if relative.starts_with("..") || relative.is_absolute() { text } else { format!("./{text}") }
}

/// The root of the Git repository that `directory` is in.
pub fn repository_of(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|it| it.join(".git").exists())
}

pub(crate) fn is_installed(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}

pub(crate) fn is_declaration_file(path: &Path) -> bool {
    path.to_string_lossy().ends_with(".d.ts")
}

fn is_text(path: &Path) -> bool {
    const KINDS: [&str; 19] = [
        "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "json", "vue", "svelte", "mdx", "md",
        "css", "scss", "sass", "less", "pcss", "styl",
    ];
    path.extension().is_some_and(|own| KINDS.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
}
