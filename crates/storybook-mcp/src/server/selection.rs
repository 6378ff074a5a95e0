//! Which toolsets one request has.

use http::HeaderMap;
use itertools::Itertools;
use storybook_catalog::text::shorten;

use super::Server;
use crate::Toolset;

/// The header that picks a request's toolsets, such as `dev,docs`.
pub const TOOLSETS_HEADER: &str = "x-mcp-toolsets";

/// One client configuration should work with every server, so these are never unknown names,
/// even where they are not offered.
const PRODUCT_TOOLSETS: [&str; 6] = ["docs", "dev", "test", "catalog", "scenarios", "design"];

/// A subset of one server's toolsets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Selection(u64);

impl Selection {
    pub(super) const ALL: Self = Self(u64::MAX);
    pub(super) const CAPACITY: usize = u64::BITS as usize;

    pub(super) fn of(members: impl IntoIterator<Item = bool>) -> Self {
        Self(members.into_iter().positions(|is_member| is_member).map(|at| 1 << at).sum())
    }

    pub(super) fn has(self, at: usize) -> bool {
        self.0 >> at & 1 == 1
    }
}

/// A name that is no toolset's.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("Unknown toolset {name:?}. The known ones are: {known}.")]
pub struct UnknownToolset {
    name: String,
    known: String,
}

impl Server {
    /// The toolsets that these request headers pick, or else the defaults.
    pub fn selection(&self, headers: &HeaderMap) -> Result<Selection, UnknownToolset> {
        let values = headers
            .get_all(TOOLSETS_HEADER)
            .iter()
            .map(|value| String::from_utf8_lossy(value.as_bytes()))
            .join(",");
        let mut names = values.split(',').filter(|name| !name.trim().is_empty()).peekable();
        if names.peek().is_none() { Ok(self.0.defaults) } else { named(&self.0.toolsets, names) }
    }
}

pub(super) fn named<'a>(
    toolsets: &[Toolset],
    names: impl Iterator<Item = &'a str>,
) -> Result<Selection, UnknownToolset> {
    let known = || PRODUCT_TOOLSETS.into_iter().chain(toolsets.iter().map(Toolset::name));
    let names = names.map(str::trim).collect_vec();
    if let Some(name) =
        names.iter().find(|name| !known().any(|known| known.eq_ignore_ascii_case(name)))
    {
        return Err(UnknownToolset {
            name: shorten(name, 60).into_owned(),
            known: known().unique().join(", "),
        });
    }
    Ok(Selection::of(
        toolsets
            .iter()
            .map(|toolset| names.iter().any(|name| name.eq_ignore_ascii_case(toolset.name()))),
    ))
}
