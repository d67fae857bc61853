use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Event, EventInit, MouseEvent, MouseEventInit};
use widget_host::{TestHost, json};
use widget_ui::*;

use crate::show;

/// It is opened from low on the page, and can be made tall.
async fn dialog() -> TestHost {
    let host = show(|| {
        let (dialog, height) = (use_dialog::<u8>("note"), RwSignal::new("0"));
        view! {
            <button id="open" style="position:fixed;bottom:0" on:click=move |_| dialog.open(1)>"Open"</button>
            <Dialog dialog title=|_: &u8| "Note".into() let:_>
                <input type="file" />
                <button style:min-height=height on:click=move |_| height.set("60vh")>"Grow"</button>
            </Dialog>
        }
    })
    .await;
    host.find("#open").focus().unwrap();
    host.click("Open").await;
    host
}

#[wasm_bindgen_test]
async fn a_dialog_closes_by_its_backdrop_and_not_by_its_scrollbar_or_a_cancelled_file_chooser() {
    let host = dialog().await;
    let dialog = host.find("dialog");
    let area = dialog.get_bounding_client_rect();
    let press_at = |x: f64| {
        let init = MouseEventInit::new();
        init.set_client_x(x as i32);
        init.set_client_y(area.top() as i32 + 20);
        let press = MouseEvent::new_with_mouse_event_init_dict("mousedown", &init).unwrap();
        dialog.dispatch_event(&press).unwrap();
    };
    let bubbling = EventInit::new();
    bubbling.set_bubbles(true);
    let cancel = Event::new_with_event_init_dict("cancel", &bubbling).unwrap();
    host.find("input").dispatch_event(&cancel).unwrap();
    press_at(area.right() - 5.0);
    host.wait(0).await;
    assert_eq!(host.find_all("dialog[open]").len(), 1);

    press_at(area.right() + 5.0);
    host.wait(0).await;
    assert!(host.find_all("dialog").is_empty());
}

#[wasm_bindgen_test]
async fn a_dialog_that_grows_stays_above_the_hosts_composer() {
    let host = dialog().await;
    let insets = json!({ "top": 0, "right": 0, "bottom": 60, "left": 0 });
    host.set_context(json!({ "displayMode": "fullscreen", "safeAreaInsets": insets })).await;
    host.click("Grow").await;
    let floor = window().inner_height().unwrap().as_f64().unwrap() - 60.0;
    for _ in 0..100 {
        if host.find("dialog").get_bounding_client_rect().bottom() <= floor {
            return;
        }
        host.wait(20).await;
    }
    panic!("the dialog ends below {floor}");
}
