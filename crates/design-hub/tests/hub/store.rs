use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use design_hub::ShortHash;
use serde_json::{Value, json};
use tokio::join;

use crate::{Bed, assets::download, eventually};

/// Their SHA-256 digests start with the same eight digits.
const TWINS: [&[u8]; 2] = [br#"<svg id="87323"/>"#, br#"<svg id="128983"/>"#];

#[tokio::test]
async fn a_short_hash_never_serves_other_bytes() {
    assert_eq!(ShortHash::of(TWINS[0]), ShortHash::of(TWINS[1]));
    let bed = Bed::with(|config| config.max_store_bytes = 20).await;
    let extension = bed.extension().await;
    extension.upload("image/svg+xml", TWINS[0]).await.unwrap();
    assert_eq!(extension.upload("image/png", TWINS[1]).await, Err(409));
    let got = download(&extension, TWINS[0]).await;
    assert_eq!((&got.body[..], &*got.headers["content-type"]), (TWINS[0], "image/svg+xml"));

    // The hash stays taken after an eviction and a restart.
    extension.upload("image/png", &[0; 20]).await.unwrap();
    let bed = bed.restart(|_| {}).await;
    let extension = bed.extension().await;
    assert_eq!(extension.upload("image/svg+xml", TWINS[1]).await, Err(409));
    assert_eq!(download(&extension, TWINS[0]).await.status, 404);
    assert!(extension.upload("image/svg+xml", TWINS[0]).await.is_ok());
}

#[tokio::test]
async fn a_full_store_evicts_the_least_recently_used() {
    let bed = Bed::with(|config| config.max_store_bytes = 9).await;
    let extension = bed.extension().await;
    for bytes in [b"one", b"two", b"six"] {
        extension.upload("image/png", bytes).await.unwrap();
    }
    download(&extension, b"one").await;
    extension.upload("image/png", b"ten").await.unwrap();
    assert_eq!(extension.upload("image/png", &[0; 10]).await, Err(507));
    for (bytes, status) in [(b"one", 200), (b"two", 404), (b"six", 200), (b"ten", 200)] {
        assert_eq!(download(&extension, bytes).await.status, status);
    }
    assert_eq!(bed.files().len(), 3);
}

#[tokio::test]
async fn a_calls_uploads_do_not_evict_each_other() {
    let bed = Bed::with(|config| config.max_store_bytes = 6).await;
    let mut extension = bed.extension().await;
    let old = extension.upload("image/png", b"old").await.unwrap();
    // Uses are dated to the millisecond.
    tokio::time::sleep(Duration::from_millis(5)).await;
    let (answer, ()) = join!(bed.call("get_code", json!({})), async {
        let call = extension.next_call().await;
        let one = extension.upload("image/png", b"one").await.unwrap();
        let two = extension.upload("image/png", b"two").await.unwrap();
        assert_eq!(extension.upload("image/png", b"six").await, Err(507));
        extension.answer(&call, json!({ "assets": [old, one, two] })).await;
    });
    assert_eq!(answer.unwrap().missing_assets, [ShortHash::of(b"old")]);
}

#[tokio::test]
async fn unused_assets_expire() {
    let bed = Bed::with(|config| config.asset_ttl = Some(Duration::from_millis(50))).await;
    let extension = bed.extension().await;
    extension.upload("image/png", b"abc").await.unwrap();
    eventually(async || bed.files().is_empty()).await;
    assert_eq!(download(&extension, b"abc").await.status, 404);
}

#[tokio::test]
async fn assets_survive_a_restart_under_a_new_secret() {
    let bed = Bed::new().await;
    let before = bed.extension().await;
    before.upload("image/png", b"abc").await.unwrap();
    let bed = bed.restart(|_| {}).await;
    let after = bed.extension().await;
    assert_ne!(before.asset_url.rsplit('/').next(), after.asset_url.rsplit('/').next());
    let (asset, bytes) = bed.read_asset(ShortHash::of(b"abc")).await.unwrap().unwrap();
    assert_eq!((&*asset.mime_type, &bytes[..]), ("image/png", &b"abc"[..]));
}

#[tokio::test]
async fn a_start_repairs_the_directory_and_spares_what_is_not_ours() {
    let bed = Bed::new().await;
    let extension = bed.extension().await;
    extension.upload("image/png", b"abc").await.unwrap();
    let bed = bed
        .restart(|config| {
            let dir = &config.asset_dir;
            fs::write(dir.join("assets.json"), "[{").unwrap();
            fs::write(dir.join("00000000.png"), "not these bytes").unwrap();
            fs::write(dir.join("11111111.png.tmp.new"), "").unwrap();
            for name in ["22222222.png.tmp.old", "notes.tmp.txt"] {
                let long_ago = SystemTime::now() - Duration::from_secs(7200);
                File::create(dir.join(name)).unwrap().set_modified(long_ago).unwrap();
            }
        })
        .await;
    assert_eq!(
        bed.files(),
        ["00000000.png", "11111111.png.tmp.new", "ba7816bf.png", "notes.tmp.txt"]
    );
    let adopted = bed.recent_assets(9).await.unwrap();
    let adopted: Vec<_> = adopted.iter().map(|asset| (asset.hash, &*asset.mime_type)).collect();
    assert_eq!(adopted, [(ShortHash::of(b"abc"), "application/octet-stream")]);
}

#[tokio::test]
async fn tempads_own_index_is_read_but_its_paths_are_not_followed() {
    let bed = Bed::new().await;
    let outside = bed.dir.path().join("outside");
    fs::write(&outside, "out").unwrap();
    let entry = |bytes: &[u8], last_access: u64| -> Value {
        json!({
            "hash": ShortHash::of(bytes), "filePath": outside, "mimeType": "image/gif", "size": 3,
            "uploadedAt": 1, "lastAccess": last_access,
        })
    };
    let index = json!([entry(b"abc", 1 << 50), entry(b"old", 1), entry(b"out", 1)]);
    let bed = bed
        .restart(|config| {
            fs::write(config.asset_dir.join("assets.json"), index.to_string()).unwrap();
            for bytes in [b"abc", b"old"] {
                let name = format!("{}.gif", ShortHash::of(bytes));
                fs::write(config.asset_dir.join(name), bytes).unwrap();
            }
        })
        .await;
    let (asset, bytes) = bed.read_asset(ShortHash::of(b"abc")).await.unwrap().unwrap();
    assert_eq!((&*asset.mime_type, &bytes[..]), ("image/gif", &b"abc"[..]));
    assert_eq!(bed.files(), ["ba7816bf.gif"]);
    assert!(outside.exists());
}

#[tokio::test]
async fn a_deleted_directory_costs_only_what_was_in_it() {
    let bed = Bed::new().await;
    let extension = bed.extension().await;
    extension.upload("image/png", b"abc").await.unwrap();
    fs::remove_dir_all(&bed.config.asset_dir).unwrap();
    assert_eq!(download(&extension, b"abc").await.status, 404);
    extension.upload("image/png", b"abc").await.unwrap();
    assert_eq!(download(&extension, b"abc").await.body, b"abc");
}
