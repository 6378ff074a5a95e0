use design_hub::{Config, Hub, ShortHash};
use futures::future::try_join_all;
use serde_json::{Value, json};
use tempad_double::{Extension, http};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    join,
    net::TcpStream,
};

use crate::{
    Bed, NEVER,
    assets::url_of,
    calls::{answer_next, check_overlapping_calls, get_code},
    config_in,
};

#[tokio::test(flavor = "multi_thread")]
async fn several_that_start_at_once_make_one_hub() {
    let dir = tempfile::tempdir().unwrap();
    let starts = (0..4).map(|_| tokio::spawn(Hub::start(config_in(&dir))));
    let hubs: Vec<Hub> =
        try_join_all(starts).await.unwrap().into_iter().map(Result::unwrap).collect();
    let mut extension = Extension::connect_active(hubs[0].status().await.unwrap().port).await;
    check_overlapping_calls(&Vec::from_iter(&hubs), &mut extension).await;

    extension.upload("image/png", b"abc").await.unwrap();
    for hub in &hubs {
        assert_eq!(hub.read_asset(ShortHash::of(b"abc")).await.unwrap().unwrap().1, b"abc");
    }
}

#[tokio::test]
async fn a_call_and_its_asset_urls_outlive_the_holder() {
    let Bed { hub: holder, port, config, dir: _dir } = Bed::new().await;
    let heir = Hub::start(Config { startup_wait: NEVER, ..config }).await.unwrap();
    let mut extension = Extension::connect_active(port).await;
    extension.upload("image/png", b"abc").await.unwrap();
    let old_url = url_of(&extension, b"abc");

    let (code, reconnected) = join!(get_code(&heir), async {
        extension.next_call().await;
        drop(holder);
        let mut extension = Extension::connect_active(heir.status().await.unwrap().port).await;
        answer_next(&mut extension, json!("again")).await;
        extension
    });
    assert_eq!(code, Ok(json!("again")));
    assert_ne!(reconnected.asset_url, extension.asset_url);
    assert_eq!(http("GET", &old_url, &[], b"").await.body, b"abc");
    assert_eq!(http("POST", &old_url, &[], b"abc").await.status, 404);
}

#[tokio::test]
async fn the_relay_answers_nobody_without_the_key() {
    let bed = Bed::new().await;
    let path = bed.config.runtime_dir.join("storybook-mcp.json");
    #[cfg(unix)]
    for (path, mode) in [(&path, 0o600), (&bed.config.runtime_dir, 0o700)] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(path.metadata().unwrap().mode() & 0o777, mode);
    }
    let address: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let port = address["port"].as_u64().unwrap() as u16;
    for (key, answered) in [("guess", false), (address["key"].as_str().unwrap(), true)] {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
        stream.write_all(format!("{key}\n\"Status\"\n").as_bytes()).await.unwrap();
        assert_eq!(stream.read_u8().await.is_ok(), answered);
    }
}

#[tokio::test]
async fn a_reply_too_deep_to_relay_fails_once() {
    let bed = Bed::new().await;
    let other = Hub::start(bed.config.clone()).await.unwrap();
    let mut extension = bed.extension().await;
    let deep = (0..126).fold(json!(0), |inner, _| json!([inner]));
    let (code, ()) = join!(get_code(&other), answer_next(&mut extension, deep));
    assert!(code.unwrap_err().message.contains("cannot be read: recursion limit"));
}
