//! Embeds the addon on the project in the current folder, with the toolsets given as arguments.
//!
//! Each line of input is `[tool, arguments]`, and is answered by `[seconds, isError, text]`.

use std::time::Instant;

use addon_mcp::{AddonContext, Composition};
use serde_json::json;
use storybook_mcp::{Source, StorybookContext};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let storybook = StorybookContext::new().sources([Source::open(Source::LOCAL, ".")?]);
    let addon = AddonContext::new(storybook)
        .composition(Composition::default().refs([]))
        .default_toolsets(std::env::args().skip(1))
        .start()
        .await?;
    for line in std::io::stdin().lines() {
        let (tool, arguments): (String, _) = serde_json::from_str(&line?)?;
        let started = Instant::now();
        let reply = addon.server().call(&tool, arguments).await;
        let seconds = started.elapsed().as_secs_f64();
        println!("{}", json!([seconds, reply.is_error(), reply.to_text()]));
    }
    addon.finish().await;
    Ok(())
}
