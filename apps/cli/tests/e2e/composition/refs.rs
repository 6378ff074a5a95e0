use axum::response::IntoResponse;
use serde_json::json;

use super::{Site, assert_has, storybook};
use crate::support::{Folder, Mcp, Served, run};

fn project(refs: &str) -> Folder {
    Folder::with(&[
        (
            ".storybook/main.ts",
            &format!("export default {{ stories: ['../*.stories.tsx'], refs: {refs} }};"),
        ),
        ("Button.tsx", "export const Button = (props: { label: string }) => <button />;"),
        (
            "Button.stories.tsx",
            "import { Button } from './Button';\nexport default { component: Button };\nexport const Basic = {};",
        ),
    ])
}

#[test]
fn every_ref_is_served_or_named_with_its_cause() {
    let good = Site::start(|request, _| storybook(request, "/design", "Icon"));
    let broken = Site::start(|_, _| "{ nonsense".into_response());
    let (off, down) = (Site::public("Hidden"), Site::public("Gone").url);
    let refs = json!({
        "Icons": {"title": "Icon set", "url": format!("{}/design/", good.url)},
        "broken": {"url": broken.url},
        "down": {"url": down},
        "folder": {"url": "../storybook-static"},
        "off": {"url": off.url, "disable": true},
    });
    let folder = project(&format!("{{ ...{refs}, staged: {{ url: process.env.STAGED_URL }} }}"));
    let server = Served::start(&mut folder.binary());

    let causes = [
        "Source `broken`: Cannot read manifests/components.json",
        "Source `down`: Cannot get",
        "Source `folder`: Its `url`",
        "--source staged=LOCATION",
    ];
    let list = server.text("list-all-documentation", json!({}));
    assert_has(&list, &["Button (button)", "# Icon set", "Icon (icon)"]);
    assert_has(&list, &causes);
    assert!(off.requests.lock().unwrap().is_empty());

    assert_has(
        &server.text("search-documentation", json!({"query": "icon"})),
        &["Icon (icon)", "storybookId: icons"],
    );
    for arguments in [json!({"id": "Icon"}), json!({"id": "icon", "storybookId": "icons"})] {
        assert_has(&server.text("get-documentation", arguments), &["tone?: "]);
    }
    assert_has(
        &server.error("get-documentation", json!({"id": "Icon", "storybookId": "local"})),
        &["not found"],
    );
    assert_has(
        &server.error("get-documentation", json!({"id": "Icon", "storybookId": "down"})),
        &[causes[1]],
    );
    let code = "import { Icon } from '@remote/icon';\n<Icon tone=\"lound\" />";
    assert_has(
        &server.call("check-usage", json!({"code": code})).text,
        &["lound", "\"loud\"", causes[1]],
    );
    assert_has(&server.text("get-design-tokens", json!({"storybookId": "icons"})), &["4px"]);
    let link = format!("{}/design/?path=/story/icon--basic", good.url);
    assert_has(
        &server.text("preview-stories", json!({"stories": [{"storyId": "icon--basic"}]})),
        &[&link],
    );
}

#[test]
fn a_named_source_stands_in_for_a_ref_and_refs_can_be_turned_off() {
    let [published, checkout, namesake] = ["Published", "Checkout", "Namesake"].map(Site::public);
    let folder = project(
        &json!({"icons": {"url": published.url}, "local": {"url": namesake.url}}).to_string(),
    );
    let list = |flags: &[&str]| run(folder.binary().args(["call", "docs-list"]).args(flags)).stdout;

    assert_eq!(list(&["--no-refs"]), "# Components\n\n- Button (button)\n");
    assert_has(
        &list(&["--source=.", &format!("--source=icons={}", checkout.url)]),
        &["Button", "Checkout", "local-ref", "Namesake"],
    );
    assert!(published.requests.lock().unwrap().is_empty());
}
