use std::{fs, thread};

use serde_json::{Value, json};

use super::{Desk, download};
use crate::support::{Mcp, Stdio};

/// Takes the client whose process holds the hub.
fn take_holder(desk: &Desk, clients: &mut Vec<Stdio>) -> Stdio {
    let address = fs::read(desk.folder.path().join("run/storybook-mcp.json")).unwrap();
    let holder = &serde_json::from_slice::<Value>(&address).unwrap()["holder"];
    clients.remove(clients.iter().position(|client| *holder == client.child.id()).unwrap())
}

#[test]
fn clients_share_one_hub_and_carry_on_when_its_holder_goes() {
    let desk = Desk::new();
    // There is one port, so a second hub could not start.
    let mut clients: Vec<Stdio> = thread::scope(|scope| {
        let starts = [(); 4].map(|()| scope.spawn(|| Stdio::start(&mut desk.binary())));
        starts.map(|start| start.join().unwrap()).into()
    });
    let mut figma = desk.figma();
    let asset = figma.upload("image/png", b"abc");
    for client in &clients {
        assert_eq!(figma.answer(client, "get_code", json!({}), json!("first")).text, "first");
    }

    // Killed, with another client's call under way.
    let mut holder = take_holder(&desk, &mut clients);
    let mut figma = thread::scope(|scope| {
        let text = scope.spawn(|| clients[0].text("get_code", json!({})));
        figma.next_call();
        holder.child.kill().unwrap();
        holder.child.wait().unwrap();
        let mut figma = desk.figma();
        let call = figma.next_call();
        figma.runtime.block_on(figma.extension.answer(&call, json!("second")));
        assert_eq!(text.join().unwrap(), "second");
        figma
    });
    for client in &clients {
        assert_eq!(figma.answer(client, "get_code", json!({}), json!("again")).text, "again");
    }

    // Its client leaves, and nobody makes a call that would prompt a takeover.
    drop(take_holder(&desk, &mut clients));
    let mut figma = desk.figma();
    for client in &clients {
        assert_eq!(figma.answer(client, "get_code", json!({}), json!("third")).text, "third");
        let read = client.request("resources/read", json!({ "uri": "asset://ba7816bf" }));
        assert_eq!(read["result"]["contents"][0]["mimeType"], "image/png");
    }
    assert_eq!(download(&asset["url"]), b"abc");
}

#[test]
fn a_hundred_calls_overlap_on_one_pipe() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let mut figma = desk.figma();
    for id in 0..100 {
        let params = json!({ "name": "get_code", "arguments": { "nodeId": id.to_string() } });
        let request =
            json!({ "jsonrpc": "2.0", "id": 100 + id, "method": "tools/call", "params": params });
        client.send(&request.to_string());
    }
    let calls: Vec<_> = (0..100).map(|_| figma.next_call()).collect();
    for call in calls.iter().rev() {
        figma.runtime.block_on(figma.extension.answer(call, call.args["nodeId"].clone()));
    }
    for _ in 0..100 {
        let response = client.receive();
        let node = response["id"].as_u64().unwrap() - 100;
        assert_eq!(response["result"]["content"][0]["text"], node.to_string());
    }
}
