use serde_json::{Value, json};
use widget_core::{
    HostError,
    bridge::{Bridge, Event::*, MAX_MESSAGE_BYTES, MAX_MESSAGE_DEPTH},
};

use crate::{TIMEOUT, View, nested};

fn hello() -> Value {
    json!({ "id": 0, "method": "ui/initialize", "params": { "app": 1 } })
}

fn initialized() -> Value {
    json!({ "method": "ui/notifications/initialized", "params": {} })
}

fn call(id: u32) -> Value {
    json!({ "id": id, "method": "m", "params": {} })
}

fn cancelled(id: u32) -> Value {
    json!({ "method": "notifications/cancelled", "params": { "requestId": id } })
}

#[test]
fn calls_wait_for_the_handshake() {
    let mut view = View::new();
    let (first, withdrawn, last) = (view.call(), view.call(), view.call());
    view.bridge.cancel(withdrawn);
    view.check(&[hello()], &[]);
    view.hear(json!({ "id": 0, "result": { "a": 1 } }));
    view.check(&[initialized(), call(first), call(last)], &[Connected(json!({ "a": 1 }))]);
}

#[test]
fn a_handshake_that_the_loader_opened_is_not_opened_again() {
    View { bridge: Bridge::new(json!({}), true, 0.0), now: 0.0 }.check(&[], &[]);
}

#[test]
fn a_handshake_that_the_loader_confirmed_is_not_confirmed_again() {
    let mut view = View { bridge: Bridge::new(json!({}), true, 0.0), now: 0.0 };
    view.bridge.skip_confirmation();
    let held = view.call();
    view.hear(json!({ "id": 0, "result": {} }));
    view.check(&[call(held)], &[Connected(json!({}))]);
}

#[test]
fn a_lost_handshake_is_repeated_and_confirmed_once() {
    let mut view = View::new();
    view.wait(300.0);
    view.check(&[hello(), hello()], &[]);
    view.hear(json!({ "id": 0, "result": {} }));
    view.hear(json!({ "id": 0, "result": {} }));
    view.hear(json!({ "id": 0, "error": { "code": -32600, "message": "again?" } }));
    view.wait(60_000.0);
    view.check(&[initialized()], &[Connected(json!({}))]);
}

#[test]
fn a_silent_host_is_given_up_on_and_may_still_answer() {
    let mut view = View::new();
    view.wait(9500.0);
    let held = view.call();
    view.wait(500.0);
    let events =
        [Silent, ConnectFailed(HostError::TimedOut), Settled(held, Err(HostError::Closed))];
    view.check(&vec![hello(); 7], &events);
    view.hear(json!({ "id": 0, "result": {} }));
    view.check(&[initialized()], &[Connected(json!({}))]);
}

#[test]
fn a_tab_that_slept_does_not_give_up_on_waking() {
    let mut view = View::new();
    view.bridge.handle_timeout(3_600_000.0);
    view.check(&[hello(), hello()], &[]);
    assert!(view.bridge.poll_timeout() > Some(3_600_000.0));
}

#[test]
fn a_refused_handshake_fails_every_call() {
    let mut view = View::new();
    view.hear(json!({ "id": 0, "error": { "code": -32602, "message": "bad" } }));
    let id = view.call();
    let refused = HostError::Refused { code: Some(-32602), message: "bad".into() };
    view.check(&[hello()], &[ConnectFailed(refused), Settled(id, Err(HostError::Closed))]);
}

#[test]
fn errors_are_told_apart() {
    let refused = |code, message: &str| Err(HostError::Refused { code, message: message.into() });
    for (mut reply, expected) in [
        (json!({ "error": { "code": -32601 } }), Err(HostError::Unsupported("m".into()))),
        (json!({ "error": { "code": -32000, "message": "no" } }), refused(Some(-32000), "no")),
        (json!({ "error": "no" }), refused(None, "no")),
        (json!({ "result": null }), Ok(json!({}))),
    ] {
        let mut view = View::connected();
        let id = view.call();
        reply["id"] = id.into();
        view.hear(reply);
        view.check(&[call(id)], &[Settled(id, expected)]);
    }
}

#[test]
fn a_request_with_our_id_is_not_a_reply() {
    let mut view = View::connected();
    let id = view.call();
    view.hear(json!({ "id": id, "method": "ping" }));
    view.check(&[call(id), json!({ "id": id, "result": {} })], &[]);
}

#[test]
fn progress_puts_the_time_out_off_and_a_late_reply_is_ignored() {
    let mut view = View::connected();
    let id = view.call();
    let progress = json!({ "progressToken": id, "progress": 1 });
    view.wait(TIMEOUT - 1.0);
    view.hear(json!({ "method": "notifications/progress", "params": progress }));
    view.wait(TIMEOUT - 1.0);
    view.check(&[call(id)], &[Progress(id, progress)]);
    view.wait(1.0);
    view.hear(json!({ "id": id, "result": {} }));
    view.check(&[cancelled(id)], &[Settled(id, Err(HostError::TimedOut))]);
}

#[test]
fn closing_ends_calls_and_silences_the_view() {
    let mut view = View::connected();
    let id = view.call();
    view.bridge.close();
    view.hear(json!({ "id": "a", "method": "ping" }));
    view.bridge.notify("n", &json!({}));
    view.check(&[call(id)], &[Settled(id, Err(HostError::Closed))]);
}

#[test]
fn messages_past_a_limit_are_refused_with_the_limit() {
    let too_deep = nested(MAX_MESSAGE_DEPTH);
    let too_long = Value::from("x".repeat(MAX_MESSAGE_BYTES));
    for (payload, limit) in [
        (too_deep, format!("{MAX_MESSAGE_DEPTH} deep")),
        (too_long, format!("{} MiB", MAX_MESSAGE_BYTES >> 20)),
    ] {
        let mut view = View::connected();
        let id = view.call();
        view.hear(json!({ "id": id, "result": payload }));
        view.hear(json!({ "method": "n", "params": payload }));
        view.hear(json!({ "id": "a", "method": "r", "params": payload }));
        let (sent, events) = view.drain();
        let [Settled(_, Err(reply @ HostError::TooLarge(_))), Dropped(notification)] = &events[..]
        else {
            panic!("{limit}: {} other events", events.len());
        };
        for message in [reply.to_string(), notification.to_string(), sent[1]["error"].to_string()] {
            assert!(message.contains(&limit), "{message}");
        }
    }
}

#[test]
fn the_depth_limit_counts_neither_text_nor_the_last_allowed_level() {
    let mut view = View::connected();
    let params = json!([format!("\\\"{}", "[".repeat(500)), nested(MAX_MESSAGE_DEPTH - 2)]);
    view.hear(json!({ "method": "n", "params": params }));
    view.check(&[], &[Incoming { id: None, method: "n".into(), params }]);
}
