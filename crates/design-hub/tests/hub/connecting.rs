use std::{net::TcpListener, time::Duration};

use design_hub::{Config, ErrorCode, Hub, StartError};
use serde_json::json;
use tempad_double::{Event, Extension, ORIGIN, http};

use crate::{Bed, OTHER_ORIGIN, config_in, eventually};

fn occupy() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[tokio::test]
async fn the_first_free_port_answers_the_probe() {
    let (_other, taken) = occupy();
    let bed = Bed::with(|config| config.ports = vec![taken, 0]).await;
    assert_ne!(bed.port, taken);
    assert_eq!(http("GET", &format!("http://127.0.0.1:{}/", bed.port), &[], b"").await.status, 426);

    let error = bed.call("get_code", json!({})).await.unwrap_err();
    assert_eq!(error.code, Some(ErrorCode::NoActiveExtension));
    assert!(error.message.contains(&format!("holds port {taken}")), "{error}");
}

#[tokio::test]
async fn with_every_port_taken_it_does_not_start() {
    let ((_other, taken), dir) = (occupy(), tempfile::tempdir().unwrap());
    let started = Hub::start(Config { ports: vec![taken], ..config_in(&dir) }).await;
    assert!(matches!(started, Err(StartError::PortsTaken(ports)) if ports == [taken]));
}

#[tokio::test]
async fn only_an_extension_at_the_root_gets_a_socket() {
    let bed = Bed::new().await;
    let too_long = format!("{ORIGIN}a");
    for (path, origin) in [
        ("/", None),
        ("/", Some("https://www.figma.com")),
        ("/", Some("null")),
        ("/", Some("chrome-extension://zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz")),
        ("/", Some(&too_long)),
        ("/ws", Some(ORIGIN)),
        ("/?token=1", Some(ORIGIN)),
    ] {
        let refused = Extension::open(bed.port, path, origin).await.err();
        assert_eq!(refused, Some(Some(401)), "{path} from {origin:?}");
    }
    let headers = [("Upgrade", "websocket"), ("Origin", ORIGIN), ("Host", "rebound.test")];
    let url = format!("http://127.0.0.1:{}/", bed.port);
    assert_eq!(http("GET", &url, &headers, b"").await.status, 401);
    assert!(Extension::open(bed.port, "/", Some(&ORIGIN.to_uppercase())).await.is_ok());
}

#[tokio::test]
async fn the_allow_list_and_the_socket_limit_hold() {
    let bed = Bed::with(|config| {
        config.allowed_origins = vec![ORIGIN.into()];
        config.max_extensions = 1;
    })
    .await;
    assert_eq!(Extension::open(bed.port, "/", Some(OTHER_ORIGIN)).await.err(), Some(Some(401)));
    let first = Extension::connect(bed.port, ORIGIN).await;
    assert_eq!(Extension::open(bed.port, "/", Some(ORIGIN)).await.err(), Some(Some(401)));
    drop(first);
    eventually(async || Extension::open(bed.port, "/", Some(ORIGIN)).await.is_ok()).await;
}

#[tokio::test]
async fn a_lone_extension_is_activated_and_two_are_not() {
    let bed = Bed::with(|config| config.auto_activate_grace = Duration::from_millis(20)).await;
    let mut first = Extension::connect(bed.port, ORIGIN).await;
    assert_eq!(first.active_id, None);
    assert_eq!(first.next().await, Event::State(Some(first.id.clone())));

    let mut second = Extension::connect(bed.port, ORIGIN).await;
    let third = Extension::connect(bed.port, ORIGIN).await;
    assert_eq!(third.active_id.as_ref(), Some(&first.id));
    drop(first);
    while second.next().await != Event::State(None) {}
    tokio::time::sleep(Duration::from_millis(200)).await;
    let error = bed.call("get_code", json!({})).await.unwrap_err();
    assert_eq!(error.message, "2 TemPad Dev extensions are connected and none is active.");

    drop(third);
    assert_eq!(second.next().await, Event::State(None));
    assert_eq!(second.next().await, Event::State(Some(second.id.clone())));
}

#[tokio::test]
async fn only_the_same_extension_may_take_over() {
    let bed = Bed::new().await;
    let first = bed.extension().await;
    let mut stranger = Extension::connect(bed.port, OTHER_ORIGIN).await;
    stranger.send(json!({ "type": "activate" })).await;
    // Frames are handled in order, so once this one has closed the socket the first was refused.
    stranger.send_raw("x".repeat(4 * 1024 * 1024 + 1)).await;
    assert_eq!(stranger.next().await, Event::Closed(Some(1009)));

    let mut second = Extension::connect(bed.port, ORIGIN).await;
    assert_eq!(second.active_id, Some(first.id.clone()));
    second.send(json!({ "type": "activate" })).await;
    assert_eq!(second.next().await, Event::State(Some(second.id.clone())));
}

#[tokio::test]
async fn a_socket_that_stops_pinging_is_dropped() {
    let bed = Bed::with(|config| config.ping_timeout = Duration::from_secs(3)).await;
    let mut silent = bed.extension().await;
    let mut pinging = Extension::connect(bed.port, ORIGIN).await;
    // Time enough for both to be dropped, were pings not counted.
    for _ in 0..40 {
        pinging.send(json!({ "type": "ping" })).await;
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(pinging.next().await, Event::State(None), "pings get no answer");
    assert_eq!(bed.status().await.unwrap().extensions, 1);
    assert!(matches!(silent.next().await, Event::State(_)));
    assert_eq!(silent.next().await, Event::Closed(Some(1008)));
}
