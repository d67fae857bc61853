use std::{cell::Cell, rc::Rc};

use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::*;
use widget_host::{Fault, Profile, TestHost, Value, json};
use widget_protocol::data;

use crate::{hooks, strict};

#[data]
#[derive(Default)]
pub struct Notes {
    pub lines: Vec<String>,
}

impl WidgetState for Notes {
    const KEY: &str = "notes";
    const VERSION: u32 = 2;

    fn migrate(version: u32, saved: &Json) -> Option<Self> {
        (version == 1).then(|| saved.decode().ok().map(|line| Self { lines: vec![line] }))?
    }
}

#[data]
#[derive(Default)]
struct Zoom(u8);

impl WidgetState for Zoom {
    const KEY: &str = "zoom";
}

const SAVING: [Profile; 3] = [Profile::Strict, Profile::ChatGpt, Profile::OpenAiOnly];

pub fn add(notes: Saved<Notes>, line: &'static str) {
    notes.update(move |notes| notes.lines.push(line.into()));
}

fn lines(notes: Saved<Notes>) -> Vec<String> {
    notes.signal().get_untracked().lines
}

/// Format 1, which every later release must read.
fn stored(version: u32, value: Value) -> Value {
    json!({ "widgetStateFormat": 1, "values": { "notes": { "version": version, "value": value } } })
}

#[wasm_bindgen_test]
async fn state_comes_back_to_its_own_instance() {
    let both = || (use_widget_state::<Notes>(), use_widget_state::<Zoom>());
    for profile in SAVING {
        let host = TestHost::new(profile);
        let (notes, zoom) = hooks(&host, both).await;
        assert!(host.uses_of(Feature::SavedState).is_empty(), "defaults are not saved");
        add(notes, "a");
        zoom.set(Zoom(3));
        host.wait(0).await;

        let (notes, zoom) = hooks(&host, both).await;
        assert_eq!((lines(notes), zoom.signal().get_untracked()), (vec!["a".into()], Zoom(3)));
        assert_eq!(host.uses_of(Feature::SavedState).len(), 1, "{profile:?}");
        assert!(lines(hooks(&TestHost::new(profile), both).await.0).is_empty());
    }
}

#[wasm_bindgen_test]
async fn without_a_store_state_lives_in_memory_and_is_shared() {
    let host = TestHost::new(Profile::Minimal);
    let (first, second) = hooks(&host, || {
        let gone = Owner::new();
        (gone.with(use_widget_state::<Notes>), use_widget_state::<Notes>())
    })
    .await;
    add(first, "a");
    host.wait(0).await;
    assert_eq!(lines(second), ["a"]);
    assert!(host.uses_of(Feature::SavedState).is_empty() && host.alerts().is_empty());
}

#[wasm_bindgen_test]
async fn where_the_host_saves_nothing_the_browser_keeps_each_instances_state() {
    let open = async |host: &TestHost| {
        let notes = hooks(host, use_widget_state::<Notes>).await;
        host.send_result::<doc::ShowCount>(doc::Count { value: 1 }).await;
        notes
    };
    let host = TestHost::new(Profile::Minimal);
    add(open(&host).await, "a");
    host.wait(0).await;
    assert_eq!(lines(hooks(&host, use_widget_state::<Notes>).await), ["a"]);
    assert!(lines(open(&TestHost::new(Profile::Minimal)).await).is_empty());
}

#[wasm_bindgen_test]
async fn a_change_before_the_handshake_lands_on_the_saved_state() {
    for profile in SAVING {
        let host = TestHost::new(profile)
            .with(Fault::ListensLate)
            .with_saved_state(stored(2, json!({ "lines": ["old"] })));
        let notes = hooks(&host, || {
            let notes = use_widget_state::<Notes>();
            add(notes, "early");
            notes
        })
        .await;
        assert_eq!(lines(notes), ["old", "early"]);
        assert_eq!(host.saved_state(), stored(2, json!({ "lines": ["old", "early"] })));
        assert_eq!(host.uses_of(Feature::SavedState).len(), 1, "{profile:?}");
    }
}

#[wasm_bindgen_test]
async fn older_state_migrates() {
    for profile in SAVING {
        let host = TestHost::new(profile).with_saved_state(stored(1, json!("old")));
        assert_eq!(lines(hooks(&host, use_widget_state::<Notes>).await), ["old"]);
    }
}

#[wasm_bindgen_test]
async fn unreadable_state_is_set_aside() {
    let entries = [
        stored(3, json!({ "lines": ["x"] })),
        stored(2, json!({ "lines": 1 })),
        stored(0, json!("x")),
    ];
    let entries = entries.map(|it| (it.clone(), json!({ "notes": it["values"]["notes"] })));
    let documents = [json!({ "theirs": 1 }), json!({ "widgetStateFormat": 2 })]
        .map(|it| (it.clone(), json!({ "*": it })));
    for (saved, set_aside) in entries.into_iter().chain(documents) {
        for profile in [Profile::Strict, Profile::ChatGpt] {
            let host = TestHost::new(profile).with_saved_state(saved.clone());
            let notes = hooks(&host, use_widget_state::<Notes>).await;
            assert_eq!((lines(notes), host.saved_state()), (vec![], saved.clone()));
            add(notes, "a");
            host.wait(0).await;
            add(notes, "b");
            host.wait(0).await;
            let mut expected = stored(2, json!({ "lines": ["a", "b"] }));
            expected["setAside"] = set_aside.clone();
            assert_eq!(host.saved_state(), expected);
        }
    }
}

#[wasm_bindgen_test]
async fn state_past_the_cap_stays_in_memory_with_a_notice() {
    let fitting = stored(2, json!({ "lines": ["éé"] }));
    let host = strict().with(Fault::StateCap(fitting.to_string().len()));
    let notes = hooks(&host, use_widget_state::<Notes>).await;
    for (line, alerts) in [("éé", 0), ("ééa", 1), ("éé", 0)] {
        notes.set(Notes { lines: vec![line.into()] });
        host.wait(0).await;
        assert_eq!((lines(notes), host.saved_state()), (vec![line.into()], fitting.clone()));
        assert_eq!(host.alerts().iter().filter(|it| it.contains("saves at most")).count(), alerts);
    }
    assert_eq!(host.uses_of(Feature::SavedState).len(), 2);
}

#[wasm_bindgen_test]
async fn a_write_that_fails_for_now_is_tried_again_before_teardown_answers() {
    let host = strict();
    let notes = hooks(&host, use_widget_state::<Notes>).await;
    let failed = Rc::new(Cell::new(false));
    host.on_fallible("ui/set-view-state", move |_| match failed.replace(true) {
        false => Err((-32603, "Later".into())),
        true => Ok(json!({})),
    });
    add(notes, "a");
    host.teardown().await;
    assert_eq!((host.uses_of(Feature::SavedState).len(), host.alerts()), (2, vec![]));
}

#[wasm_bindgen_test]
async fn a_refused_write_is_shown_and_not_repeated() {
    for profile in SAVING {
        let host = TestHost::new(profile).with(Fault::Refuses(Feature::SavedState));
        add(hooks(&host, use_widget_state::<Notes>).await, "a");
        host.wait(0).await;
        assert_eq!(host.alerts(), ["This view was not saved. The host refused: Not allowed"]);
        assert_eq!(host.uses_of(Feature::SavedState).len(), 1);
    }
}

#[wasm_bindgen_test]
async fn a_change_made_at_teardown_is_saved_even_if_the_host_asks_twice() {
    let host = strict();
    hooks(&host, || {
        let later = StoredValue::new(None);
        use_teardown(move || async move {
            gloo_timers::future::TimeoutFuture::new(10).await;
            add(later.get_value().unwrap(), "last");
        });
        later.set_value(Some(use_widget_state::<Notes>()));
    })
    .await;
    let ask = || host.request("ui/resource-teardown", json!({}));
    assert_eq!(futures::join!(ask(), ask()), (Ok(json!({})), Ok(json!({}))));
    assert_eq!(host.saved_state(), stored(2, json!({ "lines": ["last"] })));
}

#[wasm_bindgen_test]
async fn state_that_comes_late_is_restored_even_after_sharing_context() {
    let host = TestHost::new(Profile::OpenAiOnly);
    let (view, notes) = hooks(&host, || (use_host(), use_widget_state::<Notes>())).await;
    view.set_model_context(ModelContext::default().text("Hi")).await.unwrap();
    host.set_globals(json!({ "widgetState": { "privateContent": stored(1, json!("late")) } }));
    assert_eq!(lines(notes), ["late"]);
}
