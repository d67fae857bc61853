mod page;
mod pay;
pub mod provider;
mod purchase;
mod stock;

use std::sync::Arc;

use widget_protocol::{Tool, checkout::Session};
use widget_server::{Context, Reply, Result, Server, ToolError};

use self::{
    provider::{Payments, Source},
    purchase::{Purchase, money},
};
use crate::tools::*;

pub fn server(payments: Payments) -> Server {
    let payments = Arc::new(payments);
    let [create, get, saved, sheet] = [(); 4].map(|()| payments.clone());
    Server::new("shop")
        .with_store()
        .tool(show_shop)
        .tool(move |call, cx| create_checkout(call, cx, create.clone()))
        .tool(move |call, cx| get_checkout(call, cx, get.clone()))
        .tool(move |call, cx| pay_with_saved_method(call, cx, saved.clone()))
        .tool(move |call, cx| complete_checkout(call, cx, sheet.clone()))
        .web_pages(page::routes(payments))
}

async fn show_shop(ShowShop { currency }: ShowShop, cx: Context) -> Result<ShowShop> {
    let currency = currency.unwrap_or_default();
    let products = stock::shelf(cx.store(), currency).await?;
    let mut text = String::from("The sample tea shop sells:");
    for Product { id, name, price, in_stock, .. } in &products {
        text += &format!("\n{name} ({id}): {}, {in_stock} in stock", money(*price, currency));
    }
    let step = "Let the user buy in the widget. If they order in words, call create_checkout.";
    Ok(Reply::new(Shelf { currency, products }).text(text).next(step, "Only the user can pay."))
}

async fn create_checkout(
    call: CreateCheckout,
    cx: Context,
    payments: Arc<Payments>,
) -> Result<CreateCheckout> {
    let purchase =
        Purchase::price(&call, &stock::shelf(cx.store(), call.currency).await?, cx.user())?;
    cx.store().put(&purchase.id, &purchase).await?;
    quote(purchase, &cx, &payments).await
}

async fn get_checkout(
    call: GetCheckout,
    cx: Context,
    payments: Arc<Payments>,
) -> Result<GetCheckout> {
    quote(own_purchase(&cx, &call.checkout_session_id).await?, &cx, &payments).await
}

async fn pay_with_saved_method(
    call: PayWithSavedMethod,
    cx: Context,
    payments: Arc<Payments>,
) -> Result<PayWithSavedMethod> {
    let Purchase { id, .. } = own_purchase(&cx, &call.checkout_session_id).await?;
    if !payments.provider.saved_methods(cx.user()).await.iter().any(|it| it.id == call.method_id) {
        return Err(ToolError::invalid_arguments(
            "`method_id` is not one of this user's saved methods",
        ));
    }
    let purchase = pay::pay(cx.store(), &payments, &id, Source::Saved(&call.method_id)).await?;
    quote(purchase, &cx, &payments).await
}

/// The amount comes from the stored purchase, whatever session the view gave the payment sheet.
async fn complete_checkout(
    call: CompleteCheckout,
    cx: Context,
    payments: Arc<Payments>,
) -> Result<CompleteCheckout> {
    let Purchase { id, .. } = own_purchase(&cx, &call.checkout_session_id).await?;
    if call.payment_data.provider != payments.provider.name() {
        return Err(ToolError::invalid_arguments("`payment_data.provider` is not this shop's"));
    }
    let purchase =
        pay::pay(cx.store(), &payments, &id, Source::Token(&call.payment_data.token)).await?;
    Ok(Reply::new(session(&purchase, &cx, &payments).await).text(purchase.describe()))
}

/// The shop's page needs only a purchase's id. The tools also check whose it is.
async fn own_purchase(cx: &Context, id: &str) -> std::result::Result<Purchase, ToolError> {
    let purchase: Option<Purchase> = cx.store().get(id).await?;
    purchase.filter(|it| it.buyer == purchase::buyer(cx.user())).ok_or_else(purchase::not_found)
}

async fn session(purchase: &Purchase, cx: &Context, payments: &Payments) -> Session {
    let saved = payments.provider.saved_methods(cx.user()).await;
    purchase.session(payments, saved, cx.site().url_of(&page::path(&purchase.id)))
}

async fn quote<T: Tool<Output = Quote>>(
    purchase: Purchase,
    cx: &Context,
    payments: &Payments,
) -> Result<T> {
    let page_url = cx.site().url_of(&page::path(&purchase.id));
    let link =
        page_url.as_ref().map(|url| format!("\nThe shop's page for it: {url}")).unwrap_or_default();
    let session = session(&purchase, cx, payments).await;
    Ok(Reply::new(Quote { session, page_url, failures: purchase.failures })
        .text(purchase.describe() + &link))
}
