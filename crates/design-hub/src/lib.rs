//! The hub that the TemPad Dev browser extension connects to. It knows no MCP.
//!
//! The extension finds the hub on a loopback port, keeps a WebSocket open, answers calls about the
//! Figma selection, and uploads images to the hub's asset server. Every process that starts a
//! [`Hub`] with the same runtime directory shares one: the first holds it, the others relay to it,
//! and one of them takes over when the holder goes.
//!
//! ```no_run
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let hub = design_hub::Hub::start(design_hub::Config::from_env()?).await?;
//! let answer = hub.call("get_code", serde_json::json!({ "preferredLang": "jsx" })).await?;
//! println!("{}", answer.payload["code"]);
//! # Ok(()) }
//! ```

mod assets;
mod config;
mod discovery;
mod error;
mod files;
mod host;
mod hub;
mod listener;
mod relay;
mod secret;
mod switchboard;
mod wire;

pub use assets::{Asset, Metadata, ShortHash};
pub use config::Config;
pub use error::{CallError, ErrorCode, StartError};
pub use host::{Answer, Status};
pub use hub::Hub;
