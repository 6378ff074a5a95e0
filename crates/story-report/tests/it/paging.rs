use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use story_report::{Filter, Page, Reply, Session};

use crate::support::*;

fn many(count: usize, status: &str) -> String {
    (0..count).map(|n| format!("s{n}:{status} ")).collect()
}

/// Follows the offsets to the end, checking each page's size, and returns the pages.
fn pages(query: impl Fn(Page) -> story_report::Result<Reply>) -> Vec<Value> {
    let (mut pages, mut next) = (Vec::new(), Some(0));
    while let Some(offset) = next {
        let reply = query(Page { offset, ..BUDGETED }).unwrap();
        let note = reply.note.unwrap_or_default();
        assert!(reply.json.len() + note.len() <= 16_000);
        next = reply.next_offset;
        assert!(
            next.is_none_or(|next| next > offset && note.contains(&format!("offset: {next}.")))
        );
        pages.push(serde_json::from_str(&reply.json).unwrap());
    }
    pages
}

#[test]
fn every_list_of_an_object_is_paged_to_its_end() {
    let project = Project::with(REPORT, report(&many(300, "failed")));
    let pages = pages(|page| project.scenarios.manifest(None, page));
    let whole = parse(project.scenarios.manifest(None, ALL));
    assert!(pages.len() > 1);
    for list in ["sourceFiles", "tags", "debugger"] {
        let joined: Value =
            pages.iter().flat_map(|page| page[list].as_array().unwrap().clone()).collect();
        assert_eq!(joined, whole[list]);
    }
}

#[test]
fn a_long_diff_leads_with_what_changed() {
    let project = Project::with(REPORT, report(&(many(500, "passed") + "last:failed")));
    project.write("before.json", report(&(many(500, "passed") + "last:passed")).to_string());
    let pages =
        pages(|page| project.scenarios.diff(Some("before.json"), &Session::default(), page));
    assert_eq!(pages[0]["scenarios"][0]["id"], "last");
    assert_eq!(pages.iter().map(|page| pluck(&page["scenarios"], "id").len()).sum::<usize>(), 501);
}

#[test]
fn limits_and_offsets_past_the_end() {
    let project = Project::with(REPORT, report(&many(5, "failed")));
    let page =
        |offset, limit| project.scenarios.failing(None, Page { offset, limit, budget: None });
    assert_eq!(pluck(&parse(page(1, Some(2))), "id"), ["s1", "s2"]);
    assert_eq!(page(0, None).unwrap().note, None);
    assert_eq!(
        page(usize::MAX, Some(usize::MAX)).unwrap().note.unwrap(),
        "The offset is past the end: there are 5 scenarios."
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pages_fit_and_skip_nothing_however_large_the_entries(
        sizes in prop::collection::vec((0..30_000usize, 0..600usize), 1..8),
        text in "[a\"😀\u{1}]",
    ) {
        let mut content = report(&many(sizes.len(), "failed"));
        for (n, (message, covers)) in sizes.iter().enumerate() {
            let scenario = &mut content["features"][0]["scenarios"][n];
            scenario["errorMessage"] = text.repeat(*message).into();
            scenario["covers"] = (0..*covers).map(|n| format!("src/components/{n}.tsx")).collect();
        }
        let project = Project::with(REPORT, content);
        let listed = pages(|page| project.scenarios.list(None, &Filter::default(), page));
        let ids: Vec<_> = listed.iter().flat_map(|page| pluck(page, "id")).collect();
        prop_assert_eq!(ids, pluck(&project.list(), "id"));
        let one = pages(|page| project.scenarios.scenario(None, "s0", page));
        prop_assert_eq!(&one[0]["scenario"]["id"], "s0");
    }
}
