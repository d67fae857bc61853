//! The shop's own page, where a buyer pays and later finds the receipt.

use std::sync::Arc;

use axum::{
    Form, Router,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use widget_protocol::{checkout::PaymentMode, data};
use widget_server::Site;

use super::{
    pay::pay,
    provider::{Payments, Source},
    purchase::{Purchase, Stage, money, not_found},
};

#[data]
struct Submitted {
    token: String,
}

pub fn path(id: &str) -> String {
    format!("/shop/checkout/{id}")
}

pub fn routes() -> Router<Arc<Payments>> {
    Router::new().route(&path("{id}"), get(show).post(submit))
}

async fn show(
    site: Site,
    State(payments): State<Arc<Payments>>,
    Path(id): Path<String>,
) -> Response {
    match site.store().get(&id).await {
        Ok(Some(purchase)) => page(StatusCode::OK, summary(&purchase, &payments)),
        Ok(None) => failure(StatusCode::NOT_FOUND, not_found().message()),
        Err(error) => failure(StatusCode::INTERNAL_SERVER_ERROR, error.message()),
    }
}

async fn submit(
    site: Site,
    State(payments): State<Arc<Payments>>,
    Path(id): Path<String>,
    Form(form): Form<Submitted>,
) -> Response {
    // On a task of its own, so that closing the tab does not stop it between the charge and the order.
    let paying = async move { pay(site.store(), &payments, &id, Source::Token(&form.token)).await };
    match tokio::spawn(paying).await {
        Ok(Ok(purchase)) => Redirect::to(&purchase.id).into_response(),
        _ => failure(
            StatusCode::INTERNAL_SERVER_ERROR,
            "Something went wrong. Go back and reload to see whether it was paid.",
        ),
    }
}

fn failure(status: StatusCode, words: &str) -> Response {
    page(status, html! { p role="alert" { (words) } })
}

fn summary(purchase: &Purchase, payments: &Payments) -> Markup {
    let amount = |amount| money(amount, purchase.currency);
    html! {
        @if payments.mode == PaymentMode::Test { p { "Test mode: no money moves." } }
        table {
            @for line in &purchase.lines { tr { td { (line.quantity) " × " (line.name) } td { (amount(line.subtotal)) } } }
            tr { td { "Tax" } td { (amount(purchase.tax())) } }
            tr { th { "Total" } th { (amount(purchase.total())) } }
        }
        @if let Stage::Open(Some((_, why))) = &purchase.stage { p role="alert" { (why) } }
        @if let Stage::Paid { .. } = purchase.stage {
            p role="status" { "Order " (purchase.order_number()) " is paid. You can go back to the conversation." }
        } @else if let Stage::Cancelled = purchase.stage {
            p role="status" { "This checkout was cancelled, and you were not charged. You can go back to the conversation." }
        } @else {
            form method="post" { (payments.provider.form_fields()) button { "Pay " (amount(purchase.total())) } }
        }
    }
}

fn page(status: StatusCode, body: Markup) -> Response {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width,initial-scale=1";
            title { "Sample tea shop" }
            style { (PreEscaped(include_str!("page.css"))) }
            main { h1 { "Sample tea shop" } (body) }
        }
    };
    // The address is the key to the purchase, so it is kept from caches, frames and other sites.
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (status, headers, Html(document.into_string())).into_response()
}
