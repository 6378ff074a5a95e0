//! Storybook's MCP server, with every toolset, as a layer for an axum dev server.
//!
//! ```no_run
//! use addon_mcp::{AddonContext, AddonMcpLayer, built_storybook};
//! use storybook_mcp::{Source, StorybookContext};
//!
//! # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
//! let storybook = StorybookContext::new().sources([Source::open("local", "storybook-static")?]);
//! let addon = AddonContext::new(storybook).start().await?;
//! let app = built_storybook("storybook-static".as_ref()).layer(AddonMcpLayer::new(addon));
//! axum::serve(tokio::net::TcpListener::bind("127.0.0.1:6007").await?, app).await?;
//! # Ok(())
//! # }
//! ```

mod browser;
mod composition;
mod context;
mod design;
mod dev;
mod doctor;
mod layer;
mod live;
mod project;
mod publish;
mod scenarios;
mod status;

pub use browser::{Detail, Shard, Stage, TestReport, TestSelection, describe_failure};
pub use composition::{Composition, Ref, UnusedHeaders};
pub use context::{Addon, AddonContext, StartError};
pub use design_hub;
pub use doctor::{Finding, Health};
pub use layer::{AddonMcpLayer, AddonMcpService};
pub use project::LiveProject;

pub use story_report;
pub use storybook_browser::{Settings as BrowserSettings, TestOptions, Verdict, built_storybook};
pub use storybook_source;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingGuide;
