//! The hub as its holder runs it: three listeners, and the answers to requests.

use std::{fs::File, path::PathBuf, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{
    Asset, CallError, Config, ErrorCode, ShortHash, StartError,
    assets::{AssetServer, Store},
    discovery::Discovery,
    files::blocking,
    listener::Listener,
    relay::{self, Address},
    secret::Secret,
    wire::ToolCall,
};

const TIDY_EVERY: Duration = Duration::from_secs(3);
/// Cleaners of the temporary directory spare files that changed in the last days.
const REFRESH_EVERY: Duration = Duration::from_secs(60 * 60);
const MAX_ASSET_SECRETS: usize = 16;

/// The extension's answer to a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The result, unchanged.
    pub payload: Value,
    /// Assets that it names but the store lacks. A tab uploads each asset only once.
    pub missing_assets: Vec<ShortHash>,
}

/// The state of the shared hub.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// The id of the process that holds it.
    pub holder: u32,
    /// The port that the extension connects to.
    pub port: u16,
    /// How many extensions are connected.
    pub extensions: usize,
    /// Whether one of them is active.
    pub active: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Call(ToolCall),
    Find(Vec<ShortHash>),
    Recent(usize),
    Status,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Answer(Answer),
    Assets(Vec<(Asset, PathBuf)>),
    Status(Status),
}

pub(crate) struct Host {
    pub(crate) assets: Arc<AssetServer>,
    pub(crate) stop: CancellationToken,
    port: u16,
    /// Ports that the extension tries before ours.
    taken_ports: Vec<u16>,
}

impl Host {
    /// Serves until `stop`, and only then lets go of `lock`.
    ///
    /// It answers at the asset URLs of `predecessor` too, since our own client may hold some.
    pub(crate) async fn start(
        config: Arc<Config>,
        lock: File,
        predecessor: Option<Address>,
        stop: CancellationToken,
    ) -> Result<Arc<Self>, StartError> {
        let (discovery_listener, taken_ports) = bind_first_free(&config.ports).await?;
        let (asset_port, mut asset_secrets) =
            predecessor.map(|it| (it.asset_port, it.asset_secrets)).unwrap_or_default();
        asset_secrets.insert(0, Secret::new());
        asset_secrets.truncate(MAX_ASSET_SECRETS);
        let asset_listener = match Listener::bind(asset_port).await {
            Ok(listener) => listener,
            Err(_) => Listener::bind(0).await.map_err(StartError::Listen)?,
        };
        let relay_listener = Listener::bind(0).await.map_err(StartError::Listen)?;
        let store = blocking({
            let config = config.clone();
            move || Store::open(&config).map_err(StartError::in_directory(&config.asset_dir))
        })
        .await?;

        let address = Address {
            holder: std::process::id(),
            port: relay_listener.port,
            key: Secret::new(),
            longest_call: config.startup_wait + config.tool_timeout,
            asset_port: asset_listener.port,
            asset_secrets: asset_secrets.clone(),
        };
        address
            .publish(&config.runtime_dir)
            .map_err(StartError::in_directory(&config.runtime_dir))?;
        let assets = AssetServer::new(config.clone(), store, asset_listener.port, asset_secrets);
        let host = Arc::new(Self {
            assets: assets.into(),
            stop: stop.clone(),
            port: discovery_listener.port,
            taken_ports,
        });
        tracing::info!("the design hub is listening on 127.0.0.1:{}", host.port);

        let discovery = Discovery::new(config.clone(), host.assets.board.clone(), stop.clone());
        let (running, assets) = (host.clone(), host.assets.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = discovery_listener.serve_http(move |it| discovery.clone().handle(it)) => {}
                () = asset_listener.serve_http(move |it| assets.clone().handle(it)) => {}
                () = relay::serve(relay_listener, address.key.clone(), running.clone()) => {}
                () = running.keep_tidy() => {}
                () = keep_fresh(&lock, &address, &config) => {}
                () = stop.cancelled() => {}
            }
        });
        Ok(host)
    }

    pub(crate) async fn answer(&self, request: &Request) -> Result<Reply, CallError> {
        Ok(match request {
            Request::Call(call) => Reply::Answer(self.call(call).await?),
            Request::Find(hashes) => Reply::Assets(self.find(hashes.clone()).await),
            Request::Recent(limit) => {
                let (assets, limit) = (self.assets.clone(), *limit);
                let recent = blocking(move || assets.store.recent(limit)).await;
                Reply::Assets(recent.into_iter().map(|it| self.assets.locate(it)).collect())
            }
            Request::Status => Reply::Status(Status {
                holder: std::process::id(),
                port: self.port,
                extensions: self.assets.board.extensions(),
                active: self.assets.board.active_origin().is_some(),
            }),
        })
    }

    async fn call(&self, call: &ToolCall) -> Result<Answer, CallError> {
        let payload = self.assets.board.call(call).await.ok_or_else(|| self.nobody_active())??;
        let named = payload["assets"].as_array().into_iter().flatten().chain([&payload["asset"]]);
        let mut missing_assets: Vec<ShortHash> =
            named.filter_map(|asset| asset["hash"].as_str()?.parse().ok()).collect();
        if !missing_assets.is_empty() {
            let found = self.find(missing_assets.clone()).await;
            missing_assets.retain(|hash| !found.iter().any(|(asset, _)| asset.hash == *hash));
        }
        Ok(Answer { payload, missing_assets })
    }

    async fn find(&self, hashes: Vec<ShortHash>) -> Vec<(Asset, PathBuf)> {
        let assets = self.assets.clone();
        blocking(move || {
            let found = hashes.into_iter().filter_map(|hash| assets.store.get(hash));
            found.map(|record| assets.locate(record)).collect()
        })
        .await
    }

    fn nobody_active(&self) -> CallError {
        let message = match (self.assets.board.extensions(), self.taken_ports.first()) {
            (0, None) => "No TemPad Dev extension is connected.".into(),
            (0, Some(taken)) => format!(
                "No TemPad Dev extension is connected. Another program holds port {taken}: if that \
                 is @tempad-dev/mcp, the extension is connected to it instead, so stop it."
            ),
            (1, _) => "The TemPad Dev extension is connected but not active yet.".into(),
            (count, _) => {
                format!("{count} TemPad Dev extensions are connected and none is active.")
            }
        };
        CallError::coded(ErrorCode::NoActiveExtension, message)
    }

    async fn keep_tidy(&self) {
        loop {
            tokio::time::sleep(TIDY_EVERY).await;
            let assets = self.assets.clone();
            blocking(move || assets.store.tidy()).await;
        }
    }
}

async fn keep_fresh(lock: &File, address: &Address, config: &Config) {
    loop {
        tokio::time::sleep(REFRESH_EVERY).await;
        let touched = lock.set_modified(std::time::SystemTime::now());
        if let Err(error) = touched.and(address.publish(&config.runtime_dir)) {
            tracing::warn!("could not refresh {}: {error}", config.runtime_dir.display());
        }
    }
}

/// The listener, and the ports before it that were taken.
async fn bind_first_free(ports: &[u16]) -> Result<(Listener, Vec<u16>), StartError> {
    let mut taken = Vec::new();
    for &port in ports {
        match Listener::bind(port).await {
            Ok(listener) => return Ok((listener, taken)),
            Err(_) => taken.push(port),
        }
    }
    Err(StartError::PortsTaken(taken))
}
