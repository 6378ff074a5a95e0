//! Where a built Storybook keeps its styles: in `iframe.html`, the files it links, and its scripts.

use std::sync::LazyLock;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::TokenReader;
use crate::{
    Diagnostic,
    text::{path_segments, shorten},
};

/// The page that stories render in.
pub const PREVIEW_PAGE: &str = "iframe.html";

static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"@import\s*(?:url\(\s*)?["']?([^"')\s;]+)"#));
static SCRIPT_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"import\s*["']([^"']+\.js)["']"#));
/// Vite lists the stylesheets of the chunks that a script loads.
static CHUNK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["`]((?:\./|assets/)[^"`\s]{1,200}\.css)["`]"#));
/// webpack's css-loader puts each stylesheet in a string.
static EMBEDDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\.push\(\[\w+\.id,\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"#)
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// What a stylesheet's `@import` rules name.
pub fn stylesheet_imports(text: &str) -> impl Iterator<Item = String> {
    IMPORT.captures_iter(text).map(|found| found[1].to_owned())
}

impl TokenReader {
    /// Adds a file of a built Storybook that is served under the URL path `base`. Gives the files
    /// that it leads to, from the Storybook's root.
    pub fn built_file(&mut self, path: &str, text: &str, base: &str) -> Vec<String> {
        let captured = |pattern: &Regex| {
            pattern.captures_iter(text).map(|found| found[1].to_owned()).collect_vec()
        };
        let links = if path == PREVIEW_PAGE {
            self.page(text)
        } else if path.ends_with(".js") {
            for code in captured(&EMBEDDED).iter().filter(|code| code.contains("--")) {
                let css = code[1..code.len() - 1]
                    .replace("\\n", "\n")
                    .replace("\\r", "")
                    .replace("\\t", " ");
                self.stylesheet(path, &css.replace("\\\"", "\"").replace("\\'", "'"));
            }
            let from_root =
                |link: String| if link.starts_with("assets/") { format!("/{link}") } else { link };
            captured(&CHUNK).into_iter().map(from_root).collect()
        } else {
            self.file(path, text);
            stylesheet_imports(text).collect()
        };
        links.iter().filter_map(|link| self.locate(path, link, base)).collect()
    }

    fn page(&mut self, html: &str) -> Vec<String> {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let (mut links, mut open) = (Vec::new(), Vec::new());
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let attribute = |name: &str| {
                        tag.attributes
                            .get(name.as_bytes())
                            .map(|it| String::from_utf8_lossy(it).into_owned())
                    };
                    let is_wanted =
                        |rel: String| rel.contains("stylesheet") || rel == "modulepreload";
                    links.extend(match &**tag.name {
                        b"link" if attribute("rel").is_some_and(is_wanted) => attribute("href"),
                        b"script" => attribute("src"),
                        _ => None,
                    });
                    open = tag.name.to_vec();
                }
                Token::String(text) => {
                    let text = String::from_utf8_lossy(&text);
                    match &*open {
                        b"style" => self.stylesheet(PREVIEW_PAGE, &text),
                        b"script" => links.extend(
                            SCRIPT_IMPORT.captures_iter(&text).map(|found| found[1].to_owned()),
                        ),
                        _ => {}
                    }
                }
                _ => open.clear(),
            }
        }
        links
    }

    /// A link's file, if it is inside the Storybook and not Storybook's own.
    fn locate(&mut self, from: &str, link: &str, base: &str) -> Option<String> {
        let link = percent_decode_str(link.split(['?', '#']).next()?).decode_utf8_lossy();
        if link.starts_with("//") || link.contains(':') {
            if link.ends_with(".css") && !link.contains("font") {
                let message = format!(
                    "links {}, which is outside the Storybook and is not read.",
                    shorten(&link, 200)
                );
                self.problem(Diagnostic::new(from, message));
            }
            return None;
        }
        let path = match link.strip_prefix(base).or(link.strip_prefix('/')) {
            Some(from_root) => from_root.to_owned(),
            None => format!("{from}/../{link}"),
        };
        let segments = path_segments(&path);
        let is_inside =
            segments.first().is_some_and(|first| *first != ".." && !first.starts_with("sb-"));
        (is_inside && [".css", ".js"].iter().any(|extension| path.ends_with(extension)))
            .then(|| segments.join("/"))
    }
}
