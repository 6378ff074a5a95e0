use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use serde_json::{Map, json};
use storybook_mcp::{
    Source, StorybookContext, create_storybook_mcp_handler,
    provider::{DirectoryProvider, MAX_FILE_BYTES, ProviderError},
};

use crate::{MANIFEST, list, manifest, post};

/// A manifest that refers to `count` files of `bytes` each, and how many of them were fetched.
fn referring_to(count: usize, bytes: u64) -> (StorybookContext, Arc<AtomicUsize>) {
    let row = |at| (format!("c{at}"), json!({"unread": {"$ref": format!("../big/{at}.json")}}));
    let manifest = json!({"v": 1, "components": Map::from_iter((0..count).map(row))}).to_string();
    let fetches = Arc::new(AtomicUsize::new(0));
    let counted = fetches.clone();
    let context = StorybookContext::new().manifest_provider(move |_, path: String, _| {
        std::future::ready(match &*path {
            MANIFEST => Ok(manifest.clone().into_bytes()),
            _ if path.starts_with("big/") => {
                counted.fetch_add(1, SeqCst);
                // Zeros that nobody reads take no memory.
                Ok(vec![0; bytes as usize])
            }
            _ => Err(ProviderError::NotFound),
        })
    });
    (context, fetches)
}

#[tokio::test]
async fn a_file_past_the_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("manifests")).unwrap();
    std::fs::File::create(folder.path().join(MANIFEST))
        .unwrap()
        .set_len(MAX_FILE_BYTES + 1)
        .unwrap();
    for context in [
        StorybookContext::new().manifest_provider(DirectoryProvider::new(folder.path())),
        StorybookContext::new().manifest_provider(|_, _, _| async {
            Ok::<_, ProviderError>(vec![0; MAX_FILE_BYTES as usize + 1])
        }),
    ] {
        let error = list(&create_storybook_mcp_handler(context), post()).await.unwrap_err();
        assert!(error.contains("larger than the limit of"), "{error}");
    }
}

#[tokio::test]
async fn fetching_stops_where_a_source_passes_its_limit() {
    let (context, fetches) = referring_to(1000, 8 << 20);
    let error = list(&create_storybook_mcp_handler(context), post()).await.unwrap_err();
    assert!(error.contains("limit of 512 MiB in all"), "{error}");
    assert!(fetches.load(SeqCst) < 100);
}

#[tokio::test]
async fn the_cache_is_bounded_by_bytes() {
    let (context, _) = referring_to(1, MAX_FILE_BYTES);
    let handler = create_storybook_mcp_handler(context.clone());
    for caller in 1..=6 {
        list(&handler, post().header("cookie", caller)).await.unwrap();
        assert_eq!(context.cached_bytes() / MAX_FILE_BYTES, u64::min(caller, 3));
    }
}

#[tokio::test]
async fn many_failing_sources_keep_their_causes_or_are_counted() {
    let context =
        StorybookContext::new().manifest_provider(|_, path: String, source: Source| async move {
            match (&*source.id, &*path) {
                ("0", MANIFEST) => Ok(manifest("Knob")),
                ("0", _) => Err(ProviderError::NotFound),
                _ => Err("no\nanswer.".to_owned().into()),
            }
        });
    let sources = (0..40).map(|id| Source::new(id.to_string()));
    let text = list(&create_storybook_mcp_handler(context.sources(sources)), post()).await.unwrap();
    let named = text.matches("Cannot get manifests/components.json: no answer.\n").count();
    assert!(
        named > 5 && text.contains(&format!("> {} more notes did not fit.", 39 - named)),
        "{text}"
    );
}
