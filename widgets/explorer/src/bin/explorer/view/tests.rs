use explorer::tools::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Fault, Feature, Profile, TestHost, json};
use widget_protocol::Page;

wasm_bindgen_test_configure!(run_in_browser);

/// Of three pages, each with an order from the north and one from the south.
fn page(number: u32) -> Page<Orders> {
    let note = vec![format!("=page({number})"), String::new()];
    let orders = Orders {
        day: vec![0, 363],
        region: vec![0, 1],
        product: vec![0, 0],
        quantity: vec![1, 2],
        cents: vec![150, 1000],
        note,
    };
    Page { data: orders, next: if number == 0 { vec!["1".into(), "2".into()] } else { vec![] } }
}

async fn mounted() -> TestHost {
    let host = TestHost::new(Profile::Strict).mount(crate::main).await;
    host.send_partial_input(json!({ "title": "Sal" })).await;
    host
}

async fn loaded() -> TestHost {
    let host = mounted().await;
    host.on_call(|call: GetOrders| Ok(page(call.cursor.unwrap().parse().unwrap())));
    host.take_call::<GetOrders>().reply(page(0)).await;
    host
}

#[wasm_bindgen_test]
async fn draws_while_the_input_streams_in() {
    let host = loaded().await;
    assert_eq!(host.text_of("h1"), "Sal");
    for charts in [json!(["revenue_by_region"]), json!(["revenue_by_region", "revenue_by_we"])] {
        host.send_partial_input(json!({ "title": "Sales", "charts": charts })).await;
        assert_eq!(host.texts_of("figcaption"), ["Revenue by region"]);
    }
    assert_eq!(host.texts_of(".ui-bar")[..2], ["$4.5", "$30"]);
}

#[wasm_bindgen_test]
async fn echoes_of_its_pages_leave_the_draft_alone() {
    let host = mounted().await.with(Fault::EchoesCalls);
    host.on_call(|call: GetOrders| Ok(page(call.cursor.unwrap().parse().unwrap())));
    host.take_call::<GetOrders>().reply(page(0)).await;
    host.send_partial_input(json!({ "title": "Sales" })).await;
    assert_eq!((host.text_of("h1"), host.alerts().len()), ("Sales".into(), 0));
}

#[wasm_bindgen_test]
async fn keeps_pages_in_order_and_goes_on_after_a_failure() {
    let host = mounted().await;
    host.take_call::<GetOrders>().reply(page(0)).await;
    let (second, third) = (host.take_call::<GetOrders>(), host.take_call::<GetOrders>());
    third.reply(page(2)).await;
    second.fail("Too busy.").await;
    assert!(host.alerts()[0].contains("Too busy."));
    host.on_call(|call: GetOrders| Ok(page(call.cursor.unwrap().parse().unwrap())));
    host.click("Try again").await;
    assert_eq!(host.texts_of("td[title^='=']"), ["=page(0)", "=page(1)", "=page(2)"]);
}

#[wasm_bindgen_test]
async fn the_model_filters_the_view_and_the_file_follows() {
    let host = loaded().await;
    let in_region = |region: &str| FilterOrders {
        filter: Filter { region: Some(region.into()), ..Filter::default() },
    };
    assert!(host.call_view_tool(in_region("Mars")).await.unwrap_err().contains("North, South"));
    let summary = host.call_view_tool(in_region("north")).await.unwrap();
    assert_eq!(
        (summary.orders, summary.revenue, host.text_of("header p")),
        (3, 450, "3 sample orders · $4.50".into())
    );

    host.click("Download as CSV").await;
    let file = host.uses_of(Feature::Download)[0]["contents"][0]["resource"]["text"].clone();
    let lines: Vec<&str> = file.as_str().unwrap().lines().collect();
    assert_eq!((lines.len(), lines[1]), (4, r#""2026-01-01","North","Lamp",1,1.5,"'=page(0)""#));
}
