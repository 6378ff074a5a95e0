//! Which passing scenarios cover code that has changed since they ran.
//!
//! A file that is older than a run is what the run saw, so its hash is noted. From then on the
//! content decides: touching a file or undoing an edit is no change, and deleting it is one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;
use path_clean::PathClean;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::covers::{Covers, fixed_prefix, is_glob, walk};
use crate::document::Document;
use crate::index::Index;
use crate::model::{Millis, Status};
use crate::project::Project;
use crate::scenarios::DEFAULT_RAW_RUNS;
use crate::store::{self, Stamp};
use crate::{Result, Scenarios, ids};

/// By path, relative to the report's base.
pub(super) type Witnesses = BTreeMap<String, Witness>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Witness {
    /// Absent when the file is gone.
    content: Option<Content>,
    /// The start of each run, with the hash of the content it saw.
    runs: Vec<(Millis, String)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Content {
    stamp: Stamp,
    hash: String,
    since: Millis,
}

/// Each changed file, with the rows of the scenarios that ran before it changed, each with the
/// hash of what it saw, if that is known.
pub(super) type Stale = BTreeMap<String, Vec<(usize, Option<String>)>>;

/// The last review of an index, which holds for as long as nothing it looked at changes.
pub(crate) struct Freshness {
    stale: Arc<Stale>,
    began: SystemTime,
    looked_at: Vec<(PathBuf, Option<Stamp>)>,
}

impl Freshness {
    fn holds(&self) -> bool {
        self.looked_at.par_iter().with_min_len(256).all(|(path, stamp)| {
            stamp.is_none_or(|stamp| stamp.predates(self.began)) && Stamp::of(path).ok() == *stamp
        })
    }
}

impl Content {
    fn of(project: &Project, path: &Path, known: Option<&Self>) -> Option<Self> {
        let stamp = Stamp::of(path).ok()?;
        if let Some(known) = known.filter(|known| known.stamp == stamp) {
            return Some(known.clone());
        }
        let hash = ids::short_hash(store::read_bytes(&project.resolve(path).ok()?).ok()?);
        // A file dated in the future would otherwise be newer than every run.
        Some(Self { stamp, hash, since: stamp.modified.min(SystemTime::now()).into() })
    }
}

impl Witness {
    /// Brings the record up to date, and returns those of `runs` that saw other content.
    fn review(&self, content: Option<Content>, runs: &[Millis]) -> (Self, Vec<Millis>) {
        let (mut seen, mut outdated) = (Vec::new(), Vec::new());
        for &run in runs {
            let noted = self.runs.iter().find(|(start, _)| *start == run).map(|(_, hash)| hash);
            let saw =
                noted.or(content.as_ref().filter(|now| now.since <= run).map(|now| &now.hash));
            if saw != content.as_ref().map(|now| &now.hash) {
                outdated.push(run);
            }
            seen.extend(saw.map(|hash| (run, hash.clone())));
        }
        (Self { content, runs: seen }, outdated)
    }
}

impl Scenarios {
    /// Notes the content that the runs saw. The sooner after a run, the more can be told later.
    pub(crate) fn witness(&self, index: &Index) -> Result<()> {
        let is_done = index.freshness.lock().is_some();
        if is_done { Ok(()) } else { self.stale_scenarios(index).map(drop) }
    }

    pub(super) fn stale_scenarios(&self, index: &Index) -> Result<Arc<Stale>> {
        let mut last = index.freshness.lock();
        if let Some(last) = last.as_ref().filter(|last| last.holds()) {
            return Ok(last.stale.clone());
        }
        let (began, mut stale, mut paths) = (SystemTime::now(), Stale::default(), Vec::new());
        for (document, covers) in index.documents.iter().zip(&index.covers) {
            if covers.patterns.is_empty() {
                continue;
            }
            let key = ids::short_hash(self.project.display(&document.path));
            let path = self.project.state_file(&format!("covered-{key}.json"))?;
            self.caches.sessions.witnesses.update(&self.project, &path, |known| {
                let (files, directories) = candidates(&self.project, document, covers, known);
                paths.extend(files.iter().map(|file| document.base.join(file)).chain(directories));
                let files = files.into_iter().map(|file| {
                    let before = known.get(&file);
                    (file, before)
                });
                let next = review(&self.project, index, document, covers, files, &mut stale);
                Ok((next != *known).then_some(next))
            })?;
        }
        let stamps = paths.iter().map(|path| Stamp::of(path).ok()).collect_vec();
        let looked_at = paths.into_iter().zip(stamps).collect();
        Ok(last.insert(Freshness { stale: Arc::new(stale), began, looked_at }).stale.clone())
    }
}

fn review<'a>(
    project: &Project,
    index: &Index,
    document: &Document,
    covers: &Covers,
    files: impl Iterator<Item = (String, Option<&'a Witness>)>,
    stale: &mut Stale,
) -> Witnesses {
    let passing = |pattern: usize| {
        let rows = covers.patterns[pattern].iter().map(|&row| (row, index.row(row)));
        rows.filter(|(_, row)| row.scenario.status == Status::Passed)
            .map(|(at, row)| (at, row.ran_at()))
    };
    let runs_by_pattern = (0..covers.patterns.len())
        .map(|pattern| distinct(passing(pattern).map(|(_, run)| run)))
        .collect_vec();

    let mut next = Witnesses::new();
    for (file, before) in files {
        let runs = distinct(
            covers.matching(&file).flat_map(|pattern| runs_by_pattern[pattern].iter().copied()),
        );
        if runs.is_empty() {
            continue;
        }
        let unknown = Witness::default();
        let before = before.unwrap_or(&unknown);
        let content = Content::of(project, &document.base.join(&file), before.content.as_ref());
        let (witness, outdated) = before.review(content, &runs);
        if !outdated.is_empty() {
            let rows = covers.matching(&file).flat_map(passing);
            let saw = |run| witness.runs.iter().find(|(at, _)| *at == run).map(|it| it.1.clone());
            let rows = rows.filter(|(_, run)| outdated.contains(run));
            let rows = rows.map(|(row, run)| (row, saw(run)));
            let name = project.display(&document.base.join(&file).clean());
            stale.entry(name).or_default().extend(rows);
        }
        if witness != unknown {
            next.insert(file, witness);
        }
    }
    next
}

fn distinct(runs: impl Iterator<Item = Millis>) -> Vec<Millis> {
    runs.dedup().sorted_by(|a, b| a.0.total_cmp(&b.0)).dedup().collect()
}

/// Every file that a pattern may name, there or not, and the directories read to find them.
fn candidates(
    project: &Project,
    document: &Document,
    covers: &Covers,
    known: &Witnesses,
) -> (BTreeSet<String>, Vec<PathBuf>) {
    let base = &document.base;
    let (mut roots, mut files) = (Vec::new(), BTreeSet::from_iter(known.keys().cloned()));
    for pattern in covers.patterns.keys().filter(|pattern| !known.contains_key(*pattern)) {
        match base.join(pattern).metadata() {
            Ok(found) if found.is_dir() => roots.push(pattern.as_str()),
            Err(_) if is_glob(pattern) => roots.push(fixed_prefix(pattern)),
            _ => _ = files.insert(pattern.clone()),
        }
    }
    let found = walk(project, base, roots);
    files.extend(found.files);
    // Results are written after the run starts, and are not code.
    files.retain(|file| {
        !file.ends_with(".story-report.json") && !DEFAULT_RAW_RUNS.contains(&file.as_str())
    });
    files.remove(&crate::project::relative(&document.path, base));
    (files, found.directories)
}
