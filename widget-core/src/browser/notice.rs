//! The messages that the runtime shows with the view, so that it is never blank.
//!
//! Their place is after the view, where they move and cover nothing. While that place is out of
//! sight, they float over the part of the view that is in sight. Nothing is scrolled or focused.

use web_sys::HtmlElement;

use super::{
    Json,
    callback::{Callback, Observer},
    element, global, page,
};
use crate::bridge::Payload;

/// A frame hears nothing when the host's page scrolls, so it has to keep asking what is in sight.
const LOOK_EVERY_MS: f64 = 150.0;
/// A host's composer may cover this much of the foot of the window.
const COMPOSER_HEIGHT: f64 = 128.0;

/// Something that the user should know, such as a failed tool's message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// Plain text.
    pub text: String,
    /// False for a hint, such as that a result is slow.
    pub is_error: bool,
}

impl Notice {
    pub(crate) fn error(error: &dyn std::fmt::Display) -> Self {
        Self { text: error.to_string(), is_error: true }
    }

    pub(crate) fn hint(text: &str) -> Self {
        Self { text: text.into(), is_error: false }
    }
}

/// Keeps notices in sight until dropped.
pub(crate) struct Shown {
    tray: Json,
    interval: Json,
    _watchers: (Observer, Callback),
}

impl Shown {
    /// `is_saving` adds a mark that takes no room, and whose words the page's styles hold.
    pub(crate) fn new(notices: &[Notice], is_saving: bool) -> Option<Self> {
        if notices.is_empty() && !is_saving {
            return None;
        }
        let tray = with_class("div", "widget-notices");
        if is_saving {
            _ = tray.append_child(&with_class("div", "widget-saving"));
        }
        for notice in notices {
            let paragraph = with_class("p", "widget-notice");
            _ = paragraph.set_attribute("role", if notice.is_error { "alert" } else { "status" });
            paragraph.set_text_content(Some(&notice.text));
            _ = tray.append_child(&paragraph);
        }
        let (tray, container) = (Json(tray.into()), Json(page::container().into()));

        let lifted = tray.clone();
        let lift = move |entries| _ = lift(&lifted, &entries);
        let sight = Observer::new("IntersectionObserver", Box::new(lift));
        let (moved, asked) = (tray.clone(), sight.observer.clone());
        let look = move |_| _ = look(&moved, &container, &asked);
        look(Json::NULL);
        let look = Callback::new(Box::new(look));
        let every = [look.function(), Json::number(LOOK_EVERY_MS)];
        let interval = global().invoke("setInterval", &every)?;
        Some(Self { tray, interval, _watchers: (sight, look) })
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        global().invoke("clearInterval", std::slice::from_ref(&self.interval));
        self.tray.invoke("remove", &[]);
    }
}

fn with_class(tag: &str, class: &str) -> HtmlElement {
    let element = element(tag);
    _ = element.set_attribute("class", class);
    element
}

/// Puts the tray last in its home, and asks how much of the home is in sight.
///
/// All that is outside a modal dialog is inert, even to a screen reader. Within the dialog or the
/// view, `data-notices` marks a better home, such as a part that scrolls itself.
fn look(tray: &Json, container: &Json, observer: &Json) -> Option<Json> {
    let find = |within: &Json, selector| {
        within.invoke("querySelector", &[Json::string(selector)]).filter(Json::is_object)
    };
    let front = find(&container.get("parentNode")?, "dialog:modal").unwrap_or(container.clone());
    let home = find(&front, "[data-notices]").unwrap_or(front);
    if home.get("lastElementChild").is_none_or(|last| last.0 != tray.0) {
        home.invoke("append", std::slice::from_ref(tray));
    }
    observer.invoke("disconnect", &[]);
    observer.invoke("observe", &[home])
}

/// Raises the notices off the tray, if the foot of their home is out of sight.
fn lift(tray: &Json, entries: &Json) -> Option<Json> {
    let (entry, own) = (entries.get("0")?, tray.invoke("getBoundingClientRect", &[])?);
    // Even across origins, this is clipped by the host's page.
    let sight = entry.get("intersectionRect")?;
    let (top, bottom) = (sight.get_number("top")?, sight.get_number("bottom")?);
    let foot = entry.get("boundingClientRect")?.get_number("bottom")?;
    let mut lift = 0.0;
    if top < bottom && bottom + 1.0 < foot {
        let clear = own.get_number("bottom")? - bottom + COMPOSER_HEIGHT;
        lift = clear.min(own.get_number("top")? - top);
    }
    tray.get("style")?.invoke("setProperty", &[Json::string("--lift"), Json::number(lift)])
}
