//! Which file an import names.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use oxc_resolver::{ResolveOptions, TsconfigDiscovery};
use parking_lot::Mutex;
use path_clean::PathClean;
use rustc_hash::FxHashMap;

use super::{
    disk::Disk,
    is_installed,
    package::{Package, split_specifier},
};

pub(crate) struct Resolver {
    inner: oxc_resolver::Resolver,
    /// Uses only a tsconfig that `main` names, which discovery would not find.
    named_tsconfig: Option<oxc_resolver::Resolver>,
    /// The bundler's aliases: a prefix and what replaces it.
    aliases: Vec<(String, PathBuf)>,
    root: PathBuf,
    top: PathBuf,
    packages: Mutex<FxHashMap<PathBuf, Option<Arc<Package>>>>,
    members: OnceLock<Vec<Package>>,
}

impl Resolver {
    pub(crate) fn new(root: &Path, top: &Path) -> Self {
        Self {
            inner: oxc_resolver::Resolver::new(options(Some(TsconfigDiscovery::Auto))),
            named_tsconfig: None,
            aliases: Vec::new(),
            root: root.to_owned(),
            top: top.to_owned(),
            packages: Mutex::default(),
            members: OnceLock::new(),
        }
    }

    pub(crate) fn configure(&mut self, aliases: Vec<(String, PathBuf)>, tsconfig: Option<PathBuf>) {
        self.aliases = aliases;
        self.named_tsconfig = tsconfig.map(|config_file| {
            let named = oxc_resolver::TsconfigOptions {
                config_file,
                references: oxc_resolver::TsconfigReferences::Auto,
            };
            oxc_resolver::Resolver::new(options(Some(TsconfigDiscovery::Manual(named))))
        });
    }

    /// Why the tsconfig that governs `file` cannot be used.
    pub(crate) fn tsconfig_problem(&self, file: &Path) -> Option<String> {
        self.inner.find_tsconfig(file).err().map(|error| error.to_string())
    }

    pub(crate) fn forget(&mut self) {
        self.named_tsconfig.iter().chain([&self.inner]).for_each(|resolver| resolver.clear_cache());
        self.members = OnceLock::new();
    }

    /// Prefers types to code and, for the project's own packages, source to build output.
    pub(crate) fn resolve(&self, disk: &Disk, from: &Path, specifier: &str) -> Option<PathBuf> {
        let specifier = specifier.split('?').next()?;
        if is_installed(from) {
            return self.inner.resolve_dts(from, specifier).ok().map(|found| found.into_path_buf());
        }
        if specifier.starts_with('.') {
            let found = self.by_rules(from, specifier);
            if found.is_none() {
                observe(disk, &from.parent()?.join(specifier));
            }
            return found;
        }
        let found = self.as_configured(disk, from, specifier);
        let (name, subpath) = split_specifier(specifier);
        let Some(path) = found else {
            let tsconfig = self.inner.find_tsconfig(from).ok().flatten();
            tsconfig
                .iter()
                .flat_map(|it| it.resolve_path_alias_or_base_url(specifier))
                .for_each(|it| observe(disk, &it));
            return self.member(disk, from, name, &subpath);
        };
        let owner = (!is_installed(&path)).then(|| self.package_of(disk, &path)).flatten();
        let is_built = |package: &Arc<Package>| {
            package.name == name && !path.starts_with(package.directory.join("src"))
        };
        owner.filter(is_built).and_then(|package| package.source_of(disk, &subpath)).or(Some(path))
    }

    /// By aliases, tsconfig and `package.json` alone, with no search for unbuilt source.
    pub(crate) fn as_configured(
        &self,
        disk: &Disk,
        from: &Path,
        specifier: &str,
    ) -> Option<PathBuf> {
        self.by_alias(disk, from, specifier).or_else(|| self.by_rules(from, specifier))
    }

    fn by_rules(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let found = self.named_tsconfig.iter().chain([&self.inner]).find_map(|resolver| {
            let typed = resolver.resolve_dts(from, specifier);
            // A stylesheet's generated declaration file must not hide the stylesheet.
            let is_stand_in =
                |path: &Path| !is_installed(path) && path.to_string_lossy().ends_with("ss.d.ts");
            match typed {
                Ok(found) if !is_stand_in(found.path()) => Some(found),
                typed => resolver.resolve_file(from, specifier).or(typed).ok(),
            }
        });
        // A tsconfig that extends a package which is not installed must not stop plain imports.
        let plain = || self.inner.resolve(from.parent()?, specifier).ok();
        found.or_else(plain).map(|found| found.into_path_buf())
    }

    fn by_alias(&self, disk: &Disk, from: &Path, specifier: &str) -> Option<PathBuf> {
        self.aliases.iter().find_map(|(prefix, replacement)| {
            let rest = specifier.strip_prefix(prefix.trim_end_matches('/'))?;
            let target = replacement
                .join(if rest.is_empty() { rest } else { rest.strip_prefix('/')? })
                .clean();
            let found = self.by_rules(from, target.to_str()?);
            if found.is_none() {
                observe(disk, &target);
            }
            found
        })
    }

    /// An entry of the importer's own package or of another in its workspace, linked or not.
    fn member(&self, disk: &Disk, from: &Path, name: &str, subpath: &str) -> Option<PathBuf> {
        if let Some(own) = self.package_of(disk, from).filter(|own| own.name == name) {
            return own.source_of(disk, subpath);
        }
        let members = self.members.get_or_init(|| {
            let roots =
                self.root.ancestors().take_while(|directory| directory.starts_with(&self.top));
            roots.flat_map(|root| Package::members(disk, root)).collect()
        });
        members.iter().find(|package| package.name == name)?.source_of(disk, subpath)
    }

    /// The nearest package with a name that holds `path`.
    pub(crate) fn package_of(&self, disk: &Disk, path: &Path) -> Option<Arc<Package>> {
        path.ancestors().skip(1).take_while(|directory| directory.starts_with(&self.top)).find_map(
            |directory| {
                let mut packages = self.packages.lock();
                let read = || {
                    Package::read(disk, directory)
                        .filter(|package| !package.name.is_empty())
                        .map(Arc::new)
                };
                packages.entry(directory.to_owned()).or_insert_with(read).clone()
            },
        )
    }
}

/// Notices when a file that an import misses is created.
fn observe(disk: &Disk, missing: &Path) {
    if !is_installed(missing) {
        disk.observe_directory(&missing.clean());
    }
}

fn options(tsconfig: Option<TsconfigDiscovery>) -> ResolveOptions {
    let strings = |list: &[&str]| list.iter().map(ToString::to_string).collect();
    ResolveOptions {
        tsconfig,
        condition_names: strings(&[
            "storybook",
            "source",
            "types",
            "import",
            "module",
            "browser",
            "require",
        ]),
        extensions: strings(&[
            ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".json", ".web.ts", ".web.tsx", ".web.js",
        ]),
        main_fields: strings(&["module", "main"]),
        node_path: false,
        ..ResolveOptions::default()
    }
}
