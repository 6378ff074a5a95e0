//! Flags, each also a variable, since that is how containers and Lambda are configured.

use std::{net::IpAddr, num::NonZeroUsize};

use anyhow::{Context, ensure};
use clap::{Parser, builder::BoolishValueParser};
use url::Url;

/// Serves Storybook manifests from S3 over MCP: the prefix at /mcp, each folder below it at /NAME/mcp.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Settings {
    /// The bucket and prefix, as s3://bucket/prefix
    #[arg(long, env = "STORYBOOK_MCP_SOURCE", value_name = "URL", value_parser = s3_url)]
    pub(crate) source: Url,
    /// The address. Any but loopback needs a token or --public
    #[arg(long, env = "STORYBOOK_MCP_HOST", default_value = "127.0.0.1")]
    pub(crate) host: IpAddr,
    /// The port; 0 takes a free one
    #[arg(long, env = "PORT", default_value_t = 6007)]
    pub(crate) port: u16,
    /// Require this bearer token on every MCP request
    #[arg(long, env = "STORYBOOK_MCP_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Serve anybody who can reach the server
    #[arg(long, env = "STORYBOOK_MCP_PUBLIC", value_parser = BoolishValueParser::new())]
    public: bool,
    /// The host names that clients call this server by
    #[arg(long, env = "STORYBOOK_MCP_ALLOWED_HOSTS", value_name = "NAME", value_delimiter = ',')]
    pub(crate) allowed_host: Vec<String>,
    /// How many Storybooks stay in memory, besides the one at /mcp
    #[arg(long, env = "STORYBOOK_MCP_CACHED_STORYBOOKS", value_name = "N", default_value = "32")]
    pub(crate) cached_storybooks: NonZeroUsize,
    /// How large their manifests may be together
    #[arg(long, env = "STORYBOOK_MCP_CACHED_MIB", value_name = "N", default_value_t = 256)]
    pub(crate) cached_mib: u32,
    /// How many requests may run at once. More get 503
    #[arg(long, env = "STORYBOOK_MCP_MAX_REQUESTS", value_name = "N", default_value_t = 256)]
    pub(crate) max_requests: u16,
    /// How long a request may take, its upload included
    #[arg(long, env = "STORYBOOK_MCP_TIMEOUT_SECONDS", value_name = "N", default_value_t = 30)]
    pub(crate) timeout_seconds: u16,
    /// How long to keep serving after a stop signal, while /readyz tells the load balancer
    #[arg(long, env = "STORYBOOK_MCP_DRAIN_SECONDS", value_name = "N", default_value_t = 0)]
    pub(crate) drain_seconds: u16,
}

impl Settings {
    /// The token to require. A server that others can reach has one unless it is declared public.
    pub(crate) fn token(&self, is_exposed: bool) -> anyhow::Result<Option<&str>> {
        let token = self.token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        ensure!(
            token.is_some() || self.public || !is_exposed,
            "Other machines can reach this server. Set STORYBOOK_MCP_TOKEN to require a token, or STORYBOOK_MCP_PUBLIC=true to serve anybody."
        );
        Ok(token)
    }
}

fn s3_url(text: &str) -> anyhow::Result<Url> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "s3" && url.has_host());
    url.context("expected a URL such as s3://bucket/prefix")
}
