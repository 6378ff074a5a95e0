//! How other processes reach the hub's holder: a loopback connection that starts with the key,
//! and then carries one request at a time, each a line of JSON answered by a line of JSON.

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

    pub(crate) async fn connect(&self) -> io::Result<Connection> {
        let mut stream =
            timeout(SLACK, TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))).await??;
        stream.set_nodelay(true)?;
        stream.write_all(format!("{}\n", self.key.reveal()).as_bytes()).await?;
        let Self { holder, longest_call, .. } = *self;
        Ok(Connection { stream: BufReader::new(stream), holder, longest_call })
    }
}

pub(crate) struct Connection {
    stream: BufReader<TcpStream>,
    holder: u32,
    longest_call: Duration,
}

impl Connection {
    /// The holder's reply. An I/O error means that it has gone. A connection that is fit for
    /// another request goes to `spare`.
    pub(crate) async fn ask(
        mut self,
        request: &Request,
        spare: impl FnOnce(Self),
    ) -> io::Result<Result<Reply, CallError>> {
        let holder = self.holder;
        let limit = if let Request::Call(_) = request { self.longest_call + SLACK } else { SLACK };
        let exchange = async {
            write_line(&mut self.stream, request).await?;
            read_line(&mut self.stream).await
        };
        let Ok(line) = timeout(limit, exchange).await else {
            return Ok(Err(CallError::other(format!(
                "Process {holder} holds the design hub and does not answer. Resume it or end it."
            ))));
        };
        let reply = serde_json::from_slice(&line?).unwrap_or_else(|error| {
            Err(CallError::other(format!(
                "The reply of process {holder}, which holds the design hub, cannot be read: {error}."
            )))
        });
        spare(self);
        Ok(reply)
    }
}

pub(crate) async fn serve(listener: Listener, key: Secret, host: Arc<Host>) {
    let handle = move |stream| {
        let (key, host) = (key.clone(), host.clone());
        async move {
            if let Err(error) = answer(stream, &key, &host).await {
                tracing::debug!("a relay connection ended: {error}");
            }
        }
    };
    listener.accept(handle).await;
}

async fn answer(stream: TcpStream, key: &Secret, host: &Host) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut claimed = String::new();
    timeout(SLACK, (&mut stream).take(MAX_KEY_BYTES).read_line(&mut claimed)).await??;
    if !key.is(claimed.trim_end()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    loop {
        let reply = match serde_json::from_slice(&read_line(&mut stream).await?) {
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
        write_line(&mut stream, &reply).await?;
    }
}

async fn read_line(stream: &mut BufReader<TcpStream>) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    stream.read_until(b'\n', &mut line).await?;
    if line.ends_with(b"\n") { Ok(line) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

async fn write_line(stream: &mut BufReader<TcpStream>, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    stream.write_all(&line).await
}
