//! Everything a query needs, built once per change of the underlying files.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::covers::Covers;
use crate::document::Document;
use crate::ids;
use crate::model::{Feature, Millis, Scenario, Status, Summary};
use crate::project::Project;
use crate::query::Manifest;
use crate::session::Freshness;

/// The scenarios of one or two files (a suite's report and the stories'), in report order.
pub(crate) struct Index {
    pub documents: Vec<Arc<Document>>,
    /// One for each document.
    pub covers: Vec<Covers>,
    pub summary: Summary,
    pub failing: Vec<usize>,
    pub manifest: OnceLock<Manifest>,
    pub freshness: Mutex<Option<Freshness>>,
    positions: Vec<[usize; 3]>,
    by_id: FxHashMap<String, usize>,
    fingerprint: OnceLock<String>,
}

/// A scenario with what it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub document: &'a Document,
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
}

impl Row<'_> {
    pub(crate) fn ran_at(self) -> Millis {
        self.document.ran_at(self.scenario)
    }

    /// A story that is known from its source and has no result yet.
    pub(crate) fn awaits_first_run(self) -> bool {
        self.scenario.status == Status::Pending && self.is_story()
    }

    pub(crate) fn is_story(self) -> bool {
        self.document.is_stories()
    }
}

impl Index {
    pub(crate) fn new(documents: Vec<Arc<Document>>) -> Self {
        let (mut positions, mut covers, mut failing) = (Vec::new(), Vec::new(), Vec::new());
        let mut by_id = FxHashMap::default();
        for (d, document) in documents.iter().enumerate() {
            let rows = (positions.len()..).zip(document.report.scenarios());
            for (row, scenario) in rows.clone() {
                by_id.entry(scenario.id.clone()).or_insert(row);
                failing.extend((scenario.status == Status::Failed).then_some(row));
            }
            covers.push(Covers::new(
                rows.flat_map(|(row, s)| s.covers().iter().map(move |c| (row, c))),
            ));
            for (f, feature) in document.report.features.iter().enumerate() {
                positions.extend((0..feature.scenarios.len()).map(|s| [d, f, s]));
            }
        }
        let summary =
            Summary::of(documents.iter().flat_map(|document| document.report.scenarios()));
        let (manifest, freshness, fingerprint) = Default::default();
        Self {
            documents,
            covers,
            summary,
            failing,
            manifest,
            freshness,
            positions,
            by_id,
            fingerprint,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn row(&self, row: usize) -> Row<'_> {
        let [d, f, s] = self.positions[row];
        let document = &*self.documents[d];
        let feature = &document.report.features[f];
        Row { document, feature, scenario: &feature.scenarios[s] }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|row| self.row(row))
    }

    pub(crate) fn features(&self) -> impl Iterator<Item = &Feature> {
        self.documents.iter().flat_map(|document| &document.report.features)
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub(crate) fn get(&self, id: &str) -> Option<Row<'_>> {
        self.position(id).map(|row| self.row(row))
    }

    /// The scenario with this id, else the first with this title. A miss names the nearest ones.
    pub(crate) fn find(&self, id_or_title: &str) -> Result<usize, String> {
        let by_title = || self.rows().position(|row| row.scenario.title == id_or_title);
        self.position(id_or_title).or_else(by_title).ok_or_else(|| {
            let nearest = self.nearest(id_or_title);
            let hint =
                if nearest.is_empty() { "Call list_scenarios for the ids" } else { "Nearest: " };
            format!("Scenario not found: {id_or_title}. {hint}{}.", nearest.join(", "))
        })
    }

    fn nearest(&self, query: &str) -> Vec<&str> {
        let query = ids::slug(query);
        let words = query.split('-').filter(|word| word.len() > 2).take(12).collect_vec();
        // Ids are slugs of titles, so a cheap word count narrows the field for the costly measure.
        let shared_words = |id: &str| words.iter().filter(|word| id.contains(**word)).count();
        (self.rows().map(|row| row.scenario))
            .map(|scenario| (shared_words(&scenario.id), scenario))
            .k_largest_by_key(200, |(shared, _)| *shared)
            .map(|(_, scenario)| {
                let likeness = |text: &str| strsim::sorensen_dice(&query, text);
                (likeness(&scenario.id).max(likeness(&ids::slug(&scenario.title))), scenario)
            })
            .filter(|(likeness, _)| *likeness > 0.4)
            .k_largest_by(3, |a, b| a.0.total_cmp(&b.0))
            .map(|(_, scenario)| scenario.id.as_str())
            .collect()
    }

    /// Rows that cover any of `paths`, each once, in report order.
    pub(crate) fn covering(&self, project: &Project, paths: &[String]) -> Vec<usize> {
        let searches = self.documents.iter().zip(&self.covers).cartesian_product(paths);
        let rows = searches.flat_map(|((doc, covers), path)| covers.rows(project, &doc.base, path));
        rows.sorted_unstable().dedup().collect()
    }

    /// Those of `paths` that no scenario covers.
    pub(crate) fn uncovered<'p>(&self, project: &Project, paths: &'p [String]) -> Vec<&'p String> {
        paths
            .iter()
            .filter(|path| self.covering(project, std::slice::from_ref(path)).is_empty())
            .collect()
    }

    /// The most recent run among the documents.
    pub(crate) fn latest(&self) -> &Document {
        let finished = |document: &Document| document.report.finished_at_ms.0;
        let latest = self.documents.iter().max_by(|a, b| finished(a).total_cmp(&finished(b)));
        latest.expect("an index has a document")
    }

    /// Changes with any scenario's status, even when the counts stay the same.
    pub(crate) fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let statuses = self.rows().map(|row| (&row.scenario.id, row.scenario.status as u8));
            ids::short_hash(
                statuses.format_with("\n", |(id, s), f| f(&format_args!("{s}{id}"))).to_string(),
            )
        })
    }
}
