//! One raw case as a scenario, still without its id.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::{
    Attachment, Case, Failure, LAST_RUN_KEY, RawStep, RawStory, StepEvent, present, status,
};
use crate::model::{Millis, Origin, Scenario, Status, Step};
use crate::project::Project;
use crate::{ids, store};

const MAX_ATTACHMENT_BYTES: u64 = 512 << 10;
/// A small run can name one file any number of times.
const MAX_EMBEDDED_BYTES: u64 = 128 << 20;

/// Reads the files that one run attaches. Those past a limit stay paths.
pub(super) struct Attachments<'a> {
    project: &'a Project,
    base: PathBuf,
    room: u64,
}

pub(super) fn convert(case: Case, position: usize, files: &mut Attachments<'_>) -> Scenario {
    let mut story = case.story.unwrap_or_else(|| {
        let name = case.title.as_ref().or(case.title_path.last());
        RawStory { scenario: name.map_or("Untitled", |name| name).into(), ..RawStory::default() }
    });
    if story.steps.is_empty() {
        let text = story.scenario.clone();
        story.steps.push(RawStep { keyword: "Then".into(), text, ..RawStep::default() });
    }
    let mut suites = case.title_path;
    suites.pop();
    let origin = Origin {
        position,
        case_id: ids::case_id(case.source_file.as_deref().unwrap_or_default(), &story.scenario),
        external_id: case.external_id,
        title: case.title,
        suites: story.suite_path.filter(|path| !path.is_empty()).unwrap_or(suites),
    };
    let status = status(&case.status);
    let failure = case.error.unwrap_or_default();
    let tickets: Vec<Value> = (story.tickets.into_iter())
        .map(|ticket| if ticket.is_string() { json!({ "id": ticket }) } else { ticket })
        .collect();
    Scenario {
        title: match story.scenario.trim() {
            "" => "(untitled scenario)".into(),
            title => title.into(),
        },
        status,
        duration_ms: case.duration_ms.unwrap_or_default(),
        tags: story.tags,
        retry: case.retry.unwrap_or(0),
        retries: case.retries.unwrap_or(0),
        planned: (case.status == "todo").then_some(true),
        tickets: Some(tickets).filter(|tickets| !tickets.is_empty()),
        covers: Some(story.covers).filter(|covers| !covers.is_empty()).map(Into::into),
        source_line: Some(case.source_line.unwrap_or(1).max(1)),
        started_at_ms: case.meta[LAST_RUN_KEY].as_f64().map(Millis).or(story.started_at_ms),
        doc_entries: story.docs,
        steps: steps(story.steps, status, &failure, &case.step_events),
        error_message: failure.message,
        error_stack: failure.stack,
        attachments: case.attachments.into_iter().map(|file| files.convert(file)).collect(),
        extra: present([("otelSpans", story.otel_spans)]),
        origin: Some(Box::new(origin)),
        ..Scenario::default()
    }
}

fn steps(raw: Vec<RawStep>, outcome: Status, failure: &Failure, events: &[StepEvent]) -> Vec<Step> {
    let failed_at = (outcome == Status::Failed).then(|| {
        let texts =
            [&failure.message, &failure.stack].map(|text| text.as_deref().unwrap_or_default());
        let error = texts.join("\n").to_lowercase();
        let named = raw.iter().position(|step| error.contains(&step.text.to_lowercase()));
        named.unwrap_or(raw.len() - 1)
    });
    let convert = |(index, raw): (usize, RawStep)| {
        let mut step = Step {
            keyword: keyword(&raw.keyword).into(),
            text: raw.text,
            status: match failed_at {
                Some(failed) if index < failed => Status::Passed,
                Some(failed) if index > failed => Status::Skipped,
                _ => outcome,
            },
            assertions: raw.assertions,
            doc_entries: raw.docs,
            extra: present([("mode", raw.mode), ("startedAtMs", raw.started_at_ms)]),
            ..Step::default()
        };
        if failed_at == Some(index) {
            step.error_message.clone_from(&failure.message);
            let (expected, actual) = (failure.expected.clone(), failure.actual.clone());
            step.extra.extend(present([("expected", expected), ("actual", actual)]));
        }
        let by_id = events.iter().find(|event| raw.id.is_some() && event.step_id == raw.id);
        if let Some(event) = by_id.or_else(|| {
            events.iter().find(|event| {
                event.step_id.as_ref().is_none_or(|_| raw.id.is_none())
                    && event.index == Some(index)
            })
        }) {
            step.status = event.status.as_deref().map_or(step.status, status);
            step.duration_ms = event.duration_ms.unwrap_or_default();
            let inherited = step.error_message.take().filter(|_| step.status == Status::Failed);
            step.error_message = event.error_message.clone().or(inherited);
        }
        step
    };
    raw.into_iter().enumerate().map(convert).collect()
}

fn keyword(raw: &str) -> &'static str {
    let known = ["When", "Then", "And", "But"];
    known.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(raw)).unwrap_or("Given")
}

impl<'a> Attachments<'a> {
    pub(super) fn new(project: &'a Project, project_root: &str) -> Self {
        Self { project, base: project.base_of(project_root), room: MAX_EMBEDDED_BYTES }
    }

    fn convert(&mut self, raw: Attachment) -> Value {
        let path = raw.path.unwrap_or_default();
        let inline = raw.body.map(|body| (body, raw.encoding.as_deref().unwrap_or("BASE64")));
        let content = inline.or_else(|| Some((self.embed(&path)?, "BASE64")));
        let external = content.is_none().then_some(Value::Bool(true));
        let (body, encoding) = content.unwrap_or((path, "IDENTITY"));
        Value::Object(present([
            ("name", Some(raw.name.into())),
            ("mediaType", Some(raw.media_type.into())),
            ("body", Some(body.into())),
            ("contentEncoding", Some(encoding.into())),
            ("external", external),
        ]))
    }

    fn embed(&mut self, path: &str) -> Option<String> {
        let file = self.project.resolve(self.base.join(path)).ok()?;
        let size =
            Some(file.metadata().ok()?.len()).filter(|size| *size <= MAX_ATTACHMENT_BYTES)?;
        self.room = self.room.checked_sub(size)?;
        Some(BASE64_STANDARD.encode(store::read_bytes(&file).ok()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_stay_paths_once_a_run_has_embedded_its_share() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("log"), "hello").unwrap();
        let project = Project::new(folder.path(), folder.path()).unwrap();
        let mut files = Attachments { room: 9, ..Attachments::new(&project, ".") };
        assert_eq!([files.embed("log"), files.embed("log")], [Some("aGVsbG8=".into()), None]);
    }
}
