use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::{doc::*, *};
use widget_host::{Fault, Profile, TestHost, Value, json};
use widget_protocol::checkout::{CompleteCheckout, ErrorCode, Order, Session, Status};

use crate::{
    connect, hooks,
    state::{Notes, add},
    strict,
};

fn order() -> Order {
    Order {
        id: "o1".into(),
        checkout_session_id: "s1".into(),
        permalink_url: "https://shop.example/o1".into(),
    }
}

fn session() -> Session {
    Session {
        id: "s1".into(),
        status: Status::ReadyForPayment,
        currency: "USD".into(),
        ..Session::default()
    }
}

/// Uses a feature, and describes what came back.
async fn exercise(view: Host, feature: Feature) -> Result<String> {
    let done = |()| String::new();
    let url = "https://example.com/";
    match feature {
        Feature::CallTool => {
            view.call_tool(&Add { amount: 2 }).await.map(|it| it.value.to_string())
        }
        Feature::Message => view.send_message("Hi").await.map(done),
        Feature::ModelContext => {
            view.set_model_context(ModelContext::default().text("Hi")).await.map(done)
        }
        Feature::OpenLink => view.open_link(url).await.map(done),
        Feature::DisplayMode => {
            view.request_display_mode(DisplayMode::Pip).await.map(|it| it.as_str().into())
        }
        Feature::Close => view.request_close().await.map(done),
        Feature::UploadFile => {
            let file =
                web_sys::File::new_with_str_sequence(&js_sys::Array::new(), "a.png").unwrap();
            view.upload_file(file, true).await.map(|id| id.0)
        }
        Feature::SelectFiles => view.select_files().await.map(|files| files[0].file_id.0.clone()),
        Feature::FileUrl => view.file_url(FileId("f1".into())).await,
        Feature::Modal => {
            view.request_modal(Some("ui://a/b.html".into()), Count { value: 1 }).await.map(done)
        }
        Feature::Checkout => view
            .request_checkout(session())
            .await
            .map(|it| (it == Checkout::Paid(order())).to_string()),
        Feature::OpenInApp => view.set_open_in_app_url(url).await.map(done),
        other => panic!("{other:?} has no member, or is tested with state"),
    }
}

/// Each feature, what its member must be called with, and what must come back.
fn members() -> [(Feature, Value, &'static str); 12] {
    let session = json!({
        "id": "s1", "status": "ready_for_payment", "currency": "USD", "payment_mode": "test",
        "line_items": [], "totals": [], "fulfillment_options": [], "messages": [], "links": [],
    });
    [
        (Feature::CallTool, json!({ "name": "add", "arguments": { "amount": 2 } }), "2"),
        (Feature::Message, json!({ "prompt": "Hi" }), ""),
        (
            Feature::ModelContext,
            json!({ "modelContent": "Hi", "privateContent": null, "imageIds": [] }),
            "",
        ),
        (Feature::OpenLink, json!({ "href": "https://example.com/" }), ""),
        (Feature::DisplayMode, json!({ "mode": "pip" }), "pip"),
        (Feature::Close, Value::Null, ""),
        (
            Feature::UploadFile,
            json!({ "name": "a.png", "options": { "library": true } }),
            "file_uploaded",
        ),
        (Feature::SelectFiles, Value::Null, "file_selected"),
        (Feature::FileUrl, json!({ "fileId": "f1" }), "https://files.example/f1"),
        (Feature::Modal, json!({ "template": "ui://a/b.html", "params": { "value": 1 } }), ""),
        (Feature::Checkout, session, "true"),
        (Feature::OpenInApp, json!({ "href": "https://example.com/" }), ""),
    ]
}

#[wasm_bindgen_test]
async fn each_member_present() {
    let (host, view) = connect(TestHost::new(Profile::OpenAiOnly)).await;
    host.on_call(|Add { amount }| Ok(Count { value: amount }));
    host.on_call(|_: CompleteCheckout| Ok(Session { order: Some(order()), ..session() }));
    for (feature, arguments, returned) in members() {
        assert!(view.supports(feature), "{feature:?}");
        assert_eq!(exercise(view, feature).await, Ok(returned.into()), "{feature:?}");
        assert_eq!(host.uses_of(feature), [arguments]);
    }
}

#[wasm_bindgen_test]
async fn each_member_absent() {
    let lacking = |profile| {
        members().into_iter().fold(TestHost::new(profile), |host, it| host.with(Fault::Lacks(it.0)))
    };
    for profile in [Profile::OpenAiOnly, Profile::ChatGpt] {
        let (_, view) = connect(lacking(profile)).await;
        // A bridge takes the request to close as a notification, and so never says no.
        for (feature, ..) in members()
            .into_iter()
            .filter(|it| it.0 != Feature::Close || profile == Profile::OpenAiOnly)
        {
            let result = exercise(view, feature).await;
            assert!(
                matches!(result, Err(HostError::Unsupported(_))),
                "{profile:?} {feature:?}: {result:?}"
            );
            assert!(
                !view.supports(feature) || feature == Feature::CallTool,
                "{profile:?} {feature:?}"
            );
        }
    }
}

#[wasm_bindgen_test]
async fn each_member_rejecting() {
    let refusing = members()
        .into_iter()
        .fold(TestHost::new(Profile::OpenAiOnly), |host, it| host.with(Fault::Refuses(it.0)));
    let (host, view) = connect(refusing).await;
    for (feature, ..) in members() {
        let refused = exercise(view, feature).await.unwrap_err().to_string();
        assert!(refused.starts_with("The host refused: Not allowed"), "{feature:?}: {refused}");
        assert_eq!(host.uses_of(feature).len(), 1, "{feature:?}");
    }
}

#[wasm_bindgen_test]
async fn the_standard_route_comes_first() {
    let (host, view) = connect(TestHost::new(Profile::ChatGpt)).await;
    for feature in
        [Feature::Message, Feature::ModelContext, Feature::OpenLink, Feature::DisplayMode]
    {
        exercise(view, feature).await.unwrap();
        let routes =
            [feature.method(), feature.member()].map(|name| host.sent(name.unwrap()).len());
        assert_eq!(routes, [1, 0], "{feature:?}");
    }
}

#[wasm_bindgen_test]
async fn a_member_that_comes_late_is_noticed_and_one_that_throws_is_a_refusal() {
    let host = TestHost::new(Profile::ChatGpt).with(Fault::Lacks(Feature::SelectFiles));
    let (view, can_select) =
        hooks(&host, || (use_host(), use_supports(Feature::SelectFiles))).await;
    assert!(!can_select.get_untracked());
    js_sys::eval("window.openai.selectFiles = () => { throw new Error('at once') }").unwrap();
    host.set_locale("en-GB").await;
    assert!(can_select.get_untracked());
    assert_eq!(
        view.select_files().await,
        Err(HostError::Refused { code: None, message: "at once".into() })
    );
}

#[wasm_bindgen_test]
async fn early_forms_of_the_members_work() {
    let (host, view) = connect(TestHost::new(Profile::OpenAiOnly)).await;
    host.on("callTool", |_| json!({ "result": "{\"value\":9}" }));
    assert_eq!(view.call_tool(&ShowCount {}).await, Ok(Count { value: 9 }));
    js_sys::eval(
        "openai.sendFollowupTurn = openai.sendFollowUpMessage; delete openai.sendFollowUpMessage",
    )
    .unwrap();
    view.send_message("Hi").await.unwrap();
    assert_eq!(host.model().messages, ["Hi"]);
}

#[wasm_bindgen_test]
async fn checkout_reads_each_shape_of_reply() {
    let (host, view) = connect(TestHost::new(Profile::ChatGpt)).await;
    for reply in [
        json!(order()),
        json!({ "order": order() }),
        json!({ "structuredContent": { "order": order() } }),
    ] {
        host.on("requestCheckout", move |_| reply.clone());
        assert_eq!(view.request_checkout(session()).await, Ok(Checkout::Paid(order())));
    }
    let messages = ["requires_3ds", "novel"]
        .map(|code| json!({ "type": "error", "code": code, "content": "No" }));
    host.on("requestCheckout", move |_| json!({ "messages": messages }));
    let Ok(Checkout::NotPaid(messages)) = view.request_checkout(session()).await else {
        panic!("paid")
    };
    let codes: Vec<_> = messages.into_iter().filter_map(|message| message.code).collect();
    assert_eq!(codes, [ErrorCode::Requires3ds, ErrorCode::Other("novel".into())]);
    host.on("requestCheckout", |_| Value::Null);
    assert!(matches!(view.request_checkout(session()).await, Err(HostError::Undecodable(_))));
}

#[wasm_bindgen_test]
async fn a_refusal_in_a_result_is_an_error_and_a_link_that_runs_code_is_not_sent() {
    let (host, view) = connect(strict().with(Fault::Refuses(Feature::OpenLink))).await;
    assert!(matches!(view.open_link("https://example.com").await, Err(HostError::Refused { .. })));
    for url in [" JavaScript:alert(1)", "java\tscript:alert(1)", "data:text/html,x", "/relative"] {
        assert!(matches!(view.open_link(url).await, Err(HostError::Unencodable(_))), "{url}");
    }
    assert_eq!(host.uses_of(Feature::OpenLink).len(), 1);
}

#[wasm_bindgen_test]
async fn a_view_carries_on_where_its_height_and_state_members_are_absent_or_rejecting() {
    for member in
        ["undefined", "() => Promise.reject(new Error('no'))", "() => { throw new Error('no') }"]
    {
        let host = TestHost::new(Profile::OpenAiOnly);
        let (view, notes) = hooks(&host, || (use_host(), use_widget_state::<Notes>())).await;
        js_sys::eval(&format!("openai.notifyIntrinsicHeight = openai.setWidgetState = {member}"))
            .unwrap();
        view.set_size(Some((1.0, 2.0)));
        add(notes, "a");
        host.wait(0).await;
        assert_eq!(notes.signal().get_untracked().lines, ["a"]);
        assert_eq!(host.alerts().len(), usize::from(member != "undefined"));
        assert_eq!(view.send_message("Still here").await, Ok(()));
    }
}
