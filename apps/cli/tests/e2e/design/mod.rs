//! The `design` toolset, with a double of the TemPad Dev extension at the other end.

mod browser;
mod matching;
mod sharing;
mod starting;
mod tools;

use std::{net::TcpListener, process::Command, thread};

use serde_json::{Value, json};
use tempad_double::{Call, Extension};
use tokio::runtime::Runtime;

use crate::support::{Answer, Folder, Mcp};

const MANIFEST: &str = r#"{"v": 0, "components": {"button": {"name": "Button"}}}"#;

/// A port and directories for one hub, which no other test and no real extension knows.
struct Desk {
    folder: Folder,
    port: u16,
}

impl Desk {
    fn new() -> Self {
        let folder = Folder::with(&[("manifests/components.json", MANIFEST)]);
        Self { folder, port: reserve_port() }
    }

    fn binary(&self) -> Command {
        let mut command = self.folder.binary();
        command
            .args(["--toolsets", "design,docs"])
            .env("TEMPAD_MCP_PORTS", self.port.to_string())
            .env("TEMPAD_MCP_RUNTIME_DIR", "run")
            .env("TEMPAD_MCP_ASSET_DIR", "assets")
            .env("TEMPAD_MCP_STARTUP_WAIT", "60000")
            .env("TEMPAD_MCP_TOOL_TIMEOUT", "60000")
            .env_remove("DEBUG");
        command
    }

    fn figma(&self) -> Figma {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Figma { extension: runtime.block_on(Extension::connect_active(self.port)), runtime }
    }
}

/// A free port that the system will not hand to another test. A connection that the listener closed
/// first keeps it from that for a while, yet lets a server listen on it.
fn reserve_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let _client = std::net::TcpStream::connect(address).unwrap();
    drop(listener.accept());
    address.port()
}

/// The active extension.
struct Figma {
    extension: Extension,
    runtime: Runtime,
}

impl Figma {
    /// Calls a tool and plays the extension's part, which is `{payload}` or `{error}`.
    fn reply(
        &mut self,
        client: &(impl Mcp + Sync),
        tool: &str,
        arguments: Value,
        mut part: Value,
    ) -> (Call, Answer) {
        thread::scope(|scope| {
            let answer = scope.spawn(|| client.call(tool, arguments));
            let call = self.next_call();
            (part["type"], part["id"]) = (json!("toolResult"), json!(call.id));
            self.runtime.block_on(self.extension.send(part));
            (call, answer.join().unwrap())
        })
    }

    /// What the client gets when the extension answers with `payload`.
    fn answer(
        &mut self,
        client: &(impl Mcp + Sync),
        tool: &str,
        arguments: Value,
        payload: Value,
    ) -> Answer {
        self.reply(client, tool, arguments, json!({ "payload": payload })).1
    }

    fn next_call(&mut self) -> Call {
        self.runtime.block_on(self.extension.next_call())
    }

    fn upload(&self, media_type: &str, bytes: &[u8]) -> Value {
        self.runtime.block_on(self.extension.upload(media_type, bytes)).unwrap()
    }
}

fn download(url: &Value) -> Vec<u8> {
    let client = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    let response = client.get(url.as_str().unwrap()).send().unwrap();
    response.error_for_status().unwrap().bytes().unwrap().into()
}
