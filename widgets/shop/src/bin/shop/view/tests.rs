use shop::tools::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Fault, Feature, Profile, TestHost};
use widget_protocol::checkout::*;

wasm_bindgen_test_configure!(run_in_browser);

fn quote() -> Quote {
    let card = ManagedPaymentMethod {
        id: "m".into(),
        display_name: "Card".into(),
        display_last4: "4242".into(),
        ..Default::default()
    };
    let session = Session {
        id: "c".into(),
        status: Status::ReadyForPayment,
        currency: "USD".into(),
        payment_provider: Some(PaymentProvider {
            managed_payment_methods: Some(vec![card]),
            ..Default::default()
        }),
        ..Default::default()
    };
    Quote { session, page_url: Some("https://shop.example/c".into()), failures: 0 }
}

fn paid() -> Quote {
    let mut quote = quote();
    (quote.session.status, quote.session.order) =
        (Status::Completed, Some(Order { id: "A1".into(), ..Default::default() }));
    quote
}

async fn showing(host: TestHost, currency: Currency, price: i64) -> TestHost {
    let mug = Product {
        id: "mug".into(),
        name: "Mug".into(),
        description: "Blue".into(),
        price,
        in_stock: 9,
    };
    host.mount(crate::main)
        .await
        .send_result::<ShowShop>(Shelf { currency, products: vec![mug] })
        .await;
    host
}

async fn checking_out(host: TestHost) -> TestHost {
    let host = showing(host, Currency::Usd, 100).await;
    host.on_call(|_: CreateCheckout| Ok(quote()));
    host.on_call(|_: GetCheckout| Ok(quote()));
    host.click("Add Mug").await;
    host.click("Check out").await;
    host
}

#[wasm_bindgen_test]
async fn each_currency_has_its_own_decimals() {
    for (currency, shown) in
        [(Currency::Usd, "$123.45"), (Currency::Jpy, "¥12,345"), (Currency::Kwd, "KWD\u{a0}12.345")]
    {
        let host = showing(TestHost::new(Profile::Strict), currency, 12345).await;
        assert_eq!(host.text_of("li .ui-muted"), format!("{shown} · Blue"));
    }
}

#[wasm_bindgen_test]
async fn the_shops_page_comes_first_and_no_card_details_are_asked_for() {
    let host = checking_out(TestHost::new(Profile::Strict)).await;
    assert_eq!(
        host.texts_of(".ways button"),
        ["Pay on the shop's page", "Pay with Card ···· 4242"]
    );
    assert!(host.find_all("input").is_empty());
    host.click("Pay on the shop's page").await;
    assert_eq!(host.uses_of(Feature::OpenLink)[0]["url"], "https://shop.example/c");

    // The user pays there, and the host reloads the widget.
    host.on_call(|_: GetCheckout| Ok(paid()));
    host.mount(crate::main).await;
    assert!(host.text().contains("Your order number is A1") && host.find_all(".ways").is_empty());
}

#[wasm_bindgen_test]
async fn a_saved_method_is_charged_once_and_a_lost_reply_still_gives_the_receipt() {
    let host = checking_out(TestHost::new(Profile::Strict)).await;
    host.click("Pay with Card ···· 4242").await;
    host.click("Pay with Card ···· 4242").await;
    host.on_call(|_: GetCheckout| Ok(paid()));
    host.take_call::<PayWithSavedMethod>().fail("The connection dropped.").await;
    assert_eq!((host.calls::<PayWithSavedMethod>().len(), host.alerts().len()), (1, 0));
    assert!(host.model().contains("paid for order A1"));
}

#[wasm_bindgen_test]
async fn a_closed_sheet_is_a_cancellation() {
    let host =
        checking_out(TestHost::new(Profile::ChatGpt).with(Fault::Refuses(Feature::Checkout))).await;
    host.click("Pay in this chat").await;
    assert!(host.text().contains("The payment was cancelled.") && host.alerts().is_empty());
}

#[wasm_bindgen_test]
async fn a_checkout_that_was_paid_elsewhere_is_not_left_for_another() {
    let host = checking_out(TestHost::new(Profile::Strict)).await;
    host.on_call(|_: CancelCheckout| Ok(Cancellation { standing: Some(paid()) }));
    host.click("Change the basket").await;
    assert!(host.text().contains("Your order number is A1"));
    host.click("Back to the shop").await;
    assert_eq!(host.text_of("output"), "0");
}

#[wasm_bindgen_test]
async fn a_checkout_is_left_only_once_the_server_has_cancelled_it() {
    let host = checking_out(TestHost::new(Profile::Strict)).await;
    host.click("Change the basket").await;
    host.take_call::<CancelCheckout>().fail("The database is away.").await;
    assert!(host.text().contains("The database is away.") && host.find_all("output").is_empty());

    host.on_call(|_: CancelCheckout| Ok(Cancellation { standing: None }));
    host.click("Change the basket").await;
    assert_eq!(host.text_of("output"), "1");
}

#[wasm_bindgen_test]
async fn a_checkout_that_was_cancelled_elsewhere_offers_no_way_to_pay() {
    let host = checking_out(TestHost::new(Profile::Strict)).await;
    let session = Session { status: Status::Canceled, ..quote().session };
    host.on_call(move |_: GetCheckout| Ok(Quote { session: session.clone(), ..quote() }));
    host.mount(crate::main).await;
    assert!(host.text().contains("was cancelled") && host.find_all(".ways").is_empty());
}
