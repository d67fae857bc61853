//! Reading and using the view as a person would.

use serde_json::json;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Event, EventInit, HtmlElement, KeyboardEvent};

use crate::{
    TestHost,
    js::{self, tick},
};

impl TestHost {
    /// All the view's text, the runtime's notices included.
    pub fn text(&self) -> String {
        self.text_of("#widget")
    }

    /// The text of the first element that a CSS selector matches.
    #[track_caller]
    pub fn text_of(&self, selector: &str) -> String {
        self.find(selector).text_content().unwrap_or_default()
    }

    /// The text of every element that a CSS selector matches.
    pub fn texts_of(&self, selector: &str) -> Vec<String> {
        self.find_all(selector).iter().filter_map(|element| element.text_content()).collect()
    }

    /// The errors on show.
    pub fn alerts(&self) -> Vec<String> {
        self.texts_of("[role=alert]")
    }

    /// The first element that a CSS selector matches.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn find(&self, selector: &str) -> HtmlElement {
        let found = self.find_all(selector).into_iter().next();
        found.unwrap_or_else(|| panic!("nothing matches `{selector}`"))
    }

    /// Every element that a CSS selector matches.
    pub fn find_all(&self, selector: &str) -> Vec<HtmlElement> {
        let nodes = js::window().document().unwrap_throw().query_selector_all(selector);
        let nodes = nodes.unwrap_or_else(|_| panic!("`{selector}` is not a selector"));
        (0..nodes.length())
            .filter_map(|index| nodes.item(index))
            .map(JsCast::unchecked_into)
            .collect()
    }

    /// Clicks the button, link or label whose text or `aria-label` is `name`.
    pub async fn click(&self, name: &str) {
        let is_named = |control: &HtmlElement| {
            let own = control.get_attribute("aria-label").or_else(|| control.text_content());
            own.is_some_and(|own| own.trim() == name)
        };
        let control = self.find_all("button, a, label, summary, input").into_iter().find(is_named);
        control
            .unwrap_or_else(|| panic!("no control is named {name:?} in: {}", self.text()))
            .click();
        tick().await;
    }

    /// Presses a key, such as `ArrowDown`, on whatever has the focus. Only the view's listeners act
    /// on it: the browser does not type or click for a simulated key.
    pub async fn press(&self, key: &str) {
        let init = js::from_json(&json!({ "key": key, "bubbles": true, "cancelable": true }));
        let event =
            KeyboardEvent::new_with_keyboard_event_init_dict("keydown", init.unchecked_ref());
        let focused = js::window().document().and_then(|document| document.active_element());
        focused.unwrap_throw().dispatch_event(&event.unwrap_throw()).unwrap_throw();
        tick().await;
    }

    /// Types `text` into the field that a CSS selector matches, in place of what it held.
    pub async fn fill(&self, selector: &str, text: &str) {
        let field = self.find(selector);
        js::set(&field, "value", &text.into());
        let init = EventInit::new();
        init.set_bubbles(true);
        for name in ["input", "change"] {
            field
                .dispatch_event(&Event::new_with_event_init_dict(name, &init).unwrap_throw())
                .unwrap_throw();
        }
        tick().await;
    }
}
