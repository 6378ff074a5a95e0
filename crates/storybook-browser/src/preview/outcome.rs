//! What is said to the page about a story, and what it says back.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::A11yReport;

/// The size of the browser window, in CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

/// How a showing differs from the story as written.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Overrides {
    pub(crate) args: Map<String, Value>,
    pub(crate) globals: Map<String, Value>,
    pub(crate) viewport: Option<Viewport>,
    pub(crate) play: bool,
    pub(crate) a11y: bool,
}

/// What happened when a story was shown.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Outcome {
    pub(crate) failure: Option<Failure>,
    pub(crate) steps: Vec<Step>,
    pub(crate) console: Vec<ConsoleMessage>,
    pub(crate) a11y: Option<A11yReport>,
    /// The accessibility check is due, and the Storybook has no addon that ran it.
    pub(crate) awaits_axe: bool,
    /// The failure is of a kind that a dev server causes while it catches up with a new file or dependency.
    pub(crate) transient: bool,
    /// Overrides that the story does not know, each as a sentence.
    pub(crate) warnings: Vec<String>,
}

/// Why a story did not finish.
#[derive(Debug, Clone, Deserialize)]
pub struct Failure {
    /// What the story was doing.
    pub phase: Phase,
    /// The error, with expected and received values if it has them.
    pub message: String,
    /// The `step` that was running, with those around it: `Sign in > Submit`.
    #[serde(default)]
    pub step: Option<String>,
    /// The project's own stack frames, innermost first. A build without source maps has none.
    #[serde(skip)]
    pub places: Vec<Place>,
    /// The browser's stack trace, in terms of the served files.
    #[serde(default)]
    pub stack: String,
}

impl Failure {
    /// A failure without a step or a place.
    pub fn new(phase: Phase, message: impl Into<String>) -> Self {
        Self {
            phase,
            message: message.into(),
            step: None,
            places: Vec::new(),
            stack: String::new(),
        }
    }
}

/// Where in its life a story failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    /// Loading the story file or what it imports.
    Import,
    /// A loader.
    Loader,
    /// A `beforeEach` hook.
    BeforeEach,
    /// The component or a decorator.
    Render,
    /// The play function.
    Play,
    /// An `afterEach` hook, or axe itself.
    AfterEach,
    /// Unmounting an earlier story of the file.
    Unmount,
    /// What an earlier story's hook returned to undo itself.
    Cleanup,
    /// An exception or a rejection that nothing caught.
    Unhandled,
    /// It left the page.
    Navigation,
    /// It did not end in time.
    Timeout,
    /// Its tab died.
    Crash,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Import => "import",
            Self::Loader => "loader",
            Self::BeforeEach => "beforeEach",
            Self::Render => "render",
            Self::Play => "play",
            Self::AfterEach => "afterEach",
            Self::Unmount => "unmount",
            Self::Cleanup => "cleanup",
            Self::Unhandled => "unhandled error",
            Self::Navigation => "navigation",
            Self::Timeout => "timeout",
            Self::Crash => "crash",
        })
    }
}

/// A position in a source file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// The file, relative to where Storybook runs, without a leading `./`.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
    /// The text of that line, trimmed.
    pub code: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One `step(...)` of a play function.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// Its label.
    pub name: String,
    /// How many steps enclose it.
    pub depth: usize,
    /// How it ended.
    pub status: StepStatus,
    /// How long it took.
    pub duration_ms: f64,
}

/// How a step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepStatus {
    /// It returned.
    Passed,
    /// It threw, or never ended.
    Failed,
}

/// Something that a story wrote to the console.
#[derive(Debug, Clone, Deserialize)]
pub struct ConsoleMessage {
    /// `log`, `info`, `warn` or `error`.
    pub level: String,
    /// The arguments, formatted.
    pub text: String,
}
