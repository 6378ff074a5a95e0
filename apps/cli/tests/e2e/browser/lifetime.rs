//! Finding, starting, losing and stopping the browser and the Storybook.
#![cfg(unix)]

use std::{net::TcpListener, process::Command};

use itertools::Itertools;
use serde_json::json;

use super::fixture::{INTERNAL, VERDICTS, assert_has, built, project, stories, storybook, turn};
use crate::support::{Folder, Mcp, Served, Stdio, eventually, run};

/// Every live process: its id, its parent's, and its command line.
fn processes() -> Vec<(u32, u32, String)> {
    let table = run(Command::new("ps").args(["-A", "-ww", "-o", "pid=,ppid=,stat=,args="])).stdout;
    let rows = table.lines().filter_map(|row| {
        let mut words = row.split_whitespace();
        let (pid, parent, state) = words.next_tuple()?;
        (!state.starts_with('Z'))
            .then(|| (pid.parse().unwrap(), parent.parse().unwrap(), words.join(" ")))
    });
    rows.collect()
}

/// The processes below `root` whose command line contains `part`, nearest first.
fn started_by(root: u32, part: &str) -> Vec<u32> {
    let (all, mut family, mut found) = (processes(), vec![root], Vec::new());
    while let Some(ancestor) = family.pop() {
        for (pid, _, command) in all.iter().filter(|(_, parent, _)| *parent == ancestor) {
            family.push(*pid);
            found.extend(command.contains(part).then_some(*pid));
        }
    }
    found
}

fn kill(pids: &[u32]) {
    run(Command::new("kill").arg("-KILL").args(pids.iter().map(u32::to_string)));
}

fn wait_until_gone(pids: &[u32]) {
    assert!(!pids.is_empty());
    eventually("the processes end", || processes().iter().all(|(pid, ..)| !pids.contains(pid)));
}

/// A story that says when it has begun, by asking a socket of ours, and then never ends.
fn story_that_calls(listener: &TcpListener) -> String {
    let url = format!("http://{}/", listener.local_addr().unwrap());
    format!(
        "export default {{ title: 'Calls', render: () => null }};\nexport const Waits = {{ play: () => fetch('{url}') }};"
    )
}

#[test]
fn a_dead_browser_is_replaced_and_an_idle_one_closed() {
    let (built, _turn) = (built(), turn());
    let badge = stories(&["feedback-badge--success"]);
    let server = Served::start(&mut built.binary());
    assert_eq!(started_by(server.child.id(), ""), [0u32; 0], "nothing starts before it is needed");
    server.text("run-story-tests", badge.clone());
    kill(&started_by(server.child.id(), "--headless")[..1]);
    server.text("run-story-tests", badge.clone());

    let server = Served::start(built.binary().args(["--browser-idle", "1"]));
    server.text("run-story-tests", badge.clone());
    eventually("the browser closes", || started_by(server.child.id(), "").is_empty());
    server.text("run-story-tests", badge);
}

#[test]
fn a_crashed_tab_fails_and_a_cancelled_call_frees_its_tab() {
    let (_turn, project) = (turn(), project(VERDICTS));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    project.write("src/Calls.stories.jsx", story_that_calls(&listener));
    let mut client =
        Stdio::start(project.binary().args(["--tabs", "1", "--story-timeout", "3600"]));
    let start_waiting = |id: u32| {
        let params = json!({"name": "run-story-tests", "arguments": stories(&["calls--waits"])});
        client.send(
            &json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
                .to_string(),
        );
        listener.accept().unwrap()
    };

    let _request = start_waiting(2);
    kill(&started_by(client.child.id(), "--type=renderer"));
    assert_has(&client.receive().to_string(), &["Failed: 1 failed", "Failed in crash"]);

    // That the whole browser or the dev server is killed is not the story's fault, so it begins again.
    let _request = start_waiting(3);
    kill(&started_by(client.child.id(), " dev --ci")[..1]);
    kill(&started_by(client.child.id(), "--headless")[..1]);
    let _second_try = listener.accept().unwrap();
    client.send(
        &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 3}})
            .to_string(),
    );
    client.text("run-story-tests", stories(&["render--passes"]));

    // Even when it gets no chance to clean up, the server leaves no browser or dev server behind.
    let children = started_by(client.child.id(), "");
    client.child.kill().unwrap();
    wait_until_gone(&children);
}

#[test]
fn the_projects_running_dev_server_is_used_and_another_checkouts_is_not() {
    let (_turn, running, other) = (turn(), project(INTERNAL), project(INTERNAL));
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let home = Folder::with(&[]);
    let mut dev_server = storybook(&running)
        .args(["dev", "--ci", "--quiet", "--host", "127.0.0.1", "--port", &port.to_string()])
        // So that it is found as older versions are, which do not register themselves.
        .env("HOME", home.path())
        .spawn()
        .unwrap();
    let url = format!("http://127.0.0.1:{port}/");
    let http = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    eventually("Storybook starts", || {
        http.get(format!("{url}iframe.html")).send().is_ok_and(|it| it.status().is_success())
    });

    let link = |project: &Folder| {
        Stdio::start(&mut project.binary())
            .call("preview-stories", stories(&["feedback-badge--success"]))
            .text
    };
    let links = [link(&running), link(&other)];
    let named = run(home.binary().args(["test", "badge", "--storybook-url", &url]));
    dev_server.kill().unwrap();
    dev_server.wait().unwrap();

    assert_eq!(links[0], format!("{url}?path=/story/feedback-badge--success"));
    assert!(
        links[1].starts_with("http://127.0.0.1:") && !links[1].starts_with(&url),
        "{}",
        links[1]
    );
    assert_has(&named.stdout, &["Passed: 2 passed"]);
}

#[test]
fn what_is_missing_is_named_with_the_remedy() {
    let (built, _turn) = (built(), turn());
    let fails_with = |command: &mut Command, parts: &[&str]| {
        let ran = run(command.arg("test"));
        assert_eq!(ran.code, 2, "{ran:?}");
        assert_has(&ran.stderr, parts);
    };
    fails_with(
        built.binary().args(["--browser", "no-such-browser"]),
        &["no-such-browser did not start", "--browser"],
    );

    let uninstalled = Folder::with(&[
        ("package.json", "{}"),
        (".storybook/main.js", "export default { stories: [] };"),
    ]);
    fails_with(&mut uninstalled.binary(), &["Storybook is not installed", "npm install"]);

    let closed =
        format!("http://{}/", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    fails_with(
        built.binary().args(["--storybook-url", &closed]),
        &["No Storybook answers at", "npm run storybook"],
    );

    let broken = project(INTERNAL);
    broken.write(
        ".storybook/main.ts",
        "throw new Error('main broke');\nexport default { stories: [] };",
    );
    fails_with(&mut broken.binary(), &["`storybook dev` did not start", "main broke"]);
}
