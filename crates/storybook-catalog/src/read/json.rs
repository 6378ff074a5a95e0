//! A JSON file whose parts are parsed one at a time, so that a bad part costs only itself.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{error::Category, value::RawValue};

use crate::{Diagnostic, text::shorten};

/// The most components, stories, pages or index entries in one list.
const MAX_ENTRIES: usize = 100_000;
/// Finding a line reads the file from its start, so only the first problems get one.
const PROBLEMS_PLACED: usize = 100;

#[derive(Debug, Clone, Copy)]
pub(crate) struct JsonFile<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
}

impl<'a> JsonFile<'a> {
    pub(crate) fn new(path: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let text = str::from_utf8(bytes).map_err(|error| {
            Diagnostic::new(path, format!("is not UTF-8 ({error}). Save it as UTF-8."))
        })?;
        Ok(Self { path, text: text.trim_start_matches('\u{feff}') })
    }

    pub(crate) fn parse<T: Deserialize<'a>>(self) -> Result<T, Diagnostic> {
        self.part(self.text, &[])
    }

    /// Parses a slice of this file. While few problems are `known`, an error has its place in the whole.
    pub(super) fn part<T: Deserialize<'a>>(
        self,
        slice: &'a str,
        known: &[Diagnostic],
    ) -> Result<T, Diagnostic> {
        serde_json::from_str(slice).map_err(|error| self.problem("", slice, &error, known))
    }

    /// The members of an object, each still unparsed.
    pub(super) fn raw_members(
        self,
        object: &'a RawValue,
        known: &[Diagnostic],
    ) -> Result<IndexMap<String, &'a RawValue>, Diagnostic> {
        let members: IndexMap<_, _> = self.part(object.get(), known)?;
        self.check_count(members.len()).map(|()| members)
    }

    /// Reads each member of an object. One that fails is reported and left out.
    pub(super) fn members<T: Deserialize<'a>>(
        self,
        object: &'a RawValue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<(String, T)>, Diagnostic> {
        let members = self.raw_members(object, diagnostics)?;
        let read = |(key, raw): (String, &'a RawValue)| {
            self.entry(&key, raw, diagnostics).map(|value| (key, value))
        };
        Ok(members.into_iter().filter_map(read).collect())
    }

    /// Reads each item of an array. One that fails is reported and left out.
    pub(super) fn items<T: Deserialize<'a>>(
        self,
        array: &'a RawValue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let items: Vec<&RawValue> = self.part(array.get(), diagnostics)?;
        self.check_count(items.len())?;
        let read = |(at, raw)| self.entry(&format!("[{at}]"), raw, diagnostics);
        Ok(items.into_iter().enumerate().filter_map(read).collect())
    }

    /// Reads one member or item, or reports it.
    pub(super) fn entry<T: Deserialize<'a>>(
        self,
        key: &str,
        raw: &'a RawValue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<T> {
        let report = |error| {
            let subject = format!("`{}` is left out: ", shorten(key, 120));
            diagnostics.push(self.problem(&subject, raw.get(), &error, diagnostics));
        };
        object(raw.get()).map_err(report).ok()
    }

    fn check_count(self, count: usize) -> Result<(), Diagnostic> {
        if count <= MAX_ENTRIES {
            return Ok(());
        }
        let message = format!(
            "has a list of {count} entries, and the limit is {MAX_ENTRIES}. Split it into several sources."
        );
        Err(Diagnostic::new(self.path, message))
    }

    fn problem(
        self,
        subject: &str,
        slice: &str,
        error: &serde_json::Error,
        known: &[Diagnostic],
    ) -> Diagnostic {
        let problem = Diagnostic::new(self.path, format!("{subject}{}", advice(error)));
        if known.len() >= PROBLEMS_PLACED {
            return problem;
        }
        let before = &self.text[..slice.as_ptr().addr() - self.text.as_ptr().addr()];
        let line = before.matches('\n').count() + error.line();
        let indent =
            if error.line() == 1 { before.rsplit('\n').next().map_or(0, str::len) } else { 0 };
        problem.at(line as u32, (indent + error.column()).max(1) as u32)
    }
}

/// For fields that some generators write as `null` where others leave them out.
pub(super) fn null_as_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(
    field: D,
) -> Result<T, D::Error> {
    Option::deserialize(field).map(Option::unwrap_or_default)
}

/// Serde would also fill a struct from an array, field by field.
fn object<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    if text.starts_with('[') {
        serde_json::from_str::<serde_json::Map<_, _>>(text)?;
    }
    serde_json::from_str(text)
}

fn advice(error: &serde_json::Error) -> String {
    let text = error.to_string();
    let cause = shorten(text.rsplit_once(" at line ").map_or(&text, |(cause, _)| cause), 200);
    match error.classify() {
        Category::Eof => format!("the JSON ends early ({cause}). Build or upload the file again."),
        Category::Data => format!("{cause}. Correct the value, or build the file again."),
        Category::Syntax | Category::Io => {
            format!("not valid JSON ({cause}). Correct it, or build the file again.")
        }
    }
}
