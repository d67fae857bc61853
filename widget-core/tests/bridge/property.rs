//! Whatever a host sends, in whatever order: no panic, no leaked call, and each call settles once.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use widget_core::bridge::Event;

use crate::{View, nested};

fn junk(rng: &mut StdRng) -> Value {
    let id = rng.random_range(0..30);
    let choices = [
        json!(null),
        json!(true),
        json!(id),
        json!(-1),
        json!(1.5),
        json!(1e300),
        json!(id.to_string()),
        json!("2.0"),
        json!("ping"),
        json!([]),
        json!({}),
        json!({ "code": -32601 }),
        json!({ "code": "x", "message": 1 }),
        json!({ "progressToken": id }),
    ];
    if rng.random_bool(0.01) { nested(200) } else { choices.choose(rng).unwrap().clone() }
}

fn message(rng: &mut StdRng, last_id: u32) -> Value {
    let id = rng.random_range(0..=last_id + 1);
    let mut message = match rng.random_range(0..6) {
        0 | 1 => json!({ "id": id, "result": { "for": id } }),
        2 => json!({ "id": id, "error": junk(rng) }),
        3 => json!({ "method": "notifications/progress", "params": { "progressToken": id } }),
        4 => json!({ "id": id, "method": "ping" }),
        _ => return junk(rng),
    };
    message["jsonrpc"] = "2.0".into();
    while rng.random_bool(0.2) {
        message[*["jsonrpc", "id", "method", "params", "error"].choose(rng).unwrap()] = junk(rng);
    }
    message
}

#[derive(Default)]
struct Tally {
    open: HashSet<u32>,
    sent: HashSet<u64>,
    confirmations: u32,
    successes: u32,
}

impl Tally {
    fn account(&mut self, view: &mut View, seed: u64) {
        let (sent, events) = view.drain();
        for message in sent {
            match message["method"].as_str() {
                Some("ui/notifications/initialized") => self.confirmations += 1,
                Some("m") => {
                    assert_eq!(
                        self.confirmations, 1,
                        "seed {seed}: a call went before the handshake"
                    );
                    assert!(
                        self.sent.insert(message["id"].as_u64().unwrap()),
                        "seed {seed}: sent twice"
                    );
                }
                _ => {}
            }
        }
        for event in events {
            match event {
                Event::Settled(id, result) => {
                    assert!(
                        self.open.remove(&id),
                        "seed {seed}: call {id} settled twice, or when cancelled"
                    );
                    assert!(
                        result.is_err() || self.sent.contains(&id.into()),
                        "seed {seed}: never sent"
                    );
                    self.successes += u32::from(result.is_ok());
                }
                Event::Progress(id, _) => {
                    assert!(self.open.contains(&id), "seed {seed}: late progress")
                }
                _ => {}
            }
        }
    }
}

#[test]
fn every_call_settles_once() {
    let mut successes = 0;
    for seed in 0..1000 {
        let mut rng = StdRng::seed_from_u64(seed);
        let (mut view, mut tally) = (View::new(), Tally::default());
        let (mut history, mut last_id) =
            (vec![json!({ "jsonrpc": "2.0", "id": 0, "result": {} })], 0);
        for _ in 0..100 {
            match rng.random_range(0..100) {
                0..20 => {
                    last_id = view.call();
                    tally.open.insert(last_id);
                }
                20..25 => {
                    let id = rng.random_range(0..=last_id);
                    view.bridge.cancel(id);
                    tally.open.remove(&id);
                }
                25..35 => view.wait(rng.random_range(0.0..1500.0)),
                35 if rng.random_bool(0.2) => view.bridge.close(),
                // Messages are made at one time, and delivered at any later times, or never.
                35..60 => history.push(message(&mut rng, last_id)),
                _ => view.bridge.handle_message(history.choose(&mut rng).unwrap(), view.now),
            }
            tally.account(&mut view, seed);
        }
        view.wait(20_000.0);
        tally.account(&mut view, seed);
        assert!(tally.open.is_empty(), "seed {seed}: {:?} never settled", tally.open);
        assert_eq!(view.bridge.poll_timeout(), None, "seed {seed}: something still waits");
        assert!(tally.confirmations <= 1, "seed {seed}");
        successes += tally.successes;
    }
    assert!(successes > 100, "only {successes} calls succeeded, so the runs prove little");
}
