//! A stand-in for the TemPad Dev extension, for tests. It panics on anything that would make
//! the real one hang up.

use std::{collections::BTreeMap, time::Duration};

use futures::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{self, ClientRequestBuilder, Message, http::Uri},
};

/// The origin of the extension in the Chrome Web Store.
pub const ORIGIN: &str = "chrome-extension://lgoeakbaikpkihoiphamaeopmliaimpc";

const PROBE_DEADLINE: Duration = Duration::from_millis(500);
const GREETING_DEADLINE: Duration = Duration::from_secs(1);
/// Stops a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[serde(deny_unknown_fields)]
enum Frame {
    Registered {
        id: String,
    },
    State {
        // Naming a deserializer makes the key required.
        #[serde(deserialize_with = "Option::deserialize")]
        active_id: Option<String>,
        asset_server_url: String,
    },
    ToolCall {
        id: String,
        payload: Payload,
    },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Payload {
    name: String,
    args: Value,
}

/// A call from the hub.
#[derive(Debug, PartialEq)]
pub struct Call {
    /// What the result must quote.
    pub id: String,
    /// The tool.
    pub name: String,
    /// Its arguments.
    pub args: Value,
}

/// What the hub did next.
#[derive(Debug, PartialEq)]
pub enum Event {
    /// It named the active socket.
    State(Option<String>),
    /// It made a call.
    Call(Call),
    /// It closed the socket, with this code if it sent one.
    Closed(Option<u16>),
}

/// A connected extension.
pub struct Extension {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    origin: String,
    /// The id that the hub gave it.
    pub id: String,
    /// The active socket, as last announced.
    pub active_id: Option<String>,
    /// The asset server's base URL.
    pub asset_url: String,
}

impl Extension {
    /// Probes and connects within the extension's deadlines, and like it tries again after a miss.
    pub async fn connect(port: u16, origin: &str) -> Self {
        let attempts = async {
            loop {
                let url = format!("http://127.0.0.1:{port}/");
                if let Ok(Some(_)) = timeout(PROBE_DEADLINE, try_http("GET", &url, &[], b"")).await
                    && let Ok(Ok(extension)) =
                        timeout(GREETING_DEADLINE, Self::open(port, "/", Some(origin))).await
                {
                    return extension;
                }
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        timeout(PATIENCE, attempts).await.expect("no hub met the extension's deadlines")
    }

    /// Connects, and activates itself as a click on its badge does.
    pub async fn connect_active(port: u16) -> Self {
        let mut extension = Self::connect(port, ORIGIN).await;
        extension.send(json!({ "type": "activate" })).await;
        while extension.active_id.as_ref() != Some(&extension.id) {
            assert!(matches!(extension.next().await, Event::State(_)));
        }
        extension
    }

    /// One attempt at the socket. An error holds the HTTP status, if there was one.
    pub async fn open(port: u16, path: &str, origin: Option<&str>) -> Result<Self, Option<u16>> {
        let uri = format!("ws://127.0.0.1:{port}{path}").parse().expect("a valid URL");
        let request = origin.iter().fold(ClientRequestBuilder::new(uri), |request, origin| {
            request.with_header("Origin", *origin)
        });
        let mut socket = match tokio_tungstenite::connect_async_with_config(request, None, true)
            .await
        {
            Ok((socket, _)) => socket,
            Err(tungstenite::Error::Http(response)) => return Err(Some(response.status().into())),
            Err(_) => return Err(None),
        };
        let greeting = (read(&mut socket).await?, read(&mut socket).await?);
        let (Frame::Registered { id }, Frame::State { active_id, asset_server_url }) = greeting
        else {
            panic!("{greeting:?} is not a greeting");
        };
        let url: Uri = asset_server_url.parse().expect("a valid asset URL");
        let authority = format!("127.0.0.1:{}", url.port().expect("a port in the asset URL"));
        assert_eq!(asset_server_url, format!("http://{authority}{}", url.path()));
        assert!(!id.is_empty() && !asset_server_url.ends_with('/'));
        let origin = origin.unwrap_or_default().to_owned();
        Ok(Self { socket, origin, id, active_id, asset_url: asset_server_url })
    }

    /// Waits for the hub's next frame.
    pub async fn next(&mut self) -> Event {
        match read(&mut self.socket).await {
            Ok(Frame::Registered { .. }) => panic!("the hub registered this socket twice"),
            Ok(Frame::State { active_id, asset_server_url }) => {
                assert_eq!(asset_server_url, self.asset_url, "the asset URL changed");
                self.active_id.clone_from(&active_id);
                Event::State(active_id)
            }
            Ok(Frame::ToolCall { id, payload: Payload { name, args } }) => {
                assert!(!id.is_empty() && args.is_object());
                Event::Call(Call { id, name, args })
            }
            Err(code) => Event::Closed(code),
        }
    }

    /// Waits for a call.
    pub async fn next_call(&mut self) -> Call {
        loop {
            match self.next().await {
                Event::Call(call) => return call,
                Event::State(_) => {}
                Event::Closed(code) => panic!("the hub closed the socket with {code:?}"),
            }
        }
    }

    /// Sends a JSON frame.
    pub async fn send(&mut self, frame: Value) {
        self.send_raw(frame.to_string()).await;
    }

    /// Sends a string as a text frame, or bytes as a binary one.
    pub async fn send_raw(&mut self, frame: impl Into<Message>) {
        // A hub that hangs up shows in the next read.
        let _ = self.socket.send(frame.into()).await;
    }

    /// Answers a call.
    pub async fn answer(&mut self, call: &Call, payload: Value) {
        self.send(json!({ "type": "toolResult", "id": call.id, "payload": payload })).await;
    }

    /// Uploads bytes under their hash, and returns the descriptor that a result would hold.
    pub async fn upload(&self, media_type: &str, bytes: &[u8]) -> Result<Value, u16> {
        let hash = hex::encode(&Sha256::digest(bytes)[..4]);
        let url = format!("{}/assets/{hash}", self.asset_url);
        let headers = [("Origin", self.origin.as_str()), ("Content-Type", media_type)];
        match http("POST", &url, &headers, bytes).await.status {
            200..300 => {
                Ok(json!({ "hash": hash, "url": url, "mimeType": media_type, "size": bytes.len() }))
            }
            status => Err(status),
        }
    }
}

/// The next frame, or the close code.
async fn read(
    socket: &mut WebSocketStream<MaybeTlsStream<TcpStream>>,
) -> Result<Frame, Option<u16>> {
    match timeout(PATIENCE, socket.next()).await.expect("the hub sent nothing") {
        Some(Ok(Message::Text(text))) => {
            Ok(serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error} in {text}")))
        }
        Some(Ok(Message::Close(frame))) => Err(frame.map(|frame| frame.code.into())),
        Some(Ok(other)) => panic!("the hub sent {other:?}"),
        Some(Err(_)) | None => Err(None),
    }
}

/// An HTTP response.
#[derive(Debug)]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The headers, by lower-case name.
    pub headers: BTreeMap<String, String>,
    /// The body.
    pub body: Vec<u8>,
}

impl Response {
    /// Reads from `stream` until the server closes it.
    pub async fn read(mut stream: TcpStream) -> Option<Self> {
        let mut bytes = Vec::new();
        // A reset may follow a whole response.
        let _ = timeout(PATIENCE, stream.read_to_end(&mut bytes)).await.expect("no response");
        let head_length = bytes.windows(4).position(|window| window == b"\r\n\r\n")?;
        let mut lines = str::from_utf8(&bytes[..head_length]).ok()?.lines();
        let status = lines.next()?.split(' ').nth(1)?.parse().ok()?;
        let headers = lines.filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.to_lowercase(), value.into())).collect();
        Some(Self { status, headers, body: bytes.split_off(head_length + 4) })
    }
}

/// Sends a request's head with exactly these headers, and leaves the body to the caller, who is
/// free to break the rules that an HTTP client would keep.
pub async fn begin(method: &str, url: &str, headers: &[(&str, &str)]) -> Option<TcpStream> {
    let url: Uri = url.parse().ok()?;
    let authority = url.authority()?.as_str();
    let mut all = BTreeMap::from([("Host", authority), ("Connection", "close")]);
    all.extend(headers.iter().copied());
    let lines: String = all.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("{method} {} HTTP/1.1\r\n{lines}\r\n", url.path_and_query()?);
    let mut stream = TcpStream::connect(authority).await.ok()?;
    stream.write_all(head.as_bytes()).await.ok()?;
    Some(stream)
}

/// Makes one whole request.
pub async fn http(method: &str, url: &str, headers: &[(&str, &str)], body: &[u8]) -> Response {
    try_http(method, url, headers, body).await.expect("an HTTP response")
}

async fn try_http(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Option<Response> {
    let length = body.len().to_string();
    let mut stream =
        begin(method, url, &[&[("Content-Length", &*length)], headers].concat()).await?;
    // The server may refuse before it has read everything.
    let _ = stream.write_all(body).await;
    Response::read(stream).await
}
