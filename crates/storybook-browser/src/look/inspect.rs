//! What is in the page when a story is shown.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Observer, Scene, ax_tree};
use crate::preview::Tab;
use crate::{ConsoleMessage, Error, Failure, Result, Visit};

/// Which elements to describe in detail.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Query {
    /// A CSS selector. It reaches into open shadow roots.
    pub selector: Option<String>,
    /// The CSS properties to read. By default, the usual ones that are not at their initial value.
    pub styles: Vec<String>,
}

/// A story as the browser has it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Inspection {
    /// Roles, names and states, as an indented list.
    pub accessibility_tree: String,
    /// The story's elements, or those that match the selector, indented and without noise.
    pub html: String,
    /// How many elements match the selector.
    pub matches: usize,
    /// The first few of them.
    pub elements: Vec<ElementDetails>,
    /// What the story logged.
    pub console: Vec<ConsoleMessage>,
    /// Requests that failed or got no answer.
    pub failed_requests: Vec<String>,
    /// Overrides that the story does not know, each as a sentence.
    pub warnings: Vec<String>,
    /// Whether there was a story on the page to inspect.
    pub rendered: bool,
    /// What went wrong.
    pub failure: Option<Failure>,
}

/// The box and style of one element.
#[derive(Debug, Clone, Deserialize)]
pub struct ElementDetails {
    /// Its opening tag.
    pub tag: String,
    /// Left, top, width and height of its border box, in CSS pixels.
    pub area: [f64; 4],
    /// Computed values by property.
    pub styles: IndexMap<String, String>,
}

impl Observer for Query {
    /// None if the selector is invalid.
    type Seen = Option<Inspection>;

    async fn observe(&self, tab: &Tab) -> Result<Self::Seen> {
        let Some(inspection) = tab.call::<Option<Inspection>>("inspect", json!([self])).await?
        else {
            return Ok(None);
        };
        let mut tree = tab.page().send("Accessibility.getFullAXTree", json!({})).await?;
        // Left on, the tree would be kept up to date through every later test.
        tab.page().send("Accessibility.disable", json!({})).await?;
        let nodes = serde_json::from_value(tree["nodes"].take())
            .map_err(|error| Error::Protocol(error.to_string()))?;
        Ok(Some(Inspection {
            accessibility_tree: ax_tree::outline(nodes),
            rendered: true,
            ..inspection
        }))
    }
}

impl Visit<'_> {
    /// Shows a scene and describes the page.
    pub async fn inspect(&self, scene: &Scene, query: &Query) -> Result<Inspection> {
        let sighting = self.look(scene, query).await?;
        let page = match sighting.seen {
            Some(seen) => {
                seen.ok_or_else(|| Error::Selector(query.selector.clone().unwrap_or_default()))?
            }
            None => Inspection::default(),
        };
        Ok(Inspection {
            console: sighting.outcome.console,
            warnings: sighting.outcome.warnings,
            failure: sighting.outcome.failure,
            failed_requests: sighting.failed_requests,
            ..page
        })
    }
}
