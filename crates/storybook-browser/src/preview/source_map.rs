//! Turns a browser's stack trace into places in the project's files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use sourcemap::{DecodedMap, SourceMapRef};
use url::Url;

use super::Place;
use crate::Storybook;

const MAX_PLACES: usize = 4;

/// Code that is not the project's: packages, and Storybook's own runtime.
const FOREIGN: [&str; 5] = ["node_modules", "/sb-preview/", "/@vite/", "/@id/", "/@react-refresh"];

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s+at .*?(https?://\S+):(\d+):(\d+)\)?$").expect("the pattern is valid")
});

/// The frames of `stack` that lie in the project's own source. Only the Storybook at `base` is asked for maps.
pub(super) async fn places(storybook: &Storybook, base: &Url, stack: &str) -> Vec<Place> {
    let mut maps = HashMap::new();
    let mut places = Vec::new();
    for (script, line, column) in frames(stack) {
        if script.origin() != base.origin() || is_foreign(script.path()) {
            continue;
        }
        let map = match maps.entry(script.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(fetch_map(storybook.http(), &script).await),
        };
        let Some(token) = map.as_ref().and_then(|map| map.lookup_token(line - 1, column - 1))
        else {
            continue;
        };
        let Some(source) = token.get_source().filter(|source| !is_foreign(source)) else {
            continue;
        };
        let code = token
            .get_source_view()
            .and_then(|view| view.get_line(token.get_src_line()))
            .unwrap_or_default();
        places.push(Place {
            file: project_path(
                source,
                &script,
                base,
                storybook.project().map(|project| project.dir.as_path()),
            ),
            line: token.get_src_line() + 1,
            column: token.get_src_col() + 1,
            code: code.trim().chars().take(200).collect(),
        });
    }
    places
        .into_iter()
        .unique_by(|place| (place.file.clone(), place.line))
        .take(MAX_PLACES)
        .collect()
}

fn frames(stack: &str) -> Vec<(Url, u32, u32)> {
    let frames = FRAME.captures_iter(stack).filter_map(|frame| {
        let position = |group: usize| frame[group].parse().ok().filter(|number| *number > 0);
        Some((frame[1].parse().ok()?, position(2)?, position(3)?))
    });
    frames.collect()
}

fn is_foreign(path: &str) -> bool {
    FOREIGN.iter().any(|part| path.contains(part))
}

async fn fetch_map(http: &reqwest::Client, script: &Url) -> Option<DecodedMap> {
    let fetch = async |url: Url| http.get(url).send().await.ok()?.bytes().await.ok();
    let reference =
        sourcemap::locate_sourcemap_reference_slice(&fetch(script.clone()).await?).ok()??;
    let (SourceMapRef::Ref(address) | SourceMapRef::LegacyRef(address)) = &reference;
    if address.starts_with("data:") {
        return reference.get_embedded_sourcemap().ok()?;
    }
    let address =
        script.join(address).ok().filter(|address| address.origin() == script.origin())?;
    sourcemap::decode_slice(&fetch(address).await?).ok()
}

/// Vite names a source relative to its script or by its full path, and Webpack as `webpack://name/./path`.
fn project_path(source: &str, script: &Url, base: &Url, project_dir: Option<&Path>) -> String {
    if let Some(named) = source.strip_prefix("webpack://") {
        return named.split_once("/./").map_or(named, |(_, path)| path).to_owned();
    }
    let served =
        script.join(source).map_or_else(|_| source.to_owned(), |url| url.path().to_owned());
    let served = percent_encoding::percent_decode_str(&served).decode_utf8_lossy();
    let on_disk = served.strip_prefix("/@fs").or(source.starts_with('/').then_some(source));
    match on_disk {
        Some(path) => {
            let relative = project_dir.and_then(|dir| pathdiff::diff_paths(path, dir));
            relative
                .map_or_else(|| path.to_owned(), |path| path.to_string_lossy().replace('\\', "/"))
        }
        None => {
            served.strip_prefix(base.path()).unwrap_or(&served).trim_start_matches('/').to_owned()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_frames_and_ignores_addresses_in_the_message() {
        let stack = "Error: see http://localhost:1/a.js:1:1\n    at play (http://localhost:6006/src/(app)/A.tsx?t=5:12:9)\n    \
                     at async http://localhost:6006/b.js:3:4\n    at <anonymous>:1:1";
        let found: Vec<_> = frames(stack)
            .into_iter()
            .map(|(url, line, column)| (url.path().to_owned(), line, column))
            .collect();
        assert_eq!(found, [("/src/(app)/A.tsx".to_owned(), 12, 9), ("/b.js".to_owned(), 3, 4)]);
    }

    #[test]
    #[cfg(unix)]
    fn names_sources_relative_to_the_project() {
        let base: Url = "http://localhost:6006/".parse().unwrap();
        for (script, source, expected) in [
            ("src/Gr%C3%B6%C3%9Fe%20A/A.tsx?t=1", "A.tsx", "src/Größe A/A.tsx"),
            ("src/A.vue", "/repo/app/src/A.vue", "src/A.vue"),
            ("@fs/repo/ui/B.tsx", "B.tsx", "../ui/B.tsx"),
            ("assets/A-1a2b.js", "../../src/A.tsx", "src/A.tsx"),
            ("A.iframe.bundle.js", "webpack://@acme/ui/./src/A.tsx", "src/A.tsx"),
        ] {
            assert_eq!(
                project_path(
                    source,
                    &base.join(script).unwrap(),
                    &base,
                    Some(Path::new("/repo/app"))
                ),
                expected
            );
        }
    }
}
