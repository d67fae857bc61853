mod basket;
mod payment;
#[cfg(test)]
mod tests;

use leptos::prelude::*;
use shop::tools::{Shelf, ShowShop, Wanted};
use widget_core::{WidgetState, use_server_data, use_widget_state};
use widget_protocol::data;
use widget_ui::{Badge, Shell};

use self::{basket::Basket, payment::Payment};

#[data]
#[derive(Default)]
pub struct Visit {
    pub basket: Vec<Wanted>,
    /// The checkout that the basket has gone to. The server knows how that stands.
    pub checkout: Option<String>,
}

impl WidgetState for Visit {
    const KEY: &str = "visit";
}

#[component]
pub fn Shop() -> impl IntoView {
    let shelf = use_server_data::<ShowShop>()
        .refresh_with(|it: &Shelf| ShowShop { currency: Some(it.currency) });
    let visit = use_widget_state::<Visit>();
    let checkout = Memo::new(move |_| visit.get().checkout);
    let leave = move |is_paid: bool| {
        visit.update(move |visit| {
            *visit = Visit {
                basket: if is_paid { Vec::new() } else { visit.basket.clone() },
                checkout: None,
            }
        });
        shelf.refresh();
    };
    let is_open = Memo::new(move |_| shelf.data().read().is_some());
    let body = move || match checkout.get() {
        Some(id) => view! { <Payment id on_leave=leave /> }.into_any(),
        None if is_open.get() => view! { <Basket shelf visit /> }.into_any(),
        None => ().into_any(),
    };
    view! {
        <Shell title="Tea shop" loading=shelf.is_loading() actions=|| view! { <Badge>"Sample data"</Badge> }>{body}</Shell>
    }
}
