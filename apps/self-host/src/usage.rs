//! The library's callbacks, as log lines: who connects, what they read, and what they miss.

use std::future::ready;

use storybook_mcp::{StorybookContext, storybook_catalog::text::shorten};

/// Text from callers is shortened, and quoted by the log's own formatter.
pub(crate) fn logged(context: StorybookContext, name: &str) -> StorybookContext {
    let [greeted, listed, asked] = [name; 3].map(str::to_owned);
    context
        .on_session_initialize(move |event| {
            tracing::info!(
                storybook = greeted,
                client = &*shorten(&event.client_name, 100),
                version = &*shorten(&event.client_version, 100),
                "session initialized"
            );
            ready(())
        })
        .on_list_all_documentation(move |_| {
            tracing::info!(storybook = listed, "documentation listed");
            ready(())
        })
        .on_get_documentation(move |event| {
            match event.found {
                Some((_, id)) => tracing::info!(storybook = asked, id, "documentation read"),
                None => tracing::info!(
                    storybook = asked,
                    id = &*shorten(&event.id, 100),
                    "documentation missed"
                ),
            }
            ready(())
        })
}
