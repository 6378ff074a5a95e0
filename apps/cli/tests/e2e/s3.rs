use serde_json::json;

use crate::support::{Mcp, S3, Served, binary, eventually, run};

#[test]
fn manifests_on_s3_are_served_renewed_and_outlive_the_store() {
    let s3 = S3::start();
    let publish = |name: &str| {
        s3.put(
            "main/manifests/components.json",
            &json!({"v": 0, "components": {"a": {"name": name}}}).to_string(),
        )
    };
    publish("First");
    let server = Served::start(s3.connect(&mut binary()).args(["--source", "s3://design/main"]));
    let list = || server.call("docs-list", json!({})).text;
    eventually("the manifest is listed", || list() == "# Components\n\n- First (a)");
    publish("Second");
    eventually("the new manifest is listed", || list() == "# Components\n\n- Second (a)");

    let refused = run(s3.connect(&mut binary()).env("AWS_SECRET_ACCESS_KEY", "wrong").args([
        "call",
        "docs-list",
        "--source",
        "s3://design/main",
    ]));
    assert_eq!(
        (refused.code, refused.stdout.trim()),
        (
            1,
            "Cannot get manifests/components.json: access is refused (403). Check the credentials."
        )
    );

    drop(s3);
    eventually("the list is marked stale", || list().contains("may be stale"));
    assert!(list().starts_with("# Components\n\n- Second (a)"));
}
