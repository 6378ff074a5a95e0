//! Killed processes and competing servers.

use std::{
    fs,
    process::{Command, Stdio as Pipe},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use super::{REPORT, ask, pluck, pytest_project, read, report};
use crate::support::{Folder, Served, Stdio, run};

const TRAJECTORY: &str = ".executable-stories/trajectory.json";
const LEDGER: &str = ".executable-stories/deployments.json";

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let since = Instant::now();
    while !holds() {
        assert!(since.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        thread::sleep(Duration::from_micros(50));
    }
}

/// Runs `command` until one of its runs is killed while it writes `file`.
fn kill_while_writing(folder: &Folder, file: &str, command: &[&str]) {
    let (directory, name) = file.rsplit_once('/').unwrap();
    let has_draft = || {
        let mut files = folder.path().join(directory).read_dir().unwrap().flatten();
        files.any(|file| file.file_name().to_string_lossy().starts_with(&format!(".{name}.")))
    };
    let before = fs::read(folder.path().join(file)).unwrap();
    wait_until("a write is interrupted", || {
        folder.write(file, &before);
        let mut child = folder.binary().args(command).stdout(Pipe::null()).spawn().unwrap();
        wait_until("it writes", || has_draft() || child.try_wait().unwrap().is_some());
        child.kill().unwrap();
        child.wait().unwrap();
        has_draft()
    });
    assert_eq!(fs::read(folder.path().join(file)).unwrap(), before);
    let again = run(folder.binary().args(command));
    assert!(again.code == 0 && again.stderr.is_empty(), "{again:?}");
}

#[test]
fn a_kill_in_the_middle_of_a_write_loses_nothing() {
    let folder = pytest_project(3000, 2);
    let record = ["scenarios", "record-deployment", "staging"];
    run(folder.binary().args(record));
    kill_while_writing(&folder, LEDGER, &record);
    assert_eq!(pluck(&read(&folder, LEDGER)["deployments"], "environment").len(), 2);

    run(folder.binary().args(["call", "get_trajectory"]));
    folder.write(REPORT, report(3000, 1));
    kill_while_writing(&folder, TRAJECTORY, &["call", "get_trajectory"]);
    assert_eq!(read(&folder, TRAJECTORY)["runCount"], 2);

    kill_while_writing(&folder, REPORT, &["call", "run_scenario", r#"{"idOrTitle": "s0"}"#]);
    assert_eq!(read(&folder, REPORT)["summary"]["passed"], 3000);
}

#[test]
fn two_servers_on_one_project_lose_no_update() {
    let folder = pytest_project(50, 8);
    let servers = [Served::start(&mut folder.binary()), Served::start(&mut folder.binary())];
    thread::scope(|scope| {
        for n in 0..8 {
            let (server, folder) = (&servers[n % 2], &folder);
            scope.spawn(move || {
                assert_eq!(
                    ask(server, "run_scenario", json!({"idOrTitle": format!("s{n}")}))["ok"],
                    true
                )
            });
            scope.spawn(move || {
                (0..20).for_each(|_| {
                    assert!(ask(server, "get_trajectory", json!({}))["warnings"].is_null())
                })
            });
            scope.spawn(move || {
                assert_eq!(
                    run(folder.binary().args(["scenarios", "record-deployment", &format!("e{n}")]))
                        .code,
                    0
                )
            });
        }
    });
    assert_eq!(read(&folder, REPORT)["summary"]["passed"], 50);
    assert_eq!(pluck(&read(&folder, LEDGER)["deployments"], "environment").len(), 8);
    for server in &servers {
        assert_eq!(ask(server, "get_trajectory", json!({}))["session"]["diff"]["failed"], -8);
    }
}

#[test]
fn a_runner_ends_with_a_cancelled_call_and_with_a_killed_server() {
    let folder = pytest_project(1, 1);
    let hang = "import os, time\ndef test_0():\n    'Pays 0/€'\n    os.rename(__file__, f'pid-{os.getpid()}')\n    time.sleep(600)\n";
    for is_killed in [false, true] {
        folder.write("shop_story.py", hang);
        let mut client = Stdio::start(&mut folder.binary());
        let call = json!({"name": "run_scenario", "arguments": {"idOrTitle": "s0"}});
        client.send(
            &json!({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": call}).to_string(),
        );
        wait_until("the test starts", || !folder.path().join("shop_story.py").exists());
        let mut names = fs::read_dir(folder.path())
            .unwrap()
            .map(|file| file.unwrap().file_name().into_string().unwrap());
        let marker = names.find(|name| name.starts_with("pid-")).unwrap();
        fs::remove_file(folder.path().join(&marker)).unwrap();

        if is_killed {
            client.child.kill().unwrap();
        } else {
            client.send(&json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}}).to_string());
        }
        wait_until("the runner ends", || {
            let state =
                run(Command::new("ps").args(["-o", "stat=", "-p", &marker["pid-".len()..]])).stdout;
            state.trim().is_empty() || state.trim().starts_with('Z')
        });
    }
    assert_eq!(
        ask(&Stdio::start(&mut folder.binary()), "get_loop_status", json!({}))["failingCount"],
        1
    );
}
