//! Block tags in documentation comments.

use crate::DocTag;

/// Splits a comment, already without its `/**` and `*` margins, into prose and block tags.
/// An `@` inside a code fence starts no tag.
pub fn split_tags(comment: &str) -> (String, Vec<DocTag>) {
    let mut prose = String::new();
    let mut tags: Vec<DocTag> = Vec::new();
    let mut in_fence = false;
    for line in comment.lines() {
        in_fence ^= line.trim_start().starts_with("```");
        match tag_start(line).filter(|_| !in_fence) {
            Some((name, text)) => tags.push(DocTag { name: name.into(), text: text.into() }),
            None => {
                let text = tags.last_mut().map_or(&mut prose, |tag| &mut tag.text);
                text.push('\n');
                text.push_str(line);
            }
        }
    }
    for tag in &mut tags {
        tag.text = tag.text.trim().to_owned();
    }
    (prose.trim().to_owned(), tags)
}

/// Removes every tag with one of these names, and gives the text of the first.
pub fn take_tag(tags: &mut Vec<DocTag>, names: &[&str]) -> Option<String> {
    let taken: Vec<_> = tags.extract_if(.., |tag| names.contains(&tag.name.as_str())).collect();
    taken.into_iter().next().map(|tag| tag.text)
}

fn tag_start(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('@')?;
    let (name, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let name = name.trim_end_matches(':');
    (!name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
        .then_some((name, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_run_to_the_next_tag_outside_code() {
        let (prose, mut tags) = split_tags(
            "Sizes.\r\n@acme/ui has more\n@example\n```\n@Input x\n```\n@deprecated Use `b`.",
        );
        assert_eq!(prose, "Sizes.\n@acme/ui has more");
        assert_eq!(take_tag(&mut tags, &["deprecated"]).as_deref(), Some("Use `b`."));
        assert_eq!(tags, [DocTag { name: "example".into(), text: "```\n@Input x\n```".into() }]);
    }
}
