//! `$ref` in v1 manifests: a path relative to the manifest, then a JSON Pointer.

use std::sync::LazyLock;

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
pub(super) const MAX_REFERENCED_FILES: usize = 30_000;
/// How many times over `$ref`s may read a source's files. Storybook refers to each part once.
const MAX_REREADS: usize = 8;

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
    objects: FxHashMap<usize, Result<IndexMap<String, &'a RawValue>, Diagnostic>>,
    roots: FxHashMap<String, Result<(JsonFile<'a>, &'a RawValue), Diagnostic>>,
    /// How many more bytes may be read, so that a small manifest cannot repeat a large part without end.
    room: usize,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        let room = files.bytes().saturating_mul(MAX_REREADS);
        Self { files, objects: FxHashMap::default(), roots: FxHashMap::default(), room }
    }

    /// The value that `reference` in `from` points at, and the file it stands in.
    pub(super) fn follow<T: Deserialize<'a>>(
        &mut self,
        from: JsonFile<'a>,
        reference: &str,
        known: &[Diagnostic],
    ) -> Result<(JsonFile<'a>, T), Diagnostic> {
        let not_followed = |why: &str| {
            let reference = shorten(reference, 200);
            Diagnostic::new(
                from.path,
                format!("`$ref` {reference:?} {why}, so it was not followed."),
            )
        };
        let (path, pointer) = split(from.path, reference)
            .ok_or_else(|| not_followed("is not a JSON file inside this Storybook"))?;
        let root = self.roots.entry(path).or_insert_with_key(|path| root(self.files, path));
        let (file, mut value) = root.clone()?;
        for token in pointer.split('/').skip(1) {
            let members = self.objects.entry(value.get().as_ptr().addr());
            let members = members.or_insert_with(|| file.raw_members(value, known));
            let members = members.as_ref().map_err(Clone::clone)?;
            value = members.get(&token.replace("~1", "/").replace("~0", "~")).ok_or_else(|| {
                let pointer = shorten(&pointer, 200);
                let message =
                    format!("has nothing at `{pointer}`. Publish all files of one build together.");
                Diagnostic::new(file.path, message)
            })?;
        }
        self.room = self.room.checked_sub(value.get().len()).ok_or_else(|| {
            not_followed(&format!(
                "is past the limit of reading the source {MAX_REREADS} times over"
            ))
        })?;
        Ok((file, file.part(value.get(), known)?))
    }
}

fn root<'a>(files: &'a Files, path: &str) -> Result<(JsonFile<'a>, &'a RawValue), Diagnostic> {
    let file = files.open(path).unwrap_or_else(|| {
        let why = if files.fetched.contains_key(path) {
            "is missing. Publish the whole build, with its `services` folder.".to_owned()
        } else {
            format!("was not read: a source may refer to at most {MAX_REFERENCED_FILES} files.")
        };
        Err(Diagnostic::new(path, why))
    })?;
    Ok((file, file.parse()?))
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
