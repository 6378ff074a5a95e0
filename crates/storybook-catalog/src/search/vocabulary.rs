//! What UI components are called and what they are for. It stands in for the descriptions
//! that most components lack.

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
    include_str!("vocabulary.txt").lines().filter_map(move |line| {
        let (names, rest) = line.split_once('|')?;
        let (kin, purpose) = rest.split_once('|')?;
        Some(Concept { names: list(names), kin: list(kin), purpose })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_line_is_a_concept() {
        assert_eq!(super::concepts().count(), include_str!("vocabulary.txt").lines().count());
    }
}
