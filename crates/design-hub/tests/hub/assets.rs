use design_hub::ShortHash;
use serde_json::{Value, json};
use tempad_double::{Extension, ORIGIN, Response, begin, http};
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::{Bed, OTHER_ORIGIN, eventually};

pub(crate) fn url_of(extension: &Extension, bytes: &[u8]) -> String {
    format!("{}/assets/{}", extension.asset_url, ShortHash::of(bytes))
}

pub(crate) async fn download(extension: &Extension, bytes: &[u8]) -> Response {
    http("GET", &url_of(extension, bytes), &[], b"").await
}

fn json_of(response: &Response) -> Value {
    serde_json::from_slice(&response.body).unwrap()
}

/// Starts an upload, and returns once the server has admitted it and waits for the body.
async fn stall(extension: &Extension, bytes: &[u8]) -> TcpStream {
    let length = bytes.len().to_string();
    let headers = [("Content-Length", &*length), ("Expect", "100-continue")];
    let mut stream = begin("POST", &url_of(extension, bytes), &headers).await.unwrap();
    let mut go_ahead = [0; 25];
    tokio::io::AsyncReadExt::read_exact(&mut stream, &mut go_ahead).await.unwrap();
    assert_eq!(&go_ahead, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream
}

#[tokio::test]
async fn an_upload_comes_back_as_an_inert_download() {
    let bed = Bed::new().await;
    let extension = bed.extension().await;
    let url = url_of(&extension, b"abc");
    let headers = [("Content-Type", "Image/SVG+XML; charset=utf-8"), ("X-Asset-Width", "24")];
    let created = http("POST", &url, &headers, b"abc").await;
    assert_eq!((created.status, &json_of(&created)["hash"]), (201, &json!("ba7816bf")));

    let mut got = http("GET", &format!("{url}.anything"), &[], b"").await;
    assert_eq!((got.status, &got.body[..]), (200, &b"abc"[..]));
    got.headers.retain(|name, _| name != "date" && name != "connection");
    let expected = json!({
        "cache-control": "private, max-age=31536000, immutable",
        "content-disposition": "attachment; filename=\"ba7816bf.svg\"",
        "content-length": "3",
        "content-security-policy": "default-src 'none'; sandbox",
        "content-type": "image/svg+xml",
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
    });
    assert_eq!(json!(got.headers), expected);

    let headers =
        [("Content-Type", "image/jpeg"), ("X-Asset-Height", "9"), ("X-Asset-Themeable", "true")];
    assert_eq!(http("POST", &url, &headers, b"abc").await.status, 200);
    let merged = json!([{
        "hash": "ba7816bf", "url": format!("{url}.jpg"), "mimeType": "image/jpeg", "size": 3,
        "width": 24, "height": 9, "themeable": true,
    }]);
    assert_eq!(json!(bed.recent_assets(9).await.unwrap()), merged);
    assert_eq!(bed.files(), ["ba7816bf.jpg"]);
}

#[tokio::test]
async fn the_server_names_an_upload_that_has_no_hash() {
    let bed = Bed::new().await;
    let base = format!("{}/assets", bed.extension().await.asset_url);
    let created = http("POST", &base, &[], b"abc").await;
    assert_eq!((created.status, &json_of(&created)["id"]), (201, &json!("ba7816bf")));
    let got = http("GET", &format!("{base}/ba7816bf"), &[], b"").await;
    assert_eq!(got.headers["content-type"], "application/octet-stream");
}

#[tokio::test]
async fn requests_are_judged_by_path_then_origin_then_method() {
    let bed = Bed::new().await;
    let extension = bed.extension().await;
    extension.upload("image/png", b"abc").await.unwrap();
    let base = &extension.asset_url;
    let (root, secret) = base.rsplit_once('/').unwrap();
    assert_eq!(secret.len(), 43);
    let good = url_of(&extension, b"abc");
    for (method, url, header, status) in [
        ("GET", format!("{root}/assets/ba7816bf"), None, 404),
        ("POST", format!("{root}/assets"), None, 404),
        ("GET", format!("{base}x/assets/ba7816bf"), Some(("Origin", OTHER_ORIGIN)), 404),
        ("GET", format!("{good}/more"), None, 404),
        ("GET", format!("{base}/assets/../assets.json"), None, 404),
        ("GET", format!("{base}/assets/assets.json"), None, 404),
        ("GET", good.clone(), Some(("Origin", OTHER_ORIGIN)), 403),
        ("POST", good.clone(), Some(("Origin", "https://www.figma.com")), 403),
        ("OPTIONS", good.clone(), Some(("Origin", "null")), 403),
        ("GET", good.clone(), Some(("Host", "rebound.test")), 403),
        ("PUT", format!("{base}/assets/nonsense"), None, 404),
        ("PUT", good.clone(), None, 405),
        ("GET", format!("{base}/assets/00000000"), None, 404),
        ("POST", good.clone(), None, 400),
    ] {
        let response = http(method, &url, header.as_slice(), b"").await;
        assert_eq!(response.status, status, "{method} {url} {header:?}");
        assert!(json_of(&response)["error"].is_string());
        assert!(!response.headers.contains_key("access-control-allow-origin"));
    }
    assert_eq!(http("HEAD", &good, &[], b"").await.status, 405);

    let preflight = http("OPTIONS", &format!("{base}/assets/x"), &[("Origin", ORIGIN)], b"").await;
    assert_eq!(preflight.status, 204);
    assert_eq!(preflight.headers["access-control-allow-origin"], ORIGIN);
    assert_eq!(preflight.headers["vary"], "Origin");
    assert_eq!(preflight.headers["access-control-allow-methods"], "GET, POST, OPTIONS");
}

#[tokio::test]
async fn an_extension_that_is_not_active_may_not_upload() {
    let bed = Bed::new().await;
    let extension = Extension::connect(bed.port, ORIGIN).await;
    assert_eq!(extension.upload("image/png", b"abc").await, Err(403));
}

#[tokio::test]
async fn an_upload_may_fill_eight_mebibytes_and_no_more() {
    let bed = Bed::new().await;
    let extension = bed.extension().await;
    let bytes: Vec<u8> = (0..=8 * 1024 * 1024_u32).map(|n| (n % 251) as u8).collect();
    assert_eq!(extension.upload("image/png", &bytes).await, Err(413));
    extension.upload("image/png", &bytes[1..]).await.unwrap();
    assert!(download(&extension, &bytes[1..]).await.body == bytes[1..]);
}

#[tokio::test]
async fn a_streamed_upload_is_held_to_the_limit() {
    let bed = Bed::with(|config| config.max_asset_bytes = 3).await;
    let extension = bed.extension().await;
    for (body, status) in [("abcd", 413), ("abc", 201)] {
        let url = url_of(&extension, body.as_bytes());
        let mut stream = begin("POST", &url, &[("Transfer-Encoding", "chunked")]).await.unwrap();
        let chunks = format!("{}\r\n{body}\r\n0\r\n\r\n", body.len());
        stream.write_all(chunks.as_bytes()).await.unwrap();
        assert_eq!(Response::read(stream).await.unwrap().status, status);
    }
}

#[tokio::test]
async fn a_cut_off_upload_stores_nothing_and_evicts_nothing() {
    let bed = Bed::with(|config| (config.max_store_bytes, config.max_uploads) = (8, 1)).await;
    let extension = bed.extension().await;
    extension.upload("image/png", b"abc").await.unwrap();

    let mut stream = stall(&extension, b"12345678").await;
    stream.write_all(b"1234").await.unwrap();
    stream.shutdown().await.unwrap();
    assert_eq!(Response::read(stream).await.unwrap().status, 400);
    assert_eq!(bed.files(), ["ba7816bf.png"]);
    assert!(extension.upload("image/png", b"12345678").await.is_ok(), "its slot is free again");
}

#[tokio::test]
async fn running_uploads_hold_a_slot_and_their_length() {
    let bed = Bed::with(|config| (config.max_store_bytes, config.max_uploads) = (10, 2)).await;
    let extension = bed.extension().await;
    extension.upload("image/png", b"abc").await.unwrap();

    let _first = stall(&extension, b"123456").await;
    assert_eq!(extension.upload("image/png", b"12345").await, Err(507));
    let second = stall(&extension, b"1").await;
    assert_eq!(extension.upload("image/png", b"2").await, Err(429));
    assert!(extension.upload("image/png", b"abc").await.is_ok(), "a repeat needs no slot");
    drop(second);
    eventually(async || extension.upload("image/png", b"2").await.is_ok()).await;
}

#[tokio::test]
async fn connections_and_headers_are_limited() {
    let bed = Bed::with(|config| config.max_uploads = 200).await;
    let extension = bed.extension().await;
    let mut stalled = Vec::new();
    while stalled.len() < 128 {
        stalled.push(stall(&extension, b"abc").await);
    }
    assert_eq!(download(&extension, b"abc").await.status, 429);
    drop(stalled);

    let names: Vec<_> = (0..32).map(|n| format!("X-{n}")).collect();
    let headers: Vec<_> = names.iter().map(|name| (name.as_str(), "1")).collect();
    assert_eq!(http("GET", &url_of(&extension, b"abc"), &headers, b"").await.status, 431);
}
