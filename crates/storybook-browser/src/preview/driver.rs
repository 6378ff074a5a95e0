//! The scripts in `page/`, which run in the preview before its own. `driver.d.ts` lists what they offer.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Result;
use crate::chromium::Page;

const SOURCE: &str = concat!(
    "if (window === top) { const driver = window.__storybookMcp = {};\n",
    include_str!("../page/builder.js"),
    include_str!("../page/leftovers.js"),
    include_str!("../page/module-state.js"),
    include_str!("../page/stylesheets.js"),
    include_str!("../page/messages.js"),
    include_str!("../page/recorder.js"),
    include_str!("../page/motion.js"),
    include_str!("../page/navigation.js"),
    include_str!("../page/a11y.js"),
    include_str!("../page/viewport.js"),
    include_str!("../page/story.js"),
    include_str!("../page/uncaught.js"),
    include_str!("../page/bounds.js"),
    include_str!("../page/inspect.js"),
    "}\n//# sourceURL=storybook-mcp-driver"
);

/// Has the driver run in every document that `page` loads from now on.
pub(super) async fn install(page: &Page) -> Result<()> {
    page.send("Page.addScriptToEvaluateOnNewDocument", json!({ "source": SOURCE })).await.map(drop)
}

/// Calls a function of the driver with a JSON array of arguments.
pub(super) fn call<T: DeserializeOwned>(
    page: &Page,
    function: &str,
    arguments: Value,
) -> impl Future<Output = Result<T>> + use<T> {
    page.evaluate(&format!("__storybookMcp.{function}(...{arguments})"))
}
