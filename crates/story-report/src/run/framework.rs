//! The test runners: how to recognise one, and how to tell that it ran something.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use itertools::Itertools;
use regex::Regex;

use super::launcher::package_json;
use crate::project::Project;
use crate::{Error, Result};

/// A test runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    /// Vitest.
    Vitest,
    /// Jest.
    Jest,
    /// Playwright Test.
    Playwright,
    /// Cypress.
    Cypress,
    /// `go test`.
    Go,
    /// pytest.
    Pytest,
    /// `cargo test`.
    Rust,
    /// `dotnet test`.
    Dotnet,
}

impl Framework {
    /// Every runner.
    pub const ALL: [Self; 8] = [
        Self::Vitest,
        Self::Jest,
        Self::Playwright,
        Self::Cypress,
        Self::Go,
        Self::Pytest,
        Self::Rust,
        Self::Dotnet,
    ];

    /// The name that requests use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Playwright => "playwright",
            Self::Cypress => "cypress",
            Self::Go => "go",
            Self::Pytest => "pytest",
            Self::Rust => "rust",
            Self::Dotnet => "dotnet",
        }
    }

    fn names() -> String {
        Self::ALL.map(Self::name).join(", ")
    }

    /// From the file's name; for scripts, else from what it imports or its package depends on.
    pub(super) fn infer(project: &Project, file: &Path) -> Result<Self> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let inferred = match name.rsplit('.').next() {
            Some("go") => Some(Self::Go),
            Some("py") => Some(Self::Pytest),
            Some("rs") => Some(Self::Rust),
            Some("cs" | "fs" | "vb") => Some(Self::Dotnet),
            _ if name.contains(".cy.") => Some(Self::Cypress),
            _ => Self::imported_by(file)
                .or(name.contains(".story.spec.").then_some(Self::Playwright))
                .or_else(|| Self::depended_on(project, file)),
        };
        inferred.ok_or_else(|| {
            let file = project.display(file);
            Error::Request(format!(
                "Could not infer the test framework for {file}. Pass framework: one of {}.",
                Self::names()
            ))
        })
    }

    fn imported_by(file: &Path) -> Option<Self> {
        let source = crate::store::read_text(file).ok()?;
        let modules = [
            ("vitest", Self::Vitest),
            ("@jest/globals", Self::Jest),
            ("@playwright/test", Self::Playwright),
        ];
        let is_quoted =
            |module: &str| ['"', '\''].iter().any(|q| source.contains(&format!("{q}{module}{q}")));
        modules
            .into_iter()
            .filter(|(module, _)| is_quoted(module))
            .map(|(_, runner)| runner)
            .exactly_one()
            .ok()
    }

    fn depended_on(project: &Project, file: &Path) -> Option<Self> {
        let mut candidates = project.upwards(file).filter_map(package_json).map(|package| {
            let has = |name| {
                ["devDependencies", "dependencies"]
                    .iter()
                    .any(|list| package[list].get(name).is_some())
            };
            [Self::Vitest, Self::Jest].into_iter().filter(|runner| has(runner.name())).collect_vec()
        });
        candidates.find(|found| !found.is_empty())?.into_iter().exactly_one().ok()
    }

    /// The module that holds `file`, for runners that cannot be started from above it.
    pub(super) fn package_of(self, project: &Project, file: &Path) -> Option<PathBuf> {
        let manifest = match self {
            Self::Go => "go.mod",
            Self::Rust => "Cargo.toml",
            _ => return None,
        };
        project
            .upwards(file)
            .find(|directory| directory.join(manifest).is_file())
            .map(Path::to_owned)
    }

    /// Whether `output` counts a test that passed or failed. Most runners exit 0 when a filter
    /// matches nothing, so the exit code cannot say.
    pub(super) fn reports_tests(self, output: &str) -> bool {
        let summary = match self {
            Self::Vitest => r"(?m)^\s*Tests .*\b[1-9]\d* (passed|failed|expected fail)",
            Self::Jest => r"(?m)^Tests:.*\b[1-9]\d* (passed|failed)",
            Self::Playwright => r"(?m)^\s*[1-9]\d* (passed|failed|flaky)\b",
            Self::Cypress => r"(?m)^\s*[1-9]\d* (passing|failing)\b",
            Self::Go => r"(?m)^\s*--- (PASS|FAIL): ",
            Self::Pytest => r"\b[1-9]\d* (passed|failed|xpassed)\b.* in \d|(?m)^[.F]+ +\[100%\]",
            Self::Rust => r"(?m)^test result: .*\b[1-9]\d* (passed|failed)",
            Self::Dotnet => r"(?i)\b(passed|succeeded|failed): +[1-9]",
        };
        // A Go test passes when the filter matches it but none of its subtests.
        let only_a_parent_ran = self == Self::Go && output.contains("no tests to run");
        !only_a_parent_ran && Regex::new(summary).expect("a valid pattern").is_match(output)
    }
}

impl FromStr for Framework {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|framework| framework.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Error::Request(format!(
                    "Unsupported framework: {name}. Use one of {}.",
                    Self::names()
                ))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The other runners' output is met for real in the integration tests.
    #[test]
    fn summaries_of_runners_that_the_tests_cannot_install() {
        for (framework, output, ran) in [
            (
                Framework::Dotnet,
                "Passed!  - Failed:     0, Passed:     1, Skipped:     0, Total:     1",
                true,
            ),
            (
                Framework::Dotnet,
                "Skipped! - Failed:     0, Passed:     0, Skipped:     1, Total:     1",
                false,
            ),
            (
                Framework::Dotnet,
                "Test summary: total: 1, failed: 1, succeeded: 0, skipped: 0",
                true,
            ),
            (Framework::Dotnet, "No test matches the given testcase filter `DisplayName~x`", false),
            (Framework::Cypress, "\n  2 passing (1s)\n", true),
            (Framework::Cypress, "\n  0 passing (3ms)\n  1 pending\n", false),
        ] {
            assert_eq!(framework.reports_tests(output), ran, "{output}");
        }
    }
}
