//! Paging the orders in from the server.

use std::cell::Cell;

use explorer::tools::{GetOrders, Orders};
use leptos::prelude::*;
use widget_core::{HostError, Pages, use_pages};

pub fn use_orders() -> (RwSignal<Orders>, Pages) {
    let (orders, count) = (RwSignal::<Orders>::default(), Cell::new(0_u32));
    let take = move |page, is_last| {
        let added = orders.write_untracked().append(page);
        count.update(|count| count + 1);
        // The view goes over all the orders each time, so it is told only when they have doubled.
        if is_last || count.get().is_power_of_two() {
            orders.notify();
        }
        added.ok_or(HostError::Undecodable("a page's lists do not match".into()))
    };
    (orders, use_pages(|cursor| GetOrders { cursor }, take))
}
