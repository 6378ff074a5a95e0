//! The blocks and tags of markup files: Vue and Svelte components, MDX.

use std::ops::Range;

/// An opening tag.
pub(crate) struct Tag<'t> {
    pub name: &'t str,
    /// From `<` to just past `>`.
    pub range: Range<usize>,
    /// Names with their values as written, quotes or braces included; empty for a bare name.
    pub attributes: Vec<(&'t str, &'t str)>,
}

impl<'t> Tag<'t> {
    pub(crate) fn raw(&self, name: &str) -> Option<&'t str> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|&(_, value)| value)
    }

    /// The value of `name="text"` or `name={"text"}`.
    pub(crate) fn text(&self, name: &str) -> Option<&'t str> {
        let value = self.raw(name)?;
        let value =
            value.strip_prefix('{').and_then(|it| it.strip_suffix('}')).map_or(value, str::trim);
        super::literal::unquoted(value)
    }
}

/// Every `<name ...>` outside HTML comments.
pub(crate) fn tags<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Tag<'t>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find('<')?;
            at = start + 1;
            if text[at..].starts_with("!--") {
                at += text[at..].find("-->")?;
            } else if let Some(rest) = text[at..].strip_prefix(name)
                && rest.starts_with(|next: char| next.is_whitespace() || next == '>' || next == '/')
            {
                let (attributes, rest) = attributes(rest)?;
                at = text.len() - rest.len();
                return Some(Tag { name, range: start..at, attributes });
            }
        }
    })
}

/// A tag of a template.
pub(crate) enum Mark<'t> {
    Start(Tag<'t>),
    /// The name in an end tag, and its offset.
    End(&'t str, usize),
}

/// Every tag outside comments, `{{ }}` and the elements that hold plain text.
pub(crate) fn template_marks(text: &str) -> impl Iterator<Item = Mark<'_>> {
    let name_at = |at: usize| {
        let rest = Some(&text[at..]).filter(|rest| rest.starts_with(char::is_alphabetic))?;
        rest.split(|it: char| it.is_whitespace() || "/>".contains(it)).next()
    };
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find(['<', '{'])?;
            at = start + 1;
            let rest = &text[start..];
            let skipped = [("<!--", "-->"), ("{{", "}}")];
            if let Some((_, end)) = skipped.iter().find(|(opening, _)| rest.starts_with(opening)) {
                at += text[at..].find(end)?;
            } else if rest.starts_with("</")
                && let Some(name) = name_at(at + 1)
            {
                at += 1 + name.len();
                return Some(Mark::End(name, start + 2));
            } else if rest.starts_with('<')
                && let Some(name) = name_at(at)
            {
                let (attributes, rest) = attributes(&text[at + name.len()..])?;
                at = text.len() - rest.len();
                let range = start..at;
                if ["script", "style", "textarea"].contains(&name) && !text[..at].ends_with("/>") {
                    at += rest.find(&format!("</{name}")).unwrap_or(rest.len());
                }
                return Some(Mark::Start(Tag { name, range, attributes }));
            }
        }
    })
}

/// The opening tags among the [`template_marks`].
pub(crate) fn template_tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    template_marks(text).filter_map(|mark| match mark {
        Mark::Start(tag) => Some(tag),
        Mark::End(..) => None,
    })
}

/// The attributes up to `>`, and the text after it.
fn attributes(mut rest: &str) -> Option<(Vec<(&str, &str)>, &str)> {
    let mut found = Vec::new();
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == '/');
        if let Some(after) = rest.strip_prefix('>') {
            return Some((found, after));
        }
        let (name, after) =
            rest.split_at(rest.find(|it: char| it.is_whitespace() || "=>/".contains(it))?);
        let (value, after) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
            Some(value) => value.split_at(value_length(value)?),
            None => ("", after),
        };
        found.push((name, value));
        rest = after;
    }
}

fn value_length(text: &str) -> Option<usize> {
    match text.chars().next()? {
        quote @ ('"' | '\'') => Some(text[1..].find(quote)? + 2),
        '{' => braces_length(text),
        _ => text.find(|it: char| it.is_whitespace() || it == '>'),
    }
}

/// The length of the `{ ... }` that `text` starts with.
pub(super) fn braces_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    let end = text.strip_prefix('{')?.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    Some(end? + 2)
}

/// The text with all but its `<script>` blocks blanked, and whether they may hold JSX.
pub(crate) fn script(text: &str) -> (String, bool) {
    let (mut script, mut has_jsx) = (String::with_capacity(text.len()), false);
    for tag in tags(text, "script") {
        let (before, start) =
            (text[..tag.range.start].trim_end_matches([' ', '\t']), tag.range.end);
        let stands_alone = before.is_empty() || before.ends_with(['\n', '>']);
        if stands_alone && tag.range.start >= script.len() {
            let Some(length) = text[start..].find("</script") else { break };
            has_jsx |= tag.text("lang") != Some("ts");
            script.extend(std::iter::repeat_n(' ', start - script.len() - 1));
            script.push('\n');
            script.push_str(&text[start..start + length]);
        }
    }
    (script, has_jsx)
}
