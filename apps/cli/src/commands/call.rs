use anyhow::Context;
use clap::Args;

use super::{Outcome, exit_code, print};
use crate::Options;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The tool's name, such as search-documentation
    tool: String,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(default_value = "{}")]
    json: String,
}

pub(crate) async fn run(Arguments { tool, json }: Arguments, options: Options) -> Outcome {
    let json = if json == "-" { std::io::read_to_string(std::io::stdin())? } else { json };
    let arguments = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .context(r#"The arguments must be a JSON object, such as '{"id": "Button"}'"#)?;
    let addon = options.start().await?;
    let reply = addon.server().call(&tool, arguments).await;
    print(&reply.to_text())?;
    addon.finish().await;
    Ok(exit_code(reply.is_error()))
}
