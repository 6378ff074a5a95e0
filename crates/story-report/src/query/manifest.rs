//! The behavior manifest: what a report holds, and what its scenarios lack.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::{Value, json};

use super::artifact_header;
use super::item::doc_kinds;
use crate::index::Index;
use crate::model::{Scenario, Status};
use crate::reply::List;
use crate::{Page, Reply, Result, Scenarios};

struct Gap {
    code: &'static str,
    message: &'static str,
    applies: fn(&Scenario) -> bool,
}

static GAPS: [Gap; 4] = [
    Gap {
        code: "missing-docs",
        message: "No doc entries.",
        applies: |s| all_doc_kinds(s).next().is_none(),
    },
    Gap { code: "missing-tags", message: "No tags.", applies: |s| s.tags.is_empty() },
    Gap {
        code: "missing-covers",
        message: "No covers, so code changes cannot be traced to it.",
        applies: |s| s.covers().is_empty(),
    },
    Gap {
        code: "missing-source-line",
        message: "No source line.",
        applies: |s| s.source_line.is_none(),
    },
];

pub(crate) struct Manifest {
    source_files: Vec<Value>,
    tags: Vec<Value>,
    doc_coverage: Value,
    gaps: Vec<(usize, &'static Gap)>,
}

fn all_doc_kinds(scenario: &Scenario) -> impl Iterator<Item = &str> {
    let of_steps = scenario.steps.iter().flat_map(|step| doc_kinds(&step.doc_entries));
    doc_kinds(&scenario.doc_entries).chain(of_steps)
}

impl Manifest {
    fn of(index: &Index) -> Self {
        let scenarios = || index.rows().map(|row| row.scenario);
        let mut by_file = BTreeMap::<&str, Vec<&Scenario>>::new();
        for row in index.rows() {
            by_file.entry(&row.feature.source_file).or_default().push(row.scenario);
        }
        let source_file = |(path, scenarios): (&str, Vec<&Scenario>)| {
            json!({
                "path": path,
                "scenarioCount": scenarios.len(),
                "failed": scenarios.iter().filter(|s| s.status == Status::Failed).count(),
                "tags": scenarios.iter().flat_map(|s| &s.tags).collect::<BTreeSet<_>>(),
            })
        };
        let tags = scenarios().flat_map(|scenario| scenario.tags.iter().unique()).counts();
        let documented = scenarios().filter(|s| all_doc_kinds(s).next().is_some()).count();
        Self {
            source_files: by_file.into_iter().map(source_file).collect(),
            tags: (tags.into_iter().sorted())
                .map(|(name, count)| json!({ "name": name, "scenarioCount": count }))
                .collect(),
            doc_coverage: json!({
                "scenariosWithDocs": documented,
                "scenariosWithoutDocs": index.len() - documented,
                "docKinds": scenarios().flat_map(all_doc_kinds).collect::<BTreeSet<_>>(),
            }),
            gaps: ((0..index.len()).cartesian_product(&GAPS))
                .filter(|(row, gap)| (gap.applies)(index.row(*row).scenario))
                .collect(),
        }
    }
}

impl Scenarios {
    /// The behavior manifest, version 1.
    pub fn manifest(&self, report: Option<&str>, page: Page) -> Result<Reply> {
        let index = self.index(report)?;
        let manifest = index.manifest.get_or_init(|| Manifest::of(&index));
        let mut fields = artifact_header(&index);
        fields["docCoverage"] = manifest.doc_coverage.clone();
        let lists = [
            List::new("sourceFiles", &manifest.source_files, |file| file),
            List::new("tags", &manifest.tags, |tag| tag),
            List::new("debugger", &manifest.gaps, |(row, gap)| {
                let scenario = index.row(*row).scenario;
                json!({
                    "severity": "warning",
                    "code": gap.code,
                    "scenarioId": scenario.id,
                    "title": scenario.title,
                    "message": gap.message,
                })
            }),
        ];
        Ok(Reply::object(fields, &lists, page))
    }
}
