use kanban::tools::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Fault, Feature, Profile, TestHost, json};

wasm_bindgen_test_configure!(run_in_browser);

fn board() -> Board {
    let card = |id, title: &str| Card { id, title: title.into(), tag: None };
    let column = |name: &str, cards| Column { name: name.into(), limit: None, cards };
    let columns =
        vec![column("To do", vec![card(1, "Plan"), card(2, "Build")]), column("Done", vec![])];
    Board { board: "b".into(), title: "Launch".into(), columns }
}

async fn showing(host: TestHost) -> TestHost {
    host.mount(crate::main).await;
    let details = vec![Details { card: 1, text: "The long story".into() }];
    host.send_result_with_hidden::<ShowBoard>(board(), AllDetails { details }).await;
    host
}

async fn move_plan_to_done(host: &TestHost) {
    host.click("Move Plan").await;
    host.find("[aria-label='Move Plan']").focus().unwrap();
    host.press("ArrowRight").await;
    host.click("Move Plan").await;
}

#[wasm_bindgen_test]
async fn a_move_shows_at_once_and_is_taken_back_if_it_fails() {
    for profile in Profile::ALL {
        let host = showing(TestHost::new(profile)).await;
        move_plan_to_done(&host).await;
        assert_eq!(host.texts_of("[aria-label=Done] .title"), ["Plan"]);

        let call = host.take_call::<MoveCard>();
        assert_eq!(call.input, MoveCard { board: "b".into(), card: 1, column: 1, position: 0 });
        call.fail("Done is full.").await;
        host.wait(20).await;
        assert_eq!(host.texts_of("[aria-label='To do'] .title"), ["Plan", "Build"]);
        assert_eq!(host.alerts(), ["Done is full."]);
    }
}

#[wasm_bindgen_test]
async fn details_come_from_the_hidden_data_and_stay_from_the_model() {
    let host = showing(TestHost::new(Profile::Strict)).await;
    host.click("Plan").await;
    assert_eq!(host.text_of("dialog[open] p"), "The long story");
    assert!(host.calls::<GetCardDetails>().is_empty() && !host.model().contains("long story"));
}

#[wasm_bindgen_test]
async fn details_are_fetched_where_the_host_drops_them() {
    let host = showing(TestHost::new(Profile::Strict).with(Fault::DropsMeta)).await;
    host.click("Plan").await;
    host.take_call::<GetCardDetails>().fail("The board is gone.").await;
    assert_eq!(host.alerts(), ["The board is gone."]);
    host.click("Close").await;
    host.click("Plan").await;
    host.take_call::<GetCardDetails>().reply(Details { card: 1, text: "Fetched".into() }).await;
    assert_eq!(host.text_of("dialog[open] p"), "Fetched");
}

#[wasm_bindgen_test]
async fn details_open_in_the_hosts_modal_where_there_is_one() {
    let host = showing(TestHost::new(Profile::ChatGpt)).await;
    host.click("Plan").await;
    assert!(host.find_all("dialog").is_empty());

    let view = json!({ "mode": "modal", "params": host.uses_of(Feature::Modal)[0]["params"] });
    let modal = TestHost::new(Profile::ChatGpt).with_context(json!({ "openai/view": view }));
    modal.mount(crate::main).await;
    assert_eq!(
        modal.find("#widget").inner_text().split_whitespace().collect::<Vec<_>>(),
        ["Plan", "The", "long", "story"]
    );
}
