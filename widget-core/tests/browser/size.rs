//! What the host is told of the view's size.

use std::{cell::RefCell, rc::Rc};

use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::DisplayMode;
use widget_host::{Event, Profile, TestHost, json};

use crate::{connect, strict};

/// Gives a function that takes what `pick` has found in the events since it was last called.
fn record<T: 'static>(
    host: &TestHost,
    pick: fn(Event) -> Option<T>,
) -> impl Fn() -> Vec<T> + use<T> {
    let found = Rc::new(RefCell::new(Vec::new()));
    let writer = found.clone();
    host.observe(move |event| writer.borrow_mut().extend(pick(event)));
    move || found.take()
}

#[wasm_bindgen_test]
async fn the_height_is_reported_again_on_coming_back_inline() {
    let mut unreported = Vec::new();
    for profile in [Profile::Strict, Profile::ChatGpt, Profile::OpenAiOnly] {
        for chosen in [None, Some((100.0, 200.0))] {
            let (host, view) = connect(TestHost::new(profile)).await;
            view.set_size(chosen);
            let heights = record(&host, |event| event.height());
            for (away, is_asked) in [
                (DisplayMode::Fullscreen, true),
                (DisplayMode::Fullscreen, false),
                (DisplayMode::Pip, false),
            ] {
                let enter = async |mode: DisplayMode| {
                    heights();
                    match is_asked {
                        true => assert_eq!(view.request_display_mode(mode).await, Ok(mode)),
                        false => host.set_context(json!({ "displayMode": mode.as_str() })).await,
                    }
                    host.wait(50).await;
                };
                enter(away).await;
                let inline = host.height().unwrap();
                enter(DisplayMode::Inline).await;
                if heights() != [inline] {
                    unreported.push((profile, chosen, away, is_asked));
                }
            }
            host.set_context(json!({ "theme": "dark", "displayMode": "inline" })).await;
            host.wait(50).await;
            assert_eq!(heights(), [0.0; 0], "the mode has not changed");
        }
    }
    assert_eq!(unreported, []);
}

#[wasm_bindgen_test]
async fn only_a_chosen_size_has_a_width() {
    let host = strict();
    let widths = record(&host, |event| match &event {
        Event::FromView(message) => event.height().map(|_| message["params"].get("width").cloned()),
        _ => None,
    });
    let (host, view) = connect(host).await;
    for size in [Some((100.0, 200.0)), None] {
        view.set_size(size);
        host.wait(50).await;
    }
    let mut widths = widths();
    widths.dedup();
    assert_eq!(widths, [None, Some(json!(100)), None]);
}
