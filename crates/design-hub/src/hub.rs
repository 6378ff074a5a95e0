//! One hub for all processes. Whoever has the lock file holds it; the system releases that lock
//! when the process ends, however it ends.

use std::{
    fs::{File, TryLockError},
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Duration,
};

use serde_json::Value;
use tokio::{sync::Mutex, time::sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    Answer, Asset, CallError, Config, ShortHash, StartError, Status, files,
    host::{Host, Reply, Request},
    relay::{Address, Connection},
    wire::ToolCall,
};

const LOCK_FILE: &str = "storybook-mcp.lock";
const WATCH_EVERY: Duration = Duration::from_millis(250);
const RETRY_AFTER: Duration = Duration::from_millis(50);
const MAX_SPARES: usize = 8;
const MAX_ATTEMPTS: u32 = 200;

/// This process's share of the hub. Dropping it hands the hub on to another process.
pub struct Hub(Arc<Member>);

struct Member {
    config: Arc<Config>,
    /// Set once this process holds the hub.
    host: OnceLock<Arc<Host>>,
    /// The last holder that we relied on. Locked while trying to take over.
    predecessor: Mutex<Option<Address>>,
    /// Idle connections to the holder.
    spares: parking_lot::Mutex<Vec<Connection>>,
    stop: CancellationToken,
}

enum Holder<'a> {
    This(&'a Host),
    /// Another process, with its address once it has published one.
    Other(Option<Address>),
}

impl Hub {
    /// Starts the hub, or joins the one that another process holds.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        let member = Arc::new(Member {
            config: config.into(),
            host: Default::default(),
            predecessor: Default::default(),
            spares: Default::default(),
            stop: CancellationToken::new(),
        });
        let dir = &member.config.runtime_dir;
        files::create_private_dir(dir).map_err(StartError::in_directory(dir))?;
        if let Holder::Other(_) = member.holder().await? {
            tracing::info!("sharing the design hub of another process");
            tokio::spawn(member.stop.clone().run_until_cancelled_owned(member.clone().stand_by()));
        }
        Ok(Self(member))
    }

    /// Runs one of the extension's tools.
    ///
    /// They only read, so a call that is cut off by a change of holder is made again.
    pub async fn call(&self, name: &str, args: Value) -> Result<Answer, CallError> {
        match self.0.request(Request::Call(ToolCall { name: name.into(), args })).await? {
            Reply::Answer(answer) => Ok(answer),
            _ => Err(wrong_reply()),
        }
    }

    /// Those of `hashes` that the store has, in the same order.
    pub async fn find_assets(&self, hashes: Vec<ShortHash>) -> Result<Vec<Asset>, CallError> {
        Ok(self.assets(Request::Find(hashes)).await?.map(|(asset, _)| asset).collect())
    }

    /// The most recently used assets.
    pub async fn recent_assets(&self, limit: usize) -> Result<Vec<Asset>, CallError> {
        Ok(self.assets(Request::Recent(limit)).await?.map(|(asset, _)| asset).collect())
    }

    /// An asset with its bytes, if the store has it.
    pub async fn read_asset(&self, hash: ShortHash) -> Result<Option<(Asset, Vec<u8>)>, CallError> {
        let Some((asset, path)) = self.assets(Request::Find(vec![hash])).await?.next() else {
            return Ok(None);
        };
        match tokio::fs::read(path).await {
            Ok(bytes) => Ok(Some((asset, bytes))),
            Err(error) => Err(CallError::other(format!("Asset {hash} cannot be read: {error}."))),
        }
    }

    /// Who holds the hub, and who is connected to it.
    pub async fn status(&self) -> Result<Status, CallError> {
        match self.0.request(Request::Status).await? {
            Reply::Status(status) => Ok(status),
            _ => Err(wrong_reply()),
        }
    }

    async fn assets(
        &self,
        request: Request,
    ) -> Result<impl Iterator<Item = (Asset, PathBuf)>, CallError> {
        match self.0.request(request).await? {
            Reply::Assets(assets) => Ok(assets.into_iter()),
            _ => Err(wrong_reply()),
        }
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        if let Some(host) = self.0.host.get() {
            host.assets.store.tidy();
        }
        self.0.stop.cancel();
    }
}

impl Member {
    /// Finds the holder, becoming it if there is none. So only a living holder is ever dialled.
    async fn holder(&self) -> Result<Holder<'_>, StartError> {
        let mut predecessor = self.predecessor.lock().await;
        if let Some(host) = self.host.get() {
            return Ok(Holder::This(host));
        }
        let dir = &self.config.runtime_dir;
        let lock =
            File::options().create(true).write(true).truncate(false).open(dir.join(LOCK_FILE));
        let lock = lock.map_err(StartError::in_directory(dir))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let address = Address::read(dir).ok();
                *predecessor = address.clone().or(predecessor.take());
                return Ok(Holder::Other(address));
            }
            Err(TryLockError::Error(error)) => return Err(StartError::in_directory(dir)(error)),
        }
        Address::withdraw(dir);
        let (config, stop) = (self.config.clone(), self.stop.clone());
        let host = Host::start(config, lock, predecessor.clone(), stop).await?;
        Ok(Holder::This(self.host.get_or_init(|| host)))
    }

    /// Takes over as soon as the holder goes, so that the extension is back before the next call.
    async fn stand_by(self: Arc<Self>) {
        while self.host.get().is_none() {
            sleep(WATCH_EVERY).await;
            if let Err(error) = self.holder().await {
                tracing::debug!("could not take over the design hub: {error}");
            }
        }
    }

    async fn request(&self, request: Request) -> Result<Reply, CallError> {
        let keep = |connection| {
            let mut spares = self.spares.lock();
            spares.push(connection);
            spares.truncate(MAX_SPARES);
        };
        let take_spare = || self.spares.lock().pop();
        while let Some(connection) = take_spare() {
            if let Ok(reply) = connection.ask(&request, keep).await {
                return reply;
            }
        }
        let ask = async |address: &Address| address.connect().await?.ask(&request, keep).await;
        let mut obstacle = String::new();
        for _ in 0..MAX_ATTEMPTS {
            obstacle = match self.holder().await {
                Ok(Holder::This(host)) => return host.answer(&request).await,
                Ok(Holder::Other(Some(address))) => match ask(&address).await {
                    Ok(reply) => return reply,
                    Err(error) => format!("process {} holds it: {error}", address.holder),
                },
                Ok(Holder::Other(None)) => "the process that holds it has not started it".into(),
                Err(error) => error.to_string(),
            };
            sleep(RETRY_AFTER).await;
        }
        Err(CallError::other(format!("The design hub is out of reach: {obstacle}.")))
    }
}

fn wrong_reply() -> CallError {
    CallError::other("The process that holds the design hub answered another question.")
}
