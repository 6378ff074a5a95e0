//! A JSON file whose parts are parsed one at a time, so that a bad part costs only itself.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{error::Category, value::RawValue};

use crate::{Diagnostic, text::shorten};

#[derive(Debug, Clone, Copy)]
pub(super) struct JsonFile<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
}

impl<'a> JsonFile<'a> {
    pub(super) fn new(path: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let text = str::from_utf8(bytes).map_err(|error| {
            Diagnostic::new(path, format!("is not UTF-8 ({error}). Save it as UTF-8."))
        })?;
        Ok(Self { path, text: text.trim_start_matches('\u{feff}') })
    }

    pub(super) fn parse<T: Deserialize<'a>>(self) -> Result<T, Diagnostic> {
        self.parse_slice(self.text)
    }

    /// Parses a part of this file. An error has its place in the whole file.
    pub(super) fn part<T: Deserialize<'a>>(self, part: &'a RawValue) -> Result<T, Diagnostic> {
        self.parse_slice(part.get())
    }

    /// Reads each member of an object. One that fails is reported and left out.
    pub(super) fn members<T: Deserialize<'a>>(
        self,
        object: &'a RawValue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<(String, T)>, Diagnostic> {
        let members: IndexMap<String, &RawValue> = self.part(object)?;
        let read = |(key, raw): (String, &'a RawValue)| {
            Some((key.clone(), self.entry(&key, raw, diagnostics)?))
        };
        Ok(members.into_iter().filter_map(read).collect())
    }

    /// Reads each item of an array. One that fails is reported and left out.
    pub(super) fn items<T: Deserialize<'a>>(
        self,
        array: &'a RawValue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let items: Vec<&RawValue> = self.part(array)?;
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
        // Finding a line reads the file from its start, so only the first few get one.
        const PLACED: usize = 100;
        let error = match object(raw.get()) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let problem = Diagnostic::new(
            self.path,
            format!("`{}` is left out: {}", shorten(key, 120), advice(&error)),
        );
        diagnostics.push(if diagnostics.len() < PLACED {
            self.place(problem, raw.get(), &error)
        } else {
            problem
        });
        None
    }

    fn parse_slice<T: Deserialize<'a>>(self, slice: &'a str) -> Result<T, Diagnostic> {
        serde_json::from_str(slice)
            .map_err(|error| self.place(Diagnostic::new(self.path, advice(&error)), slice, &error))
    }

    fn place(self, problem: Diagnostic, slice: &str, error: &serde_json::Error) -> Diagnostic {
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
