//! Rotel, an OpenTelemetry collector, receives what the server exports and prints it.

use std::{fs, net::TcpStream, process::Command};

use serde_json::json;

use crate::{
    Running, free_address, host, publish,
    support::{Folder, Mcp, S3, Served, eventually, repository, run},
};

const TRACE: &str = "0123456789abcdef0123456789abcdef";
const CALLER: &str = "00f067aa0ba902b7";

pub(crate) struct Collector {
    _process: Running,
    pub(crate) endpoint: String,
    folder: Folder,
}

impl Collector {
    pub(crate) fn start() -> Self {
        let python = repository("apps/self-host/tests/.venv/bin/python");
        let package =
            run(Command::new(python).args(["-c", "import rotel; print(rotel.__path__[0])"])).stdout;
        let (address, folder) = (free_address(), Folder::with(&[]));
        let process = Command::new(format!("{}/rotel-agent", package.trim()))
            .args([
                "start",
                "--exporter=blackhole",
                "--otlp-grpc-endpoint=127.0.0.1:0",
                "--otlp-http-endpoint",
                &address,
            ])
            .args(["--debug-log=traces", "--debug-log=metrics", "--debug-log-verbosity=detailed"])
            .stdout(fs::File::create(folder.path().join("received")).unwrap())
            .spawn();
        let process = Running(process.unwrap());
        eventually("the collector listens", || TcpStream::connect(&address).is_ok());
        Self { _process: process, endpoint: format!("http://{address}"), folder }
    }

    /// Waits for a span or metric that has all these parts.
    pub(crate) fn expect(&self, kind: &str, parts: &[&str]) {
        eventually(&format!("the collector has a {kind} with {parts:?}"), || {
            let received = fs::read_to_string(self.folder.path().join("received")).unwrap();
            received
                .split(&format!("\n{kind} #"))
                .skip(1)
                .any(|item| parts.iter().all(|part| item.contains(part)))
        });
    }
}

#[test]
fn a_collector_gets_spans_in_the_callers_trace_and_metrics() {
    let (s3, collector) = (S3::start(), Collector::start());
    publish(&s3, "books", "root");
    let mut server =
        Served::spawn(host(&s3).env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.endpoint));
    server.headers = vec![("traceparent", format!("00-{TRACE}-{CALLER}-01"))];
    server.text("get-documentation", json!({"id": "Button"}));
    server.error("get-documentation", json!({"id": "Carousel"}));
    // Stopping sends what is left.
    drop(server);

    let parent = format!("Parent ID      : {CALLER}");
    collector.expect(
        "Span",
        &[
            TRACE,
            &parent,
            "tools/call",
            "Str(get-documentation)",
            "documentation read",
            "Str(button)",
        ],
    );
    collector.expect("Span", &[TRACE, "STATUS_CODE_ERROR", "documentation missed"]);
    collector.expect(
        "Metric",
        &["mcp.server.operation.duration", "Str(get-documentation)", "Str(tool_error)"],
    );
}
