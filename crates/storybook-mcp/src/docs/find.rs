//! One entry by id or name, across sources, or a reply that helps to find it.

use itertools::Itertools;
use storybook_catalog::{
    Entry, Lookup, render,
    text::{one_line, shorten},
};

use crate::{Call, Loaded, ToolError};

const CANDIDATES_SHOWN: usize = 12;

/// The entry that `name` means. The first source to know the name answers, and the reply notes
/// which others know it too.
pub(crate) fn entry<'a>(
    name: &str,
    sources: &'a [Loaded<'a>],
    call: &Call,
) -> Result<(&'a Loaded<'a>, Entry<'a>), ToolError> {
    let mut answers = sources
        .iter()
        .map(|loaded| (loaded, loaded.catalog.lookup(name)))
        .filter(|(_, lookup)| *lookup != Lookup::Missing)
        .collect_vec();
    // An exact id in any source beats a name in an earlier one.
    answers
        .sort_by_key(|(_, lookup)| !matches!(lookup, Lookup::Found(entry) if entry.id() == name));
    match &answers[..] {
        [(loaded, Lookup::Found(entry)), others @ ..] => {
            let origin = || format!("{} is from source `{}`.", entry.id(), loaded.source.id);
            if !others.is_empty() {
                let others = others.iter().map(|(other, _)| &other.source.id).join(", ");
                call.note(format!(
                    "{} Also in: {others}; pass storybookId for that one.",
                    origin()
                ));
            } else if sources.len() > 1 && !call.is_main(loaded.source) {
                call.note(origin());
            }
            Ok((loaded, *entry))
        }
        [(loaded, Lookup::Ambiguous(entries)), ..] => Err(ambiguous(name, loaded, entries, call)),
        _ => Err(missing(name, sources, call)),
    }
}

fn ambiguous(name: &str, loaded: &Loaded<'_>, entries: &[Entry<'_>], call: &Call) -> ToolError {
    let lines = entries.iter().take(CANDIDATES_SHOWN).map(|&it| line(loaded, it, call)).join("\n");
    let more =
        (entries.len() > CANDIDATES_SHOWN).then(|| format!(" (the first {CANDIDATES_SHOWN})"));
    ToolError::new(format!(
        "{:?} is ambiguous: {} entries have that name. Ask by id{}:\n{lines}",
        shorten(name, 100),
        entries.len(),
        more.unwrap_or_default()
    ))
}

fn missing(name: &str, sources: &[Loaded<'_>], call: &Call) -> ToolError {
    let advice = uses(name, sources, call).unwrap_or_else(|| {
        let near = sources.iter().flat_map(|loaded| {
            loaded.catalog.suggest(name).into_iter().map(move |entry| line(loaded, entry, call))
        });
        match near.take(CANDIDATES_SHOWN).join("\n") {
            near if near.is_empty() => "Describe what you need to search-documentation.".to_owned(),
            near => format!("Closest matches:\n{near}"),
        }
    });
    let miss = format!("Component or docs entry not found: {:?}. {advice}", shorten(name, 100));
    let problems = sources.iter().map(|loaded| render::problems(&loaded.catalog.diagnostics));
    ToolError::new([miss].into_iter().chain(problems).filter(|it| !it.is_empty()).join("\n\n"))
}

/// For a component without an entry of its own: the stories that show how it is written.
pub(super) fn uses(name: &str, sources: &[Loaded<'_>], call: &Call) -> Option<String> {
    const SHOWN: usize = 3;
    let name = name.trim();
    let mut stories = sources.iter().flat_map(|loaded| loaded.catalog.stories_using(name));
    let first = stories.next()?;
    let ids = [first].into_iter().chain(stories).take(SHOWN).map(|story| &story.id).join(", ");
    Some(one_line(&format!(
        "{name} has no entry of its own, but stories use it: {ids}. {} gives their code.",
        call.tool_name("get-documentation-for-story")
    )))
}

/// An entry's line in a list, with its source when there are several.
pub(super) fn line(loaded: &Loaded<'_>, entry: Entry<'_>, call: &Call) -> String {
    let line = render::entry_line(entry);
    if call.is_composed() { format!("{line} [storybookId: {}]", loaded.source.id) } else { line }
}
