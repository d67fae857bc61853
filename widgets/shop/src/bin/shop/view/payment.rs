//! The three ways to pay. After each, what the view shows is what the server says.

use std::time::Duration;

use leptos::prelude::*;
use shop::tools::{CancelCheckout, GetCheckout, PayWithSavedMethod, Quote};
use widget_core::{
    Feature, HandOff, Host, HostError, Result, ServerData, use_format, use_hand_off, use_host,
    use_server_read, use_supports,
};
use widget_protocol::{
    checkout::{PaymentMode, Session, Status},
    data,
};
use widget_ui::{Alert, Button, Skeleton, Tone, Variant, icons};

#[data]
struct OrderPaid {
    order: String,
}

impl HandOff for OrderPaid {
    const NAME: &str = "order_paid";

    fn report(&self) -> String {
        format!("The user has paid for order {}.", self.order)
    }

    fn next_step(&self) -> String {
        "Do not start another checkout for it.".into()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    Leaving,
    OnShopPage,
    InSheet,
    Charging(usize),
    Cancelled,
}

#[derive(Clone, Copy)]
struct Checkout {
    host: Host,
    id: StoredValue<String>,
    server: ServerData<Quote>,
    /// A receipt shows at once, and no slow read takes it away.
    receipt: RwSignal<Option<Quote>>,
    doing: RwSignal<Doing>,
}

impl Checkout {
    fn is_busy(self) -> bool {
        matches!(self.doing.get(), Doing::Leaving | Doing::InSheet | Doing::Charging(_))
    }

    fn run(self, doing: Doing, work: impl Future<Output = Result<Doing>> + 'static) {
        self.doing.set(doing);
        self.host.spawn(Box::pin(async move {
            let outcome = work.await;
            if self.doing.try_get_untracked() == Some(doing) {
                self.doing.set(outcome.clone().unwrap_or(Doing::Nothing));
            }
            outcome
        }));
    }

    async fn read(self) -> Result<Quote> {
        let checkout_session_id = self.id.try_get_value().ok_or(HostError::Closed)?;
        Ok(self.show(self.host.call_tool(&GetCheckout { checkout_session_id }).await?))
    }

    fn show(self, quote: Quote) -> Quote {
        match quote.session.order {
            Some(_) => _ = self.receipt.try_set(Some(quote.clone())),
            None => self.server.refresh(),
        }
        quote
    }

    async fn on_shop_page(self, url: String) -> Result<Doing> {
        self.server.refresh();
        self.host.open_link(url).await.map(|()| Doing::OnShopPage)
    }

    async fn with_saved(self, method_id: String) -> Result<Doing> {
        let call = PayWithSavedMethod { checkout_session_id: self.id.get_value(), method_id };
        match self.host.call_tool(&call).await {
            Ok(quote) => _ = self.show(quote),
            // The charge may have gone through all the same.
            Err(error) if !self.read().await.is_ok_and(|it| it.session.order.is_some()) => {
                return Err(error);
            }
            Err(_) => {}
        }
        Ok(Doing::Nothing)
    }

    /// Hosts report a decline and a cancellation alike, so the server's count of failures tells them apart.
    async fn in_sheet(self) -> Result<Doing> {
        let before = self.read().await?;
        if has_ended(&before) {
            return Ok(Doing::Nothing);
        }
        let ended = self.host.request_checkout(before.session).await;
        let after = self.read().await?;
        match ended {
            _ if after.session.status != Status::ReadyForPayment
                || after.failures > before.failures =>
            {
                Ok(Doing::Nothing)
            }
            Ok(_) | Err(HostError::Refused { .. }) => Ok(Doing::Cancelled),
            Err(error) => Err(error),
        }
    }
}

#[component]
pub fn Payment(id: String, #[prop(into)] on_leave: Callback<bool>) -> impl IntoView {
    // The buyer may pay on the shop's page, even after a reload.
    let server = use_server_read(GetCheckout { checkout_session_id: id.clone() })
        .poll_while(Duration::from_secs(2), |quote| !has_ended(quote));
    let (receipt, doing) = (RwSignal::new(None), RwSignal::new(Doing::Nothing));
    let checkout = Checkout { host: use_host(), id: StoredValue::new(id), server, receipt, doing };
    let quote = move || receipt.get().or_else(|| server.data().get());
    use_hand_off(move || Some(OrderPaid { order: quote()?.session.order?.id }));

    let is_paid = move || quote().is_some_and(|it| it.session.order.is_some());
    // A checkout that is paid, or could still be, must not be left for another.
    let leave = move || match is_paid() {
        true => on_leave.run(true),
        false => {
            let call = CancelCheckout { checkout_session_id: checkout.id.get_value() };
            checkout.run(Doing::Leaving, async move {
                match checkout.host.call_tool(&call).await?.standing {
                    Some(quote) => _ = checkout.show(quote),
                    None => _ = on_leave.try_run(false),
                }
                Ok(Doing::Nothing)
            })
        }
    };
    let status = move || {
        let Session { order, messages, status, .. } = quote()?.session;
        let (tone, words) = match (order, doing.get(), messages.into_iter().next()) {
            (Some(order), ..) => {
                (Tone::Success, format!("Paid. Your order number is {}.", order.id))
            }
            _ if status == Status::Canceled => {
                (Tone::Neutral, "This checkout was cancelled.".into())
            }
            (_, Doing::Cancelled, _) => (Tone::Neutral, "The payment was cancelled.".into()),
            (_, Doing::Nothing | Doing::OnShopPage, Some(failure)) => {
                (Tone::Danger, failure.content)
            }
            (_, Doing::OnShopPage, _) => {
                (Tone::Info, "Waiting for you to pay on the shop's page.".into())
            }
            _ => return None,
        };
        Some(view! { <Alert tone>{words}</Alert> }.into_any())
    };
    let body = move || match quote() {
        Some(quote) if has_ended(&quote) => bill(quote.session),
        Some(quote) => vec![bill(quote.session.clone()), ways_to_pay(checkout, quote)].into_any(),
        None => server.is_loading().get().then(|| view! { <Skeleton /> }).into_any(),
    };
    view! {
        {status}
        {body}
        <Button variant=Variant::Quiet disabled=move || checkout.is_busy() on_press=leave>
            {move || if is_paid() { "Back to the shop" } else { "Change the basket" }.to_owned()}
        </Button>
    }
}

fn has_ended(quote: &Quote) -> bool {
    matches!(quote.session.status, Status::Completed | Status::Canceled)
}

fn bill(Session { line_items, totals, currency, payment_mode, .. }: Session) -> AnyView {
    let format = use_format();
    let items = line_items
        .into_iter()
        .map(|it| (format!("{} × {}", it.item.quantity, it.name.unwrap_or(it.id)), it.subtotal));
    let line =
        |(words, amount)| view! { <dt>{words}</dt><dd>{format.money(amount, &currency)}</dd> };
    let lines = items
        .chain(totals.into_iter().map(|it| (it.display_text, it.amount)))
        .map(line)
        .collect_view();
    let note = if payment_mode == PaymentMode::Test { "Test mode: no money moves." } else { "" };
    view! { <dl>{lines}</dl><p class="ui-muted note">{note}</p> }.into_any()
}

fn ways_to_pay(checkout: Checkout, Quote { session, page_url, .. }: Quote) -> AnyView {
    let way = |variant, icon, words: String, doing: Doing, pay: Box<dyn Fn() + Send + Sync>| {
        let busy = move || checkout.doing.get() == doing && checkout.is_busy();
        view! { <Button variant icon busy disabled=move || checkout.is_busy() on_press=move || pay()>{words}</Button> }.into_any()
    };
    let mut ways = Vec::new();
    if let Some(url) = page_url {
        let pay = move || checkout.run(Doing::OnShopPage, checkout.on_shop_page(url.clone()));
        ways.push(way(
            Variant::Primary,
            icons::LuExternalLink,
            "Pay on the shop's page".into(),
            Doing::OnShopPage,
            Box::new(pay),
        ));
    }
    if use_supports(Feature::Checkout).get() {
        let pay = move || checkout.run(Doing::InSheet, checkout.in_sheet());
        ways.push(way(
            Variant::Secondary,
            icons::LuWallet,
            "Pay in this chat".into(),
            Doing::InSheet,
            Box::new(pay),
        ));
    }
    let saved =
        session.payment_provider.and_then(|it| it.managed_payment_methods).unwrap_or_default();
    for (index, method) in saved.into_iter().enumerate() {
        let (words, doing) = (
            format!("Pay with {} ···· {}", method.display_name, method.display_last4),
            Doing::Charging(index),
        );
        let pay = move || checkout.run(doing, checkout.with_saved(method.id.clone()));
        ways.push(way(Variant::Secondary, icons::LuCreditCard, words, doing, Box::new(pay)));
    }
    view! { <div class="ways">{ways}</div> }.into_any()
}
