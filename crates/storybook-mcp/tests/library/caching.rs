use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use futures::future::join_all;
use http::request::Parts;
use serde_json::json;
use storybook_mcp::{
    Source, StorybookContext, create_storybook_mcp_handler,
    provider::{DirectoryProvider, ProviderError},
};

use crate::{MANIFEST, call, list, list_until, listing, manifest, message, post, send};

/// A source whose one component is named by the request.
fn context(
    name: impl Fn(&Parts, &Source) -> Result<String, ProviderError> + Send + Sync + 'static,
) -> StorybookContext {
    StorybookContext::new().manifest_provider(
        move |request: Parts, path: String, source: Source| {
            let answer = if path == MANIFEST {
                name(&request, &source).map(|name| manifest(&name))
            } else {
                Err(ProviderError::NotFound)
            };
            async move {
                tokio::task::yield_now().await;
                answer
            }
        },
    )
}

#[tokio::test]
async fn concurrent_misses_make_one_fetch_and_a_closure_is_asked_again_later() {
    let fetches = AtomicUsize::new(0);
    let handler = create_storybook_mcp_handler(context(move |_, _| {
        Ok(format!("Fetch{}", fetches.fetch_add(1, Ordering::SeqCst)))
    }));
    let answers = join_all((0..50).map(|_| list(&handler, post()))).await;
    assert_eq!(answers, vec![Ok(listing("Fetch0")); 50]);
    assert_eq!(
        list_until(&handler, |answer| *answer != Ok(listing("Fetch0"))).await,
        Ok(listing("Fetch1"))
    );
}

#[tokio::test]
async fn catalogs_never_cross_between_credentials_paths_or_providers() {
    let handler = create_storybook_mcp_handler(context(|request, _| {
        let who = ["authorization", "cookie", "x-tenant"]
            .iter()
            .find_map(|name| request.headers.get(*name));
        Ok(who.map_or(request.uri.path(), |who| who.to_str().unwrap()).to_owned())
    }));
    for (header, who) in [
        ("authorization", "a"),
        ("authorization", "b"),
        ("cookie", "c"),
        ("x-tenant", "d"),
        ("authorization", "a"),
    ] {
        assert_eq!(list(&handler, post().header(header, who)).await, Ok(listing(who)));
    }
    assert_eq!(
        list(&handler, post().uri("http://localhost/team/mcp")).await,
        Ok(listing("/team/mcp"))
    );
    assert_eq!(
        list(&handler, post().extension(context(|_, _| Ok("Override".into())))).await,
        Ok(listing("Override"))
    );
    assert_eq!(list(&handler, post()).await, Ok(listing("/mcp")));
}

#[tokio::test]
async fn the_last_good_catalog_outlives_an_outage_but_not_a_revocation() {
    let stage = Arc::new(AtomicUsize::new(0));
    let seen = stage.clone();
    let handler =
        create_storybook_mcp_handler(context(move |_, _| match seen.load(Ordering::SeqCst) {
            1 => Err("the store is down.".to_owned().into()),
            3 => Err(ProviderError::Unauthorized { challenge: None }),
            _ => Ok("Kept".into()),
        }));
    let fresh = Ok(listing("Kept"));
    assert_eq!(list(&handler, post()).await, fresh);

    stage.store(1, Ordering::SeqCst);
    let stale = format!(
        "{}\n\n> This is the last good copy and may be stale. Cannot get {MANIFEST}: the store is down.",
        listing("Kept")
    );
    assert_eq!(list_until(&handler, |answer| *answer != fresh).await, Ok(stale.clone()));
    stage.store(2, Ordering::SeqCst);
    assert_eq!(list_until(&handler, |answer| *answer != Ok(stale.clone())).await, fresh);
    stage.store(3, Ordering::SeqCst);
    assert!(
        list_until(&handler, |answer| *answer != fresh)
            .await
            .unwrap_err()
            .contains("wants credentials")
    );
}

#[tokio::test]
async fn a_call_right_after_a_save_sees_it() {
    let folder = tempfile::tempdir().unwrap();
    let handler = create_storybook_mcp_handler(
        StorybookContext::new().manifest_provider(DirectoryProvider::new(folder.path())),
    );
    assert!(
        list(&handler, post()).await.unwrap_err().starts_with("Found no manifests/components.json")
    );

    fs::create_dir(folder.path().join("manifests")).unwrap();
    let save = |text: &str| fs::write(folder.path().join(MANIFEST), text).unwrap();
    for name in ["A", "Bb", "Ccc"] {
        save(&manifest(name));
        assert_eq!(list(&handler, post()).await, Ok(listing(name)));
    }
    save("{\"v\": 0,");
    let stale = list(&handler, post()).await.unwrap();
    assert!(
        stale.starts_with(&listing("Ccc"))
            && stale.contains("stale. Cannot read manifests/components.json:1:8"),
        "{stale}"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_reference_does_not_follow_a_link_out_of_the_folder() {
    let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("secret.json"), r#"{"description": "leaked"}"#).unwrap();
    fs::create_dir(folder.path().join("manifests")).unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.path().join("services")).unwrap();
    fs::write(
        folder.path().join(MANIFEST),
        json!({"v": 1, "components": {"a": {"docgen": {"$ref": "../services/secret.json"}}}})
            .to_string(),
    )
    .unwrap();

    let handler = create_storybook_mcp_handler(
        StorybookContext::new().manifest_provider(DirectoryProvider::new(folder.path())),
    );
    let page = call(&handler, post(), "get-documentation", json!({"id": "a"})).await.unwrap();
    assert!(page.contains("leaves the source's folder") && !page.contains("leaked"), "{page}");
}

#[tokio::test]
async fn a_source_that_fails_is_named_and_hides_no_other() {
    let context = context(|_, source| match &*source.id {
        "down" => Err("no answer.".to_owned().into()),
        "faulty" => panic!("a fault in the embedder's code"),
        id => Ok(id.to_uppercase()),
    });
    let handler = create_storybook_mcp_handler(
        context.sources(["down", "ui", "faulty", "icons"].map(Source::new)),
    );
    let all = list(&handler, post()).await.unwrap();
    for part in [
        "# ui\nid: ui\n\n## Components\n\n- UI (only)",
        "- ICONS (only)",
        "Source `down`: Cannot get",
        "Source `faulty`: The manifest provider panicked.",
    ] {
        assert!(all.contains(part), "{all}");
    }
    let tools = send(&handler, post(), message("tools/list", json!({}))).await;
    let tools = tools["result"]["tools"].as_array().unwrap();
    let listed = tools.iter().find(|tool| tool["name"] == "get-documentation").unwrap();
    assert_eq!(listed["inputSchema"]["properties"]["storybookId"], json!({"type": "string"}));
    let show = |arguments| call(&handler, post(), "get-documentation", arguments);
    assert!(
        show(json!({"id": "only"})).await.unwrap().contains("from source `ui`. Also in: icons")
    );
    assert!(
        show(json!({"id": "only", "storybookId": "icons"})).await.unwrap().starts_with("# ICONS")
    );
    assert_eq!(
        show(json!({"id": "only", "storybookId": "x"})).await.unwrap_err(),
        "Unknown storybookId \"x\". Use one of: down, ui, faulty, icons."
    );
}
