use std::process::ExitCode;

use super::Outcome;
use crate::Options;

pub(crate) async fn run(options: Options) -> Outcome {
    let addon = options.start().await?;
    addon.server().warm_up();
    addon.server().clone().serve_stdio().await?;
    Ok(ExitCode::SUCCESS)
}
