use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::{doc::*, *};
use widget_host::{Fault, Profile, TestHost, json};
use widget_protocol::{data, tool};

use crate::{connect, hooks, strict};

const D6: RollDice = RollDice { sides: 6 };

fn roll(value: u32) -> Roll {
    Roll { sides: 6, value }
}

#[wasm_bindgen_test]
async fn input_and_result_arrive_once_in_every_host() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        let changes = RwSignal::new(0);
        let (input, result) = hooks(&host, move || {
            let result = use_tool_result::<RollDice>();
            Effect::watch(move || result.track(), move |_, _, _| *changes.write() += 1, false);
            (use_tool_input::<RollDice>(), result)
        })
        .await;
        assert!(input.get_untracked().is_pending() && result.get_untracked().is_pending());
        host.send_input(D6).await;
        host.send_result::<RollDice>(roll(4)).await;
        host.send_result::<RollDice>(roll(4)).await;
        assert_eq!(input.get_untracked(), ToolState::Ready(D6));
        assert_eq!(result.get_untracked(), ToolState::Ready(roll(4)));
        assert_eq!(changes.get_untracked(), 1, "{profile:?}");
    }
}

#[wasm_bindgen_test]
async fn a_failure_is_a_state_and_a_notice_in_every_host() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        let result = hooks(&host, use_tool_result::<RollDice>).await;
        host.send_failure("No dice.").await;
        assert_eq!(
            result.get_untracked(),
            ToolState::Failed(HostError::ToolFailed("No dice.".into()))
        );
        assert_eq!(host.alerts(), ["No dice."]);
    }
}

#[wasm_bindgen_test]
async fn a_view_can_take_the_notices_over() {
    let host = strict();
    let notices = hooks(&host, use_notices).await;
    host.send_failure("No dice.").await;
    assert_eq!(notices.get_untracked()[0].text, "No dice.");
    assert!(host.alerts().is_empty());
}

#[wasm_bindgen_test]
async fn drafts_stream_until_the_input_is_whole_or_cancelled() {
    #[data]
    struct Draft {
        sides: Option<u32>,
    }
    let host = strict();
    let (draft, result) =
        hooks(&host, || (use_partial_input::<Draft>(), use_tool_result::<RollDice>())).await;
    for (arguments, sides) in
        [(json!({}), None), (json!({ "sides": 2 }), Some(2)), (json!({ "sides": "" }), Some(2))]
    {
        host.send_partial_input(arguments).await;
        assert_eq!(draft.get_untracked(), Some(Draft { sides }));
    }
    host.send_input(D6).await;
    host.send_partial_input(json!({ "sides": 3 })).await;
    assert_eq!(draft.get_untracked(), Some(Draft { sides: Some(6) }));
    host.send_cancelled("stopped").await;
    assert_eq!(result.get_untracked(), ToolState::Cancelled(Some("stopped".into())));
}

#[wasm_bindgen_test]
async fn echoes_of_the_views_own_calls_change_nothing_and_real_news_does() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile).with(Fault::EchoesCalls);
        let (view, input, result) = hooks(&host, || {
            (use_host(), use_tool_input::<RollDice>(), use_tool_result::<RollDice>())
        })
        .await;
        host.send_input(D6).await;
        host.send_result::<RollDice>(roll(4)).await;
        host.on_call(|Add { amount }| Ok(Count { value: amount }));
        view.call_tool(&Add { amount: 1 }).await.unwrap();
        host.send_result::<Add>(Count { value: 1 }).await;
        assert_eq!(input.get_untracked(), ToolState::Ready(D6));
        assert_eq!(result.get_untracked(), ToolState::Ready(roll(4)));
        host.send_result::<RollDice>(roll(5)).await;
        assert_eq!(result.get_untracked(), ToolState::Ready(roll(5)));
    }
}

#[wasm_bindgen_test]
async fn news_that_comes_during_the_views_own_call_is_not_lost() {
    let host = strict().with(Fault::EchoesCalls);
    let (add, result) = hooks(&host, || (use_tool::<Add>(), use_tool_result::<RollDice>())).await;
    host.send_result::<RollDice>(roll(4)).await;
    add.dispatch(Add { amount: 1 });
    host.wait(0).await;
    host.send_result::<RollDice>(roll(5)).await;
    host.take_call::<Add>().reply(Count { value: 1 }).await;
    assert_eq!(result.get_untracked(), ToolState::Ready(roll(5)));
}

#[wasm_bindgen_test]
async fn an_echo_is_not_taken_for_an_opening_call_that_runs_or_has_failed() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile).with(Fault::EchoesCalls);
        let (view, input, result) = hooks(&host, || {
            (use_host(), use_tool_input::<RollDice>(), use_tool_result::<RollDice>())
        })
        .await;
        host.on_call(|Add { amount }| Ok(Count { value: amount }));
        view.call_tool(&Add { amount: 1 }).await.unwrap();
        host.wait(0).await;
        assert!(result.get_untracked().is_pending() && input.get_untracked().is_pending());

        host.send_input(D6).await;
        host.send_failure("No dice.").await;
        view.call_tool(&Add { amount: 2 }).await.unwrap();
        host.wait(0).await;
        assert_eq!(result.get_untracked().error(), Some(&HostError::ToolFailed("No dice.".into())));
        assert_eq!(input.get_untracked(), ToolState::Ready(D6));
    }
}

#[wasm_bindgen_test]
async fn an_opening_call_that_is_just_like_the_views_own_is_not_lost() {
    for host in [strict(), strict().with(Fault::EchoesCalls)] {
        let (roll_again, input, result) = hooks(&host, || {
            (use_tool::<RollDice>(), use_tool_input::<RollDice>(), use_tool_result::<RollDice>())
        })
        .await;
        host.send_partial_input(json!({})).await;
        for reply in [Err("No dice.".to_string()), Ok(roll(4))] {
            host.on_call(move |_: RollDice| reply.clone());
            roll_again.dispatch(D6);
            host.wait(10).await;
        }
        host.send_input(D6).await;
        host.send_result::<RollDice>(roll(4)).await;
        assert_eq!(input.get_untracked(), ToolState::Ready(D6));
        assert_eq!(result.get_untracked(), ToolState::Ready(roll(4)));
    }
}

#[wasm_bindgen_test]
async fn an_opening_result_during_the_views_own_call_is_shown_at_once_and_a_misfit_after_it() {
    for fits in [true, false] {
        let host = strict();
        let (add, result) =
            hooks(&host, || (use_tool::<Add>(), use_tool_result::<RollDice>())).await;
        add.dispatch(Add { amount: 1 });
        host.wait(0).await;
        match fits {
            true => host.send_result::<RollDice>(roll(4)).await,
            false => host.send_result::<Add>(Count { value: 7 }).await,
        }
        assert_eq!(result.get_untracked().is_pending(), !fits);
        host.take_call::<Add>().reply(Count { value: 1 }).await;
        assert_eq!(result.get_untracked().ready(), fits.then_some(&roll(4)));
        assert_eq!(host.alerts().is_empty(), fits);
    }
}

#[wasm_bindgen_test]
async fn hidden_data_is_typed_and_optional() {
    let history = || History { history: vec!["a".into()] };
    for profile in Profile::ALL {
        for (host, expected) in [
            (TestHost::new(profile), Some(history())),
            (TestHost::new(profile).with(Fault::DropsMeta), None),
        ] {
            let (hidden, result) =
                hooks(&host, || (use_hidden_data::<ShowCount>(), use_tool_result::<ShowCount>()))
                    .await;
            host.send_result_with_hidden::<ShowCount>(Count { value: 1 }, history()).await;
            assert_eq!(hidden.get_untracked(), expected);
            assert_eq!(result.get_untracked(), ToolState::Ready(Count { value: 1 }));
        }
    }
}

#[wasm_bindgen_test]
async fn a_call_reports_progress_and_can_be_cancelled() {
    let host = strict();
    let call = hooks(&host, use_tool::<RollDice>).await;
    call.dispatch(D6);
    host.wait(0).await;
    let running = host.take_call::<RollDice>();
    running.progress(1.0, 4.0).await;
    let CallStatus::Pending(Some(progress)) = untrack(|| call.status()) else {
        panic!("no progress")
    };
    assert_eq!((progress.progress, progress.total), (1.0, Some(4.0)));

    call.cancel();
    host.wait(0).await;
    let id = &host.sent("tools/call")[0]["_meta"]["progressToken"];
    assert_eq!(host.sent("notifications/cancelled"), [json!({ "requestId": id })]);
    running.reply(roll(1)).await;
    assert_eq!(untrack(|| (call.status(), call.value())), (CallStatus::Cancelled, None));
}

#[wasm_bindgen_test]
async fn errors_are_told_apart() {
    let quickly = || CallOptions::default().timeout(Duration::from_millis(20));
    let call = async |view: Host| view.call_tool_with_options(&D6, quickly()).await.err().unwrap();

    let (_, view) = connect(strict().with(Fault::Lacks(Feature::CallTool))).await;
    assert!(matches!(call(view).await, HostError::Unsupported(_)));
    let (_, view) = connect(strict().with(Fault::Refuses(Feature::CallTool))).await;
    assert_eq!(
        call(view).await,
        HostError::Refused { code: Some(-32000), message: "Not allowed".into() }
    );

    let (host, view) = connect(strict()).await;
    assert_eq!(call(view).await, HostError::TimedOut);
    host.on_call(|_: RollDice| Err("No dice.".into()));
    assert_eq!(view.call_tool(&D6).await, Err(HostError::ToolFailed("No dice.".into())));
    host.on("roll_dice", |_| json!({ "content": [], "structuredContent": { "sides": 6 } }));
    assert_eq!(
        view.call_tool(&D6).await,
        Err(HostError::Undecodable("missing field `value`".into()))
    );
    host.teardown().await;
    assert_eq!(call(view).await, HostError::Closed);
}

#[wasm_bindgen_test]
async fn an_integer_past_2_53_is_not_sent() {
    /// Take a large number.
    #[tool(output = Self)]
    struct Large {
        number: u64,
    }
    let (host, view) = connect(strict()).await;
    assert!(matches!(
        view.call_tool(&Large { number: (1 << 53) + 1 }).await,
        Err(HostError::Unencodable(_))
    ));
    assert!(host.calls::<Large>().is_empty());
}

#[wasm_bindgen_test]
async fn a_call_takes_the_alias_only_when_the_bridge_surely_did_nothing() {
    let routes = |host: &TestHost| (host.sent("tools/call").len(), host.sent("callTool").len());
    let chat_gpt = || TestHost::new(Profile::ChatGpt);
    for (host, expected) in [
        (chat_gpt(), (1, 0)),
        (chat_gpt().with(Fault::LacksOnBridge(Feature::CallTool)), (1, 1)),
        (TestHost::new(Profile::OpenAiOnly), (0, 1)),
    ] {
        let (host, view) = connect(host).await;
        host.on_call(|_: RollDice| Ok(roll(3)));
        assert_eq!(view.call_tool(&D6).await, Ok(roll(3)));
        assert_eq!(routes(&host), expected);
    }
    for fault in [Fault::Ignores(Feature::CallTool), Fault::Refuses(Feature::CallTool)] {
        let (host, view) = connect(chat_gpt().with(fault)).await;
        let options = CallOptions::default().timeout(Duration::from_millis(20));
        assert!(view.call_tool_with_options(&D6, options).await.is_err());
        host.wait(0).await;
        assert_eq!(routes(&host), (1, 0));
    }
}

#[wasm_bindgen_test]
async fn a_result_nested_too_deep_is_refused_by_either_route() {
    for host in [strict(), TestHost::new(Profile::OpenAiOnly)] {
        let result = hooks(&host, use_tool_result::<RollDice>).await;
        let deep = (0..200).fold(json!(0), |inner, _| json!([inner]));
        host.send_raw_result(json!({ "content": [], "structuredContent": { "deep": deep } })).await;
        assert!(matches!(result.get_untracked(), ToolState::Failed(HostError::TooLarge(_))));
        assert!(host.alerts()[0].contains("128 deep"));
    }
}

#[wasm_bindgen_test]
async fn a_view_tool_lives_as_long_as_its_component() {
    let host = strict();
    let offered = RwSignal::new(true);
    let offer = || {
        use_view_tool(async |Add { amount }| match amount {
            0 => Err("Nothing to add.".into()),
            value => Ok(Count { value }),
        });
    };
    host.mount(|| mount(move || move || offered.get().then(offer))).await;
    let listed = async || host.request("tools/list", json!({})).await.unwrap()["tools"].clone();

    assert_eq!(listed().await[0]["name"], "add");
    assert_eq!(host.call_view_tool(Add { amount: 2 }).await, Ok(Count { value: 2 }));
    assert_eq!(host.call_view_tool(Add { amount: 0 }).await, Err("Nothing to add.".into()));
    let misfit =
        host.request("tools/call", json!({ "name": "add", "arguments": { "amount": "x" } })).await;
    assert!(misfit.unwrap()["content"][0]["text"].as_str().unwrap().contains("`amount`"));

    offered.set(false);
    host.wait(0).await;
    assert_eq!(listed().await, json!([]));
    assert_eq!(host.call_view_tool(Add { amount: 2 }).await, Err("Unknown tool: add".into()));
    assert_eq!(host.sent("notifications/tools/list_changed").len(), 2);
}

#[wasm_bindgen_test]
async fn unknown_methods_go_through_the_raw_hatch_or_get_an_error() {
    let host = strict();
    let heard = RwSignal::new(0);
    let view = hooks(&host, move || {
        use_raw_notification("x/note", move |params| {
            heard.set(params.decode::<Roll>().unwrap().value)
        });
        use_raw_request("x/echo", async |params| Ok(params));
        use_host()
    })
    .await;
    host.on("x/ask", |params| json!({ "value": params["sides"] }));
    assert_eq!(view.request_raw("x/ask", D6).await.unwrap().decode(), Ok(Count { value: 6 }));
    view.notify_raw("x/tell", ()).unwrap();
    host.notify("x/note", json!(roll(5))).await;
    assert_eq!((heard.get_untracked(), host.sent("x/tell")), (5, vec![json!({})]));
    assert_eq!(host.request("x/echo", json!({ "a": 1 })).await, Ok(json!({ "a": 1 })));
    assert_eq!(host.request("x/other", json!({})).await.unwrap_err().0, -32601);
}

#[wasm_bindgen_test]
async fn a_failure_that_also_has_data_stays_a_failure() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        hooks(&host, use_tool_result::<RollDice>).await;
        let content = json!([{ "type": "text", "text": "No dice." }]);
        host.send_raw_result(
            json!({ "isError": true, "content": content, "structuredContent": roll(1) }),
        )
        .await;
        assert_eq!(host.alerts(), ["No dice."], "{profile:?}");
    }
}

#[wasm_bindgen_test]
async fn the_same_result_with_its_keys_in_another_order_is_not_news() {
    let host = strict();
    let changes = RwSignal::new(0);
    hooks(&host, move || {
        let result = use_tool_result::<RollDice>();
        Effect::watch(move || result.track(), move |_, _, _| *changes.write() += 1, false);
    })
    .await;
    for (text, expected) in [
        (r#"{"sides":6,"value":4}"#, 1),
        (r#"{"value":4,"sides":6}"#, 1),
        (r#"{"value":6,"sides":4}"#, 2),
    ] {
        host.send_raw_result(json!({ "content": [{ "type": "text", "text": text }] })).await;
        assert_eq!(changes.get_untracked(), expected, "{text}");
    }
}

#[wasm_bindgen_test]
async fn the_echo_of_a_cancelled_call_changes_nothing() {
    let host = strict().with(Fault::EchoesCalls);
    let (add, result) = hooks(&host, || (use_tool::<Add>(), use_tool_result::<RollDice>())).await;
    host.send_input(D6).await;
    host.send_result::<RollDice>(roll(4)).await;
    add.dispatch(Add { amount: 1 });
    host.wait(0).await;
    add.cancel();
    host.wait(0).await;
    host.take_call::<Add>().reply(Count { value: 1 }).await;
    assert_eq!(result.get_untracked(), ToolState::Ready(roll(4)));
}

#[wasm_bindgen_test]
async fn a_result_of_the_same_length_with_another_key_is_news() {
    let host = strict();
    let result = hooks(&host, use_tool_result::<ShowCount>).await;
    for data in [json!({ "other": null }), json!({ "value": 1234 })] {
        host.send_raw_result(json!({ "content": [], "structuredContent": data })).await;
    }
    assert_eq!(result.get_untracked(), ToolState::Ready(Count { value: 1234 }));
}

#[wasm_bindgen_test]
async fn members_and_capabilities_have_a_raw_hatch_too() {
    let (host, view) = connect(TestHost::new(Profile::ChatGpt)).await;
    view.call_openai_raw("openExternal", vec![Json::encode(&D6).unwrap()]).await.unwrap();
    assert_eq!(host.sent("openExternal"), [json!({ "sides": 6 })]);
    assert!(
        view.capability_raw("openLinks").is_some() && view.capability_raw("sampling").is_none()
    );
}

#[wasm_bindgen_test]
async fn a_call_ends_at_its_own_time_out() {
    let host = strict();
    let roll =
        hooks(&host, || use_tool::<RollDice>().with_timeout(std::time::Duration::from_millis(20)))
            .await;
    roll.dispatch(D6);
    host.wait(100).await;
    assert_eq!(roll.status(), CallStatus::Failed(HostError::TimedOut));
}

#[wasm_bindgen_test]
async fn a_reply_carries_hidden_data_too() {
    let (host, view) = connect(strict()).await;
    let history = || History { history: vec!["a".into()] };
    let (reply, ()) = futures::future::join(
        view.call_tool_with_options(&ShowCount {}, CallOptions::default()),
        async {
            host.wait(0).await;
            host.take_call::<ShowCount>().reply_with_hidden(Count { value: 1 }, history()).await;
        },
    )
    .await;
    assert_eq!(reply.unwrap().hidden(), Some(history()));
}
