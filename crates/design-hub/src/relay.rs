//! How other processes reach the hub's holder: one loopback connection for each request, carrying
//! a line with the key and a line of JSON, and then JSON back.

use std::{io, net::Ipv4Addr, path::Path, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};

use crate::{
    CallError, files,
    host::{Host, Reply, Request},
    listener::Listener,
    secret::Secret,
};

const ADDRESS_FILE: &str = "storybook-mcp.json";
const MAX_KEY_BYTES: u64 = 64;
/// For the key to arrive, and for the holder beyond its own time limit.
const SLACK: Duration = Duration::from_secs(10);

/// What the holder tells the others, in a file that only this user can read.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Address {
    pub(crate) holder: u32,
    pub(crate) port: u16,
    pub(crate) key: Secret,
    pub(crate) longest_call: Duration,
    pub(crate) asset_port: u16,
    pub(crate) asset_secrets: Vec<Secret>,
}

impl Address {
    pub(crate) fn publish(&self, runtime_dir: &Path) -> io::Result<()> {
        files::write_json(runtime_dir, ADDRESS_FILE, self)
    }

    pub(crate) fn read(runtime_dir: &Path) -> io::Result<Self> {
        files::read_json(runtime_dir, ADDRESS_FILE)
    }

    /// Removes a departed holder's address, if there is one, so that nobody dials its old port.
    pub(crate) fn withdraw(runtime_dir: &Path) {
        let _ = std::fs::remove_file(runtime_dir.join(ADDRESS_FILE));
    }

    /// The holder's reply. An I/O error means that it has gone.
    pub(crate) async fn ask(&self, request: &Request) -> io::Result<Result<Reply, CallError>> {
        let message = format!("{}\n{}\n", self.key.reveal(), serde_json::to_string(request)?);
        let exchange = async {
            let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).await?;
            stream.write_all(message.as_bytes()).await?;
            let mut reply = Vec::with_capacity(16 * 1024);
            stream.read_to_end(&mut reply).await?;
            match serde_json::from_slice(&reply) {
                // Asking again would only bring the same reply.
                Err(error) if !error.is_eof() => Ok(Err(CallError::other(format!(
                    "The reply of process {}, which holds the design hub, cannot be read: {error}.",
                    self.holder
                )))),
                reply => Ok(reply?),
            }
        };
        let limit = if let Request::Call(_) = request { self.longest_call + SLACK } else { SLACK };
        timeout(limit, exchange).await.unwrap_or_else(|_| {
            Ok(Err(CallError::other(format!(
                "Process {} holds the design hub and does not answer. Resume it or end it.",
                self.holder
            ))))
        })
    }
}

pub(crate) async fn serve(listener: Listener, key: Secret, host: Arc<Host>) {
    let handle = move |stream| {
        let (key, host) = (key.clone(), host.clone());
        async move {
            if let Err(error) = answer(stream, &key, &host).await {
                tracing::debug!("a relayed request ended early: {error}");
            }
        }
    };
    listener.accept(handle).await;
}

async fn answer(stream: TcpStream, key: &Secret, host: &Host) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut line = String::new();
    timeout(SLACK, (&mut stream).take(MAX_KEY_BYTES).read_line(&mut line)).await??;
    if !key.is(line.trim_end()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    line.clear();
    stream.read_line(&mut line).await?;
    let reply = match serde_json::from_str(&line) {
        Ok(request) => host.answer(&request).await,
        Err(_) => Err(CallError::other(format!(
            "Process {} holds the design hub and runs another version of storybook-mcp. End it.",
            std::process::id()
        ))),
    };
    // A call that our own stop cut off gets no reply, so that it is put to the next holder.
    if host.stop.is_cancelled() {
        return Ok(());
    }
    stream.write_all(&serde_json::to_vec(&reply)?).await
}
