//! A real S3 server on loopback: SeaweedFS.

use std::{
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::Duration,
};

use reqwest::blocking::Client;
use serde_json::json;

use super::{Folder, eventually};

const KEYS: [(&str, &str); 2] =
    [("AWS_ACCESS_KEY_ID", "test-key"), ("AWS_SECRET_ACCESS_KEY", "test-secret")];

/// Has one bucket, `design`. It is stopped when dropped.
pub(crate) struct S3 {
    command: Command,
    child: Child,
    endpoint: String,
    filer: String,
    _data: Folder,
}

impl S3 {
    pub(crate) fn start() -> Self {
        let identity = json!({"name": "test", "actions": ["Admin", "Read", "Write", "List"], "credentials": [{"accessKey": KEYS[0].1, "secretKey": KEYS[1].1}]});
        let data = Folder::with(&[("s3.json", &json!({"identities": [identity]}).to_string())]);
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = listeners.map(|listener| listener.local_addr().unwrap().port());
        let flags = ["s3", "filer", "master", "volume"]
            .map(|part| [format!("-{part}.port"), format!("-{part}.port.grpc")]);
        let mut command = Command::new("weed");
        let child = command
            .args([
                "server",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-dir=.",
                "-s3",
                "-s3.config=s3.json",
                "-s3.port.iceberg=0",
            ])
            .args([
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=16",
                "-volume.minFreeSpace=0",
            ])
            .args(flags.iter().flatten().zip(ports).map(|(flag, port)| format!("{flag}={port}")))
            .current_dir(data.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("SeaweedFS's `weed` is on PATH; `cargo xtask test` installs it");
        let url = |port| format!("http://127.0.0.1:{port}");
        let s3 =
            Self { command, child, endpoint: url(ports[0]), filer: url(ports[2]), _data: data };
        eventually("S3 answers", || Client::new().get(&s3.endpoint).send().is_ok());
        s3
    }

    /// Stores a file through the server's own upload route, which needs no signature.
    pub(crate) fn put(&self, key: &str, content: &str) {
        let upload = || {
            Client::new()
                .put(format!("{}/buckets/design/{key}", self.filer))
                .body(content.to_owned())
                .timeout(Duration::from_secs(30))
                .send()
        };
        eventually("the upload is taken", || {
            upload().is_ok_and(|response| response.status().is_success())
        });
    }

    /// Removes a folder and all in it.
    #[allow(dead_code, reason = "only apps/self-host needs it")]
    pub(crate) fn remove(&self, folder: &str) {
        let url = format!("{}/buckets/design/{folder}?recursive=true", self.filer);
        Client::new().delete(url).send().unwrap().error_for_status().unwrap();
    }

    /// Kills the server, and starts it again on the same ports and data once `outage` returns.
    #[allow(dead_code, reason = "only apps/self-host needs it")]
    pub(crate) fn down_during<T>(&mut self, outage: impl FnOnce() -> T) -> T {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        let outcome = outage();
        self.child = self.command.spawn().unwrap();
        outcome
    }

    /// Points a command at this server, with static keys so that it asks nobody else for any.
    pub(crate) fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.envs(KEYS).env("AWS_ENDPOINT_URL", &self.endpoint).env("AWS_REGION", "us-east-1")
    }
}

impl Drop for S3 {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
