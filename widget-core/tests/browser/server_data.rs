use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::{doc::*, *};
use widget_host::{Fault, Profile, TestHost, json};

use crate::{hooks, state::Notes, strict};

/// Past the refresh that follows the first paint.
const AFTER_PAINT: u32 = 80;

#[derive(Clone, Copy)]
struct Counter(ServerData<Count>);

impl Counter {
    async fn at(value: i32, host: &TestHost, hook: fn() -> ServerData<Count>) -> Self {
        let counter = Self(hooks(host, hook).await);
        host.send_result::<ShowCount>(Count { value }).await;
        counter
    }

    fn add(self, amount: i32) {
        self.0.mutate(Add { amount }, move |count| count.value += amount);
    }

    fn value(self) -> i32 {
        self.0.data().get_untracked().unwrap().value
    }
}

fn refreshing() -> ServerData<Count> {
    use_server_data::<ShowCount>().refresh_with(|_| ShowCount {})
}

#[wasm_bindgen_test]
async fn overlapping_mutations_show_at_once_and_end_on_the_servers_truth() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile).with(Fault::EchoesCalls);
        let counter = Counter::at(0, &host, use_server_data::<ShowCount>).await;
        [1, 10, 100].into_iter().for_each(|amount| counter.add(amount));
        assert_eq!(counter.value(), 111);
        host.wait(0).await;
        assert_eq!(host.calls::<Add>().len(), 1, "one goes at a time");

        // Someone else has added 1000.
        host.take_call::<Add>().reply(Count { value: 1001 }).await;
        assert_eq!(counter.value(), 1111);
        host.take_call::<Add>().fail("Not ten.").await;
        host.wait(0).await;
        assert_eq!(counter.value(), 1101);
        host.take_call::<Add>().reply(Count { value: 1102 }).await;
        assert_eq!((counter.value(), counter.0.is_saving().get_untracked()), (1102, false));
        assert_eq!(host.alerts(), ["Not ten."]);
        assert_eq!(
            host.calls::<Add>().iter().map(|it| it.amount).collect::<Vec<_>>(),
            [1, 10, 100]
        );
    }
}

#[wasm_bindgen_test]
async fn asking_for_a_signal_makes_no_new_one() {
    let host = strict();
    let both = || (refreshing(), use_widget_state::<Notes>());
    let (data, notes) = hooks(&host, both).await;
    let signals =
        || (data.data(), data.is_loading(), data.is_saving(), notes.signal(), notes.is_restored());
    assert!(signals() == signals());
    assert!(notes.is_restored().get_untracked());
}

#[wasm_bindgen_test]
async fn after_a_failed_write_the_truth_is_read() {
    let host = strict();
    let counter = Counter::at(0, &host, refreshing).await;
    counter.add(1);
    host.wait(AFTER_PAINT).await;
    host.on_call(|ShowCount {}| Ok(Count { value: 7 }));
    host.take_call::<Add>().fail("Lost.").await;
    host.wait(0).await;
    assert_eq!((counter.value(), host.alerts()), (7, vec!["Lost.".into()]));
}

#[wasm_bindgen_test]
async fn a_remount_paints_first_then_refreshes_and_repeats_no_write() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        let counter = Counter::at(0, &host, use_server_data::<ShowCount>).await;
        host.send_input(ShowCount {}).await;
        host.on_call(|Add { amount }| Ok(Count { value: amount }));
        counter.add(5);
        host.wait(0).await;

        let counter = Counter(hooks(&host, use_server_data::<ShowCount>).await);
        assert_eq!(counter.value(), 0, "the replayed result does not wait for the refresh");
        host.wait(AFTER_PAINT).await;
        host.take_call::<ShowCount>().reply(Count { value: 5 }).await;
        assert_eq!((counter.value(), host.calls::<Add>().len()), (5, 1));
    }
}

#[wasm_bindgen_test]
async fn a_widget_opened_by_a_write_never_calls_it_again() {
    let host = strict();
    hooks(&host, use_server_data::<Add>).await.refresh();
    host.send_input(Add { amount: 1 }).await;
    host.send_result::<Add>(Count { value: 1 }).await;
    host.wait(AFTER_PAINT).await;
    assert!(host.uses_of(Feature::CallTool).is_empty());
}

#[wasm_bindgen_test]
async fn a_slow_read_does_not_undo_a_later_write() {
    let host = strict();
    let counter = Counter::at(0, &host, refreshing).await;
    host.wait(AFTER_PAINT).await;
    let slow_read = host.take_call::<ShowCount>();
    counter.add(1);
    host.wait(0).await;
    host.take_call::<Add>().reply(Count { value: 1 }).await;
    slow_read.reply(Count { value: 0 }).await;
    assert_eq!(counter.value(), 1);
}

#[wasm_bindgen_test]
async fn polling_stops_while_hidden_and_at_teardown() {
    let host = strict();
    host.on_call(|ShowCount {}| Ok(Count { value: 1 }));
    let counter =
        Counter::at(0, &host, || refreshing().poll_every(Duration::from_millis(10))).await;
    let polls_in = async |span| {
        let before = host.calls::<ShowCount>().len();
        host.wait(span).await;
        host.calls::<ShowCount>().len() - before
    };
    host.wait(AFTER_PAINT).await;
    assert!(polls_in(300).await > 0);
    assert_eq!(counter.value(), 1);
    host.set_hidden(true).await;
    assert_eq!(polls_in(100).await, 0);
    host.set_hidden(false).await;
    assert!(polls_in(300).await > 0);
    host.teardown().await;
    assert_eq!(polls_in(100).await, 0);
}

#[wasm_bindgen_test]
async fn teardown_waits_for_mutations_and_the_authors_flush() {
    let host = strict();
    let counter = Counter::at(0, &host, || {
        let view = use_host();
        use_teardown(move || async move { _ = view.send_message("Goodbye.").await });
        use_server_data::<ShowCount>()
    })
    .await;
    counter.add(1);
    counter.add(2);
    futures::join!(host.teardown(), async {
        host.wait(20).await;
        host.take_call::<Add>().reply(Count { value: 1 }).await;
        host.take_call::<Add>().reply(Count { value: 3 }).await;
    });
    assert_eq!((counter.value(), host.model().messages), (3, vec!["Goodbye.".into()]));
}

#[wasm_bindgen_test]
async fn a_mutation_made_in_the_callback_of_another_is_sent_once() {
    let host = strict();
    let counter = Counter::at(0, &host, use_server_data::<ShowCount>).await;
    counter.0.send(Add { amount: 1 }, move |_| counter.add(2));
    host.wait(0).await;
    host.take_call::<Add>().reply(Count { value: 1 }).await;
    host.wait(20).await;
    assert_eq!(host.calls::<Add>(), [Add { amount: 1 }, Add { amount: 2 }]);
    host.take_call::<Add>().reply(Count { value: 3 }).await;
    assert_eq!((counter.value(), counter.0.is_saving().get_untracked()), (3, false));
}

#[wasm_bindgen_test]
async fn a_result_that_is_just_like_an_earlier_refresh_is_not_taken_for_its_echo() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        let counter = Counter::at(0, &host, refreshing).await;
        host.wait(AFTER_PAINT).await;
        host.take_call::<ShowCount>().reply(Count { value: 1 }).await;
        for value in [2, 1] {
            host.send_result::<ShowCount>(Count { value }).await;
            assert_eq!(counter.value(), value, "{profile:?}");
        }
    }
}

#[wasm_bindgen_test]
async fn data_is_read_again_on_coming_back_into_sight() {
    let host = strict();
    host.on_call(|ShowCount {}| Ok(Count { value: 1 }));
    let counter = Counter::at(0, &host, refreshing).await;
    host.wait(AFTER_PAINT).await;
    host.set_hidden(true).await;
    host.on_call(|ShowCount {}| Ok(Count { value: 2 }));
    host.set_hidden(false).await;
    host.wait(10).await;
    assert_eq!(counter.value(), 2);
}

#[wasm_bindgen_test]
async fn a_write_that_is_not_safe_to_repeat_is_named_after_a_reload() {
    let host = strict();
    let counter = Counter::at(0, &host, use_server_data::<ShowCount>).await;
    [1, 2].into_iter().for_each(|amount| counter.add(amount));
    host.wait(0).await;

    hooks(&host, use_server_data::<ShowCount>).await;
    host.wait(AFTER_PAINT).await;
    let notice = "These changes may not have been saved:\n• add: amount 1\n• add: amount 2";
    assert_eq!((host.alerts(), host.calls::<Add>().len()), (vec![notice.into()], 1));
}

#[wasm_bindgen_test]
async fn a_small_result_is_applied_to_the_snapshot() {
    let host = strict();
    let counter = Counter::at(10, &host, use_server_data::<ShowCount>).await;
    let apply = |count: &mut Count, roll: Roll| count.value += roll.value as i32;
    counter.0.mutate_with(AddRoll { sides: 6 }, |count| count.value += 1, apply);
    assert_eq!(counter.value(), 11);
    host.wait(0).await;
    host.take_call::<AddRoll>().reply(Roll { sides: 6, value: 4 }).await;
    assert_eq!(counter.value(), 14);
}

#[wasm_bindgen_test]
async fn a_failed_read_is_marked_and_tried_again() {
    let host = strict();
    let counter = Counter::at(0, &host, refreshing).await;
    host.wait(AFTER_PAINT).await;
    let note =
        json!({ "type": "text", "text": "Stop.", "annotations": { "audience": ["assistant"] } });
    let failure =
        json!({ "isError": true, "content": [{ "type": "text", "text": "Down." }, note] });
    host.on("show_count", move |_| failure.clone());
    counter.0.refresh();
    host.wait(20).await;
    assert_eq!(host.alerts(), ["This may be out of date. Down."]);
    assert!(counter.0.is_stale().get_untracked());

    host.on_call(|ShowCount {}| Ok(Count { value: 1 }));
    host.wait(1200).await;
    assert_eq!((counter.value(), counter.0.is_stale().get_untracked()), (1, false));
    assert!(host.alerts().is_empty());
}

#[wasm_bindgen_test]
async fn a_failure_at_teardown_stops_no_other_write_and_is_told_until_the_next() {
    let host = strict();
    let counter = Counter::at(0, &host, use_server_data::<ShowCount>).await;
    [1, 2].into_iter().for_each(|amount| counter.add(amount));
    futures::join!(host.teardown(), async {
        host.wait(20).await;
        host.take_call::<Add>().fail("Not one.").await;
        host.wait(20).await;
        host.take_call::<Add>().reply(Count { value: 2 }).await;
    });
    for _ in 0..2 {
        hooks(&host, use_server_data::<ShowCount>).await;
        host.wait(AFTER_PAINT).await;
        assert_eq!(host.alerts(), ["These changes may not have been saved:\n• add: amount 1"]);
    }
}

#[wasm_bindgen_test]
async fn a_read_that_was_refused_is_not_soon_asked_for_again() {
    let host = strict().with(Fault::Refuses(Feature::CallTool));
    Counter::at(0, &host, || refreshing().poll_every(Duration::from_millis(10))).await;
    host.wait(1300).await;
    assert_eq!(host.uses_of(Feature::CallTool).len(), 1);
}

#[wasm_bindgen_test]
async fn an_opening_call_that_runs_or_was_cancelled_is_not_repeated() {
    let host = strict();
    hooks(&host, use_server_data::<ShowCount>).await;
    host.send_input(ShowCount {}).await;
    for _ in 0..2 {
        host.set_hidden(true).await;
        host.set_hidden(false).await;
        host.send_cancelled("stopped").await;
    }
    assert!(host.uses_of(Feature::CallTool).is_empty());
}

#[wasm_bindgen_test]
async fn hidden_data_that_comes_by_the_second_route_during_a_refresh_is_kept() {
    let host = TestHost::new(Profile::ChatGpt);
    let (_, hidden) = hooks(&host, || (refreshing(), use_hidden_data::<ShowCount>())).await;
    host.set_globals(json!({ "toolInput": {}, "toolOutput": { "value": 1 } }));
    host.wait(AFTER_PAINT).await;
    let history = History { history: vec!["a".into()] };
    host.notify("ui/notifications/tool-input", json!({ "arguments": {} })).await;
    let result = json!({ "content": [], "structuredContent": { "value": 1 }, "_meta": history });
    host.notify("ui/notifications/tool-result", result).await;
    host.take_call::<ShowCount>().reply(Count { value: 1 }).await;
    assert_eq!(hidden.get_untracked(), Some(history));
}
