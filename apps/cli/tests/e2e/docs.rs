use serde_json::json;

use crate::support::{Folder, Mcp, Served, Stdio, run};

#[test]
fn every_interface_gives_the_same_text() {
    let folder = Folder::with(&[(
        "manifests/components.json",
        r#"{"v": 0, "components": {"button": {"name": "Button"}}}"#,
    )]);
    let text = Served::start(&mut folder.binary()).text("docs-list", json!({}));
    assert_eq!(text, "# Components\n\n- Button (button)");
    assert_eq!(Stdio::start(&mut folder.binary()).text("list-all-documentation", json!({})), text);
    assert_eq!(run(folder.binary().args(["call", "docs-list"])).stdout, text + "\n");
}
