//! The real binary over a real S3 server.

mod lambda;
mod replicas;
mod routes;
#[allow(dead_code, unused_imports, reason = "the command line's tests use the rest")]
#[path = "../../../cli/tests/e2e/support/mod.rs"]
mod support;
mod telemetry;

use std::{
    net::TcpListener,
    process::{Child, Command},
    sync::Arc,
};

use storybook_mcp::storybook_catalog::{Component, Contents, Doc, write::write_storybook};

use support::{S3, binary};

const BINARY: &str = env!("CARGO_BIN_EXE_storybook-mcp-self-host");

fn host(s3: &S3) -> Command {
    let mut command = binary();
    s3.connect(&mut command)
        .env("STORYBOOK_MCP_SOURCE", "s3://design/books")
        .env("PORT", "0")
        .env("RUST_LOG", "off");
    command
}

/// The files of a Storybook whose component and page both carry `release`.
fn files(release: &str) -> [(&'static str, String); 3] {
    let text = |text: &str| text.to_owned();
    let button = Component {
        id: text("button"),
        name: text("Button"),
        summary: text(release),
        ..Component::default()
    };
    let page =
        Doc { id: text("intro"), name: text("Intro"), summary: text(release), ..Doc::default() };
    write_storybook(&Contents {
        components: vec![Arc::new(button)],
        docs: vec![Arc::new(page)],
        ..Contents::default()
    })
}

fn publish(s3: &S3, folder: &str, release: &str) {
    files(release).iter().for_each(|(path, json)| s3.put(&format!("{folder}/{path}"), json));
}

/// What `list-all-documentation` says of those files.
fn listing(release: &str) -> String {
    format!("# Components\n\n- Button (button): {release}\n\n# Docs\n\n- Intro (intro): {release}")
}

fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

/// A helper process that is killed when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
