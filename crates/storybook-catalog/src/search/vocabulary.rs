//! What UI components are called and what they are for. It stands in for the descriptions
//! that most components lack.

use std::{collections::HashMap, sync::LazyLock};

use crate::text::fold;

pub(super) const TEXT: &str = include_str!("vocabulary.txt");

/// Each line holds words that mean much the same when they describe UI.
pub(super) const THESAURUS: &str = include_str!("thesaurus.txt");

/// One kind of component.
pub(super) struct Concept {
    /// Names that libraries give it.
    pub(super) names: Vec<&'static str>,
    /// Names of kinds that can often do its job.
    pub(super) kin: Vec<&'static str>,
    /// Words that people use when they need one.
    pub(super) purpose: &'static str,
}

/// A line of the file is `names | kin | purpose`.
pub(super) fn concepts() -> impl Iterator<Item = Concept> {
    let list = |names: &'static str| {
        names.split(',').map(str::trim).filter(|name| !name.is_empty()).collect()
    };
    TEXT.lines().filter_map(move |line| {
        let (names, rest) = line.split_once('|')?;
        let (kin, purpose) = rest.split_once('|')?;
        Some(Concept { names: list(names), kin: list(kin), purpose })
    })
}

/// What libraries call the kind of component that `name` names: `dialog` and others for `Modal`.
pub fn other_names(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    static BY_NAME: LazyLock<HashMap<String, Vec<&str>>> = LazyLock::new(|| {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for Concept { names, .. } in concepts() {
            for name in &names {
                by_name.entry(fold(name)).or_default().extend(&names);
            }
        }
        by_name
    });
    BY_NAME.get(&fold(name)).into_iter().flatten().copied()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_line_is_a_concept() {
        assert_eq!(super::concepts().count(), super::TEXT.lines().count());
    }
}
