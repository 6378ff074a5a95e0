use std::{fmt::Write, sync::Arc};

use futures::future::try_join_all;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use storybook_browser::{Comparison, Photo, Picture, Scene};
use storybook_catalog::text::shorten;
use storybook_mcp::{Call, Reply, Tool, ToolError, ToolResult, ToolSpec};
use validator::Validate;

use super::{Stage, findings::describe_failure, scene::Window};
use crate::dev::selector::Selector;

const WARNINGS_SHOWN: usize = 3;

pub(super) struct ScreenshotStories(pub(super) Arc<Stage>);

#[derive(Deserialize, JsonSchema, Validate)]
pub(super) struct Input {
    #[validate(length(min = 1, max = 12))]
    stories: Vec<Selector>,
    /// 375x667, or a name.
    viewport: Option<String>,
    /// Show what changed since the last shot.
    #[serde(default)]
    compare: bool,
    /// False skips play functions.
    play: Option<bool>,
}

impl Tool for ScreenshotStories {
    type Input = Input;

    fn spec(&self) -> ToolSpec {
        ToolSpec::new(
            "screenshot-stories",
            "Screenshot stories",
            "See stories as rendered, with any props and globals (themes). Several come as one sheet.",
        )
    }

    async fn run(&self, input: Input, _: &Call) -> ToolResult {
        let window = Window::parse(input.viewport.as_deref())?;
        let showing = self.0.open().await?;
        let (scenes, mut lines): (Vec<_>, Vec<_>) = input
            .stories
            .iter()
            .map(|selector| showing.scene(selector, &window, input.play))
            .partition_result();
        let photos =
            try_join_all(scenes.iter().map(|scene| showing.visit.screenshot(scene, input.compare)))
                .await?;
        let has_failed = !lines.is_empty() || photos.iter().any(|photo| photo.picture.is_none());

        let mut cells = Vec::new();
        for (scene, photo) in scenes.iter().zip(&photos) {
            let label = label(scene);
            lines.push(format!("{label}: {}", describe(scene, photo)));
            match (&photo.picture, &photo.comparison) {
                (Some(after), Some(Comparison::Changed { before, diff, .. })) => {
                    let states = [("before", before), ("after", after), ("changes in red", diff)];
                    cells.extend(
                        states.map(|(state, picture)| (format!("{label}: {state}"), picture)),
                    );
                }
                // The caller has seen this picture.
                (_, Some(Comparison::Unchanged)) | (None, _) => {}
                (Some(picture), _) => cells.push((label, picture)),
            }
        }
        let picture = match &cells[..] {
            [] => return Ok(Reply::text(lines.join("\n")).failed(has_failed)),
            [(_, only)] if input.stories.len() == 1 => Picture::clone(only),
            _ => showing.visit.sheet(&cells).await?,
        };
        let full_width = picture.width;
        let sized = tokio::task::spawn_blocking(|| picture.sized_for_model())
            .await
            .map_err(ToolError::from)??;
        if sized.width < full_width {
            lines.push(format!("The image is shrunk to {}%.", sized.width * 100 / full_width));
        }
        Ok(Reply::text(lines.join("\n")).with_image(&sized.png, "image/png").failed(has_failed))
    }
}

/// The story's id and its overrides, which tell two shots of one story apart.
fn label(scene: &Scene) -> String {
    let overrides = scene
        .globals
        .iter()
        .chain(&scene.args)
        .map(|(name, value)| format!(" {name}={value}"))
        .join("");
    format!("{}{}", scene.story.id, shorten(&overrides, 60))
}

fn describe(scene: &Scene, photo: &Photo) -> String {
    let mut text = photo
        .picture
        .as_ref()
        .map_or("no picture.".to_owned(), |it| format!("{}x{} px.", it.width, it.height));
    match &photo.comparison {
        None => {}
        Some(Comparison::First) => {
            text.push_str(" No earlier shot to compare with; this one is kept.")
        }
        Some(Comparison::Unchanged) => text.push_str(" Unchanged since the last shot."),
        Some(Comparison::Changed { pixels, area: [x, y, width, height], before, diff }) => {
            let share = *pixels as f64 * 100.0 / (f64::from(diff.width) * f64::from(diff.height));
            let _ = write!(
                text,
                " Changed: {pixels} pixels ({share:.1}%), within {width}x{height} at {x},{y}."
            );
            if photo
                .picture
                .as_ref()
                .is_some_and(|after| (after.width, after.height) != (before.width, before.height))
            {
                let _ = write!(text, " It was {}x{} px.", before.width, before.height);
            }
        }
    }
    for warning in photo.warnings.iter().take(WARNINGS_SHOWN) {
        let _ = write!(text, " {}", shorten(warning, 300));
    }
    if photo.warnings.len() > WARNINGS_SHOWN {
        let _ = write!(
            text,
            " inspect-story lists {} more such problems.",
            photo.warnings.len() - WARNINGS_SHOWN
        );
    }
    if let Some(failure) = &photo.failure {
        let _ = write!(text, "\n{}", describe_failure(&scene.story, failure));
    }
    text
}
