use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::is_default;

/// What a team wrote about a component outside its source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Curation {
    /// A category in place of the one its title gives.
    #[serde(skip_serializing_if = "is_default")]
    pub category: String,
    /// More words to find it by.
    #[serde(skip_serializing_if = "is_default")]
    pub keywords: Vec<String>,
    /// Packages that its users must install.
    #[serde(skip_serializing_if = "is_default")]
    pub peer_requirements: Vec<String>,
    /// What it does for accessibility, and what it leaves to its users.
    #[serde(skip_serializing_if = "is_default")]
    pub a11y: Accessibility,
    /// The props that an example sets, by story id, where the source lists them.
    #[serde(skip_serializing_if = "is_default")]
    pub example_props: BTreeMap<String, Value>,
}

/// Accessibility notes. The lists are the team's word; only the report is measured.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Accessibility {
    /// The Radix packages that it is built on.
    pub radix_primitives: Vec<String>,
    /// What it does by itself.
    pub guarantees: Vec<String>,
    /// What its users must do.
    pub requirements: Vec<String>,
    /// The last recorded axe run.
    #[serde(skip_serializing_if = "is_default")]
    pub axe_report: Option<AxeReport>,
}

/// The result of a component's axe tests.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AxeReport {
    /// How many tests found nothing.
    pub passed: usize,
    /// How many found a violation.
    pub failed: usize,
    /// A line for each violation.
    pub violations: Vec<String>,
    /// When they ran, in RFC 3339 and UTC.
    pub run_at: String,
}

impl AxeReport {
    /// How many tests ran.
    pub fn tests(&self) -> usize {
        self.passed.saturating_add(self.failed)
    }
}

/// What is known of a library as a whole.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Library {
    /// The package's name.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Its version.
    #[serde(skip_serializing_if = "is_default")]
    pub version: String,
    /// When that version was published.
    #[serde(skip_serializing_if = "is_default")]
    pub published_at: String,
    /// For import paths whose exports are all known, the names that JSX could use as a tag.
    #[serde(skip_serializing_if = "is_default")]
    pub exports: BTreeMap<String, Vec<String>>,
    /// The `design` key of the overrides file, as it is written.
    #[serde(skip_serializing_if = "is_default")]
    pub design: Value,
}
