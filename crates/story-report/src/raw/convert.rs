//! Groups a raw run's cases into ordered, uniquely named features.

use std::sync::LazyLock;

use icu_collator::Collator;
use indexmap::IndexMap;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Completeness, Declaration, RawRun, present, scenario};
use crate::ids::{self, UniqueIds};
use crate::model::{Feature, Millis, Report, Scenario};
use crate::project::Project;

/// `written` stands in for missing times: unlike the current time, it keeps the run id stable.
pub(crate) fn convert(run: RawRun, project: &Project, written: Millis) -> (Report, Completeness) {
    let root = run.project_root.unwrap_or_else(|| ".".into());
    let mut attachments = scenario::Attachments::new(project, &root);
    let within_root = |file: &str| {
        let rest = file.strip_prefix(root.trim_end_matches(['/', '\\']));
        rest.and_then(|rest| rest.strip_prefix(['/', '\\'])).unwrap_or(file).to_owned()
    };

    let mut by_file = IndexMap::<String, Vec<Scenario>>::new();
    for (position, mut case) in run.test_cases.into_iter().enumerate() {
        let file = within_root(case.source_file.get_or_insert_with(|| "unknown".into()));
        by_file.entry(file).or_default().push(scenario::convert(case, position, &mut attachments));
    }
    let declared: FxHashMap<String, Declaration> = (run.features.into_iter())
        .filter_map(|feature| Some((within_root(feature.source_file.as_deref()?), feature)))
        .collect();
    let mut features: Vec<Feature> = (by_file.into_iter())
        .map(|(file, scenarios)| feature(declared.get(&file), file, scenarios))
        .collect();
    order_and_name(&mut features);

    let completeness = Completeness {
        filtered: run.run_scope.as_deref() == Some("filtered"),
        incomplete_files: run
            .incomplete_source_files
            .iter()
            .map(|file| within_root(file))
            .collect(),
    };
    let finished = run.finished_at_ms.unwrap_or(written);
    let report = Report {
        git_sha: run.git_sha,
        extra: present([("packageVersion", run.package_version), ("ci", run.ci)]),
        ..Report::new(root, run.started_at_ms.unwrap_or(finished), finished, features)
    };
    (report, completeness)
}

fn feature(
    declared: Option<&Declaration>,
    source_file: String,
    mut scenarios: Vec<Scenario>,
) -> Feature {
    for scenario in &mut scenarios {
        scenario.tags.extend(declared.iter().flat_map(|feature| feature.tags.clone()));
        scenario.tags.sort();
        scenario.tags.dedup();
    }
    let suites = scenarios.iter().filter_map(|scenario| scenario.origin.as_ref()?.suites.first());
    let title = (declared.map(|feature| &feature.title).into_iter().chain(suites))
        .map(|title| title.trim())
        .find(|title| !title.is_empty())
        .map_or_else(|| title_of_file(&source_file), str::to_owned);
    let extra = declared.map(|feature| {
        present([
            ("kind", Some(feature.kind.as_deref().unwrap_or("feature").into())),
            ("narrative", feature.narrative.clone()),
            ("glossary", feature.glossary.clone()),
        ])
    });
    Feature {
        id: ids::feature_id(&source_file),
        title,
        source_file,
        scenarios,
        extra: extra.unwrap_or_default(),
        ..Feature::default()
    }
}

fn title_of_file(path: &str) -> String {
    static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"((\.story)?\.(test|spec))?\.[cm]?[jt]sx?$").expect("a valid pattern")
    });
    SUFFIX.replace(path.rsplit(['/', '\\']).next().unwrap_or(path), "").into_owned()
}

fn order_and_name(features: &mut [Feature]) {
    let collator = Collator::try_new(Default::default(), Default::default())
        .expect("the root collation is compiled in");
    features.sort_by(|a, b| collator.compare(&a.title, &b.title));
    let (mut feature_ids, mut scenario_ids) = (UniqueIds::default(), UniqueIds::default());
    for feature in features {
        feature.scenarios.sort_by(|a, b| {
            a.source_line.cmp(&b.source_line).then_with(|| collator.compare(&a.title, &b.title))
        });
        for scenario in &mut feature.scenarios {
            let case_id = scenario.origin.as_ref().map_or("", |origin| &origin.case_id);
            let id = ids::scenario_id(&feature.id, &scenario.title, case_id);
            scenario.identify(scenario_ids.claim(&id));
        }
        feature.id = feature_ids.claim(&feature.id);
    }
}
