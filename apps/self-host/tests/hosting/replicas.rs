//! Three replicas behind nginx, under load from the official SDK, while things go wrong.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::Arc,
};

use itertools::Itertools;
use parking_lot::Mutex;

use crate::{
    Running, free_address, host, listing, publish,
    support::{Folder, S3, Served, eventually, repository},
};

const CLIENTS: usize = 8;
/// Enough calls in a row to have met every replica many times.
const ROUND: usize = 300;
const STALE: &str = "> This is the last good copy";

type Outcome = Result<String, String>;

/// nginx with the configuration that we ship, and its address.
fn nginx(folder: &Folder, replicas: &[Served]) -> (Running, String) {
    let address = free_address();
    let mut site = include_str!("../../deploy/nginx.conf").replace("127.0.0.1:6010", &address);
    for (replica, port) in replicas.iter().zip(6011..) {
        site = site.replace(
            &format!("127.0.0.1:{port} "),
            &format!("{} ", replica.url.split('/').nth(2).unwrap()),
        );
    }
    let paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    folder.write("nginx.conf", format!("daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {paths}\n{site} }}"));
    let child = Command::new("nginx")
        .args(["-e", "error.log", "-c", "nginx.conf", "-p"])
        .arg(folder.path())
        .spawn();
    let nginx = Running(child.expect("nginx is on PATH; `cargo xtask test` installs it"));
    eventually("nginx listens", || std::net::TcpStream::connect(&address).is_ok());
    (nginx, address)
}

struct Load {
    _clients: Running,
    outcomes: Arc<Mutex<Vec<Outcome>>>,
}

impl Load {
    fn start(url: &str) -> Self {
        let script = repository("apps/cli/tests/clients/load.mjs");
        let mut child = Command::new("node")
            .arg(script)
            .args([url, &CLIENTS.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let outcomes = Arc::new(Mutex::new(Vec::new()));
        let seen = outcomes.clone();
        std::thread::spawn(move || {
            lines
                .map_while(|line| serde_json::from_str(&line).ok())
                .for_each(|outcome| seen.lock().push(outcome))
        });
        Self { _clients: Running(child), outcomes }
    }

    /// Waits until a whole round of answers is as `settled` wants. Until then each must be one of
    /// `releases`, whole, and no more than `failures` calls may fail.
    fn expect(
        &self,
        phase: &str,
        releases: &[&str],
        failures: usize,
        settled: impl Fn(&str) -> bool,
    ) {
        let (mut calls, mut failed) = (Vec::new(), Vec::new());
        eventually(phase, || {
            for outcome in self.outcomes.lock().drain(..) {
                match outcome {
                    Err(error) => failed.push(error),
                    Ok(text) => {
                        let answer = text.split(STALE).next().unwrap().trim_end();
                        assert!(
                            releases.iter().any(|release| answer == listing(release)),
                            "{phase}: {text}"
                        );
                        calls.push(settled(&text));
                    }
                }
            }
            assert!(failed.len() <= failures, "{phase}: {}", failed.iter().unique().join("\n"));
            calls.iter().rev().take_while(|is_settled| **is_settled).count() >= ROUND
        });
        println!("{phase}: {} answered, {} failed", calls.len(), failed.len());
    }
}

#[test]
fn no_answer_is_wrong_and_no_call_fails() {
    let mut s3 = S3::start();
    publish(&s3, "books/main", "first");
    let mut replicas = [(); 3].map(|()| Served::spawn(&mut host(&s3)));
    let folder = Folder::with(&[]);
    let (_nginx, address) = nginx(&folder, &replicas);
    let load = Load::start(&format!("http://{address}/main/mcp"));
    load.expect("all is well", &["first"], 0, |text| text == listing("first"));

    replicas[0].child.kill().unwrap();
    replicas[0].child.wait().unwrap();
    load.expect("a replica is killed", &["first"], CLIENTS, |_| true);

    publish(&s3, "books/main", "second");
    load.expect("the manifests are republished", &["first", "second"], 0, |text| {
        text == listing("second")
    });

    let mut replacement = host(&s3);
    replacement.env("PORT", replicas[0].at("").rsplit(':').next().unwrap());
    s3.down_during(|| {
        load.expect("the store is down", &["second"], 0, |text| text.contains(STALE));
        replicas[0] = Served::spawn(&mut replacement);
        load.expect("a replica with no copy joins", &["second"], 0, |text| text.contains(STALE));
    });
    load.expect("the store returns", &["second"], 0, |text| text == listing("second"));

    publish(&s3, "books/main", "third");
    load.expect("they are republished again", &["second", "third"], 0, |text| {
        text == listing("third")
    });
}
