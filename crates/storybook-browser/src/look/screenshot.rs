//! Pictures of stories, alone and on a sheet.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::album::{Shot, compare};
use super::{Comparison, Observer, Picture, Scene};
use crate::chromium::{Page, Rect};
use crate::preview::Tab;
use crate::{Error, Failure, Result, Visit};

/// The most of a story that is photographed, across and down. Beyond it, text would shrink past reading.
const MAX_EXTENT: u32 = 4000;

/// A story's picture, or why there is none.
#[derive(Debug, Clone)]
pub struct Photo {
    /// The story at its real size, cropped to what it draws. None if it did not render.
    pub picture: Option<Picture>,
    /// What went wrong. A story whose play function fails has a picture as well.
    pub failure: Option<Failure>,
    /// The difference from the scene's previous picture, if that was asked for.
    pub comparison: Option<Comparison>,
    /// What a viewer should know, each as a sentence: failed requests, unknown overrides, a cut or empty picture.
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bounds {
    area: Rect,
    empty: bool,
    beyond_viewport: bool,
}

struct Camera;

impl Observer for Camera {
    type Seen = (Shot, Option<String>);

    async fn observe(&self, tab: &Tab) -> Result<Self::Seen> {
        let Bounds { area: whole, empty, beyond_viewport } = tab.call("bounds", json!([])).await?;
        let area = Rect {
            width: whole.width.min(MAX_EXTENT),
            height: whole.height.min(MAX_EXTENT),
            ..whole
        };
        let picture = Picture::from_png(tab.page().capture(area, beyond_viewport).await?)?;
        let cut = (area != whole).then(|| {
            format!(
                "The story is {}x{}; only its first {MAX_EXTENT} pixels are shown.",
                whole.width, whole.height
            )
        });
        let warning = cut.or(empty.then(|| "The story rendered nothing visible.".to_owned()));
        Ok((Shot { picture, origin: (area.x, area.y) }, warning))
    }
}

impl Visit<'_> {
    /// Photographs a scene and remembers the picture. With `with_comparison`, also compares it with the one before.
    pub async fn screenshot(&self, scene: &Scene, with_comparison: bool) -> Result<Photo> {
        let sighting = self.look(scene, &Camera).await?;
        let mut warnings = sighting.outcome.warnings;
        warnings
            .extend(sighting.failed_requests.iter().map(|request| format!("Request {request}.")));
        let mut photo =
            Photo { picture: None, failure: sighting.outcome.failure, comparison: None, warnings };
        let Some((shot, warning)) = sighting.seen else { return Ok(photo) };
        photo.warnings.extend(warning);
        photo.picture = Some(shot.picture.clone());

        let mut key =
            json!([scene.story.id, scene.args, scene.globals, scene.viewport, scene.play]);
        key.sort_all_objects();
        let previous = self.browser.album.lock().replace(key.to_string(), shot.clone());
        if with_comparison {
            let comparing =
                move || previous.map_or(Ok(Comparison::First), |previous| compare(previous, &shot));
            photo.comparison = Some(
                tokio::task::spawn_blocking(comparing).await.map_err(std::io::Error::from)??,
            );
        }
        Ok(photo)
    }

    /// Lays pictures out on one sheet, each under its label. The browser does it, since it can set any text.
    pub async fn sheet(&self, pictures: &[(String, &Picture)]) -> Result<Picture> {
        let cells: Vec<_> = pictures
            .iter()
            .map(|(label, picture)| json!({ "label": label, "png": BASE64_STANDARD.encode(&picture.png) }))
            .collect();
        let page = Page::open(self.pool().chromium().await?).await?;
        let script = format!("{}\ndrawSheet({})", include_str!("../page/sheet.js"), json!(cells));
        let png: String = page.evaluate(&script).await?;
        Picture::from_png(
            BASE64_STANDARD.decode(png).map_err(|error| Error::Protocol(error.to_string()))?,
        )
    }
}
