use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use storybook_catalog::{
    AxeReport,
    text::{counted, shorten},
};
use validator::Validate;

use super::{
    CatalogOptions,
    view::{self, View, add_note},
};
use crate::{Call, Tool, ToolResult, ToolSpec};

const VIOLATIONS_SHOWN: usize = 12;

pub(super) struct GetA11yRequirements(pub(super) Arc<CatalogOptions>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// Name or slug, in any case.
    #[validate(length(max = 1000))]
    name: String,
}

impl Tool for GetA11yRequirements {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "get_a11y_requirements",
            "Get accessibility requirements",
            "What a component does for accessibility, what you must add, and its latest axe results.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let view = View::find(&input.name, &sources, call)?;
        let notes = &view.owner.curation.a11y;
        let mut section = section(view, &self.0, call);
        let mut reply = json!({"component": view.owner.name});
        for key in ["radixPrimitives", "guarantees", "requirements", "axeReport"] {
            reply[key] = section[key].take();
        }
        if reply["axeReport"].is_null() {
            add_note(&mut reply, "Never audited: no axe results are known.");
            if call.has_tool("run-story-tests") {
                add_note(
                    &mut reply,
                    &format!("{} audits its stories.", call.tool_name("run-story-tests")),
                );
            }
        }
        add_note(
            &mut reply,
            match (&notes.guarantees[..], &notes.requirements[..]) {
                ([], []) => "The team wrote no accessibility notes for it.",
                ([], _) => "",
                _ => "Guarantees are the team's word, not test results.",
            },
        );
        view::reply(&reply)
    }
}

/// The team's notes with the latest axe report, if there is one.
pub(super) fn section(view: View<'_>, options: &CatalogOptions, call: &Call) -> Value {
    let notes = &view.owner.curation.a11y;
    let mut section = json!({
        "radixPrimitives": notes.radix_primitives,
        "guarantees": notes.guarantees,
        "requirements": notes.requirements,
    });
    let live = options.live_for(view, call).and_then(|live| live.axe_report(view.owner));
    let recorded = notes.axe_report.as_ref().filter(|report| report.tests() > 0);
    let stories = counted(view.owner.stories.len(), "story", "stories");
    match (live, recorded) {
        (Some(live), _) if recorded.is_none_or(|recorded| recorded.run_at <= live.run_at) => {
            let scope = format!("axe ran on {} of its {stories}", live.tests());
            section["axeReport"] = report(&live, &scope);
        }
        (_, Some(recorded)) => {
            let tests = counted(recorded.tests(), "axe test", "axe tests");
            section["axeReport"] = report(recorded, &format!("A recorded run of {tests}"));
        }
        _ => {}
    }
    section
}

fn report(report: &AxeReport, scope: &str) -> Value {
    let AxeReport { passed, failed, violations, run_at } = report;
    let date =
        run_at.split('T').next().filter(|date| !date.is_empty()).unwrap_or("an unknown date");
    let cut = if violations.len() > VIOLATIONS_SHOWN {
        format!(" (the first {VIOLATIONS_SHOWN} are listed)")
    } else {
        String::new()
    };
    let result = match failed {
        0 => "no violations".to_owned(),
        _ => format!(
            "{failed} failed, with {}{cut}",
            counted(violations.len(), "violation", "violations")
        ),
    };
    json!({
        "tested": true,
        "passed": passed,
        "failed": failed,
        "violations": Vec::from_iter(violations.iter().take(VIOLATIONS_SHOWN).map(|line| shorten(line, 300))),
        "runAt": run_at,
        "summary": format!("{scope} on {date}: {result}."),
    })
}
