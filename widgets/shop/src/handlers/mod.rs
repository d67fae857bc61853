mod page;
mod pay;
pub mod provider;
mod purchase;
mod stock;
mod test_provider;

use std::sync::Arc;

use widget_protocol::Tool;
use widget_server::{Context, Reply, Result, Server, State, ToolError};

use self::{
    provider::{Payments, Source},
    purchase::{Purchase, Stage, money},
};
use crate::tools::*;

pub fn server(payments: Payments) -> Server {
    let payments = Arc::new(payments);
    Server::new("shop")
        .with_store()
        .tool(show_shop)
        .tool(create_checkout)
        .tool(get_checkout)
        .tool(cancel_checkout)
        .tool(pay_with_saved_method)
        .tool(complete_checkout)
        .web_pages(page::routes().with_state(payments.clone()))
        .with_state(payments)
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
    State(payments): State<Arc<Payments>>,
) -> Result<CreateCheckout> {
    let purchase =
        Purchase::price(&call, &stock::shelf(cx.store(), call.currency).await?, cx.user())?;
    let purchase = cx.store().create_with(|id| Purchase { id: id.into(), ..purchase }).await?;
    reply(purchase, &cx, &payments).await
}

async fn get_checkout(
    call: GetCheckout,
    cx: Context,
    State(payments): State<Arc<Payments>>,
) -> Result<GetCheckout> {
    reply(own_purchase(&cx, &call.checkout_session_id).await?, &cx, &payments).await
}

async fn cancel_checkout(
    CancelCheckout { checkout_session_id: id }: CancelCheckout,
    cx: Context,
    State(payments): State<Arc<Payments>>,
) -> Result<CancelCheckout> {
    if find_own(&cx, &id).await?.is_none() {
        return Ok(Reply::new(Cancellation { standing: None }).text("There is no such checkout."));
    }
    let purchase = pay::cancel(cx.store(), &payments, &id).await?;
    let standing = match purchase.stage {
        Stage::Cancelled => None,
        _ => Some(quote(&purchase, &cx, &payments).await),
    };
    Ok(Reply::new(Cancellation { standing }).text(purchase.describe()))
}

async fn pay_with_saved_method(
    call: PayWithSavedMethod,
    cx: Context,
    State(payments): State<Arc<Payments>>,
) -> Result<PayWithSavedMethod> {
    let Purchase { id, .. } = own_purchase(&cx, &call.checkout_session_id).await?;
    if !payments.provider.saved_methods(cx.user()).await.iter().any(|it| it.id == call.method_id) {
        return Err(ToolError::invalid_arguments(
            "`method_id` is not one of this user's saved methods",
        ));
    }
    let purchase = pay::pay(cx.store(), &payments, &id, Source::Saved(&call.method_id)).await?;
    reply(purchase, &cx, &payments).await
}

/// The amount comes from the stored purchase, whatever session the view gave the payment sheet.
async fn complete_checkout(
    call: CompleteCheckout,
    cx: Context,
    State(payments): State<Arc<Payments>>,
) -> Result<CompleteCheckout> {
    let Purchase { id, .. } = own_purchase(&cx, &call.checkout_session_id).await?;
    if call.payment_data.provider != payments.provider.name() {
        return Err(ToolError::invalid_arguments("`payment_data.provider` is not this shop's"));
    }
    let purchase =
        pay::pay(cx.store(), &payments, &id, Source::Token(&call.payment_data.token)).await?;
    Ok(Reply::new(quote(&purchase, &cx, &payments).await.session).text(purchase.describe()))
}

/// The shop's page needs only a purchase's id. The tools also check whose it is.
async fn find_own(cx: &Context, id: &str) -> std::result::Result<Option<Purchase>, ToolError> {
    let purchase: Option<Purchase> = cx.store().get(id).await?;
    Ok(purchase.filter(|it| it.buyer == purchase::buyer(cx.user())))
}

async fn own_purchase(cx: &Context, id: &str) -> std::result::Result<Purchase, ToolError> {
    find_own(cx, id).await?.ok_or_else(purchase::not_found)
}

async fn quote(purchase: &Purchase, cx: &Context, payments: &Payments) -> Quote {
    let page_url = cx.site().url_of(&page::path(&purchase.id));
    let saved = payments.provider.saved_methods(cx.user()).await;
    let session = purchase.session(payments, saved, page_url.clone());
    Quote { session, page_url, failures: purchase.failures }
}

async fn reply<T: Tool<Output = Quote>>(
    purchase: Purchase,
    cx: &Context,
    payments: &Payments,
) -> Result<T> {
    let quote = quote(&purchase, cx, payments).await;
    let link = quote.page_url.as_ref().map(|url| format!("\nThe shop's page for it: {url}"));
    Ok(Reply::new(quote).text(purchase.describe() + &link.unwrap_or_default()))
}
