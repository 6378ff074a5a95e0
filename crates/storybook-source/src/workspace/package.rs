//! A `package.json`, and the source files behind its entry points.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use path_clean::PathClean;
use serde_json::Value;

use super::{disk::Disk, glob};

const EXTENSIONS: [&str; 7] = ["ts", "tsx", "mts", "js", "jsx", "mjs", "vue"];

/// Folders that a build writes to, at the top of a package or nested in one another.
const BUILD_FOLDERS: [&str; 14] = [
    "dist",
    "build",
    "lib",
    "out",
    "es",
    "esm",
    "cjs",
    "mjs",
    "umd",
    "types",
    "dts",
    "module",
    "commonjs",
    "typescript",
];

#[derive(Default, serde::Deserialize)]
struct PnpmWorkspace {
    packages: Vec<String>,
}

pub(crate) struct Package {
    pub directory: PathBuf,
    pub name: String,
    pub json: Value,
}

impl Package {
    pub(crate) fn read(disk: &Disk, directory: &Path) -> Option<Self> {
        let text = super::read_text(&directory.join("package.json")).ok()?;
        disk.observe_directory(directory);
        let json: Value = serde_json::from_str(&text).ok()?;
        Some(Self {
            directory: directory.to_owned(),
            name: json["name"].as_str().unwrap_or_default().to_owned(),
            json,
        })
    }

    /// The packages of the workspace whose root is `directory`, its own among them.
    pub(crate) fn members(disk: &Disk, directory: &Path) -> Vec<Self> {
        let own = Self::read(disk, directory);
        let json = own.as_ref().map_or(&Value::Null, |own| &own.json);
        let listed = json["workspaces"].get("packages").unwrap_or(&json["workspaces"]);
        let yaml = super::read_text(&directory.join("pnpm-workspace.yaml")).unwrap_or_default();
        let pnpm: PnpmWorkspace = serde_norway::from_str(&yaml).unwrap_or_default();
        let patterns =
            strings_in(listed).into_iter().chain(pnpm.packages.iter().map(String::as_str));
        let manifests = patterns.filter(|pattern| !pattern.starts_with('!')).flat_map(|pattern| {
            glob::expand(
                disk,
                directory,
                &format!("{}/package.json", pattern.trim_end_matches('/')),
            )
        });
        let members = manifests.filter_map(|it| Self::read(disk, it.parent()?)).collect_vec();
        members.into_iter().chain(own).collect()
    }

    /// Whether others import it by name, as opposed to an application.
    pub(crate) fn is_importable(&self) -> bool {
        !self.name.is_empty()
            && ["exports", "main", "module", "types"].iter().any(|key| self.json.get(key).is_some())
    }

    /// Subpaths such as `.` and `./icons/*`, each with the files that it names.
    pub(crate) fn entries(&self) -> Vec<(&str, Vec<&str>)> {
        match self.json.get("exports") {
            Some(Value::Object(map)) if map.keys().any(|key| key.starts_with('.')) => {
                map.iter().map(|(subpath, target)| (subpath.as_str(), strings_in(target))).collect()
            }
            Some(target) => vec![(".", strings_in(target))],
            None => {
                let fields = ["source", "types", "typings", "module", "main"]
                    .iter()
                    .filter_map(|key| self.json[key].as_str());
                vec![(".", fields.chain(["index"]).collect()), ("./*", vec!["./*"])]
            }
        }
    }

    /// The source file behind a subpath, built or not.
    pub(crate) fn source_of(&self, disk: &Disk, subpath: &str) -> Option<PathBuf> {
        let entries = self.entries();
        let matching =
            entries.iter().filter_map(|(pattern, targets)| match pattern.split_once('*') {
                Some((before, after)) => Some((
                    before.len(),
                    subpath.strip_prefix(before)?.strip_suffix(after)?,
                    targets,
                )),
                None => (*pattern == subpath).then_some((usize::MAX, "", targets)),
            });
        let (_, wildcard, targets) = matching.max_by_key(|(length, ..)| *length)?;
        let named = targets
            .iter()
            .sorted_by_key(|target| target.ends_with("css"))
            .map(|target| target.replace('*', wildcard));
        // Bundlers rename entries, but the source is then nearly always named after the subpath.
        let guessed = (!targets.is_empty())
            .then(|| format!("dist/{}", subpath.strip_prefix("./").unwrap_or("index")));
        named.chain(guessed).find_map(|target| self.source_behind(disk, &target))
    }

    fn source_behind(&self, disk: &Disk, target: &str) -> Option<PathBuf> {
        let target = target.trim_start_matches("./");
        let segments: Vec<_> = target.split('/').collect();
        let built = segments[..segments.len() - 1]
            .iter()
            .take_while(|segment| BUILD_FOLDERS.contains(segment))
            .count();
        let mut candidates = Vec::new();
        for skipped in (built.min(1)..=built).rev() {
            candidates.extend(
                ["src", "", "lib"]
                    .map(|folder| self.directory.join(folder).join(segments[skipped..].join("/"))),
            );
        }
        if built == 0 {
            candidates.swap(0, 1);
        }
        candidates.iter().find_map(|candidate| script_at(disk, &candidate.clean()))
    }

    /// The subpaths that may export what `file` declares, the likeliest first.
    pub(crate) fn subpaths_for(&self, file: &Path) -> Vec<String> {
        let Ok(inside) = file.strip_prefix(&self.directory) else { return Vec::new() };
        let inside = inside.with_extension("");
        let segments: Vec<_> =
            inside.iter().filter_map(|it| it.to_str()).filter(|it| *it != "index").collect();
        let has_exports = self.json.get("exports").is_some();
        let mut subpaths = Vec::new();
        for (pattern, _) in self.entries() {
            if !pattern.contains('*') {
                subpaths.push(pattern.to_owned());
            } else if has_exports {
                for start in (0..segments.len().min(3)).rev() {
                    subpaths.extend(
                        (start + 1..=segments.len())
                            .map(|end| pattern.replace('*', &segments[start..end].join("/"))),
                    );
                }
            }
        }
        let is_near = |subpath: &str| {
            subpath
                .rsplit('/')
                .next()
                .is_some_and(|last| segments.iter().any(|it| it.eq_ignore_ascii_case(last)))
        };
        subpaths.sort_by_key(|subpath| (subpath != ".", !is_near(subpath)));
        subpaths
    }
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(map) => map.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

/// The script that is `path` with some other extension, or the index of that folder.
fn script_at(disk: &Disk, path: &Path) -> Option<PathBuf> {
    let (name, parent) = (path.file_name()?.to_str()?, path.parent()?);
    let listing = disk.list(parent);
    let is_code =
        |extension: &str| EXTENSIONS.contains(&extension) || ["cjs", "cts"].contains(&extension);
    let stem = match name.rsplit_once('.') {
        Some((_, extension)) if !is_code(extension) => {
            return listing
                .iter()
                .any(|entry| entry.name == name && !entry.is_dir)
                .then(|| path.to_owned());
        }
        Some(_) => name.split('.').next()?,
        None => name,
    };
    let has = |name: &str, is_dir: bool| {
        listing.iter().any(|entry| entry.name == name && entry.is_dir == is_dir)
    };
    let file = EXTENSIONS
        .iter()
        .map(|extension| format!("{stem}.{extension}"))
        .find(|name| has(name, false));
    match file {
        Some(file) => Some(parent.join(file)),
        None if has(stem, true) => script_at(disk, &parent.join(stem).join("index")),
        None => None,
    }
}

/// `("@acme/ui", "./button")` for `@acme/ui/button`.
pub(crate) fn split_specifier(specifier: &str) -> (&str, String) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    let (name, rest) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
    (name, format!(".{rest}"))
}

/// The package that a specifier names, unless it is a path or looks like a project's alias.
pub(crate) fn package_named(specifier: &str) -> Option<&str> {
    let name = split_specifier(specifier).0;
    let is_local = name.starts_with(['.', '#', '~']) || name.starts_with("@/");
    (!is_local && !["", "@", "src"].contains(&name)).then_some(name)
}
