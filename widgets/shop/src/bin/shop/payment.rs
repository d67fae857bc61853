//! The three ways to pay. After each, what the view shows is what the server says.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use shop::tools::{CancelCheckout, GetCheckout, PayWithSavedMethod, Quote};
use widget_core::{
    Feature, Host, HostError, ModelContext, Result, use_format, use_host, use_supports,
};
use widget_protocol::checkout::{PaymentMode, Session, Status};
use widget_ui::{Alert, Button, Skeleton, Tone, Variant, icons};

const POLL_MS: u32 = 2000;
const MAX_POLLS: u32 = 450;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    Reading,
    OnShopPage,
    InSheet,
    Charging(usize),
    Cancelled,
}

#[derive(Clone, Copy)]
struct Checkout {
    host: Host,
    id: StoredValue<String>,
    quote: RwSignal<Option<Quote>>,
    doing: RwSignal<Doing>,
}

impl Checkout {
    fn is_busy(self) -> bool {
        matches!(self.doing.get(), Doing::Reading | Doing::InSheet | Doing::Charging(_))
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
        let Some(old) = self.quote.try_get_untracked().filter(|old| old.as_ref() != Some(&quote))
        else {
            return quote;
        };
        // A slow read must not take a receipt away.
        if old.as_ref().is_none_or(|old| old.session.order.is_none()) {
            self.quote.set(Some(quote.clone()));
            if let Some(order) = &quote.session.order {
                let context = ModelContext::default()
                    .text(&format!("The user has paid for order {}.", order.id));
                // The order stands whether or not the model hears of it.
                leptos::task::spawn_local(
                    async move { _ = self.host.set_model_context(context).await },
                );
            }
        }
        quote
    }

    async fn on_shop_page(self, url: String) -> Result<Doing> {
        self.host.open_link(url).await?;
        for _ in 0..MAX_POLLS {
            TimeoutFuture::new(POLL_MS).await;
            if self.doing.try_get_untracked() != Some(Doing::OnShopPage)
                || self.read().await.is_ok_and(|it| has_ended(&it))
            {
                break;
            }
        }
        Ok(Doing::Nothing)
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
    let checkout = Checkout {
        host: use_host(),
        id: StoredValue::new(id),
        quote: RwSignal::new(None),
        doing: RwSignal::new(Doing::Nothing),
    };
    let Checkout { quote, doing, .. } = checkout;
    checkout.run(Doing::Reading, async move { checkout.read().await.map(|_| Doing::Nothing) });

    let is_paid = move || quote.read().as_ref().is_some_and(|it| it.session.order.is_some());
    // A checkout that is paid, or could still be, must not be left for another.
    let leave = move || match is_paid() {
        true => on_leave.run(true),
        false => {
            let call = CancelCheckout { checkout_session_id: checkout.id.get_value() };
            checkout.run(Doing::Reading, async move {
                match checkout.host.call_tool(&call).await?.standing {
                    Some(quote) => _ = checkout.show(quote),
                    None => _ = on_leave.try_run(false),
                }
                Ok(Doing::Nothing)
            })
        }
    };
    let status = move || {
        let Session { order, messages, status, .. } = quote.get()?.session;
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
    let body = move || match quote.get() {
        Some(quote) if has_ended(&quote) => bill(quote.session),
        Some(quote) => vec![bill(quote.session.clone()), ways_to_pay(checkout, quote)].into_any(),
        None if doing.get() == Doing::Nothing => ().into_any(),
        None => view! { <Skeleton /> }.into_any(),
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
