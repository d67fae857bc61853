//! Moving items within and between lists, by mouse, touch, taps and keyboard.

mod board;

use std::time::Duration;

use leptos::{
    ev::{KeyboardEvent, MouseEvent, PointerEvent},
    html::Div,
    prelude::*,
};

use self::board::{Board, Spot, attribute};
use crate::{
    Icon, Word, icons,
    support::{
        dom,
        style::use_style,
        text::{aria, flag, text},
    },
};

/// A press that moves less than this many pixels is a click.
const SLOP: i32 = 5;

/// A drop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moved {
    /// The [`Draggable`]'s id.
    pub item: String,
    /// The [`DropZone`]'s id.
    pub zone: String,
    /// The item's new position in that zone.
    pub index: usize,
}

#[derive(Clone, PartialEq)]
struct Held {
    item: String,
    /// `None` while the pointer is outside every zone.
    spot: Option<Spot>,
    by_pointer: bool,
}

#[derive(Clone, Copy)]
struct Drag {
    area: NodeRef<Div>,
    held: RwSignal<Option<Held>>,
    /// The item under a pointer that is down, and where that went down.
    pressed: StoredValue<Option<(String, i32, i32)>>,
    /// The last item that was moved by its handle.
    last_moved: StoredValue<Option<String>>,
    announcement: RwSignal<String>,
    help_id: StoredValue<String>,
    on_move: Callback<Moved>,
}

impl Drag {
    fn board(self, item: &str) -> Option<Board> {
        Board::read(&self.area.try_get_untracked()??.into(), item)
    }

    fn hold(self, board: &Board, spot: Option<Spot>, by_pointer: bool) {
        let held = Some(Held { item: attribute(&board.item, "data-item"), spot, by_pointer });
        if *self.held.read_untracked() != held {
            self.held.set(held);
            let marker = spot.map(|spot| board.marker(spot));
            self.mark(marker);
            marker.filter(|_| !by_pointer).inspect(|it| dom::reveal(it));
            self.announcement.set(spot.map(|spot| board.describe(spot)).unwrap_or_default());
        }
    }

    fn mark(self, marker: Option<&web_sys::HtmlElement>) {
        let old = self.area.get_untracked().and_then(|area| dom::find(&area, "[data-drop]"));
        _ = old.map(|old| old.remove_attribute("data-drop"));
        _ = marker.map(|marker| marker.set_attribute("data-drop", ""));
    }

    /// Lets go, and reports the move if `to` gives a spot other than where the item was.
    fn release(self, to: impl FnOnce(&Board, Option<Spot>) -> Option<Spot>) -> Option<()> {
        self.pressed.set_value(None);
        let Held { item, spot, by_pointer } = self.held.write().take()?;
        self.mark(None);
        let board = self.board(&item)?;
        _ = board.item.remove_attribute("style");
        let spot = to(&board, spot).map_or(board.origin, |spot| board.clamp(spot));
        self.announcement.set(board.describe(spot) + " ✓");
        if spot != board.origin {
            self.on_move.run(board.moved_to(spot));
        }
        self.last_moved.set_value((!by_pointer).then_some(item));
        self.keep_focus();
        Some(())
    }

    /// A move, or its undoing, may draw the item as a new element, and the focus goes with the old one.
    fn keep_focus(self) {
        let restore = move || {
            let is_lost = document().has_focus().ok()?
                && document().active_element()? == document().body()?.into();
            self.board(&self.last_moved.try_get_value()?.filter(|_| is_lost)?)
                .map(|it| it.focus_handle())
        };
        set_timeout(move || _ = restore(), Duration::ZERO);
    }

    fn press(self, event: &PointerEvent) -> Option<()> {
        // A finger anywhere but on the handle is scrolling.
        let grip = if event.pointer_type() == "mouse" { "[data-item]" } else { ".ui-handle" };
        dom::closest(event, grip).filter(|_| event.button() == 0 && event.is_primary())?;
        let item = attribute(&dom::closest(event, "[data-item]")?.into(), "data-item");
        self.pressed.set_value(Some((item, event.page_x(), event.page_y())));
        Some(())
    }

    fn follow(self, event: &PointerEvent) -> Option<()> {
        let (item, x, y) =
            self.pressed.get_value().filter(|_| event.buttons() == 1 && event.is_primary())?;
        let (across, down) = (event.page_x() - x, event.page_y() - y);
        if across.abs().max(down.abs()) < SLOP && !self.is_dragging() {
            return None;
        }
        let board = self.board(&item)?;
        _ = dom::listener(event).set_pointer_capture(event.pointer_id());
        _ = board.item.set_attribute("style", &format!("translate:{across}px {down}px"));
        self.hold(&board, board.spot_at(event.client_x().into(), event.client_y().into()), true);
        Some(())
    }

    fn is_dragging(self) -> bool {
        self.held.read_untracked().as_ref().is_some_and(|held| held.by_pointer)
    }

    fn lift_pointer(self, is_drop: bool) {
        self.pressed.set_value(None);
        if self.is_dragging() {
            self.release(|_, spot| spot.filter(|_| is_drop));
        }
    }

    /// A handle picks its item up, and puts it down. Another's handle, or a zone's button, says where.
    fn click(self, event: &MouseEvent) -> Option<()> {
        let button = dom::closest(event, ".ui-handle, .ui-drop-here")?;
        if self.held.read_untracked().is_some() {
            return self.release(|board, spot| {
                if board.item.contains(Some(&button)) { spot } else { board.spot_of(&button) }
            });
        }
        let board =
            self.board(&attribute(&dom::closest(event, "[data-item]")?.into(), "data-item"))?;
        self.hold(&board, Some(board.origin), false);
        Some(())
    }

    fn key(self, event: &KeyboardEvent) -> Option<()> {
        let Held { item, spot, .. } = self.held.get_untracked()?;
        if event.key() == "Escape" {
            return self.release(|_, _| None);
        }
        let ((across, down), board, spot) = (dom::arrow(event)?, self.board(&item)?, spot?);
        event.prevent_default();
        let spot = Spot {
            zone: spot.zone.saturating_add_signed(across),
            index: spot.index.saturating_add_signed(down),
        };
        self.hold(&board, Some(board.clamp(spot)), false);
        Some(())
    }
}

/// Holds [`DropZone`]s, whose [`Draggable`]s can be moved. It reports a move, and the author makes it.
///
/// A mouse drags an item anywhere, and a finger by its handle. Pressing the handle picks the item up
/// instead: then a tap says where it goes, or the arrows move it, Enter drops it and Escape puts it back.
#[component]
pub fn DragArea(
    /// Runs when an item is dropped somewhere new.
    #[prop(into)]
    on_move: Callback<Moved>,
    children: Children,
) -> impl IntoView {
    use_style(include_str!("drag.css"));
    let drag = Drag {
        area: NodeRef::new(),
        held: RwSignal::new(None),
        pressed: StoredValue::new(None),
        last_moved: StoredValue::new(None),
        announcement: RwSignal::default(),
        help_id: StoredValue::new(dom::new_id()),
        on_move,
    };
    let help = Word::DragHelp
        .or("Press to pick up. The arrows move it, Enter drops it, and Escape puts it back.");
    let is_choosing = flag(move || drag.held.read().as_ref().is_some_and(|held| !held.by_pointer));
    view! {
        <div class="ui-drag" data-choosing=is_choosing node_ref=drag.area
            on:pointerdown=move |event| _ = drag.press(&event) on:pointermove=move |event| _ = drag.follow(&event)
            on:pointerup=move |_| drag.lift_pointer(true) on:pointercancel=move |_| drag.lift_pointer(false)
            on:click=move |event| _ = drag.click(&event) on:keydown=move |event| _ = drag.key(&event)>
            <leptos::context::Provider value=drag>{children()}</leptos::context::Provider>
            <p class="ui-unseen" aria-live="assertive">{text(drag.announcement.into())}</p>
            <p id=drag.help_id.get_value() hidden>{text(help)}</p>
        </div>
    }
}

/// A list of [`Draggable`]s, in a [`DragArea`].
#[component]
pub fn DropZone(
    /// Comes back in [`Moved`].
    #[prop(into)]
    id: String,
    /// Names it for screen readers.
    #[prop(into)]
    label: TextProp,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="ui-zone" role="group" data-zone=id aria-label=text(label)>
            {children()}
            <button type="button" class="ui-drop-here">{text(Word::MoveHere.or("Move here"))}</button>
        </div>
    }
}

/// An item with a handle, in a [`DropZone`].
///
/// # Panics
///
/// Outside a [`DragArea`].
#[component]
pub fn Draggable(
    /// Comes back in [`Moved`]. It is unique in the area.
    #[prop(into)]
    id: String,
    /// Names it for screen readers.
    #[prop(into)]
    label: TextProp,
    children: Children,
) -> impl IntoView {
    let drag: Drag = use_context().expect("a Draggable goes inside a DragArea");
    if drag.last_moved.read_value().as_ref() == Some(&id) {
        drag.keep_focus();
    }
    let (own, verb, name) = (id.clone(), Word::Move.or("Move"), label.clone());
    let is_held = aria(move || drag.held.read().as_ref().is_some_and(|held| held.item == own));
    view! {
        <div class="ui-item" data-item=id data-label=text(label)>
            <div>{children()}</div>
            <button type="button" class="ui-handle" aria-pressed=is_held aria-describedby=drag.help_id.get_value()
                aria-label=text((move || format!("{} {}", verb.get(), name.get())).into())>
                <Icon icon=icons::LuGripVertical />
            </button>
        </div>
    }
}
