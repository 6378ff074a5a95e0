use std::{net::Ipv4Addr, process::ExitCode};

use super::{Outcome, scenarios::ApiPort};
use crate::Options;

pub(crate) async fn run(api: ApiPort, options: Options) -> Outcome {
    let addon = options.start().await?;
    addon.server().warm_up();
    api.serve(&addon, Ipv4Addr::LOCALHOST.into()).await?;
    addon.server().clone().serve_stdio().await?;
    addon.finish().await;
    Ok(ExitCode::SUCCESS)
}
