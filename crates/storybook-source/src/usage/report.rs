//! What a check found, and what it passed over.

use std::{collections::BTreeMap, fmt};

use itertools::Itertools;
use serde::Serialize;
use storybook_catalog::{
    check::{Finding, Severity},
    text::{counted, one_line, shorten},
};

const SUBJECTS_SHOWN: usize = 8;

/// A finding with its place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// From the working directory where it is inside that, or `code` for a snippet.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// How bad it is.
    pub severity: Severity,
    /// The component, by the library's name for it. `None` for a file that cannot be read.
    pub component: Option<String>,
    /// The prop, given or missing.
    pub prop: Option<String>,
    /// What is wrong, and the fix.
    pub message: String,
}

/// The outcome of a check.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// By file, then by place.
    pub problems: Vec<Problem>,
    /// How many files were read.
    pub files: usize,
    /// How many elements were tied to a component.
    pub uses: usize,
    /// For each reason, what was not checked and how often.
    pub(super) skipped: BTreeMap<&'static str, BTreeMap<String, usize>>,
}

impl Report {
    pub(super) fn unreadable(file: &str, message: &str) -> Self {
        let mut report = Self::default();
        let finding = Finding {
            severity: Severity::Error,
            prop: String::new(),
            message: format!("It {message}"),
        };
        report.place(file, "", vec![(0, String::new(), finding)]);
        report
    }

    pub(super) fn skip(&mut self, reason: &'static str, subject: String) {
        *self.skipped.entry(reason).or_default().entry(subject).or_default() += 1;
    }

    /// Adds findings, each with its offset in `text` and its component.
    pub(super) fn place(&mut self, file: &str, text: &str, mut found: Vec<(u32, String, Finding)>) {
        found.sort_by_key(|(at, ..)| *at);
        found.dedup_by(|(at, _, finding), (other_at, _, other)| (at, finding) == (other_at, other));
        let (mut offset, mut line, mut column) = (0, 1, 1);
        for (at, component, Finding { severity, prop, message }) in found {
            let at = text.floor_char_boundary(at as usize);
            for character in text[offset..at].chars() {
                (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            offset = at;
            let [component, prop] =
                [component, prop].map(|name| Some(name).filter(|name| !name.is_empty()));
            self.problems.push(Problem {
                file: file.to_owned(),
                line,
                column,
                severity,
                component,
                prop,
                message,
            });
        }
    }

    /// Both reports as one.
    #[must_use]
    pub fn join(mut self, other: Self) -> Self {
        self.problems.extend(other.problems);
        self.files += other.files;
        self.uses += other.uses;
        for (reason, subjects) in other.skipped {
            let own = self.skipped.entry(reason).or_default();
            subjects
                .into_iter()
                .for_each(|(subject, count)| *own.entry(subject).or_default() += count);
        }
        self
    }

    /// How many problems are errors.
    pub fn errors(&self) -> usize {
        self.problems.iter().filter(|problem| problem.severity == Severity::Error).count()
    }

    /// The counts, in a sentence.
    pub fn summary(&self) -> String {
        let (errors, warnings) = (self.errors(), self.problems.len() - self.errors());
        let files = if self.files == 1 {
            String::new()
        } else {
            format!(" in {}", counted(self.files, "file", "files"))
        };
        let checked = format!("Checked {}{files}", counted(self.uses, "element", "elements"));
        match (errors + warnings, self.uses) {
            (0, 0) => {
                format!("Nothing was checked: found no element of the library's components{files}.")
            }
            (0, _) => format!("{checked}: no problems."),
            _ => format!(
                "{checked}: {}, {}.",
                counted(errors, "error", "errors"),
                counted(warnings, "warning", "warnings")
            ),
        }
    }

    /// A line for each reason that something was not checked, under a heading. Empty if all was.
    pub fn not_checked(&self) -> String {
        let lines = self.skipped.iter().map(|(reason, subjects)| {
            let commonest = subjects.iter().sorted_by_key(|(_, count)| usize::MAX - **count);
            let shown = commonest
                .take(SUBJECTS_SHOWN)
                .map(|(subject, _)| shorten(&one_line(subject), 60).into_owned());
            let more = subjects
                .len()
                .checked_sub(SUBJECTS_SHOWN)
                .filter(|more| *more > 0)
                .map(|more| format!("{more} more"));
            format!("\n- {reason}: {}", shown.chain(more).join(", "))
        });
        match lines.collect::<String>() {
            none if none.is_empty() => none,
            lines => format!("Not checked:{lines}"),
        }
    }
}

impl fmt::Display for Problem {
    /// As compilers write it, so that editors and CI link it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message, .. } = self;
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{}:{line}:{column}: {severity}: {}", one_line(file), one_line(message))
    }
}
