//! The ledger, natively, between a user, a host and a server that all act at random.

#![cfg(not(target_arch = "wasm32"))]

mod server;
mod view;
mod world;

use world::{Counts, World};

/// `World` checks after each step that a write is made at most once, that none is dropped without
/// a word, that the newest real result is on show, and that memory is bounded.
#[test]
fn the_view_and_the_server_end_in_agreement() {
    let mut counts = Counts::default();
    for seed in 0..1000 {
        let mut world = World::new(seed, counts);
        (0..200).for_each(|_| world.step());
        counts = world.settle();
    }
    let Counts { saved, failed, replayed, lost } = counts;
    assert!([saved, failed, replayed, lost].iter().all(|count| *count > 300), "{counts:?}");
}

#[test]
fn a_long_life_takes_no_more_memory() {
    let mut world = World::new(0, Counts::default()).without_remounts();
    (0..20_000).for_each(|_| world.step());
    assert!(world.settle().saved > 1000);
}
