//! Files that add to any source: a team's overrides, and recorded axe results.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::JsonFile;
use crate::{
    AxeReport, Component, Contents, Diagnostic,
    text::{fold, nearest, shorten},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Overrides<'a> {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    library: Option<Package>,
    #[serde(borrow)]
    components: Option<&'a RawValue>,
    design: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `name` and `version`")]
struct Package {
    name: Option<String>,
    version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a component object")]
struct Entry {
    description: Option<String>,
    category: Option<String>,
    keywords: Vec<String>,
    peer_requirements: Vec<String>,
    a11y: Notes,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an a11y object")]
struct Notes {
    radix_primitives: Vec<String>,
    guarantees: Vec<String>,
    requirements: Vec<String>,
}

/// Lays an overrides file over the contents. What cannot be used becomes a diagnostic.
pub fn apply_overrides(contents: &mut Contents, path: &str, bytes: &[u8]) {
    let applied = JsonFile::new(path, bytes).and_then(|file| overrides(contents, file));
    contents.diagnostics.extend(applied.err());
}

/// Gives components the results of an `a11y-results.json`, unless they have later ones.
pub fn apply_axe_results(contents: &mut Contents, path: &str, bytes: &[u8]) {
    let reports = JsonFile::new(path, bytes).and_then(|file| {
        // Other tools write files of this name too, in formats of their own.
        let members = file.raw_members(file.parse()?, &[]).unwrap_or_default();
        match members.get("components").filter(|it| it.get().starts_with('{')) {
            Some(reports) => file.members::<AxeReport>(reports, &mut contents.diagnostics),
            None => Ok(Vec::new()),
        }
    });
    for (name, report) in
        reports.map_err(|problem| contents.diagnostics.push(problem)).unwrap_or_default()
    {
        for component in named(&mut contents.components, &name) {
            let known = &mut component.curation.a11y.axe_report;
            if report.tests() > 0
                && known.as_ref().is_none_or(|known| known.run_at <= report.run_at)
            {
                *known = Some(report.clone());
            }
        }
    }
}

fn overrides(contents: &mut Contents, file: JsonFile<'_>) -> Result<(), Diagnostic> {
    let Overrides { library, components, design, .. } = file.parse()?;
    if let Some(Package { name, version }) = library {
        replace(&mut contents.library.name, &name);
        replace(&mut contents.library.version, &version);
    }
    replace(&mut contents.library.design, &design);
    let Some(components) = components else { return Ok(()) };
    for (name, entry) in file.members::<Entry>(components, &mut contents.diagnostics)? {
        let found = named(&mut contents.components, &name);
        if found.is_empty() {
            let near = nearest(&name, &contents.components, |component| &component.name, 1).pop();
            let advice = near.map_or("Use its name, title or id.".to_owned(), |near| {
                format!("Did you mean `{}`?", near.name)
            });
            let message = format!("`{}` is no component. {advice}", shorten(&name, 100));
            contents.diagnostics.push(Diagnostic::new(file.path, message));
        } else {
            found.into_iter().for_each(|component| entry.apply(component));
        }
    }
    Ok(())
}

fn named<'a>(components: &'a mut [Arc<Component>], name: &str) -> Vec<&'a mut Component> {
    let name = fold(name);
    let is_called = |component: &Component| {
        [&component.id, &component.name, &component.title]
            .into_iter()
            .any(|own| !own.is_empty() && fold(own) == name)
    };
    components.iter_mut().filter(|component| is_called(component)).map(Arc::make_mut).collect()
}

fn replace<T: Clone>(own: &mut T, new: &Option<T>) {
    new.iter().for_each(|new| own.clone_from(new));
}

impl Entry {
    fn apply(&self, component: &mut Component) {
        if self.description.is_some() {
            component.summary.clear();
        }
        replace(&mut component.description, &self.description);
        let curation = &mut component.curation;
        replace(&mut curation.category, &self.category);
        for (own, more) in [
            (&mut curation.keywords, &self.keywords),
            (&mut curation.peer_requirements, &self.peer_requirements),
            (&mut curation.a11y.radix_primitives, &self.a11y.radix_primitives),
            (&mut curation.a11y.guarantees, &self.a11y.guarantees),
            (&mut curation.a11y.requirements, &self.a11y.requirements),
        ] {
            *own = own.iter().chain(more).unique().cloned().collect();
        }
    }
}
