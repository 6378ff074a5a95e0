//! The readers of `design-hub` and `design-match`.

use std::{
    sync::{LazyLock, Mutex},
    time::Duration,
};

use design_hub::{Config, Hub};
use design_match::{Codebase, Design, Pins, report};
use serde_json::{Value, json};
use storybook_catalog::{
    Catalog,
    tokens::{TokenReader, Tokens},
};
use tempad_double::Extension;
use tokio::runtime::{Builder, Runtime};

use crate::{catalog::library, files};

pub(crate) fn markup(input: &str) -> bool {
    static LIBRARY: LazyLock<Catalog> = LazyLock::new(|| library("react"));
    static TOKENS: LazyLock<Tokens> = LazyLock::new(|| {
        let mut reader = TokenReader::default();
        reader.stylesheet("tokens.scss", include_str!("../../seeds/stylesheets/themes.txt"));
        reader.finish()
    });
    let json = |name| serde_json::from_str::<Value>(files::find(input, name)).unwrap_or_default();
    let Ok(design) = Design::parse(files::find(input, "")) else { return false };
    let pins = Pins::read(&json("pins")).unwrap_or_default();
    let variables = json("variables").as_object().cloned().unwrap_or_default();
    let code = Codebase { catalogs: &[&LIBRARY], tokens: &[&TOKENS], pins: &pins };
    report(&design, &variables, &code).contains("## Components")
}

/// Each line is a frame, sent while the call `$ID` is open. The socket must outlive them all.
pub(crate) fn hub_frames(input: &str) -> bool {
    const UNANSWERED: &str = "no frame was an answer";
    static CONNECTED: LazyLock<Mutex<(Runtime, Hub, Extension)>> = LazyLock::new(|| {
        // A static is never dropped, so the folder goes at once. The hub runs on without it.
        let folder = files::repository([]);
        let config = Config {
            ports: vec![0],
            ping_timeout: Duration::from_secs(3600),
            runtime_dir: folder.path().into(),
            asset_dir: folder.path().into(),
            ..Config::default()
        };
        let runtime = Builder::new_current_thread().enable_all().build().expect("a runtime");
        let hub = runtime.block_on(Hub::start(config)).expect("the hub starts");
        let port = runtime.block_on(hub.status()).expect("the hub answers").port;
        let extension = runtime.block_on(Extension::connect_active(port));
        Mutex::new((runtime, hub, extension))
    });
    let (runtime, hub, extension) = &mut *CONNECTED.lock().expect("no input has failed");
    let answer = async {
        let call = extension.next_call().await;
        for frame in input.lines() {
            extension.send_raw(frame.replace("$ID", &call.id)).await;
        }
        extension.answer(&call, json!(UNANSWERED)).await;
    };
    let (outcome, ()) =
        runtime.block_on(async { tokio::join!(hub.call("get_code", json!({})), answer) });
    !outcome.is_ok_and(|answer| answer.payload == UNANSWERED)
}
