use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use futures::future::BoxFuture;
use serde_json::{Value, json};
use story_report::{
    Filter, Page, Question, Reply, RunOptions, Scenarios, Selection, Session, Story, StoryRun,
    StoryRunner,
};
use tempfile::TempDir;

pub(crate) const REPORT: &str = "reports/index.story-report.json";
pub(crate) const RAW_RUN: &str = ".executable-stories/raw-run.json";
pub(crate) const ALL: Page = Page { offset: 0, limit: None, budget: None };
pub(crate) const BUDGETED: Page = Page { offset: 0, limit: None, budget: Some(16_000) };

/// A project in a directory with an awkward name, whose parent is outside its repository.
pub(crate) struct Project {
    pub root: PathBuf,
    pub scenarios: Scenarios,
    _parent: TempDir,
}

impl Project {
    pub(crate) fn new() -> Self {
        let parent = TempDir::new().unwrap();
        let root = dunce::canonicalize(parent.path()).unwrap().join("my café");
        fs::create_dir(&root).unwrap();
        Self { scenarios: Scenarios::new(&root, &root).unwrap(), root, _parent: parent }
    }

    pub(crate) fn with(path: &str, content: Value) -> Self {
        let project = Self::new();
        project.write(path, content.to_string());
        project
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes a file as if `seconds` ago.
    pub(crate) fn write_earlier(&self, path: &str, content: &str, seconds: u64) {
        self.write(path, content);
        let file = fs::File::options().write(true).open(self.root.join(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> Value {
        serde_json::from_slice(&fs::read(self.root.join(path)).unwrap()).unwrap()
    }

    pub(crate) fn list(&self) -> Value {
        parse(self.scenarios.list(None, &Filter::default(), ALL))
    }

    pub(crate) fn scenario(&self, name: &str) -> Value {
        parse(self.scenarios.scenario(None, name, ALL))
    }

    pub(crate) fn trajectory(&self, reset: bool) -> Value {
        parse(self.scenarios.trajectory(&Session::default(), reset, ALL))
    }

    pub(crate) fn verdict(&self, baseline: Option<&str>) -> Value {
        self.ask(&Question { baseline: baseline.map(Into::into), ..Question::default() })
    }

    pub(crate) fn ask(&self, question: &Question) -> Value {
        parse(self.scenarios.loop_status(question, ALL))
    }

    /// The codes of the reasons why the work is not done.
    pub(crate) fn reasons(&self) -> Vec<String> {
        let verdict = self.verdict(None);
        let codes = pluck(&verdict["reasons"], "code");
        assert_eq!(verdict["done"], codes.is_empty());
        codes
    }

    pub(crate) async fn run(&self, selection: Selection, options: RunOptions) -> Value {
        parse(self.scenarios.run(selection, options, &NoStorybook, BUDGETED).await)
    }

    pub(crate) async fn run_one(&self, name: &str) -> Value {
        self.run(Selection::One(name.into()), RunOptions::default()).await
    }
}

pub(crate) struct NoStorybook;

impl StoryRunner for NoStorybook {
    fn run<'a>(&'a self, _: &'a [String]) -> BoxFuture<'a, Result<(Vec<Story>, StoryRun), String>> {
        Box::pin(async { Err("There is no Storybook.".into()) })
    }
}

pub(crate) fn parse(reply: story_report::Result<Reply>) -> Value {
    serde_json::from_str(&reply.unwrap().json).unwrap()
}

pub(crate) fn pluck(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|entry| entry[key].as_str().unwrap().to_owned()).collect()
}

pub(crate) fn seconds_ago(seconds: u64) -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap() - Duration::from_secs(seconds)).as_millis() as u64
}

/// A StoryReport of one feature, from `id:status` pairs. Each scenario covers `src/<id>/**/*.ts`.
pub(crate) fn report(scenarios: &str) -> Value {
    let scenario = |pair: &str| {
        let (id, status) = pair.split_once(':').unwrap();
        json!({
            "id": id, "title": format!("Title {id}"), "status": status, "durationMs": 5, "tags": [id],
            "retry": 0, "retries": 0, "covers": [format!("src/{id}/**/*.ts")],
            "docEntries": [], "steps": [], "attachments": [],
        })
    };
    json!({
        "schemaVersion": "1.0", "runId": "run", "startedAtMs": seconds_ago(60), "finishedAtMs": seconds_ago(50),
        "durationMs": 10000, "projectRoot": "/built/elsewhere",
        "summary": { "total": 0, "passed": 0, "failed": 0, "skipped": 0, "pending": 0, "durationMs": 99 },
        "features": [{
            "id": "shop", "title": "Shop", "sourceFile": "tests/shop_story.py",
            "summary": { "total": 0, "passed": 0, "failed": 0, "skipped": 0, "pending": 0, "durationMs": 99 },
            "scenarios": scenarios.split_whitespace().map(scenario).collect::<Vec<_>>(),
        }],
    })
}

pub(crate) fn raw_run(cases: Value) -> Value {
    json!({ "schemaVersion": 1, "projectRoot": ".", "startedAtMs": 1710000000000u64, "finishedAtMs": 1710000005000u64, "testCases": cases })
}

pub(crate) fn case(file: &str, title: &str, status: &str) -> Value {
    json!({ "sourceFile": file, "status": status, "story": { "scenario": title } })
}
