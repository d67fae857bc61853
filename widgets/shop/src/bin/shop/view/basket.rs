use leptos::prelude::*;
use shop::tools::{CreateCheckout, Product, Shelf, Wanted};
use widget_core::{Saved, ServerData, use_format, use_host};
use widget_ui::{Button, Image, List, ListItem, Variant, icons};

use super::Visit;

#[component]
pub fn Basket(shelf: ServerData<Shelf>, visit: Saved<Visit>) -> impl IntoView {
    let (host, format, is_busy) = (use_host(), use_format(), RwSignal::new(false));
    let currency = move || shelf.with(|it| it.currency).unwrap_or_default();
    let products = move || shelf.data().get().map(|it| it.products).unwrap_or_default();
    let quantity = move |id: &str| {
        visit.get().basket.iter().find(|it| it.id == id).map_or(0, |it| it.quantity)
    };

    let row = move |Product { id, name, description, price, in_stock }| {
        let (src, id) = (picture(&id), StoredValue::new(id));
        let count = move || quantity(&id.read_value());
        let set = move |quantity: u32| {
            let id = id.get_value();
            visit.update(move |Visit { basket, .. }| {
                basket.retain(|it| it.id != id);
                basket.extend((quantity > 0).then(|| Wanted { id: id.clone(), quantity }));
            });
        };
        let note = match in_stock {
            0 => "Out of stock".into(),
            1..=5 => format!("Only {in_stock} left"),
            _ => description,
        };
        let (fewer, more) = (format!("One less {name}"), format!("Add {name}"));
        let detail = format!("{} · {note}", format.money(price, currency().code()));
        view! {
            <ListItem title=name detail leading=|| view! { <Image src alt="" ratio="1" /> }>
                <Button icon=icons::LuMinus label=fewer disabled=move || count() == 0 on_press=move || set(count() - 1) />
                <output>{move || count().to_string()}</output>
                <Button icon=icons::LuPlus label=more disabled=move || { count() >= in_stock.min(99) } on_press=move || set(count() + 1) />
            </ListItem>
        }
        .into_any()
    };
    let check_out = move || {
        let call = CreateCheckout { currency: currency(), items: visit.get().basket };
        is_busy.set(true);
        host.spawn(async move {
            let quote = host.call_tool(&call).await.inspect_err(|_| shelf.refresh());
            is_busy.try_set(false);
            quote.map(|quote| visit.update(move |it| it.checkout = Some(quote.session.id.clone())))
        });
    };
    // Only a guide: the server prices the checkout.
    let subtotal = move || {
        let sum = products().iter().map(|it| it.price * i64::from(quantity(&it.id))).sum();
        format!("{} before tax", format.money(sum, currency().code()))
    };
    view! {
        <List>{move || products().into_iter().map(row).collect_view()}</List>
        <div class="foot">
            <span>{subtotal}</span>
            <Button variant=Variant::Primary busy=is_busy disabled=move || visit.get().basket.is_empty() on_press=check_out>"Check out"</Button>
        </div>
    }
}

fn picture(product: &str) -> String {
    samples::svg_url(match product {
        "mug" => include_str!("../../../../pictures/mug.svg"),
        "teapot" => include_str!("../../../../pictures/teapot.svg"),
        "whisk" => include_str!("../../../../pictures/whisk.svg"),
        _ => include_str!("../../../../pictures/tin.svg"),
    })
}
