use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use storybook_catalog::check::{Finding, Given, Reason, Severity, Usage, check};
use validator::{Validate, ValidationError};

use super::view::{self, View};
use crate::{Call, Tool, ToolResult, ToolSpec};

const MAX_PROPS: usize = 100;
const MAX_NAME_BYTES: usize = 60;
/// More findings than this would not fit in a reply.
const FINDINGS_SHOWN: usize = 15;

pub(super) struct CheckProps;

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    /// Name or slug, in any case.
    #[validate(length(max = 1000))]
    name: String,
    /// The props you mean to pass. Write a function or an element as a string.
    #[validate(custom(function = "are_few"))]
    props: Map<String, Value>,
}

fn are_few(props: &Map<String, Value>) -> Result<(), ValidationError> {
    let is_small =
        props.len() <= MAX_PROPS && props.keys().all(|name| name.len() <= MAX_NAME_BYTES);
    let message =
        || format!("give at most {MAX_PROPS}, with names of at most {MAX_NAME_BYTES} bytes");
    is_small
        .then_some(())
        .ok_or_else(|| ValidationError::new("size").with_message(message().into()))
}

impl Tool for CheckProps {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "check_props",
            "Check props",
            "Check props against a component before you write them: names, values, required and deprecated ones.",
        )
    }

    async fn run(&self, input: Input, call: &Call) -> ToolResult {
        let sources = call.sources(None).await?;
        let component = View::find(&input.name, &sources, call)?.component;
        let given = |(name, value): (&String, &Value)| {
            (name.clone(), Given::from_json(value, &component.api, name))
        };
        let usage = Usage { props: input.props.iter().map(given).collect(), ..Usage::default() };
        let outcome = check(component, &usage);

        let (undocumented, gaps): (Vec<_>, Vec<_>) =
            outcome.gaps.into_iter().partition(|gap| gap.reason == Reason::Undocumented);
        let doubts = undocumented.into_iter().map(|gap| Finding {
            severity: Severity::Warning,
            message: format!("`{}` of `{}` is {}.", gap.prop, component.name, gap.reason.label()),
            prop: gap.prop,
        });
        let (mut errors, mut warnings): (Vec<_>, Vec<_>) = outcome
            .findings
            .into_iter()
            .chain(doubts)
            .partition(|finding| finding.severity == Severity::Error);
        let mut summary = match (errors.len(), warnings.len()) {
            (0, 0) if gaps.is_empty() => "Props look valid.".to_owned(),
            (0, 0) => "Nothing wrong in what could be checked.".to_owned(),
            (errors, warnings) => format!("{errors} error(s), {warnings} warning(s)."),
        };
        if errors.len() + warnings.len() > FINDINGS_SHOWN {
            summary.push_str(&format!(" The first {FINDINGS_SHOWN} are listed."));
            errors.truncate(FINDINGS_SHOWN);
            warnings.truncate(FINDINGS_SHOWN - errors.len());
        }
        let mut reply = json!({
            "component": component.name,
            "valid": errors.is_empty(),
            "summary": summary,
            "errors": errors,
            "warnings": warnings,
            "checkedProps": input.props.keys().collect_vec(),
        });
        for gap in gaps.iter().take(FINDINGS_SHOWN) {
            reply["notChecked"][if gap.prop.is_empty() { &component.name } else { &gap.prop }] =
                json!(gap.reason.label());
        }
        view::reply(&reply)
    }
}
