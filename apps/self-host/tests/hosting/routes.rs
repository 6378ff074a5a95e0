use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Command,
};

use serde_json::json;

use crate::{
    files, host, listing, publish,
    support::{Mcp, S3, Served, binary, eventually, run},
};

const PING: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;

fn status(server: &Served, path: &str) -> u16 {
    let request = server.http.post(server.at(path)).header("content-type", "application/json");
    request.body(PING).send().unwrap().status().as_u16()
}

fn probe(server: &Served, path: &str) -> u16 {
    server.http.get(server.at(path)).send().unwrap().status().as_u16()
}

fn list(server: &mut Served, path: &str) -> String {
    server.url = server.at(path);
    server.text("list-all-documentation", json!({}))
}

/// A ping to this exact path, with its body still to come.
fn begin_request(server: &Served, path: &str) -> TcpStream {
    let address = server.url.split('/').nth(2).unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    let headers = format!(
        "Host: {address}\r\nContent-Type: application/json\r\nContent-Length: {}\r\nConnection: close",
        PING.len()
    );
    write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    stream
}

fn status_of(mut stream: TcpStream) -> String {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

#[test]
fn one_bucket_serves_many_storybooks_under_a_bounded_cache() {
    let mut s3 = S3::start();
    for (folder, release) in [
        ("books", "root"),
        ("books/main", "main"),
        ("books/feature/größe", "branch"),
        ("books/old", "old"),
        ("secrets", "secret"),
    ] {
        publish(&s3, folder, release);
    }
    let mut server = Served::spawn(host(&s3).arg("--cached-storybooks=2"));
    assert_eq!(probe(&server, "/readyz"), 200);
    for (path, release) in [
        ("/mcp", "root"),
        ("/old/mcp", "old"),
        ("/feature/größe/mcp", "branch"),
        ("/feature%2Fgröße/mcp/", "branch"),
        ("/main/mcp", "main"),
    ] {
        assert_eq!(list(&mut server, path), listing(release), "{path}");
    }
    for path in [
        "/",
        "/main",
        "/typo/mcp",
        "/other-typo/mcp",
        "/third-typo/mcp",
        "/../secrets/mcp",
        "/%2e%2e%2fsecrets/mcp",
        "//main/mcp",
        "/a%00/mcp",
    ] {
        assert_eq!(status_of(begin_request(&server, path)), "404", "{path}");
    }

    s3.down_during(|| {
        // The two that were used last are still there, whatever was mistyped since.
        for (path, release) in
            [("/mcp", "root"), ("/main/mcp", "main"), ("/feature/größe/mcp", "branch")]
        {
            assert!(list(&mut server, path).starts_with(&listing(release)), "{path}");
        }
        assert_eq!(status(&server, "/old/mcp"), 503);
        assert_eq!(probe(&server, "/readyz"), 200);
    });
    eventually("the store is back", || status(&server, "/old/mcp") == 200);
    s3.remove("books/old");
    eventually("a deleted branch is gone", || status(&server, "/old/mcp") == 404);
}

#[test]
fn the_cache_is_bounded_by_bytes_too() {
    let mut s3 = S3::start();
    for name in ["first", "second", "third"] {
        let (path, json) = &files(name)[2];
        s3.put(&format!("books/{name}/{path}"), &format!("{json}{}", " ".repeat(400_000)));
    }
    let server = Served::spawn(host(&s3).arg("--cached-mib=1"));
    let statuses = || ["/first/mcp", "/second/mcp", "/third/mcp"].map(|path| status(&server, path));
    assert_eq!(statuses(), [200; 3]);
    assert_eq!(s3.down_during(statuses), [503, 200, 200]);
}

#[test]
fn half_an_update_is_never_served() {
    let s3 = S3::start();
    let upload = |files: &[(&str, String)]| {
        files.iter().for_each(|(path, json)| s3.put(&format!("books/{path}"), json))
    };
    // A new replica has no cache to hide behind.
    let replica = || Served::spawn(&mut host(&s3));
    let (first, second) = (files("first"), files("second"));
    upload(&first[..2]);
    assert_eq!(status(&replica(), "/mcp"), 404);
    upload(&first[2..]);
    upload(&second[..2]);
    assert_eq!(list(&mut replica(), "/mcp"), listing("first"));
    upload(&files("third")[2..]);
    assert_eq!(list(&mut replica(), "/mcp"), listing("third"));
}

#[test]
fn only_callers_with_the_token_learn_anything() {
    let s3 = S3::start();
    publish(&s3, "books/main", "main");
    let mut server = Served::spawn(
        host(&s3)
            .env("STORYBOOK_MCP_TOKEN", "secret")
            .env("STORYBOOK_MCP_ALLOWED_HOSTS", "design.test, other.test"),
    );
    assert_eq!([status(&server, "/main/mcp"), status(&server, "/typo/mcp")], [401, 401]);
    assert_eq!([probe(&server, "/healthz"), probe(&server, "/readyz")], [200, 200]);

    server.headers =
        vec![("authorization", "Bearer secret".to_owned()), ("host", "other.test".to_owned())];
    assert_eq!(list(&mut server, "/main/mcp"), listing("main"));
    assert!(!server.tool_names().contains(&"run-story-tests".to_owned()));
    server.headers.pop();
    for (name, value) in [("host", "evil.test"), ("origin", "https://evil.test")] {
        assert_eq!(
            server.post().header(name, value).json(&json!({})).send().unwrap().status(),
            403
        );
    }

    for (name, value) in
        [("AWS_SECRET_ACCESS_KEY", "wrong"), ("STORYBOOK_MCP_SOURCE", "s3://no-such-bucket")]
    {
        let misconfigured = Served::spawn(host(&s3).env(name, value));
        assert_eq!(
            [probe(&misconfigured, "/healthz"), probe(&misconfigured, "/readyz")],
            [200, 503],
            "{name}"
        );
    }
}

#[test]
fn another_address_needs_a_token_or_to_be_public() {
    let ran = run(binary()
        .args(["--source=s3://design", "--host=0.0.0.0"])
        .env("STORYBOOK_MCP_PUBLIC", "false")
        .env("STORYBOOK_MCP_TOKEN", " "));
    assert_eq!(ran.code, 1);
    assert!(ran.stderr.contains("Set STORYBOOK_MCP_TOKEN"), "{}", ran.stderr);
}

#[test]
fn requests_are_limited_and_finished_before_stopping() {
    let s3 = S3::start();
    publish(&s3, "books", "root");
    let impatient = Served::spawn(host(&s3).arg("--timeout-seconds=1"));
    assert_eq!(status_of(begin_request(&impatient, "/mcp")), "504");

    let mut server = Served::spawn(host(&s3).args([
        "--max-requests=1",
        "--timeout-seconds=300",
        "--drain-seconds=5",
    ]));
    assert_eq!(status(&server, "/mcp"), 200);
    // The first of these to arrive holds the only place, which a probe for the limit could also take.
    let mut waiting = Vec::new();
    eventually("the limit is reached", || {
        waiting.push(begin_request(&server, "/mcp"));
        status(&server, "/mcp") == 503
    });
    assert_eq!(probe(&server, "/readyz"), 200);

    run(Command::new("kill").arg(server.child.id().to_string()));
    eventually("the load balancer is told", || probe(&server, "/readyz") == 503);
    eventually("the port is closed", || server.http.get(server.at("/healthz")).send().is_err());
    let finish = |mut stream: TcpStream| {
        // One that was refused is closed already.
        let _ = stream.write_all(PING.as_bytes());
        status_of(stream)
    };
    assert_eq!(waiting.into_iter().map(finish).filter(|status| status == "200").count(), 1);
    assert!(server.child.wait().unwrap().success());
}
