//! JSON replies that fit a budget, keep their shape, and say what they leave out.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

/// Room for the note and the brackets around the lists.
const NOTE_BYTES: usize = 700;
/// In a reply that cannot hold everything, one entry may take this much.
const ENTRY_BYTES: usize = 3000;

/// Which part of a result to return. The default is all of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Page {
    /// Entries to skip, in each list of the result.
    pub offset: usize,
    /// The most entries to return from each list.
    pub limit: Option<usize>,
    /// The most bytes the JSON and its note may take together.
    pub budget: Option<usize>,
}

impl Page {
    pub(crate) fn room(self) -> usize {
        self.budget.map_or(usize::MAX, |budget| budget.saturating_sub(NOTE_BYTES))
    }
}

/// The answer to a query or a run.
#[derive(Debug, Default)]
pub struct Reply {
    /// The result, as compact JSON.
    pub json: String,
    /// What was left out of `json` and how to get it, if anything was.
    pub note: Option<String>,
    /// The length of the result's longest list.
    pub total: usize,
    /// The offset of the next page, if there is one.
    pub next_offset: Option<usize>,
}

pub(crate) fn to_value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("replies have string keys only")
}

fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("replies have string keys only")
}

/// A list whose entries are only rendered if they are on the page.
pub(crate) struct List<'a> {
    key: &'static str,
    len: usize,
    render: Box<dyn Fn(usize) -> String + 'a>,
}

impl<'a> List<'a> {
    pub(crate) fn new<E, T: Serialize>(
        key: &'static str,
        entries: &'a [E],
        view: impl Fn(&'a E) -> T + 'a,
    ) -> Self {
        Self { key, len: entries.len(), render: Box::new(move |at| to_json(view(&entries[at]))) }
    }
}

impl Reply {
    /// A result that is one list.
    pub(crate) fn array(list: List<'_>, page: Page) -> Self {
        Self::paged(&[list], page, 0, Shortener::default(), |entries| format!("[{}]", entries[0]))
    }

    /// A result that is the object `fields` with `lists` added. A page holds the same range of each.
    pub(crate) fn object(fields: Value, lists: &[List<'_>], page: Page) -> Self {
        let mut shortener = Shortener::default();
        let fields = shortener.fit(&fields, page.room() / if lists.is_empty() { 1 } else { 2 });
        Self::paged(lists, page, fields.len(), shortener, |entries| {
            let lists = lists
                .iter()
                .zip(entries)
                .map(|(list, entries)| format!("\"{}\":[{entries}]", list.key));
            let fields =
                Some(fields[1..fields.len() - 1].to_owned()).filter(|fields| !fields.is_empty());
            format!("{{{}}}", fields.into_iter().chain(lists).join(","))
        })
    }

    fn paged(
        lists: &[List<'_>],
        page: Page,
        used: usize,
        mut shortener: Shortener,
        assemble: impl FnOnce(&[String]) -> String,
    ) -> Self {
        let total = lists.iter().map(|list| list.len).max().unwrap_or(0);
        let start = page.offset.min(total);
        let wanted =
            start..page.limit.map_or(total, |limit| total.min(start.saturating_add(limit.max(1))));
        let room = page.room().saturating_sub(used);
        let (mut entries, mut end) = fill(lists, wanted.clone(), room, |entry| entry);
        if end < wanted.end {
            let entry_room = ENTRY_BYTES.min(room / lists.len()).saturating_sub(1);
            (entries, end) =
                fill(lists, wanted, room, |entry| match serde_json::from_str(&entry) {
                    Ok(value) if entry.len() > entry_room => shortener.fit(&value, entry_room),
                    _ => entry,
                });
        }

        let next_offset = (end < total).then_some(end);
        let sizes = || lists.iter().map(|list| format!("{} {}", list.len, list.key)).join(", ");
        let position = match next_offset {
            Some(next) => Some(format!(
                "Entries {} to {end} of {}. For more, pass offset: {next}.",
                start + 1,
                sizes()
            )),
            None if page.offset > 0 && start == total && !lists.is_empty() => {
                Some(format!("The offset is past the end: there are {}.", sizes()))
            }
            None => None,
        };
        let note = position.into_iter().chain(shortener.note()).reduce(|a, b| format!("{a} {b}"));
        Self { json: assemble(&entries), note, total, next_offset }
    }
}

/// The comma-separated entries of each list that fit in `room`, and the offset they end at.
fn fill(
    lists: &[List<'_>],
    range: std::ops::Range<usize>,
    mut room: usize,
    mut prepare: impl FnMut(String) -> String,
) -> (Vec<String>, usize) {
    let mut texts = vec![String::new(); lists.len()];
    for at in range.clone() {
        let entries = lists
            .iter()
            .map(|list| (at < list.len).then(|| prepare((list.render)(at))))
            .collect_vec();
        let size: usize = entries.iter().flatten().map(|entry| entry.len() + 1).sum();
        let Some(left) = room.checked_sub(size) else { return (texts, at) };
        room = left;
        for (text, entry) in texts.iter_mut().zip(entries) {
            if let Some(entry) = entry {
                text.extend([if at == range.start { "" } else { "," }, &entry]);
            }
        }
    }
    (texts, range.end)
}

/// Cuts long texts and lists inside a value, and remembers which.
#[derive(Default)]
pub(crate) struct Shortener {
    fields: BTreeSet<String>,
}

impl Shortener {
    /// `value` as JSON, cut as little as is needed to fit `room`.
    pub(crate) fn fit(&mut self, value: &Value, room: usize) -> String {
        const LIMITS: [(usize, usize); 7] =
            [(6000, 200), (2400, 50), (1000, 20), (500, 10), (250, 5), (160, 2), (80, 0)];
        let mut json = to_json(value);
        for (text_bytes, entries) in LIMITS {
            if json.len() <= room {
                break;
            }
            json = to_json(self.cut(value, "", text_bytes, entries));
        }
        json
    }

    fn cut(&mut self, value: &Value, key: &str, text_bytes: usize, entries: usize) -> Value {
        /// An object with more keys than this is a map, not a record.
        const RECORD_FIELDS: usize = 24;
        let (was_cut, value) = match value {
            Value::String(text) => (text.len() > text_bytes, excerpt(text, text_bytes).into()),
            Value::Array(items) => {
                let kept =
                    items.iter().take(entries).map(|item| self.cut(item, key, text_bytes, entries));
                (items.len() > entries, kept.collect())
            }
            Value::Object(fields) => {
                let most = entries.max(RECORD_FIELDS);
                let kept = fields
                    .iter()
                    .take(most)
                    .map(|(k, v)| (k.clone(), self.cut(v, k, text_bytes, entries)));
                (fields.len() > most, kept.collect())
            }
            other => (false, other.clone()),
        };
        if was_cut && key.len() < 30 {
            self.fields.insert(key.to_owned());
        }
        value
    }

    pub(crate) fn note(&self) -> Option<String> {
        (!self.fields.is_empty()).then(|| {
            format!(
                "Shortened to fit: {}. The report and ledger files have everything, and the \
                 scenarios toolset's get_scenario shows more of one scenario.",
                self.fields.iter().take(8).join(", ")
            )
        })
    }
}

/// The start and the end of `text`: runners put the cause of a failure at either.
pub(crate) fn excerpt(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(bytes / 3);
    let tail = text.ceil_char_boundary(text.len() - bytes * 2 / 3);
    format!("{}[… {} bytes left out …]{}", &text[..head], tail - head, &text[tail..])
}
