//! The design hub over stdio, with an extension that answers at once.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use xshell::{Shell, cmd};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The Storybook to match designs against
    #[arg(long, default_value = "apps/internal-storybook")]
    source: PathBuf,
    /// The cli.mjs of a build of @tempad-dev/mcp that takes its port from TEMPAD_MCP_PORTS
    #[arg(long)]
    peer: Option<PathBuf>,
}

pub(super) fn run(sh: &Shell, binary: &Path, Arguments { source, peer }: Arguments) -> Result<()> {
    Ok(cmd!(sh, "node xtask/bench/design/measure.mjs {binary} {source} {peer...}").run()?)
}
