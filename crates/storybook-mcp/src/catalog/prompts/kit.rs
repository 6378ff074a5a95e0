//! Which of the catalog's components plays each part in a screen.

use itertools::Itertools;
use storybook_catalog::render;

use crate::{
    Loaded,
    catalog::view::{self, View},
};

/// What all components' documentation may take of a prompt.
const REFERENCE_BYTES: usize = 12_000;

/// A part to play: the names that libraries give it, the likeliest first, and what to do without it.
pub(super) struct Part(pub(super) &'static [&'static str], pub(super) &'static str);

pub(super) const BUTTON: Part = Part(&["Button"], "a plain <button>");
pub(super) const INPUT: Part =
    Part(&["TextField", "TextInput", "Input", "InputField", "InputText"], "a plain <input>");
pub(super) const TABLE: Part = Part(&["Table", "DataTable", "DataGrid"], "a plain <table>");

/// The catalog's components, and those that were picked.
pub(super) struct Kit<'a> {
    all: Vec<View<'a>>,
    /// What the libraries' names start with, as `Ds` in `DsButton`.
    prefixes: Vec<&'a str>,
    picked: Vec<View<'a>>,
}

/// The component for a part, if there is one.
pub(super) struct Pick<'a> {
    view: Option<View<'a>>,
    fallback: &'static str,
}

impl<'a> Kit<'a> {
    pub(super) fn new(sources: &'a [Loaded<'a>]) -> Self {
        let all = view::all(sources).filter(|view| view.owner.deprecated.is_none()).collect_vec();
        let prefixes = sources.iter().filter_map(|loaded| loaded.catalog.name_prefix()).collect();
        Self { all, prefixes, picked: Vec::new() }
    }

    pub(super) fn pick(&mut self, Part(names, fallback): Part) -> Pick<'a> {
        let view = names.iter().find_map(|name| {
            let is_called = |own: &str| own.eq_ignore_ascii_case(name);
            let called = self.all.iter().filter(|view| {
                let own = view.owner.name.trim_end_matches(".Root");
                is_called(own)
                    || self.prefixes.iter().filter_map(|it| own.strip_prefix(it)).any(is_called)
            });
            called.min_by_key(|view| view.owner.api.is_empty()).copied()
        });
        self.picked.extend(view);
        Pick { view, fallback }
    }

    /// The import, props and an example of each picked component.
    pub(super) fn reference(&self) -> String {
        let picked = self.picked.iter().unique_by(|view| &view.owner.id).collect_vec();
        let pages = picked
            .iter()
            .map(|view| render::component_brief(view.catalog, view.owner))
            .collect_vec();
        let is_short = pages.iter().map(String::len).sum::<usize>() <= REFERENCE_BYTES;
        let budget = if is_short { REFERENCE_BYTES } else { REFERENCE_BYTES / pages.len() };
        let first_page = |text: &String| match render::page(text, budget, 1) {
            Ok(page) if page.count > 1 => {
                format!("{}\n\nThere is more: ask get_component.", page.text)
            }
            _ => text.clone(),
        };
        pages.iter().map(first_page).join("\n\n")
    }
}

impl<'a> Pick<'a> {
    /// The first of these props that it has.
    pub(super) fn prop(&self, names: &[&'static str]) -> Option<&'static str> {
        let props = &self.view?.owner.api.props;
        names
            .iter()
            .copied()
            .find(|name| props.iter().any(|prop| prop.name == *name && prop.deprecated.is_none()))
    }

    /// A prop's type, which is empty when it has no such prop.
    pub(super) fn type_of(&self, name: &str) -> &'a str {
        let prop =
            self.view.and_then(|view| view.owner.api.props.iter().find(|prop| prop.name == name));
        prop.map_or("", |prop| &prop.type_text)
    }
}

impl std::fmt::Display for Pick<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.view {
            Some(view) => write!(f, "`{}`", view.owner.name),
            None => write!(f, "{} (the library has no component for it)", self.fallback),
        }
    }
}
