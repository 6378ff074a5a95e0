//! The argument vector that makes each runner run given tests and no others.

use std::path::Path;

use itertools::Itertools;
use regex::Regex;

use super::Framework;
use super::launcher::{self, Invocation};
use super::locate::{self, Syntax};
use crate::model::{Origin, Scenario};
use crate::project::Project;

/// Tests of one file.
pub(super) struct Target<'a> {
    pub project: &'a Project,
    pub directory: &'a Path,
    /// Relative to `directory`.
    pub file: &'a str,
    /// Empty if the file cannot be read.
    pub source: &'a str,
    /// Every scenario of the file.
    pub siblings: &'a [Scenario],
    pub tests: Vec<(&'a Scenario, Option<Origin>)>,
}

pub(super) fn invocation(framework: Framework, target: &Target<'_>) -> Invocation {
    let node = || launcher::node(target.project, target.directory, framework.name());
    let file = target.file_argument();
    match framework {
        Framework::Vitest => node().args(["run", &file, "-t", &target.title_pattern("")]),
        Framework::Jest => {
            node().args(["--runTestsByPath", &file, "-t", &target.title_pattern(""), "--runInBand"])
        }
        Framework::Playwright => {
            // Both are regular expressions, and the slashes make the second case-sensitive.
            let titles = format!("/{}/", target.title_pattern(r"(?: @\S+)*"));
            node().args(["test", &regex::escape(&file), "-g", &titles])
        }
        // Cypress has no filter finer than a spec file.
        Framework::Cypress => node().args(["run", "--spec", &file]),
        Framework::Pytest => pytest(target),
        Framework::Go => go(target),
        Framework::Rust => cargo(target),
        Framework::Dotnet => dotnet(target),
    }
}

impl Target<'_> {
    /// The file, spelled so that no runner takes it for an option or a file of arguments.
    fn file_argument(&self) -> String {
        format!("{}{}", if self.file.starts_with(['-', '@']) { "./" } else { "" }, self.file)
    }

    /// A JavaScript regular expression for the tests' full names, in which `tags` may follow
    /// each part.
    fn title_pattern(&self, tags: &str) -> String {
        let escape = |text: &str| regex::escape(text).replace('\n', r"\n").replace('\r', r"\r");
        let pattern = |(scenario, origin): &(&Scenario, Option<Origin>)| {
            let title = origin
                .as_ref()
                .and_then(|origin| origin.title.as_deref())
                .unwrap_or(&scenario.title);
            let has_namesake =
                self.siblings.iter().filter(|other| other.title == scenario.title).count() > 1;
            let suites = origin.iter().filter(|_| has_namesake).flat_map(|origin| &origin.suites);
            // Vitest 5 joins the parts with " > ", the others with a space.
            let suites = suites.map(|suite| format!("{}{tags} (?:> )?", escape(suite))).join("");
            // A space can also be the middle of a longer title.
            let ending = format!(" {title}");
            let longer = self.siblings.iter().filter(|other| other.title.ends_with(&ending));
            let not_longer = longer.map(|other| format!("(?<!{})", escape(&other.title))).join("");
            format!("{suites}{}{not_longer}", escape(title))
        };
        format!("(?:^| )(?:{}){tags}$", self.tests.iter().map(pattern).unique().join("|"))
    }

    /// The runner's names for the tests: as `recorded` in the raw run, else as `located` in the
    /// source. `None` if one of them has no name.
    fn names(
        &self,
        syntax: &Syntax,
        recorded: impl Fn(&Origin) -> Option<String>,
        located: impl Fn(&[&str]) -> String,
    ) -> Option<Vec<String>> {
        let names = self.tests.iter().map(|(scenario, origin)| {
            let functions = locate::test_functions(self.source, syntax, scenario);
            let recorded = origin.as_ref().and_then(&recorded).filter(|name| {
                // The function may have been renamed since.
                functions.is_empty()
                    || functions.iter().filter_map(|path| path.last()).any(|f| has_word(name, f))
            });
            let names = recorded.map_or_else(
                || functions.iter().map(|path| located(path)).collect(),
                |name| vec![name],
            );
            (!names.is_empty()).then_some(names)
        });
        Some(names.collect::<Option<Vec<_>>>()?.into_iter().flatten().unique().collect())
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&word)
}

/// Runs more than was asked for, and leaves it to the raw run to tell the tests apart.
fn broad(invocation: Invocation) -> Invocation {
    Invocation { is_exact: false, ..invocation }
}

fn pytest(target: &Target<'_>) -> Invocation {
    let (pytest, file) =
        (launcher::pytest(target.project, target.directory), target.file_argument());
    // Only the part after the file is taken from a node id: the file has been checked.
    let recorded =
        |origin: &Origin| Some(origin.external_id.as_ref()?.split_once("::")?.1.to_owned());
    match target.names(&locate::PYTHON, recorded, |path| path.join("::")) {
        Some(names) => pytest.args(names.iter().map(|name| format!("{file}::{name}"))),
        None => broad(pytest.args([file])),
    }
}

fn go(target: &Target<'_>) -> Invocation {
    let package = match target.file.rsplit_once('/') {
        Some((directory, _)) => format!("./{directory}"),
        None if target.file.ends_with(".go") => ".".into(),
        None => "./...".into(),
    };
    // A cached result would skip the adapter, and without -v no test is named.
    let go = Invocation::new("go").args(["test", &package, "-count=1", "-v"]);
    let test_name =
        Regex::new(r"(?:^|\.)((?:Test|Example|Fuzz)\w*(?:/\S*)?)$").expect("a valid pattern");
    let recorded = |origin: &Origin| {
        origin
            .external_id
            .iter()
            .chain(&origin.title)
            .find_map(|id| Some(test_name.captures(id)?[1].to_owned()))
    };
    let pattern =
        |name: &String| name.split('/').map(|part| format!("^{}$", regex::escape(part))).join("/");
    match target.names(&locate::GO, recorded, |path| path.concat()) {
        Some(names) => go.args(["-run", &names.iter().map(pattern).join("|")]),
        None => broad(go),
    }
}

fn cargo(target: &Target<'_>) -> Invocation {
    let mut modules = target.file.trim_end_matches(".rs").split('/').collect_vec();
    let mut cargo = Invocation::new("cargo").args(["test"]);
    let has_main =
        |directory: &[&str]| target.directory.join(directory.join("/")).join("main.rs").exists();
    // One target at a time where the file tells which: each test binary rewrites the raw run.
    let root_length = match modules[..] {
        ["tests", name, ..] if modules.len() == 2 || has_main(&modules[..2]) => {
            cargo = cargo.args([format!("--test={name}")]);
            2
        }
        ["src", "bin", name, ..] => {
            cargo = cargo.args([format!("--bin={name}")]);
            3
        }
        _ => 1,
    };
    modules.drain(..root_length);
    modules.pop_if(|file| ["lib", "main", "mod"].contains(file));
    let recorded = |origin: &Origin| {
        let path = origin.external_id.as_ref()?.trim_start_matches("crate::");
        path.starts_with(|c: char| c.is_alphabetic() || c == '_').then(|| path.to_owned())
    };
    match target.names(&locate::RUST, recorded, |path| modules.iter().chain(path).join("::")) {
        Some(names) => cargo.args(["--", "--exact"]).args(names),
        None => broad(cargo),
    }
}

fn dotnet(target: &Target<'_>) -> Invocation {
    let special = Regex::new(r"[\\()&|=!~]").expect("a valid pattern");
    // The filter travels as an MSBuild property, where these three have a meaning of their own.
    let escape = |text: &str| {
        special
            .replace_all(text, r"\$0")
            .replace('%', "%25")
            .replace(',', "%2C")
            .replace(';', "%3B")
    };
    // xUnit's own ids are hashes, which no filter takes.
    let recorded = |origin: &Origin| {
        let name = origin.external_id.as_ref().filter(|id| id.contains('.'))?;
        Some(format!("FullyQualifiedName={}", escape(name)))
    };
    let located = |path: &[&str]| {
        let (method, classes) = path.split_last().unwrap_or((&"", &[]));
        format!("FullyQualifiedName~{}.{method}", classes.join("+"))
    };
    let filters = target.names(&locate::CSHARP, recorded, located).unwrap_or_else(|| {
        let by_title = |(scenario, origin): &(&Scenario, Option<Origin>)| {
            let title =
                origin.as_ref().and_then(|origin| origin.title.as_ref()).unwrap_or(&scenario.title);
            format!("DisplayName~{}", escape(title))
        };
        target.tests.iter().map(by_title).collect()
    });
    Invocation::new("dotnet").args(["test", "--filter", &filters.join("|")])
}
