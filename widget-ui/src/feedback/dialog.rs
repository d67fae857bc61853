use leptos::{ev::MouseEvent, html, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use widget_core::{
    DisplayMode, Feature, Host, Json, use_display_mode, use_host, use_modal_params, use_safe_area,
};

use crate::{
    Button, Variant, Word, icons,
    support::{dom, floating, style::use_style, text::text},
};

/// As in dialog.css.
const MARGIN: f64 = 16.0;

/// What a dialog is about. It crosses to the host's modal as JSON.
pub trait Subject:
    Serialize + serde::de::DeserializeOwned + Clone + PartialEq + Send + Sync + 'static
{
}

impl<T: Serialize + serde::de::DeserializeOwned + Clone + PartialEq + Send + Sync + 'static> Subject
    for T
{
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Params<T> {
    dialog: String,
    subject: T,
}

/// Opens and closes a [`Dialog`]. `name` tells it from the widget's other dialogs.
pub fn use_dialog<T: Subject>(name: &'static str) -> DialogHandle<T> {
    let params = use_modal_params::<Params<T>>();
    let hosted = Memo::new(move |_| {
        params.read().as_ref().filter(|it| it.dialog == name).map(|it| it.subject.clone())
    });
    DialogHandle { host: use_host(), name, hosted, local: RwSignal::new(None) }
}

/// A handle from [`use_dialog`].
pub struct DialogHandle<T: Subject> {
    host: Host,
    name: &'static str,
    /// The subject, in the copy of the widget that is in the host's modal.
    hosted: Memo<Option<T>>,
    local: RwSignal<Option<T>>,
}

impl<T: Subject> Clone for DialogHandle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Subject> Copy for DialogHandle<T> {}

impl<T: Subject> DialogHandle<T> {
    /// Opens the dialog in the host's modal or, where there is none or it refuses, in the frame.
    pub fn open(self, subject: T) {
        spawn_local(async move {
            let params = Params { dialog: self.name.into(), subject };
            let for_host =
                Json::encode(&params).ok().filter(|_| self.host.supports(Feature::Modal));
            if for_host.is_none() || self.host.request_modal(None, for_host).await.is_err() {
                self.local.try_set(Some(params.subject));
            }
        });
    }

    /// Closes it.
    pub fn close(self) {
        self.local.set(None);
        if self.hosted.read_untracked().is_some() {
            self.host.spawn(self.host.request_close());
        }
    }
}

/// A modal dialog, in the host's modal where there is one.
///
/// The host's modal is a second copy of the widget, which shows the dialog alone. It shares no
/// signals with the first, and may get no tool result. So put the dialog where it is always
/// mounted, draw it from its subject, and make changes by calling tools.
#[component]
pub fn Dialog<T: Subject, V: IntoView + 'static>(
    /// From [`use_dialog`].
    dialog: DialogHandle<T>,
    /// Its heading.
    title: impl Fn(&T) -> String + Send + Sync + 'static,
    children: impl Fn(T) -> V + Send + Sync + 'static,
) -> impl IntoView {
    use_style(include_str!("dialog.css"));
    move || {
        let (hosted, local) = (dialog.hosted.get(), dialog.local.get());
        let is_hosted = hosted.is_some();
        let subject = hosted.or(local)?;
        let close = Callback::new(move |()| dialog.close());
        Some(frame(title(&subject), is_hosted, close, untrack(|| children(subject)).into_any()))
    }
}

fn frame(title: String, is_hosted: bool, close: Callback<()>, content: AnyView) -> AnyView {
    let node = NodeRef::<html::Dialog>::new();
    let (size, mode, safe_area) = (NodeRef::new(), use_display_mode(), use_safe_area());
    let grown = dom::use_size(size);
    // An inline frame may be taller than the screen, so the dialog goes near what opened it.
    let opener = document().active_element().map_or(0.0, |it| it.get_bounding_client_rect().top());
    Effect::new(move || {
        let (Some(dialog), _) = (node.get(), grown.track()) else { return };
        if is_hosted {
            return dialog.show();
        }
        // The host's composer covers the foot of a fullscreen frame.
        let is_covered = mode.get() == DisplayMode::Fullscreen;
        let floor = MARGIN + if is_covered { safe_area.get().bottom } else { 0.0 };
        dom::set_pixels(&dialog, "--floor", floor);
        let place = || {
            let frame = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or_default();
            let lowest = frame - floor - f64::from(dialog.offset_height());
            dom::set_pixels(&dialog, "top", (opener - 48.0).min(lowest).max(MARGIN));
        };
        if !dialog.open() {
            // Opening moves the focus, and the host's page scrolls to wherever that then is.
            place();
            _ = dialog.show_modal();
        }
        place();
        floating::make_room();
    });
    on_cleanup(move || {
        // Closing it gives the focus back, which removing it would not.
        node.try_get_untracked().flatten().inspect(|dialog| dialog.close());
        floating::make_room();
    });
    // The copy in the host's modal is not modal itself, so the browser does not do this.
    let escape = move |event: leptos::ev::KeyboardEvent| {
        if is_hosted && event.key() == "Escape" {
            close.run(());
        }
    };
    // A file input's `cancel` bubbles.
    let cancel = move |event: leptos::ev::Event| {
        if event.target() == event.current_target() {
            close.run(());
        }
    };
    // The backdrop and the scrollbar both count as the dialog itself.
    let click_outside = move |event: MouseEvent| {
        let area = dom::listener(&event).get_bounding_client_rect();
        let is_inside = (area.left()..area.right()).contains(&event.client_x().into())
            && (area.top()..area.bottom()).contains(&event.client_y().into());
        if event.target() == event.current_target() && !is_inside {
            close.run(());
        }
    };
    view! {
        <dialog class="ui-dialog" data-hosted=is_hosted aria-label=title.clone() node_ref=node
            on:cancel=cancel on:mousedown=click_outside on:keydown=escape>
            <div node_ref=size data-notices=!is_hosted>
                <header>
                    <h2 dir="auto">{text(title.clone().into())}</h2>
                    <Button variant=Variant::Quiet icon=icons::LuX label=Word::Close.or("Close") on_press=close />
                </header>
                {content}
            </div>
        </dialog>
    }
    .into_any()
}
