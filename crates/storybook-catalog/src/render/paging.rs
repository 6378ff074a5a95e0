//! Long Markdown as pages that each stand alone.

use std::borrow::Cow;

use itertools::Itertools;

use super::fence_after;
use crate::text::shorten;

/// The heading of reference matter that few readers need, which therefore starts a new page.
pub(super) const OWN_PAGE: &str = "## All values\n";

/// One page of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<'a> {
    /// The page. A code fence that runs over its edge is closed and opened again.
    pub text: Cow<'a, str>,
    /// How many pages there are.
    pub count: usize,
    /// The main headings that start on later pages.
    pub later_headings: Vec<Cow<'a, str>>,
}

struct Start<'a> {
    offset: usize,
    fence: Option<&'a str>,
}

/// Page `number` (from 1) of `text` cut into pages of about `budget` bytes, or else the page count.
pub fn page(text: &str, budget: usize, number: usize) -> Result<Page<'_>, usize> {
    if text.len() <= budget && !text.contains(OWN_PAGE) {
        return (number == 1)
            .then(|| Page { text: text.into(), count: 1, later_headings: Vec::new() })
            .ok_or(1);
    }
    let mut starts = vec![Start { offset: 0, fence: None }];
    let mut headings = Vec::new();
    let (mut offset, mut fence) = (0, None);
    for line in text.split_inclusive('\n') {
        let end = offset + line.len();
        let mut start = starts[starts.len() - 1].offset;
        let after = fence_after(fence, line).filter(|fence| fence.len() <= 32);
        if line == OWN_PAGE && fence.is_none() && offset > start {
            start = offset;
            starts.push(Start { offset, fence });
        } else if end - start > budget && line.len() <= budget {
            // A heading belongs with what follows it.
            let heading = headings
                .last()
                .map(|&(at, _)| at)
                .filter(|&at| at > start && offset - at < budget / 10 && end - at <= budget);
            start = heading.unwrap_or(offset);
            starts.push(Start { offset: start, fence: fence.filter(|_| heading.is_none()) });
        }
        while end - start > budget {
            start = text.floor_char_boundary(start + budget.max(4));
            starts.push(Start { offset: start, fence });
        }
        if fence.is_none() && line.starts_with('#') {
            headings.push((offset, line));
        }
        (offset, fence) = (end, after);
    }

    let this = number.checked_sub(1).and_then(|at| starts.get(at)).ok_or(starts.len())?;
    let next = starts.get(number);
    let end = next.map_or(text.len(), |next| next.offset);
    let open = this.fence.map(|fence| format!("{fence}\n")).unwrap_or_default();
    let close =
        next.and_then(|next| next.fence).map(|fence| format!("\n{fence}")).unwrap_or_default();
    let later = headings.into_iter().filter(|&(at, line)| at >= end && !line.starts_with("###"));
    // Where whole components are to come, their sections need no mention.
    let later = later.min_set_by_key(|(_, line)| line.starts_with("##")).into_iter();
    Ok(Page {
        text: format!("{open}{}{close}", text[this.offset..end].trim_end_matches('\n')).into(),
        count: starts.len(),
        later_headings: later
            .map(|(_, line)| shorten(line.trim_start_matches('#').trim(), 40))
            .collect(),
    })
}
