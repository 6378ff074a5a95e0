//! One results file, in either format, as a StoryReport.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::covers::check_globs;
use crate::model::{Feature, Millis, Report, Scenario};
use crate::project::Project;
use crate::raw::{self, Completeness};
use crate::store::{self, Stamp};
use crate::{Error, Result};

pub(crate) struct Document {
    pub path: PathBuf,
    /// The directory that `sourceFile` and `covers` are relative to.
    pub base: PathBuf,
    pub report: Report,
    /// Present when the file is a raw run.
    pub raw: Option<Completeness>,
    modified: Millis,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a StoryReport or a raw run")]
struct Header {
    schema_version: Option<Value>,
    run_id: Option<IgnoredAny>,
    features: Option<IgnoredAny>,
    test_cases: Option<IgnoredAny>,
}

impl Document {
    /// Reads the file `path` stands for from `content`, which differs only while it is sheltered.
    pub(crate) fn read(project: &Project, path: &Path, content: &Path) -> Result<Self> {
        let modified = Stamp::of(content).map_err(Error::io(path))?.modified.into();
        let json = store::read_text(content)?;
        let header: Header = store::parse(path, &json)?;
        let (report, raw) = match (&header.schema_version, header.test_cases) {
            (Some(Value::String(version)), _) if version.starts_with("1.") => {
                if header.features.is_none() {
                    return Err(Error::malformed(path, "a StoryReport needs a `features` array"));
                }
                let mut report: Report = store::parse(path, &json)?;
                report.features.iter_mut().for_each(Feature::spread_covers);
                report.recount();
                (report, None)
            }
            (None, Some(_)) if header.run_id.is_some() => {
                let reason =
                    "it is a per-file report, not a StoryReport. Use index.story-report.json";
                return Err(Error::malformed(path, reason));
            }
            (version, Some(_)) if version.as_ref().is_none_or(|version| version == 1) => {
                let (report, completeness) =
                    raw::convert(store::parse(path, &json)?, project, modified);
                (report, Some(completeness))
            }
            _ => {
                let reason = "expected a StoryReport (schemaVersion \"1.x\" and `features`) or a \
                              raw run (schemaVersion 1 and `testCases`)";
                return Err(Error::malformed(path, reason));
            }
        };
        check_globs(report.scenarios().flat_map(Scenario::covers))
            .map_err(|reason| Error::malformed(path, reason))?;
        let base = project.base_of(&report.project_root);
        Ok(Self { path: path.to_owned(), base, report, raw, modified })
    }

    /// Whether this is the report that story runs are recorded in.
    pub(crate) fn is_stories(&self) -> bool {
        self.path.ends_with(crate::stories::REPORT_FILE)
    }

    /// When the run that gave `scenario` its status began, which is when it loaded the code.
    pub(crate) fn ran_at(&self, scenario: &Scenario) -> Millis {
        let Report { started_at_ms: started, finished_at_ms: finished, .. } = self.report;
        let own = scenario.last_run_at_ms.or(scenario.started_at_ms);
        match own.filter(|time| !(started..=finished).contains(time)) {
            Some(other_run) => other_run,
            None if started.0 > 0.0 => started,
            None => self.modified,
        }
    }
}
