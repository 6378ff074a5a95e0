//! The readers and replies of `story-report`.

use serde_json::Value;
use story_report::{Filter, Page, Question, Scenarios};

use crate::files;

const BUDGET: usize = 15_000;

pub(crate) fn reports(input: &str) -> bool {
    let folder = files::repository(files::split("reports/index.story-report.json", input));
    let scenarios = Scenarios::new(folder.path(), folder.path()).expect("the folder is there");
    let page = Page { budget: Some(BUDGET), ..Page::default() };
    let Ok(list) = scenarios.list(None, &Filter::default(), page) else { return false };
    let items: Value = serde_json::from_str(&list.json).expect("a reply is JSON");
    let question = Question::default();
    let replies = [
        Ok(list),
        scenarios.scenario(None, items[0]["id"].as_str().unwrap_or("a miss"), page),
        scenarios.covering(None, &["src/cart/total.ts".into(), "**/*.ts".into()], page),
        scenarios.features(None, page),
        scenarios.manifest(None, page),
        scenarios.loop_status(&question, page),
        scenarios.diff(None, &question.session, page),
        scenarios.deployment_status(None, page),
        scenarios.environment_drift(None, "staging", "production", page),
    ];
    for reply in replies.into_iter().flatten() {
        serde_json::from_str::<Value>(&reply.json).expect("a reply is JSON");
        assert!(reply.json.len() + reply.note.unwrap_or_default().len() <= BUDGET);
        assert_ne!(reply.next_offset, Some(0), "paging does not advance");
    }
    items[0].is_object()
}
