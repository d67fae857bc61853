//! The shop widget: its view on wasm, and its declaration natively.

#[cfg(target_arch = "wasm32")]
mod basket;
#[cfg(target_arch = "wasm32")]
mod payment;
#[cfg(target_arch = "wasm32")]
mod view;

#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

#[cfg(target_arch = "wasm32")]
fn main() {
    widget_core::mount(view::Shop);
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use shop::tools::*;
    widget_protocol::Widget::new("The products, a basket, the ways to pay and the receipt.")
        .tool::<ShowShop>()
        .tool::<CreateCheckout>()
        .tool::<GetCheckout>()
        .tool::<CancelCheckout>()
        .tool::<PayWithSavedMethod>()
        .tool::<CompleteCheckout>()
        .border(true)
        .export();
}
