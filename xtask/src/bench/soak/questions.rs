//! What the clients ask, and how a right answer is told from a wrong one.

use std::{
    fs,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::process::{Server, text_of};

const MARK: &str = "edition";
const STORIES: &str = "import { Edited } from './Edited';
export default { title: 'Edited', component: Edited };
export const Shows = {};
export const Fails = { play: ({ canvasElement }) => Promise.reject(new Error(canvasElement.textContent)) };
";

/// A component that is saved again and again, with its edition as a prop and as its text.
pub(super) struct EditedComponent {
    project: PathBuf,
    edition: AtomicUsize,
}

impl EditedComponent {
    pub(super) fn create(project: PathBuf) -> Result<Self> {
        fs::write(project.join("src/Edited.stories.tsx"), STORIES)?;
        let component = Self { project, edition: AtomicUsize::new(0) };
        component.save()?;
        Ok(component)
    }

    pub(super) fn edition(&self) -> usize {
        self.edition.load(Ordering::SeqCst)
    }

    pub(super) fn save(&self) -> Result<()> {
        let name = format!("{MARK}{}", self.edition() + 1);
        let code = format!("export const Edited = (_: {{ {name}?: string }}) => <p>{name}</p>;\n");
        // In one step, since half a file has no right answer.
        let draft = self.project.join("node_modules/draft");
        fs::write(&draft, code)?;
        fs::rename(draft, self.project.join("src/Edited.tsx"))?;
        self.edition.fetch_add(1, Ordering::SeqCst);
        Ok(())
    }
}

enum Right {
    /// The very text that the server gave before the load began.
    Same(String),
    Holds(&'static str),
    /// It names the edition that was saved when the call began, or a later one.
    Current,
}

pub(super) struct Question {
    pub(super) tool: &'static str,
    arguments: Value,
    right: Right,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Answer {
    Right,
    /// An error that says the browser or Storybook went away, and claims nothing about the stories.
    Refused,
    Wrong,
    /// No reply in time, or a broken connection.
    Missing,
}

impl Question {
    pub(super) fn ask(&self, server: &Server, edited: &EditedComponent) -> (Answer, String) {
        let saved = edited.edition();
        let result = match server.call(self.tool, &self.arguments) {
            Ok(result) => result,
            Err(error) => return (Answer::Missing, error.to_string()),
        };
        let text = text_of(&result);
        let is_right = match &self.right {
            Right::Same(before) => text == *before,
            Right::Holds(part) => text.contains(part),
            Right::Current => edition_in(&text).is_some_and(|edition| edition >= saved),
        };
        let is_refusal = result["isError"] == true
            && ["The browser", "No Storybook answers", "Storybook's preview did not load"]
                .iter()
                .any(|start| text.starts_with(start));
        match (is_right, is_refusal) {
            (true, _) => (Answer::Right, text),
            (_, true) => (Answer::Refused, text),
            _ => (Answer::Wrong, text),
        }
    }
}

fn edition_in(text: &str) -> Option<usize> {
    text.split_once(MARK)?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

fn question(tool: &'static str, arguments: Value, right: Right) -> Question {
    Question { tool, arguments, right }
}

pub(super) fn without_a_browser(server: &Server) -> Result<Vec<Question>> {
    let unaffected = [
        ("get-documentation", json!({"id": "Button"})),
        ("get-documentation", json!({"ids": ["Card", "Switch", "Tabs"]})),
        ("get-documentation-for-story", json!({"storyId": "actions-button--primary"})),
        ("list-all-documentation", json!({})),
        ("search-documentation", json!({"query": "modal"})),
        ("check-usage", json!({"code": "<Button varient=\"primary\" />"})),
        ("get-design-tokens", json!({"query": "color"})),
        ("get-changed-stories", json!({})),
        ("get-stories-by-component", json!({"componentPaths": ["src/components/Badge/Badge.tsx"]})),
        ("get_component", json!({"name": "Card"})),
        ("check_props", json!({"name": "Button", "props": {"variant": "loud"}})),
    ];
    let mut questions = vec![
        question("get-documentation", json!({"id": "Edited"}), Right::Current),
        // One story always fails.
        question("get_loop_status", json!({}), Right::Holds(r#""done":false"#)),
    ];
    for (tool, arguments) in unaffected {
        let before = server.text(tool, &arguments)?;
        questions.push(question(tool, arguments, Right::Same(before)));
    }
    Ok(questions)
}

pub(super) fn with_a_browser(server: &Server) -> Result<Vec<Question>> {
    let story = |id: &str| json!({"stories": [{"storyId": id}]});
    let button = story("actions-button--primary");
    let size = server.text("screenshot-stories", &button)?;
    Ok(vec![
        question("run-story-tests", json!({"files": ["badge/"]}), Right::Holds("Passed: 2 passed")),
        question("run-story-tests", story("edited--fails"), Right::Current),
        question("screenshot-stories", button, Right::Same(size)),
        question("inspect-story", json!({"storyId": "edited--shows"}), Right::Current),
    ])
}
