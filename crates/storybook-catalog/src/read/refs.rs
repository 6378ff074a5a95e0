//! `$ref` in v1 manifests: a path relative to the manifest, then a JSON Pointer.

use std::{collections::hash_map::Entry, sync::LazyLock};

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Files, JsonFile};
use crate::{
    Diagnostic,
    text::{path_segments, shorten},
};

/// The most files that one source's `$ref`s may name.
pub const MAX_REFERENCED_FILES: usize = 30_000;

/// The files that a manifest refers to, found without building its entries.
pub(super) fn referenced_files(file: JsonFile<'_>) -> Vec<String> {
    // Inside a JSON string these quotes would be escaped, so only real keys match.
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""\$ref"[ \t\r\n]*:[ \t\r\n]*("(?:[^"\\]|\\.)*")"#)
            .expect("the pattern is valid")
    });
    if !file.text.contains("\"$ref\"") {
        return Vec::new();
    }
    REFERENCE
        .captures_iter(file.text)
        .filter_map(|found| serde_json::from_str::<String>(&found[1]).ok())
        .filter_map(|reference| Some(split(file.path, &reference)?.0))
        .collect()
}

/// The file, from the source's root, and the pointer. `None` for anything outside the source.
fn split(from: &str, reference: &str) -> Option<(String, String)> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (path, pointer) = reference.split_once('#').unwrap_or((reference, ""));
    let path = decode(path);
    if path.is_empty() {
        return Some((from.to_owned(), decode(pointer)));
    }
    let joined = format!("{from}/../{path}");
    let segments = path_segments(&joined);
    let inside = !path.starts_with(['/', '\\'])
        && !path.contains([':', '\0'])
        && segments.first() != Some(&"..");
    (inside && path.ends_with(".json")).then(|| (segments.join("/"), decode(pointer)))
}

pub(super) struct Resolver<'a> {
    files: &'a Files,
    /// Objects already split into members, by address: many pointers pass through the same ones.
    objects: FxHashMap<usize, IndexMap<String, &'a RawValue>>,
    roots: FxHashMap<String, (JsonFile<'a>, &'a RawValue)>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self { files, objects: FxHashMap::default(), roots: FxHashMap::default() }
    }

    /// The value that `reference` in `from` points at, and the file it stands in.
    pub(super) fn follow<T: Deserialize<'a>>(
        &mut self,
        from: JsonFile<'a>,
        reference: &str,
    ) -> Result<(JsonFile<'a>, T), Diagnostic> {
        let (path, pointer) = split(from.path, reference).ok_or_else(|| {
            let reference = shorten(reference, 200);
            Diagnostic::new(from.path, format!("`$ref` {reference:?} is not a JSON file inside this Storybook, so it was not followed."))
        })?;
        let (file, mut value) = self.root(path)?;
        for token in pointer.split('/').skip(1) {
            let address = value.get().as_ptr().addr();
            let members = match self.objects.entry(address) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(file.part(value)?),
            };
            value = members.get(&token.replace("~1", "/").replace("~0", "~")).ok_or_else(|| {
                Diagnostic::new(
                    file.path,
                    format!(
                        "has nothing at `{}`. Publish all files of one build together.",
                        shorten(&pointer, 200)
                    ),
                )
            })?;
        }
        Ok((file, file.part(value)?))
    }

    fn root(&mut self, path: String) -> Result<(JsonFile<'a>, &'a RawValue), Diagnostic> {
        if let Some(&root) = self.roots.get(&path) {
            return Ok(root);
        }
        let file = self.files.open(&path).unwrap_or_else(|| {
            let why = if self.files.fetched.contains_key(&path) {
                "is missing. Publish the whole build, with its `services` folder.".to_owned()
            } else {
                format!("was not read: a source may refer to at most {MAX_REFERENCED_FILES} files.")
            };
            Err(Diagnostic::new(&path, why))
        })?;
        let root = (file, file.parse()?);
        self.roots.insert(path, root);
        Ok(root)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_stays_inside_the_source() {
        let from = "manifests/components.json";
        assert_eq!(
            split(from, "../services/gr%C3%B6.json#/a"),
            Some(("services/grö.json".into(), "/a".into()))
        );
        for outside in [
            "../../x.json",
            "%2e%2e/%2e%2e/x.json",
            "..\\..\\x.json",
            "/x.json",
            "//host/x.json",
            "http://host/x.json",
            "C:/x.json",
            "../.env",
        ] {
            assert_eq!(split(from, outside), None, "{outside}");
        }
    }
}
