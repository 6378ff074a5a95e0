//! APIs that are described apart from stories, and joining them to those stories.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Document, JsonFile, compodoc, custom_elements};
use crate::{
    Component, Diagnostic, ids,
    text::{fold, path_segments, title_leaf},
};

/// Reads a Custom Elements Manifest or a Compodoc file into components without stories.
/// Each has its class as `name`, and its tag or selector as `api.selector`.
pub fn read_elements(
    path: &str,
    bytes: &[u8],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Component> {
    let elements =
        JsonFile::new(path, bytes).and_then(|file| read(file, &file.parse()?, diagnostics));
    elements.map_err(|problem| diagnostics.push(problem)).unwrap_or_default()
}

pub(super) fn read<'a>(
    file: JsonFile<'a>,
    document: &Document<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Component>, Diagnostic> {
    match (document.components.or(document.directives), document.modules) {
        (Some(_), _) => compodoc::read(file, diagnostics),
        (None, Some(modules)) => custom_elements::read(file, modules, diagnostics),
        (None, None) => Err(Diagnostic::new(
            file.path,
            "is neither a Custom Elements Manifest nor a Compodoc file.",
        )),
    }
}

/// Gives each component that has no API yet that of its element. Elements that no story shows
/// are added as components of their own.
pub fn join_elements(components: &mut Vec<Arc<Component>>, elements: Vec<Component>) {
    if elements.is_empty() {
        return;
    }
    let names = elements.iter().map(Names::of).collect_vec();
    let mut shown = vec![false; elements.len()];
    for component in components.iter_mut().filter(|component| component.api.is_empty()) {
        let Some(at) = find(component, &names) else { continue };
        shown[at] = true;
        let own = Arc::make_mut(component);
        let element = elements[at].clone();
        let either = |own: &mut String, element: String| {
            if own.is_empty() { element } else { std::mem::take(own) }
        };
        *own = Component {
            name: element.name,
            description: either(&mut own.description, element.description),
            summary: either(&mut own.summary, element.summary),
            source_path: either(&mut own.source_path, element.source_path),
            deprecated: own.deprecated.take().or(element.deprecated),
            api: element.api,
            error: String::new(),
            ..std::mem::take(own)
        };
    }
    let mut taken: FxHashSet<_> = components.iter().map(|it| it.id.clone()).collect();
    let mut numbers = 2..;
    for (element, _) in elements.into_iter().zip(shown).filter(|(_, shown)| !shown) {
        let candidates = [&element.api.selector, &element.name].map(|name| ids::sanitize(name));
        let numbered = numbers.by_ref().map(|number| format!("{}-{number}", candidates[1]));
        let take = |id: &String| !id.is_empty() && taken.insert(id.clone());
        let id = candidates.iter().cloned().chain(numbered).find(take).unwrap_or_default();
        components.push(Arc::new(Component { id, ..element }));
    }
}

/// What a story might call an element.
struct Names<'a> {
    exact: [String; 2],
    /// Without the class's suffix, or the tag's library prefix.
    short: [String; 2],
    file: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn of(element: &'a Component) -> Self {
        let class = ["Component", "Directive", "Element"]
            .iter()
            .find_map(|suffix| element.name.strip_suffix(suffix));
        let tag = element.api.selector.split_once('-').map(|(_, rest)| rest);
        Self {
            exact: [fold(&element.name), fold(&element.api.selector)],
            short: [class, tag].map(|name| fold(name.unwrap_or_default())),
            file: path_segments(&element.source_path),
        }
    }
}

/// The one element that fits, by the surest sign that fits any. A tie joins nothing.
fn find(component: &Component, elements: &[Names<'_>]) -> Option<usize> {
    let called = [fold(&component.name), fold(title_leaf(&component.title))];
    let is_called = |names: &[String; 2], which: usize| {
        !called[which].is_empty() && names.contains(&called[which])
    };
    let file = path_segments(&component.source_path);
    let in_file = |names: &Names<'_>| !names.file.is_empty() && file.ends_with(&names.file);
    let signs: [&dyn Fn(&Names<'_>) -> bool; 5] = [
        &|names| in_file(names) && is_called(&names.exact, 0),
        &|names| is_called(&names.exact, 0),
        &in_file,
        &|names| is_called(&names.exact, 1),
        &|names| is_called(&names.short, 0) || is_called(&names.short, 1),
    ];
    signs.iter().find_map(|sign| elements.iter().positions(sign).exactly_one().ok())
}
