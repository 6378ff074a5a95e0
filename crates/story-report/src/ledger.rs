//! Which scenarios each environment was deployed with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::{DateTime, SecondsFormat};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::{Counts, Extra, Status};
use crate::reply::{List, to_value};
use crate::{Error, Page, Reply, Result, Scenarios, ids};

const DEFAULT_LEDGER: &str = ".executable-stories/deployments.json";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ledger {
    schema_version: Value,
    /// Left as they are, so that another version is refused rather than taken for corrupt.
    #[serde(default)]
    deployments: Vec<Extra>,
    #[serde(flatten)]
    extra: Extra,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { schema_version: 1.into(), deployments: Vec::new(), extra: Extra::new() }
    }
}

impl Ledger {
    fn check_version(&self, path: &Path) -> Result<()> {
        if self.schema_version == 1 {
            return Ok(());
        }
        Err(Error::malformed(
            path,
            format!("its schemaVersion is {}, and only 1 is supported", self.schema_version),
        ))
    }

    /// Each environment's deployments, oldest first.
    fn environments(&self) -> IndexMap<&str, Vec<&Extra>> {
        let mut environments = IndexMap::<_, Vec<_>>::new();
        for entry in &self.deployments {
            if let Some(name) = entry.get("environment").and_then(Value::as_str) {
                environments.entry(name).or_default().push(entry);
            }
        }
        environments
    }
}

/// A deployment to add to the ledger.
#[derive(Clone, Debug, Default)]
pub struct NewDeployment {
    /// Where it went, such as `staging`.
    pub environment: String,
    /// The release's tag.
    pub tag: Option<String>,
    /// The commit; by default the report's.
    pub sha: Option<String>,
    /// The report or raw run that describes it; `None` for the default.
    pub report: Option<String>,
    /// The ledger; `None` for the default.
    pub ledger: Option<String>,
}

/// What was added to the ledger.
#[derive(Clone, Debug)]
pub struct RecordedDeployment {
    /// The ledger's path, from the project's root.
    pub ledger: String,
    /// How many scenarios the deployment has.
    pub scenarios: i64,
    /// How many of them failed.
    pub failed: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    environment: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha: Option<&'a String>,
    run_file: String,
    scenario_ids: Vec<&'a String>,
    scenario_statuses: &'a IndexMap<String, Status>,
    timestamp: String,
    summary: Counts,
}

impl Scenarios {
    /// Appends the current results to the ledger.
    pub fn record_deployment(&self, deployment: &NewDeployment) -> Result<RecordedDeployment> {
        let environment = deployment.environment.trim();
        if environment.is_empty() {
            return Err(Error::Request("Name the environment, such as staging.".into()));
        }
        let index = self.index(deployment.report.as_deref())?;
        let mut statuses = IndexMap::new();
        for row in index.rows() {
            let derived = || ids::case_id(&row.feature.source_file, &row.scenario.title);
            let id =
                row.scenario.origin.as_ref().map_or_else(derived, |origin| origin.case_id.clone());
            // Namesakes share an id, and one that passes must not hide one that fails.
            if statuses.get(&id) != Some(&Status::Failed) {
                statuses.insert(id, row.scenario.status);
            }
        }
        let latest = index.latest();
        let finished = DateTime::from_timestamp_millis(latest.report.finished_at_ms.0 as i64)
            .unwrap_or_default();
        let counts = index.summary.counts;
        let entry = to_value(Entry {
            environment,
            tag: deployment.tag.as_ref(),
            sha: deployment.sha.as_ref().or(latest.report.git_sha.as_ref()),
            run_file: self.project.display(&latest.path),
            scenario_ids: statuses.keys().collect(),
            scenario_statuses: &statuses,
            timestamp: finished.to_rfc3339_opts(SecondsFormat::Millis, true),
            summary: counts,
        });
        let path = self.ledger_file(deployment.ledger.as_deref())?;
        self.caches.ledgers.update(&self.project, &path, |ledger| {
            ledger.check_version(&path)?;
            let mut next = ledger.clone();
            next.deployments.extend(entry.as_object().cloned());
            Ok(Some(next))
        })?;
        Ok(RecordedDeployment {
            ledger: self.project.display(&path),
            scenarios: counts.total,
            failed: counts.failed,
        })
    }

    /// The latest and the previous deployment of each environment.
    pub fn deployment_status(&self, ledger: Option<&str>, page: Page) -> Result<Reply> {
        let (path, ledger) = self.ledger(ledger)?;
        let status = |(name, entries): (&str, Vec<&Extra>)| {
            let newest =
                ["latest", "previousDeployment"].into_iter().zip(entries.into_iter().rev());
            (name.to_owned(), newest.map(|(key, entry)| (key, to_value(entry))).collect::<Value>())
        };
        let environments: Extra = ledger.environments().into_iter().map(status).collect();
        Ok(Reply::object(json!({ "environments": environments, "ledgerPath": path }), &[], page))
    }

    /// How the latest deployments of the environments `a` and `b` differ.
    pub fn environment_drift(
        &self,
        ledger: Option<&str>,
        a: &str,
        b: &str,
        page: Page,
    ) -> Result<Reply> {
        let (_, ledger) = self.ledger(ledger)?;
        let environments = ledger.environments();
        let latest = |name: &str| {
            environments.get(name).and_then(|entries| entries.last().copied()).ok_or_else(|| {
                Error::Request(format!(
                    "No deployment is recorded for \"{name}\". Known environments: [{}]. Add one \
                     with `storybook-mcp scenarios record-deployment`.",
                    environments.keys().take(50).join(", ")
                ))
            })
        };
        let (entry_a, entry_b) = (latest(a)?, latest(b)?);
        let (ids_a, ids_b) = (scenario_ids(entry_a), scenario_ids(entry_b));
        let (in_both, only_in_a): (Vec<&str>, Vec<&str>) =
            ids_a.iter().partition(|id| ids_b.contains(*id));
        let only_in_b = ids_b.difference(&ids_a).collect_vec();
        let changed = (in_both.iter().map(|id| (id, status(entry_a, id), status(entry_b, id))))
            .filter(|(_, a, b)| a != b)
            .collect_vec();
        let lists = [
            List::new("onlyInA", &only_in_a, |id| id),
            List::new("onlyInB", &only_in_b, |id| id),
            List::new("inBoth", &in_both, |id| id),
            List::new(
                "statusChanged",
                &changed,
                |(id, a, b)| json!({ "id": id, "statusA": a, "statusB": b }),
            ),
        ];
        let fields =
            json!({ "environmentA": a, "environmentB": b, "aEntry": entry_a, "bEntry": entry_b });
        Ok(Reply::object(fields, &lists, page))
    }

    fn ledger_file(&self, path: Option<&str>) -> Result<PathBuf> {
        self.project.resolve(path.unwrap_or(DEFAULT_LEDGER))
    }

    fn ledger(&self, path: Option<&str>) -> Result<(String, Arc<Ledger>)> {
        let path = self.ledger_file(path)?;
        let ledger = self.caches.ledgers.read(&path)?;
        ledger.check_version(&path)?;
        Ok((path.display().to_string(), ledger))
    }
}

fn scenario_ids(entry: &Extra) -> IndexSet<&str> {
    let ids = entry.get("scenarioIds").and_then(Value::as_array);
    ids.into_iter().flatten().filter_map(Value::as_str).collect()
}

fn status<'a>(entry: &'a Extra, id: &str) -> &'a str {
    entry.get("scenarioStatuses").and_then(|statuses| statuses[id].as_str()).unwrap_or("unknown")
}
