//! What one whole task costs an agent, beside addon-mcp: build a settings page, test it, break it and fix it.

use std::{
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::{
    example::{dev_server, example_with_peers, launch_ours},
    generated::FOR_A_HUNDRED,
    process::{Server, hello, text_of},
};

// The task of the end-to-end test of the same name.
const PAGE: &str = include_str!("../../../apps/cli/tests/e2e/browser/task/Alerts.tsx");
const STORIES: &str = include_str!("../../../apps/cli/tests/e2e/browser/task/Alerts.stories.tsx");
const PAGE_FILE: &str = "src/pages/Alerts.tsx";
const STORY_FILE: &str = "src/pages/Alerts.stories.tsx";
const COMPONENTS: [&str; 3] = ["forms-switch", "layout-card", "actions-button"];
/// Between a save and the next call. It is not counted.
const THINKING: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Cost {
    listing: usize,
    guidance: usize,
    exchanges: usize,
    calls: usize,
    waiting: Duration,
}

struct Agent<'a> {
    sh: &'a Shell,
    server: &'a Server,
    cost: Cost,
}

impl<'a> Agent<'a> {
    /// Counts what a client puts before the model: instructions, and each tool's name, description and input schema.
    fn connect(sh: &'a Shell, server: &'a Server) -> Result<Self> {
        let instructions = server.request("initialize", &hello())?["instructions"].take();
        let listed = server.request("tools/list", &json!({}))?;
        let tools = listed["tools"].as_array().context("no tools are listed")?.iter();
        let tools = tools.map(|it| json!([it["name"], it["description"], it["inputSchema"]]));
        let listing = tools.chain([instructions]).map(|it| it.to_string().len()).sum();
        Ok(Self { sh, server, cost: Cost { listing, ..Cost::default() } })
    }

    fn timed<T>(&mut self, call: impl FnOnce() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let result = call();
        self.cost.calls += 1;
        self.cost.waiting += started.elapsed();
        result
    }

    fn read_guidance(&mut self, guidance: impl FnOnce() -> Result<String>) -> Result<()> {
        self.cost.guidance += self.timed(guidance)?.len();
        Ok(())
    }

    /// Makes a call whose text must hold `expected`.
    fn call(&mut self, tool: &str, arguments: Value, expected: &str) -> Result<()> {
        let server = self.server;
        let text = text_of(&self.timed(|| server.call(tool, &arguments))?);
        ensure!(text.contains(expected), "{tool} did not say {expected:?}:\n{text}");
        self.cost.exchanges += tool.len() + arguments.to_string().len() + text.len();
        Ok(())
    }

    fn test_the_page(&mut self, expected: &str) -> Result<()> {
        self.call("test-run", json!({"files": ["Alerts"]}), expected)
    }

    fn save(&self, page: &str) -> Result<()> {
        self.sh.write_file(PAGE_FILE, page)?;
        sleep(THINKING);
        Ok(())
    }

    /// Writes the page with a misspelt prop, and its story.
    fn draft(&self) -> Result<()> {
        self.sh.write_file(STORY_FILE, STORIES)?;
        self.save(&PAGE.replace("label=", "lable="))
    }

    /// From the corrected page to a link for the person.
    fn break_and_fix(&mut self) -> Result<()> {
        self.call("test-run", json!({}), "Passed:")?;
        self.save(&PAGE.replace(" onClick={onSave}", ""))?;
        self.test_the_page("to be called")?;
        self.save(PAGE)?;
        self.test_the_page("Passed: 1 ")?;
        self.call("stories-preview", the_story(), "?path=/story/pages-alerts--saves")
    }
}

fn the_story() -> Value {
    json!({"stories": [{"storyId": "pages-alerts--saves"}]})
}

/// As addon-mcp's instructions ask. With no usage check, the misspelt prop shows as an accessibility violation.
fn through_the_peer(sh: &Shell, storybook: &Server) -> Result<Cost> {
    let mut agent = Agent::connect(sh, storybook)?;
    for skill in ["component-docs", "write-stories"] {
        agent.read_guidance(|| Ok(cmd!(sh, "npx storybook skills {skill} --mcp").read()?))?;
    }
    agent.call("docs-list", json!({}), COMPONENTS[0])?;
    for id in COMPONENTS {
        agent.call("docs-show", json!({"id": id}), "Props")?;
    }
    agent.draft()?;
    agent.test_the_page("Accessibility Violations")?;
    agent.save(PAGE)?;
    agent.break_and_fix()?;
    Ok(agent.cost)
}

fn through_us(sh: &Shell, server: &Server) -> Result<Cost> {
    let mut agent = Agent::connect(sh, server)?;
    agent.read_guidance(|| server.text("get-storybook-story-instructions", &json!({})))?;
    let needs = ["turn a setting on or off", "group related content in a box", "submit a form"];
    for (query, id) in needs.into_iter().zip(COMPONENTS) {
        agent.call("search-documentation", json!({"query": query}), id)?;
    }
    agent.call("get-documentation", json!({"ids": COMPONENTS}), "Card.Footer")?;
    agent.draft()?;
    agent.call("check-usage", json!({"paths": [PAGE_FILE]}), "`lable`")?;
    agent.save(PAGE)?;
    agent.call("screenshot-stories", the_story(), " px.")?;
    agent.break_and_fix()?;
    agent.call("get_loop_status", json!({}), r#""done":true"#)?;
    Ok(agent.cost)
}

pub(super) fn run(sh: &Shell, binary: &Path) -> Result<()> {
    println!("| Project | Measure | addon-mcp 11.1.2 | storybook-mcp | Ratio |");
    println!("|---|---|--:|--:|--:|");
    for (name, extra) in [("The example", 0), ("106 components", FOR_A_HUNDRED)] {
        let _project = example_with_peers(sh, extra)?;
        let on_a_fresh_checkout = |task: &dyn Fn(&Server) -> Result<Cost>| {
            cmd!(sh, "git clean -d --force --quiet").quiet().run()?;
            task(&dev_server(sh)?)
        };
        let theirs = on_a_fresh_checkout(&|storybook| through_the_peer(sh, storybook))?;
        let ours =
            on_a_fresh_checkout(&|_| through_us(sh, &launch_ours(sh, binary)?.listening()?))?;
        for ((measure, theirs), (_, ours)) in theirs.rows().into_iter().zip(ours.rows()) {
            let ratio = theirs as f64 / ours as f64;
            println!("| {name} | {measure} | {theirs} | {ours} | {ratio:.1}x |");
        }
    }
    Ok(())
}

impl Cost {
    fn rows(&self) -> [(&'static str, usize); 6] {
        [
            ("Instructions and tools, bytes", self.listing),
            ("Guidance on stories, bytes", self.guidance),
            ("Calls and replies, bytes", self.exchanges),
            ("All bytes", self.listing + self.guidance + self.exchanges),
            ("Calls", self.calls),
            ("Waiting, ms", self.waiting.as_millis() as usize),
        ]
    }
}
