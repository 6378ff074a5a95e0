//! The check of one file or snippet.

use std::{ops::Range, path::Path};

use itertools::Itertools;
use storybook_catalog::{
    Component,
    check::{self, Finding, Severity},
};

use super::{
    Checker, Report, files, limits,
    scan::{self, Element, Import},
    template,
    tie::{Places, Tie, Ties},
};

const MATCHED_BY_NAME: &str =
    "paths that lead to no file from the project's root or src (their tags were checked by name)";

struct ScriptCheck<'s, 'a> {
    checker: &'s Checker<'a>,
    file: Option<&'s Path>,
    is_template: bool,
    excused: Vec<Range<u32>>,
    report: Report,
    /// Each finding, with its offset and its component.
    found: Vec<(u32, String, Finding)>,
}

/// `name` is what the report calls the text.
pub(super) fn check(ties: &Ties, file: Option<&Path>, name: &str, text: &str) -> Report {
    let is_template = match file {
        Some(file) => files::extension(file) == "vue",
        None => ties.checker.library.is_vue() && template::is_template(text),
    };
    let report = Report { files: 1, ..Report::default() };
    let mut check = ScriptCheck {
        checker: ties.checker,
        file,
        is_template,
        excused: Vec::new(),
        report,
        found: Vec::new(),
    };
    let scan = match file.is_none().then(|| limits::excess(text)).flatten() {
        Some(excess) => Err((0, excess)),
        None if is_template => template::scan(text),
        None => scan::scan(file, text),
    };
    match scan {
        Ok(scan) => {
            if let Some((at, cause)) = scan.error {
                check.add(Severity::Error, at, "", format!("{cause}."));
            }
            check.excused = scan.excused;
            check.elements(ties, &scan.elements);
        }
        Err((at, cause)) => {
            check.add(Severity::Error, at, "", format!("{cause}. Nothing in it was checked."));
        }
    }
    for (.., finding) in check.found.iter_mut().filter(|_| is_template) {
        finding.message = template::respell(&finding.message);
    }
    check.report.place(name, text, check.found);
    check.report
}

impl ScriptCheck<'_, '_> {
    fn add(&mut self, severity: Severity, at: u32, component: &str, message: String) {
        let finding = Finding { severity, prop: String::new(), message };
        self.found.push((at, component.to_owned(), finding));
    }

    fn elements(&mut self, ties: &Ties, elements: &[Element]) {
        let mut places = Places::default();
        let tied =
            elements.iter().map(|it| (it, ties.tie(self.file, &mut places, it))).collect_vec();
        let missing_modules = self.modules(&tied);
        for (element, tie) in tied {
            let import = element.import_place();
            if let (Tie::Component(_), Some(Import { specifier, .. })) = (&tie, element.import())
                && self.file.is_none()
                && specifier.starts_with('.')
                && self.checker.project.is_some()
                && places[specifier].is_none()
            {
                self.report.skip(MATCHED_BY_NAME, specifier.clone());
            }
            match tie {
                _ if element
                    .import()
                    .is_some_and(|it| missing_modules.contains(&&*it.specifier)) => {}
                Tie::Component(component) if self.is_template => {
                    self.usage(&template::spelt_for(&component, element), &component);
                }
                Tie::Component(component) => self.usage(element, &component),
                Tie::Skipped(reason) => self.report.skip(reason, element.tag.join(".")),
                Tie::NoModule(..) => {}
                Tie::NoExport(name, message) => self.add(Severity::Error, import, &name, message),
                Tie::Unheard(name, message) => self.add(Severity::Warning, import, &name, message),
                Tie::NoComponent(name, message) => {
                    self.add(Severity::Error, element.at, &name, message);
                }
            }
        }
    }

    /// Reports each wrong specifier once, however many names it gives, and lists those of no module.
    fn modules<'e>(&mut self, tied: &[(&'e Element, Tie)]) -> Vec<&'e str> {
        let imported = tied.iter().filter_map(|(element, tie)| Some((element.import()?, tie)));
        let telling =
            imported.filter(|(_, tie)| matches!(tie, Tie::NoModule(..) | Tie::Component(_)));
        let mut missing = Vec::new();
        for (import, tie) in
            telling.sorted_by_key(|(it, _)| it.at).unique_by(|(it, _)| &it.specifier)
        {
            let specifier = &import.specifier;
            if let Tie::NoModule(name, meant) = tie {
                let advice = meant.as_ref().map(|(clause, right)| {
                    let right = self.relative(right).unwrap_or_else(|| right.clone());
                    format!(" Write `import {clause} from \"{right}\"`.")
                });
                let message =
                    format!("There is no module \"{specifier}\".{}", advice.unwrap_or_default());
                self.add(Severity::Error, import.at, name, message);
                missing.push(specifier.as_str());
            } else if let Some(relative) = self.relative(specifier) {
                let message = format!(
                    "\"{specifier}\" is this file's own package, and leads to its build output, which may be missing or stale. Import from \"{relative}\"."
                );
                self.add(Severity::Warning, import.at, "", message);
            }
        }
        missing
    }

    fn relative(&self, specifier: &str) -> Option<String> {
        self.checker.project?.relative_specifier(self.file?, specifier)
    }

    fn usage(&mut self, element: &Element, component: &Component) {
        let name = &component.name;
        let outcome = check::check(component, &element.usage);
        self.report.uses += 1;
        for gap in outcome.gaps {
            let subject =
                if gap.prop.is_empty() { name.clone() } else { format!("<{name} {}>", gap.prop) };
            self.report.skip(gap.reason.label(), subject);
        }
        for event in element.events.iter().filter(|event| !template::may_emit(component, event)) {
            self.report
                .skip("not a declared event, so possibly invented", format!("<{name} @{event}>"));
        }
        for finding in outcome.findings {
            if self.is_augmented(component, &finding.prop) {
                continue;
            }
            // TypeScript blames the tag for some of what is blamed on an attribute here.
            let at = element.place_of(&finding.prop);
            if self.excused.iter().any(|line| line.contains(&at) || line.contains(&element.at)) {
                self.report.skip("silenced by a @ts- comment", name.clone());
            } else if self.is_template && template::falls_through(component, &finding.prop) {
                self.report.skip(
                    "no prop, so passed on as an attribute",
                    format!("<{name} {}>", finding.prop),
                );
            } else {
                self.found.push((at, name.clone(), finding));
            }
        }
    }

    /// Whether the project adds this attribute to React's own, for a component that takes those.
    fn is_augmented(&self, component: &Component, prop: &str) -> bool {
        let api = &component.api;
        !prop.is_empty()
            && api.props.iter().all(|own| own.name != prop)
            && api.inherited.iter().any(|group| group.element.is_some())
            && self.checker.project.is_some_and(|project| project.added_attributes().contains(prop))
    }
}
