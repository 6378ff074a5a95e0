//! Globs as Storybook writes them. The glob crates lack its `@(a|b)` and `!(a)` groups.

use std::path::{Path, PathBuf};

use fancy_regex::Regex;
use path_clean::PathClean;
use rustc_hash::FxHashSet;

use super::disk::Disk;

/// Directories nested deeper than this are not searched.
const MAX_DEPTH: usize = 40;

pub(crate) struct Glob {
    regex: Regex,
    depth: usize,
    enters_packages: bool,
}

impl Glob {
    pub(crate) fn new(pattern: &str) -> Result<Self, String> {
        let pattern = pattern.trim_start_matches("./");
        let regex = Regex::new(&format!("^{}$", translate(pattern, 0)))
            .map_err(|_| format!("`{pattern}` is not a valid glob"))?;
        let depth = if pattern.contains("**") { MAX_DEPTH } else { pattern.matches('/').count() };
        Ok(Self { regex, depth, enters_packages: pattern.contains("node_modules") })
    }

    fn matches(&self, path: &str) -> bool {
        self.regex.is_match(path).unwrap_or(false)
    }

    /// The matching files below `directory`, as sorted paths from it.
    pub(crate) fn find(&self, disk: &Disk, directory: &Path) -> Vec<String> {
        // Links may lead to one another, so each target is entered once.
        let (mut found, mut entered) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<(PathBuf, String, usize)> =
            vec![(directory.to_owned(), String::new(), 0)];
        while let Some((directory, prefix, depth)) = pending.pop() {
            for entry in disk.list(&directory).iter() {
                let path = format!("{prefix}{}", entry.name);
                if !entry.is_dir {
                    found.extend(self.matches(&path).then_some(path));
                } else if depth < self.depth
                    && (self.enters_packages || entry.name != "node_modules")
                    && entry.target.clone().is_none_or(|target| entered.insert(target))
                {
                    pending.push((directory.join(&entry.name), path + "/", depth + 1));
                }
            }
        }
        found.sort();
        found
    }
}

/// The files that a pattern names from `directory`. One without a wildcard names itself.
pub(crate) fn expand(disk: &Disk, directory: &Path, pattern: &str) -> Vec<PathBuf> {
    let Some((base, rest)) = split(pattern) else { return vec![directory.join(pattern).clean()] };
    let base = directory.join(base).clean();
    let glob = Glob::new(rest).ok().filter(|_| base.starts_with(&disk.top));
    glob.iter().flat_map(|glob| glob.find(disk, &base)).map(|path| base.join(path)).collect()
}

/// Splits a pattern into its leading plain directory and the rest, if it has any wildcard.
pub(crate) fn split(pattern: &str) -> Option<(&str, &str)> {
    let wildcard = pattern.find(['*', '?', '{', '[', '('])?;
    Some(
        pattern[..wildcard]
            .rfind('/')
            .map_or((".", pattern), |slash| (&pattern[..slash], &pattern[slash + 1..])),
    )
}

fn translate(pattern: &str, depth: usize) -> String {
    let mut regex = String::new();
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (opening, operator) = if "@?*+!".contains(first) && after.starts_with('(') {
            (after, first)
        } else {
            (rest, '@')
        };
        if let Some((choices, tail)) = group(opening).filter(|_| depth < MAX_DEPTH) {
            let any = choices
                .iter()
                .map(|choice| translate(choice, depth + 1))
                .collect::<Vec<_>>()
                .join("|");
            regex += &match operator {
                '@' => format!("(?:{any})"),
                '!' if tail.is_empty() => format!("(?!(?:{any})$)[^/]*"),
                '!' if any.contains('*') && tail.starts_with('.') => {
                    format!("(?!(?:{any}){})[^/]*", translate(tail, depth + 1))
                }
                '!' => format!("(?!{any})[^/]*"),
                repeat => format!("(?:{any}){repeat}"),
            };
            rest = tail;
        } else if let Some(tail) = rest.strip_prefix("**/") {
            regex += "(?:[^/]+/)*";
            rest = tail;
        } else if rest == "**" {
            return regex + ".*";
        } else if let Some((class, tail)) = after.split_once(']').filter(|_| first == '[') {
            regex += &format!(
                "[{}]",
                class.strip_prefix('!').map_or(class.to_owned(), |it| format!("^{it}"))
            );
            rest = tail;
        } else {
            regex += &match first {
                '*' => "[^/]*".to_owned(),
                '?' => "[^/]".to_owned(),
                plain => regex::escape(&plain.to_string()),
            };
            rest = after;
        }
    }
    regex
}

/// The choices of a leading `(a|b)` or `{a,b}`, and what follows it.
fn group(text: &str) -> Option<(Vec<&str>, &str)> {
    let separator = match text.bytes().next()? {
        b'(' => b'|',
        b'{' => b',',
        _ => return None,
    };
    let (mut choices, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, byte) in text.bytes().enumerate() {
        depth += i32::from(matches!(byte, b'(' | b'{')) - i32::from(matches!(byte, b')' | b'}'));
        if depth == 0 || (depth == 1 && byte == separator) {
            choices.push(&text[start..at]);
            start = at + 1;
        }
        if depth == 0 {
            return Some((choices, &text[start..]));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    #[test]
    fn patterns_match_as_in_storybook() {
        for (pattern, yes, no) in [
            ("**/*.stories.@(js|tsx)", "a/b/C.stories.tsx", "a/C.stories.ts"),
            ("**/*.@(mdx|stories.@(js|ts))", "C.stories.ts", "C.ts"),
            ("*.stories.{ts,tsx}", "C.stories.ts", "a/C.stories.ts"),
            ("**/!(*.docs).mdx", "a/intro.mdx", "a/button.docs.mdx"),
            ("!(legacy)/*.ts?(x)", "new/a.tsx", "legacy/a.tsx"),
            ("**/*.stories.[tj]s(x|)", "größe/a.stories.jsx", "a.stories.cs"),
        ] {
            let glob = Glob::new(pattern).unwrap();
            assert!(glob.matches(yes) && !glob.matches(no), "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_pattern_made_from_a_path_matches_it_and_no_longer_one(
            segments in prop::collection::vec(("[a-cé.+^$ -]{1,4}", 0..5_usize), 1..4),
        ) {
            let blurred = segments.iter().map(|(name, way)| match way {
                0 => format!("_{name}"),
                1 => "*".to_owned(),
                2 => format!("?{name}"),
                3 => format!("@(other|_{name})"),
                _ => format!("{{_{name},other}}"),
            });
            let glob = Glob::new(&blurred.collect::<Vec<_>>().join("/")).unwrap();
            let path = segments.iter().map(|(name, _)| format!("_{name}")).collect::<Vec<_>>().join("/");
            prop_assert!(glob.matches(&path) && !glob.matches(&(path + "/more")));
        }
    }
}
