//! The booking widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod events;
#[cfg(target_arch = "wasm32")]
mod steps;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::BookingFlow);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use booking::tools::*;
    widget_protocol::Widget::new(
        "The steps of a booking. The user chooses a service, a day and a time, and confirms.",
    )
    .tool::<StartBooking>()
    .tool::<GetBooking>()
    .tool::<ChooseService>()
    .tool::<ChooseDay>()
    .tool::<ChooseTime>()
    .tool::<ConfirmBooking>()
    .tool::<ReopenStep>()
    .border(true)
    .export();
}
