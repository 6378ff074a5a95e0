use std::time::Duration;

use design_hub::{CallError, ErrorCode, Hub};
use futures::future::join_all;
use serde_json::{Value, json};
use tempad_double::{Event, Extension, ORIGIN};
use tokio::join;

use crate::{Bed, NEVER};

pub(crate) async fn get_code(hub: &Hub) -> Result<Value, CallError> {
    Ok(hub.call("get_code", json!({})).await?.payload)
}

pub(crate) async fn answer_next(extension: &mut Extension, payload: Value) {
    let call = extension.next_call().await;
    extension.answer(&call, payload).await;
}

/// Makes 100 calls across `hubs`, and answers them in reverse once all have arrived.
pub(crate) async fn check_overlapping_calls(hubs: &[&Hub], extension: &mut Extension) {
    let calls = (0..100).map(|n| hubs[n % hubs.len()].call("get_code", json!({ "nodeId": n })));
    let (answers, ()) = join!(join_all(calls), async {
        let mut calls = Vec::new();
        while calls.len() < 100 {
            calls.push(extension.next_call().await);
        }
        for call in calls.iter().rev() {
            extension.answer(call, call.args["nodeId"].clone()).await;
        }
    });
    for (n, answer) in answers.into_iter().enumerate() {
        assert_eq!(answer.unwrap().payload, json!(n));
    }
}

#[tokio::test]
async fn a_hundred_overlapping_calls_each_get_their_own_result() {
    let bed = Bed::new().await;
    check_overlapping_calls(&[&bed], &mut bed.extension().await).await;
}

#[tokio::test]
async fn a_call_just_after_the_start_waits_for_the_extension() {
    let bed = Bed::with(|config| {
        config.startup_wait = NEVER;
        config.auto_activate_grace = Duration::from_millis(50);
    })
    .await;
    let (code, _extension) = join!(get_code(&bed), async {
        let mut extension = Extension::connect(bed.port, ORIGIN).await;
        answer_next(&mut extension, json!("late")).await;
        extension
    });
    assert_eq!(code, Ok(json!("late")));
}

#[tokio::test]
async fn the_wait_at_the_start_ends() {
    let bed = Bed::with(|config| config.startup_wait = Duration::from_millis(100)).await;
    assert_eq!(get_code(&bed).await.unwrap_err().code, Some(ErrorCode::NoActiveExtension));
}

#[tokio::test]
async fn the_extensions_error_keeps_its_code() {
    let bed = Bed::new().await;
    let mut extension = bed.extension().await;
    let (code, ()) = join!(get_code(&bed), async {
        let id = extension.next_call().await.id;
        let error = json!({ "code": "NODE_NOT_VISIBLE", "message": "Hidden." });
        extension.send(json!({ "type": "toolResult", "id": id, "error": error })).await;
    });
    assert_eq!(
        code,
        Err(CallError { code: Some(ErrorCode::NodeNotVisible), message: "Hidden.".into() })
    );
}

#[tokio::test]
async fn a_disconnect_fails_the_call_at_once() {
    let bed = Bed::new().await;
    let mut extension = bed.extension().await;
    let (code, _) = join!(get_code(&bed), async move { extension.next_call().await });
    assert_eq!(code.unwrap_err().code, Some(ErrorCode::ExtensionDisconnected));
    assert_eq!(get_code(&bed).await.unwrap_err().code, Some(ErrorCode::NoActiveExtension));
}

#[tokio::test]
async fn late_and_duplicate_results_reach_no_other_call() {
    let bed = Bed::with(|config| config.tool_timeout = Duration::from_secs(3)).await;
    let mut extension = bed.extension().await;
    let (code, expired) = join!(get_code(&bed), extension.next_call());
    assert_eq!(code.unwrap_err().code, Some(ErrorCode::ExtensionTimeout));

    for expected in ["second", "third"] {
        let (code, ()) = join!(get_code(&bed), async {
            let call = extension.next_call().await;
            extension.answer(&expired, json!("late")).await;
            extension.answer(&call, json!(expected)).await;
            extension.answer(&call, json!("duplicate")).await;
        });
        assert_eq!(code, Ok(json!(expected)));
    }
}

#[tokio::test]
async fn a_call_stays_with_its_socket_when_activation_moves() {
    let bed = Bed::new().await;
    let mut first = bed.extension().await;
    let (code, ()) = join!(get_code(&bed), async {
        let call = first.next_call().await;
        let mut second = Extension::connect(bed.port, ORIGIN).await;
        second.answer(&call, json!("from the wrong socket")).await;
        second.send(json!({ "type": "activate" })).await;
        assert_eq!(second.next().await, Event::State(Some(second.id.clone())));
        first.answer(&call, json!("first")).await;
    });
    assert_eq!(code, Ok(json!("first")));
}

#[tokio::test]
async fn malformed_frames_are_ignored_and_the_socket_stays() {
    let bed = Bed::new().await;
    let mut extension = bed.extension().await;
    let (code, ()) = join!(get_code(&bed), async {
        let call = extension.next_call().await;
        extension.send_raw(vec![0, 159, 146]).await;
        extension.send_raw("{not json").await;
        extension.send(json!({ "type": "toolResult", "id": call.id })).await;
        extension.send(json!({ "type": "toolResult", "id": call.id, "payload": 1, "x": 1 })).await;
        extension.answer(&call, Value::Null).await;
    });
    assert_eq!(code, Ok(Value::Null));
}

#[tokio::test]
async fn a_frame_may_fill_four_mebibytes_and_no_more() {
    let bed = Bed::new().await;
    let mut extension = bed.extension().await;
    for (excess, expected) in [(0, None), (1, Some(ErrorCode::ExtensionDisconnected))] {
        let (code, ()) = join!(get_code(&bed), async {
            let call = extension.next_call().await;
            let empty = json!({ "type": "toolResult", "id": call.id, "payload": "" }).to_string();
            let filling = "x".repeat(4 * 1024 * 1024 - empty.len() + excess);
            extension.answer(&call, filling.into()).await;
        });
        assert_eq!(code.err().and_then(|error| error.code), expected);
    }
    assert_eq!(extension.next().await, Event::Closed(Some(1009)));
}
