//! With the double inside Chromium, where Origin and CORS are the browser's own.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio as Pipe},
};

use serde_json::{Value, json};

use super::{Desk, download};
use crate::support::{Mcp, Stdio};

/// Chromium in the desk's folder. It reaches nothing but 127.0.0.1.
fn chromium(desk: &Desk) -> Command {
    let mut command = Command::new("chromium");
    command
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
        .args(["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
        .arg(format!("--user-data-dir={}", desk.folder.path().join("profile").display()))
        .stderr(Pipe::null());
    command
}

struct Browser(Child);

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to stop, it also stops its own processes.
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

fn with_extension(desk: &Desk, host_permissions: Value) -> Browser {
    let manifest = json!({
        "manifest_version": 3,
        "name": "Double",
        "version": "1",
        "host_permissions": host_permissions,
        "background": { "service_worker": "worker.js", "type": "module" },
    });
    desk.folder.write("extension/manifest.json", manifest.to_string());
    desk.folder.write("extension/worker.js", include_str!("worker.js"));
    desk.folder.write("extension/port.js", format!("export const port = {};", desk.port));
    let extension = format!("--load-extension={}", desk.folder.path().join("extension").display());
    Browser(chromium(desk).args([&extension, "about:blank"]).spawn().expect("chromium is on PATH"))
}

#[test]
fn an_extension_finds_the_hub_uploads_and_answers() {
    // The permission lifts CORS. Without it the upload has to pass a preflight.
    for (permissions, response) in [(json!(["http://127.0.0.1/*"]), "basic"), (json!([]), "cors")] {
        let desk = Desk::new();
        let client = Stdio::start(&mut desk.binary());
        let _browser = with_extension(&desk, permissions);

        let code = client.call("get_code", json!({}));
        let expected = format!("<svg data-response=\"{response}\">\u{fffd}</svg>");
        assert!(code.text.contains(&expected), "{}", code.text);
        let hash = &code.result["structuredContent"]["assets"][0]["hash"];
        let found = client.call("get_assets", json!({ "hashes": [hash] })).result;
        let asset = &found["structuredContent"]["assets"][0];
        assert_eq!((&asset["width"], &asset["themeable"]), (&json!(24), &json!(true)));
        assert!(download(&asset["url"]).starts_with(b"<svg"));
    }
}

#[test]
fn a_page_gets_no_socket_and_no_asset_even_with_the_secret() {
    let desk = Desk::new();
    let client = Stdio::start(&mut desk.binary());
    let figma = desk.figma();
    let asset = figma.upload("image/png", b"abc");
    let script = format!(
        "const socket = new WebSocket('ws://127.0.0.1:{port}');
        const opened = new Promise((say) => {{ socket.onopen = () => say('open'); socket.onerror = () => say('refused'); }});
        const read = fetch({url}).then(() => 'read', () => 'unread');
        const posted = fetch('{base}/assets', {{ method: 'POST', mode: 'no-cors', body: 'x' }}).catch(() => {{}}).then(() => 'sent');
        Promise.all([opened, read, posted]).then((all) => console.log('outcome:' + all));",
        port = desk.port,
        url = asset["url"],
        base = figma.extension.asset_url,
    );
    desk.folder.write("page.html", format!("<script>{script}</script>"));
    let mut command = chromium(&desk);
    command.arg("--enable-logging=stderr").arg(desk.folder.path().join("page.html"));
    let mut browser = Browser(command.stderr(Pipe::piped()).spawn().expect("chromium is on PATH"));
    let log = BufReader::new(browser.0.stderr.take().unwrap());
    let outcome = log.lines().map_while(Result::ok).find(|line| line.contains("outcome:")).unwrap();
    assert!(outcome.contains("outcome:refused,unread,sent"), "{outcome}");

    let resources = client.request("resources/list", json!({}));
    assert_eq!(resources["result"]["resources"].as_array().unwrap().len(), 1);
}
