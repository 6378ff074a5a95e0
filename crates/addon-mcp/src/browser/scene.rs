//! What the tools that look at a story have in common.

use storybook_browser::{Scene, Viewport};
use storybook_mcp::ToolError;

use super::stage::Showing;
use crate::dev::selector::Selector;

const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 50..=4000;

/// A window, as an agent gives it.
pub(super) enum Window {
    /// Whatever the story asks for.
    Own,
    Size(Viewport),
    /// One of the Storybook's viewports.
    Named(String),
}

impl Window {
    pub(super) fn parse(text: Option<&str>) -> Result<Self, ToolError> {
        let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else {
            return Ok(Self::Own);
        };
        let side = |side: &str| side.trim().trim_end_matches("px").parse::<u32>().ok();
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| side(width).zip(side(height)));
        match sides {
            None if text.starts_with(|first: char| !first.is_ascii_digit() && first != '-') => {
                Ok(Self::Named(text.to_owned()))
            }
            Some((width, height))
                if VIEWPORT_SIDES.contains(&width) && VIEWPORT_SIDES.contains(&height) =>
            {
                Ok(Self::Size(Viewport { width, height }))
            }
            _ => Err(ToolError::new(format!(
                "The viewport must be a name, or a size such as 375x667 with sides from {} to {}.",
                VIEWPORT_SIDES.start(),
                VIEWPORT_SIDES.end()
            ))),
        }
    }
}

impl Showing<'_> {
    pub(super) fn scene(
        &self,
        selector: &Selector,
        window: &Window,
        play: Option<bool>,
    ) -> Result<Scene, String> {
        let mut scene = Scene {
            args: selector.props.clone().unwrap_or_default(),
            globals: selector.globals.clone().unwrap_or_default(),
            play: play.unwrap_or(true),
            ..Scene::new(self.resolve(selector)?.clone())
        };
        match window {
            Window::Own => {}
            Window::Size(viewport) => scene.viewport = Some(*viewport),
            Window::Named(name) => drop(
                scene.globals.insert("viewport".to_owned(), serde_json::json!({"value": name})),
            ),
        }
        Ok(scene)
    }
}
