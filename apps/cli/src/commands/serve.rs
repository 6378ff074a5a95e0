use std::{process::ExitCode, time::Duration};

use addon_mcp::{AddonMcpLayer, built_storybook};
use anyhow::{Context, bail};
use axum::{Router, serve::ListenerExt};
use clap::Args;
use storybook_mcp::stop_signal;
use storybook_mcp::{Access, AccessLayer};
use tokio::net::{TcpListener, lookup_host};

use super::Outcome;
use crate::Options;

/// How long running calls get to finish after a signal.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(crate) struct Arguments {
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 6007)]
    port: u16,
    /// The address. Any but loopback needs --token or --public
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The path that MCP is served on
    #[arg(long, default_value = "/mcp", value_name = "PATH")]
    endpoint: String,
    /// Require this bearer token on every request
    #[arg(long, env = "STORYBOOK_MCP_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Serve anybody, with only the read-only docs and catalog toolsets
    #[arg(long)]
    public: bool,
    /// A host name that clients may call this server by. Repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allowed_host: Vec<String>,
    #[command(flatten)]
    scenarios_api: super::scenarios::ApiPort,
}

pub(crate) async fn run(arguments: Arguments, options: Options) -> Outcome {
    let Arguments { port, host, .. } = &arguments;
    let mut addresses = lookup_host((host.trim_matches(['[', ']']), *port))
        .await
        .with_context(|| format!("Cannot find the address of --host {host}"))?;
    let address = addresses.next().with_context(|| format!("--host {host} has no address"))?;
    let access = arguments.access(address.ip().is_loopback())?;

    let sources = options.sources()?;
    let main = &sources[0];
    let built = main.directory.as_ref().filter(|directory| {
        !arguments.public && main.entry.is_none() && directory.join("index.json").is_file()
    });
    let files = built.map_or_else(Router::new, |directory| built_storybook(directory));
    let addon = options
        .addon_context(sources)?
        .endpoint(&arguments.endpoint)
        .access(access.clone())
        .public(arguments.public)
        .start()
        .await?;
    addon.server().warm_up();
    arguments.scenarios_api.serve(&addon, address.ip()).await?;

    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("Cannot listen on {address}; choose another with --port"))?;
    eprintln!("Serving MCP at http://{}{}", listener.local_addr()?, addon.endpoint());
    let app = files.layer(AccessLayer::new(access)).layer(AddonMcpLayer::new(addon.clone()));
    // Progress events are small writes that should not wait for one another.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let (stop, same_stop) = (stop_signal()?, stop_signal()?);
    tokio::select! {
        served = axum::serve(listener, app).with_graceful_shutdown(stop) => served?,
        () = async { same_stop.await; tokio::time::sleep(GRACE).await } => tracing::warn!("stopped with calls still running"),
    }
    addon.finish().await;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn access(&self, is_loopback: bool) -> anyhow::Result<Access> {
        let mut access = self.allowed_host.iter().fold(Access::default(), Access::allow_host);
        match self.token.as_deref().map(str::trim).filter(|token| !token.is_empty()) {
            Some(token) => access = access.bearer_token(token),
            None if is_loopback || self.public => {}
            None => bail!(
                "--host {} lets other machines in. Set STORYBOOK_MCP_TOKEN to require a token, or pass --public to serve only the read-only toolsets.",
                self.host
            ),
        }
        Ok(if is_loopback { access } else { access.allow_ip_addresses() })
    }
}
