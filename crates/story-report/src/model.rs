//! StoryReport v1. Only what is read has a field; the rest rides along in `extra`, so a rewrite
//! loses nothing.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

pub(crate) type Extra = Map<String, Value>;

/// Milliseconds, written as JavaScript writes them: `1200`, not `1200.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub(crate) struct Millis(pub f64);

impl Millis {
    pub(crate) fn now() -> Self {
        SystemTime::now().into()
    }
}

impl From<SystemTime> for Millis {
    fn from(time: SystemTime) -> Self {
        time.duration_since(UNIX_EPOCH).unwrap_or_default().into()
    }
}

impl From<Duration> for Millis {
    fn from(duration: Duration) -> Self {
        Self(duration.as_millis() as f64)
    }
}

impl Serialize for Millis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            whole.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl std::iter::Sum for Millis {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        Self(times.map(|time| time.0).sum())
    }
}

/// Go and .NET write an empty list as `null`.
pub(crate) fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// The result of a scenario or a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It ran and succeeded.
    Passed,
    /// It ran and failed.
    Failed,
    /// It was left out of the run.
    Skipped,
    /// It is planned, or has not run yet.
    #[default]
    Pending,
}

impl Status {
    pub(crate) fn ran(self) -> bool {
        matches!(self, Self::Passed | Self::Failed)
    }
}

/// Signed, because the difference of two counts has the same shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Counts {
    pub total: i64,
    pub passed: i64,
    pub failed: i64,
    pub skipped: i64,
    pub pending: i64,
}

impl FromIterator<Status> for Counts {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut counts = Self::default();
        for status in statuses {
            counts.total += 1;
            *match status {
                Status::Passed => &mut counts.passed,
                Status::Failed => &mut counts.failed,
                Status::Skipped => &mut counts.skipped,
                Status::Pending => &mut counts.pending,
            } += 1;
        }
        counts
    }
}

impl std::ops::Sub for Counts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            total: self.total.saturating_sub(other.total),
            passed: self.passed.saturating_sub(other.passed),
            failed: self.failed.saturating_sub(other.failed),
            skipped: self.skipped.saturating_sub(other.skipped),
            pending: self.pending.saturating_sub(other.pending),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Summary {
    #[serde(flatten)]
    pub counts: Counts,
    pub duration_ms: Millis,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Summary {
    pub(crate) fn of<'a>(scenarios: impl Iterator<Item = &'a Scenario> + Clone) -> Self {
        Self {
            counts: scenarios.clone().map(|scenario| scenario.status).collect(),
            duration_ms: scenarios.map(|scenario| scenario.duration_ms).sum(),
            extra: Extra::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Report {
    pub schema_version: String,
    pub run_id: String,
    pub started_at_ms: Millis,
    pub finished_at_ms: Millis,
    pub duration_ms: Millis,
    pub project_root: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_sha: Option<String>,
    pub summary: Summary,
    pub features: Vec<Feature>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Report {
    pub(crate) fn new(
        root: String,
        started: Millis,
        finished: Millis,
        features: Vec<Feature>,
    ) -> Self {
        let mut report = Self {
            schema_version: "1.0".into(),
            run_id: crate::ids::run_id(started, &root),
            started_at_ms: started,
            finished_at_ms: finished,
            duration_ms: Millis((finished.0 - started.0).max(0.0)),
            project_root: root,
            features,
            ..Self::default()
        };
        for feature in &mut report.features {
            feature.summary = Summary::of(feature.scenarios.iter());
        }
        report.summary = Summary::of(report.scenarios());
        report
    }

    pub(crate) fn scenarios(&self) -> impl Iterator<Item = &Scenario> + Clone {
        self.features.iter().flat_map(|feature| &feature.scenarios)
    }

    /// Makes the counts agree with the scenarios. Durations stay those of the full run.
    pub(crate) fn recount(&mut self) {
        for feature in &mut self.features {
            feature.summary.counts = feature.scenarios.iter().map(|s| s.status).collect();
        }
        self.summary.counts = self.scenarios().map(|scenario| scenario.status).collect();
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Feature {
    pub id: String,
    pub title: String,
    pub source_file: String,
    pub summary: Summary,
    /// In the stories' report on disk, the `covers` of each scenario that has none. The stories
    /// of a file reach the same hundreds of files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_covers: Option<Arc<[String]>>,
    pub scenarios: Vec<Scenario>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Feature {
    pub(crate) fn gather_covers(&mut self) {
        self.shared_covers = self.scenarios.first().and_then(|first| first.covers.clone());
        for scenario in &mut self.scenarios {
            scenario.covers.take_if(|own| Some(&*own) == self.shared_covers.as_ref());
        }
    }

    pub(crate) fn spread_covers(&mut self) {
        let shared = self.shared_covers.take();
        for scenario in self.scenarios.iter_mut().filter(|scenario| scenario.covers.is_none()) {
            scenario.covers.clone_from(&shared);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scenario {
    pub id: String,
    #[serde(default)]
    pub title: String,
    pub status: Status,
    #[serde(default, deserialize_with = "or_default")]
    pub duration_ms: Millis,
    #[serde(default, deserialize_with = "or_default")]
    pub tags: Vec<String>,
    #[serde(default)]
    pub retry: u32,
    #[serde(default)]
    pub retries: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tickets: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covers: Option<Arc<[String]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_stack: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at_ms: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_run_at_ms: Option<Millis>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_accessibility_warnings: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_console_errors: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub doc_entries: Vec<Value>,
    #[serde(default, deserialize_with = "or_default")]
    pub steps: Vec<Step>,
    #[serde(default, deserialize_with = "or_default")]
    pub attachments: Vec<Value>,
    #[serde(flatten)]
    pub extra: Extra,
    #[serde(skip)]
    pub origin: Option<Box<Origin>>,
}

impl Scenario {
    /// Sets the id, and the steps' ids and positions, which follow from it.
    pub(crate) fn identify(&mut self, id: String) {
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.id = format!("{id}--step-{index}");
            step.index = index;
        }
        self.id = id;
    }

    pub(crate) fn covers(&self) -> &[String] {
        self.covers.as_deref().unwrap_or_default()
    }
}

/// What a raw run knows of a scenario and a StoryReport drops: how the runner names its test.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    /// The position in `testCases`.
    pub position: usize,
    pub case_id: String,
    pub external_id: Option<String>,
    pub title: Option<String>,
    pub suites: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Step {
    pub id: String,
    pub index: usize,
    pub keyword: String,
    pub text: String,
    pub status: Status,
    #[serde(deserialize_with = "or_default")]
    pub duration_ms: Millis,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assertions: Option<u32>,
    #[serde(deserialize_with = "or_default")]
    pub doc_entries: Vec<Value>,
    #[serde(flatten)]
    pub extra: Extra,
}
